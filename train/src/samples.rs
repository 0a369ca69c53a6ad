//! Games of self-play for a learner that is not Tavola's. They are kept sparse, and laid out as arrays on demand.

use std::path::Path;

use rayon::prelude::*;
use tavola_arena::{CheckpointFile, RunFolder, least_share};
use tavola_env::{Error, InputError, Mix, Record, Rules};

use crate::config::{Config, ConfigFile};
use crate::episode::{Episode, Sample};
use crate::replay::parquet;
use crate::run::LARGEST;

/// The most bytes that the arrays of one call may have.
const MOST_BYTES: usize = 4 << 30;

pub struct Samples {
    rules: Rules,
    /// Each with its number.
    games: Vec<(u64, Episode)>,
    /// For each game, the samples up to its end.
    ends: Vec<usize>,
    simulations: Option<u64>,
}

/// A row for each sample, in row-major order and in its mover's view.
#[derive(Default)]
pub struct SampleArrays {
    pub observations: Vec<f32>,
    pub masks: Vec<bool>,
    pub policies: Vec<f32>,
    /// The target, and how the game ended.
    pub values: Vec<f32>,
    pub results: Vec<f32>,
    pub players: Vec<i8>,
    pub games: Vec<i64>,
    pub plies: Vec<i32>,
}

impl Samples {
    pub(crate) fn new(rules: &Rules, games: Vec<(u64, Episode)>, simulations: Option<u64>) -> Samples {
        let ends = games.iter().scan(0, |end, (_, episode)| {
            *end += episode.samples.len();
            Some(*end)
        });
        Samples { rules: rules.clone(), ends: ends.collect(), games, simulations }
    }

    /// The games in a run's replay; of a mix, those of its first variant. The run may be training meanwhile.
    pub fn of_run(folder: &Path) -> Result<Samples, Error> {
        let run = RunFolder::new(folder);
        if !run.config().exists() {
            return Err(InputError::new("this is not a run; give a folder that training made")
                .at(folder.display())
                .into());
        }
        let file = ConfigFile::read(&run.config())?;
        let rules = file.rules.clone();
        let mix = Mix::new(&rules, &file.over(&Config::for_rules(&rules, 0))?.mix)?;
        let read = |number: u64| -> Result<Vec<(u64, Episode)>, Error> {
            let path = run.file(CheckpointFile::Replay, number);
            let bytes = match tavola_store::read(&path, LARGEST) {
                // It has left the window.
                Err(_) if !path.exists() => return Ok(Vec::new()),
                bytes => bytes?,
            };
            let fix = InputError::new("Training the run further sets a damaged file aside.");
            Ok(games_in(&mix, bytes).map_err(|error| error.at(path.display()).and(fix))?)
        };
        let numbers = run.numbers(CheckpointFile::Replay)?.into_par_iter().with_min_len(least_share(&rules));
        let files: Vec<_> = numbers.map(read).collect::<Result<_, _>>()?;
        Ok(Samples::new(&rules, files.into_iter().flatten().collect(), None))
    }

    /// All their games, numbered anew in this order.
    pub fn joined(parts: &[&Samples]) -> Result<Samples, InputError> {
        let first =
            parts.first().ok_or_else(|| InputError::new("there are no samples to join; give at least one set"))?;
        if let Some(other) = parts.iter().find(|part| part.rules.spec() != first.rules.spec()) {
            let [own, other] = [first, other].map(|part| part.rules.spec());
            return Err(InputError::new(format!("samples of {own} cannot be joined to those of {other}")));
        }
        let games = (0..).zip(parts.iter().flat_map(|part| &part.games).map(|(_, episode)| episode.clone()));
        Ok(Samples::new(&first.rules, games.collect(), parts.iter().map(|part| part.simulations).sum()))
    }

    /// A file of replay.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let games = self.games.iter().map(|(number, episode)| (*number, episode));
        parquet::write(&self.rules, games).map_err(|error| Error::Failure(format!("cannot encode the games: {error}")))
    }

    pub fn from_bytes(rules: &Rules, bytes: Vec<u8>, simulations: Option<u64>) -> Result<Samples, InputError> {
        Ok(Samples::new(rules, games_in(&rules.into(), bytes)?, simulations))
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn count(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// Those that made them, where that is known.
    pub fn simulations(&self) -> Option<u64> {
        self.simulations
    }

    /// Each game's number and record.
    pub fn records(&self) -> impl Iterator<Item = (u64, Record)> {
        self.games.iter().map(|(number, episode)| {
            let mut record = Record::of(&self.rules, &episode.start).expect("a game's start is possible");
            for &action in &episode.steps {
                record.push(&record.end().token(action)).expect("a game's steps are legal");
            }
            (*number, record)
        })
    }

    /// The samples with these numbers, each under the symmetry beside it.
    pub fn arrays(&self, rows: &[(usize, usize)]) -> Result<SampleArrays, InputError> {
        self.check(rows)?;
        let encoding = self.rules.encoding();
        let (size, actions) = (encoding.shape().iter().product::<usize>(), encoding.action_count());
        let mut arrays = SampleArrays {
            observations: vec![0.0; rows.len() * size],
            masks: vec![false; rows.len() * actions],
            policies: vec![0.0; rows.len() * actions],
            ..SampleArrays::default()
        };
        let mut features = Vec::new();
        for (row, &(index, symmetry)) in rows.iter().enumerate() {
            let (number, episode, sample) = self.find(index);
            let symmetry = encoding.relabelling(symmetry);
            features.clear();
            features.extend(episode.features_under(sample, symmetry));
            encoding.write_dense(&features, &mut arrays.observations[row * size..][..size]);
            for (action, probability) in episode.policy_under(sample, symmetry) {
                arrays.masks[row * actions + usize::from(action)] = true;
                arrays.policies[row * actions + usize::from(action)] = probability;
            }
            let [win, _, loss] = sample.targets.outcome;
            arrays.values.push(win - loss);
            arrays.results.push(episode.ending.map_or(0.0, |(outcome, _)| outcome.value_for(sample.mover).0));
            arrays.players.push(sample.mover.index() as i8);
            arrays.games.push(number as i64);
            arrays.plies.push(sample.ply as i32);
        }
        Ok(arrays)
    }

    fn check(&self, rows: &[(usize, usize)]) -> Result<(), InputError> {
        let encoding = self.rules.encoding();
        let (count, symmetries) = (self.count(), encoding.symmetry_count());
        let most = MOST_BYTES / (4 * encoding.shape().iter().product::<usize>() + 5 * encoding.action_count());
        let problem = match rows.iter().find(|&&(index, symmetry)| index >= count || symmetry >= symmetries) {
            Some(&(index, _)) if index >= count => format!("there are {count} samples, so there is no row {index}"),
            Some((_, symmetry)) => format!("the symmetries are 0 to {}, not {symmetry}", symmetries - 1),
            None if rows.len() > most => {
                format!("{} rows would take over {} GiB; take at most {most} at a time", rows.len(), MOST_BYTES >> 30)
            }
            None => return Ok(()),
        };
        Err(InputError::new(problem))
    }

    fn find(&self, index: usize) -> (u64, &Episode, &Sample) {
        let game = self.ends.partition_point(|&end| end <= index);
        let (number, episode) = &self.games[game];
        (*number, episode, &episode.samples[episode.samples.len() - (self.ends[game] - index)])
    }
}

fn games_in(mix: &Mix, bytes: Vec<u8>) -> Result<Vec<(u64, Episode)>, InputError> {
    let mut games = Vec::new();
    parquet::read(mix, bytes, |number, episode| games.extend((episode.variant == 0).then_some((number, episode))))
        .map_err(|error| InputError::new(format!("these games cannot be used: {error}.")))?;
    Ok(games)
}
