//! One thread's way through the graph. Nothing here recurses, or waits for a network: [`Descent::select`] goes down to
//! a leaf, and [`Descent::expand`] takes its evaluation in.
//!
//! A well visited edge is granted several visits at once, which are made one after another below it and then reported
//! together. So a simulation seldom walks the top of the graph, which is where threads would meet.

use std::sync::{Mutex, MutexGuard};

use crossbeam_utils::CachePadded;
use tavola_env::{Action, Actor, Outcome, Value, derive_seed};

use super::PuctSettings;
use super::node::{Node, Stats};
use super::place::Place;
use super::table::{Table, lock};
use crate::proof::Proof;
use crate::solve::solve_late;
use crate::{Evaluator, Stop};

/// What a simulation is taken to cost, in the nanoseconds that the solvers count.
pub const SIMULATION_COST: f32 = 5000.0;
/// The solver does not say how long a win takes, so one that the search has seen to its end goes first.
const SOLVED_DISTANCE: u16 = 1000;
/// A node's steps are tried for a win at once when it has a visit for every so many of them.
const SCREENED_STEPS: u64 = 4;
/// An edge is granted one visit at a time, and one more for every so many that it has.
pub const GRAIN: u64 = 32;
/// How many results of continuous steps a thread keeps.
const KEPT_SHOTS: usize = 1 << 12;

/// What the threads share.
#[derive(Default)]
pub struct Graph {
    pub settings: PuctSettings,
    /// It is kept out of the table, where it could be recycled.
    pub root: CachePadded<Mutex<Node>>,
    pub table: Table,
}

/// A node on the way from the root.
#[derive(Clone, Copy)]
struct Frame {
    /// `None` for the root.
    slot: Option<usize>,
    key: u64,
    /// The visits that it is to get, and has got.
    quota: u64,
    done: u64,
    /// For player 0, as they were last seen.
    stats: Stats,
    /// The edge that is being visited, its step, and the visits that it was granted.
    edge: usize,
    action: Action,
    is_single: bool,
    granted: u64,
}

#[derive(Default)]
pub struct Descent {
    frames: Vec<Frame>,
    /// The place of each frame, and then the leaf's. They outlive a search, so that the next one allocates nothing.
    places: Vec<Place>,
    legal: Vec<Action>,
    logits: Vec<f32>,
    /// A continuous step runs the physics, which is too slow to do again on each descent.
    shots: Vec<Option<(u64, Place)>>,
    /// The most steps that a position has had.
    pub widest: usize,
}

impl Descent {
    pub fn set_root(&mut self, root: &Place) {
        match self.places.first_mut() {
            Some(first) => first.clone_from(root),
            None => self.places.push(root.clone()),
        }
        let is_continuous = !root.position.rules().controls().is_empty();
        self.shots.resize(if is_continuous { KEPT_SHOTS } else { 0 }, None);
    }

    /// Makes a node of the root, as the network sees it.
    pub fn evaluate_root(&mut self, evaluator: &mut impl Evaluator, node: &mut Node) {
        self.legal.clear();
        let value = self.evaluate(evaluator);
        self.write_leaf(value, node);
    }

    /// Makes at most `quota` simulations, and counts them. It makes fewer if the root is proven, or if it is to stop.
    pub fn simulate(&mut self, graph: &Graph, quota: u64, evaluator: &mut impl Evaluator, stop: Stop) -> u64 {
        let root = lock(&graph.root);
        self.push(None, &root, quota);
        drop(root);
        while self.select(graph, stop) {
            let value = self.evaluate(evaluator);
            self.expand(graph, value);
            if stop() {
                self.frames.iter_mut().for_each(|frame| frame.quota = 0);
            }
        }
        self.frames.pop().map_or(0, |root| root.done)
    }

    /// Goes on until there is a leaf to evaluate, and tells whether there is. If not, the root has had its visits.
    fn select(&mut self, graph: &Graph, stop: Stop) -> bool {
        loop {
            let depth = self.frames.len() - 1;
            let frame = self.frames[depth];
            let is_open = frame.done < frame.quota && frame.stats.proof.is_none();
            let Some(known) = is_open.then(|| self.choose(graph)).flatten() else {
                if depth == 0 {
                    return false;
                }
                let Some(Frame { stats, done, .. }) = self.frames.pop() else { return false };
                self.back_up(graph, stats, done.max(1));
                continue;
            };
            let granted = self.frames[depth].granted;
            if let Some(proof) = known.proof {
                self.back_up(graph, Stats::of_end(proof.outcome, Some(proof)), granted);
                continue;
            }
            self.advance();
            let place = &self.places[depth + 1];
            if let Some(ending) = place.ending() {
                self.back_up(graph, Stats { visits: known.visits + granted, ..ending }, granted);
                continue;
            }
            let key = place.key();
            match graph.table.find(key) {
                // Other paths have brought it more visits than this one has made, so it has an answer ready.
                Some((_, node)) if node.stats.visits > known.visits || node.stats.proof.is_some() => {
                    let stats = node.report();
                    drop(node);
                    self.back_up(graph, stats, stats.visits.saturating_sub(known.visits).clamp(1, granted));
                }
                Some((slot, node)) => {
                    let has_mover = place.position.actor() != Actor::Chance;
                    self.push(Some(slot), &node, granted);
                    if has_mover {
                        self.try_to_prove(graph, node, stop);
                    }
                }
                None if place.position.actor() == Actor::Chance => {
                    let (slot, mut node) = graph.table.claim(key);
                    node.set_chance(key, &place.position);
                    self.push(Some(slot), &node, granted);
                }
                None => match solve(place, graph.settings.solve * SIMULATION_COST, stop) {
                    Some((_, proof)) => self.back_up(graph, Stats::of_end(proof.outcome, Some(proof)), 1),
                    None => return true,
                },
            }
        }
    }

    /// Grants visits to an edge of the last frame, and gives that edge's stats with the visits that other threads are
    /// making. `None` if the node has been recycled or proven meanwhile.
    fn choose(&mut self, graph: &Graph) -> Option<Stats> {
        let frame = self.frames.last_mut()?;
        let mut node = frame.node(graph)?;
        if node.stats.proof.is_some() {
            frame.stats = node.report();
            return None;
        }
        frame.edge = node.choose(&graph.settings);
        let edge = &mut node.edges[frame.edge];
        let known = Stats { visits: edge.stats.visits + u64::from(edge.pending), ..edge.stats };
        frame.action = edge.step.action();
        frame.is_single = edge.is_single;
        frame.granted = (frame.quota - frame.done).min(1 + edge.stats.visits / GRAIN);
        edge.pending += frame.granted as u32;
        Some(known)
    }

    /// Makes the last frame's step, in the place after its own. Listing the legal steps there may take longer than the
    /// rest, so `self.legal` is left empty where that can be done without.
    fn advance(&mut self) {
        let depth = self.frames.len() - 1;
        let Frame { key, action, is_single, .. } = &mut self.frames[depth];
        self.legal.clear();
        let [from, to] = with_next(&mut self.places, depth);
        if self.shots.is_empty() {
            to.clone_from(from);
            if *is_single {
                return to.play(*action);
            }
            *is_single = to.advance(*action, &mut self.legal, |_, _| {}) == 1;
            return;
        }
        let shot = derive_seed(*key, (*action).into());
        match &mut self.shots[shot as usize % KEPT_SHOTS] {
            Some((kept, place)) if *kept == shot => to.clone_from(place),
            other => {
                to.clone_from(from);
                to.advance(*action, &mut self.legal, |_, _| {});
                *other = Some((shot, to.clone()));
            }
        }
    }

    fn push(&mut self, slot: Option<usize>, node: &Node, quota: u64) {
        let stats = node.report();
        self.frames.push(Frame {
            slot,
            key: node.key,
            quota,
            done: 0,
            stats,
            edge: 0,
            action: 0,
            is_single: false,
            granted: 0,
        });
    }

    /// Looks for a win at once. Then it solves the root's steps, the likeliest first, for as long as each should take
    /// no more than `allowance`.
    pub fn try_to_prove_root(&mut self, graph: &Graph, allowance: f32, stop: Stop) {
        let mut root = lock(&graph.root);
        self.push(None, &root, 0);
        if root.stats.proof.is_none()
            && let Some((action, proof)) = self.win_at_once()
        {
            root.prove(action, proof, &graph.settings);
        }
        while let Some(step) = root.open_steps().max().filter(|_| root.stats.proof.is_none()) {
            self.frames[0] = Frame { action: step.action(), is_single: false, ..self.frames[0] };
            self.advance();
            let place = &self.places[1];
            let solved = || solve(place, allowance, stop).map(|(_, proof)| proof);
            let Some(proof) = place.ending().map_or_else(solved, |ending| ending.proof) else { break };
            root.prove_step(step.action(), proof, &graph.settings);
        }
        self.frames.clear();
    }

    /// Looks for a proof of the last frame's node, if its visits make that worth the while.
    fn try_to_prove(&mut self, graph: &Graph, mut node: MutexGuard<Node>, stop: Stop) {
        let depth = self.frames.len() - 1;
        let visits = node.stats.visits;
        let screens = visits * SCREENED_STEPS >= node.width() as u64 && !std::mem::replace(&mut node.is_screened, true);
        let solves = visits >> node.doublings > 1;
        if solves {
            node.doublings = visits.ilog2() as u8;
        }
        drop(node);
        let allowance = graph.settings.solve * SIMULATION_COST * visits as f32;
        let win = screens.then(|| self.win_at_once()).flatten();
        let found = win.or_else(|| solves.then(|| solve(&self.places[depth], allowance, stop)).flatten());
        let frame = &mut self.frames[depth];
        if let Some((action, proof)) = found
            && let Some(mut node) = frame.node(graph).filter(|node| node.stats.proof.is_none())
        {
            node.prove(action, proof, &graph.settings);
            frame.stats = node.report();
        }
    }

    /// The prior may be blind to a step that wins at once: two equal players can both overlook a way to win, and then
    /// no game of theirs ever shows it to them. Continuous steps are too slow to try.
    fn win_at_once(&mut self) -> Option<(Action, Proof)> {
        let depth = self.frames.len() - 1;
        let [from, to] = with_next(&mut self.places, depth);
        let outcome = Outcome::Win(from.position.actor().player().filter(|_| self.shots.is_empty())?);
        from.position.legal_into(&mut self.legal);
        self.legal.iter().find_map(|&action| {
            to.position.clone_from(&from.position);
            to.position.play(action);
            (to.position.outcome() == Some(outcome)).then_some((action, Proof { outcome, distance: 0 }))
        })
    }

    /// Gives the leaf's value, and leaves its logits in `self.logits`.
    fn evaluate(&mut self, evaluator: &mut impl Evaluator) -> Value {
        let position = &self.places[self.frames.len()].position;
        let mover = position.actor().player().expect("a leaf has a player to move");
        if self.legal.is_empty() {
            position.legal_into(&mut self.legal);
        }
        self.logits.resize(self.legal.len(), 0.0);
        self.widest = self.widest.max(self.legal.len());
        evaluator.evaluate(position, mover, &self.legal, &mut self.logits)
    }

    fn write_leaf(&self, value: Value, node: &mut Node) {
        let place = &self.places[self.frames.len()];
        let mover = place.position.actor().player().expect("a leaf has a player to move");
        node.set_evaluated(place.key(), mover, value, &self.legal, &self.logits);
    }

    fn expand(&mut self, graph: &Graph, value: Value) {
        let key = self.places[self.frames.len()].key();
        // Another thread may have got there first.
        let node = graph.table.find(key).map_or_else(
            || {
                let (_, mut node) = graph.table.claim(key);
                self.write_leaf(value, &mut node);
                node
            },
            |(_, node)| node,
        );
        let stats = node.report();
        drop(node);
        self.back_up(graph, stats, 1);
    }

    /// Ends the visits of the last frame's edge.
    fn back_up(&mut self, graph: &Graph, beyond: Stats, visits: u64) {
        let Some(frame) = self.frames.last_mut() else { return };
        frame.done += visits;
        let Some(mut node) = frame.node(graph) else { return };
        // The same position may have been recycled and come back, with fewer edges.
        if let Some(edge) = node.edges.get_mut(frame.edge).filter(|edge| edge.step.action() == frame.action) {
            edge.is_single = frame.is_single;
            edge.pending = edge.pending.saturating_sub(frame.granted as u32);
            node.update(frame.edge, beyond, visits, &graph.settings);
            frame.stats = node.report();
        }
    }
}

impl Frame {
    fn node<'a>(&self, graph: &'a Graph) -> Option<MutexGuard<'a, Node>> {
        self.slot.map_or_else(|| Some(lock(&graph.root)), |slot| graph.table.get(slot, self.key))
    }
}

/// The place at this depth and the one after it, which is made if there is none yet.
fn with_next(places: &mut Vec<Place>, depth: usize) -> [&mut Place; 2] {
    if places.len() == depth + 1 {
        places.push(places[depth].clone());
    }
    places.get_disjoint_mut([depth, depth + 1]).expect("both places exist")
}

fn solve(place: &Place, allowance: f32, stop: Stop) -> Option<(Action, Proof)> {
    let (outcome, action) = solve_late(&place.position, allowance, stop)?;
    Some((action, Proof { outcome, distance: SOLVED_DISTANCE }))
}
