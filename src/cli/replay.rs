//! `tavola replay`

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use tavola_env::{Action, Actor, Cause, Error, Features, Outcome, Player, Position, Record};

use super::{Output, output, records};

#[derive(Args)]
pub struct Arguments {
    /// A file with a record on each line, such as `hex:size=7 d4 c5`, or `-` for stdin
    file: PathBuf,
    /// Add what a network is given where the record ends: the observation, and the legal actions' numbers
    #[arg(long, requires = "json")]
    observe: bool,
}

#[derive(Serialize)]
struct Replay<'a> {
    #[serde(flatten)]
    record: &'a Record,
    actors: Vec<Actor>,
    legal: Vec<Vec<String>>,
    result: Option<Outcome>,
    cause: Option<Cause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Input>,
}

/// What the player to move sees.
#[derive(Serialize)]
struct Input {
    player: Player,
    /// Planes × ranks × files.
    observation: Vec<Vec<Vec<f32>>>,
    actions: Vec<Action>,
    tokens: Vec<String>,
}

impl Input {
    fn of(position: &Position) -> Option<Input> {
        let player = position.actor().player()?;
        let encoding = position.rules().encoding();
        let [planes, ranks, files] = encoding.shape();
        let mut features = Features::default();
        let mut tensor = vec![0.0; planes * ranks * files];
        position.observe(player, &mut features);
        encoding.write_dense(features.active(), &mut tensor);
        let planes = tensor.chunks(ranks * files).map(|plane| plane.chunks(files).map(<[f32]>::to_vec).collect());
        let actions = position.legal();
        let tokens = actions.iter().map(|&action| position.token(action)).collect();
        Some(Input { player, observation: planes.collect(), actions, tokens })
    }
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    records::for_each(&arguments.file, |record| {
        let end = record.end();
        if !output.json {
            let drawing = output::drawing(&end.scene());
            let standing = end.standing();
            return output.line(format_args!("{record}\n\n{drawing}\n {standing}\n"));
        }
        let mut position = record.rules().start();
        let mut actors = Vec::new();
        let mut legal = Vec::new();
        for token in record.steps() {
            actors.push(position.actor());
            legal.push(position.legal_tokens());
            position.step(token)?;
        }
        let result = end.outcome();
        let cause = end.cause();
        let input = arguments.observe.then(|| Input::of(end)).flatten();
        output.result(&Replay { record: &record, actors, legal, result, cause, input }, || "")
    })
}
