//! Levels: an agent at less than its full strength, the same wherever it plays.

use serde::{Deserialize, Serialize};
use tavola_env::InputError;
use tavola_search::Budget;

use super::Agent;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub sims: u32,
    /// See [`super::Query::noise`].
    pub noise: f32,
    /// With `random` at 0, where it has been measured.
    pub elo: Option<f32>,
}

/// Those of a network whose levels nobody has measured, and of `mcts`.
pub const OF_A_NETWORK: [Level; 5] =
    [unrated(0, 4.0), unrated(0, 2.0), unrated(0, 0.7), unrated(32, 0.25), unrated(800, 0.25)];
pub const OF_MCTS: [Level; 5] =
    [unrated(10, 0.0), unrated(50, 0.0), unrated(300, 0.0), unrated(2000, 0.0), unrated(20_000, 0.0)];

const fn unrated(sims: u32, noise: f32) -> Level {
    Level { sims, noise, elo: None }
}

/// The levels on a card of the zoo.
pub fn on_card(card: &str) -> Vec<Level> {
    #[derive(Deserialize)]
    struct Card {
        levels: Vec<Level>,
    }
    serde_json::from_str(card).map_or_else(|_| OF_A_NETWORK.into(), |card: Card| card.levels)
}

impl Agent {
    /// Its levels, the weakest first. Only a network and `mcts` have any.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The number of the level that it is at, if it is at one.
    pub fn level(&self) -> Option<usize> {
        let is_own = |level: &Level| (Some(Budget::Sims(level.sims)), level.noise) == (self.budget, self.noise);
        self.levels.iter().position(is_own).map(|index| index + 1)
    }

    /// Levels count from 1.
    pub fn at_level(self, number: usize) -> Result<Agent, InputError> {
        let Some(&Level { sims, noise, .. }) = number.checked_sub(1).and_then(|index| self.levels.get(index)) else {
            let (name, spec) = (InputError::quote(self.name()), self.rules.spec());
            return Err(InputError::new(match self.levels.len() {
                0 => format!("the agent {name} has no levels; leave out `level={number}`"),
                most => {
                    format!("there is no level {number} of {name} in {spec}; choose 1 to {most}, or for more `ms=N`")
                }
            }));
        };
        Ok(Agent { budget: Some(Budget::Sims(sims)), noise, ..self })
    }

    /// The same agent with this budget, and no noise.
    #[doc(hidden)]
    pub fn at_its_best(self, budget: Budget) -> Agent {
        Agent { noise: 0.0, ..self.with_budget(budget) }
    }

    pub(crate) fn with_noise(self, noise: f32) -> Agent {
        Agent { noise, ..self }
    }

    #[doc(hidden)]
    pub fn with_levels(self, levels: &[Level]) -> Agent {
        Agent { levels: levels.into(), ..self }
    }
}
