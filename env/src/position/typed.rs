//! The boundary at which a game's type is erased. Loops that make many cheap steps run inside it.

use std::any::Any;
use std::hash::BuildHasher;
use std::sync::Arc;

use super::states::{List, States};
use crate::referee::Referee;
use crate::scene::Scene;
use crate::{
    Action, Actor, Cause, Diagram, EndgameBudget, Features, Game, Goal, InputError, Limits, Outcome, PieceKind, Player,
    Reason, Rng, Rules, Symmetry,
};

/// A game in progress, in board coordinates.
pub(crate) trait Playing: Any + Send + Sync {
    fn boxed(&self) -> Box<dyn Playing>;
    /// `source` must be of the same rules.
    fn copy_from(&mut self, source: &dyn Playing);
    fn actor(&self) -> Actor;
    fn ending(&self) -> Option<(Outcome, Cause)>;
    fn turns(&self) -> u32;
    fn score(&self) -> [i32; 2];
    fn guide(&self) -> [i32; 2];
    fn is_balancing(&self) -> bool;
    fn margin(&self) -> Option<i32>;
    fn endgame_cost(&self) -> Option<u64>;
    fn solve_endgame(&self, goal: Goal, budget: &mut EndgameBudget) -> Option<(i32, Action)>;
    fn key(&self) -> u64;
    fn states(&self, rules: Rules) -> Box<dyn States>;
    fn history(&self) -> &[u64];
    fn legal(&self, actions: &mut Vec<Action>);
    fn odds(&self, throw: Action) -> f64;
    fn play(&mut self, action: Action);
    fn controls_of(&self, action: Action) -> Option<Vec<i32>>;
    fn play_controls(&mut self, ticks: &[i32]) -> Result<(), InputError>;
    fn random_action(&self, rng: &mut Rng, scratch: &mut Vec<Action>) -> Action;
    fn play_out(&mut self, rng: &mut Rng, scratch: &mut Vec<Action>) -> (Outcome, u32);
    fn observe(&self, viewer: Player, features: &mut Features);
    fn transform(&mut self, symmetry: &Symmetry);
    fn scene(&self) -> Scene;
    fn reason(&self, outcome: Outcome) -> Option<Reason>;
    /// Of a legal step: an action, or else a continuous step's ticks.
    fn news(&self, action: Option<Action>, ticks: &[i32]) -> Vec<String>;
    fn piece_kinds(&self) -> Vec<PieceKind>;
    fn write(&self, diagram: &mut Diagram);
    /// Another position of the same game.
    fn read(&self, diagram: Diagram) -> Result<Box<dyn Playing>, InputError>;
    fn read_spelling(&self, word: &str) -> Result<Vec<String>, InputError>;
    fn spelling(&self, action: Action) -> Option<String>;
}

pub(crate) struct Typed<G: Game> {
    game: Arc<G>,
    own_globals: usize,
    referee: Referee<G::State>,
}

impl<G: Game> Typed<G> {
    pub fn start(game: Arc<G>, own_globals: usize) -> Typed<G> {
        Typed { referee: Referee::new(&*game, game.start()), game, own_globals }
    }
}

impl<G: Game> Playing for Typed<G> {
    fn boxed(&self) -> Box<dyn Playing> {
        Box::new(Typed { game: Arc::clone(&self.game), own_globals: self.own_globals, referee: self.referee.clone() })
    }

    fn copy_from(&mut self, source: &dyn Playing) {
        let source: &Self = (source as &dyn Any).downcast_ref().expect("positions of the same rules");
        self.referee.clone_from(&source.referee);
    }

    fn actor(&self) -> Actor {
        self.referee.actor(&*self.game)
    }

    fn ending(&self) -> Option<(Outcome, Cause)> {
        self.referee.ending
    }

    fn turns(&self) -> u32 {
        self.referee.turns
    }

    fn score(&self) -> [i32; 2] {
        self.game.score(&self.referee.state)
    }

    fn guide(&self) -> [i32; 2] {
        self.game.guide(&self.referee.state)
    }

    fn is_balancing(&self) -> bool {
        self.referee.ending.is_none() && self.game.is_balancing(&self.referee.state)
    }

    fn margin(&self) -> Option<i32> {
        self.game.margin(&self.referee.state)
    }

    fn endgame_cost(&self) -> Option<u64> {
        // A bare state does not say how many turns are left, or which positions have occurred.
        let asked = self.referee.ending.is_none() && self.referee.limits == Limits::NONE;
        if asked { self.game.endgame_cost(&self.referee.state) } else { None }
    }

    fn solve_endgame(&self, goal: Goal, budget: &mut EndgameBudget) -> Option<(i32, Action)> {
        self.game.solve_endgame(&self.referee.state, goal, budget)
    }

    fn key(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one(&self.referee.state)
    }

    fn states(&self, rules: Rules) -> Box<dyn States> {
        Box::new(List::of(Arc::clone(&self.game), rules, self.referee.state.clone()))
    }

    fn history(&self) -> &[u64] {
        &self.referee.history
    }

    fn legal(&self, actions: &mut Vec<Action>) {
        if self.referee.ending.is_none() {
            self.game.legal(&self.referee.state, actions);
        }
    }

    fn odds(&self, throw: Action) -> f64 {
        self.game.odds(&self.referee.state, throw)
    }

    fn play(&mut self, action: Action) {
        self.referee.play(&*self.game, action);
    }

    fn controls_of(&self, action: Action) -> Option<Vec<i32>> {
        self.game.controls_of(&self.referee.state, action)
    }

    fn play_controls(&mut self, ticks: &[i32]) -> Result<(), InputError> {
        let flow = self.game.play_controls(&mut self.referee.state, ticks)?;
        self.referee.follow(&*self.game, flow);
        Ok(())
    }

    fn random_action(&self, rng: &mut Rng, scratch: &mut Vec<Action>) -> Action {
        self.referee.random_action(&*self.game, rng, scratch)
    }

    fn play_out(&mut self, rng: &mut Rng, scratch: &mut Vec<Action>) -> (Outcome, u32) {
        let game = &*self.game;
        let mut steps = 0;
        loop {
            if let Some((outcome, _)) = self.referee.ending {
                return (outcome, steps);
            }
            let action = self.referee.random_action(game, rng, scratch);
            self.referee.play(game, action);
            steps += 1;
        }
    }

    fn observe(&self, viewer: Player, features: &mut Features) {
        self.game.observe(&self.referee.state, viewer, features);
        self.referee.observe(self.own_globals, features);
    }

    fn transform(&mut self, symmetry: &Symmetry) {
        self.referee = self.referee.with_state(self.game.transform(&self.referee.state, symmetry));
    }

    fn scene(&self) -> Scene {
        self.game.scene(&self.referee.state)
    }

    fn reason(&self, outcome: Outcome) -> Option<Reason> {
        self.game.reason(&self.referee.state, outcome)
    }

    fn news(&self, action: Option<Action>, ticks: &[i32]) -> Vec<String> {
        let mut after = self.referee.state.clone();
        let is_made = match action {
            Some(action) => Ok(self.game.play(&mut after, action)),
            None => self.game.play_controls(&mut after, ticks),
        };
        is_made.map_or_else(|_| Vec::new(), |_| self.game.news(&self.referee.state, action, &after))
    }

    fn piece_kinds(&self) -> Vec<PieceKind> {
        self.game.piece_kinds()
    }

    fn write(&self, diagram: &mut Diagram) {
        self.referee.write(&*self.game, diagram);
    }

    fn read(&self, diagram: Diagram) -> Result<Box<dyn Playing>, InputError> {
        let referee = Referee::read(&*self.game, diagram)?;
        Ok(Box::new(Typed { game: Arc::clone(&self.game), own_globals: self.own_globals, referee }))
    }

    fn read_spelling(&self, word: &str) -> Result<Vec<String>, InputError> {
        self.game.read_spelling(&self.referee.state, word)
    }

    fn spelling(&self, action: Action) -> Option<String> {
        self.game.spelling(&self.referee.state, action)
    }
}
