//! A network that has just widened is slower and no better, and may need as long again to make that up. Meanwhile the last
//! narrow checkpoint stays the run's model.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tavola_arena::{Agent, Match, Pair, Stop, Tally, playing_threads};
use tavola_env::{Error, derive_seed};
use tavola_models::Model;

use crate::strength::EQUAL_TIME;

/// The wins more than losses by which the newest networks take its place. One that is 100 Elo weaker all but never gets
/// there, and one that is 50 stronger does in some 140 games.
const DECISIVE: f64 = 20.0;
/// What each pair adds to that, so that a newer network that is as good gets there in the end. It is worth 10 Elo.
const HEAD_START: f64 = 0.06;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incumbent {
    pub checkpoint: u64,
    /// How far later networks have got ahead of it since they were furthest behind (Page's CUSUM).
    behind: f64,
}

impl Incumbent {
    pub fn new(checkpoint: u64) -> Incumbent {
        Incumbent { checkpoint, behind: 0.0 }
    }

    /// Plays its model against the newest at equal time, for about so long. `None` if it has lost its place.
    pub fn defend(mut self, [own, newest]: [Model; 2], time: Duration, stop: Stop) -> Result<Option<Incumbent>, Error> {
        let (started, seed) = (Instant::now(), newest.card().samples);
        let [own, newest] = [own, newest].map(|model| Agent::from_model("checkpoint", Arc::new(model), EQUAL_TIME));
        // However long a game is, each thread finishes a pair.
        let games = 2 * playing_threads(own.rules()) as u64;
        for round in 0.. {
            let count = |pair: Pair, _: &Tally| {
                let lead = pair.half_points().map(|points| points as f64 - 1.0).sum::<f64>();
                self.behind = (self.behind + lead + HEAD_START).max(0.0);
            };
            Match::new(&newest, &own, games, derive_seed(seed, round)).play(stop, count)?;
            if started.elapsed() >= time || stop() || self.behind >= DECISIVE {
                break;
            }
        }
        Ok((self.behind < DECISIVE).then_some(self))
    }
}

#[cfg(test)]
mod tests {
    use tavola_env::Rules;

    use super::*;

    #[test]
    fn it_keeps_its_place_against_a_weaker_network_and_loses_it_to_a_stronger() {
        let rules = Rules::parse("konane").unwrap();
        let [weak, strong] = [Model::untrained(&rules, 1), Model::from_zoo(&rules).unwrap()];
        let after = |own: &Model, newest: &Model| {
            (0..30).try_fold(Incumbent::new(1), |incumbent, samples| {
                let newest = newest.with_card(tavola_models::Card { samples, ..*newest.card() });
                incumbent.defend([own.clone(), newest], Duration::ZERO, &|| false).unwrap()
            })
        };
        assert!(after(&strong, &weak).is_some());
        assert!(after(&weak, &strong).is_none());
    }
}
