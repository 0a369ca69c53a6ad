//! How many steps a player still has to think about, judged by random playouts and the turn limit.

use std::ops::RangeInclusive;

use tavola_env::{Position, Rng};

const PLAYOUTS: u32 = 4;
/// The turns that are taken to be left where nothing tells.
const UNKNOWN_TURNS: u32 = 200;

#[derive(Clone, Debug)]
pub struct Horizon {
    pub expected: f64,
    pub longest: u32,
    /// The lengths of the game at which it still holds. Playouts at every step would use up a short clock.
    holds: RangeInclusive<usize>,
}

impl Horizon {
    /// For the player to move, after `length` steps of the game.
    pub fn of(position: &Position, length: usize) -> Horizon {
        let rules = position.rules();
        let turns_left = rules.limits().max_turns.map(|limit| limit.saturating_sub(position.turns()));
        // A continuous step is a simulation in itself, and too dear to play out.
        if !rules.controls().is_empty() {
            let longest = turns_left.unwrap_or(UNKNOWN_TURNS);
            return Horizon { expected: f64::from(longest) / 4.0, longest, holds: length..=length };
        }
        let mut rng = Rng::with_seed(0);
        let mut legal = Vec::new();
        let (mut steps, mut choices, mut turns) = (0, 0, 0);
        for _ in 0..PLAYOUTS {
            let mut playout = position.clone();
            while playout.outcome().is_none() {
                if playout.actor() == position.actor() {
                    playout.legal_into(&mut legal);
                    choices += u32::from(legal.len() > 1);
                }
                playout.play(playout.random_action(&mut rng, &mut legal));
                steps += 1;
            }
            turns += playout.turns() - position.turns();
        }
        let mean = f64::from(choices) / f64::from(PLAYOUTS);
        let at_limit = turns_left.map(|left| f64::from(left) * f64::from(choices) / f64::from(turns.max(1)));
        Horizon {
            // Good players last longer than random ones, often up to the limit.
            expected: at_limit.map_or(mean, |at_limit| (mean * at_limit).sqrt()),
            longest: at_limit.unwrap_or(2.0 * mean).ceil() as u32,
            holds: length..=length + steps / PLAYOUTS as usize / 4,
        }
    }

    pub fn holds_at(&self, length: usize) -> bool {
        self.holds.contains(&length)
    }
}
