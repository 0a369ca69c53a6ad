//! Where an experiment keeps what. `docs/formats.md` describes it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tavola_arena::RunFolder;
use tavola_env::{Error, InputError, OptionName};
use tavola_models::Kernels;
use tavola_store::Lock;

use super::design::{Experiment, Variant};
use crate::stage::{folder_name, set_aside};

pub const CONDITIONS: &str = "experiment.toml";
const VERSION: u32 = 1;

/// What all the runs of a folder have in common. Variants, seeds and games may be added later.
#[derive(PartialEq, Serialize, Deserialize)]
struct Conditions {
    version: u32,
    /// The release and its kernels, either of which changes what a minute of training gives.
    trainer: String,
    spec: String,
    seconds: f64,
    threads: usize,
    device: String,
    /// The checksum of the weights that the runs start from.
    start: Option<u32>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// An experiment's folder, which this process holds.
pub struct Folder {
    path: PathBuf,
    ms: u128,
    _lock: Lock,
}

impl Folder {
    pub fn open(experiment: &Experiment, notify: &dyn Fn(String)) -> Result<Folder, Error> {
        let start = experiment.variants[0].request.start.as_ref();
        let conditions = Conditions {
            version: VERSION,
            trainer: format!("Tavola {} with {} kernels", env!("CARGO_PKG_VERSION"), Kernels::best().name()),
            spec: experiment.rules().spec().to_string(),
            seconds: experiment.time.as_secs_f64(),
            threads: rayon::current_num_threads(),
            device: experiment.device.clone(),
            start: start.map(|start| crc32fast::hash(start.model.weight_bytes())),
        };
        let text = toml::to_string(&conditions).expect("every condition is a TOML value");
        let path = experiment.out.clone().unwrap_or_else(|| {
            let name = folder_name(experiment.rules().spec().entry().name, &text);
            Path::new(RunFolder::PARENT).join("compare").join(name)
        });
        let file = path.join(CONDITIONS);
        let refusal = |problem: String| {
            let fix = |out: &_| format!("{problem}; give a new or empty folder with {out}");
            Error::from(InputError::naming(OptionName::with("out", "FOLDER"), fix).at(path.display()))
        };
        if path.exists() && !file.exists() {
            let names = tavola_store::names(&path)?;
            let is_ours = names.iter().any(|name| name.starts_with(&format!("_{CONDITIONS}")));
            if let Some(name) =
                names.iter().find(|name| !is_ours && !name.starts_with('.') && !tavola_store::is_partial(name))
            {
                return Err(refusal(format!("it is not an experiment, and holds {}", InputError::quote(name))));
            }
        }
        tavola_store::create_folder(&path)?;
        let lock = Lock::take(&path)?;
        if file.exists() {
            let stored = tavola_store::read_text(&file, 1 << 20)?;
            match (toml::from_str::<Versioned>(&stored), toml::from_str::<Conditions>(&stored)) {
                (Ok(Versioned { version }), _) if version != VERSION => {
                    return Err(refusal(format!("it has format version {version}, and this release reads {VERSION}")));
                }
                (_, Ok(stored)) if stored == conditions => {}
                (_, Ok(stored)) => return Err(refusal(stored.difference_from(&conditions))),
                (_, Err(_)) => set_aside(&file, notify)?,
            }
        }
        if !file.exists() {
            tavola_store::write(&file, text.as_bytes())?;
        }
        Ok(Folder { path, ms: experiment.thinking.as_millis(), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn run(&self, variant: &Variant, seed: u64) -> PathBuf {
        self.of_variant(variant).join(format!("seed-{seed}"))
    }

    /// The run's model at the end of a stage. It exists once that stage is done.
    pub fn model(&self, variant: &Variant, seed: u64, stage: usize) -> PathBuf {
        self.of_variant(variant).join(format!("seed-{seed}-stage-{}.safetensors", stage + 1))
    }

    pub fn ladder(&self) -> PathBuf {
        self.path.join(format!("ladder-{}ms", self.ms))
    }

    pub fn plot(&self) -> PathBuf {
        self.path.join("curves.svg")
    }

    /// The same name stands for other settings once the config under it has been edited.
    fn of_variant(&self, variant: &Variant) -> PathBuf {
        self.path.join(folder_name(&variant.name, &(variant.name.clone() + &variant.config.to_toml())))
    }
}

impl Conditions {
    fn difference_from(&self, wanted: &Conditions) -> String {
        let Conditions { version: _, trainer, spec, seconds, threads, device, start } = self;
        let [trainer_text, spec_text, device_text] = [trainer, spec, device].map(|text| InputError::quote(text));
        let differences = [
            (*trainer != wanted.trainer, format!("was trained by {trainer_text}")),
            (*spec != wanted.spec, format!("is of {spec_text}")),
            (*seconds != wanted.seconds, format!("trains each run for {} minutes", seconds / 60.0)),
            (*threads != wanted.threads, format!("trains on {threads} threads")),
            (*device != wanted.device, format!("trains on the device {device_text}")),
            (*start != wanted.start, "starts its runs from other weights".into()),
        ];
        let found = differences.into_iter().filter_map(|(differs, text)| differs.then_some(text));
        format!("the experiment that is here {}", found.collect::<Vec<_>>().join(" and "))
    }
}
