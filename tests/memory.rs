//! The largest settings train in the memory of a laptop. Only Linux enforces the limit that these tests set.
#![cfg(all(feature = "train", target_os = "linux"))]

use std::process::Command;

use tavola_models::Model;

/// Taken whole, this batch needs 1.5 GB for each of several tensors.
const CONFIG: &str = "spec = 'hex:size=19'
seed = 1
network = { hidden = 16, dense = 16, channels = 128, patterns = false, blocks = 0 }
self_play = { sims = 2, round = 64 }
learner = { batch = 8192, reuse = 1, growth_steps = 0 }
";

#[test]
fn the_largest_batch_on_the_largest_board_learns_within_two_gibibytes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("large.toml"), CONFIG).unwrap();
    let line = "ulimit -d 2097152 && exec \"$0\" train large.toml --out run --threads 1 --games 2";
    let mut command = Command::new("sh");
    command.args(["-c", line, env!("CARGO_BIN_EXE_tavola")]);
    command.current_dir(folder.path()).env("TAVOLA_CACHE", folder.path().join("cache"));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    assert!(Model::load(&folder.path().join("run/model.safetensors")).unwrap().card().steps > 0);
}
