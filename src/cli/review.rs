//! `tavola review`

use std::path::PathBuf;

use clap::Args;
use tavola_arena::report;

use super::Output;
use super::flags::{Judge, KEPT_AGENTS, Seed, Threads};
use super::game_files::file_to_write;
use super::records::{Game, Saved, files_in};
use crate::{Agent, Error, Monitor, ReviewOptions};

#[derive(Args)]
pub struct Arguments {
    /// Files of games in any format that `replay` reads, or `-` for stdin; or one record such as `hex:size=7 d4 c5`
    #[arg(required = true, value_name = "FILE")]
    records: Vec<String>,
    /// Write the games with the review's remarks to this file, which ends in .pgn, .sgf or .txt
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    out: Option<PathBuf>,
    #[command(flatten)]
    game: Game,
    #[command(flatten)]
    agent: Judge,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let mut saved = arguments.out.as_ref().map(|path| Saved::new(path, &files_in(&arguments.records))).transpose()?;
    if saved.as_ref().is_some_and(|saved| !saved.format.takes_notes()) {
        return Err(Error::input("that format has no room for remarks; end the name of --out in .pgn, .sgf or .txt"));
    }
    let options = ReviewOptions { seed: Some(arguments.seed.or_random()), threads: arguments.threads.threads };
    let mut agents = lru::LruCache::new(KEPT_AGENTS);
    let reviewed = arguments.game.for_each_of(&arguments.records, |record| {
        // A format that cannot hold the game is refused before the work, not after.
        saved.iter().try_for_each(|saved| saved.format.write(&record).map(drop))?;
        let load = || arguments.agent.load(record.rules(), Agent::rollout_analyst);
        let agent = agents.try_get_or_insert(record.rules().spec().to_string(), load)?;
        let review = crate::review(&record, agent, &options, Monitor::default())?;
        if let Some(saved) = &mut saved {
            saved.text += &review.annotated(&record, saved.format)?;
        }
        output.result(&review, || report::review(&review, &record))
    });
    saved.map_or(Ok(()), Saved::write).and(reviewed)
}
