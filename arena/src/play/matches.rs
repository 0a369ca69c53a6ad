//! A match between two agents.

use std::ops::ControlFlow;

use tavola_env::{Error, Rng};

use super::{
    Book, Conditions, MOST_FORFEITS_IN_A_ROW, Pair, Pairing, Thinking, UsedOpenings, pairs_at_once, play_in_order,
};
use crate::{Agent, Sprt, Stop, Tally, TimeControl};

pub struct Match {
    pub(super) agents: [Agent; 2],
    games: u64,
    pub(super) seed: u64,
    pub(super) sprt: Option<Sprt>,
    pub(super) conditions: Conditions,
    book: Option<Book>,
}

impl Match {
    /// # Panics
    /// If the agents were loaded for different games.
    pub fn new(first: &Agent, second: &Agent, games: u64, seed: u64) -> Match {
        assert_eq!(first.rules().spec(), second.rules().spec(), "the agents of a match play one game");
        Match {
            agents: [first.clone(), second.clone()],
            games,
            seed,
            sprt: None,
            conditions: Conditions::default(),
            book: None,
        }
    }

    /// Ends the match as soon as the test decides.
    pub fn with_sprt(self, sprt: Option<Sprt>) -> Match {
        Match { sprt, ..self }
    }

    /// Starts the games from these openings, in place of random ones.
    pub fn with_book(self, book: Option<Book>) -> Match {
        Match { book, ..self }
    }

    /// Gives each player this clock in every game. One that runs out of time forfeits.
    pub fn with_clock(self, clock: Option<TimeControl>) -> Match {
        Match { conditions: Conditions { clock, ..self.conditions }, ..self }
    }

    /// Lets each agent search on so many threads. Fewer games are then played at a time.
    pub fn with_search_threads(self, threads: [usize; 2]) -> Match {
        Match { conditions: Conditions { threads: threads.map(|threads| threads.max(1)), ..self.conditions }, ..self }
    }

    /// Plays on the current rayon pool, and gives the first agent's results in the pairs that are rated. `watch` sees
    /// each pair, in order, with the tally so far. An agent that never makes a move is an error.
    pub fn play(&self, stop: Stop, mut watch: impl FnMut(Pair, &Tally) + Send) -> Result<Tally, Error> {
        self.play_timed(stop, |pair, _, tally| watch(pair, tally))
    }

    pub(super) fn play_timed(
        &self,
        stop: Stop,
        mut watch: impl FnMut(Pair, Thinking, &Tally) + Send,
    ) -> Result<Tally, Error> {
        let at_once = pairs_at_once(self.agents[0].rules(), self.agents.iter(), self.conditions);
        let mut tally = Tally::default();
        let mut forfeits_in_a_row = 0;
        let mut checked = Ok(());
        play_in_order(self.pairings().map(|pairing| ((), pairing)), at_once, stop, |(), pair, thinking| {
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
            watch(pair, thinking, &tally);
            let is_decided = self.sprt.is_some_and(|sprt| sprt.verdict(&tally).is_some());
            if is_decided || forfeits_in_a_row == MOST_FORFEITS_IN_A_ROW {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        checked.map(|()| tally)
    }

    /// The agents' identities, with the conditions that change their play.
    pub(super) fn identities(&self) -> [String; 2] {
        let Conditions { clock, threads } = self.conditions;
        [0, 1].map(|agent| {
            let clock = clock.map(|clock| format!(" clock={clock}"));
            let threads = (threads[agent] > 1).then(|| format!(" threads={}", threads[agent]));
            [self.agents[agent].identity()].into_iter().chain(clock).chain(threads).collect()
        })
    }

    fn pairings(&self) -> impl Iterator<Item = Pairing> + Send {
        let mut openings = UsedOpenings::default();
        let mut rng = Rng::with_seed(self.seed);
        let mut start = move || (openings.draw(self.agents[0].rules(), self.book.as_ref(), &mut rng), rng.u64(..));
        // From the same start, an agent's return game against itself would be the first one again.
        let [first, second] = self.identities();
        let is_mirror = first == second;
        (0..self.games.div_ceil(2)).map(move |number| {
            let mut starts = vec![start()];
            if 2 * number + 1 < self.games {
                starts.push(if is_mirror { start() } else { starts[0].clone() });
            }
            Pairing { agents: self.agents.clone(), starts, conditions: self.conditions }
        })
    }
}
