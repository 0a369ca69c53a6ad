//! `tavola export`

use std::path::PathBuf;

use clap::Args;

use super::Output;
use crate::{Error, ExportOptions, Exported};

#[derive(Args)]
pub struct Arguments {
    /// A run folder, a model file, or `zoo` with `--game`
    agent: String,
    /// The file to write, ending in `.onnx` or `.safetensors`
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The game whose agent is meant; only `zoo` needs it
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    /// Store the weights as bfloat16, in half the space (safetensors only)
    #[arg(long)]
    half: bool,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let Arguments { agent, out, game, half } = arguments;
    let exported = crate::export(&agent, &out, &ExportOptions { game, half })?;
    let Exported { file, spec, weights, .. } = &exported;
    output.result(&exported, || format!("Wrote {file}: {weights} weights, for {spec}"))
}
