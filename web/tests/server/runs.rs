//! Run folders, read while their owner holds them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;
use tavola_arena::{Agent, Ladder, StopCondition};
use tavola_search::Budget;
use tavola_web::Settings;

use crate::client::{Client, make_run};

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

#[test]
fn a_locked_ladder_is_read_as_it_grows_and_is_never_changed() {
    let runs = tempfile::tempdir().unwrap();
    let (model, folder) = (Arc::new(make_run(&runs.path().join("hex"), "hex:size=3")), runs.path().join("hex/ladder"));
    let client = Client::of(Settings { runs: runs.path().into(), ..Settings::default() });
    let report = || client.get("/api/runs").json()["runs"][0].clone();
    assert_eq!((&report()["spec"], &report()["ratings"]), (&json!("hex:size=3"), &json!([])));

    let mut ladder = Ladder::open(&folder, model.rules(), 1, |warning| panic!("{warning}")).unwrap();
    ladder.top = 10;
    for sims in [2, 8] {
        let agent = Agent::from_model(format!("{sims:06}"), Arc::clone(&model), Budget::Sims(sims));
        ladder.rate(agent, StopCondition::games(40), &|| false).unwrap();
        ladder.save().unwrap();
        assert_eq!(report()["ratings"], json!(ladder.standings().ratings));
    }

    // Its owner would set this file aside.
    std::fs::write(folder.join("games-000900.jsonl"), "damaged\n").unwrap();
    let before = contents(&folder);
    assert_eq!(report()["ratings"], json!(ladder.standings().ratings));
    assert_eq!(contents(&folder), before);
}

#[test]
fn a_damaged_run_is_explained_and_hides_no_other() {
    let runs = tempfile::tempdir().unwrap();
    for name in ["broken", "sound"] {
        make_run(&runs.path().join(name), "hex:size=3");
    }
    std::fs::write(runs.path().join("broken/model.safetensors"), "rubbish").unwrap();
    let client = Client::of(Settings { runs: runs.path().into(), ..Settings::default() });
    let report = client.get("/api/runs").json();
    let run = |name: &str| report["runs"].as_array().unwrap().iter().find(|run| run["name"] == name).unwrap();
    assert!(run("broken")["warnings"][0].as_str().unwrap().contains("damaged"));
    assert_eq!(run("sound")["checkpoints"], json!([{"id": "run:sound/000001", "name": "000001"}]));
    assert_eq!(client.post("step", &json!({"spec": "hex:size=3", "agent": "run:broken", "level": 1})).status, 400);
}
