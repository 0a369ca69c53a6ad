//! The command, run in a folder of its own.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

/// A user with a cache folder of their own.
pub struct User(tempfile::TempDir);

impl User {
    pub fn new() -> User {
        User(tempfile::tempdir().unwrap())
    }

    /// The exit code, stdout and stderr.
    pub fn run(&self, line: &str) -> (Option<i32>, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tavola"));
        command.args(line.split(' ')).current_dir(self.0.path()).env("TAVOLA_CACHE", self.0.path().join("cache"));
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.code(), stdout, stderr)
    }

    pub fn lines(&self, line: &str) -> Vec<Value> {
        let (code, stdout, stderr) = self.run(&format!("{line} --json"));
        assert_eq!(code, Some(0), "{line}: {stderr}");
        stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn data(&self, line: &str) -> Value {
        self.lines(line).remove(0)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), text).unwrap();
    }
}
