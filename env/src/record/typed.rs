//! Steps as people write them down: with move numbers, comments and a result, or with no spaces at all.

use super::ending::{Claim, is_one_point, outcome_of_score, score_of};
use super::formats::colours;
use super::{Note, Record};
use crate::diagram::is_position;
use crate::spec::is_separator;
use crate::{Cause, InputError, Outcome, Player};

/// A line without what is in braces, or follows `#` or `//`. A brace that is not closed stays, to be refused.
pub fn without_comments(line: &str) -> String {
    let mut kept = String::new();
    let mut rest = line;
    loop {
        let (before, comment) = rest.split_once('{').map_or((rest, None), |(before, after)| (before, Some(after)));
        let code = ["#", "//"].iter().fold(before, |text, mark| text.split_once(mark).map_or(text, |(code, _)| code));
        kept.extend([code, " "]);
        match comment.and_then(|comment| comment.split_once('}')) {
            Some((_, after)) if code.len() == before.len() => rest = after,
            None if comment.is_some() && code.len() == before.len() => return kept + "{",
            _ => return kept,
        }
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// A record that words are being added to.
#[derive(Clone)]
pub struct Draft {
    pub record: Record,
    next_bare_number: u64,
    /// Whether the last step was in the players' own spelling, which leaves out the `stop` that ends a turn.
    was_spelt: bool,
}

impl Draft {
    pub fn new(record: Record) -> Draft {
        Draft { record, next_bare_number: 1, was_spelt: false }
    }

    pub fn read(&mut self, text: &str) -> Result<(), InputError> {
        let mut words = words(text).peekable();
        if let Some(word) = words.next_if(|first| is_position(first) && self.record.tokens.is_empty()) {
            self.record = Record::set_up(self.record.rules(), word.trim_end_matches('.'))?;
        }
        while let Some(word) = words.next() {
            if words.peek().is_some_and(|next| is_resignation(next))
                && let Some(loser) = self.side_named(word)
            {
                self.record.resign(loser);
            } else {
                self.read_word(word)?;
            }
        }
        Ok(())
    }

    fn side_named(&self, word: &str) -> Option<Player> {
        let names = [self.record.end.scene().sides.map(|side| side.name), colours(self.record.rules())];
        names
            .iter()
            .find_map(|names| Player::BOTH.into_iter().find(|player| names[player.index()].eq_ignore_ascii_case(word)))
    }

    fn read_word(&mut self, word: &str) -> Result<(), InputError> {
        let record = &mut self.record;
        let step = without_marks(word);
        let is_step = || record.end.action(step).is_ok();
        let score = word.trim_end_matches('.');
        let named = outcome_of_score(score).filter(|_| is_one_point(score) || record.end.margin().is_some());
        if let Some(outcome) =
            named.or(step.eq_ignore_ascii_case("draw").then_some(Outcome::Draw)).filter(|_| !is_step())
        {
            // A player may resign out of turn, and the result then says who did.
            let has_resigned = record.cause() == Some(Cause::Resignation);
            if !has_resigned {
                record.check_agrees(outcome)?;
            }
            record.claim(outcome, has_resigned);
        } else if is_resignation(step) && !is_step() {
            if self.was_spelt && record.result().is_none() && record.end.action("stop").is_ok() {
                record.push("stop")?;
            }
            return resign(record);
        } else if step.parse() == Ok(self.next_bare_number) && !is_step() {
            // A number with no dot is a move's only if the numbers count up: the 0 of `d1 0` must not be dropped.
            self.next_bare_number += 1;
        } else if !matches!(step, "" | "*") {
            read_step(record, step)?;
            self.was_spelt = record.tokens.last().is_some_and(|token| !token.eq_ignore_ascii_case(step));
        }
        Ok(())
    }
}

fn is_resignation(word: &str) -> bool {
    ["resign", "resigns", "resigned"].iter().any(|known| known.eq_ignore_ascii_case(without_marks(word)))
}

/// The player to move resigns, unless the record has named the winner.
fn resign(record: &mut Record) -> Result<(), InputError> {
    match (record.result(), record.end.actor().player()) {
        (Some(Outcome::Win(winner)), _) if record.end.outcome().is_none() => record.resign(winner.other()),
        (Some(_), _) => {}
        (None, Some(mover)) => record.resign(mover),
        (None, None) => {
            return Err(InputError::new("no player is to move, so who resigns? Write `1-0 resign` or `0-1 resign`"));
        }
    }
    Ok(())
}

fn read_step(record: &mut Record, step: &str) -> Result<(), InputError> {
    let number = record.steps().len() + 1;
    let misplaced = |problem| Err(InputError::new(format!("step {number}: {} {problem}", InputError::quote(step))));
    if record.open_claim().is_some() {
        return misplaced("comes after the result; leave out one of them");
    }
    if is_position(step) {
        return misplaced("is a position; put it before the steps");
    }
    if step == "{" {
        return misplaced("opens a comment; close it on the same line");
    }
    let Err(refusal) = record.push_written(step) else { return Ok(()) };
    if record.tokens.is_empty() && step.contains('/') && step.contains(':') {
        return misplaced("is no step; if it is a position, put `@` in front");
    }
    let cells = run_together(step).filter(|_| record.rules().controls().is_empty());
    for cell in cells.ok_or(refusal)? {
        // Some programs end a game with two passes.
        if record.end.outcome().is_none() || cell.contains(|c: char| c.is_ascii_digit()) {
            record.push_written(cell)?;
        }
    }
    Ok(())
}

/// `word` without a leading `12.`, `12...` or `12)`, and without a closing full stop or a judgement such as `?!`.
fn without_marks(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_mark = after_digits.trim_start_matches(['.', '…', ')']);
    let step = (if after_mark.len() < after_digits.len() { after_mark } else { word }).trim_end_matches('.');
    Some(step.trim_end_matches(['?', '!'])).filter(|step| !step.is_empty()).unwrap_or(step)
}

/// Whether a line begins with the number of a later move than the first.
pub fn begins_late(line: &str) -> bool {
    let Some(word) = words(line).next() else { return false };
    let (number, mark) = word.split_at(word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len()));
    number.parse::<u32>().is_ok_and(|number| number > 1) && (mark.is_empty() || mark.starts_with(['.', '…', ')']))
}

/// The parts of a word such as `F5D6PAC3`, if it is two or more cells or passes and nothing else.
pub fn run_together(word: &str) -> Option<Vec<&str>> {
    let mut cells = Vec::new();
    let mut rest = word;
    while !rest.is_empty() {
        let is_next = |pass: &&str| rest.get(..pass.len()).is_some_and(|start| start.eq_ignore_ascii_case(pass));
        let after = match ["pass", "pa", "ps", "--"].into_iter().find(is_next) {
            Some(pass) => &rest[pass.len()..],
            None => {
                let rank = rest.strip_prefix(|c: char| c.is_ascii_alphabetic())?;
                rank.strip_prefix(|c: char| c.is_ascii_digit())?.trim_start_matches(|c: char| c.is_ascii_digit())
            }
        };
        cells.push(&rest[..rest.len() - after.len()]);
        rest = after;
    }
    (cells.len() > 1).then_some(cells)
}

/// A record as one line, with a note on any of its steps.
pub fn write(record: &Record, notes: &[Option<Note>]) -> String {
    let mut words = vec![record.rules().spec().to_string()];
    words.extend(record.set_up_word().map(String::from));
    words.extend(record.steps().iter().enumerate().map(|(index, token)| Note::after(token, notes, index)));
    if let Some(Claim { outcome, is_resignation }) = record.open_claim() {
        let mover_resigns =
            is_resignation && record.end.actor().player().is_some_and(|mover| outcome != Outcome::Win(mover));
        words.extend((!mover_resigns).then(|| score_of(outcome).into()));
        words.extend(is_resignation.then(|| "resign".into()));
    }
    words.join(" ")
}
