//! `tavola ladder`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use tavola_arena::report;

use super::flags::{OpeningsFile, Seed, Threads, minutes};
use super::game_files::{GameFiles, file_to_write};
use super::{Output, interrupt, output, progress};
use crate::{Error, LadderOptions, Standings};

#[derive(Args)]
pub struct Arguments {
    /// A run folder, to rate its checkpoints; a game such as `hex:size=7`; or a ladder's folder
    #[arg(value_name = "RUN|SPEC")]
    subject: String,
    /// Agents to rate: random, mcts, perfect, zoo, a run folder or a model file, then optionally `:sims=N` or `:ms=N`;
    /// or an outside engine: gtp:COMMAND, gomocup:COMMAND or nboard:COMMAND
    agents: Vec<String>,
    /// The folder that keeps the games; run again, and the ladder goes on [default: a run's `ladder/`, or else none]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// How many more games to play, in all; 0 only reports [default: 200 for each agent, within five minutes]
    #[arg(long)]
    games: Option<u64>,
    /// Stop after this long
    #[arg(long, value_parser = minutes)]
    minutes: Option<Duration>,
    /// The simulations of the strongest `mcts` level that the ladder may add
    #[arg(long, value_name = "SIMS", default_value_t = LadderOptions::default().top)]
    top: u32,
    /// The simulations of a run's checkpoints, and of other networks beside them [default: as in training]
    #[arg(long)]
    sims: Option<u32>,
    /// How many of a run's checkpoints play, evenly spread and ending with the newest
    #[arg(long, value_name = "COUNT", default_value_t = LadderOptions::default().checkpoints)]
    checkpoints: usize,
    /// Write the ratings to this file as CSV
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    csv: Option<PathBuf>,
    /// Write a plot of Elo against training time to this file
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    svg: Option<PathBuf>,
    #[command(flatten)]
    openings: OpeningsFile,
    #[command(flatten)]
    files: GameFiles,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let Arguments { subject, agents, csv, svg, files, .. } = &arguments;
    let options = LadderOptions {
        out: arguments.out.clone(),
        games: arguments.games,
        time: arguments.minutes,
        top: arguments.top,
        sims: arguments.sims,
        checkpoints: arguments.checkpoints,
        openings: arguments.openings.openings(),
        records: files.are_wanted(),
        outputs: files.paths().into_iter().chain(csv.clone()).chain(svg.clone()).collect(),
        seed: arguments.seed.seed,
        threads: arguments.threads.threads,
    };
    if options.out.is_none() && !options.records && !agents.is_empty() && !Path::new(subject).exists() {
        output::tell("these games are not kept; with --out FOLDER they are, and the ladder can go on later");
    }
    let agents = agents.iter().map(|name| name.as_str().into()).collect();
    let (standings, records) = progress::follow(|monitor| crate::ladder(subject, agents, &options, monitor));
    let standings = standings?;
    if interrupt::was_asked() {
        output::tell("stopped; these are the ratings so far");
    }
    let write = |path: &Option<PathBuf>, text: fn(&Standings) -> String| -> Result<(), Error> {
        path.iter().try_for_each(|path| Ok(tavola_store::write(path, text(&standings).as_bytes())?))
    };
    let written = files.write(&records).and(write(csv, report::csv)).and(write(svg, report::svg));
    let printed = output.result(&standings, || report::table(&standings));
    standings.warnings.iter().for_each(output::warn);
    written.and(printed)
}
