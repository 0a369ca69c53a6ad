//! `tavola perft`

use clap::Args;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use tavola_env::{Error, Record};

use super::Output;
use super::flags::Threads;

#[derive(Args)]
pub struct Arguments {
    /// The game and its options, such as `hex:size=7`; perhaps with a position or steps to count from
    spec: String,
    /// How many steps; each throw of the dice is one
    #[arg(value_parser = clap::value_parser!(u32).range(0..=1000))]
    depth: u32,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let start = Record::parse(&arguments.spec)?.end().clone();
    let below = |action| {
        let mut position = start.clone();
        position.play(action);
        position.perft(arguments.depth - 1)
    };
    let count: u64 = match arguments.depth {
        0 => 1,
        _ => arguments.threads.install(|| Ok(start.legal().into_par_iter().map(below).sum()))?,
    };
    output.result(&count, || count)
}
