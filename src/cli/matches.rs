//! `tavola match`

use clap::Args;

use super::flags::{Seed, Threads};
use super::game_files::GameFiles;
use super::{Output, output, progress};
use crate::{Error, MatchOptions, Rules, Sprt};

#[derive(Args)]
pub struct Arguments {
    /// The game and its options, such as `hex:size=7`
    spec: String,
    /// The agent whose results are given: random, mcts, perfect, zoo, a run folder or a model file, then optionally
    /// `:sims=N` or `:ms=N`; or gtp:COMMAND
    a: String,
    /// Its opponent
    b: String,
    /// How many games to play [default: 100, or with --sprt at most 100000]
    #[arg(long)]
    games: Option<u64>,
    /// Stop as soon as the games decide whether A is ELO0 or ELO1 stronger, with 5% of errors either way
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    files: GameFiles,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let Arguments { spec, a, b, games, sprt, files, seed, threads } = arguments;
    let rules = Rules::parse(&spec)?;
    let options = MatchOptions {
        games,
        sprt,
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
