//! `tavola match`

use clap::Args;

use super::flags::{OpeningsFile, Seed, Threads};
use super::game_files::GameFiles;
use super::{Output, output, progress};
use crate::{Error, MatchOptions, Openings, Record, Sprt, TimeControl};

#[derive(Args)]
pub struct Arguments {
    /// The game and its options, such as `hex:size=7`; perhaps with a position or steps that every game starts from
    spec: String,
    /// The agent whose results are given: random, mcts, perfect, zoo, a run folder or a model file, then optionally
    /// `:sims=N` or `:ms=N`; or an outside engine: gtp:COMMAND, gomocup:COMMAND or nboard:COMMAND
    a: String,
    /// Its opponent
    b: String,
    /// How many games to play [default: 100, or with --sprt at most 100000]
    #[arg(long)]
    games: Option<u64>,
    /// Stop as soon as the games decide whether A is ELO0 or ELO1 stronger, with 5% of errors either way
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Each player's time for a game, such as 60 or 10+0.1. An agent that names no budget plays by it
    #[arg(long, value_name = "SECONDS[+INCREMENT]")]
    clock: Option<TimeControl>,
    /// The threads of each agent's search. Fewer games are then played at a time [default: 1,1]
    #[arg(long, value_name = "A,B", value_parser = two_counts)]
    search_threads: Option<[usize; 2]>,
    #[command(flatten)]
    openings: OpeningsFile,
    #[command(flatten)]
    files: GameFiles,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
}

fn two_counts(text: &str) -> Result<[usize; 2], &'static str> {
    let counts = text.split_once(',').and_then(|(a, b)| Some([a.trim().parse().ok()?, b.trim().parse().ok()?]));
    counts.ok_or("give a whole number for each agent, such as 2,1")
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let Arguments { spec, a, b, games, sprt, clock, search_threads, openings, files, seed, threads } = arguments;
    let start = Record::parse(&spec)?;
    let rules = start.rules().clone();
    let openings = match openings.openings() {
        openings if start.tokens().is_empty() => openings,
        None => Some(Openings::Records(vec![spec])),
        Some(_) => return Err(Error::input("the game has an opening, and so has --openings; give only one of them")),
    };
    let options = MatchOptions {
        games,
        sprt,
        clock,
        search_threads,
        openings,
        records: files.are_wanted(),
        outputs: files.paths(),
        seed: seed.seed,
        threads: threads.threads,
    };
    let agents = [a.as_str().into(), b.as_str().into()];
    let (summary, records) = progress::follow(|monitor| crate::play_match(&rules, agents, &options, monitor));
    // Neither forfeits, a closed pipe nor a full disk may cost the other half of the result.
    let written = if records.is_empty() { Ok(()) } else { files.write(&records) };
    let summary = summary?;
    if summary.interrupted {
        output::tell("stopped; this is the result so far");
    }
    let printed = output.result(&summary, || summary.text(&rules));
    written.and(printed)
}
