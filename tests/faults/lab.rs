//! A folder with a tiny run in it, and the ways to train and inspect that.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use serde_json::Value;
use tavola_arena::{Ladder, RunFolder, StopCondition};
use tavola_env::Error;
use tavola_models::Model;
use tavola_train::{Report, Request, Summary, TrainOptions};

/// A round is about ten games. The network gains blocks within 30 games, and channels within 500.
pub const CONFIG: &str = "spec = 'hex:size=3'
seed = 1
network = { hidden = 16, dense = 16, channels = 32, patterns = false, blocks = 2 }
self_play = { sims = 4, round = 64 }
learner = { batch = 16, reuse = 2, growth_steps = 1 }
";

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Every file below a folder.
pub fn files(folder: &Path) -> Files {
    let mut found = Files::new();
    for name in if folder.exists() { tavola_store::names(folder).unwrap() } else { Vec::new() } {
        let (path, name) = (folder.join(&name), PathBuf::from(name));
        if path.is_dir() {
            found.extend(files(&path).into_iter().map(|(below, bytes)| (name.join(below), bytes)));
        } else {
            found.insert(name, fs::read(path).unwrap());
        }
    }
    found
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// The model of a run that plays so many games with no stop.
pub fn unbroken(games: u64) -> Vec<u8> {
    let lab = Lab::new();
    lab.train(games);
    lab.read("run/model.safetensors")
}

/// It has `tiny.toml`, and trains into `run`.
pub struct Lab(tempfile::TempDir);

impl Lab {
    pub fn new() -> Lab {
        let lab = Lab(tempfile::tempdir().unwrap());
        lab.write("tiny.toml", CONFIG);
        lab
    }

    pub fn holding(files: &Files) -> Lab {
        let lab = Lab::new();
        files.iter().for_each(|(name, bytes)| lab.write(name, bytes));
        lab
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn files(&self) -> Files {
        files(self.0.path())
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// The real binary, in place of a shell that has first run `setup`.
    pub fn command(&self, setup: &str, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{setup}\nexec \"$0\" {line} --json"), env!("CARGO_BIN_EXE_tavola")]);
        command.current_dir(self.0.path()).env("TAVOLA_CACHE", self.path("cache"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Each line of JSON, and stderr.
    pub fn run(&self, line: &str) -> (Vec<Value>, String) {
        let output = self.command("", line).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{line}: {stderr}");
        (stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect(), stderr)
    }

    /// The command must end with this code, say these words, and change no file.
    pub fn assert_fails(&self, setup: &str, line: &str, code: i32, words: &str) {
        let (before, output) = (self.files(), self.command(setup, line).output().unwrap());
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(code) && stderr.contains(words), "{line}: {}: {stderr}", output.status);
        assert!(self.files() == before, "{line} changed a file");
    }

    /// Trains in this process, on the current pool, and gives the notices too.
    pub fn attempt(&self, until: StopCondition) -> (Result<Summary, Error>, Vec<String>) {
        let options = TrainOptions { out: Some(self.path("run")), ..Default::default() };
        let mut request = Request::new(self.path("tiny.toml").to_str().unwrap(), &options).unwrap();
        request.until = until;
        let notices = Mutex::new(Vec::new());
        let note = |report| {
            if let Report::Notice(notice) = report {
                notices.lock().unwrap().push(notice);
            }
        };
        let result = tavola_train::train(&request, &|| false, &note);
        (result, notices.into_inner().unwrap())
    }

    /// Trains on one thread until the run has so many games, and gives the notices.
    pub fn train(&self, games: u64) -> String {
        let (result, notices) = on_threads(1, || self.attempt(StopCondition::games(games)));
        assert_eq!(result.unwrap().games, games);
        notices.join("\n")
    }

    /// The games of the newest checkpoint and of the ladder. Every model that is there must open.
    pub fn saved(&self) -> [u64; 2] {
        let (run, ladder) = (self.path("run"), self.path("run/ladder"));
        let published = Some(run.join("model.safetensors")).filter(|path| path.exists());
        let newest = RunFolder::new(&run).checkpoint_models().unwrap().pop();
        let [_, newest] = [published, newest].map(|path| path.map(|path| Model::load(&path).unwrap().card().games));
        let rated = ladder.exists().then(|| Ladder::read_standings(&ladder).unwrap()).flatten();
        [newest.unwrap_or(0), rated.map_or(0, |standings| standings.games)]
    }

    /// Nothing was damaged or is half written, and one of a few event files holds the curves.
    pub fn assert_tidy(&self) {
        let names = self.files();
        for name in names.keys().map(|path| path.file_name().unwrap().to_str().unwrap()) {
            assert!(!tavola_store::is_partial(name) && !name.starts_with('_'), "{name}");
        }
        let events = files(&self.path("run/events"));
        assert!(events.len() <= 3, "{:?}", events.keys());
        assert_eq!(events.values().filter(|bytes| !bytes.is_empty()).count(), 1);
        let steps = self.curve();
        assert!(steps.is_sorted_by(|a, b| a < b), "{steps:?}");
        for model in RunFolder::new(self.path("run")).checkpoint_models().unwrap() {
            assert!(steps.contains(&Model::load(&model).unwrap().card().games), "{}: {steps:?}", model.display());
        }
    }

    /// The steps of one curve. This reads the few fields that it needs from the bytes, apart from Tavola's own code.
    pub fn curve(&self) -> Vec<u64> {
        const TAG: &[u8] = b"self_play/steps_per_game";
        let bytes: Vec<u8> = files(&self.path("run/events")).into_values().flatten().collect();
        let mut rest = &bytes[..];
        let mut steps = Vec::new();
        while let Some(length) = rest.first_chunk().map(|length| u64::from_le_bytes(*length) as usize) {
            let event = &rest[12..][..length];
            if event.windows(TAG.len()).any(|window| window == TAG) {
                // The time takes nine bytes. The step follows its field's number, in groups of seven bits.
                let groups = event[10..].split_inclusive(|byte| *byte < 0x80).next().unwrap();
                steps.push(groups.iter().rev().fold(0, |step, byte| step << 7 | u64::from(byte & 0x7f)));
            }
            rest = &rest[length + 16..];
        }
        steps
    }
}
