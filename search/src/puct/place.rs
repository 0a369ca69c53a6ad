//! A position as the graph knows it: which ways of reaching it may share a node, and what its ending proves.
//!
//! A key holds the count of turns, so no turn leads back to an earlier node, and the turn limit is exact. Under a rule of repetition
//! it also holds the positions that have occurred twice. The shortest win meets no position twice by itself, so a win
//! found by one path holds on any other with that key. A draw may not, so there it is no proof.

use tavola_env::{Action, Cause, Outcome, Position, derive_seed};

use super::node::Stats;
use crate::proof::Proof;

pub struct Place {
    pub position: Position,
    /// A hash of the earlier positions that matter.
    past: u64,
    /// Whether every earlier position does, as a win may have to meet one twice: it can come by the score, or two
    /// states count as one position.
    remembers_all: bool,
}

impl Place {
    pub fn new(position: &Position) -> Place {
        let limits = position.rules().limits();
        let remembers_all = limits.repetition && (limits.by_score || !position.states().repeats_exactly(0));
        let mut place = Place { position: position.clone(), past: 0, remembers_all };
        place.remember_from(0);
        place
    }

    pub fn play(&mut self, action: Action) {
        let known = self.position.history().len();
        self.position.play(action);
        self.remember_from(known);
    }

    /// Makes a step, and then any that are forced, which cost neither a node nor an evaluation. It counts the steps,
    /// and leaves those that are then legal in `legal`. `before` sees each step as it is made.
    pub fn advance(
        &mut self,
        mut action: Action,
        legal: &mut Vec<Action>,
        mut before: impl FnMut(&Position, Action),
    ) -> usize {
        let mut steps = 0;
        loop {
            before(&self.position, action);
            self.play(action);
            steps += 1;
            self.position.legal_into(legal);
            match legal[..] {
                [forced] => action = forced,
                _ => return steps,
            }
        }
    }

    fn remember_from(&mut self, first: usize) {
        let history = self.position.history();
        for (at, key) in history.iter().enumerate().skip(first) {
            if self.remembers_all || history[..at].contains(key) {
                self.past = self.past.wrapping_add(derive_seed(*key, 0));
            }
        }
    }

    /// It is never 0.
    pub fn key(&self) -> u64 {
        derive_seed(self.position.key() ^ self.past, self.position.turns().into()).max(1)
    }

    /// The result, if the game is over.
    pub fn ending(&self) -> Option<Stats> {
        let outcome = self.position.outcome()?;
        let is_outright = outcome != Outcome::Draw && self.position.cause() == Some(Cause::Rules);
        let is_proof = is_outright || self.remembers_all || !self.position.rules().limits().repetition;
        Some(Stats::of_end(outcome, is_proof.then_some(Proof { outcome, distance: 0 })))
    }
}

impl Clone for Place {
    fn clone(&self) -> Place {
        Place { position: self.position.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Place) {
        self.position.clone_from(&source.position);
        self.past = source.past;
        self.remembers_all = source.remembers_all;
    }
}
