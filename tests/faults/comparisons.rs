//! `tavola compare`: it finds a gap that is known to be there, invents none, and survives its kills.

use std::time::Duration;

use serde_json::Value;
use tavola_models::{Architecture, Model};

use crate::lab::{Lab, files};

const QUICK: &str = "--seeds 2 --minutes 0.004 --games 8 --threads 1";

/// The seconds of each model that the experiment in `out` has rated or will rate, in the order of their names.
fn stages(lab: &Lab) -> Vec<f64> {
    let models = files(&lab.path("out")).into_iter().filter(|(name, _)| name.to_str().unwrap().contains("-stage-"));
    let models = models.filter(|(name, _)| name.extension().unwrap() == "safetensors");
    models.map(|(_, bytes)| Model::from_bytes(&bytes).unwrap().card().seconds).collect()
}

fn compare(lab: &Lab, line: &str) -> Value {
    lab.run(&format!("compare {line}")).0.remove(0)
}

#[test]
fn a_variant_that_cannot_learn_loses_and_its_curve_stays_below() {
    let lab = Lab::new();
    let found = compare(&lab, "hex:size=5 rate=1e-7 default --seeds 3 --minutes 0.03 --games 400 --svg plot.svg");
    let [frozen, default] = [0, 1].map(|variant| &found["variants"][variant]);
    assert_eq!((&found["winner"], &found["games"]), (&"default".into(), &400.into()), "{found}");
    assert!(frozen["name"] == "rate=1e-7" && ["elo", "low", "high"].iter().all(|&key| frozen[key] == 0.0));
    assert!(default["low"].as_f64().unwrap() > 0.0 && default["curve"][3]["elo"] == default["elo"]);
    let seconds: Vec<f64> = (0..4).map(|stage| default["curve"][stage]["seconds"].as_f64().unwrap()).collect();
    assert_eq!(seconds, [0.225, 0.45, 0.9, 1.8]);
    let plot = lab.read(&format!("{}/curves.svg", found["folder"].as_str().unwrap()));
    assert!(plot == lab.read("plot.svg") && String::from_utf8(plot).unwrap().matches("<polyline").count() == 2);
}

#[test]
fn one_seed_names_no_winner_however_wide_the_gap() {
    let found = compare(&Lab::new(), "hex:size=5 rate=1e-7 default --seeds 1 --minutes 0.03 --games 200");
    assert!(found["variants"][1]["low"].as_f64().unwrap() > 0.0 && found["winner"].is_null(), "{found}");
}

#[test]
fn a_killed_experiment_goes_on_and_a_finished_one_does_nothing_more() {
    let lab = Lab::new();
    let line = "tiny.toml default sims=6 --seeds 2 --minutes 0.02 --games 60 --threads 1 --out out";
    let mut child = lab.command("", &format!("compare {line}")).spawn().unwrap();
    while !lab.path("out").exists() || std::fs::read_dir(lab.path("out")).unwrap().count() < 4 {
        std::thread::sleep(Duration::from_millis(20));
    }
    std::thread::sleep(Duration::from_millis(700));
    child.kill().unwrap();
    child.wait().unwrap();
    let done = lab.files().into_iter().filter(|(name, _)| name.to_str().unwrap().ends_with("-stage-1.safetensors"));
    let done: Vec<_> = done.collect();

    let found = compare(&lab, line);
    assert!(!done.is_empty() && done.iter().all(|(name, bytes)| lab.read(name.to_str().unwrap()) == *bytes));
    let stages = stages(&lab);
    assert_eq!(stages.len(), 16);
    assert!(stages.iter().zip([0.15, 0.3, 0.6, 1.2].iter().cycle()).all(|(got, wanted)| got >= wanted), "{stages:?}");
    let before = lab.files();
    assert!(compare(&lab, line) == found && lab.files() == before);
}

#[test]
fn more_variants_join_the_runs_that_are_there_and_other_conditions_are_refused() {
    let lab = Lab::new();
    compare(&lab, &format!("tiny.toml default {QUICK} --out out"));
    let first = stages(&lab);
    let found = compare(&lab, &format!("tiny.toml default 'Sims = 6, reuse=1' {QUICK} --out out"));
    assert!(found["variants"][1]["name"] == "Sims = 6, reuse=1" && stages(&lab)[..8] == first);
    for (line, words) in [
        ("tiny.toml default --minutes 1 --threads 1 --out out", "trains each run for 0.004 minutes"),
        ("hex:size=4 default --minutes 0.004 --threads 2 --out out", "is of `hex:size=3` and trains on 1 threads"),
        ("tiny.toml default --out .", "it is not an experiment"),
    ] {
        lab.assert_fails("", &format!("compare {line}"), 2, words);
    }
}

#[test]
fn a_bad_request_is_refused_before_any_run_starts() {
    let lab = Lab::new();
    lab.train(5);
    for (line, words) in [
        ("hex default simms=8", "did you mean `sims`"),
        ("hex default sims=8,channels=20", "the variant `sims=8,channels=20`"),
        ("hex default defualt", "write KEY=VALUE"),
        ("hex default default", "is given twice"),
        ("hex default seed=2", "`--seed`"),
        ("hex default --seeds 0", "`--seeds`"),
        ("hex default --from mcts", "has no network"),
        ("./run default", "`--from ./run`"),
        ("tiny.toml default --svg tiny.toml", "also an input"),
    ] {
        lab.assert_fails("", &format!("compare {line}"), 2, words);
    }
}

#[test]
fn what_is_damaged_is_made_anew_and_an_early_stage_is_not_given_a_later_model() {
    let lab = Lab::new();
    let line = "tiny.toml default --seeds 1 --minutes 0.02 --games 8 --threads 1 --out out";
    compare(&lab, line);
    let first = lab.files().into_keys().find(|name| name.ends_with("seed-1-stage-1.safetensors")).unwrap();
    let before = stages(&lab);
    lab.write(&first, "garbage");
    lab.write("out/experiment.toml", "garbage");
    let said = lab.run(&format!("compare {line}")).1;
    assert_eq!((said.matches("is damaged").count(), stages(&lab)), (2, before));
}

#[test]
fn runs_that_start_from_a_deeper_network_than_the_default_may_still_widen() {
    let lab = Lab::new();
    let rules = tavola::Rules::parse("hex:size=5").unwrap();
    let deep = Architecture { channels: 16, blocks: 6, ..Architecture::automatic(rules.encoding()) };
    lab.write("deep.safetensors", Model::random(&rules, deep, 1).unwrap().to_bytes());
    let (_, said) = lab.run(&format!("compare hex:size=5 channels=32 --from deep.safetensors {QUICK}"));
    let configs = lab.files().into_iter().filter(|(name, _)| name.ends_with("config.toml"));
    let configs: Vec<_> = configs.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect();
    assert!(configs.len() == 2 && configs.iter().all(|it| it.contains("channels = 32") && it.contains("blocks = 6")));
    assert!(!said.contains("its own network"), "{said}");
}
