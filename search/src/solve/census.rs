//! Quick estimates of a game's size, so that what is hopeless is refused before the budget is spent.

use tavola_env::{Flow, Position, Rng};

use super::{Refusal, go_on};
use crate::Stop;

const LONGEST_WALK: usize = 150;

/// Refuses a `root` that more than `most` states seem to follow.
///
/// Many random games go in step. The fewer of them that meet, the more states there are at that step: Chao's estimate,
/// from those seen once and twice. It tends to be low, and a table that is let through still stops at its budget.
pub fn refuse_if_larger(root: &Position, most: usize, stop: Stop) -> Result<(), Refusal> {
    let mut states = root.states();
    let mut rng = Rng::with_seed(0);
    // Among `most` equally likely states, 8 pairs of so many games would meet.
    let mut games = 4 * most.isqrt();
    (1..games).for_each(|game| states.copy(0, game));
    for _ in 0..LONGEST_WALK {
        go_on(stop)?;
        let mut hashes = Vec::new();
        for game in 0..games {
            let legal = states.legal(game);
            let action = legal[rng.u32(..legal.len() as u32) as usize];
            if matches!(states.play(game, action), Flow::SameTurn | Flow::NextTurn) {
                states.copy(game, hashes.len());
                hashes.push(states.canonical_key(game).hash);
            }
        }
        games = hashes.len();
        hashes.sort_unstable();
        let seen = |times| hashes.chunk_by(u64::eq).filter(|equal| equal.len() == times).count();
        if seen(1).pow(2) / (2 * seen(2) + 2) > most {
            return Err(Refusal::TooLarge);
        }
    }
    Ok(())
}

/// Whether the tree after `root` seems far beyond a search of `most` positions, which at the very best covers the
/// square of that. The tree's size is taken from the choices along a few random games, as in Knuth's estimate.
pub fn seems_beyond_search(root: &Position, most: usize) -> bool {
    const GAMES: usize = 16;
    /// What transpositions might save, generously, in powers of ten.
    const MARGIN: f64 = 14.0;
    let mut rng = Rng::with_seed(0);
    let mut legal = Vec::new();
    let mut digits = 0.0;
    for _ in 0..GAMES {
        let mut position = root.clone();
        while position.outcome().is_none() {
            position.legal_into(&mut legal);
            digits += (legal.len() as f64).log10() / GAMES as f64;
            position.play(position.random_action(&mut rng, &mut legal));
        }
    }
    digits > 2.0 * (most as f64).log10() + MARGIN
}
