//! The balance of rules, for a terminal.

use tavola_arena::report::{aligned, span};

use super::first_steps::FirstChoice;
use super::{Balance, BalanceStage, Fairness, FirstStep, SideResults};

/// How many of the best first steps are named, and of the worst.
const NAMED_STEPS: usize = 4;
/// From this share on, draws or the turn limit are worth a remark.
const MANY: f64 = 0.25;

impl Balance {
    pub fn text(&self) -> String {
        let mut parts: Vec<String> = self.specs.iter().map(Fairness::text).collect();
        if self.specs.len() > 1 {
            let rows = self.specs.iter().map(|one| (one.name.clone(), &one.results));
            parts.extend([table("rules", "player 0", rows), self.comparison()]);
        }
        parts.push(match self.specs.is_empty() {
            true => "Stopped before any rules were judged.".into(),
            false => "Intervals are 95%. Steps are the median, with the quartiles.".into(),
        });
        parts.join("\n\n")
    }

    fn comparison(&self) -> String {
        let bias = |one: &&Fairness| (one.results.first_side_score - 0.5).abs();
        let nearest = self.specs.iter().min_by(|a, b| bias(a).total_cmp(&bias(b))).expect("there are several");
        let name = &nearest.name;
        let mut text = match self.fairest {
            Some(_) => format!("The fairest is {name}."),
            None if self.interrupted => format!("Of those that were judged, the nearest to even is {name}."),
            None if self.specs.iter().all(|one| one.exact) => {
                format!("None is fairer than {name}, and one is as fair.")
            }
            None => format!("None is clearly the fairest. The nearest to even is {name}."),
        };
        if nearest.results.draws >= MANY {
            text += &format!(" But {}% of its games are drawn.", per_cent(nearest.results.draws));
        }
        let estimated = || self.specs.iter().filter(|one| !one.exact);
        if estimated().any(|one| one.from_zoo) && estimated().any(|one| !one.from_zoo) {
            text += " Only some began from the zoo, so the others were judged by weaker play.";
        }
        if self.specs.iter().any(|one| !one.settled) {
            text += " Stronger play may change this, as not all have settled.";
        }
        text
    }
}

impl Fairness {
    fn text(&self) -> String {
        let rows = self.trend.iter().map(|stage| (stage.label(self.from_zoo), &stage.results));
        let mut lines =
            vec![format!("{}\n", self.name), table("play", &self.sides[0], rows), String::new(), self.verdict()];
        lines.extend(self.doubt.iter().map(|doubt| format!("This has not settled: {doubt}. Give it more minutes.")));
        if self.results.cut_off >= MANY {
            lines.push(format!(
                "The turn limit ends {}% of the games, so it is part of the result.",
                per_cent(self.results.cut_off)
            ));
        }
        if !self.first_steps.is_empty() {
            lines.push(format!("{}: {}.", self.first_steps_heading, best_and_worst(&self.first_steps)));
        }
        lines.push(format!("The picture is {}.", self.picture.display()));
        lines.join("\n")
    }

    pub(super) fn verdict(&self) -> String {
        let SideResults { first_side_score: score, low, high, .. } = self.results;
        let [zero, one] = &self.sides;
        match score {
            1.0 if self.exact => format!("It is solved: with best play, player 0 ({zero}) wins."),
            0.0 if self.exact => format!("It is solved: with best play, player 1 ({one}) wins."),
            0.5 if self.exact => "It is solved: with best play, it is even.".into(),
            _ if self.exact => {
                format!("It is solved: with best play, player 0 ({zero}) expects {:.2}%.", 100.0 * score)
            }
            _ => {
                let [first, second] =
                    [with_interval(score, low, high), with_interval(1.0 - score, 1.0 - high, 1.0 - low)];
                let settled = if self.settled { " The last three stages agree." } else { "" };
                format!("{zero}: {first}. {one}: {second}.{settled}")
            }
        }
    }
}

impl BalanceStage {
    pub(super) fn label(&self, from_zoo: bool) -> String {
        match self.seconds.zip(self.sims) {
            Some((seconds, sims)) => {
                let trained = span((seconds * 10.0).round() / 10.0);
                format!("{}{trained}, {sims} sims", if from_zoo { "zoo + " } else { "" })
            }
            None => self.agent.into(),
        }
    }
}

pub fn first_steps_heading(choice: &FirstChoice) -> String {
    let side =
        choice.position.actor().player().map_or("nobody", |mover| choice.position.scene().sides[mover.index()].name);
    let after = if choice.after.is_empty() { String::new() } else { format!(" after {}", choice.after.join(" ")) };
    let judge = if choice.is_exact { "the solver" } else { "the search" };
    format!("What {side} can expect of each first step{after}, by {judge}")
}

pub fn best_and_worst(steps: &[FirstStep]) -> String {
    let list = |steps: &[FirstStep]| {
        steps
            .iter()
            .map(|FirstStep { step, score }| format!("{step} {}%", per_cent(*score)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    if steps.len() <= 2 * NAMED_STEPS {
        return list(steps);
    }
    format!("{}, … {}", list(&steps[..NAMED_STEPS]), list(&steps[steps.len() - NAMED_STEPS..]))
}

fn table<'a>(what: &str, side: &str, rows: impl Iterator<Item = (String, &'a SideResults)>) -> String {
    let heading = [what, side, "draws", "cut off", "steps", "games", "distinct"].map(String::from).to_vec();
    let rows = rows.map(|(name, results)| {
        let SideResults { first_side_score, low, high, draws, cut_off, length, games, distinct, .. } = *results;
        let [shorter, median, longer] = length;
        let score = with_interval(first_side_score, low, high);
        let length = format!("{median} ({shorter} to {longer})");
        vec![
            name,
            score,
            per_cent(draws) + "%",
            per_cent(cut_off) + "%",
            length,
            games.to_string(),
            distinct.to_string(),
        ]
    });
    aligned(&[heading].into_iter().chain(rows).collect::<Vec<_>>(), Some(0))
}

fn with_interval(share: f64, low: f64, high: f64) -> String {
    if low == high {
        return format!("{}%, solved", (1e4 * share).round() / 100.0);
    }
    let [share, low, high] = [share, low, high].map(per_cent);
    format!("{share}% ({low} to {high})")
}

fn per_cent(share: f64) -> String {
    format!("{:.0}", 100.0 * share)
}
