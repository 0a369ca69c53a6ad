//! Run folders, as a bystander sees them. They may be in training, so nothing here locks or writes.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde::Serialize;
use serde_json::{Value, json};
use tavola_arena::{Ladder, RunFolder, Standings};
use tavola_env::Spec;
use tavola_models::{Card, Model};

use crate::answers::RUN;
use crate::cache::Cache;

pub struct Runs {
    folder: PathBuf,
    /// By folder and the times of its last changes.
    read: Cache<(PathBuf, [Option<SystemTime>; 3]), Arc<Run>>,
}

#[derive(Default)]
pub struct Run {
    pub name: String,
    spec: Option<Spec>,
    training: Option<Card>,
    changed: Option<SystemTime>,
    checkpoints: Vec<Checkpoint>,
    standings: Option<Standings>,
    /// What could not be read.
    problems: Vec<String>,
}

#[derive(Serialize)]
struct Checkpoint {
    id: String,
    name: String,
}

impl Runs {
    pub fn new(folder: PathBuf) -> Runs {
        Runs { folder, read: Cache::new(2048) }
    }

    /// The most recently changed first.
    pub fn all(&self) -> Vec<Arc<Run>> {
        let read = self.folders().into_iter().map(|(name, folder)| {
            // Files are renamed into place, which touches their folder.
            let times = [folder.model(), folder.checkpoints(), folder.ladder()].map(|part| modified(&part));
            let read = || Ok::<_, Infallible>(Arc::new(Run { changed: times[0], ..Run::read(name, &folder) }));
            let Ok(run) = self.read.get_or_make((folder.path().into(), times), read);
            run
        });
        let mut runs: Vec<_> = read.collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.changed));
        runs
    }

    pub fn report(&self) -> Value {
        let runs: Value = self.all().iter().map(|run| run.report()).collect();
        json!({"folder": self.folder.to_string_lossy(), "runs": runs})
    }

    /// The file of the run or the checkpoint with this id.
    pub fn model(&self, id: &str) -> Option<PathBuf> {
        self.folders().into_iter().find_map(|(name, folder)| match id.strip_prefix(&run_id(&name))? {
            "" => Some(folder.model()),
            _ => folder.checkpoint_models().ok()?.into_iter().find(|file| Checkpoint::of(&name, file).id == id),
        })
    }

    fn folders(&self) -> Vec<(String, RunFolder)> {
        let is_run = |path: &PathBuf| {
            let run = RunFolder::new(path);
            run.has_begun() || run.model().is_file()
        };
        let paths: Vec<PathBuf> = match std::fs::read_dir(&self.folder) {
            Ok(_) if is_run(&self.folder) => self.folder.canonicalize().into_iter().collect(),
            Ok(entries) => entries.flatten().map(|entry| entry.path()).filter(is_run).collect(),
            Err(_) => Vec::new(),
        };
        paths
            .into_iter()
            .filter_map(|path| Some((path.file_name()?.to_string_lossy().into_owned(), RunFolder::new(path))))
            .collect()
    }
}

impl Run {
    fn read(name: String, folder: &RunFolder) -> Run {
        let mut problems = Vec::new();
        let mut note = |error: tavola_env::Error| problems.push(error.to_string());
        let model = folder.model();
        let ladder = folder.ladder();
        let model = model.exists().then(|| Model::load(&model).map_err(&mut note).ok()).flatten();
        let standings = ladder.is_dir().then(|| Ladder::read_standings(&ladder).map_err(&mut note).ok()?).flatten();
        let files = folder.checkpoint_models().map_err(&mut note).unwrap_or_default();
        // The run's own file leaves out the time, so that equal runs give equal files.
        let newest = files.last().and_then(|file| Model::load(file).ok());
        Run {
            spec: model.as_ref().map(|model| model.rules().spec().clone()),
            training: newest.or(model).map(|model| *model.card()),
            changed: None,
            checkpoints: files.iter().map(|file| Checkpoint::of(&name, file)).collect(),
            standings,
            problems,
            name,
        }
    }

    pub fn id(&self) -> String {
        run_id(&self.name)
    }

    pub fn game(&self) -> Option<&'static str> {
        self.spec.as_ref().map(|spec| spec.entry().name)
    }

    fn report(&self) -> Value {
        json!({
            "id": self.id(),
            "name": self.name,
            "spec": self.spec.as_ref().map(Spec::to_string),
            "training": self.training,
            "seconds_idle": self.changed.map(|changed| changed.elapsed().unwrap_or_default().as_secs()),
            "checkpoints": self.checkpoints,
            "ratings": self.standings.as_ref().map_or(&[][..], |standings| &standings.ratings),
            "warnings": self.standings.iter().flat_map(|s| &s.warnings).chain(&self.problems).collect::<Vec<_>>(),
        })
    }
}

impl Checkpoint {
    fn of(run: &str, file: &Path) -> Checkpoint {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Checkpoint { id: format!("{}/{name}", run_id(run)), name }
    }
}

fn run_id(name: &str) -> String {
    format!("{RUN}{name}")
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
