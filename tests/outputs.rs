//! No file that a command writes may cost the user an input, another output, or a part of a run or a ladder.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Output};

fn run(folder: &Path, line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tavola"));
    command.args(line.split(';')).current_dir(folder).env("TAVOLA_CACHE", folder.join("cache")).output().unwrap()
}

/// A run from the first release, a model beside it, and links to both.
fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let run = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/0.1.0/run");
    assert!(Command::new("cp").arg("-R").arg(&run).arg(folder.path()).status().unwrap().success());
    let path = |name: &str| folder.path().join(name);
    fs::copy(run.join("model.safetensors"), path("m.safetensors")).unwrap();
    fs::hard_link(path("m.safetensors"), path("hard")).unwrap();
    fs::write(path("engine.sh"), "").unwrap();
    fs::create_dir(path("empty")).unwrap();
    for (target, link) in
        [("m.safetensors", "soft"), ("run", "alias"), ("empty", "to_empty"), ("new.jsonl", "dangling")]
    {
        symlink(target, path(link)).unwrap();
    }
    folder
}

fn listing(folder: &Path) -> Vec<u8> {
    Command::new("sh")
        .args(["-c", "find . | sort; find . -type f | sort | xargs cksum"])
        .current_dir(folder)
        .output()
        .unwrap()
        .stdout
}

#[test]
fn an_output_that_would_destroy_a_file_is_refused_before_any_work() {
    let folder = folder();
    let before = listing(folder.path());
    let contest = "match;puluc:pieces=2;m.safetensors;random;--games;100000000";
    for (line, reason) in [
        (format!("{contest};--records;m.safetensors"), "also an input"),
        (format!("{contest};--pgn;./empty/../m.safetensors"), "also an input"),
        (format!("{contest};--pgn;soft"), "also an input"),
        (format!("{contest};--pgn;hard"), "also an input"),
        (format!("{contest};--records;a;--pgn;./a"), "another output"),
        (format!("{contest};--records;new.jsonl;--pgn;dangling"), "another output"),
        (format!("{contest};--records;run/ladder/games-000000.jsonl"), "belongs to the ladder"),
        (format!("{contest};--records;alias/ladder/games-000001.jsonl"), "belongs to the ladder"),
        (format!("{contest};--records;run/config.toml"), "belongs to the run"),
        (format!("{contest};--records;run/replay/notes.txt"), "belongs to the run"),
        ("match;hex;gtp:sh engine.sh;random;--records;engine.sh".into(), "also an input"),
        ("export;m.safetensors;--half;--out;m.safetensors".into(), "also an input"),
        ("export;run;--half;--out;alias/model.safetensors".into(), "also an input"),
        ("export;m.safetensors;--out;run/checkpoints/000001.safetensors".into(), "belongs to the run"),
        ("export;zoo;--game;hex;--out;run/model.safetensors".into(), "belongs to the run"),
        ("ladder;run;--csv;run/ladder/ladder.json".into(), "belongs to the ladder"),
        ("ladder;run;m.safetensors;--svg;soft".into(), "also an input"),
        ("ladder;hex;mcts;--csv;a;--svg;a".into(), "another output"),
        ("ladder;hex;mcts;--out;a;--csv;a".into(), "another output"),
        ("ladder;hex;mcts;--out;to_empty;--csv;empty/ladder.json".into(), "belongs to the ladder"),
        ("ladder;hex;mcts;--out;empty;--records;empty/games-000000.jsonl".into(), "belongs to the ladder"),
    ] {
        let output = run(folder.path(), &line);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(reason), "{line}: {said}");
        assert!(listing(folder.path()) == before, "{line} changed a file");
    }
}

#[test]
fn a_report_may_lie_beside_a_run_or_a_ladder_and_go_through_a_link() {
    let folder = folder();
    let output =
        run(folder.path(), "ladder;run;--games;0;--svg;run/elo.svg;--csv;run/ladder/elo.csv;--records;dangling");
    assert!(output.status.success(), "{output:?}");
    assert!(folder.path().join("dangling").is_symlink());
    assert_eq!(fs::read_to_string(folder.path().join("new.jsonl")).unwrap().lines().count(), 12);
}

#[test]
fn a_runs_model_is_its_last_checkpoint_on_a_stored_ladder_and_every_network_has_the_same_budget() {
    let folder = folder();
    let ratings = |line: &str| {
        let standings: serde_json::Value = serde_json::from_slice(&run(folder.path(), line).stdout).unwrap();
        let networks = standings["ratings"].as_array().unwrap().iter().filter(|rating| rating["agent"] != "random");
        let row = |rating: &serde_json::Value| format!("{} {}", rating["agent"], rating["budget"]).replace('"', "");
        let mut rows: Vec<String> = networks.map(row).collect();
        rows.sort();
        rows
    };
    let checkpoints = ["000001 sims=32", "000002 sims=32"];
    assert_eq!(ratings("ladder;run;run/model.safetensors;--out;kept;--games;4;--top;0;--json"), checkpoints);
    assert_eq!(ratings("ladder;kept;m.safetensors;--games;4;--top;0;--json"), checkpoints);
    assert_eq!(ratings("ladder;run;run;--out;fresh;--games;4;--top;0;--json"), checkpoints);
    assert_eq!(ratings("ladder;run;run:sims=5;--games;0;--json")[2], "run:sims=5 sims=5");
    assert_eq!(ratings("ladder;puluc:pieces=2;run;--out;mixed;--games;4;--top;0;--json"), ["run sims=200"]);
    assert_eq!(ratings("ladder;run;--out;mixed;--games;0;--json"), ["000001 sims=200", "000002 sims=200"]);
    assert!(String::from_utf8(run(folder.path(), "ladder;run;--games;0").stdout).unwrap().contains("000002  sims=32"));
}
