//! Self-play on other machines. An order and a model go out as bytes, and games come back as bytes. Where an order is
//! played, and what happens when that machine fails, is the business of the [`WorkerPool`].

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};
use tavola_env::{Error, Mix};
use tavola_models::Model;

use super::{Backend, GameSource, OneGame, Played, PlayingNetwork, RoundState, Stage, Worker};
use crate::Config;
use crate::replay::parquet;
use crate::targets::LeadScale;

const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// Whatever can run [`play_order`] elsewhere.
pub trait WorkerPool: Send + Sync {
    /// How many orders it works on at once.
    fn size(&self) -> usize;

    /// Starts on `orders`, with `model` or else the one that it was last given. It waits a moment at most, and gives
    /// the results that have come in. Every order gives one in the end, unless the run is stopped.
    fn submit(&self, model: Option<Vec<u8>>, orders: Vec<String>) -> Result<Vec<Vec<u8>>, Error>;
}

impl std::fmt::Debug for dyn WorkerPool {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a pool of {}", self.size())
    }
}

#[derive(Serialize, Deserialize)]
struct Order {
    config: Config,
    scale: LeadScale,
    stage: Stage,
    /// Each game's number and opening.
    games: Vec<(u64, Vec<String>)>,
}

/// Plays an order's games on the calling thread. The result is the number of simulations, then a Parquet file.
pub fn play_order(order: &str, model: &[u8]) -> Result<Vec<u8>, Error> {
    let (release, order) = order.split_once(' ').unwrap_or_default();
    let Some(Order { config, scale, stage, games }) = serde_json::from_str(order).ok().filter(|_| release == RELEASE)
    else {
        return Err(Error::input(format!(
            "a worker has Tavola {RELEASE}, and the learner {release}; install the same release on every machine"
        )));
    };
    let network = PlayingNetwork::new(Model::from_bytes(model)?);
    let mix = network.model.mix();
    let mut worker = Worker::new(&config, mix, scale);
    let mut network = network.inference();
    let played: Vec<_> = games
        .into_iter()
        .filter_map(|(number, opening)| worker.play(&mut network, &OneGame { number, stage, opening }))
        .collect();
    let simulations: u64 = played.iter().map(|game| game.simulations).sum();
    let file = parquet::write(mix, played.iter().map(|game| (game.number, &game.episode)));
    let file = file.map_err(|error| Error::Failure(format!("cannot encode a worker's games: {error}")))?;
    Ok([&simulations.to_le_bytes()[..], &file].concat())
}

pub struct Remote {
    pool: Arc<dyn WorkerPool>,
    config: Config,
    mix: Mix,
    scale: LeadScale,
    /// The orders that are not back yet. They may come in a later round.
    out: AtomicUsize,
    /// As many as make about a round's samples, going by the last order that came back.
    games_in_an_order: AtomicU64,
}

impl Remote {
    pub fn new(pool: Arc<dyn WorkerPool>, config: &Config, mix: &Mix, scale: LeadScale) -> Remote {
        Remote { pool, config: config.clone(), mix: mix.clone(), scale, out: 0.into(), games_in_an_order: 1.into() }
    }

    fn order(&self, round: &RoundState) -> Option<String> {
        let games = Some(round.numbers.take(self.games_in_an_order.load(Relaxed))).filter(|games| !games.is_empty())?;
        let games = games.map(|number| (number, round.opening(number))).collect();
        let order = Order { config: self.config.clone(), scale: self.scale, stage: round.stage, games };
        Some(format!("{RELEASE} {}", serde_json::to_string(&order).expect("an order is JSON")))
    }

    fn unpack(&self, result: Vec<u8>) -> Result<Vec<Played>, Error> {
        let unreadable = |why: String| Error::Failure(format!("cannot read a worker's games: {why}"));
        let (&simulations, file) = result.split_first_chunk().ok_or_else(|| unreadable("it sent none".into()))?;
        let mut simulations = u64::from_le_bytes(simulations);
        let mut games = Vec::new();
        // Only the sum of the simulations counts, so the first game has them all.
        let add =
            |number, episode| games.push(Played { number, episode, simulations: std::mem::take(&mut simulations) });
        parquet::read(&self.mix, file.to_vec(), add).map_err(|error| unreadable(error.to_string()))?;
        Ok(games)
    }
}

impl Backend for Remote {
    fn play(&self, network: &PlayingNetwork, round: &RoundState) -> Result<Vec<Played>, Error> {
        let mut model = Some(network.model.to_bytes());
        let mut played = Vec::new();
        while !round.is_paused() {
            let idle = self.out.load(Relaxed)..self.pool.size();
            let orders: Vec<_> = idle.map_while(|_| self.order(round)).collect();
            if self.out.fetch_add(orders.len(), Relaxed) + orders.len() == 0 {
                break;
            }
            for result in self.pool.submit(model.take(), orders)? {
                self.out.fetch_sub(1, Relaxed);
                let games = self.unpack(result)?;
                games.iter().for_each(|game| round.count(game));
                let samples = games.iter().map(Played::sample_count).sum::<u64>().max(1);
                self.games_in_an_order.store((round.wanted * games.len() as u64).div_ceil(samples).max(1), Relaxed);
                played.extend(games);
            }
        }
        Ok(played)
    }
}
