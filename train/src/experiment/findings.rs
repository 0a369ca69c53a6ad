//! What an experiment has found, as data, as a table and as a plot.

use std::path::{Path, PathBuf};

use serde::Serialize;
use tavola_arena::report::{self, Curve, Plot, Point, span};
use tavola_arena::{Estimate, Ladder};

use super::{Experiment, STAGES, Team};

/// Every Elo is a mean over the seeds, against the first variant at the end of its training.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Findings {
    pub spec: String,
    /// In the order given. It is empty if the experiment was stopped before it could rate them.
    pub variants: Vec<VariantResult>,
    /// The variant that is stronger than each of the others, by the intervals of those differences.
    pub winner: Option<String>,
    pub seeds: u64,
    /// Of training, for each run.
    pub seconds: f64,
    /// The thinking time for a step, and the number of the games that rate.
    pub ms: u64,
    pub games: u64,
    pub folder: PathBuf,
    pub interrupted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct VariantResult {
    pub name: String,
    /// At the end of training.
    #[serde(flatten)]
    pub elo: Estimate,
    pub curve: Vec<CurvePoint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CurvePoint {
    pub seconds: f64,
    #[serde(flatten)]
    pub elo: Estimate,
}

impl Findings {
    pub(super) fn new(experiment: &Experiment, folder: &Path) -> Findings {
        Findings {
            spec: experiment.rules().spec().to_string(),
            variants: Vec::new(),
            winner: None,
            seeds: experiment.seeds.end - experiment.seeds.start,
            seconds: experiment.time.as_secs_f64(),
            ms: experiment.thinking.as_millis() as u64,
            games: 0,
            folder: folder.into(),
            interrupted: false,
        }
    }

    pub(super) fn judge(&mut self, experiment: &Experiment, teams: &[Team], ladder: &Ladder) {
        let end = STAGES.len() - 1;
        let results = experiment.variants.iter().zip(teams).map(|(variant, team)| {
            let point = |stage: usize| {
                let elo = ladder.difference([&team[stage], &teams[0][end]])?;
                Some(CurvePoint { seconds: experiment.age_at(stage).as_secs_f64(), elo })
            };
            let curve: Vec<CurvePoint> = (0..=end).map(point).collect::<Option<_>>()?;
            Some(VariantResult { name: variant.name.clone(), elo: curve[end].elo, curve })
        });
        self.variants = results.collect::<Option<_>>().unwrap_or_default();
        let beats = |one: usize, other: usize| {
            one == other || ladder.difference([&teams[one][end], &teams[other][end]]).is_some_and(|gap| gap.low > 0.0)
        };
        let winner = (0..teams.len()).find(|&one| (0..teams.len()).all(|other| beats(one, other)));
        self.winner = winner.filter(|_| self.can_have_a_winner()).map(|winner| self.variants[winner].name.clone());
    }

    /// One seed cannot tell a better variant from a luckier run.
    fn can_have_a_winner(&self) -> bool {
        self.seeds > 1 && self.variants.len() > 1
    }

    pub fn table(&self) -> String {
        let Some(first) = self.variants.first() else { return "Stopped before the runs were rated.".into() };
        let headings = first.curve.iter().map(|point| format!("after {}", span(point.seconds)));
        let mut rows = vec![["variant".into()].into_iter().chain(headings).collect::<Vec<String>>()];
        rows.extend(self.variants.iter().map(|VariantResult { name, curve, .. }| {
            [name.clone()].into_iter().chain(curve.iter().map(|point| point.elo.to_string())).collect()
        }));
        let verdict = match &self.winner {
            Some(winner) => format!("The winner is {winner}."),
            None if self.interrupted => "It was stopped, so these are the ratings so far.".into(),
            None if self.can_have_a_winner() => "No variant is clearly the best. More seeds or games may tell.".into(),
            None if self.seeds > 1 => "There is no other variant to compare it with.".into(),
            None => "With one seed the intervals leave out the luck of training, so there is no winner.".into(),
        };
        format!("{}\n{}\n\n{}\n\n{verdict}", self.title(), self.caption(), report::aligned(&rows, Some(0)))
    }

    pub fn svg(&self) -> String {
        let curves = self.variants.iter().map(|VariantResult { name, curve, .. }| {
            let point = |&CurvePoint { seconds, elo }: &CurvePoint| Point { name: name.clone(), seconds, elo };
            Curve { name: name.clone(), points: curve.iter().map(point).collect() }
        });
        let (title, caption) = (self.title(), self.caption());
        Plot { title, caption, measure: "Elo", curves: curves.collect(), levels: Vec::new() }.svg()
    }

    fn title(&self) -> String {
        format!("{}, {} {}", self.spec, self.seeds, if self.seeds == 1 { "seed" } else { "seeds" })
    }

    fn caption(&self) -> String {
        let Findings { games, ms, .. } = self;
        format!("Elo against the first variant at its end, with 95% intervals, from {games} games at {ms} ms a step")
    }
}
