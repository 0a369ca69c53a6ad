//! `tavola replay`

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use tavola_env::{Action, Actor, Cause, Error, Features, Outcome, Player, Position, Record};

use super::game_files::file_to_write;
use super::records::{Game, Saved, files_in};
use super::{Output, output};

#[derive(Args)]
pub struct Arguments {
    /// Files of games, or `-` for stdin: lines such as `hex:size=7 d4 c5`, PGN, GGF, WTHOR, SGF, PSQ, board strings,
    /// transcripts or HexWorld links. Or one such line
    #[arg(required = true, value_name = "FILE")]
    records: Vec<String>,
    #[command(flatten)]
    game: Game,
    /// Keep only so many steps of each game
    #[arg(long, value_name = "STEPS")]
    first: Option<usize>,
    /// Save the games in place of drawing them, in the format of the file's ending: .txt, .jsonl, .pgn, .ggf, .obf, .sgf,
    /// .hexworld or .psq
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    out: Option<PathBuf>,
    /// Tell each step in words, with what came of it
    #[arg(long)]
    words: bool,
    /// Add what a network is given where the record ends: the observation, and the legal actions' numbers
    #[arg(long, requires = "json")]
    observe: bool,
}

#[derive(Serialize)]
struct Replay {
    #[serde(flatten)]
    game: serde_json::Map<String, serde_json::Value>,
    actors: Vec<Actor>,
    legal: Vec<Vec<String>>,
    result: Option<Outcome>,
    cause: Option<Cause>,
    reason: Option<String>,
    resigned: bool,
    position: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Input>,
}

impl Replay {
    fn of(record: &Record, words: Option<Vec<String>>, observes: bool) -> Replay {
        let (actors, legal) = record.course().map(|(position, _)| (position.actor(), position.legal_tokens())).unzip();
        Replay {
            game: record.game_keys(),
            actors,
            legal,
            result: record.result(),
            cause: record.cause(),
            reason: record.reason(),
            resigned: record.cause() == Some(Cause::Resignation),
            position: record.end().text(),
            words,
            input: observes.then(|| Input::of(record.end())).flatten(),
        }
    }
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
    let mut saved = arguments.out.as_ref().map(|path| Saved::new(path, &files_in(&arguments.records))).transpose()?;
    let mut count = 0;
    let read = arguments.game.for_each_of(&arguments.records, |mut record| {
        if let Some(first) = arguments.first.filter(|&first| first < record.steps().len()) {
            record = record.truncated(first);
        }
        if let Some(saved) = &mut saved {
            saved.text += &saved.format.write(&record)?;
            count += 1;
        }
        let words = arguments.words.then(|| record.course().map(|(position, token)| position.tell(token)).collect());
        match (output.json, &saved) {
            (true, _) => output.result(&Replay::of(&record, words, arguments.observe), || ""),
            (false, None) => output.line(text(&record, words.unwrap_or_default())),
            (false, Some(_)) => Ok(()),
        }
    });
    saved.map_or(Ok(()), Saved::write)?;
    if let Some(path) = arguments.out.filter(|_| count > 0) {
        output::tell(format_args!(
            "Saved {count} {} in {}.",
            if count == 1 { "game" } else { "games" },
            path.display()
        ));
    }
    read
}

fn text(record: &Record, words: Vec<String>) -> String {
    let words: String = words.iter().map(|step| format!("\n{step}")).collect();
    let reason = record.end().reason().map_or(String::new(), |reason| format!(": {reason}"));
    let position = record.end().text().map_or(String::new(), |text| format!("\n The position: {text}"));
    format!("{record}{words}\n\n{}\n {}{reason}{position}\n", output::drawing(&record.end().scene()), record.standing())
}
