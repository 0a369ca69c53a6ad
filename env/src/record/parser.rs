//! Tavola's own two forms of a record, and the rules that any record is read under.

use std::collections::HashMap;

use serde_json::Value;

use super::formats::obf;
use super::typed::Draft;
use super::{Record, RecordReader};
use crate::diagram::{MARK, is_position};
use crate::{Error, InputError, OptionName, Outcome, Player, Rules, Spec};

/// Reads records, and builds each spec's tables once.
#[derive(Default)]
pub struct RecordParser {
    /// The game of a record that names none.
    pub game: Option<Rules>,
    rules: HashMap<String, Rules>,
}

/// Any other key is passed over, and so is a result or a list of players in some other form.
#[derive(serde::Deserialize)]
struct Json {
    #[serde(alias = "Spec", alias = "SPEC")]
    spec: String,
    #[serde(default, alias = "Start", alias = "START")]
    start: Option<String>,
    #[serde(default, alias = "Steps", alias = "STEPS")]
    steps: Option<Vec<String>>,
    #[serde(default)]
    result: Value,
    #[serde(default)]
    resigned: Value,
    #[serde(default)]
    players: Value,
}

impl RecordParser {
    /// How many specs' tables are kept.
    const KEPT: usize = 64;

    pub fn for_game(game: Option<Rules>) -> RecordParser {
        RecordParser { game, ..RecordParser::default() }
    }

    /// The one record of a text, in any format.
    pub fn only(&mut self, text: &str) -> Result<Record, InputError> {
        let mut reader = RecordReader::of_text(text, std::mem::take(self));
        let found = [reader.next(), reader.next()];
        *self = reader.parser;
        match found {
            [Some(Ok(record)), None] => Ok(record),
            [None, _] => {
                Err(InputError::new("the record is empty; write a game and then its steps, such as `hex d4 c5`"))
            }
            [Some(Err(Error::Input(error))), _] | [_, Some(Err(Error::Input(error)))] => Err(error),
            _ => Err(InputError::new("there is more than one record here; give one, or read them from a file")),
        }
    }

    pub(super) fn json(&mut self, line: &str) -> Result<Record, InputError> {
        let Json { spec, start, steps, result, resigned, players } = parse_json(line)?;
        let rules = self.rules(Spec::parse(&spec)?)?;
        let mut draft = Draft::new(match &start {
            Some(start) => self.start(&rules, start).map_err(|error| error.at("`start`"))?,
            None => Record::new(&rules),
        });
        let no_steps = || json_refusal("missing field `steps`");
        for step in steps.or(start.map(|_| Vec::new())).ok_or_else(no_steps)? {
            match step.trim().eq_ignore_ascii_case("resign") || is_position(&step) {
                true => draft.read(&step)?,
                false => draft.record.push_written(&step)?,
            }
        }
        let mut record = draft.record;
        let result = result.as_str().map_or_else(|| result.to_string(), str::to_lowercase);
        let outcomes = [Outcome::Win(Player::Zero), Outcome::Win(Player::One), Outcome::Draw];
        let named = outcomes.into_iter().find(|outcome| outcome.token() == result);
        if let Some(outcome) = named.or_else(|| super::ending::outcome_of_score(&result)) {
            record.claim(outcome, resigned == true);
        }
        record.name_players([0, 1].map(|player| players[player].as_str()));
        Ok(record)
    }

    /// Where a game of these rules is to begin: at a position, with or without its spec, or where a record ends.
    pub fn start(&mut self, rules: &Rules, text: &str) -> Result<Record, InputError> {
        let lacks_mark = !text.contains(MARK) && text.contains('/') && !text.trim().contains(char::is_whitespace);
        let text = if lacks_mark && !text.contains("//") { format!("{MARK}{}", text.trim()) } else { text.into() };
        let game = self.game.replace(rules.clone());
        let record = self.only(&text);
        self.game = game;
        record?.of_game(rules)
    }

    /// The steps after a spec.
    pub(super) fn typed(&mut self, rules: &Rules, mut steps: &str) -> Result<Draft, InputError> {
        // A position's text has the spec too, so it may come twice.
        if steps.contains(MARK)
            && let Ok((spec, rest)) = Spec::parse_start(steps)
            && spec == *rules.spec()
        {
            steps = rest;
        }
        if obf::is_board(steps) {
            return obf::read(rules, steps).map(Draft::new);
        }
        let mut draft = Draft::new(Record::new(rules));
        draft.read(steps).map(|()| draft)
    }

    pub(super) fn rules(&mut self, spec: Spec) -> Result<Rules, InputError> {
        let name = spec.to_string();
        if let Some(rules) = self.game.iter().find(|game| *game.spec() == spec).or(self.rules.get(&name)) {
            return Ok(rules.clone());
        }
        if self.rules.len() == RecordParser::KEPT {
            self.rules.clear();
        }
        let rules = Rules::new(spec)?;
        self.rules.insert(name, rules.clone());
        Ok(rules)
    }

    /// The rules of a file that names its game and some options. The others are those of [`RecordParser::game`].
    pub(super) fn rules_with(&mut self, name: &str, options: &[(&str, String)]) -> Result<Rules, InputError> {
        let mut spec = Spec::parse(name)?;
        let given = self.game.iter().filter(|game| game.spec().entry().name == name);
        for option in given.flat_map(|game| game.spec().options().changed()) {
            let (key, value) = option.split_once('=').expect("an option has a value");
            if options.iter().all(|(named, _)| *named != key) {
                spec.set(key, value)?;
            }
        }
        options.iter().try_for_each(|(key, value)| spec.set(key, value))?;
        self.rules(spec)
    }
}

impl Record {
    /// Refuses a record of another game than this.
    #[doc(hidden)]
    pub fn of_game(self, rules: &Rules) -> Result<Record, InputError> {
        let (own, wanted) = (self.rules().spec(), rules.spec());
        if own == wanted {
            Ok(self)
        } else {
            Err(InputError::new(format!(
                "this is a game of `{own}`, not of `{wanted}`; give the same game and options"
            )))
        }
    }
}

/// The refusal of steps or a position that come without their game.
pub fn no_game(first_word: &str) -> InputError {
    let what = if is_position(first_word) { "this position names" } else { "these steps name" };
    let word = InputError::quote(first_word);
    InputError::naming(OptionName::new("game"), |game| {
        format!("there is no game {word}, and {what} none; write the game first, as in `othello f5d6`, or give {game}")
    })
}

fn json_refusal(cause: &str) -> InputError {
    let form = r#"a record is one line, such as {"spec": "hex", "steps": ["d4", "c5"]}"#;
    InputError::new(format!("this is no JSON record ({cause}); {form}"))
}

fn parse_json(line: &str) -> Result<Json, InputError> {
    let mut values = serde_json::Deserializer::from_str(line).into_iter();
    match values.next().filter(|_| line.starts_with('{')) {
        None => Err(json_refusal("it is a list")),
        Some(Ok(json)) => match line[values.byte_offset()..]
            .split('#')
            .next()
            .unwrap_or_default()
            .split("//")
            .next()
            .unwrap_or_default()
            .trim()
        {
            "" | "," => Ok(json),
            more => Err(json_refusal(&format!("{} follows it", InputError::quote(more)))),
        },
        Some(Err(error)) => {
            let cause: String = error.to_string().replace(" at line 1 ", " at ").chars().take(120).collect();
            Err(json_refusal(&cause))
        }
    }
}
