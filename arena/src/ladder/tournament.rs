//! Rating all agents at once, in rounds of the most informative pairs.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tavola_env::Error;

use super::Ladder;
use crate::play::{Conditions, pairs_at_once, play_in_order};
use crate::statistics::{Planner, graph};
use crate::{Stop, StopCondition};

/// The fewest pairs between two fits. It must not depend on the threads, or the games would.
const ROUND: u64 = 16;
const SAVE_EVERY: Duration = Duration::from_secs(10);
/// Under a time limit, a level joins the chain only if there is time for this many of its pairs.
const PAIRS_OF_A_LEVEL: f64 = 100.0;
/// The part of the time after which mistake rates get their turn. Games get what those leave.
const BEFORE_MISTAKES: f64 = 0.6;

/// How far a ladder has come.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Games { pairs: u64 },
    MistakeRates { done: usize, count: usize },
}

impl Ladder {
    /// Plays on the current rayon pool, and measures mistake rates, saving as it goes. When the time is up, whatever is
    /// under way is dropped. Gives the reasons for which any agents got no mistake rate.
    pub fn play(
        &mut self,
        until: StopCondition,
        stop: Stop,
        mut watch: impl FnMut(Stage) + Send,
    ) -> Result<Vec<String>, Error> {
        let started = Instant::now();
        let first_pair = self.next_pair;
        let is_past = |part: f64| stop() || until.time.is_some_and(|time| started.elapsed() >= time.mul_f64(part));
        let is_over = || is_past(1.0);
        // A folder that cannot be written is better found before the games than after.
        self.save()?;
        self.play_rounds(until, first_pair, &|| is_past(BEFORE_MISTAKES), &is_over, &mut watch)?;
        let deadline = until.time.map(|time| started + time);
        let failures = self.measure_mistakes(deadline, stop, |done, count| watch(Stage::MistakeRates { done, count }));
        self.play_rounds(until, first_pair, &is_over, &is_over, &mut watch)?;
        Ok(failures)
    }

    /// Plays what `until` has left of the pairs from `first_pair` on. None starts after a `pause`.
    fn play_rounds(
        &mut self,
        until: StopCondition,
        first_pair: u64,
        pause: Stop,
        stop: Stop,
        watch: &mut (impl FnMut(Stage) + Send),
    ) -> Result<(), Error> {
        let mut saved = Instant::now();
        let mut played = Ok(());
        while played.is_ok() && !pause() {
            let left = until.pairs() - (self.next_pair - first_pair);
            let round = if left > 0 { self.plan_round(until) } else { Vec::new() };
            if round.is_empty() {
                break;
            }
            let round = round.into_iter().take(usize::try_from(left).unwrap_or(usize::MAX));
            played = self.play_round(round.take_while(|_| !pause()), stop, |ladder| {
                watch(Stage::Games { pairs: ladder.next_pair - first_pair });
                ladder.save_if_due(&mut saved)
            });
        }
        played.and(self.save())
    }

    pub(super) fn save_if_due(&mut self, saved: &mut Instant) -> Result<(), Error> {
        if saved.elapsed() >= SAVE_EVERY {
            self.save()?;
            *saved = Instant::now();
        }
        Ok(())
    }

    /// Plays a pair for each couple, side by side, and calls `after` as each is recorded.
    pub(super) fn play_round(
        &mut self,
        couples: impl Iterator<Item = [usize; 2]> + Send,
        stop: Stop,
        mut after: impl FnMut(&mut Ladder) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let numbered = (self.next_pair..).zip(couples);
        let agents = self.entrants.iter().filter_map(|entrant| entrant.agent.as_ref());
        let at_once = pairs_at_once(&self.rules, agents, Conditions::default());
        // Games that share a core say nothing of what a level costs.
        let pace = (at_once > crate::playing_threads(&self.rules)).then_some(self.pace);
        let ladder = Mutex::new(self);
        let ladder = || ladder.lock().unwrap_or_else(PoisonError::into_inner);
        let pairings = numbered.map(|(number, couple)| ((couple, number), ladder().pairing(couple, number)));
        let mut result = Ok(());
        play_in_order(pairings, at_once, stop, |(couple, number), pair, thinking| {
            let ladder = &mut ladder();
            result = ladder.record(couple, number, pair, thinking).and_then(|()| after(ladder));
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        pace.into_iter().for_each(|pace| ladder().pace = pace);
        result
    }

    /// The next pairs. Those that link new agents to the rest come first, in a round of their own.
    fn plan_round(&mut self, until: StopCondition) -> Vec<[usize; 2]> {
        let fit = self.fit();
        let invited = self.invited();
        let seconds =
            until.time.map(|time| time.as_secs_f64() * crate::playing_threads(&self.rules) as f64 / PAIRS_OF_A_LEVEL);
        let affordable = seconds.map_or(u32::MAX, |seconds| self.pace.affordable_sims(&self.rules, seconds));
        let mut players = self.chain(&fit, &invited, self.top.min(affordable));
        let others: Vec<usize> = invited.into_iter().filter(|agent| !players.contains(agent)).collect();
        players.extend(others);
        // The agent before a new one is the best guess at its like: the level below, or the checkpoint before.
        let links = players.windows(2).map(|couple| [couple[0], couple[1]]).filter(|&[_, new]| !fit.is_anchored(new));
        let links: Vec<[usize; 2]> = links.collect();
        if !links.is_empty() {
            return links;
        }
        let targets = self.targets(&players);
        let mut planner = Planner::new(&fit, &players, &targets);
        let size = ROUND.max(players.len() as u64).max(self.next_pair / 20).min(until.pairs()).min(1000 * ROUND);
        // The others can still be told apart from their neighbours, so each keeps its part of the games.
        let neighbours: Vec<[usize; 2]> = planner.neighbours().filter(|[_, upper]| !targets.contains(upper)).collect();
        let shared = neighbours.repeat(size as usize / players.len());
        let planned = std::iter::from_fn(|| planner.next(|_| Some(1.0)));
        shared.into_iter().chain(planned).take(size as usize).collect()
    }

    /// The players whose intervals are worth narrowing. That of one who wins or loses every game never narrows, and
    /// would draw all games to itself, so it counts only while it has had half as many as the median player, or fewer.
    fn targets(&self, players: &[usize]) -> Vec<usize> {
        let bounds = graph::bounds(self.entrants.len(), &self.results);
        let mut games: Vec<u64> = players.iter().map(|&agent| self.games_of(agent)).collect();
        games.sort_unstable();
        let counts = |&agent: &usize| bounds[agent] == [true; 2] || 2 * self.games_of(agent) <= games[games.len() / 2];
        players.iter().copied().filter(counts).collect()
    }
}
