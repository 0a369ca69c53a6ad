//! Steps as people write them down: with move numbers, comments, or no spaces at all.

use super::Record;
use crate::InputError;
use crate::spec::is_separator;

pub fn without_comment(line: &str) -> &str {
    ["#", "//"].iter().fold(line, |line, mark| line.split_once(mark).map_or(line, |(before, _)| before))
}

pub fn read_steps(mut record: Record, text: &str) -> Result<Record, InputError> {
    let mut next_bare_number = 1u64;
    for word in text.split(is_separator).filter(|word| !word.is_empty()) {
        let step = without_move_number(word);
        if step.is_empty() {
            continue;
        }
        let Err(error) = record.push_numbered(step) else { continue };
        // A number with no dot is a move's only if the numbers count up: the 0 of `d1 0` must not be dropped.
        if step == next_bare_number.to_string() {
            next_bare_number += 1;
            continue;
        }
        let cells = run_together(step).filter(|_| record.rules().controls().is_empty());
        for cell in cells.ok_or(error)? {
            // A transcript has no way to write a pass.
            if record.end().legal().len() == 1 && record.end().action("pass").is_ok() {
                record.push("pass")?;
            }
            record.push_numbered(cell)?;
        }
    }
    Ok(record)
}

/// `word` without a leading `12.`, `12...` or `12)`, or a closing full stop.
fn without_move_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_mark = after_digits.trim_start_matches(['.', '…', ')']);
    (if after_mark.len() < after_digits.len() { after_mark } else { word }).trim_end_matches('.')
}

/// The cells of a word such as `F5D6C3`, if it is two or more cells and nothing else.
fn run_together(word: &str) -> Option<Vec<&str>> {
    let mut cells = Vec::new();
    let mut rest = word;
    while !rest.is_empty() {
        let rank = rest.strip_prefix(|c: char| c.is_ascii_alphabetic())?;
        let after = rank.strip_prefix(|c: char| c.is_ascii_digit())?.trim_start_matches(|c: char| c.is_ascii_digit());
        cells.push(&rest[..rest.len() - after.len()]);
        rest = after;
    }
    (cells.len() > 1).then_some(cells)
}
