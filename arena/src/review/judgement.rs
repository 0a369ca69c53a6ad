//! What any position is worth, as an agent and the solver see it.

use std::collections::BTreeMap;

use serde::Serialize;
use tavola_env::{Action, Actor, EndgameBudget, Goal, Outcome, Player, Position, Rng, Value};
use tavola_search::{Move, SearchResult, Solver, solve_late};

use crate::{AnalysedStep, Analysis, Forfeit, Stop};

/// Where chance has more steps than this, only some of them are judged.
const MOST_THROWS: usize = 6;
const MOST_MOVES: usize = 4;
/// The solver is asked where a result typically takes it no more nanoseconds than this. In Othello that is 19 empty cells.
const REACH: u64 = 25_000_000;
/// It gives up on a margin after so many times as long.
const MARGIN_PATIENCE: u64 = 60;
const LONGEST_LINE: usize = 20;

#[derive(Clone, Default, Serialize)]
pub struct Judgement {
    /// For player 0.
    pub(super) value: Value,
    /// Whether the search was long enough for the value to mean something.
    pub(super) sure: bool,
    pub(super) proven: bool,
    /// Player 0's final lead with best play, if that is known.
    pub(super) margin: Option<i32>,
    /// These are empty unless a player is to move.
    pub(super) best: Option<String>,
    /// The steps that the search cannot tell from `best`.
    rivals: Vec<String>,
    policy: BTreeMap<String, f32>,
    /// The best few, with values for the player to move.
    pub(super) moves: Vec<AnalysedStep>,
}

/// Searches a position in a share of the usual time, and says whether that was long enough to trust.
pub type Think<'a> = &'a mut dyn FnMut(&Position, &[String], f32, &mut Rng) -> Result<(SearchResult, bool), Forfeit>;

pub struct Judge<'a> {
    pub think: Think<'a>,
    /// Whether late positions are solved.
    pub solves: bool,
    /// A solver that has the whole game's table.
    pub table: Option<Solver>,
    pub stop: Stop<'a>,
}

/// The truth about a position in which a player is to move.
#[derive(Clone, Copy)]
struct Exact {
    value: Value,
    margin: Option<i32>,
    best: Action,
}

impl Judge<'_> {
    /// Where chance is to act, it averages over the throws, so that luck is never a mistake.
    pub fn judge(&mut self, position: &Position, steps: &[String], rng: &mut Rng) -> Result<Judgement, Forfeit> {
        match (position.outcome(), position.actor().player()) {
            (Some(outcome), _) => {
                let value = outcome.value_for(Player::Zero);
                Ok(Judgement { value, sure: true, proven: true, margin: position.margin(), ..Judgement::default() })
            }
            (None, Some(mover)) => self.judge_choice(position, mover, steps, 1.0, rng),
            (None, None) => self.judge_throws(position, steps, rng),
        }
    }

    fn judge_choice(
        &mut self,
        position: &Position,
        mover: Player,
        steps: &[String],
        share: f32,
        rng: &mut Rng,
    ) -> Result<Judgement, Forfeit> {
        let (mut result, sure) = (self.think)(position, steps, share, rng)?;
        let is_settled = result.is_proven && position.margin().is_none();
        let exact = (self.solves && !is_settled).then(|| self.exact(position)).flatten();
        if let Some(Exact { value, margin, best }) = exact {
            let value = value.handed(Player::Zero, mover);
            // Where every step loses alike, the search knows better which one resists.
            let best = if value.0 == -1.0 && margin.is_none() { result.best } else { best };
            let step = Move { is_proven: true, line: self.line(position, best), ..Move::unsearched(best, value, 1.0) };
            result = SearchResult { best, value, is_proven: true, moves: vec![step], rivals: Vec::new(), ..result };
        }
        let value = result.value.handed(mover, Player::Zero);
        let Analysis { best, rivals, policy, proven, mut moves, .. } = Analysis::of(position, result);
        moves.truncate(MOST_MOVES);
        let (margin, policy) = (exact.and_then(|exact| exact.margin), policy.into_iter().collect());
        Ok(Judgement { value, sure: sure || proven, proven, margin, best, rivals, policy, moves })
    }

    fn judge_throws(&mut self, position: &Position, steps: &[String], rng: &mut Rng) -> Result<Judgement, Forfeit> {
        let mut throws = position.legal();
        rng.shuffle(&mut throws);
        throws.truncate(MOST_THROWS);
        let share = 1.0 / throws.len() as f32;
        let (mut sum, mut weight, mut sure) = (0.0, 0.0, true);
        for throw in throws {
            let mut after = position.clone();
            let mut steps = steps.to_vec();
            let mut next = Some(throw);
            while let Some(throw) = next {
                steps.push(after.token(throw));
                after.play(throw);
                next = (after.actor() == Actor::Chance).then(|| after.random_action(rng, &mut Vec::new()));
            }
            let judgement = match after.actor().player() {
                Some(mover) => self.judge_choice(&after, mover, &steps, share, rng)?,
                None => self.judge(&after, &steps, rng)?,
            };
            let odds = position.odds(throw) as f32;
            sum += odds * judgement.value.0;
            weight += odds;
            sure &= judgement.sure;
        }
        Ok(Judgement { value: Value(sum / weight), sure, ..Judgement::default() })
    }

    fn exact(&mut self, position: &Position) -> Option<Exact> {
        position.actor().player()?;
        let budget = &mut EndgameBudget::new(MARGIN_PATIENCE * REACH, self.stop);
        let is_near = position.endgame_cost().is_some_and(|cost| cost <= REACH);
        if let Some((margin, best)) = is_near.then(|| position.solve_endgame_for(Goal::Margin, budget)).flatten() {
            return Some(Exact {
                value: Outcome::by_score([margin, 0]).value_for(Player::Zero),
                margin: Some(margin),
                best,
            });
        }
        // With dice, the agent's mean over the throws would be compared with an exact one.
        if let Some(table) = self.table.as_mut().filter(|_| position.rules().throws().is_empty()) {
            let (best, solution) = table.best(position, self.stop).ok()?;
            return Some(Exact { value: Value(solution.value as f32), margin: None, best: *best.first()? });
        }
        let (outcome, best) = solve_late(position, REACH as f32, self.stop)?;
        Some(Exact { value: outcome.value_for(Player::Zero), margin: None, best })
    }

    /// A step, and best play after it for as long as the solver knows it.
    fn line(&mut self, position: &Position, first: Action) -> Vec<String> {
        let mut position = position.clone();
        let mut line = Vec::new();
        let mut next = Some(first);
        while let Some(action) = next {
            line.push(position.token(action));
            position.play(action);
            next = (line.len() < LONGEST_LINE).then(|| self.exact(&position)).flatten().map(|exact| exact.best);
        }
        line
    }
}
