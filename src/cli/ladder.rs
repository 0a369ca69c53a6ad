//! `tavola ladder`

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use tavola_arena::{Agent, Effort, Ladder, Sitting, Stage, Standings, report};
use tavola_env::Error;
use tavola_search::Uct;

use super::flags::{Seed, Threads, minutes};
use super::game_files::{GameFiles, file_to_write};
use super::output::tell;
use super::progress::Progress;
use super::{Output, interrupt};

#[derive(Args)]
pub struct Arguments {
    /// A run folder, to rate its checkpoints; a game such as `hex:size=7`; or a ladder's folder
    #[arg(value_name = "RUN|SPEC")]
    subject: String,
    /// Agents to rate: random, mcts, perfect, zoo, a run folder or a model file, then optionally `:sims=N` or `:ms=N`;
    /// or gtp:COMMAND
    agents: Vec<String>,
    /// The folder that keeps the games; run again, and the ladder goes on [default: a run's `ladder/`, or else none]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// How many more games to play, in all; 0 only reports [default: 200 for each agent, within five minutes]
    #[arg(long, value_parser = value_parser!(u64).range(..=100_000_000))]
    games: Option<u64>,
    /// Stop after this long
    #[arg(long, value_parser = minutes)]
    minutes: Option<Duration>,
    /// The simulations of the strongest `mcts` level that the ladder may add
    #[arg(long, value_name = "SIMS", default_value_t = 1000)]
    top: u32,
    /// The simulations of a run's checkpoints, and of other networks beside them [default: as in training]
    #[arg(long, value_parser = value_parser!(u32).range(..=i64::from(Uct::MOST_SIMS)))]
    sims: Option<u32>,
    /// How many of a run's checkpoints play, evenly spread and ending with the newest
    #[arg(long, value_name = "COUNT", default_value_t = 100)]
    #[arg(value_parser = value_parser!(u16).range(1..=Sitting::MOST_AGENTS as i64))]
    checkpoints: u16,
    /// Write the ratings to this file as CSV
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    csv: Option<PathBuf>,
    /// Write a plot of Elo against training time to this file
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    svg: Option<PathBuf>,
    #[command(flatten)]
    files: GameFiles,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let sitting = Sitting {
        subject: arguments.subject.clone(),
        out: arguments.out.clone(),
        outputs: arguments
            .files
            .paths()
            .map(PathBuf::from)
            .chain(arguments.csv.clone())
            .chain(arguments.svg.clone())
            .collect(),
        games: arguments.games,
        time: arguments.minutes,
        top: arguments.top,
        sims: arguments.sims,
        checkpoints: arguments.checkpoints.into(),
        seed: arguments.seed.or_random(),
    };
    let (mut ladder, effort) =
        sitting.open(arguments.agents.iter().map(|name| |rules: &_| Agent::load(name, rules)), &|| false, &warn)?;
    match ladder.is_kept() {
        true if effort.pairs == 0 && arguments.games != Some(0) => tell("no agent is named, so no games are played"),
        true => {}
        false if arguments.files.are_wanted() => {}
        false => tell("these games are not kept; with --out FOLDER they are, and the ladder can go on later"),
    }
    let stop = interrupt::flag();
    let standings = arguments.threads.install(|| {
        if effort.pairs > 0 {
            let mut progress = Progress::new();
            let started = Instant::now();
            let show = |stage| progress.show(|| so_far(stage, effort, started.elapsed()));
            let failures = ladder.play(effort, &|| stop.load(Relaxed), show)?;
            drop(progress);
            failures.into_iter().for_each(warn);
        }
        Ok(ladder.standings())
    })?;
    if stop.load(Relaxed) {
        tell("stopped; these are the ratings so far");
    }
    let written = write_files(&arguments, &ladder, &standings);
    let printed = output.result(&standings, || report::table(&standings));
    standings.warnings.iter().cloned().for_each(warn);
    written.and(printed)
}

fn warn(text: String) {
    tell(format_args!("warning: {text}"));
}

fn so_far(stage: Stage, effort: Effort, elapsed: Duration) -> String {
    let pairs = match stage {
        Stage::Games { pairs } => pairs,
        Stage::MistakeRates { done, count } => return format!("{done} of {count} mistake rates measured"),
    };
    let by_games = elapsed.as_secs_f64() * (effort.pairs - pairs) as f64 / pairs as f64;
    let left = effort.time.map_or(by_games, |time| time.saturating_sub(elapsed).as_secs_f64().min(by_games)) as u64;
    format!("{} games played, about {}:{:02} left", 2 * pairs, left / 60, left % 60)
}

fn write_files(arguments: &Arguments, ladder: &Ladder, standings: &Standings) -> Result<(), Error> {
    let mut games = Vec::new();
    if arguments.files.are_wanted() {
        ladder.for_each_game(|game| games.push(game))?;
    }
    let [csv, svg] = [(&arguments.csv, report::csv as fn(_) -> String), (&arguments.svg, report::svg)]
        .map(|(path, text)| path.as_ref().map_or(Ok(()), |path| tavola_store::write(path, text(standings).as_bytes())));
    arguments.files.write(&games)?;
    Ok(csv.and(svg)?)
}
