//! Self-play for a network that is not Tavola's, such as a Python function.

use tavola_arena::{Book, Openings, Stop};
use tavola_env::{Error, OptionName, Rules};
use tavola_models::Prediction;
use tavola_search::{Evaluations, Leaf};

use super::together::play_together;
use super::{GameNumbers, GameSource, Stage, Worker, opening_in};
use crate::targets::LeadScale;
use crate::{Config, Samples};

const MOST_GAMES: u64 = 10_000_000;
const LARGEST_BATCH: usize = 16_384;

pub struct SelfPlayOptions {
    pub games: u64,
    pub sims: u32,
    /// How many games go on at once, and so the most leaves in a call.
    pub batch: usize,
    /// Each is `KEY=VALUE`, for a setting of self-play or of the targets.
    pub settings: Vec<String>,
    pub openings: Option<Openings>,
    pub seed: u64,
}

/// Plays on the current rayon pool, as training does. Once told to stop, it gives the games that have ended.
pub fn self_play(
    rules: &Rules,
    options: &SelfPlayOptions,
    mut evaluate: impl FnMut(&[Leaf]) -> Result<Evaluations, Error>,
    stop: Stop,
) -> Result<Samples, Error> {
    let &SelfPlayOptions { games, sims, batch, seed, .. } = options;
    OptionName::new("games").check(Some(games), 1..=MOST_GAMES)?;
    OptionName::new("sims").check(Some(sims), 2..=100_000)?;
    OptionName::new("batch").check(Some(batch), 1..=LARGEST_BATCH)?;
    let config = Config::for_play(rules, seed, &options.settings)?;
    let book = options.openings.as_ref().map(|openings| openings.read(rules)).transpose()?;
    let source = Games { numbers: GameNumbers::new(0..games), sims, book, stop };
    let pattern = Worker::new(&config, rules, LeadScale::measure(rules));
    let mut workers: Vec<Worker> = (0..games.min(batch as u64)).map(|_| pattern.another()).collect();
    let mut played = play_together(&mut workers, &source, |leaves| {
        let Evaluations { values, logits } = evaluate(leaves)?;
        let prediction =
            |value: f32| Prediction { outcome: [(1.0 + value) / 2.0, 0.0, (1.0 - value) / 2.0], lead: 0.0 };
        Ok((values.into_iter().map(prediction).collect(), logits))
    })?;
    played.sort_by_key(|game| game.number);
    let simulations = played.iter().map(|game| game.simulations).sum();
    Ok(Samples::new(rules, played.into_iter().map(|game| (game.number, game.episode)).collect(), Some(simulations)))
}

struct Games<'a> {
    numbers: GameNumbers,
    sims: u32,
    book: Option<Book>,
    stop: Stop<'a>,
}

impl GameSource for Games<'_> {
    fn next_game(&self) -> Option<u64> {
        self.numbers.take(1).next()
    }

    fn stage(&self) -> Stage {
        Stage { age: 0, sims: self.sims }
    }

    fn opening(&self, number: u64) -> Vec<String> {
        opening_in(self.book.as_ref(), number)
    }

    fn is_paused(&self) -> bool {
        (self.stop)()
    }

    fn halt(&self) -> Stop<'_> {
        self.stop
    }
}
