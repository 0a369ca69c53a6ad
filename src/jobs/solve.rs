//! The exact value of a position.

use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use tavola_arena::as_map;
use tavola_env::{Error, InputError, OptionName, Outcome, Record, Rules};
use tavola_search::{Solver, SolverBudget};

use super::{Monitor, tables};

/// How to solve. More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, Default)]
pub struct SolveOptions {
    /// Whether to find the value of each legal step too.
    pub each_step: bool,
    /// The gigabytes for building a table, by default 4. A search may look at more positions in proportion.
    pub budget: Option<f64>,
}

/// What a position is worth with best play on both sides.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// For player 0, from −1 to 1.
    pub value: f64,
    /// `None` if dice will decide.
    pub result: Option<Outcome>,
    /// The turns of both players that a win takes, when the winner hurries and the loser delays.
    pub turns: Option<u32>,
    /// Player 0's final lead when both sides play for it. `None` if the game has none, or it is beyond the budget.
    pub margin: Option<i32>,
    pub method: &'static str,
    /// The size of the table, if there is one.
    pub positions: Option<usize>,
    pub spec: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    pub steps: Vec<String>,
    /// If they were asked for: each legal step with its value for the player to move, the best first.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_map")]
    pub values: Vec<(String, f64)>,
    /// Beside those, each step's final lead for that player, where there is a `margin` and these are within the budget.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_map")]
    pub margins: Vec<(String, i32)>,
}

/// Solves the position where a record ends. The last game's table stays in memory, so a loop loads it once.
pub fn solve(record: &Record, options: &SolveOptions, monitor: Monitor) -> Result<Solution, Error> {
    with_solver(record.rules(), options.solver_budget()?, |solver| solve_with(solver, record, options, monitor))
}

pub(super) fn with_solver<T>(rules: &Rules, budget: SolverBudget, work: impl FnOnce(&mut Solver) -> T) -> T {
    static KEPT: Mutex<Option<(Solver, SolverBudget)>> = Mutex::new(None);
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let fitting = kept().take().filter(|(solver, own)| solver.rules().spec() == rules.spec() && *own == budget);
    let mut solver = fitting.map_or_else(|| Solver::new(rules, budget, tables()), |(solver, _)| solver);
    let result = work(&mut solver);
    *kept() = Some((solver, budget));
    result
}

fn solve_with(
    solver: &mut Solver,
    record: &Record,
    options: &SolveOptions,
    monitor: Monitor,
) -> Result<Solution, Error> {
    let position = record.end();
    let found = solver.solve(position, monitor.stop)?;
    let mut values = if options.each_step { solver.values(position, monitor.stop)? } else { Vec::new() };
    let has_margins = options.each_step && found.margin.is_some();
    let mut margins =
        if has_margins { solver.margins(position, monitor.stop)?.unwrap_or_default() } else { Vec::new() };
    margins.sort_by_key(|&(_, margin)| -margin);
    values.sort_by_key(|&(action, _)| margins.iter().position(|&(other, _)| other == action));
    values.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(Solution {
        value: found.value,
        result: found.outcome,
        turns: found.turns,
        margin: found.margin,
        method: found.method.name(),
        positions: found.positions,
        spec: record.rules().spec().to_string(),
        start: record.start_text(),
        steps: record.steps().to_vec(),
        margins: margins.into_iter().map(|(action, margin)| (position.token(action), margin)).collect(),
        values: values.into_iter().map(|(action, value)| (position.token(action), value)).collect(),
    })
}

impl SolveOptions {
    pub(crate) fn solver_budget(&self) -> Result<SolverBudget, InputError> {
        let gigabytes = self.budget.unwrap_or(SolverBudget::DEFAULT_GIGABYTES);
        OptionName::new("budget").check(Some(gigabytes), 0.001..=SolverBudget::MOST_GIGABYTES)?;
        Ok(SolverBudget::of_gigabytes(gigabytes))
    }
}
