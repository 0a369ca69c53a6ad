//! Value iteration, for games with dice. Sweep number t gives the exact values with t turns left.

use std::ops::RangeInclusive;

use tavola_env::{Actor, Player};

use super::graph::{ENDS, Graph};
use super::{Refusal, go_on_after};
use crate::Stop;

/// One sweep's values stand for another's if none can differ by more than this.
const TOLERANCE: f64 = 1e-7;

/// The turns that a game without a limit is taken to have left, in judging what further sweeps could change.
const ENDLESS: u32 = 100_000;

/// Player 0's expected result at each node.
#[derive(Debug, PartialEq)]
pub struct Expectations {
    /// The numbers of turns left for which `last` holds.
    pub steady: RangeInclusive<u32>,
    pub last: Vec<f64>,
    /// The values with one turn less than the most.
    pub before: Vec<f64>,
}

impl Expectations {
    pub fn with_turns_left(&self, left: u32) -> Option<&[f64]> {
        if self.steady.contains(&left) {
            return Some(&self.last);
        }
        (left == self.steady.end() - 1).then_some(&self.before)
    }
}

/// The values with `left` turns to go. Gives up after following `most` edges.
pub fn expectations(graph: &Graph, left: u32, most: usize, stop: Stop) -> Result<Expectations, Refusal> {
    let order = later_steps_first(graph, stop)?;
    let mut last: Vec<f64> = graph.at_limit.iter().map(|end| end.value_for(Player::Zero).0.into()).collect();
    let mut before = last.clone();
    let mut changes = Vec::new();
    let mut drift = 0.0;
    for sweep in 1..=left {
        if sweep as usize * graph.edges.all.len() > most {
            return Err(Refusal::TooLarge);
        }
        std::mem::swap(&mut last, &mut before);
        let mut change: f64 = 0.0;
        for (done, &node) in order.iter().enumerate() {
            go_on_after(done, stop)?;
            let edges = graph.edges.of(node).iter();
            let values = edges.map(|edge| if edge.ends_turn() { before[edge.node()] } else { last[edge.node()] });
            last[node] = match graph.actors[node] {
                Actor::Player(Player::Zero) => values.fold(-1.0, f64::max),
                Actor::Player(Player::One) => values.fold(1.0, f64::min),
                _ => values.zip(&graph.odds[graph.edges.range(node)]).map(|(value, odds)| value * odds).sum(),
            };
            change = change.max((last[node] - before[node]).abs());
        }
        changes.push(change);
        // No sweep changes a value by more than the one before did.
        drift = change * f64::from((left - sweep).min(ENDLESS));
        if drift < TOLERANCE / 100.0 {
            break;
        }
    }
    while changes.len() > 1
        && let Some(change) = changes.pop_if(|change| drift + *change < TOLERANCE)
    {
        drift += change;
    }
    Ok(Expectations { steady: changes.len() as u32..=left, last, before })
}

/// The states, each after all that can follow it within the same turn.
fn later_steps_first(graph: &Graph, stop: Stop) -> Result<Vec<usize>, Refusal> {
    let within_turn = |node| graph.edges.of(node).iter().filter(|edge| !edge.ends_turn()).map(|edge| edge.node());
    let mut parents = vec![0u32; graph.len()];
    (0..graph.len()).flat_map(within_turn).for_each(|child| parents[child] += 1);
    let mut order: Vec<usize> = (ENDS.len()..graph.len()).filter(|&node| parents[node] == 0).collect();
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        go_on_after(done, stop)?;
        for child in within_turn(node) {
            parents[child] -= 1;
            if parents[child] == 0 {
                order.push(child);
            }
        }
        done += 1;
    }
    order.reverse();
    let whole = order.len() + ENDS.len() == graph.len();
    whole.then_some(order).ok_or(Refusal::Unsupported("one of its turns can go on for ever"))
}
