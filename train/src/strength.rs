//! Strength while training: each checkpoint gets a quick place on the run's ladder, and the last a closer look.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tavola_arena::{Agent, Ladder, Rating, RunFolder, Stop, StopCondition};
use tavola_env::{Error, Rules};
use tavola_models::Model;
use tavola_search::Budget;

use crate::{Assessment, Gain, Strength};

/// However quick the games, so that the ladder's files stay small: for a checkpoint, and for each part of an assessment.
const QUICK_GAMES: u64 = 128;
const CLOSE_GAMES: u64 = 512;
/// About so many earlier checkpoints play again when a run goes on.
const RECALLED: usize = 16;

/// A larger network is slower, so only equal time shows whether a run has gained. This little buys many games.
pub const EQUAL_TIME: Budget = Budget::Time(Duration::from_millis(1));

pub struct Rater {
    ladder: Ladder,
    /// The matches at equal time, which are on no scale with `random`.
    matches: Ladder,
    run: RunFolder,
}

impl Rater {
    /// Opens the run's ladder, on which its rated checkpoints can then play again.
    pub fn open(run: &RunFolder, rules: &Rules, seed: u64, notify: &dyn Fn(String)) -> Result<Rater, Error> {
        let mut ladder = Ladder::open(&run.ladder(), rules, seed, notify)?;
        let files = run.checkpoint_models()?;
        let stride = files.len() / RECALLED + 1;
        let is_recalled = |&(place, file): &(usize, &PathBuf)| place % stride == 0 || ladder.has_bridge(&name_of(file));
        let recalled: Vec<_> = files.iter().enumerate().filter(is_recalled).collect();
        for checkpoint in recalled.into_iter().filter_map(|(_, file)| Some(agent(name_of(file), load(file, rules)?))) {
            if ladder.rating_of(&checkpoint).is_some() {
                ladder.enter_checkpoint(checkpoint);
            }
        }
        let matches = Ladder::open(&run.matches(), rules, seed, notify)?;
        Ok(Rater { ladder, matches, run: run.clone() })
    }

    /// Takes about `time`, on the current rayon pool.
    pub fn rate(&mut self, number: u64, model: Model, time: Duration, stop: Stop) -> Result<Option<Strength>, Error> {
        let checkpoint = agent(format!("{number:06}"), model);
        self.ladder.rate(checkpoint.clone(), within(QUICK_GAMES, time), stop)?;
        Ok(self.ladder.rating_of(&checkpoint).map(strength))
    }

    /// Rates a checkpoint more closely, and plays it at equal time against the run at half its age and against the
    /// zoo. With no time, it gives what the stored games say.
    pub fn assess(&mut self, number: u64, model: Model, time: Duration, stop: Stop) -> Result<Assessment, Error> {
        let deadline = Instant::now() + time;
        let mut files = self.run.checkpoint_models()?;
        files.retain(|file| name_of(file).parse().is_ok_and(|earlier: u64| earlier < number));
        let earlier = checkpoint_near(&files, model.rules(), model.card().seconds / 2.0).map(|(file, model)| {
            let since = model.card().seconds;
            (agent(name_of(file), model), since)
        });
        let zoo = Model::from_zoo(model.rules()).and_then(|zoo| zoo.for_rules(model.rules()));
        let zoo = zoo.ok().map(|zoo| agent("zoo".into(), zoo));
        let checkpoint = agent(format!("{number:06}"), model);
        // Each part gets an equal slice of what those before it have left.
        let mut parts = 1 + u32::from(earlier.is_some()) + u32::from(zoo.is_some());
        let mut slice = || {
            let time = deadline.saturating_duration_since(Instant::now()) / parts;
            parts -= 1;
            within(CLOSE_GAMES, time)
        };
        self.ladder.rate(checkpoint.clone(), slice(), stop)?;
        let timed = |agent: &Agent| agent.clone().with_budget(EQUAL_TIME);
        for opponent in zoo.iter().chain(earlier.iter().map(|(earlier, _)| earlier)) {
            self.matches.challenge(timed(&checkpoint), timed(opponent), slice(), stop)?;
        }
        let against = |opponent: &Agent| self.matches.comparison(&timed(&checkpoint), &timed(opponent));
        Ok(Assessment {
            strength: self.ladder.rating_of(&checkpoint).map(strength),
            gain: earlier.and_then(|(earlier, since)| Some(Gain { since, comparison: against(&earlier)? })),
            zoo: zoo.as_ref().and_then(against),
        })
    }

    pub fn save(&mut self) -> Result<(), Error> {
        self.ladder.save().and(self.matches.save())
    }
}

/// Of a run's checkpoints, the one that was trained for about so many seconds.
pub fn checkpoint_near<'a>(files: &'a [PathBuf], rules: &Rules, seconds: f64) -> Option<(&'a Path, Model)> {
    let later = files.partition_point(|file| load(file, rules).is_some_and(|model| model.card().seconds < seconds));
    let either_side = files.iter().skip(later.saturating_sub(1)).take(2);
    let distance = |model: &Model| (model.card().seconds - seconds).abs();
    let loaded = either_side.filter_map(|file| Some((file.as_path(), load(file, rules)?)));
    loaded.min_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1)))
}

/// A checkpoint that cannot be read only makes one opponent fewer.
fn load(file: &Path, rules: &Rules) -> Option<Model> {
    Model::load(file).ok().filter(|model| model.rules().spec() == rules.spec())
}

fn name_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn agent(name: String, model: Model) -> Agent {
    Agent::from_model(name, Arc::new(model), Ladder::CHECKPOINT_BUDGET)
}

fn within(games: u64, time: Duration) -> StopCondition {
    StopCondition { games: Some(games), time: Some(time) }
}

fn strength(Rating { elo, low, high, .. }: Rating) -> Strength {
    Strength { elo, low, high }
}
