//! Runs whose files were spoilt, lost or mixed up, and a loss that is no number.

use std::fs;

use crate::lab::{Lab, unbroken};
use crate::model_files::Parts;

/// Three checkpoints. The newest needs all three files of replay or the last two, and the one before needs the second.
fn trained() -> Lab {
    let lab = Lab::new();
    for games in [15, 30, 40] {
        lab.train(games);
    }
    lab
}

fn aside(name: &str) -> String {
    let (folder, name) = name.rsplit_once('/').unwrap();
    // The replay folder must hold nothing but replay.
    format!("{}/_{name}.damaged-1", folder.trim_end_matches("/replay"))
}

#[test]
fn a_damaged_file_is_named_and_kept_and_the_run_falls_back_to_the_checkpoint_before() {
    let (files, expected) = (trained().files(), unbroken(70));
    let spoilers: [fn(&mut Vec<u8>); 5] = [
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(bytes.len() - 1),
        |bytes| bytes.fill(0),
        |bytes| bytes[40] ^= 1,
        |bytes| *bytes.iter_mut().nth_back(100).unwrap() ^= 1,
    ];
    for (name, checkpoint) in [
        ("run/checkpoints/000003.safetensors", 2),
        ("run/checkpoints/000003.learner", 2),
        ("run/replay/000003.parquet", 2),
        ("run/model.safetensors", 3),
    ] {
        for spoil in spoilers {
            let lab = Lab::holding(&files);
            let mut bytes = lab.read(name);
            spoil(&mut bytes);
            lab.write(name, &bytes);
            let (newest, said) = (lab.read("run/checkpoints/000003.learner"), lab.train(70));
            assert!(said.contains(&format!("{name} is damaged")), "{said}");
            assert!(said.contains(&format!("Going on from checkpoint {checkpoint},")), "{said}");
            assert!(lab.read(&aside(name)) == bytes && lab.read("run/model.safetensors") == expected, "{name}");
            assert!(lab.files().values().any(|file| *file == newest), "a sound file was removed");
        }
    }
}

#[test]
fn an_optimiser_from_another_checkpoint_is_not_used() {
    let lab = trained();
    lab.write("run/checkpoints/000003.learner", lab.read("run/checkpoints/000002.learner"));
    assert!(lab.train(70).contains("000003.learner is damaged"));
    assert!(lab.read("run/model.safetensors") == unbroken(70));
}

#[test]
fn whatever_a_run_must_go_on_without_is_named() {
    let files = trained().files();
    let lab = Lab::holding(&files);
    lab.write("run/replay/000002.parquet", "damaged");
    let said = lab.train(70);
    assert!(said.contains("goes on without the games of") && said.contains("from checkpoint 3,"), "{said}");
    assert_eq!(lab.read(&aside("run/replay/000002.parquet")), b"damaged");
    assert!(lab.train(80).starts_with("Going on"));

    for (lost, words) in [
        (&["replay/000002.parquet", "replay/000003.parquet"][..], "without the games of"),
        (&["checkpoints/000003.learner"], "Checkpoint 3 is not whole"),
        (&["checkpoints/000002.learner", "checkpoints/000003.learner"], "its newest network alone"),
    ] {
        let lab = Lab::holding(&files);
        lost.iter().for_each(|name| fs::remove_file(lab.path("run").join(name)).unwrap());
        let said = lab.train(70);
        assert!(said.contains(words), "{said}");
        assert!(lab.train(80).starts_with("Going on"));
    }
}

#[test]
fn a_checkpoint_of_a_newer_release_is_refused_and_left_alone() {
    let files = trained().files();
    for name in ["run/model.safetensors", "run/checkpoints/000003.learner"] {
        let lab = Lab::holding(&files);
        let mut parts = Parts::of(&lab.read(name));
        parts.envelope["version"] = 3.into();
        lab.write(name, parts.sealed());
        lab.assert_fails("", "train tiny.toml --out run --games 70", 2, &format!("{name}: it has format version 3"));
    }
}

#[test]
fn a_loss_that_is_no_number_never_replaces_a_model() {
    let (lab, name) = (trained(), "run/checkpoints/000003.learner");
    let mut parts = Parts::of(&lab.read(name));
    parts.data.as_chunks_mut().0.fill(1e30_f32.to_le_bytes());
    lab.write(name, parts.sealed());
    for threads in [1, 2] {
        let line = format!("train tiny.toml --out run --minutes 10 --threads {threads}");
        lab.assert_fails("", &line, 1, "the loss is no longer a number");
    }
}
