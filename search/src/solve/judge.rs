//! From a table or a search to the value under the rules as played: with the turns that are left, and the positions
//! that have occurred.

use tavola_env::{Action, EndgameBudget, Outcome, Player, Position};

use super::proof::{Prover, Question};
use super::table::{Table, Values};
use super::{Method, NEVER, Refusal, Solution, endgame, go_on, turns_left};
use crate::Stop;

/// With dice, steps whose values differ by less than this are equally good.
const TIE: f64 = 1e-9;

/// The search deepens a turn at a time up to this horizon, and from there by doubling.
const SHORT: u32 = 8;

/// What one position of the search's budget is worth to a game's own endgame solver, in its nanoseconds.
const NODE_COST: u64 = 100;

/// That solver is not tried where it typically needs more than so many times its budget.
const LONG_SHOT: u64 = 4;

pub struct Judge<'a> {
    /// If there is one, it covers the position.
    pub table: Option<&'a Table>,
    pub prover: &'a mut Prover,
    pub stop: Stop<'a>,
}

/// A forced win, in from `least` to `most` turns.
struct Win {
    winner: Player,
    least: u32,
    most: u32,
}

impl Judge<'_> {
    pub fn solve(&mut self, position: &Position) -> Result<Solution, Refusal> {
        let found = self.in_place_of_search(position, |budget| endgame::solve(position, budget))?;
        let mut solution = found.map_or_else(|| self.solve_by_rules(position), Ok)?;
        if position.outcome().is_some() {
            solution.margin = position.margin();
        } else if solution.margin.is_none() {
            solution.margin = self.by_endgame(position, |budget| endgame::margin(position, budget))?;
        }
        Ok(solution)
    }

    /// The same as [`Judge::by_endgame`], unless there is a table to ask.
    fn in_place_of_search<T>(
        &mut self,
        position: &Position,
        ask: impl FnOnce(&mut EndgameBudget) -> Option<T>,
    ) -> Result<Option<T>, Refusal> {
        if self.table.is_some() { Ok(None) } else { self.by_endgame(position, ask) }
    }

    /// The answer of the game's own solver, if it has one within the budget. A little is kept back for the general
    /// search, which may still find a short win.
    fn by_endgame<T>(
        &mut self,
        position: &Position,
        ask: impl FnOnce(&mut EndgameBudget) -> Option<T>,
    ) -> Result<Option<T>, Refusal> {
        let granted = (self.prover.nodes_left as u64).saturating_mul(NODE_COST) / 16 * 15;
        if position.endgame_cost().is_none_or(|cost| cost / LONG_SHOT > granted) {
            return Ok(None);
        }
        let mut budget = EndgameBudget::new(granted, self.stop);
        let answer = ask(&mut budget);
        self.prover.nodes_left -= ((granted - budget.left()) / NODE_COST) as usize;
        if answer.is_none() {
            go_on(self.stop)?;
        }
        Ok(answer)
    }

    /// All but the margin.
    pub fn solve_by_rules(&mut self, position: &Position) -> Result<Solution, Refusal> {
        let (method, positions) = match self.table {
            None => (Method::Search, None),
            Some(Table { values: Values::Distances { .. }, hashes }) => (Method::Retrograde, Some(hashes.len())),
            Some(Table { hashes, .. }) => (Method::ValueIteration, Some(hashes.len())),
        };
        if let Some(value) = self.table.and_then(|table| table.expectation(position)) {
            return Ok(Solution { value, outcome: None, turns: None, margin: None, method, positions });
        }
        let win = self.shortest_win(position)?;
        let outcome = win.as_ref().map_or(Outcome::Draw, |win| Outcome::Win(win.winner));
        let turns = win.map(|win| win.most);
        Ok(Solution { value: worth(outcome), outcome: Some(outcome), turns, margin: None, method, positions })
    }

    /// The value of each legal step for `mover`.
    pub fn values(&mut self, position: &Position, mover: Player) -> Result<Vec<(Action, f64)>, Refusal> {
        if let Some(values) = self.in_place_of_search(position, |budget| endgame::values(position, mover, budget))? {
            return Ok(values);
        }
        let sign = worth(Outcome::Win(mover));
        // Adding 0 turns −0 into 0.
        children(position).map(|(action, child)| Ok((action, sign * self.value(&child)? + 0.0))).collect()
    }

    pub fn margins(&mut self, position: &Position, mover: Player) -> Result<Option<Vec<(Action, i32)>>, Refusal> {
        self.by_endgame(position, |budget| endgame::margins(position, mover, budget))
    }

    pub fn best(&mut self, position: &Position, mover: Player) -> Result<(Vec<Action>, Solution), Refusal> {
        // The margin must not use up a budget that would do for the result alone.
        let by_margin = |budget: &mut EndgameBudget| endgame::best_by_margin(position, mover, budget);
        let if_cheap =
            |budget: &mut EndgameBudget| endgame::has_cheap_margin(position, budget).then(|| by_margin(budget))?;
        if let Some(best) = self.by_endgame(position, if_cheap)? {
            return Ok(best);
        }
        let by_result = self.best_by_result(position, mover)?;
        Ok(self.by_endgame(position, by_margin)?.unwrap_or(by_result))
    }

    /// The steps that win soonest, keep the draw, or lose latest; or with dice, those of the highest value.
    pub fn best_by_result(&mut self, position: &Position, mover: Player) -> Result<(Vec<Action>, Solution), Refusal> {
        if let Some(best) = self.in_place_of_search(position, |budget| endgame::best(position, budget))? {
            return Ok(best);
        }
        let solution = self.solve_by_rules(position)?;
        let Some(outcome) = solution.outcome else {
            let mut values = self.values(position, mover)?;
            let highest = values.iter().fold(-1.0, |highest, &(_, value)| value.max(highest));
            values.retain(|&(_, value)| value > highest - TIE);
            return Ok((values.into_iter().map(|(action, _)| action).collect(), solution));
        };
        let mut best = Vec::new();
        for (action, child) in children(position) {
            let turns = solution.turns.map_or(NEVER, |turns| turns - (child.turns() - position.turns()));
            let is_best = match outcome {
                Outcome::Win(winner) if winner == mover => self.bound(&child, winner, turns)? <= turns,
                Outcome::Win(winner) => turns == 0 || self.bound(&child, winner, turns - 1)? >= turns,
                Outcome::Draw => self.any_win(&child, &[mover.other()])?.is_none(),
            };
            best.extend(is_best.then_some(action));
        }
        Ok((best, solution))
    }

    fn value(&mut self, position: &Position) -> Result<f64, Refusal> {
        let expected = self.table.and_then(|table| table.expectation(position));
        match position.outcome().map(worth).or(expected) {
            Some(value) => Ok(value),
            None => Ok(self.any_win(position, &Player::BOTH)?.map_or(0.0, |win| worth(Outcome::Win(win.winner)))),
        }
    }

    fn shortest_win(&mut self, position: &Position) -> Result<Option<Win>, Refusal> {
        let Some(mut win) = self.any_win(position, &Player::BOTH)? else { return Ok(None) };
        while win.least < win.most {
            match self.bound(position, win.winner, win.most - 1)? {
                sooner if sooner < win.most => win.most = sooner,
                _ => break,
            }
        }
        Ok(Some(win))
    }

    /// Looks ever further ahead, until one of `players` has a win or none can have.
    fn any_win(&mut self, position: &Position, players: &[Player]) -> Result<Option<Win>, Refusal> {
        let mut open: Vec<Win> = players.iter().map(|&winner| Win { winner, least: 0, most: NEVER }).collect();
        let mut horizon = 0;
        while let Some(least) = open.iter().map(|win| win.least).min() {
            horizon = least.max(if horizon < SHORT { horizon + 1 } else { 2 * horizon });
            // A win by the score is the dearest to look for, so every shorter one comes first.
            let left = turns_left(position);
            horizon = horizon.min(if least < left { left - 1 } else { left });
            for win in open.iter_mut().filter(|win| win.least <= horizon) {
                match self.bound(position, win.winner, horizon)? {
                    most if most <= horizon => return Ok(Some(Win { most, ..*win })),
                    least => win.least = least,
                }
            }
            open.retain(|win| win.least != NEVER);
        }
        Ok(None)
    }

    /// The bound, as [`super::proof`] has it, on a win for `winner` within `horizon` turns.
    fn bound(&mut self, position: &Position, winner: Player, horizon: u32) -> Result<u32, Refusal> {
        if let Some(outcome) = position.outcome() {
            return Ok(if outcome == Outcome::Win(winner) { 0 } else { NEVER });
        }
        let left = turns_left(position);
        if !position.rules().limits().by_score || self.table.is_some_and(|table| !table.limit_can_give_a_win()) {
            let bound = self.outright(position, winner, horizon.min(left))?;
            return Ok(if bound > left { NEVER } else { bound });
        }
        let bound = self.outright(position, winner, horizon.min(left - 1))?.min(left);
        if bound < left || horizon < left {
            return Ok(bound);
        }
        let wins = self.prover.bound(position, (winner, Question::ByTheLimit), left, None, self.stop)? <= left;
        Ok(if wins { left } else { NEVER })
    }

    fn outright(&mut self, position: &Position, winner: Player, horizon: u32) -> Result<u32, Refusal> {
        let states = position.states();
        let past = position.history();
        let limits = position.rules().limits();
        // Repetition can only spoil a win, so the table's distance is the least that one can take.
        let distance = self.table.and_then(|table| table.distance(states.canonical_key(0), winner));
        let mut bound = distance.unwrap_or(1);
        let repeated = || (1..past.len()).any(|at| past[..at].contains(&past[at]));
        if bound <= horizon && (distance.is_none() || repeated()) {
            bound = self.prover.bound(position, (winner, Question::Outright), horizon, self.table, self.stop)?;
        }
        if bound <= horizon && limits.repetition && (limits.by_score || !states.repeats_exactly(0)) {
            bound =
                self.prover.bound(position, (winner, Question::OutrightWithTwins), horizon, self.table, self.stop)?;
        }
        Ok(bound)
    }
}

pub fn worth(outcome: Outcome) -> f64 {
    outcome.value_for(Player::Zero).0.into()
}

pub fn children(position: &Position) -> impl Iterator<Item = (Action, Position)> {
    position.legal().into_iter().map(|action| {
        let mut child = position.clone();
        child.play(action);
        (action, child)
    })
}
