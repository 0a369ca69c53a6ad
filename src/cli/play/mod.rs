//! `tavola play`

mod table;

use std::io::IsTerminal;
use std::path::{Path, is_separator};

use clap::Args;
use tavola_arena::Agent;
use tavola_env::scene::Side;
use tavola_env::{Error, InputError, Player, Record, RecordReader, Rng, Spec};
use tavola_store::Lines;

use super::flags::{Seed, Threads, default_agent, mcts};
use super::{Output, output};
use table::Table;

#[derive(Args)]
pub struct Arguments {
    /// The game and its options, such as `hex:size=7`; a position, a record or a file of one, to go on from there; or a run's
    /// folder or a model file, to play its game against it
    #[arg(required = true)]
    spec: Vec<String>,
    /// An agent, or `human` for a second person [default: the run or model given; or else the zoo's agent if it has
    /// one, or `mcts`]
    #[arg(long, value_name = "AGENT")]
    against: Option<String>,
    /// Your side: 0, 1, its name such as `white`, or `random`
    #[arg(long, default_value = "0")]
    side: String,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    arguments.threads.install(|| run_on_pool(&arguments, output))
}

fn run_on_pool(arguments: &Arguments, output: &mut Output) -> Result<(), Error> {
    let (record, named) = subject(&arguments.spec)?;
    let rules = record.rules().clone();
    let seed = arguments.seed.or_random();
    let side = side(&arguments.side, record.end().scene().sides, seed)?;
    let (default, why_not_zoo) = default_agent(&rules, mcts);
    let opponent = match arguments.against.as_deref().or(named) {
        Some(name) if name.trim().eq_ignore_ascii_case("human") => None,
        Some(name) => Some(crate::load_agent(name, &rules)?),
        None => {
            why_not_zoo.iter().for_each(|why| output::tell(format_args!("You play `mcts`, since {why}.")));
            Some(default.clone())
        }
    };
    opponent
        .iter()
        .filter(|_| record.tokens().is_empty())
        .try_for_each(|agent| agent.check_plays_whole_games(&|| false))?;
    let opponent = opponent.map(|agent| (side.other(), agent));
    let mut table = Table::new(record, opponent, default, seed);
    let played = converse(&mut table, output);
    // However the game stopped, it can be taken up again from its record.
    let printed = output.result(&table.summary(), || format!("\nThe record:\n{}", table.record()));
    played.and(printed)
}

/// The game to play and, if the first word is a run or a model that stands for its game, that agent's name.
fn subject(words: &[String]) -> Result<(Record, Option<&str>), Error> {
    let Some(path) = path_in(&words[0]) else {
        return Ok((Record::parse(&words.join(" "))?.truncated(usize::MAX), None));
    };
    if !path.exists() {
        return Err(InputError::new("there is no such run or model file; check the path").at(path.display()).into());
    }
    if let Some(Ok(record)) = path.is_file().then(|| RecordReader::open(path, None).ok()?.next()).flatten() {
        return Ok((record.truncated(usize::MAX), None));
    }
    let spec = Agent::from_file(path)?.rules().spec().to_string();
    let record = Record::parse(&format!("{spec} {}", words[1..].join(" ")))?;
    Ok((record, Some(&words[0])))
}

/// The path that a word stands for, with or without a budget after it.
fn path_in(word: &str) -> Option<&Path> {
    let without_budget = word.rsplit_once(':').map_or(word, |(path, _)| path);
    // A game's name ignores punctuation, so `./hex` would pass for one. A record's later words may hold anything.
    let has_folder = |text: &str| {
        text.split([' ', ',']).next().is_some_and(|start| start.contains(is_separator) && !start.contains(['@', '#']))
    };
    match [word, without_budget].into_iter().find(|path| Path::new(path).exists()) {
        // A game wins over a folder of its name.
        Some(path) => (has_folder(path) || Spec::parse(path).is_err()).then_some(Path::new(path)),
        None => has_folder(word).then_some(Path::new(without_budget)),
    }
}

fn side(text: &str, sides: [Side; 2], seed: u64) -> Result<Player, InputError> {
    let wanted = text.trim().to_lowercase();
    if wanted == "random" {
        return Ok(Player::BOTH[Rng::with_seed(seed).usize(..2)]);
    }
    let named =
        |player: &Player| [player.index().to_string(), sides[player.index()].name.to_lowercase()].contains(&wanted);
    Player::BOTH.into_iter().find(named).ok_or_else(|| {
        let text = InputError::quote(text);
        let [zero, one] = sides.map(|side| side.name);
        InputError::new(format!("there is no side {text}; choose 0 ({zero}), 1 ({one}) or random"))
    })
}

/// Passes lines between the person and the table, until the game or the input ends.
fn converse(table: &mut Table, output: &mut Output) -> Result<(), Error> {
    let mut say = |text: &str| match output.json {
        true => {
            output::tell(text);
            Ok(())
        }
        false => output.line(text),
    };
    let mut lines = if std::io::stdin().is_terminal() { Lines::typed() } else { Lines::open(Path::new("-"))? };
    say(&table.greeting())?;
    loop {
        while let Some(news) = table.advance()? {
            say(&news)?;
        }
        say(&table.picture())?;
        if table.is_over() {
            return Ok(());
        }
        let asked_at = table.record().steps().len();
        while table.record().steps().len() == asked_at {
            if std::io::stdin().is_terminal() {
                output::prompt("> ");
            }
            let Some(reply) = lines.next().transpose()?.and_then(|line| table.hear(&line)) else { return Ok(()) };
            if !reply.is_empty() {
                say(&reply)?;
            }
        }
    }
}
