//! An experiment: variants of the settings are trained for equal time from several seeds, and then rated together at
//! equal thinking time.

mod design;
mod findings;
mod folder;

use std::sync::Arc;
use std::time::Duration;

use tavola_arena::{Agent, Fixture, Ladder, Stop};
use tavola_env::Error;
use tavola_models::Model;
use tavola_search::Budget;

use crate::{Report, stage};
use design::Variant;
pub use design::{CompareOptions, Experiment};
pub use findings::{CurvePoint, Findings, VariantResult};
use folder::Folder;

/// Each run is rated at these parts of its time.
const STAGES: [f64; 4] = [0.125, 0.25, 0.5, 1.0];

/// What an experiment tells its caller.
pub enum News<'a> {
    Notice(String),
    Training { variant: &'a str, seed: u64, left: Duration },
    Rating { games: u64, wanted: u64 },
}

type Tell<'a> = &'a (dyn Fn(News) + Sync);
/// One variant's agents: for each stage, one from each seed.
type Team = Vec<Vec<Agent>>;

impl Experiment {
    /// Does what is left of it, on the current rayon pool. A `stop` saves it, and it then has no findings unless it had
    /// come as far as rating.
    pub fn run(&self, stop: Stop, tell: Tell) -> Result<Findings, Error> {
        let notify = |notice| tell(News::Notice(notice));
        let folder = Folder::open(self, &notify)?;
        notify(format!("The experiment is kept in {}.", folder.path().display()));
        let mut findings = Findings::new(self, folder.path());
        self.train(&folder, stop, tell)?;
        if !stop() {
            let teams: Vec<Team> = self.variants.iter().map(|it| self.team(&folder, it)).collect::<Result<_, _>>()?;
            let mut ladder = Ladder::open(&folder.ladder(), self.rules(), self.seeds.start, notify)?;
            let watch = |games| tell(News::Rating { games, wanted: self.games });
            findings.games = ladder.play_fixtures(fixtures(&teams), self.games, stop, watch)?;
            findings.judge(self, &teams, &ladder);
        }
        findings.interrupted = stop();
        if findings.interrupted {
            findings.winner = None;
        }
        if !findings.variants.is_empty() {
            tavola_store::write(&folder.plot(), findings.svg().as_bytes())?;
        }
        Ok(findings)
    }

    /// The runs take turns, so that a machine whose speed drifts favours none of them.
    fn train(&self, folder: &Folder, stop: Stop, tell: Tell) -> Result<(), Error> {
        let runs = self.seeds.clone().flat_map(|seed| self.variants.iter().map(move |variant| (variant, seed)));
        let notify = |notice| tell(News::Notice(notice));
        let mut legs = Vec::new();
        for (stage, (variant, seed)) in (0..STAGES.len()).flat_map(|stage| runs.clone().map(move |run| (stage, run))) {
            if !stage::is_kept(&folder.model(variant, seed, stage), &notify)? {
                legs.push((stage, (variant, seed)));
            }
        }
        let length =
            |stage: usize| self.age_at(stage) - stage.checked_sub(1).map_or(Duration::ZERO, |s| self.age_at(s));
        let mut left: Duration = legs.iter().map(|&(stage, _)| length(stage)).sum();
        for (stage, (variant, seed)) in legs {
            left -= length(stage);
            let report = |report| match report {
                Report::Notice(notice) => tell(News::Notice(notice)),
                Report::Round { elapsed, .. } => {
                    tell(News::Training {
                        variant: &variant.name,
                        seed,
                        left: left + length(stage).saturating_sub(elapsed),
                    });
                }
                Report::Checkpoint(_) => {}
            };
            let request = variant.request.for_run(folder.run(variant, seed), seed);
            stage::reach(&request, self.age_at(stage), &folder.model(variant, seed, stage), stop, &report)
                .map_err(|error| error_in(&variant.name, error))?;
            if stop() {
                break;
            }
        }
        Ok(())
    }

    fn age_at(&self, stage: usize) -> Duration {
        self.time.mul_f64(STAGES[stage])
    }

    fn team(&self, folder: &Folder, variant: &Variant) -> Result<Team, Error> {
        let agent = |stage: usize, seed: u64| {
            let name = format!("{}, seed {seed}, stage {}", variant.name, stage + 1);
            let model = Arc::new(Model::load(&folder.model(variant, seed, stage))?);
            Ok(Agent::from_model(name, model, Budget::Time(self.thinking)))
        };
        (0..STAGES.len()).map(|stage| self.seeds.clone().map(|seed| agent(stage, seed)).collect()).collect()
    }
}

fn error_in(variant: &str, error: Error) -> Error {
    match error {
        Error::Failure(problem) => Error::Failure(format!("in the variant `{variant}`, {problem}")),
        error => error,
    }
}

/// Half the games are between the variants' last models, which decide the winner. The rest tie each stage to the next,
/// in its own run and in another.
fn fixtures(teams: &[Team]) -> Vec<Fixture> {
    let mut last = Vec::new();
    let mut earlier = Vec::new();
    for (number, team) in teams.iter().enumerate() {
        let next_team = &teams[(number + 1) % teams.len()];
        let own = &team[STAGES.len() - 1];
        for (seed, agent) in own.iter().enumerate() {
            let next_seed = (seed + 1) % own.len();
            for other in &teams[number + 1..] {
                last.extend([seed, next_seed].map(|rival| [agent, &other[STAGES.len() - 1][rival]]));
            }
            for stage in 1..STAGES.len() {
                let rivals = [&team[stage][seed], &next_team[stage][next_seed]];
                earlier.extend(rivals.map(|rival| [&team[stage - 1][seed], rival]));
            }
        }
    }
    let halves = [last, earlier].into_iter().flat_map(|couples| {
        let weight = (couples.len() as f64).recip();
        couples.into_iter().map(move |agents| Fixture { agents: agents.map(Agent::clone), weight })
    });
    halves.collect()
}
