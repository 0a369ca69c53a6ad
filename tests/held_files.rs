//! A run beside a program that holds its files open, which on Windows keeps them from being removed or replaced.
#![cfg(feature = "train")]

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tavola_store::faults::{Operation, inject};
use tavola_train::{Report, Request, TrainOptions};

const CONFIG: &str = "spec = 'hex:size=3'
seed = 1
network = { hidden = 16, dense = 16, channels = 0 }
self_play = { sims = 4, round = 64 }
";

/// It has one thread, as a hook sees only its own.
fn train(folder: &Path, games: u64, hook: impl FnMut(Operation, &Path) -> io::Result<()> + Send + 'static) {
    let options = TrainOptions { out: Some(folder.join("run")), games: Some(games), ..Default::default() };
    let request = Request::new(folder.join("tiny.toml").to_str().unwrap(), &options).unwrap();
    let work = || tavola_train::train(&request, &|| false, &|_| {});
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(pool.install(|| inject(hook, work)).unwrap().games, games);
}

#[test]
fn a_run_outlasts_a_scanner_that_delays_every_rename_and_a_reader_that_holds_its_old_files() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("tiny.toml"), CONFIG).unwrap();
    for games in [10, 20, 30] {
        let mut renames = 0;
        train(folder.path(), games, move |operation, _| {
            renames += u32::from(operation == Operation::Rename);
            let is_held = operation == Operation::Remove || (operation == Operation::Rename && renames % 3 != 0);
            if is_held { Err(ErrorKind::PermissionDenied.into()) } else { Ok(()) }
        });
    }
    let old = folder.path().join("run/checkpoints/000001.learner");
    assert!(old.exists());
    train(folder.path(), 40, |_, _| Ok(()));
    assert!(!old.exists());
}

#[test]
fn a_run_outlasts_a_reader_that_holds_its_model_through_a_checkpoint() {
    static HAS_SAVED: AtomicBool = AtomicBool::new(false);
    let folder = tempfile::tempdir().unwrap();
    let options = TrainOptions { out: Some(folder.path().into()), ..Default::default() };
    let request = Request::new("hex:size=3", &options).unwrap();
    let hold = |operation, path: &Path| {
        let is_held = operation == Operation::Rename && path.ends_with("model.safetensors") && !HAS_SAVED.load(Relaxed);
        if is_held { Err(ErrorKind::PermissionDenied.into()) } else { Ok(()) }
    };
    let report = |report| {
        if matches!(report, Report::Checkpoint(_)) && !HAS_SAVED.swap(true, Relaxed) {
            assert!(!folder.path().join("model.safetensors").exists());
        }
    };
    let work = || tavola_train::train(&request, &|| HAS_SAVED.load(Relaxed), &report);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let summary = pool.install(|| inject(hold, work)).unwrap();
    assert_eq!(summary.checkpoints, 2);
    assert_eq!(tavola_models::Model::load(&summary.model).unwrap().card().games, summary.games);
}
