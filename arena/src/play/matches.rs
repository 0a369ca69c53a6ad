//! A match between two agents.

use std::ops::ControlFlow;

use tavola_env::{Error, Rng};

use super::{MOST_FORFEITS_IN_A_ROW, Openings, Pair, Pairing, play_in_order};
use crate::{Agent, Sprt, Stop, Tally};

pub struct Match {
    pub(super) agents: [Agent; 2],
    games: u64,
    pub(super) seed: u64,
    pub(super) sprt: Option<Sprt>,
}

impl Match {
    /// # Panics
    /// If the agents were loaded for different games.
    pub fn new(first: &Agent, second: &Agent, games: u64, seed: u64) -> Match {
        assert_eq!(first.rules().spec(), second.rules().spec(), "the agents of a match play one game");
        Match { agents: [first.clone(), second.clone()], games, seed, sprt: None }
    }

    /// Ends the match as soon as the test decides.
    pub fn with_sprt(self, sprt: Option<Sprt>) -> Match {
        Match { sprt, ..self }
    }

    /// Plays on the current rayon pool, and gives the first agent's results in the pairs that are rated. `watch` sees
    /// each pair, in order, with the tally so far. An agent that never makes a move is an error.
    pub fn play(&self, stop: Stop, mut watch: impl FnMut(Pair, &Tally) + Send) -> Result<Tally, Error> {
        let mut tally = Tally::default();
        let mut forfeits_in_a_row = 0;
        let mut checked = Ok(());
        play_in_order(self.pairings().map(|pairing| ((), pairing)), stop, |(), pair, _| {
            checked = pair.check_both_can_move(self.agents.each_ref());
            if checked.is_err() {
                return ControlFlow::Break(());
            }
            if pair.is_rated() {
                tally.add(pair.half_points());
                forfeits_in_a_row = 0;
            } else {
                forfeits_in_a_row += 1;
            }
            watch(pair, &tally);
            let is_decided = self.sprt.is_some_and(|sprt| sprt.verdict(&tally).is_some());
            if is_decided || forfeits_in_a_row == MOST_FORFEITS_IN_A_ROW {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        checked.map(|()| tally)
    }

    fn pairings(&self) -> impl Iterator<Item = Pairing> + Send {
        let mut openings = Openings::default();
        let mut rng = Rng::with_seed(self.seed);
        let mut start = move || (openings.draw(self.agents[0].rules(), &mut rng), rng.u64(..));
        // From the same start, an agent's return game against itself would be the first one again.
        let is_mirror = self.agents[0].identity() == self.agents[1].identity();
        (0..self.games.div_ceil(2)).map(move |number| {
            let mut starts = vec![start()];
            if 2 * number + 1 < self.games {
                starts.push(if is_mirror { start() } else { starts[0].clone() });
            }
            Pairing { agents: self.agents.clone(), starts }
        })
    }
}
