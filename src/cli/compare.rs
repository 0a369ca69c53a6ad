//! `tavola compare`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::flags::{Threads, minutes};
use super::game_files::file_to_write;
use super::{Output, output, progress};
use crate::{CompareOptions, Error};

#[derive(Args)]
pub struct Arguments {
    /// A game, such as `othello` or `hex:size=7`, or a config file ending in .toml
    #[arg(value_name = "SPEC|CONFIG")]
    what: String,
    /// `default`, or changes to the settings, such as `sims=32,reuse=2`; Elo counts from the first
    #[arg(value_name = "VARIANT", required = true)]
    variants: Vec<String>,
    /// How many runs each variant has
    #[arg(long, value_name = "COUNT", default_value_t = CompareOptions::default().seeds)]
    seeds: u64,
    /// How long each run trains; fractions work too [default: 1]
    #[arg(long, value_parser = minutes, allow_negative_numbers = true)]
    minutes: Option<Duration>,
    /// Start every run from this network: `zoo`, a run folder or a model file
    #[arg(long, value_name = "AGENT")]
    from: Option<String>,
    /// The thinking time for a step in the games that rate [default: 2 for each of --minutes, from 1 to 20]
    #[arg(long)]
    ms: Option<u64>,
    /// How many games rate the runs, in all [default: 300 for each run]
    #[arg(long)]
    games: Option<u64>,
    /// The folder that keeps the experiment; run again, and it goes on [default: one in runs/compare]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Write the plot to this file, as well as to `curves.svg` in the folder
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    svg: Option<PathBuf>,
    /// Where the networks learn and play: `cpu`, or `wgpu` or `cuda` in a build with that feature
    #[arg(long, default_value = "cpu")]
    device: String,
    /// The seed of each variant's first run; the others count up from it
    #[arg(long, default_value_t = CompareOptions::default().seed)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let Arguments { what, variants, seeds, minutes, from, ms, games, out, svg, device, seed, threads } = arguments;
    let options = CompareOptions {
        out,
        seeds,
        seed,
        time: minutes.unwrap_or(CompareOptions::default().time),
        start: from,
        ms,
        games,
        device: Some(device),
        outputs: Vec::from_iter(svg.clone()),
        threads: threads.threads,
    };
    let findings = progress::follow(|monitor| crate::compare(&what, &variants, &options, monitor)).0?;
    if findings.interrupted {
        output::tell("stopped; the same command goes on from here");
    }
    let svg = svg.filter(|_| !findings.variants.is_empty());
    let written = svg.iter().try_for_each(|path| tavola_store::write(path, findings.svg().as_bytes()));
    let printed = output.result(&findings, || findings.table());
    written.map_err(Error::from).and(printed)
}
