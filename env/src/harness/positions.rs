//! A position's text leads back to the same position, and so does a step as the game's players write it.

use super::observations::observed;
use super::{Verdict, sorted};
use crate::{Player, Position, Record, Rng};

pub fn check_text(position: &Position) -> Verdict {
    let Ok(word) = position.word() else { return Ok(()) };
    let read = position.rules().after([&word]).map_err(|error| format!("`{word}` is refused: {error}"))?;
    ensure!(read.word().as_ref() == Ok(&word), "`{word}` is written otherwise once it has been read");
    let standing = |position: &Position| (position.actor(), position.outcome(), position.cause(), position.score());
    let (found, wanted) = (standing(&read), standing(position));
    ensure!(found == wanted, "`{word}` stands as {found:?}, not as {wanted:?}");
    ensure!(sorted(read.legal_tokens()) == sorted(position.legal_tokens()), "`{word}` has other legal steps");
    for viewer in Player::BOTH {
        ensure!(observed(&read, viewer) == observed(position, viewer), "`{word}` gives another observation");
    }
    Ok(())
}

pub fn check_spelling(position: &Position, rng: &mut Rng) -> Verdict {
    let Some(token) = rng.choice(position.legal_tokens()) else { return Ok(()) };
    let spelt = position.spelling(&token);
    let mut record = Record::of_parts(Vec::new(), position.clone());
    record.push_written(&spelt).map_err(|error| format!("`{token}` is spelt `{spelt}`, which is refused: {error}"))?;
    ensure!(record.steps() == [token.as_str()], "`{token}` is spelt `{spelt}`, which reads as {:?}", record.steps());
    Ok(())
}
