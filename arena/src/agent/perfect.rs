//! The agent that makes no mistake, where a solver reaches.

use tavola_env::{Actor, Error, Player, Position, Rng, Rules, Value};
use tavola_search::{Advice, Budget, Solver};

use super::{Advisor, Agent, Forfeit, Kind};

const IDENTITY: &str = "perfect";

/// Nothing is solved until it is asked: a game that is too large at its start may not be at its end.
pub fn perfect(rules: &Rules) -> Kind {
    let solver = Solver::new(rules);
    Kind { identity: IDENTITY.into(), default_budget: None, advisor: Box::new(move || Box::new(solver.clone())) }
}

impl Agent {
    /// Refuses `perfect` for a game that it cannot solve from the start, where it could only forfeit.
    pub fn check_plays_whole_games(&self) -> Result<(), Error> {
        if self.kind.identity != IDENTITY {
            return Ok(());
        }
        let (mut position, mut rng) = (self.rules.start(), Rng::with_seed(0));
        while position.actor() == Actor::Chance {
            position.play(position.random_action(&mut rng, &mut Vec::new()));
        }
        let advice = self.player().advise(&position, &[], &mut rng);
        advice.map(drop).map_err(|reason| Error::input(format!("`perfect` cannot play whole games: {reason}")))
    }
}

impl Advisor for Solver {
    fn advise(&mut self, position: &Position, _: &[String], _: Budget, rng: &mut Rng) -> Result<Advice, Forfeit> {
        let (best, solution) = self.best(position).map_err(|refusal| Forfeit(refusal.to_string()))?;
        let share = |action| if best.contains(&action) { 1.0 / best.len() as f32 } else { 0.0 };
        let mover = position.actor().player().expect("the solver found steps");
        Ok(Advice {
            best: best[rng.u32(..best.len() as u32) as usize],
            // Adding 0 turns −0 into 0.
            value: Value(Value(solution.value as f32).handed(Player::Zero, mover).0 + 0.0),
            policy: position.legal().into_iter().map(|action| (action, share(action))).collect(),
        })
    }

    /// It is the position that is at fault.
    fn error(&self, refusal: Forfeit) -> Error {
        Error::input(refusal.0)
    }
}
