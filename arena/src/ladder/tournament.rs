//! Rating all agents at once, in rounds of the most informative pairs.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tavola_env::Error;

use super::Ladder;
use crate::Stop;
use crate::play::play_in_order;
use crate::statistics::{Planner, graph};

/// The fewest pairs between two fits. It must not depend on the threads, or the games would.
const ROUND: u64 = 16;
const SAVE_EVERY: Duration = Duration::from_secs(10);
/// Under a time limit, a level joins the chain only if there is time for this many of its pairs.
const PAIRS_OF_A_LEVEL: f64 = 100.0;

/// How much to play. The first limit that is reached ends it.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub pairs: u64,
    /// After this, only the pairs are started that give an agent its first games.
    pub time: Option<Duration>,
    /// The most simulations of a level that the ladder adds by itself.
    pub top: u32,
}

impl Ladder {
    /// Plays on the current rayon pool, saving as it goes. `watch` hears how many pairs are done.
    pub fn play(&mut self, effort: Effort, stop: Stop, mut watch: impl FnMut(u64) + Send) -> Result<(), Error> {
        let (started, mut saved, mut played) = (Instant::now(), Instant::now(), 0);
        let in_time = || effort.time.is_none_or(|time| started.elapsed() < time);
        // A folder that cannot be written is better found before the games than after.
        let mut saving = self.save();
        while played < effort.pairs && !stop() && saving.is_ok() {
            let (mut round, is_linking) = self.plan_round(effort, in_time());
            if round.is_empty() {
                break;
            }
            round.truncate(usize::try_from(effort.pairs - played).unwrap_or(usize::MAX));
            let numbered = (self.next_pair..).zip(round).take_while(|_| is_linking || in_time());
            let ladder = Mutex::new(&mut *self);
            let ladder = || ladder.lock().expect("no thread panicked");
            let pairings = numbered.map(|(number, couple)| ((couple, number), ladder().pairing(couple, number)));
            play_in_order(pairings, stop, |(couple, number), pair, thinking| {
                ladder().record(couple, number, pair, thinking);
                played += 1;
                watch(played);
                if saved.elapsed() >= SAVE_EVERY {
                    (saving, saved) = (ladder().save(), Instant::now());
                }
                if saving.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        saving.and_then(|()| self.save())
    }

    /// The next pairs, and whether they are those that link new agents to the rest.
    fn plan_round(&mut self, effort: Effort, in_time: bool) -> (Vec<[usize; 2]>, bool) {
        let (fit, invited) = (self.fit(), self.invited());
        let seconds =
            effort.time.map(|time| time.as_secs_f64() * rayon::current_num_threads() as f64 / PAIRS_OF_A_LEVEL);
        let affordable = seconds.map_or(u32::MAX, |seconds| self.pace.affordable_sims(&self.rules, seconds));
        let mut players = self.chain(&fit, &invited, if in_time { effort.top.min(affordable) } else { 0 });
        let others: Vec<usize> = invited.into_iter().filter(|agent| !players.contains(agent)).collect();
        players.extend(others);
        // The agent before a new one is the best guess at its like: the level below, or the checkpoint before.
        let links = players.windows(2).map(|couple| [couple[0], couple[1]]).filter(|&[_, new]| !fit.is_anchored(new));
        let links: Vec<[usize; 2]> = links.collect();
        if !links.is_empty() || !in_time {
            return (links, true);
        }
        let targets = self.targets(&players);
        let mut planner = Planner::new(&fit, &players, &targets);
        let size = ROUND.max(players.len() as u64).max(self.next_pair / 20).min(effort.pairs).min(1000 * ROUND);
        // The others can still be told apart from their neighbours, so each keeps its share of the games.
        let neighbours: Vec<[usize; 2]> = planner.neighbours().filter(|[_, upper]| !targets.contains(upper)).collect();
        let shared = neighbours.repeat(size as usize / players.len());
        let planned = std::iter::from_fn(|| planner.next(|_| Some(1.0)));
        (shared.into_iter().chain(planned).take(size as usize).collect(), false)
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
