//! What has been found of the balance of rules, as data.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use tavola_arena::Tally;
use tavola_env::{Outcome, Player, Record};

use super::first_steps::FirstChoice;
use super::games::Games;

/// A change of less than this between stages does not count, however certain it is.
const SMALL_CHANGE: f64 = 0.05;
/// With a wider interval, or fewer different games, even a large change could go unseen.
const WIDEST: f64 = 0.2;
const FEWEST_DISTINCT: u64 = 20;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Balance {
    /// In the order given. Those that it was stopped before are left out.
    pub specs: Vec<Fairness>,
    /// The `name` of the one that is nearer to an even score than each of the others, by their intervals.
    pub fairest: Option<String>,
    /// For each.
    pub seconds: f64,
    pub interrupted: bool,
}

/// How one set of rules goes under the strongest play that was reached.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fairness {
    pub spec: String,
    /// The spec, with any position or steps that the games start from.
    pub name: String,
    /// What player 0 and player 1 are called.
    pub sides: [String; 2],
    /// Those of the last stage.
    #[serde(flatten)]
    pub results: SideResults,
    /// Whether the solver has given the score.
    pub exact: bool,
    /// Whether it has, or else the last three stages agree. If not, `doubt` says why.
    pub settled: bool,
    pub doubt: Option<String>,
    pub from_zoo: bool,
    /// From the weakest play to the strongest.
    pub trend: Vec<BalanceStage>,
    /// Each step of the first choice that a player has, the best first; and the throws and forced steps before it.
    pub first_steps: Vec<FirstStep>,
    pub first_steps_after: Vec<String>,
    /// It has the run. Beside the picture are these figures, and the last stage's games.
    pub folder: PathBuf,
    pub picture: PathBuf,
    #[serde(skip)]
    pub(super) board: (String, [f32; 2]),
    #[serde(skip)]
    pub(super) first_steps_heading: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BalanceStage {
    /// `random`, `network` or `perfect`.
    pub agent: &'static str,
    /// A network's training, and its simulations for a step.
    pub seconds: Option<f64>,
    pub sims: Option<u32>,
    #[serde(flatten)]
    pub results: SideResults,
}

/// Games of an agent against itself. Shares are from 0 to 1, and intervals are 95%.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SideResults {
    /// Player 0's share of the points.
    pub first_side_score: f64,
    pub low: f64,
    pub high: f64,
    pub draws: f64,
    pub draws_low: f64,
    pub draws_high: f64,
    /// The share that the turn limit ended.
    pub cut_off: f64,
    /// The lower quartile, the median and the upper quartile of their steps.
    pub length: [usize; 3],
    pub games: u64,
    /// How many of them differ.
    pub distinct: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FirstStep {
    pub step: String,
    /// What the player who makes it can expect.
    pub score: f64,
}

impl Balance {
    pub(super) fn new(specs: Vec<Fairness>, time: Duration, interrupted: bool) -> Balance {
        let beats = |one: &Fairness, other: &Fairness| one.results.bias()[1] < other.results.bias()[0];
        let is_fairest = |one: &&Fairness| specs.iter().all(|other| std::ptr::eq(*one, other) || beats(one, other));
        let fairest = specs.iter().find(is_fairest).filter(|_| specs.len() > 1 && !interrupted);
        Balance { fairest: fairest.map(|one| one.name.clone()), specs, seconds: time.as_secs_f64(), interrupted }
    }
}

impl Fairness {
    pub(super) fn new(
        start: &Record,
        trend: Vec<BalanceStage>,
        exact_score: Option<f64>,
        choice: FirstChoice,
        from_zoo: bool,
        picture: PathBuf,
    ) -> Fairness {
        let results = trend.last().expect("there is a stage").results;
        let (results, exact) =
            (exact_score.map_or(results, |score| results.with_exact_score(score)), exact_score.is_some());
        let trained: Vec<_> = trend.iter().filter(|stage| stage.sims.is_some()).map(|stage| stage.results).collect();
        let doubt = if exact { None } else { doubt(&trained) };
        let first_steps_heading = super::text::first_steps_heading(&choice);
        Fairness {
            spec: start.rules().spec().to_string(),
            name: start.to_string(),
            sides: start.end().scene().sides.map(|side| side.name.into()),
            results,
            exact,
            settled: doubt.is_none(),
            doubt,
            from_zoo,
            trend,
            board: super::picture::board(&choice, &first_steps_heading),
            first_steps_heading,
            first_steps: choice.steps,
            first_steps_after: choice.after,
            folder: picture.parent().expect("it is in the folder").into(),
            picture,
        }
    }
}

/// Why the last of these results may not hold under stronger play, if there is a sign of that.
fn doubt(trend: &[SideResults]) -> Option<String> {
    let [.., first, second, last] = trend else { return Some("there are too few stages to tell".into()) };
    let moved =
        |name: &str, from: f64, to: f64| format!("{name} has moved from {:.0}% to {:.0}%", 100.0 * from, 100.0 * to);
    for (name, measure) in
        [("the score", SideResults::score as fn(&_) -> _), ("the share of draws", SideResults::drawn)]
    {
        for earlier in [second, first] {
            let [from, to] = [earlier, last].map(measure);
            let [below, above] = if from[0] < to[0] { [from, to] } else { [to, from] };
            if above[0] - below[0] > SMALL_CHANGE.max((below[2] - below[0]).hypot(above[0] - above[1])) {
                return Some(moved(name, from[0], to[0]));
            }
        }
        // A drift may be within the noise at every stage.
        let shares: Vec<f64> = trend.iter().map(|results| measure(results)[0]).collect();
        let [from, to] = [shares[0], measure(last)[0]];
        let goes_on = shares.is_sorted_by(|one, next| (next - one) * (to - from) > 0.0);
        if goes_on && (to - measure(first)[0]).abs() > SMALL_CHANGE {
            return Some(moved(name, from, to));
        }
    }
    match [last, second, first].into_iter().find(|results| results.high - results.low > WIDEST) {
        Some(SideResults { games, .. }) => Some(format!("a stage of {games} games has too few to tell")),
        None => (last.distinct < FEWEST_DISTINCT).then(|| format!("only {} of the games differ", last.distinct)),
    }
}

impl BalanceStage {
    pub(super) fn new(agent: &'static str, network: Option<(f64, u32)>, results: SideResults) -> BalanceStage {
        let (seconds, sims) = network.unzip();
        BalanceStage { agent, seconds, sims, results }
    }
}

impl SideResults {
    pub(super) fn of(games: &Games) -> SideResults {
        let Games(games) = games;
        let count = |outcome| games.iter().filter(|game| game.outcome == outcome).count() as u64;
        let mut lengths: Vec<usize> = games.iter().map(|game| game.steps.len()).collect();
        lengths.sort_unstable();
        SideResults {
            cut_off: games.iter().filter(|game| game.is_cut_off).count() as f64 / games.len() as f64,
            length: [1, 2, 3].map(|quarters| lengths[lengths.len() * quarters / 4]),
            distinct: games.iter().map(|game| &game.steps).collect::<HashSet<_>>().len() as u64,
            ..SideResults::of_counts([Outcome::Win(Player::One), Outcome::Draw, Outcome::Win(Player::Zero)].map(count))
        }
    }

    fn of_counts(results @ [losses, draws, wins]: [u64; 3]) -> SideResults {
        let games = losses + draws + wins;
        let [low, high] = Tally::interval_of(results);
        let [draws_low, draws_high] = Tally::interval_of([losses + wins, 0, draws]);
        SideResults {
            first_side_score: (wins as f64 + draws as f64 / 2.0) / games as f64,
            low,
            high,
            draws: draws as f64 / games as f64,
            draws_low,
            draws_high,
            cut_off: 0.0,
            length: [0; 3],
            games,
            distinct: games,
        }
    }

    pub(super) fn with_exact_score(self, score: f64) -> SideResults {
        SideResults { first_side_score: score, low: score, high: score, ..self }
    }

    /// The score, and the ends of its interval.
    pub(super) fn score(&self) -> [f64; 3] {
        [self.first_side_score, self.low, self.high]
    }

    pub(super) fn drawn(&self) -> [f64; 3] {
        [self.draws, self.draws_low, self.draws_high]
    }

    /// The least and the most that the score may be from even.
    pub(super) fn bias(&self) -> [f64; 2] {
        [(self.low - 0.5).max(0.5 - self.high).max(0.0), (self.high - 0.5).max(0.5 - self.low)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trend_has_settled_only_if_enough_different_games_show_no_change() {
        let doubt_of = |counts: [[u64; 3]; 3]| doubt(&counts.map(SideResults::of_counts));
        assert_eq!(doubt_of([[90, 0, 110], [100, 0, 100], [95, 0, 105]]), None);
        assert_eq!(doubt_of([[5200, 0, 4800], [5000, 0, 5000], [4800, 0, 5200]]), None);
        let moved = |text: &str| Some(text.to_string());
        assert_eq!(doubt_of([[76, 0, 124], [120, 0, 80], [130, 0, 70]]), moved("the score has moved from 62% to 35%"));
        let more_draws = [[80, 40, 80], [80, 40, 80], [40, 120, 40]];
        assert_eq!(doubt_of(more_draws), moved("the share of draws has moved from 20% to 60%"));
        assert_eq!(doubt_of([[10, 0, 10]; 3]), moved("a stage of 20 games has too few to tell"));
        assert_eq!(
            doubt_of([[4, 0, 4], [100, 0, 100], [100, 0, 100]]),
            moved("a stage of 8 games has too few to tell")
        );
        assert_eq!(doubt_of([[120, 0, 80], [112, 0, 88], [104, 0, 96]]), moved("the score has moved from 40% to 48%"));
        let alike = SideResults { distinct: 3, ..SideResults::of_counts([0, 0, 200]) };
        assert_eq!(doubt(&[alike; 3]), moved("only 3 of the games differ"));
    }
}
