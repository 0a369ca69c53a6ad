//! Short random openings, or those of a book, each unlike those before it, so that even agents without chance play new games.

use std::collections::HashSet;

use tavola_env::{Action, Outcome, Player, Position, Rng, Rules, derive_seed};

use super::book::{self, Book};

/// The fewest and the most free choices in an opening.
const CHOICES: std::ops::RangeInclusive<u32> = 2..=24;
const TRIES: u32 = 24;
/// The steps that may be tried to see whether an opening decides the game.
const LOOKAHEAD_STEPS: u32 = 400;
/// In a game with more symmetries than this, mirror images count as different openings.
const MOST_SYMMETRIES: usize = 16;

/// The openings of one couple of agents.
#[derive(Default)]
pub struct UsedOpenings {
    used: HashSet<u64>,
    /// The same by a book's keys, since the last time that the book ran out.
    of_book: HashSet<u64>,
    book_ran_out: bool,
}

#[derive(Clone, Default)]
pub struct Opening {
    /// They may begin with a position.
    pub steps: Vec<String>,
    /// Whether the game had no new one left.
    pub is_repeat: bool,
}

impl UsedOpenings {
    pub fn draw(&mut self, rules: &Rules, book: Option<&Book>, rng: &mut Rng) -> Opening {
        match book {
            Some(book) => self.draw_from(book, rng),
            None => self.draw_at_random(rules, rng),
        }
    }

    /// None comes again before all have been played.
    fn draw_from(&mut self, book: &Book, rng: &mut Rng) -> Opening {
        let first = rng.usize(..book.len());
        let unused = (first..book.len()).chain(0..first).find(|&index| self.of_book.insert(book.key(index)));
        if unused.is_none() {
            self.of_book = HashSet::from([book.key(first)]);
            self.book_ran_out = true;
        }
        Opening { steps: book.tokens(unused.unwrap_or(first)), is_repeat: self.book_ran_out }
    }

    /// They recur only in a game that has no more: a tiny one, or one with a swap rule.
    fn draw_at_random(&mut self, rules: &Rules, rng: &mut Rng) -> Opening {
        // No opening may continue an earlier one, for the agents might have played just those steps. So each shuts out
        // a fraction of all games, and these fractions must shrink fast enough to sum to well under 1.
        let count = self.used.len() as f64 + 4.0;
        let rarity = 2.0 * count * count.sqrt() * symmetries(rules) as f64;
        let is_new = |position: &Position| !self.used.contains(&key(position));
        let fair = |(position, _): &(Position, Vec<String>)| !is_decided(position);
        let mut found = (0..TRIES).filter_map(|_| random_opening(rules, rarity, is_new, rng)).find(fair);
        // A tiny game gets what it has: any new opening, then an old one, then none.
        for must_be_new in [true, false] {
            let rarities = (0..4 * TRIES).map(|attempt| f64::from(1 << (attempt / 4)));
            let mut openings = rarities.filter_map(|rarity| random_opening(rules, rarity, |_| true, rng));
            found = found.or_else(|| openings.find(|opening| (!must_be_new || is_new(&opening.0)) && fair(opening)));
        }
        let Some((position, steps)) = found else { return Opening { steps: Vec::new(), is_repeat: true } };
        let is_repeat = !is_new(&position);
        self.avoid(&position);
        Opening { steps, is_repeat }
    }

    /// Takes note of an opening that was drawn before, by the position that it leads to.
    pub fn avoid(&mut self, position: &Position) {
        self.used.insert(key(position));
        self.of_book.insert(book::key(position));
    }
}

/// Random steps, until the players' choices had a chance of one in `rarity`. `None` if the game ends on the way, or
/// passes a position that is not `allowed`.
///
/// They end before a choice that balances the game. That is the agent's, and random steps after it would undo it.
fn random_opening(
    rules: &Rules,
    mut rarity: f64,
    allowed: impl Fn(&Position) -> bool,
    rng: &mut Rng,
) -> Option<(Position, Vec<String>)> {
    let mut position = rules.start();
    let mut steps = Vec::new();
    let mut legal = Vec::new();
    let mut choices = 0;
    while !position.is_balancing() && (choices < *CHOICES.start() || (rarity > 1.0 && choices < *CHOICES.end())) {
        position.legal_into(&mut legal);
        if position.actor().player().is_some() && legal.len() > 1 {
            choices += 1;
            rarity /= legal.len() as f64;
        }
        let action = position.random_action(rng, &mut legal);
        steps.push(position.token(action));
        position.play(action);
        if position.outcome().is_some() || !allowed(&position) {
            return None;
        }
    }
    Some((position, steps))
}

fn symmetries(rules: &Rules) -> usize {
    Some(rules.encoding().symmetry_count()).filter(|&count| count <= MOST_SYMMETRIES).unwrap_or(1)
}

/// The same for a position and its mirror images.
fn key(position: &Position) -> u64 {
    let images = (1..symmetries(position.rules())).map(|symmetry| {
        let mut image = position.clone();
        image.transform(symmetry);
        image.key()
    });
    // The count of turns keeps a small game with cycles from running out of openings.
    derive_seed(images.fold(position.key(), u64::min), position.turns().into())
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
