//! Every state that can follow a position, and the steps between them. The limits play no part here.

use std::hint::black_box;

use tavola_env::{Actor, Flow, Outcome, Player, Position, StateKey, States};

use super::{Refusal, go_on, go_on_after};
use crate::Stop;

/// The memory that a table may take while it is built, for each position of its budget.
pub const BYTES_PER_POSITION: usize = 100;

/// The first nodes stand for the ends of the game. The states come after them.
pub const ENDS: [Outcome; 3] = [Outcome::Win(Player::Zero), Outcome::Win(Player::One), Outcome::Draw];

/// A node, and whether the step to it completes a turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edge(u32);

impl Edge {
    pub fn new(node: usize, ends_turn: bool) -> Edge {
        Edge((node as u32) << 1 | u32::from(ends_turn))
    }

    pub fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn ends_turn(self) -> bool {
        self.0 & 1 == 1
    }
}

/// The edges of every node, end to end.
pub struct Edges {
    pub starts: Vec<u32>,
    pub all: Vec<Edge>,
}

impl Edges {
    pub fn range(&self, node: usize) -> std::ops::Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    pub fn of(&self, node: usize) -> &[Edge] {
        &self.all[self.range(node)]
    }
}

/// The images of a state are one node.
pub struct Graph {
    pub edges: Edges,
    pub actors: Vec<Actor>,
    /// For each node, how the game ends if the turn limit comes there.
    pub at_limit: Vec<Outcome>,
    /// For each edge its probability, in a game with dice.
    pub odds: Vec<f64>,
    /// For each state, which is each node after the [`ENDS`], its canonical hash.
    pub hashes: Vec<u64>,
}

impl Graph {
    /// Gives up at more than `most` states, or at the memory that goes with so many.
    pub fn explore(root: &Position, most: usize, stop: Stop) -> Result<Graph, Refusal> {
        let mut states = root.states();
        let dice = !root.rules().throws().is_empty();
        let mut graph = Graph {
            edges: Edges { starts: vec![0; ENDS.len() + 1], all: Vec::new() },
            actors: vec![Actor::Nobody; ENDS.len()],
            at_limit: ENDS.to_vec(),
            odds: Vec::new(),
            hashes: Vec::new(),
        };
        let mut index = Index::with_slots(1 << 10);
        let mut steps = Vec::new();
        let mut keys = Vec::new();
        index.node_of(states.canonical_key(0));
        let mut next = 0;
        while next < index.count {
            go_on_after(next, stop)?;
            let first = index.count;
            steps.clear();
            states.expand(next, &mut steps);
            index.reserve(steps.len(), stop)?;
            keys.clear();
            keys.extend((first..).zip(&steps).map(|(child, &(_, flow))| destination(&*states, child, flow)));
            index.warm(keys.iter().flatten());
            for (child, (&(_, flow), key)) in (first..).zip(steps.iter().zip(&keys)) {
                let known = index.count;
                let node = key.map_or_else(|end| end, |key| index.node_of(key));
                if index.count > known {
                    states.copy(child, known);
                }
                graph.edges.all.push(Edge::new(node, flow != Flow::SameTurn));
            }
            states.truncate(index.count);
            let actor = states.actor(next);
            if dice {
                let odds = |throw| if actor == Actor::Chance { states.odds(next, throw) } else { 0.0 };
                graph.odds.extend(steps.iter().map(|&(action, _)| odds(action)));
            }
            graph.edges.starts.push(graph.edges.all.len() as u32);
            graph.actors.push(actor);
            graph.at_limit.push(states.at_limit(next));
            next += 1;
            if index.count > most || graph.peak_bytes(index.count, states.width()) > most * BYTES_PER_POSITION {
                return Err(Refusal::TooLarge);
            }
        }
        drop(states);
        graph.hashes = index.into_hashes(stop)?;
        Ok(graph)
    }

    pub fn len(&self) -> usize {
        self.actors.len()
    }

    /// The memory needed while exploring, or later with the edges reversed, whichever is more.
    fn peak_bytes(&self, states: usize, width: usize) -> usize {
        let edges = size_of_val(&self.edges.all[..]);
        let exploring = states * (width + 6) + Index::peak_bytes(states) + edges;
        exploring.max(states * 32 + 2 * edges) + size_of_val(&self.odds[..])
    }
}

/// The key of the state that a step has made, or else the node of the end that it has reached.
fn destination(states: &dyn States, child: usize, flow: Flow) -> Result<StateKey, usize> {
    let outcome = match flow {
        Flow::Over(outcome) => outcome,
        Flow::AsAtLimit => states.at_limit(child),
        _ => return Ok(states.canonical_key(child)),
    };
    Err(ENDS.iter().position(|&end| end == outcome).expect("every outcome is an end"))
}

/// Numbers the states, telling them apart by 96 bits of their keys.
struct Index {
    slots: Vec<Slot>,
    count: usize,
}

/// An empty slot has the node 0, which is no state's.
#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u64,
    check: u32,
    node: u32,
}

impl Index {
    fn with_slots(slots: usize) -> Index {
        Index { slots: vec![Slot::default(); slots], count: 0 }
    }

    fn slots_for(count: usize) -> usize {
        (count + count / 3).next_power_of_two()
    }

    /// While it grows, the old slots are held beside the new.
    fn peak_bytes(count: usize) -> usize {
        Index::slots_for(count) * size_of::<Slot>() * 3 / 2
    }

    /// Reads each key's slot ahead of its use, so that the waits for memory overlap.
    fn warm<'a>(&self, keys: impl Iterator<Item = &'a StateKey>) {
        black_box(keys.fold(0, |sum, key| sum ^ self.slots[key.hash as usize & (self.slots.len() - 1)].node));
    }

    fn slot(&mut self, hash: u64, check: u32) -> &mut Slot {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        while self.slots[at].node != 0 && (self.slots[at].hash, self.slots[at].check) != (hash, check) {
            at = (at + 1) & mask;
        }
        &mut self.slots[at]
    }

    /// Makes room for so many more states.
    fn reserve(&mut self, more: usize, stop: Stop) -> Result<(), Refusal> {
        let needed = Index::slots_for(self.count + more);
        if needed <= self.slots.len() {
            return Ok(());
        }
        let old = std::mem::replace(&mut self.slots, filled(Slot::default(), needed, stop)?);
        for (done, slot) in old.into_iter().filter(|slot| slot.node != 0).enumerate() {
            go_on_after(done, stop)?;
            *self.slot(slot.hash, slot.check) = slot;
        }
        Ok(())
    }

    /// A state not met before gets the next node. There must be room for it.
    fn node_of(&mut self, key: StateKey) -> usize {
        let new = Slot { hash: key.hash, check: key.check as u32, node: (ENDS.len() + self.count) as u32 };
        let slot = self.slot(new.hash, new.check);
        if slot.node != 0 {
            return slot.node as usize;
        }
        *slot = new;
        self.count += 1;
        new.node as usize
    }

    fn into_hashes(self, stop: Stop) -> Result<Vec<u64>, Refusal> {
        let mut hashes = vec![0; self.count];
        for (done, slot) in self.slots.iter().filter(|slot| slot.node != 0).enumerate() {
            go_on_after(done, stop)?;
            hashes[slot.node as usize - ENDS.len()] = slot.hash;
        }
        Ok(hashes)
    }
}

/// So many copies of `item`. Merely touching gigabytes of new memory takes seconds.
pub fn filled<T: Clone>(item: T, count: usize, stop: Stop) -> Result<Vec<T>, Refusal> {
    let mut items = Vec::with_capacity(count);
    while items.len() < count {
        go_on(stop)?;
        items.resize(count.min(items.len() + (1 << 20)), item.clone());
    }
    Ok(items)
}
