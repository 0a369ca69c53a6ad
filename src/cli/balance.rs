//! `tavola balance`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use tavola_arena::check_outputs;

use super::flags::{Threads, minutes};
use super::game_files::file_to_write;
use super::records::Game;
use super::{Output, output, progress};
use crate::{BalanceOptions, Error, Record, Spec};

#[derive(Args)]
pub struct Arguments {
    /// A game with its options, such as `tablut:king=armed`, then any position or steps to start from; or a file of such records
    #[arg(value_name = "SPEC", required = true)]
    specs: Vec<String>,
    /// About how long to spend on each; fractions work too [default: 2]
    #[arg(long, value_parser = minutes, allow_negative_numbers = true)]
    minutes: Option<Duration>,
    /// How many games to play at each stage [default: 200 times the square root of --minutes, from 100 to 2,000]
    #[arg(long)]
    games: Option<u64>,
    /// The folder that keeps the runs; run again, and they go on [default: runs/balance]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Write the pictures of them all to this file
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    svg: Option<PathBuf>,
    #[command(flatten)]
    game: Game,
    /// The seed of the training and the games
    #[arg(long, default_value_t = BalanceOptions::default().seed)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let Arguments { specs, minutes, games, out, svg, game, seed, threads } = arguments;
    check_outputs(svg.as_slice(), &specs.iter().map(PathBuf::from).collect::<Vec<_>>(), None)?;
    let starts = starts(&specs, &game)?;
    let time = minutes.unwrap_or(BalanceOptions::default().time);
    let options = BalanceOptions { out, time, games, seed, threads: threads.threads };
    let balance = progress::follow(|monitor| crate::balance(&starts, &options, monitor)).0?;
    if balance.interrupted {
        output::tell("stopped; the same command goes on with the training from here");
    }
    let svg = svg.filter(|_| !balance.specs.is_empty());
    let written = svg.iter().try_for_each(|path| tavola_store::write(path, balance.svg().as_bytes()));
    let printed = output.result(&balance, || balance.text());
    written.map_err(Error::from).and(printed)
}

/// A record may have come as several words.
fn starts(words: &[String], game: &Game) -> Result<Vec<Record>, Error> {
    let is_file = |word: &String| Path::new(word).is_file();
    let mut starts = Vec::new();
    for words in words.chunk_by(|before, word| !is_file(before) && !is_file(word) && Spec::is_continued_by(word)) {
        game.for_each_of(words, |record| {
            starts.push(record);
            Ok(())
        })?;
    }
    Ok(starts)
}
