//! Training from nothing, held against brute force.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use tavola_arena::Agent;
use tavola_env::{Outcome, Player, Position, Rng};
use tavola_models::Model;
use tavola_train::{Allowance, Request, Summary, train};

fn train_for(request: &Request, folder: &Path, games: u64, threads: usize) -> Summary {
    let allowance = Allowance { time: None, games: Some(games) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| train(request, folder, allowance, &AtomicBool::new(false), &|_| {})).unwrap()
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
    let mut player = Agent::load(&format!("{}:sims=0", model.display()), request.rules()).unwrap().player();
    winner(&request.rules().start(), &mut known);
    for (position, won_by) in known.clone().into_values() {
        let mut wins = |action| winner(&after(&position, action), &mut known) == won_by;
        if position.actor().player() == Some(won_by) && !position.legal().into_iter().all(&mut wins) {
            let best = player.advise(&position, &[], &mut Rng::with_seed(1)).unwrap().best;
            counts[won_by.index()][usize::from(wins(best))] += 1.0;
        }
    }
    counts.map(|[wrong, right]| right / (wrong + right))
}

/// Player 1 sees the board turned, so a policy that is not turned back fails for that side.
#[test]
fn the_bare_network_of_each_family_learns_to_win_small_hex_from_both_sides() {
    for network in ["", "hidden = 32\nchannels = 16\npatterns = true", "hidden = 32\nchannels = 16\nblocks = 2"] {
        let config = format!("spec = 'hex:size=3'\nseed = 1\nlearner.growth_steps = 20\n[network]\n{network}");
        let (request, folder) = (Request::of_toml(&config).unwrap(), tempfile::tempdir().unwrap());
        let untrained = accuracy(&request, &train_for(&request, folder.path(), 1, 1).model);
        let trained = accuracy(&request, &train_for(&request, folder.path(), 10_000, 1).model);
        assert!(untrained.iter().all(|&share| share < 0.8), "{network}: {untrained:?}");
        assert!(trained.iter().all(|&share| share > 0.98), "{network}: {trained:?}");
    }
}

/// Four threads are the fewest at which several share a batch.
#[test]
fn a_run_on_several_threads_learns_and_plays_exactly_its_games() {
    let (request, folder) = (Request::of_spec("hex:size=3").unwrap().with_seed(Some(1)), tempfile::tempdir().unwrap());
    let mut games = 0;
    // How many games go by while the learner is busy depends on the machine, so this trains by its steps.
    let summary = loop {
        games += 5000;
        let summary = train_for(&request, folder.path(), games, 4);
        assert_eq!(summary.games, games);
        if Model::load(&summary.model).unwrap().card().steps >= 600 {
            break summary;
        }
    };
    assert!(accuracy(&request, &summary.model).iter().all(|&share| share > 0.95));
}

#[test]
fn a_run_that_starts_from_a_trained_network_keeps_what_it_knew() {
    let (request, folder) = (Request::of_spec("hex:size=3").unwrap().with_seed(Some(1)), tempfile::tempdir().unwrap());
    let first = train_for(&request, &folder.path().join("first"), 5000, 1).model;
    let steps = Model::load(&first).unwrap().card().steps;
    let request = request.starting_from(first.to_str().unwrap()).unwrap();
    let second = train_for(&request, &folder.path().join("second"), 600, 1);
    assert!(second.games == 600 && Model::load(&second.model).unwrap().card().steps > steps);
    assert!(accuracy(&request, &second.model).iter().all(|&share| share > 0.95));
    assert!(request.starting_from("mcts").unwrap_err().to_string().contains("no network"));
}
