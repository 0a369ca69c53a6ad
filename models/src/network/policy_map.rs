//! Which weights and which sites make up each action's logit, so that a large action space needs no large layer.

use std::collections::HashMap;

use tavola_env::{Encoding, Step};

use super::Sites;
use crate::kernels::PolicyEntry;

/// In a larger action space, a move between two cells has no key of its own, but shares that of its shape.
const MOST_OWN_KEYS: usize = 1024;

pub struct PolicyMap {
    /// One for each action.
    pub entries: Vec<PolicyEntry>,
    pub keys: usize,
    /// Each kind of step has one query for the cell that it leaves, and one for the cell that it reaches.
    pub queries: usize,
    /// Steps have the same shape if they are of one kind, and go the same way by the same distance.
    pub shapes: usize,
}

impl PolicyMap {
    pub fn new(encoding: &Encoding, sites: &Sites) -> PolicyMap {
        let steps = encoding.steps();
        let grid = encoding.layout().grid;
        let mut keys = HashMap::new();
        let mut queries = HashMap::new();
        let mut shapes = HashMap::new();
        let place = |cell| (grid.file(cell) as i32, grid.rank(cell) as i32);
        let entries = steps.iter().enumerate().map(|(action, &Step { kind, from, to, .. })| {
            let offset = from.map(place).zip(to.map(place)).map(|(from, to)| (to.0 - from.0, to.1 - from.1));
            // Words may share a kind.
            let word = from.or(to).is_none().then_some(action);
            let mut key = |from, to, offset| numbered(&mut keys, (kind, word, from, to, offset));
            let rows = match offset {
                None => [key(from, to, None); 3],
                Some(_) => {
                    let own = if steps.len() > MOST_OWN_KEYS { key(None, None, offset) } else { key(from, to, None) };
                    [own, key(from, None, None), key(None, to, None)]
                }
            };
            // A step on one cell reads it as its second end, whichever the game calls it.
            let ends = [from.filter(|_| offset.is_some()), to.or(from)];
            PolicyEntry {
                ends: ends.iter().flatten().count() as u16,
                keys: rows,
                sites: ends.map(|cell| cell.map_or(0, |cell| sites.of_cell[cell])),
                queries: [0, 1].map(|end| ends[end].map_or(0, |_| numbered(&mut queries, (kind, end)))),
                shape: offset.map_or(0, |offset| numbered(&mut shapes, (kind, offset))),
            }
        });
        PolicyMap { entries: entries.collect(), keys: keys.len(), queries: queries.len(), shapes: shapes.len() }
    }
}

/// Gives each distinct `key` the next number.
fn numbered<K: std::hash::Hash + Eq>(numbers: &mut HashMap<K, u16>, key: K) -> u16 {
    let next = numbers.len() as u16;
    *numbers.entry(key).or_insert(next)
}
