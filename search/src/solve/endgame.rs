//! The solver's questions, put to a game's own endgame solver. Every answer is `None` once the budget is spent.

use tavola_env::{Action, EndgameBudget, Goal, Outcome, Player, Position};

use super::judge::{children, worth};
use super::{Method, Solution};

/// The margin of a position is all but sure to take less than this many times the typical cost of its outcome.
const MARGIN_FACTOR: u64 = 100;

pub fn has_cheap_margin(position: &Position, budget: &EndgameBudget) -> bool {
    position.endgame_cost().is_some_and(|cost| cost < budget.left() / MARGIN_FACTOR)
}

pub fn solve(position: &Position, budget: &mut EndgameBudget) -> Option<Solution> {
    // The margin gives the outcome too, but must not use up a budget that would do for the outcome alone.
    let margin = if has_cheap_margin(position, budget) { margin(position, budget) } else { None };
    let outcome = margin.map(|margin| Outcome::by_score([margin, 0])).or_else(|| outcome(position, budget))?;
    Some(Solution { margin, ..solution(position, outcome, budget)? })
}

pub fn values(position: &Position, mover: Player, budget: &mut EndgameBudget) -> Option<Vec<(Action, f64)>> {
    // Adding 0 turns −0 into 0.
    let value = |outcome: Outcome| f64::from(outcome.value_for(mover).0) + 0.0;
    children(position).map(|(action, child)| Some((action, value(outcome(&child, budget)?)))).collect()
}

pub fn best(position: &Position, budget: &mut EndgameBudget) -> Option<(Vec<Action>, Solution)> {
    let result = outcome(position, budget)?;
    let whole = solution(position, result, budget)?;
    let is_lost = matches!(result, Outcome::Win(winner) if position.actor() != winner.into());
    let mut best = Vec::new();
    for (action, child) in children(position) {
        if is_lost || outcome(&child, budget)? == result {
            let taken = child.turns() - position.turns();
            let turns = solution(&child, result, budget)?.turns.map(|turns| turns + taken);
            best.extend((turns == whole.turns).then_some(action));
        }
    }
    Some((best, whole))
}

/// Also `None` if the game has no margin.
pub fn margin(position: &Position, budget: &mut EndgameBudget) -> Option<i32> {
    let at_end = position.outcome().and_then(|_| position.margin());
    at_end.or_else(|| Some(position.solve_endgame_for(Goal::Margin, budget)?.0))
}

/// The final lead of `mover` after each step.
pub fn margins(position: &Position, mover: Player, budget: &mut EndgameBudget) -> Option<Vec<(Action, i32)>> {
    let sign = worth(Outcome::Win(mover)) as i32;
    children(position).map(|(action, child)| Some((action, sign * margin(&child, budget)?))).collect()
}

pub fn best_by_margin(
    position: &Position,
    mover: Player,
    budget: &mut EndgameBudget,
) -> Option<(Vec<Action>, Solution)> {
    let margins = margins(position, mover, budget)?;
    let highest = margins.iter().map(|&(_, margin)| margin).max()?;
    let best = margins.into_iter().filter(|&(_, margin)| margin == highest).map(|(action, _)| action).collect();
    let margin = highest * worth(Outcome::Win(mover)) as i32;
    let outcome = Outcome::by_score([margin, 0]);
    let (value, method) = (worth(outcome), Method::Search);
    Some((best, Solution { value, outcome: Some(outcome), turns: None, margin: Some(margin), method, positions: None }))
}

fn outcome(position: &Position, budget: &mut EndgameBudget) -> Option<Outcome> {
    position.outcome().or_else(|| Some(Outcome::by_score([position.solve_endgame_for(Goal::Outcome, budget)?.0, 0])))
}

/// The solution, but for the margin, of a position whose outcome is known.
fn solution(position: &Position, outcome: Outcome, budget: &mut EndgameBudget) -> Option<Solution> {
    let turns = match outcome {
        Outcome::Draw => None,
        Outcome::Win(_) if position.outcome().is_some() => Some(0),
        Outcome::Win(winner) => Some(position.solve_endgame_for(Goal::Turns { winner }, budget)?.0 as u32),
    };
    let value = worth(outcome);
    Some(Solution { value, outcome: Some(outcome), turns, margin: None, method: Method::Search, positions: None })
}
