//! An agent against itself from one start. Random openings would hand out lost positions, and so pull every score toward
//! a half. Here the games differ only by choices among steps that the search finds about equal.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use tavola_arena::{Agent, Stop, playing_threads};
use tavola_env::{Action, Actor, Cause, Error, Outcome, Record, Rng, derive_seed, random_by_weight};
use tavola_search::{Move, SearchResult};

/// The most value that a step may give away in an even position, and a side in a whole game.
const TOLERANCE: f32 = 0.08;
const ALLOWANCE: f32 = 0.2;
/// A step with fewer visits than the best one's over this has no value that can be trusted.
const VISITS_RATIO: u64 = 4;
/// So many games are played, however long they take.
const FEWEST_GAMES: u64 = 8;

pub struct Series<'a> {
    pub start: &'a Record,
    pub agent: &'a Agent,
    pub games: u64,
    /// No game begins after this. Those under way are finished, or short games would count for more.
    pub time: Option<Duration>,
    pub seed: u64,
}

/// At least one, unless they were stopped.
pub struct Games(pub Vec<Game>);

pub struct Game {
    /// The tokens after the start's.
    pub steps: Vec<String>,
    pub outcome: Outcome,
    pub is_cut_off: bool,
    searches: u64,
    time: Duration,
}

impl Series<'_> {
    /// Plays on the current rayon pool. `watch` hears how many games are done.
    pub fn play(&self, stop: Stop, watch: &(dyn Fn(u64) + Sync)) -> Result<Games, Error> {
        let started = Instant::now();
        let (next, done) = (AtomicU64::new(0), AtomicU64::new(0));
        let is_due = |&number: &u64| {
            let is_late = number >= FEWEST_GAMES && self.time.is_some_and(|time| started.elapsed() > time);
            number < self.games && !is_late && !stop()
        };
        let of_one_thread = |_| {
            let numbers = std::iter::from_fn(|| Some(next.fetch_add(1, Relaxed)).filter(is_due));
            numbers.map(|number| {
                let game = self.game(number, stop)?;
                watch(done.fetch_add(1, Relaxed) + 1);
                Ok((number, game))
            })
        };
        let threads = (0..playing_threads(self.start.rules())).into_par_iter().with_max_len(1);
        let mut games: Vec<(u64, Game)> = threads.flat_map_iter(of_one_thread).collect::<Result<_, Error>>()?;
        games.sort_by_key(|&(number, _)| number);
        Ok(Games(games.into_iter().map(|(_, game)| game).collect()))
    }

    fn game(&self, number: u64, stop: Stop) -> Result<Game, Error> {
        let mut player = self.agent.player();
        let started = Instant::now();
        let mut rng = Rng::with_seed(derive_seed(self.seed, number));
        let mut position = self.start.end().clone();
        let mut tokens = self.start.tokens().to_vec();
        let mut allowances = [ALLOWANCE; 2];
        let mut searches = 0;
        let outcome = loop {
            if let Some(outcome) = position.outcome() {
                break outcome;
            }
            let action = match (position.actor(), &position.legal()[..]) {
                (Actor::Player(mover), [_, _, ..]) => {
                    let result = player.think(&position, &tokens, &mut rng, stop).map_err(|why| player.error(why))?;
                    searches += 1;
                    sound_step(&result, &mut allowances[mover.index()], &mut rng)
                }
                _ => position.random_action(&mut rng, &mut Vec::new()),
            };
            tokens.push(position.token(action));
            position.play(action);
        };
        let steps = tokens.split_off(self.start.tokens().len());
        let is_cut_off = position.cause() == Some(Cause::TurnLimit);
        Ok(Game { steps, outcome, is_cut_off, searches, time: started.elapsed() })
    }
}

/// One of the steps that are about as good as the best, by their visits. What it gives away comes off `allowance`.
fn sound_step(result: &SearchResult, allowance: &mut f32, rng: &mut Rng) -> Action {
    let Some(best) = result.moves.first().filter(|_| !result.is_proven) else { return result.best };
    // Near a win or a loss, the same value stands for a far greater change in the odds.
    let tolerance = (TOLERANCE * (1.0 - best.value.0.powi(2)).max(0.25)).min(*allowance);
    let loss = |step: &Move| (best.value.0 - step.value.0).max(0.0);
    let is_sound = |step: &&Move| {
        step.visits * VISITS_RATIO >= best.visits && loss(step) <= tolerance && step.is_proven == best.is_proven
    };
    let step = random_by_weight(rng, result.moves.iter().filter(is_sound), |step| step.visits as f32).unwrap_or(best);
    *allowance -= loss(step);
    step.action
}

impl Games {
    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn searches(&self) -> u64 {
        self.0.iter().map(|game| game.searches).sum()
    }

    /// Summed over the threads.
    pub fn thinking(&self) -> Duration {
        self.0.iter().map(|game| game.time).sum()
    }

    /// A file of records.
    pub fn text(&self, start: &Record) -> String {
        self.0.iter().map(|game| format!("{start} {}\n", game.steps.join(" "))).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use tavola_env::Value;

    use super::*;

    fn result(steps: &[(f32, u64)]) -> SearchResult {
        let step = |(action, &(value, visits))| Move { visits, ..Move::unsearched(action, Value(value), 0.1) };
        SearchResult { moves: (0..).zip(steps).map(step).collect(), ..SearchResult::default() }
    }

    fn chosen(result: &SearchResult) -> Vec<Action> {
        let mut rng = Rng::with_seed(1);
        Vec::from_iter((0..200).map(|_| sound_step(result, &mut { ALLOWANCE }, &mut rng)).collect::<BTreeSet<_>>())
    }

    #[test]
    fn only_well_searched_steps_near_the_best_are_played_and_fewer_when_the_game_is_nearly_decided() {
        assert_eq!(chosen(&result(&[(0.1, 40), (0.05, 30), (-0.2, 30), (0.3, 2)])), [0, 1]);
        assert_eq!(chosen(&result(&[(0.95, 40), (0.9, 30), (0.94, 30)])), [0, 2]);
        assert_eq!(chosen(&SearchResult { is_proven: true, ..result(&[(0.0, 40), (0.0, 40)]) }), [0]);
    }

    #[test]
    fn a_side_gives_away_no_more_than_its_allowance_in_a_game() {
        let (result, mut allowance, mut rng) = (result(&[(0.0, 1), (-0.06, 1)]), ALLOWANCE, Rng::with_seed(1));
        assert_eq!((0..200).filter(|_| sound_step(&result, &mut allowance, &mut rng) == 1).count(), 3);
    }
}
