//! `tavola export`

use std::path::PathBuf;

use clap::Args;

use super::Output;
use crate::{Error, ExportOptions, Exported};

#[derive(Args)]
pub struct Arguments {
    /// A run folder, a model file, or `zoo`
    agent: String,
    /// A page (`.html`), a module (`.mjs`) or a network (`.onnx`, `.safetensors`); or a folder, for the zoo as a site
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The game whose agent is meant; only `zoo` needs it
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    /// Store the weights as bfloat16, in half the space (not for ONNX)
    #[arg(long)]
    half: bool,
    /// The name of a page or a site
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let Arguments { agent, out, game, half, title } = arguments;
    let exported = crate::export(&agent, &out, &ExportOptions { game, half, title })?;
    output.result(&exported, || text(&exported))
}

fn text(Exported { file, files, spec, weights, bytes }: &Exported) -> String {
    let size = format!("{:.1} MB", *bytes as f64 / 1e6);
    match spec {
        Some(spec) => format!("Wrote {}: {weights} weights, for {spec}, in {size}", files.join(" and ")),
        None => format!("Wrote {file} and the networks of {} games, in {size}", files.len() - 1),
    }
}
