//! Portable Game Notation, as Othello's archives use it. Any other game is named in the tag `Variant`.

use std::collections::HashSet;

use super::{Note, colours, foreign};
use crate::record::ending::{outcome_of_score, score_of};
use crate::record::parser::no_game;
use crate::record::typed::{self, Draft};
use crate::{Cause, InputError, Record, RecordParser, Rules, Spec};

const WIDTH: usize = 79;
/// Variants that name no game.
const USUAL: [&str; 6] = ["", "?", "standard", "normal", "from position", "xot"];

/// A list in JSON begins with the same bracket, but not with a name and a space.
pub fn is_tag(line: &str) -> bool {
    let name = line.trim_start().strip_prefix('[').and_then(|rest| rest.trim_start().split_once(char::is_whitespace));
    name.is_some_and(|(name, _)| {
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    })
}

/// Finds where a game ends, line by line.
#[derive(Default)]
pub struct Extent {
    tags: HashSet<String>,
    is_past_tags: bool,
    is_in_comment: bool,
    is_past_result: bool,
}

impl Extent {
    /// `begins_record` tells a line that begins one in another format.
    pub fn goes_on(&mut self, line: &str, begins_record: fn(&str) -> bool) -> bool {
        let line = line.trim_start_matches('\u{feff}').trim();
        if is_tag(line) {
            // A tag that comes again is the next game's, even after a game with no moves or a comment with no end.
            if !self.tags.insert(line[1..].split_whitespace().next().unwrap_or_default().into()) {
                return false;
            }
            if !self.is_in_comment {
                return !self.is_past_tags;
            }
        }
        let is_remark = self.is_in_comment || line.is_empty() || line.starts_with(['{', ';', '%']);
        if (self.is_past_result && !is_remark) || (!self.is_in_comment && begins_record(line)) {
            return false;
        }
        self.is_past_tags |= !line.is_empty();
        for letter in line.chars() {
            match letter {
                ';' | '%' if !self.is_in_comment => return true,
                '{' | '}' => self.is_in_comment = letter == '{',
                _ => {}
            }
        }
        let is_result = |word: &str| word == "*" || outcome_of_score(word).is_some();
        self.is_past_result |= !self.is_in_comment && line.split_whitespace().next_back().is_some_and(is_result);
        true
    }
}

/// Takes the tags off the front of a game.
fn tags<'a>(text: &mut &'a str) -> Vec<(&'a str, String)> {
    let mut tags = Vec::new();
    while is_tag(text) {
        let rest = text.trim_start()[1..].trim_start();
        let line = rest.lines().next().unwrap_or_default();
        // Not every program escapes the quotes in a name, so a value ends where a bracket follows one.
        let is_end = |&at: &usize| {
            let value = line[..at].trim_end().strip_suffix('"').filter(|value| value.contains('"'));
            value.is_some_and(|value| (value.len() - value.trim_end_matches('\\').len()).is_multiple_of(2))
        };
        let end = line.match_indices(']').map(|(at, _)| at).find(is_end).or(line.rfind(']')).unwrap_or(line.len());
        let (name, value) = line[..end].split_once(char::is_whitespace).unwrap_or_default();
        let value = value.trim();
        let value = value.strip_prefix('"').and_then(|value| value.strip_suffix('"')).unwrap_or(value);
        tags.push((name, value.replace("\\\"", "\"").replace("\\\\", "\\")));
        *text = rest[end..].strip_prefix(']').unwrap_or(&rest[end..]);
    }
    tags
}

/// The main line without its comments, and the first comment.
fn main_line(moves: &str) -> Result<(String, String), InputError> {
    let unclosed =
        |bracket| InputError::new(format!("a `{bracket}` in this game is never closed; close it, or leave it out"));
    let (mut line, mut first_comment) = (String::new(), None);
    let mut depth = 0u32;
    let mut letters = moves.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '{' => {
                let (comment, rest) = letters.as_str().split_once('}').ok_or_else(|| unclosed('{'))?;
                first_comment.get_or_insert(comment);
                letters = rest.chars();
            }
            ';' | '%' => drop(letters.find(|&letter| letter == '\n')),
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            _ if depth == 0 => {
                line.push(letter);
                continue;
            }
            _ => {}
        }
        line.push(' ');
    }
    let words: Vec<&str> = line.split_whitespace().filter(|word| !word.starts_with('$')).collect();
    if depth > 0 { Err(unclosed('(')) } else { Ok((words.join(" "), first_comment.unwrap_or_default().into())) }
}

fn is_othello(rules: &Rules) -> bool {
    matches!(rules.spec().entry().name, "othello" | "reversi")
}

pub fn read(parser: &mut RecordParser, mut text: &str) -> Result<Record, InputError> {
    let tags = tags(&mut text);
    let tag =
        |name: &str| tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str());
    let (moves, comment) = main_line(text)?;
    let has_steps = typed::words(&moves).any(|word| word != "*" && outcome_of_score(word).is_none());
    // A match's games name their spec as the event, and keep their steps in a comment, out of the way of rating programs.
    let variant = tag("Variant").filter(|name| !USUAL.iter().any(|usual| usual.eq_ignore_ascii_case(name)));
    let variant = variant.map(Spec::parse).transpose().map_err(|error| error.at("`Variant`"))?;
    let of_match = tag("Event").filter(|_| !has_steps && variant.is_none()).and_then(|event| Spec::parse(event).ok());
    let rules = match of_match.clone().or(variant).or_else(|| Spec::parse(tag("Game")?).ok()) {
        Some(spec) => parser.rules(spec)?,
        None => unnamed_game(parser, &moves, tag("Result").unwrap_or_default())?,
    };
    let mut draft = Draft::new(match tag("Position").or(tag("FEN")) {
        Some(position) => parser.start(&rules, position)?,
        None => Record::new(&rules),
    });
    draft.read(if of_match.is_some() { &comment } else { &moves })?;
    let mut record = draft.record;
    if let Some(outcome) = tag("Result").and_then(outcome_of_score) {
        record.check_agrees(outcome)?;
        record.claim(outcome, tag("Termination").is_some_and(|how| how.to_lowercase().contains("resign")));
    }
    record.name_players(if of_match.is_some() { ["White", "Black"] } else { colours(&rules) }.map(tag));
    Ok(record)
}

fn unnamed_game(parser: &mut RecordParser, moves: &str, result: &str) -> Result<Rules, InputError> {
    let steps =
        || typed::words(moves).map(|word| word.rsplit('.').next().unwrap_or(word)).filter(|word| !word.is_empty());
    let is_of_chess = |word: &str| {
        matches!(word.as_bytes(), [b'N' | b'B' | b'R' | b'Q', b'a'..=b'h' | b'x', _, ..] | [b'O', b'-', b'O', ..])
    };
    let counts_discs =
        result.split('-').filter_map(|discs| discs.trim().parse::<u8>().ok()).map(u32::from).sum::<u32>() == 64;
    match parser.game.clone() {
        Some(game) if is_othello(&game) || !counts_discs => Ok(game),
        _ if steps().any(is_of_chess) => Err(foreign::refusal("a game of chess in PGN")),
        _ => {
            let othello = parser.rules_with("othello", &[])?;
            let first =
                steps().next().filter(|first| !counts_discs && Draft::new(Record::new(&othello)).read(first).is_err());
            first.map_or(Ok(othello), |first| Err(no_game(first)))
        }
    }
}

pub fn write(record: &Record, notes: &[Option<Note>]) -> String {
    let (rules, end) = (record.rules(), record.end());
    let cells = rules.encoding().cell_count() as i32;
    let result = match (end.outcome().and(end.margin()), record.result()) {
        (Some(margin), _) if rules.spec().entry().name == "othello" => {
            format!("{}-{}", (cells + margin) / 2, (cells - margin) / 2)
        }
        (_, result) => result.map_or("*", score_of).into(),
    };
    let spec = rules.spec().to_string();
    let names = record.players().map_or(["?"; 2], |names| names.each_ref().map(String::as_str));
    let mut tags = vec![("Event", "?"), ("Variant", &spec)];
    tags.extend(colours(rules).into_iter().zip(names));
    tags.push(("Result", &result));
    tags.extend((record.cause() == Some(Cause::Resignation)).then_some(("Termination", "resignation")));
    tags.extend(record.set_up_word().map(|word| ("Position", word)));
    let escaped = |value: &str| value.replace('\\', "\\\\").replace('"', "\\\"");
    let mut text: String = tags.into_iter().map(|(name, value)| format!("[{name} \"{}\"]\n", escaped(value))).collect();

    let mut words = Vec::new();
    let (mut first_turn, mut number) = (None, 0);
    for (index, (position, token)) in record.course().enumerate() {
        let move_number = (position.turns() - *first_turn.get_or_insert(position.turns())) / 2 + 1;
        let prefix = if std::mem::replace(&mut number, move_number) < move_number {
            format!("{move_number}. ")
        } else {
            String::new()
        };
        words.push(prefix + &Note::after(&position.spelling(token), notes, index));
    }
    let mut line = String::new();
    for word in words.iter().chain([&result]) {
        if !line.is_empty() && line.len() + word.len() >= WIDTH {
            text += &format!("\n{}", std::mem::take(&mut line).trim_end());
        }
        line.extend([word, " "]);
    }
    format!("{text}\n{}\n", line.trim_end())
}
