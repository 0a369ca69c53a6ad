//! The files in `tests/formats/`, a folder for each release, must open for good and give the answers that they gave.
//!
//! `TAVOLA_WRITE_FORMATS=1 cargo test --test faults formats` writes the folder of this version anew. Never do that to a
//! version that has been released.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::{Value, json};
use tavola_env::{Player, Rules, derive_seed};

use crate::lab::{Lab, files};

const DICE: &str = "spec = 'puluc:pieces=2'
seed = 1
network = { hidden = 16, dense = 16, channels = 0, patterns = false, blocks = 0 }
self_play = { sims = 4, round = 64 }
learner = { batch = 16 }
";
const TOWER: &str = "spec = 'hex:size=4'
seed = 1
network = { hidden = 16, dense = 16, channels = 16, patterns = true, blocks = 2 }
self_play = { round = 64 }
learner = { batch = 16, growth_steps = 4 }
";
/// Each command, and the parts of its output that must not change.
const QUESTIONS: [(&str, &[&str]); 7] = [
    ("analyse puluc.txt --agent run:sims=0", &["value", "policy"]),
    ("analyse puluc.txt --agent run/checkpoints/000001.safetensors:sims=0", &["value", "policy"]),
    ("analyse hex.txt --agent half.safetensors:sims=0", &["value", "policy"]),
    ("replay hex.txt", &["spec", "steps", "result"]),
    ("solve hex:size=2 a1", &["value"]),
    ("ladder run --games 0", &["games", "crosstable"]),
    ("train puluc:pieces=2 --out run --games 1", &["games", "samples", "checkpoints", "seconds"]),
];

static RELEASES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
    if std::env::var_os("TAVOLA_WRITE_FORMATS").is_some() {
        write(&root.join(env!("CARGO_PKG_VERSION")));
    }
    let releases = tavola_store::names(&root).unwrap().into_iter().map(|name| root.join(name));
    let releases: Vec<_> = releases.filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    releases
});

fn write(folder: &Path) {
    let (lab, scratch) = (Lab::new(), Lab::new());
    scratch.write("tiny.toml", TOWER);
    scratch.train(200);
    scratch.run("export run --half --out half.safetensors");
    lab.write("half.safetensors", scratch.read("half.safetensors"));
    lab.write("tiny.toml", DICE);
    lab.train(10);
    lab.train(20);
    lab.write("puluc.txt", "puluc:pieces=2 roll3 in roll1 in roll2\npuluc:pieces=2 roll1 in roll4 in roll1\n");
    lab.write("hex.txt", "hex:size=4\nhex:size=4 b2\n{\"spec\": \"hex:size=4\", \"steps\": [\"a1\", \"c2\"]}\n");
    lab.run("ladder run --games 8 --top 10 --seed 1");
    lab.run("export run --out model.onnx");
    // The ladder has solved its game, whose table is too large to keep.
    fs::remove_dir_all(lab.path("cache")).unwrap();
    lab.run("solve hex:size=2");
    let mut kept = lab.files();
    let answers: Value = QUESTIONS.iter().map(|&(line, keys)| (line, answer(&lab, line, keys))).collect();
    let newest = |game| encoding(game, Rules::parse(game).unwrap().encoding().layout().version);
    let encodings: Value = tavola::entries().iter().map(|entry| (entry.name, newest(entry.name))).collect();
    for (name, data) in [("answers.json", answers), ("encodings.json", encodings)] {
        kept.insert(name.into(), format!("{data:#}\n").into());
    }
    if folder.exists() {
        fs::remove_dir_all(folder).unwrap();
    }
    for (name, bytes) in kept.iter().filter(|(name, _)| !name.ends_with(".lock") && !name.ends_with("tiny.toml")) {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
}

fn answer(lab: &Lab, line: &str, keys: &[&str]) -> Value {
    let lines = lab.run(line).0;
    lines
        .iter()
        .map(|data| keys.iter().map(|&key| (key, data.get(key).expect(key).clone())).collect::<Value>())
        .collect()
}

/// Checksums of what each action means and of what some games look like, in the features that one version of the encoding
/// has. The games depend on the rules alone, and not on the order of legal actions.
fn encoding(spec: &str, version: u32) -> Value {
    let rules = Rules::parse(spec).unwrap();
    let (encoding, [mut actions, mut positions]) = (rules.encoding(), [(); 2].map(|()| crc32fast::Hasher::new()));
    for (player, action) in Player::BOTH.into_iter().flat_map(|p| (0..encoding.action_count()).map(move |a| (p, a))) {
        actions.update(format!("{} ", encoding.step_of(player, action as u16).token).as_bytes());
    }
    let readable = encoding.versions().find(|&(known, _)| known == version);
    let (_, then) = readable.unwrap_or_else(|| panic!("models of {spec} with encoding {version} would be refused"));
    let now = encoding.feature_counts();
    let [all_planes, ranks, files] = encoding.shape();
    let own_globals = now.planes..now.planes + then.own_globals;
    let planes: Vec<_> =
        (0..then.planes).chain(own_globals).chain(all_planes - now.limit_globals..all_planes).collect();
    positions.update(format!("{:?}", [planes.len(), ranks, files]).as_bytes());
    for game in 0..3 {
        let mut position = rules.start();
        for step in 0..300 {
            let mut legal = position.legal();
            legal.sort_unstable();
            positions.update(&legal.iter().flat_map(|action| action.to_le_bytes()).collect::<Vec<_>>());
            let views = Player::BOTH.map(|viewer| Vec::from_iter(position.observation(viewer)));
            let numbers = views
                .iter()
                .flat_map(|view| planes.iter().flat_map(|plane| &view[plane * ranks * files..][..ranks * files]));
            positions.update(&numbers.flat_map(|n| ((n * 4096.0).round() as i32).to_le_bytes()).collect::<Vec<_>>());
            if position.outcome().is_some() {
                break;
            }
            position.play(legal[(derive_seed(game, step) % legal.len() as u64) as usize]);
        }
    }
    let [actions, positions] = [actions, positions].map(|hasher| format!("{:08x}", hasher.finalize()));
    json!({"version": version, "actions": actions, "positions": positions})
}

/// Numbers may differ in their last places from one CPU to another, and objects may gain keys.
fn agrees(now: &Value, kept: &Value) -> bool {
    match (now, kept) {
        (Value::Number(now), Value::Number(kept)) => (now.as_f64().unwrap() - kept.as_f64().unwrap()).abs() < 1e-4,
        (Value::Array(now), Value::Array(kept)) => {
            now.len() == kept.len() && now.iter().zip(kept).all(|(now, kept)| agrees(now, kept))
        }
        (_, Value::Object(kept)) => kept.iter().all(|(key, kept)| agrees(&now[key], kept)),
        _ => now == kept,
    }
}

fn kept(release: &Path, name: &str) -> serde_json::Map<String, Value> {
    serde_json::from_slice(&fs::read(release.join(name)).unwrap()).unwrap()
}

#[test]
fn every_releases_files_give_the_same_answers_and_its_run_goes_on() {
    for release in RELEASES.iter() {
        let lab = Lab::holding(&files(release));
        for (line, expected) in kept(release, "answers.json") {
            let now = Value::from(lab.run(&line).0);
            assert!(agrees(&now, &expected), "{}: {line} gave {now}", release.display());
        }
        let (summary, said) = lab.run("train puluc:pieces=2 --out run --threads 1 --games 40");
        assert!(summary[0]["games"] == 40 && said.starts_with("Going on from checkpoint 2, after 20 games"), "{said}");
        lab.assert_tidy();
    }
}

#[test]
fn the_first_releases_networks_keep_their_games_and_play_on_as_new_agents() {
    let lab = Lab::holding(&files(&RELEASES[0]));
    let networks = |line: &str| -> Vec<Value> {
        let ratings = lab.run(line).0.remove(0)["ratings"].take();
        ratings.as_array().unwrap().iter().filter(|rating| !rating["training"].is_null()).cloned().collect()
    };
    let before = networks("ladder run --games 0");
    let after = networks("ladder run --games 80 --top 10 --seed 1");
    assert!(before.len() == 2 && after.len() == 4, "{after:?}");
    for old in before {
        let same = after.iter().find(|rating| rating["identity"] == old["identity"]).unwrap();
        let heir = after.iter().find(|rating| rating["agent"] == old["agent"]).unwrap();
        assert!(old["superseded"] == false && same["superseded"] == true && same["games"] == old["games"], "{same}");
        assert!(heir["identity"] != old["identity"] && heir["training"] == old["training"] && heir["games"] != 0);
    }
}

#[test]
fn every_released_encoding_keeps_its_action_numbers_and_its_features() {
    for release in RELEASES.iter() {
        for (spec, expected) in kept(release, "encodings.json") {
            let version = expected["version"].as_u64().unwrap() as u32;
            assert_eq!(
                encoding(&spec, version),
                expected,
                "models of {spec} from {} would be misread",
                release.display()
            );
        }
    }
}

/// Defaults have changed since, and what the config leaves to them must not count as another experiment.
#[test]
fn the_command_that_made_a_released_run_goes_on_with_it_and_changes_no_setting() {
    let stored = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/0.1.0/run"));
    let lab =
        Lab::holding(&stored.iter().map(|(name, bytes)| (Path::new("runs/puluc").join(name), bytes.clone())).collect());
    lab.write("tiny.toml", DICE);
    for games in [30, 40] {
        assert_eq!(lab.run(&format!("train tiny.toml --games {games}")).0[0]["games"], games);
        assert!(lab.read("runs/puluc/config.toml") == stored[Path::new("config.toml")]);
    }
}
