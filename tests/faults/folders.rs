//! Which folders a run may use, and how much it keeps there.

use std::fs;

use crate::lab::{CONFIG, Lab, files};

#[test]
fn a_folder_with_someone_elses_files_is_refused_and_left_as_it_was() {
    for held in [
        &[("thesis.tex", "")][..],
        &[("model.safetensors", "")],
        &[("download.partial", "")],
        &[("config.toml", "title = 'My site'")],
        &[("config.toml", "epochs = 3"), ("checkpoints/000001.safetensors", "another program's")],
        &[("config.toml", CONFIG), ("thesis.tex", "")],
    ] {
        let lab = Lab::new();
        held.iter().for_each(|(name, text)| lab.write(format!("run/{name}"), text));
        lab.assert_fails("", "train tiny.toml --out run --games 5", 2, "give a new or empty folder");
    }
    Lab::new().assert_fails("", "train tiny.toml --out tiny.toml --games 5", 2, "check the path");
}

#[test]
fn a_run_cannot_become_another_game_or_network() {
    let lab = Lab::new();
    lab.train(15);
    lab.write("wider.toml", CONFIG.replace("hidden = 16", "hidden = 32"));
    for (what, words) in [("othello", "a run of `hex:size=3`"), ("hex", "not `hex`"), ("wider.toml", "[network]")] {
        lab.assert_fails("", &format!("train {what} --out run --games 30"), 2, words);
    }
    let stored = String::from_utf8(lab.read("run/config.toml")).unwrap();
    lab.write("run/config.toml", stored.replace("size=3", "size=4"));
    lab.assert_fails("", "train hex:size=4 --out run --games 30", 2, "its network plays `hex:size=3`");
    lab.assert_fails("", "train gomoku --from run --out other --games 30", 2, "plays `hex:size=3`");
    fs::remove_file(lab.path("run/config.toml")).unwrap();
    lab.assert_fails("", "train hex:size=3 --out run --games 30", 2, "has lost its config.toml");
}

#[test]
fn a_bad_setting_is_refused_before_any_folder_is_made() {
    let lab = Lab::new();
    lab.write("tiny.toml", CONFIG.replace("batch = 16", "batch = 0"));
    lab.assert_fails("", "train tiny.toml --out run", 2, "tiny.toml: line 5: `batch` cannot be `0`");
    lab.write("vast.toml", "#".repeat(1 << 21));
    lab.assert_fails("", "train vast.toml --out run", 2, "more than 1048576 bytes");
    lab.assert_fails("", "train hex --out run --device tpu", 2, "the devices are cpu, wgpu, cuda");
    #[cfg(not(feature = "cuda"))]
    lab.assert_fails("", "train hex --out run --device CUDA", 2, "build it with `--features cuda`");
    assert!(!lab.path("run").exists());
}

#[test]
fn a_config_as_windows_saves_it_trains_the_same_run_and_is_not_lost() {
    let (clean, lab) = (Lab::new(), Lab::new());
    let typed = format!("\u{feff}# perché no\n\n{}", CONFIG.replace("sims", "\u{a0}SIMS ")).replace('\n', "\r\n");
    lab.write("run/config.toml", typed.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    clean.train(20);
    lab.run("train run/config.toml --out run --threads 1 --games 20");
    assert!(["run/config.toml", "run/model.safetensors"].iter().all(|name| lab.read(name) == clean.read(name)));
    assert!(lab.read("run/_config.toml.superseded-1").starts_with("# perché no".as_bytes()));
}

#[test]
fn a_network_cannot_shrink() {
    let lab = Lab::new();
    lab.train(100);
    lab.write("smaller.toml", CONFIG.replace("blocks = 2", "blocks = 1"));
    lab.assert_fails("", "train smaller.toml --out run --games 110", 2, "can only gain channels and blocks");
    let stored = String::from_utf8(lab.read("run/config.toml")).unwrap();
    lab.write("run/config.toml", stored.replace("blocks = 2", "blocks = 1"));
    lab.assert_fails("", "train hex:size=3 --out run --games 110", 2, "can only gain channels and blocks");
}

#[test]
fn a_value_edited_in_a_runs_config_is_kept_when_another_config_changes_it() {
    let lab = Lab::new();
    lab.train(10);
    let edited = String::from_utf8(lab.read("run/config.toml")).unwrap().replace("sims = 4", "sims = 5");
    lab.write("run/config.toml", &edited);
    lab.train(20);
    assert_eq!(lab.read("run/_config.toml.superseded-1"), edited.as_bytes());
}

#[test]
fn a_long_run_keeps_only_what_the_rule_says() {
    let lab = Lab::new();
    (1..=140).for_each(|checkpoint| drop(lab.train(4 * checkpoint)));
    let count = |folder: &str, part: &str| {
        files(&lab.path(folder)).keys().filter(|name| name.to_string_lossy().contains(part)).count()
    };
    // Models: the newest 16, then 8 each at steps of 2, 4 and 8, and the first.
    let models = 16 + 3 * 8 + 1;
    let kept = [count("run/checkpoints", "safetensors"), count("run/checkpoints", "learner"), count("run/events", "")];
    assert_eq!(kept, [models, 2, 1]);
    assert_eq!(lab.curve(), Vec::from_iter((4..=560).step_by(4)));
    assert!(count("run/replay", "") < 60, "the window is a fifth of the run");
}
