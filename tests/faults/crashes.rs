//! Runs that are stopped, killed or failed by their disk. The proof that the network, the optimiser, the replay and the
//! counters all came through is that the run ends, to the bit, where one ends that was never disturbed.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use tavola_arena::StopCondition;
use tavola_env::{Error, Rng};
use tavola_models::Model;
use tavola_store::faults::{Operation, inject};

use crate::lab::{CONFIG, Lab, files, on_threads, unbroken};

/// A run is resumed again and again, so that much of its time goes on resuming and saving. Gives its games.
fn kill_repeatedly(lab: &Lab, threads: usize, kills: u32) -> u64 {
    let (mut rng, mut games, mut killed, mut typical) = (Rng::with_seed(1), 0, 0, Duration::from_millis(50));
    while killed < kills {
        games += rng.u64(1..30);
        let line = format!("train tiny.toml --out run --threads {threads} --games {games}");
        // The command that recovers may be killed too.
        for _ in 0..rng.u32(1..3).min(kills - killed) {
            let (before, mut child) = (lab.saved(), lab.command("", &line).spawn().unwrap());
            std::thread::sleep(typical.mul_f64(rng.f64()));
            child.kill().unwrap();
            let status = child.wait().unwrap();
            assert!(status.success() || status.signal() == Some(9), "{status}");
            killed += u32::from(!status.success());
            assert!(lab.saved().iter().zip(before).all(|(&now, before)| now >= before));
        }
        let (started, [saved, rated]) = (Instant::now(), lab.saved());
        let (summary, said) = lab.run(&line);
        if saved < games {
            typical = started.elapsed();
        }
        assert!(saved == 0 || said.lines().next().unwrap().ends_with(&format!("after {saved} games.")), "{said}");
        assert!(summary[0]["games"] == games && lab.saved()[1] >= rated);
        lab.assert_tidy();
    }
    games
}

fn kills() -> u32 {
    std::env::var("TAVOLA_KILLS").map_or(20, |kills| kills.parse().expect("TAVOLA_KILLS is a number"))
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_if_it_never_was() {
    let lab = Lab::new();
    let games = kill_repeatedly(&lab, 1, kills());
    assert!(lab.read("run/model.safetensors") == unbroken(games));
}

#[test]
fn a_run_on_several_threads_survives_its_kills_too() {
    kill_repeatedly(&Lab::new(), 3, kills() / 2);
}

#[test]
fn a_run_that_is_stopped_in_any_game_or_step_grows_and_ends_the_same() {
    const GAMES: u64 = 600;
    let (lab, mut rng, mut longest) = (Lab::new(), Rng::with_seed(1), 10_000);
    let mut stops = HashSet::from([0]);
    while !stops.contains(&GAMES) {
        let time = Some(Duration::from_micros(rng.u64(..longest)));
        let summary = on_threads(1, || lab.attempt(StopCondition { time, games: Some(GAMES) })).0.unwrap();
        // On a slow disk, resuming takes the whole until.
        longest = if stops.insert(summary.games) { longest * 9 / 10 } else { longest * 5 / 4 };
    }
    let model = lab.read("run/model.safetensors");
    assert!(stops.len() > 3 && model == unbroken(GAMES), "{stops:?}");
    let grown = Model::from_bytes(&model).unwrap().architecture();
    assert_eq!((grown.channels, grown.blocks), (32, 2));

    let other = Lab::new();
    other.write("tiny.toml", CONFIG.replace("seed = 1", "seed = 2"));
    other.train(GAMES);
    assert!(other.read("run/model.safetensors") != model);
}

#[test]
fn a_run_of_a_mix_that_is_stopped_ends_the_same_and_keeps_its_variants() {
    let [whole, stopped] = [Lab::new(), Lab::new()];
    let train = |lab: &Lab, games: u64| {
        lab.run(&format!("train tiny.toml --mix swap=true --out run --threads 1 --games {games}"))
    };
    train(&whole, 200);
    for games in [35, 90, 200] {
        train(&stopped, games);
    }
    assert!(whole.read("run/model.safetensors") == stopped.read("run/model.safetensors"));
    stopped.run("match hex:size=3,swap=true run random --games 2");
    stopped.assert_fails("", "train run --set mix=[]", 2, "a run keeps its variants");
}

#[test]
fn a_network_that_has_widened_is_not_the_runs_model_until_it_is_stronger() {
    let lab = Lab::new();
    let channels = |name: &str| Model::from_bytes(&lab.read(name)).unwrap().architecture().channels;
    lab.run("train tiny.toml --out run --set channels=16 --games 600");
    // The solver plays this board for both, so every pair is even.
    let said = loop {
        let (summary, said) = lab.run("train run --set channels=32 --minutes 0.005 --threads 1");
        if channels(&format!("run/checkpoints/{:06}.safetensors", summary[0]["checkpoints"].as_u64().unwrap())) == 32 {
            break said;
        }
    };
    assert!(said.contains("The run's model is that of checkpoint"), "{said}");
    assert_eq!(channels("run/model.safetensors"), 16);
    let held = lab.read("run/model.safetensors");
    assert!(!lab.run("train run --games 1").1.contains("superseded") && lab.read("run/model.safetensors") == held);

    let games = lab.run("train run --games 1").0[0]["games"].as_u64().unwrap();
    lab.run(&format!("train run --games {}", games + 1));
    assert_eq!(channels("run/model.safetensors"), 32);
}

#[test]
fn a_run_that_began_from_a_network_goes_on_from_its_own() {
    let lab = Lab::new();
    lab.write("start.safetensors", unbroken(40));
    for (out, games) in [("once", 90), ("twice", 35), ("twice", 90)] {
        lab.run(&format!("train tiny.toml --from start.safetensors --out {out} --threads 1 --games {games}"));
    }
    let model = lab.read("once/model.safetensors");
    assert!(model == lab.read("twice/model.safetensors") && model != unbroken(90));
}

/// Fails each operation of the command that takes `start` to so many games: first alone, and then with all that follow,
/// which leaves the folder as a crash would. After each, the run must go on. Gives the operations that were failed.
fn fail_each_operation(start: &Lab, games: u64, check: impl Fn(&Lab)) -> Vec<Operation> {
    let (files, expected, mut operations) = (start.files(), unbroken(games + 25), Vec::new());
    for (failing, is_lasting) in (0..).flat_map(|failing| [(failing, false), (failing, true)]) {
        let (lab, (log, failed), mut count) = (Lab::holding(&files), channel(), 0);
        let (kind, fix) = match is_lasting {
            true => (ErrorKind::ReadOnlyFilesystem, "choose a place that you may use"),
            false => (ErrorKind::StorageFull, "free some space"),
        };
        let hook = move |operation, path: &Path| {
            count += 1;
            if count <= failing || (count > failing + 1 && !is_lasting) {
                return Ok(());
            }
            log.send((operation, path.to_path_buf())).unwrap();
            Err(kind.into())
        };
        let (result, _) = on_threads(1, || inject(hook, || lab.attempt(StopCondition::games(games))));
        let Ok((operation, path)) = failed.try_recv() else { break };
        let context = format!("{operation:?} of {}: {result:?}", path.display());
        let is_reported = matches!(&result, Err(Error::Failure(message)) if message.contains(fix));
        assert!(is_reported || (operation == Operation::Remove && result.is_ok()), "{context}");
        operations.push(operation);

        let [saved, rated] = lab.saved();
        assert!(saved >= games - 15 && rated >= start.saved()[1], "{context}");
        let said = lab.train(games + 25);
        assert!(saved == 0 || said.ends_with(" games."), "{context}: {said}");
        assert!(lab.read("run/model.safetensors") == expected, "{context}");
        check(&lab);
    }
    operations
}

#[test]
fn a_failure_of_any_write_sync_or_rename_loses_nothing() {
    let lab = Lab::new();
    let mut operations = fail_each_operation(&lab, 15, Lab::assert_tidy);
    // The next save has old files to remove.
    for games in [15, 30, 45] {
        lab.train(games);
    }
    operations.extend(fail_each_operation(&lab, 60, Lab::assert_tidy));

    let (path, damage) = ("run/checkpoints/000003.learner", b"damaged".to_vec());
    lab.write(path, &damage);
    operations.extend(fail_each_operation(&lab, 45, |lab| assert!(lab.files().values().any(|file| *file == damage))));
    println!("{} failures were injected", operations.len());
    assert_eq!(HashSet::<_>::from_iter(operations).len(), 7, "every kind of operation");
}

#[test]
fn a_failure_while_the_curves_move_to_a_new_file_neither_loses_nor_repeats_a_point() {
    let lab = Lab::new();
    for games in [15, 30] {
        lab.train(games);
    }
    let (name, mut torn) = files(&lab.path("run/events")).pop_last().unwrap();
    torn.pop();
    lab.write(Path::new("run/events").join(name), torn);
    fail_each_operation(&lab, 30, Lab::assert_tidy);
}

/// The limit on a file's size cuts a real write short, as a full disk does.
#[test]
fn a_write_that_the_system_cuts_short_stops_the_run_and_spoils_nothing() {
    let lab = Lab::new();
    lab.train(30);
    lab.assert_fails("trap '' XFSZ; ulimit -f 2", "train tiny.toml --out run --games 60", 1, "cannot write run/");
}
