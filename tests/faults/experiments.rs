//! A second experiment never takes over the first, and a run that is named changes only as it is told to.

use std::fs;

use tavola_models::Model;

use crate::lab::{CONFIG, Lab, unbroken};

fn config_of(lab: &Lab, run: &str) -> String {
    String::from_utf8(lab.read(&format!("{run}/config.toml"))).unwrap()
}

/// An untrained network that has the shape of the tiny run's.
fn stranger(spec: &str) -> Vec<u8> {
    let tiny = Model::from_bytes(&unbroken(1)).unwrap();
    Model::random(&tavola::Rules::parse(spec).unwrap(), tiny.architecture(), 7).unwrap().to_bytes()
}

#[test]
fn another_experiment_is_refused_in_the_default_folder_with_both_ways_on() {
    let lab = Lab::new();
    lab.run("train tiny.toml --threads 1 --games 15");
    lab.write("more.toml", CONFIG.replace("sims = 4", "sims = 6"));
    lab.write("fewer.toml", CONFIG.replace("sims = 4, ", ""));
    for (what, change) in [
        ("hex:size=3 --seed 2", "`seed` from 1 to 2"),
        ("more.toml", "`self_play.sims` from 4 to 6"),
        ("fewer.toml", "`self_play.sims` from 4 to \"auto\""),
        ("tiny.toml --set window=100", "`learner.window` from 1000000 to 100"),
    ] {
        for words in [change, "a new or empty folder with `--out FOLDER`", "change this one, use `--out runs/hex`"] {
            lab.assert_fails("", &format!("train {what} --games 30"), 2, words);
        }
    }
}

#[test]
fn the_same_command_goes_on_in_the_default_folder_and_so_does_the_bare_game() {
    let lab = Lab::new();
    lab.write("other.toml", CONFIG.replace("seed = 1", "").replace("sims = 4", "sims = 9"));
    for (what, games) in [
        ("other.toml --set sims=4 --seed 1", 15),
        ("other.toml --set sims=4 --seed 1", 30),
        ("other.toml --set sims=4", 40),
        ("hex:size=3", 50),
    ] {
        let (_, said) = lab.run(&format!("train {what} --threads 1 --games {games}"));
        assert!(!said.contains("Changed"), "{said}");
    }
    assert!(lab.read("runs/hex/model.safetensors") == unbroken(50));
}

#[test]
fn a_run_goes_on_by_the_name_of_its_folder_or_of_its_config() {
    let lab = Lab::new();
    lab.run("train tiny.toml --out hex --threads 1 --games 10");
    for (what, games) in [("./hex", 20), ("hex/", 30), ("hex/config.toml", 40), ("./hex --out hex", 50)] {
        lab.run(&format!("train {what} --threads 1 --games {games}"));
    }
    assert!(lab.read("hex/model.safetensors") == unbroken(50));
    lab.assert_fails("", "train ./hex --out copy", 2, "to use its settings there, train ./hex/config.toml");
    lab.assert_fails("", "train ./othello", 2, "there is no such run");
    lab.assert_fails("", "train hex/replay", 2, "it is not a run");
    assert!(!lab.path("runs").exists());

    lab.run("train hex/config.toml --out copy --threads 1 --games 10");
    assert!(lab.read("copy/model.safetensors") == unbroken(10));
}

#[test]
fn a_config_toml_that_is_in_no_run_starts_one_in_the_default_folder() {
    let lab = Lab::new();
    lab.write("config.toml", CONFIG);
    lab.run("train config.toml --threads 1 --games 10");
    assert!(lab.read("runs/hex/model.safetensors") == unbroken(10));
}

#[test]
fn a_named_run_prints_each_change_and_keeps_the_settings_that_are_not_named() {
    let lab = Lab::new();
    lab.train(15);
    // Alone, this file would be refused, as the game's own network has no channels.
    lab.write("b.toml", "spec = 'hex:size=3'\nnetwork.blocks = 3");
    for (what, change, old, new) in [
        ("run --set self_play.sims=6", "`self_play.sims` from 4 to 6", "sims = 4\n", "sims = 6\n"),
        ("run/config.toml --set batch=8", "`learner.batch` from 16 to 8", "batch = 16\n", "batch = 8\n"),
        ("b.toml --out run", "`network.blocks` from 2 to 3", "blocks = 2\n", "blocks = 3\n"),
        ("hex:size=3 --out run --seed 2", "`seed` from 1 to 2", "seed = 1\n", "seed = 2\n"),
    ] {
        let before = config_of(&lab, "run");
        let (_, said) = lab.run(&format!("train {what} --games 15"));
        assert!(said.contains(&format!("Changed {change}.")) && said.matches("Changed").count() == 1, "{said}");
        assert_eq!(config_of(&lab, "run"), before.replace(old, new));
    }
    lab.assert_fails("", "train run --set hidden=32", 2, "`network.hidden` from 16 to 32");
}

#[test]
fn a_window_that_would_drop_games_says_so() {
    let lab = Lab::new();
    lab.train(40);
    assert!(!lab.run("train run --set window=10000 --games 40").1.contains("will be removed"));
    assert!(lab.run("train run --set window=100 --games 40").1.contains("its oldest games will be removed"));
}

#[test]
fn single_settings_start_the_run_that_a_file_would() {
    let lab = Lab::new();
    let settings = "hidden=16 dense=16 channels=32 blocks=2 self_play.sims=4 round=64 batch=16 reuse=2 growth_steps=1";
    lab.run(&format!("train hex:size=3 --seed 1 --threads 1 --games 30 --set {}", settings.replace(' ', " --set ")));
    assert!(lab.read("runs/hex/model.safetensors") == unbroken(30));
    lab.assert_fails("", "train othello --set sims=1", 2, "it takes a whole number from 2 to 100000");
    lab.assert_fails("", "train othello --set hidden=20", 2, "it takes a multiple of 16");
}

#[test]
fn a_run_cannot_begin_again_from_another_network() {
    let lab = Lab::new();
    lab.write("a.safetensors", unbroken(20));
    lab.write("b.safetensors", unbroken(30));
    lab.run("train tiny.toml --games 5");
    lab.assert_fails("", "train tiny.toml --from a.safetensors --games 9", 2, "began from random weights");

    lab.run("train tiny.toml --from a.safetensors --out run --games 5");
    lab.assert_fails("", "train run --from b.safetensors --set sims=8 --games 9", 2, "began from `a.safetensors`");
    lab.run("train run --from ./a.safetensors --games 9");
    lab.write("a.safetensors", unbroken(25));
    lab.run("train run --from a.safetensors --games 12");
}

#[test]
fn a_model_that_the_run_did_not_write_is_kept_and_does_not_enter_the_run() {
    let start = Lab::new();
    start.train(15);
    for foreign in [unbroken(60), stranger("hex:size=3"), stranger("othello")] {
        let lab = Lab::holding(&start.files());
        lab.write("run/model.safetensors", &foreign);
        let said = lab.train(30);
        assert!(said.contains("is kept as") && said.contains("_model.safetensors.superseded-1"), "{said}");
        assert!(lab.read("run/_model.safetensors.superseded-1") == foreign);
        assert!(lab.read("run/model.safetensors") == unbroken(30));
    }
}

#[test]
fn a_foreign_model_is_kept_by_a_run_that_has_lost_its_optimiser_or_starts_from_it() {
    let lab = Lab::new();
    lab.train(15);
    fs::remove_file(lab.path("run/checkpoints/000001.learner")).unwrap();
    lab.write("other.toml", CONFIG.replace("size=3", "size=4"));
    lab.run("train other.toml --out other --games 20");
    let foreign = lab.read("other/model.safetensors");
    lab.write("run/model.safetensors", &foreign);
    assert!(lab.train(30).contains("after 15 games"));
    assert!(lab.read("run/_model.safetensors.superseded-1") == foreign);

    let lab = Lab::new();
    lab.write("run/config.toml", CONFIG);
    lab.write("run/model.safetensors", unbroken(20));
    lab.train(30);
    assert!(lab.read("run/_model.safetensors.superseded-1") == unbroken(20));
}

#[test]
fn a_model_that_is_linked_into_a_run_is_not_written_to() {
    let lab = Lab::new();
    lab.train(15);
    lab.write("best.safetensors", unbroken(60));
    fs::remove_file(lab.path("run/model.safetensors")).unwrap();
    std::os::unix::fs::symlink("../best.safetensors", lab.path("run/model.safetensors")).unwrap();
    lab.train(30);
    assert!(lab.read("best.safetensors") == unbroken(60));
    assert!(lab.read("run/_model.safetensors.superseded-1") == unbroken(60));
}

#[test]
fn play_takes_its_game_and_its_opponent_from_a_run_or_a_model() {
    let lab = Lab::new();
    lab.run("train tiny.toml --out hex --games 15");
    let played = |what: &str| lab.run(&format!("play {what} --side 1 --seed 1"));
    for agent in ["./hex", "hex/model.safetensors", "./hex:sims=0"] {
        let short = played(agent);
        assert_eq!(short, played(&format!("hex:size=3 --against {agent}")));
        assert_eq!(short.0[0]["spec"], "hex:size=3");
    }
    assert_eq!(played("./hex a1 --against human").0[0]["steps"][0], "a1");
    assert_eq!(played("hex:size=2 --against human").0[0]["spec"], "hex:size=2");
    lab.assert_fails("", "play hex/replay", 2, "this folder has no model.safetensors");
    lab.assert_fails("", "play ./othello", 2, "there is no such run or model file");
}
