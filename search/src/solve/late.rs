//! Late positions, solved in the middle of a search for play: quickly or not at all. Costs are in nominal nanoseconds,
//! which are counted from the work, so that no result depends on the clock.

use tavola_env::{Action, Outcome, Position, Rng};

use super::judge::children;
use super::proof::{Prover, Question};
use super::{NEVER, Refusal};
use crate::Stop;

/// A solver gives up at this multiple of the allowance.
pub const PATIENCE: f32 = 3.0;
/// What the general solver takes for a position that it looks at, and at the least.
const POSITION_COST: f32 = 60.0;
const LEAST_COST: f32 = 50_000.0;
/// That keeps its table under 20 MB.
const MOST_POSITIONS: usize = 1 << 21;

/// The result and a step that attains it, if finding them should take no more than `allowance`. A player is to move.
pub fn solve_late(position: &Position, allowance: f32, stop: Stop) -> Option<(Outcome, Action)> {
    if let Some(cost) = position.endgame_cost() {
        let most = (PATIENCE * allowance) as u64;
        return (cost as f32 <= allowance).then(|| position.solve_endgame(most, stop)).flatten();
    }
    let rules = position.rules();
    let is_finite = || !rules.may_cycle() && rules.controls().is_empty();
    let allowance = allowance / rules.slowness() as f32;
    let positions = (allowance / POSITION_COST).min(MOST_POSITIONS as f32 / PATIENCE);
    if allowance < LEAST_COST || !is_finite() || !seems_within(position, positions) {
        return None;
    }
    let mut prover = Prover::default();
    prover.nodes_left = (PATIENCE * positions) as usize;
    by_search(position, &mut prover, stop).ok().flatten()
}

/// Alpha-beta looks at about the square root of a tree, whose size random games give (Knuth, 1975).
fn seems_within(position: &Position, positions: f32) -> bool {
    const GAMES: usize = 3;
    let mut rng = Rng::with_seed(position.key());
    let mut legal = Vec::new();
    (0..GAMES).all(|_| {
        let mut game = position.clone();
        let mut size = 1.0;
        while game.outcome().is_none() && size <= positions * positions {
            game.legal_into(&mut legal);
            size *= legal.len() as f32;
            game.play(legal[rng.usize(..legal.len())]);
        }
        size <= positions * positions
    })
}

fn by_search(position: &Position, prover: &mut Prover, stop: Stop) -> Result<Option<(Outcome, Action)>, Refusal> {
    /// Longer than any game without a limit.
    const HORIZON: u32 = 10_000;
    let Some(mover) = position.actor().player() else { return Ok(None) };
    let mut wins = |position: &Position, player| {
        let bound = match position.outcome() {
            Some(outcome) => {
                if outcome == Outcome::Win(player) {
                    0
                } else {
                    NEVER
                }
            }
            None => prover.bound(position, (player, Question::Outright), HORIZON, None, stop)?,
        };
        Ok(bound <= HORIZON)
    };
    let outcome = if wins(position, mover)? {
        Outcome::Win(mover)
    } else if wins(position, mover.other())? {
        Outcome::Win(mover.other())
    } else {
        Outcome::Draw
    };
    for (action, child) in children(position) {
        let attains = match outcome {
            Outcome::Win(winner) => winner != mover || wins(&child, mover)?,
            Outcome::Draw => !wins(&child, mover.other())?,
        };
        if attains {
            return Ok(Some((outcome, action)));
        }
    }
    Ok(None)
}
