//! The agents that come with Tavola, through the command.

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tavola::Rules;
use tavola_models::{Model, ZooNetwork};

/// Runs in `folder`, and gives the JSON and what was said beside it.
fn run(folder: &Path, line: &str) -> (Value, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tavola"));
    let output = command.args(line.split(' ')).arg("--json").current_dir(folder).stdin(Stdio::null()).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{line}: {said}");
    (serde_json::from_slice(&output.stdout).unwrap(), said)
}

#[test]
fn every_game_has_the_model_on_its_card_and_it_still_plays_as_well() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("models/zoo");
    for game in tavola::entries().iter().map(|entry| entry.name) {
        let model = Model::from_zoo(&Rules::parse(game).unwrap()).unwrap();
        let card = folder.join(format!("{game}.json"));
        let card: Value = serde_json::from_slice(&std::fs::read(card).unwrap()).unwrap();
        assert_eq!(card["samples"], model.card().samples, "{game}");
        let score = run(&folder, &format!("match {game} zoo:sims=0 random --games 40 --seed 2")).0["score"].as_f64();
        assert!(score.unwrap() > card["bare_against_random"]["score"].as_f64().unwrap() - 0.2, "{game}: {score:?}");
    }
}

/// The script that rates them takes the nearest gap that it found, however far off that is.
#[test]
fn every_card_has_its_levels_100_to_400_elo_apart_and_the_first_below_mcts() {
    for network in tavola::entries().iter().flat_map(|entry| ZooNetwork::all_of(entry.name)) {
        let (spec, card) = (network.model.rules().spec(), serde_json::from_str::<Value>(network.card).unwrap());
        let levels = card["levels"].as_array().unwrap();
        assert!(levels[0]["against_mcts"]["high"].as_f64().unwrap() < 0.0, "{spec}");
        for level in &levels[1..] {
            assert!((100.0..=400.0).contains(&level["lead"]["elo"].as_f64().unwrap()), "{spec}: {level}");
        }
    }
}

/// An agent that strands its pieces never does. Jumpin's bar is lower, as its loser can block until the turn limit.
#[test]
fn the_agents_of_the_races_get_home() {
    let folder = tempfile::tempdir().unwrap();
    for (game, least) in [("chinese-checkers", 24), ("jumpin", 6)] {
        run(folder.path(), &format!("match {game} zoo:sims=8 zoo:sims=8 --games 40 --seed 1 --records {game}.jsonl"));
        let records = std::fs::read_to_string(folder.path().join(format!("{game}.jsonl"))).unwrap();
        let ends_before_the_limit = |record: &&str| {
            std::fs::write(folder.path().join("one.jsonl"), record).unwrap();
            run(folder.path(), "replay one.jsonl").0["cause"].as_str().unwrap() != "turn_limit"
        };
        let finished = records.lines().filter(ends_before_the_limit).count();
        assert!(finished >= least, "{game}: {finished} of 40");
    }
}

#[test]
fn the_zoo_is_the_opponent_under_the_options_that_it_has_learnt() {
    for spec in ["L-Game", "l-game:max_turns=10"] {
        let said = run(Path::new("."), &format!("play {spec} --side 1")).1;
        assert!(said.contains("against zoo"), "{said}");
    }
    let said = run(Path::new("."), "play othello:size=4").1;
    assert!(said.contains("against mcts") && said.contains("only for `othello`"), "{said}");
}

#[test]
fn a_higher_level_wins_and_the_first_loses_to_a_little_search() {
    let score = |line: &str| run(Path::new("."), &format!("match {line} --games 60 --seed 1")).0["score"].as_f64();
    for game in ["othello", "gomoku", "hex:size=7"] {
        assert!(score(&format!("{game} zoo:level=1 mcts:sims=100")).unwrap() < 0.45, "{game}");
        assert!(score(&format!("{game} zoo:level=3 zoo:level=1")).unwrap() > 0.75, "{game}");
    }
    assert!(score("othello mcts:level=3 mcts:level=1").unwrap() > 0.75);
}

#[test]
fn a_levels_mistakes_are_counted_as_it_makes_them() {
    let rate = |agent: &str| {
        let line = format!("solve l-game --agent {agent} --positions 300 --seed 1");
        run(Path::new("."), &line).0["rate"].as_f64().unwrap()
    };
    assert!(rate("zoo:sims=0,noise=30") > rate("zoo:sims=0") + 0.1);
}

#[test]
fn an_exported_agent_plays_as_the_zoos() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("start.txt"), "l-game").unwrap();
    run(folder.path(), "export zoo --game l-game --out copy.safetensors");
    let [zoo, copy] = ["", " --agent copy.safetensors"].map(|a| run(folder.path(), &format!("analyse start.txt{a}")).0);
    assert_eq!(zoo, copy);
}

#[cfg(feature = "train")]
#[test]
fn a_run_from_the_zoo_keeps_its_strength_and_then_goes_on_by_itself() {
    let folder = tempfile::tempdir().unwrap();
    let train =
        |games: u32| run(folder.path(), &format!("train l-game --from zoo --out run --games {games} --seed 1")).1;
    assert!(!train(40).contains("its own network"));
    assert!(train(80).contains("its own network"));
    let score = run(folder.path(), "match l-game run:sims=0 random --games 40 --seed 1").0["score"].as_f64().unwrap();
    assert!(score > 0.95, "{score}");
}

/// At the limit of one game the higher score wins, and at that of the other nobody does.
#[cfg(feature = "train")]
#[test]
fn one_network_learns_what_an_option_changes() {
    let folder = tempfile::tempdir().unwrap();
    let spec = "alquerque:max_turns=6";
    let train = |more: &str| run(folder.path(), &format!("train {spec} --out run --seed 1 --threads 1 {more}"));
    train("--mix at_limit=score --set guidance=0 --set opening_steps=6 --games 1500");
    train("--games 3000");
    let value = |options: &str| {
        // Black has the last turn, and is three pieces behind.
        let line = format!("analyse {spec}{options} @xxxxx/xxxxx/3xx/oooo1/ooooo:o:turns=5 --agent run:sims=0");
        run(folder.path(), &line).0["value"].as_f64().unwrap()
    };
    let values = [value(""), value(",at_limit=score")];
    assert!(values[0].abs() < 0.2 && values[1] < -0.6, "{values:?}");
}
