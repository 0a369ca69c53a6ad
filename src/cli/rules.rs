//! `tavola rules`

use clap::Args;
use serde_json::json;
use tavola_env::{Error, Spec};

use super::Output;

#[derive(Args)]
pub struct Arguments {
    /// Any of the game's names; `tavola games` lists them
    #[arg(required = true)]
    game: Vec<String>,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let entry = Spec::parse(&arguments.game.join(" "))?.entry();
    output.result(&json!({"name": entry.name, "title": entry.title, "rules": entry.rules}), || entry.rules.trim_end())
}
