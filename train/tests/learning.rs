//! Training from nothing, held against brute force.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

use tavola_arena::{Agent, StopCondition};
use tavola_env::{Error, Outcome, Player, Position, Rng};
use tavola_models::Model;
use tavola_train::{Device, Request, Summary, TrainOptions, WorkerPool, play_order, train};

fn try_training(request: &Request, folder: &Path, games: u64, threads: usize) -> Result<Summary, Error> {
    let mut request = request.clone();
    request.folder = folder.into();
    request.until = StopCondition::games(games);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| train(&request, &|| false, &|_| {}))
}

fn train_for(request: &Request, folder: &Path, games: u64, threads: usize) -> Summary {
    try_training(request, folder, games, threads).unwrap()
}

fn after(position: &Position, action: u16) -> Position {
    let mut next = position.clone();
    next.play(action);
    next
}

/// The winner with best play, in a game with no draws. It notes every position on the way.
fn winner(position: &Position, known: &mut HashMap<u64, (Position, Player)>) -> Player {
    if let Some(Outcome::Win(player)) = position.outcome() {
        return player;
    }
    if !known.contains_key(&position.key()) {
        let mover = position.actor().player().unwrap();
        let winners: HashSet<_> = position.legal().into_iter().map(|a| winner(&after(position, a), known)).collect();
        known.insert(position.key(), (position.clone(), if winners.contains(&mover) { mover } else { mover.other() }));
    }
    known[&position.key()].1
}

/// For each player, how often the bare network keeps the win where some step would lose it.
fn accuracy(request: &Request, model: &Path) -> [f64; 2] {
    let (mut known, mut counts) = (HashMap::new(), [[0.0; 2]; 2]);
    let mut player = Agent::load(&format!("{}:sims=0", model.display()), &request.rules, None).unwrap().player();
    winner(&request.rules.start(), &mut known);
    for (position, won_by) in known.clone().into_values() {
        let mut wins = |action| winner(&after(&position, action), &mut known) == won_by;
        if position.actor().player() == Some(won_by) && !position.legal().into_iter().all(&mut wins) {
            let best = player.think(&position, &[], &mut Rng::with_seed(1), &|| false).unwrap().best;
            counts[won_by.index()][usize::from(wins(best))] += 1.0;
        }
    }
    counts.map(|[wrong, right]| right / (wrong + right))
}

/// Player 1 sees the board turned, so a policy that is not turned back fails for that side.
#[test]
fn the_bare_network_of_each_family_learns_to_win_small_hex_from_both_sides() {
    for network in ["", "hidden=32 channels=16 patterns=true", "hidden=32 channels=16 blocks=2"] {
        let settings = network.split_whitespace().chain(["growth_steps=20"]).map(String::from).collect();
        let request = small_hex_with(TrainOptions { settings, ..Default::default() }).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let untrained = accuracy(&request, &train_for(&request, folder.path(), 1, 1).model);
        let trained = accuracy(&request, &train_for(&request, folder.path(), 10_000, 1).model);
        assert!(untrained.iter().all(|&accuracy| accuracy < 0.8), "{network}: {untrained:?}");
        assert!(trained.iter().all(|&accuracy| accuracy > 0.98), "{network}: {trained:?}");
    }
}

/// How many games go by while the learner is busy depends on the machine, so this trains by its steps.
fn assert_learns_and_plays_exactly_its_games(request: &Request, folder: &Path, threads: usize) {
    let mut summaries = (1..=40).map(|part| {
        let summary = train_for(request, folder, 5000 * part, threads);
        assert_eq!(summary.games, 5000 * part);
        summary
    });
    let has_learnt = |summary: &Summary| Model::load(&summary.model).unwrap().card().steps >= 600;
    let summary = summaries.find(has_learnt).expect("the learner has stalled");
    let accuracy = accuracy(request, &summary.model);
    assert!(accuracy.iter().all(|&accuracy| accuracy > 0.95), "{accuracy:?}");
}

fn small_hex_with(options: TrainOptions) -> Result<Request, Error> {
    Request::new("hex:size=3", &TrainOptions { seed: Some(1), ..options })
}

fn small_hex() -> (Request, tempfile::TempDir) {
    (small_hex_with(TrainOptions::default()).unwrap(), tempfile::tempdir().unwrap())
}

/// Four threads are the fewest at which several share a batch.
#[test]
fn a_run_on_several_threads_learns() {
    let (request, folder) = small_hex();
    assert_learns_and_plays_exactly_its_games(&request, folder.path(), 4);
}

/// The run starts on the CPU's own kernels and is resumed on the device, so it moves between them.
fn assert_learns_on(device: Device) {
    let (mut request, folder) = small_hex();
    train_for(&request, folder.path(), 10, 1);
    request.device = device;
    assert_learns_and_plays_exactly_its_games(&request, folder.path(), 2);
}

#[test]
fn a_run_in_batches_on_burns_stock_operations_learns() {
    assert_learns_on(Device::stock_cpu());
}

#[cfg(feature = "wgpu")]
#[test]
fn a_run_on_wgpu_learns() {
    assert_learns_on(Device::open("wgpu").unwrap());
}

/// Plays its newest order first, so that games come back late, out of order and from old networks.
#[derive(Default)]
struct UnfairPool {
    model_and_orders: Mutex<(Vec<u8>, Vec<String>)>,
    garbles: bool,
}

impl WorkerPool for UnfairPool {
    fn size(&self) -> usize {
        3
    }

    fn submit(&self, new_model: Option<Vec<u8>>, new_orders: Vec<String>) -> Result<Vec<Vec<u8>>, Error> {
        let (model, orders) = &mut *self.model_and_orders.lock().unwrap();
        *model = new_model.unwrap_or_else(|| std::mem::take(model));
        orders.extend(new_orders);
        let mut result = play_order(&orders.pop().unwrap(), model)?;
        result.truncate(if self.garbles { result.len() / 2 } else { result.len() });
        Ok(vec![result])
    }
}

#[test]
fn a_run_whose_games_are_played_elsewhere_learns() {
    let (mut request, folder) = small_hex();
    request.worker_pool = Some(Arc::new(UnfairPool::default()));
    assert_learns_and_plays_exactly_its_games(&request, folder.path(), 2);
}

#[test]
fn a_worker_of_another_release_or_garbled_games_stop_the_run_by_name() {
    let (mut request, folder) = small_hex();
    request.worker_pool = Some(Arc::new(UnfairPool { garbles: true, ..UnfairPool::default() }));
    let error = try_training(&request, folder.path(), 10, 2).unwrap_err();
    assert!(error.to_string().contains("cannot read a worker's games"), "{error}");
    assert!(play_order("99.0.0 {}", &[]).unwrap_err().to_string().contains("the learner 99.0.0"));
}

#[test]
fn a_run_that_starts_from_a_trained_network_keeps_what_it_knew() {
    let (request, folder) = small_hex();
    let first = train_for(&request, &folder.path().join("first"), 5000, 1).model;
    let steps = Model::load(&first).unwrap().card().steps;
    let starting_from = |agent: &str| small_hex_with(TrainOptions { start: Some(agent.into()), ..Default::default() });
    let request = starting_from(first.to_str().unwrap()).unwrap();
    let second = train_for(&request, &folder.path().join("second"), 600, 1);
    assert!(second.games == 600 && Model::load(&second.model).unwrap().card().steps > steps);
    assert!(accuracy(&request, &second.model).iter().all(|&accuracy| accuracy > 0.95));
    assert!(starting_from("mcts").unwrap_err().to_string().contains("no network"));
}
