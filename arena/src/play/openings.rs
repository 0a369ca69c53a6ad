//! Short random openings, each unlike those before it, so that even agents without chance play new games.

use std::collections::HashSet;

use tavola_env::{Action, Outcome, Player, Position, Rng, Rules};

/// How many free choices an opening holds. It gets longer only when the shorter ones are running out.
const CHOICES: std::ops::RangeInclusive<u32> = 2..=24;
const TRIES_AT_EACH_LENGTH: u32 = 6;
/// The steps that may be tried to see whether an opening decides the game.
const LOOKAHEAD_STEPS: u32 = 400;
/// In a game with more symmetries than this, mirror images count as different openings.
const MOST_SYMMETRIES: usize = 16;

/// The openings of one couple of agents.
#[derive(Default)]
pub struct Openings {
    used: HashSet<u64>,
}

impl Openings {
    /// The tokens of a new opening. They come round again only in a game so small that it has no more.
    pub fn draw(&mut self, rules: &Rules, rng: &mut Rng) -> Vec<String> {
        let fresh = self.draw_fresh(rules, rng).or_else(|| {
            self.used.clear();
            self.draw_fresh(rules, rng)
        });
        // Every opening decides so tiny a game, so the agents get all of it.
        fresh.unwrap_or_default()
    }

    fn draw_fresh(&mut self, rules: &Rules, rng: &mut Rng) -> Option<Vec<String>> {
        let lengths = CHOICES.flat_map(|choices| (0..TRIES_AT_EACH_LENGTH).map(move |_| choices));
        let mut candidates = lengths.filter_map(|choices| random_opening(rules, choices, rng));
        candidates
            .find(|(position, _)| self.used.insert(key(position)) && !is_decided(position))
            .map(|(_, steps)| steps)
    }
}

/// `None` if the game ends on the way.
fn random_opening(rules: &Rules, mut choices: u32, rng: &mut Rng) -> Option<(Position, Vec<String>)> {
    let (mut position, mut steps, mut scratch) = (rules.start(), Vec::new(), Vec::new());
    while choices > 0 && position.outcome().is_none() {
        position.legal_into(&mut scratch);
        choices -= u32::from(position.actor().player().is_some() && scratch.len() > 1);
        let action = position.random_action(rng, &mut scratch);
        steps.push(position.token(action));
        position.play(action);
    }
    position.outcome().is_none().then_some((position, steps))
}

/// The same for a position and its mirror images.
fn key(position: &Position) -> u64 {
    let symmetries = position.rules().encoding().symmetry_count();
    let images = (1..if symmetries <= MOST_SYMMETRIES { symmetries } else { 1 }).map(|symmetry| {
        let mut image = position.clone();
        image.transform(symmetry);
        image.key()
    });
    images.fold(position.key(), u64::min)
}

/// Whether a player can force a win in this turn or the next.
fn is_decided(position: &Position) -> bool {
    let Some(mover) = position.actor().player() else { return false };
    let mut steps_left = LOOKAHEAD_STEPS;
    forces_win(position, mover, position.turns() + 1, &mut steps_left)
        || forces_win(position, mover.other(), position.turns() + 2, &mut steps_left)
}

/// `steps_left` bounds the depth as well as the work.
fn forces_win(position: &Position, winner: Player, by_turn: u32, steps_left: &mut u32) -> bool {
    let Some(mover) = position.actor().player().filter(|_| position.turns() < by_turn) else {
        return position.outcome() == Some(Outcome::Win(winner));
    };
    let mut next = position.clone();
    let wins = |action: Action| {
        let Some(left) = steps_left.checked_sub(1) else { return false };
        *steps_left = left;
        next.clone_from(position);
        next.play(action);
        forces_win(&next, winner, by_turn, steps_left)
    };
    let mut legal = position.legal().into_iter();
    if mover == winner { legal.any(wins) } else { legal.all(wins) }
}
