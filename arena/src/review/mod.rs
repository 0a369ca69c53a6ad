//! A whole game, judged step by step.

mod judgement;

use rayon::prelude::*;
use serde::Serialize;
use tavola_env::{Actor, Error, InputError, Note, Outcome, Player, Position, Record, Rng, derive_seed};
use tavola_search::{Budget, Solver};

pub use judgement::{Judge, Judgement};

use crate::report::percent;
use crate::{Agent, Stop};

/// A network's, unless it names its own.
const BUDGET: Budget = Budget::Sims(2000);
/// A step that keeps the result, and gives away so much of the final margin, is an inaccuracy.
const MARGIN_WORTH_A_MARK: i32 = 4;

/// How much a step gave away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mark {
    /// A tenth of a win or more, or some of the final margin.
    Inaccuracy,
    /// A fifth of a win.
    Mistake,
    /// Three tenths.
    Blunder,
}

impl Mark {
    /// The gravest first, each with the least loss that earns it. A whole win is 2.
    pub(crate) const ALL: [(Mark, f32); 3] = [(Mark::Blunder, 0.6), (Mark::Mistake, 0.4), (Mark::Inaccuracy, 0.2)];

    pub(crate) fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }
}

/// What a review says of one step.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReviewedStep {
    pub step: String,
    pub actor: Actor,
    /// The step that the judge would make. Chance has none.
    pub best: Option<String>,
    /// Of the position before the step, from −1 to 1, for the player who makes it. For chance's, it is player 0's.
    pub value: f32,
    /// How much of `value` the step gave away, from 0 to 2.
    pub loss: f32,
    pub mark: Option<Mark>,
    /// `best`, and the best play that was found after it.
    pub line: Vec<String>,
    /// Whether `value` and `loss` are what perfect play gives.
    pub exact: bool,
    /// The player's final lead with perfect play before the step, and how much of it the step gave away.
    pub margin: Option<i32>,
    pub margin_loss: Option<i32>,
}

impl ReviewedStep {
    /// From the judgements of the positions before and after it.
    #[doc(hidden)]
    pub fn of(position: &Position, step: &str, [before, after]: [&Judgement; 2]) -> ReviewedStep {
        let actor = position.actor();
        let mover = actor.player().unwrap_or(Player::Zero);
        // Adding 0 turns −0 into 0.
        let [value, left] = [before, after].map(|judgement| judgement.value.handed(Player::Zero, mover).0 + 0.0);
        let [margin, margin_left] =
            [before, after].map(|judgement| judgement.margin.map(|lead| [lead, -lead][mover.index()]));
        let margin_loss = margin.zip(margin_left).map(|(margin, left)| margin - left);
        let exact = before.proven && after.proven;
        let could_err = before.best.as_ref().is_some_and(|best| best != step) && before.sure && after.sure;
        let loss = if could_err { (value - left).max(0.0) } else { 0.0 };
        let by_margin = margin_loss.filter(|&lost| lost >= MARGIN_WORTH_A_MARK).map(|_| Mark::Inaccuracy);
        let mark = Mark::ALL.into_iter().find(|&(_, least)| loss >= least).map(|(mark, _)| mark).or(by_margin);
        let line_of = |judgement: &Judgement| {
            judgement
                .moves
                .iter()
                .find(|first| Some(&first.step) == judgement.best.as_ref())
                .map(|first| first.line.clone())
        };
        let (best, line) = match exact && loss == 0.0 && margin_loss == margin.map(|_| 0) {
            true => (Some(step.into()), [vec![step.into()], line_of(after).unwrap_or_default()].concat()),
            false => (before.best.clone(), line_of(before).unwrap_or_else(|| before.best.iter().cloned().collect())),
        };
        ReviewedStep { step: step.into(), actor, best, value, loss, mark, line, exact, margin, margin_loss }
    }

    /// What it cost, in words.
    pub(crate) fn cost(&self) -> String {
        let left = self.value - self.loss;
        let result = |value: f32| ["a loss", "a draw", "a win"][(value + 1.0).round() as usize];
        let chances = |value: f32| percent(Some(f64::from(1.0 + value) / 2.0));
        match self.margin.zip(self.margin_loss) {
            Some((margin, lost)) => format!("from {margin:+} to {:+}", margin - lost),
            None if self.exact => format!("from {} to {}", result(self.value), result(left)),
            None => format!("from {} to {}", chances(self.value), chances(left)),
        }
    }
}

/// A judgement of every step of a game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    pub spec: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<[String; 2]>,
    pub steps: Vec<ReviewedStep>,
    /// Player 0's value before each step, and after the last.
    pub values: Vec<f32>,
    pub result: Option<Outcome>,
    pub reason: Option<String>,
    /// The judge.
    pub agent: String,
}

impl Review {
    /// Judges the positions side by side, on the current rayon pool. `table` is a solver that has the game's.
    #[doc(hidden)]
    pub fn of(record: &Record, agent: &Agent, table: Option<Solver>, seed: u64, stop: Stop) -> Result<Review, Error> {
        let agent = as_judge(agent, record)?;
        let mut positions: Vec<Position> = record.course().map(|(position, _)| position).collect();
        positions.push(record.end().clone());
        let skipped = record.tokens().len() - record.steps().len();
        let judge = |player: &mut crate::AgentPlayer, index: usize| {
            // Between two throws there is nothing to judge.
            let is_wanted =
                positions[index.saturating_sub(1)..=index].iter().any(|position| position.actor() != Actor::Chance);
            if !is_wanted && index + 1 < positions.len() {
                return Ok(None);
            }
            let think = &mut |position: &Position, steps: &[String], _, rng: &mut Rng| {
                Ok((player.think(position, steps, rng, stop)?, true))
            };
            let rng = &mut Rng::with_seed(derive_seed(seed, index as u64));
            let judged = Judge { think, solves: true, table: table.clone(), stop }.judge(
                &positions[index],
                &record.tokens()[..skipped + index],
                rng,
            );
            judged.map(Some).map_err(|forfeit| player.error(forfeit))
        };
        let indices = (0..positions.len()).into_par_iter().with_min_len(crate::least_share(agent.rules()));
        let judged: Vec<_> = indices.map_init(|| agent.player(), judge).collect::<Result<_, _>>()?;
        if stop() {
            return Err(Error::Failure("the review was stopped".into()));
        }
        let at = |index: usize| judged[index..].iter().flatten().next().expect("the last position is judged");
        let steps =
            record.steps().iter().zip(&positions).enumerate().map(|(index, (step, position))| match position.actor() {
                Actor::Chance => ReviewedStep {
                    best: None,
                    line: Vec::new(),
                    loss: 0.0,
                    mark: None,
                    exact: false,
                    ..ReviewedStep::of(position, step, [at(index); 2])
                },
                _ => ReviewedStep::of(position, step, [at(index), at(index + 1)]),
            });
        Ok(Review {
            spec: record.rules().spec().to_string(),
            start: record.start_text(),
            players: record.players().cloned(),
            steps: steps.collect(),
            values: (0..positions.len()).map(|index| at(index).value.0 + 0.0).collect(),
            result: record.result(),
            reason: record.reason(),
            agent: agent.name().into(),
        })
    }

    /// The record that was reviewed, with each mark, its cost and the better line.
    pub fn annotated(&self, record: &Record, format: tavola_env::Format) -> Result<String, InputError> {
        let note = |step: &ReviewedStep| {
            let text = format!("{}; better is {}", step.cost(), step.line.join(" "));
            step.mark.map(|mark| Note { sign: mark.sign(), text })
        };
        format.write_with(record, &self.steps.iter().map(note).collect::<Vec<_>>())
    }
}

fn as_judge(agent: &Agent, record: &Record) -> Result<Agent, InputError> {
    let name = InputError::quote(agent.name());
    if agent.rules().spec() != record.rules().spec() {
        return Err(InputError::new(format!(
            "the agent {name} plays {}, not {}",
            agent.rules().spec(),
            record.rules().spec()
        )));
    }
    if !agent.takes_a_budget() && !agent.is_perfect() {
        return Err(InputError::new(format!(
            "the agent {name} gives steps but no values; review with a network, `mcts` or `perfect`"
        )));
    }
    let takes_default = agent.model().is_some() && agent.own_budget().is_none();
    Ok(if takes_default { agent.clone().with_budget(BUDGET) } else { agent.clone() })
}
