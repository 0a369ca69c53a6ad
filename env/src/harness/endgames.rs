//! A game's own endgame solver, held to plain minimax through its rules.

use super::Verdict;
use crate::{Action, EndgameBudget, Goal, Outcome, Player, Position};

/// Minimax is tried where the solver expects to take at most so many nanoseconds.
const MOST_COST: u64 = 10_000;
/// It is given up after so many positions.
const MOST_POSITIONS: usize = 20_000;
/// A win is worth this, less the turns that the game has taken.
const WIN: i32 = 1 << 30;

/// What best play gives player 0, when it is for the margin and when it is for a quick win.
#[derive(Clone, Copy)]
struct Worth {
    margin: i32,
    win: i32,
}

impl Worth {
    fn of(self, goal: Goal, position: &Position) -> i32 {
        match goal {
            Goal::Outcome => self.win.signum(),
            Goal::Margin => self.margin,
            Goal::Turns { .. } => WIN - self.win.abs() - position.turns() as i32,
        }
    }
}

pub fn check(position: &Position) -> Verdict {
    if let (Some(outcome), Some(margin)) = (position.outcome(), position.margin()) {
        ensure!(Outcome::by_score([margin, 0]) == outcome, "the `margin` is {margin}, but the outcome {outcome:?}");
    }
    if position.endgame_cost().is_none_or(|cost| cost > MOST_COST) {
        return Ok(());
    }
    let Some(steps) = each_step(position, &mut { MOST_POSITIONS }) else { return Ok(()) };
    let best = best_of(position, &steps);
    let turns = match Outcome::by_score([best.win, 0]) {
        Outcome::Win(winner) => Some(Goal::Turns { winner }),
        Outcome::Draw => None,
    };
    for goal in [Some(Goal::Outcome), position.margin().map(|_| Goal::Margin), turns].into_iter().flatten() {
        let solve = |cost| position.solve_endgame_for(goal, &mut EndgameBudget::new(cost, &|| false));
        let (value, action) = solve(u64::MAX).ok_or(format!("`solve_endgame` has no answer for {goal:?}"))?;
        let truth = best.of(goal, position);
        ensure!(value == truth, "`solve_endgame` gives {value} for {goal:?}, but minimax gives {truth}");
        let attains = |worth: Worth| worth.of(goal, position) == truth && worth.win.signum() == best.win.signum();
        ensure!(
            steps.iter().any(|&(step, worth)| step == action && attains(worth)),
            "`solve_endgame` gives action {action} for {goal:?}, which does not attain {truth}"
        );
        ensure!(solve(0).is_none(), "`solve_endgame` answers for {goal:?} with no budget; it must `spend`");
    }
    Ok(())
}

fn each_step(position: &Position, positions_left: &mut usize) -> Option<Vec<(Action, Worth)>> {
    let worth = |action| {
        *positions_left = positions_left.checked_sub(1)?;
        let mut child = position.clone();
        child.play(action);
        let Some(outcome) = child.outcome() else {
            return Some((action, best_of(&child, &each_step(&child, positions_left)?)));
        };
        let win = outcome.value_for(Player::Zero).0 as i32 * (WIN - child.turns() as i32);
        Some((action, Worth { margin: child.margin().unwrap_or(0), win }))
    };
    position.legal().into_iter().map(worth).collect()
}

fn best_of(position: &Position, steps: &[(Action, Worth)]) -> Worth {
    let better = if position.actor() == Player::Zero.into() { i32::max } else { i32::min };
    let both = |a: Worth, b: Worth| Worth { margin: better(a.margin, b.margin), win: better(a.win, b.win) };
    steps.iter().map(|&(_, worth)| worth).reduce(both).expect("a game that goes on has a step")
}
