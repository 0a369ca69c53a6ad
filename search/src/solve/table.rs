//! The solved values of every state that can follow some position.

use tavola_env::{Actor, Outcome, Player, Position, StateKey};

use super::graph::{BYTES_PER_POSITION, ENDS, Graph};
use super::iteration::{self, Expectations};
use super::{NEVER, Refusal, go_on, retrograde, turns_left};
use crate::Stop;

/// Value iteration may follow so many edges for each byte of its budget.
const SWEEPING: usize = 50;

#[derive(Debug, PartialEq)]
pub struct Table {
    /// The canonical hashes, ascending and all different.
    pub hashes: Vec<u64>,
    pub values: Values,
}

#[derive(Debug, PartialEq)]
pub enum Values {
    /// As [`retrograde::distances`] gives them. `scored` says whether the turn limit can ever give a win.
    Distances {
        turns: Vec<i16>,
        scored: bool,
    },
    Expectations(Expectations),
}

impl Table {
    pub fn build(root: &Position, most: usize, stop: Stop) -> Result<Table, Refusal> {
        let mut graph = Graph::explore(root, most, stop)?;
        let values = if !graph.actors.contains(&Actor::Chance) {
            let scored = graph.at_limit[ENDS.len()..].iter().any(|&outcome| outcome != Outcome::Draw);
            Values::Distances { turns: retrograde::distances(&graph, stop)?, scored }
        } else if root.rules().limits().repetition {
            return Err(Refusal::Unsupported("it has both chance and a rule of repetition"));
        } else {
            let work = most * BYTES_PER_POSITION * SWEEPING;
            Values::Expectations(iteration::expectations(&graph, turns_left(root), work, stop)?)
        };
        let hashes = std::mem::take(&mut graph.hashes);
        drop(graph);
        Table::sorted(hashes, values, stop)
    }

    /// `values` are by node, and `hashes` by state.
    fn sorted(hashes: Vec<u64>, values: Values, stop: Stop) -> Result<Table, Refusal> {
        let mut nodes: Vec<(u64, usize)> = hashes.into_iter().zip(ENDS.len()..).collect();
        sort(&mut nodes, stop)?;
        if nodes.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err(Refusal::Unsupported("two of its positions have the same hash"));
        }
        fn pick<T: Copy>(nodes: &[(u64, usize)], values: &[T]) -> Vec<T> {
            nodes.iter().map(|&(_, node)| values[node]).collect()
        }
        let values = match values {
            Values::Distances { turns, scored } => Values::Distances { turns: pick(&nodes, &turns), scored },
            Values::Expectations(Expectations { steady, last, before }) => {
                Values::Expectations(Expectations { steady, last: pick(&nodes, &last), before: pick(&nodes, &before) })
            }
        };
        Ok(Table { hashes: nodes.iter().map(|&(hash, _)| hash).collect(), values })
    }

    fn find(&self, canonical: StateKey) -> Option<usize> {
        self.hashes.binary_search(&canonical.hash).ok()
    }

    /// Whether it has the position, and those after each of its steps.
    pub fn covers(&self, position: &Position) -> bool {
        let left = turns_left(position);
        let in_time = match &self.values {
            Values::Distances { .. } => true,
            Values::Expectations(values) => {
                values.with_turns_left(left).is_some() && (left == 1 || values.with_turns_left(left - 1).is_some())
            }
        };
        in_time && self.find(position.states().canonical_key(0)).is_some()
    }

    /// The turns that `player` needs to force a win, were there no limits. `None` if the table does not say.
    pub fn distance(&self, canonical: StateKey, player: Player) -> Option<u32> {
        let Values::Distances { turns, .. } = &self.values else { return None };
        let turns = turns[self.find(canonical)?];
        Some(if turns != 0 && (turns > 0) == (player == Player::Zero) { turns.unsigned_abs().into() } else { NEVER })
    }

    /// Player 0's expected result, in a table for dice.
    pub fn expectation(&self, position: &Position) -> Option<f64> {
        let Values::Expectations(values) = &self.values else { return None };
        Some(values.with_turns_left(turns_left(position))?[self.find(position.states().canonical_key(0))?])
    }

    pub fn limit_can_give_a_win(&self) -> bool {
        !matches!(self.values, Values::Distances { scored: false, .. })
    }
}

/// Sorts by hash, in pieces between which it can stop.
fn sort(nodes: &mut [(u64, usize)], stop: Stop) -> Result<(), Refusal> {
    go_on(stop)?;
    if nodes.len() <= 1 << 16 {
        nodes.sort_unstable_by_key(|&(hash, _)| hash);
        return Ok(());
    }
    let (lower, _, upper) = nodes.select_nth_unstable_by_key(nodes.len() / 2, |&(hash, _)| hash);
    sort(lower, stop)?;
    sort(upper, stop)
}
