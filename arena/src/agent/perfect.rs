//! The agent that makes no mistake, where a solver reaches.

use std::path::Path;

use tavola_env::{Actor, Error, Player, Rng, Rules, Value};
use tavola_search::{SearchResult, Solver, SolverBudget, Stop};

use super::{Agent, Forfeit, Kind, Query, Strategy};

const IDENTITY: &str = "perfect";

/// Nothing is solved until it is asked: a game that is too large at its start may not be at its end.
pub fn perfect(rules: &Rules, tables: Option<&Path>) -> Kind {
    of_solver(Solver::new(rules, SolverBudget::default(), tables.map(Path::to_path_buf)))
}

fn of_solver(solver: Solver) -> Kind {
    Kind::new(IDENTITY, None, move || solver.clone())
}

impl Agent {
    /// `perfect`, with this solver's budget and tables.
    #[doc(hidden)]
    pub fn of_solver(solver: &Solver) -> Agent {
        Agent::new(IDENTITY, solver.rules(), None, of_solver(solver.clone()))
    }

    pub(crate) fn is_perfect(&self) -> bool {
        self.kind.identity == IDENTITY
    }

    /// Refuses `perfect` for a game that it cannot solve from the start, where it could only forfeit.
    #[doc(hidden)]
    pub fn check_plays_whole_games(&self, stop: Stop) -> Result<(), Error> {
        if !self.is_perfect() {
            return Ok(());
        }
        let mut position = self.rules.start();
        let mut rng = Rng::with_seed(0);
        while position.actor() == Actor::Chance {
            position.play(position.random_action(&mut rng, &mut Vec::new()));
        }
        match self.player().think(&position, &[], &mut rng, stop) {
            Err(Forfeit::Fault(reason)) => Err(Error::input(format!("`perfect` cannot play whole games: {reason}"))),
            _ => Ok(()),
        }
    }
}

impl Strategy for Solver {
    fn think(&mut self, Query { position, rng, stop, .. }: Query) -> Result<SearchResult, Forfeit> {
        let (equals, solution) = self.best(position, stop).map_err(|error| match error {
            Error::Input(refusal) => Forfeit::Fault(refusal.to_string()),
            _ => Forfeit::Stopped,
        })?;
        let probability = |action| if equals.contains(&action) { 1.0 / equals.len() as f32 } else { 0.0 };
        let mover = position.actor().player().expect("the solver found steps");
        let best = equals[rng.u32(..equals.len() as u32) as usize];
        Ok(SearchResult {
            best,
            rivals: equals.iter().copied().filter(|&action| action != best).collect(),
            // Adding 0 turns −0 into 0.
            value: Value(Value(solution.value as f32).handed(Player::Zero, mover).0 + 0.0),
            policy: position.legal().into_iter().map(|action| (action, probability(action))).collect(),
            is_proven: true,
            ..SearchResult::default()
        })
    }

    /// It is the position that is at fault.
    fn error(&self, refusal: Forfeit) -> Error {
        Error::input(refusal.to_string())
    }
}
