//! Bare states in bulk, for solvers: no count of turns and no repetition, and a few bytes for each.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;

use crate::{Action, Actor, Flow, Game, Outcome, Rules};

/// Two hashes of a state, by different seeds. They are the same in every run of one build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StateKey {
    pub hash: u64,
    pub check: u64,
}

const HASH: FixedState = FixedState::with_seed(0x243f_6a88_85a3_08d3);
const CHECK: FixedState = FixedState::with_seed(0xa409_3822_299f_31d0);

/// With more symmetries than this, trying them all costs more than it saves.
const MOST_SYMMETRIES: usize = 16;

/// A numbered list of one game's states. Actions here are the board's, and no limit is enforced.
pub trait States: Send {
    fn count(&self) -> usize;
    /// How many bytes each state takes.
    fn width(&self) -> usize;
    fn truncate(&mut self, count: usize);
    /// Overwrites the state `to` with the state `from`, or appends it if `to` is the count.
    fn copy(&mut self, from: usize, to: usize);
    fn actor(&self, index: usize) -> Actor;
    fn legal(&mut self, index: usize) -> &[Action];
    fn odds(&self, index: usize, throw: Action) -> f64;
    fn play(&mut self, index: usize, action: Action) -> Flow;
    /// For each legal step, appends the state that it makes to the list, and the step to `steps`.
    fn expand(&mut self, index: usize, steps: &mut Vec<(Action, Flow)>);
    /// How the game would end if its turn limit came now.
    fn at_limit(&self, index: usize) -> Outcome;
    fn key(&self, index: usize) -> StateKey;
    /// The key of one image of the state, the same for all of its images.
    fn canonical_key(&self, index: usize) -> StateKey;
    fn repetition_key(&self, index: usize) -> u64;
    /// Whether only an equal state counts as a repetition of this one.
    fn repeats_exactly(&self, index: usize) -> bool;
}

pub(super) struct List<G: Game> {
    game: Arc<G>,
    rules: Rules,
    symmetries: usize,
    states: Vec<G::State>,
    actions: Vec<Action>,
}

impl<G: Game> List<G> {
    pub fn of(game: Arc<G>, rules: Rules, state: G::State) -> List<G> {
        let symmetries = Some(rules.encoding().symmetry_count()).filter(|&count| count <= MOST_SYMMETRIES).unwrap_or(1);
        List { game, rules, symmetries, states: vec![state], actions: Vec::new() }
    }
}

impl<G: Game> States for List<G> {
    fn count(&self) -> usize {
        self.states.len()
    }

    fn width(&self) -> usize {
        size_of::<G::State>()
    }

    fn truncate(&mut self, count: usize) {
        self.states.truncate(count);
    }

    fn copy(&mut self, from: usize, to: usize) {
        let state = self.states[from].clone();
        match self.states.get_mut(to) {
            Some(place) => *place = state,
            None => self.states.push(state),
        }
    }

    fn actor(&self, index: usize) -> Actor {
        self.game.actor(&self.states[index])
    }

    fn legal(&mut self, index: usize) -> &[Action] {
        self.actions.clear();
        self.game.legal(&self.states[index], &mut self.actions);
        &self.actions
    }

    fn odds(&self, index: usize, throw: Action) -> f64 {
        self.game.odds(&self.states[index], throw)
    }

    fn play(&mut self, index: usize, action: Action) -> Flow {
        self.game.play(&mut self.states[index], action)
    }

    fn expand(&mut self, index: usize, steps: &mut Vec<(Action, Flow)>) {
        self.legal(index);
        for &action in &self.actions {
            let mut state = self.states[index].clone();
            steps.push((action, self.game.play(&mut state, action)));
            self.states.push(state);
        }
    }

    fn at_limit(&self, index: usize) -> Outcome {
        self.rules.limits().outcome(&*self.game, &self.states[index])
    }

    fn key(&self, index: usize) -> StateKey {
        let state = &self.states[index];
        StateKey { hash: HASH.hash_one(state), check: CHECK.hash_one(state) }
    }

    fn canonical_key(&self, index: usize) -> StateKey {
        let state = &self.states[index];
        let encoding = self.rules.encoding();
        // The image is chosen by `check`, which leaves `hash` evenly spread.
        let mut chosen = state.clone();
        let mut check = CHECK.hash_one(state);
        for symmetry in 1..self.symmetries {
            let image = self.game.transform(state, encoding.symmetry(symmetry));
            let other = CHECK.hash_one(&image);
            if other < check {
                (chosen, check) = (image, other);
            }
        }
        StateKey { hash: HASH.hash_one(&chosen), check }
    }

    fn repetition_key(&self, index: usize) -> u64 {
        self.game.repetition_key(&self.states[index])
    }

    fn repeats_exactly(&self, index: usize) -> bool {
        self.repetition_key(index) == FixedState::default().hash_one(&self.states[index])
    }
}
