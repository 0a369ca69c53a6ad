//! The tree of a guided search: its arenas, and proofs. Nothing here recurses, or waits for a network.
//!
//! A simulation has two halves. [`Tree::select`] goes down to a leaf. Whoever drives the search has that evaluated, at
//! once or in a batch, and [`Tree::expand`] then takes the answer in and backs it up.

use std::ops::Range;

use tavola_env::{Action, Actor, Outcome, Player, Position, Rng, Value};

use super::improved::Improved;
use crate::evaluator::bounded;
use crate::proof::Proof;
use crate::{Evaluator, Leaf};

pub type NodeId = u32;
pub const ROOT: NodeId = 0;
/// The root is nobody's child or sibling, so its number can stand for "none".
pub const NONE: NodeId = ROOT;

/// Below the root, trying more steps than this for a win would cost more than an evaluation.
const MOST_TRIED: usize = 32;

#[derive(Clone, Copy)]
pub struct Edge {
    pub action: Action,
    pub logit: f32,
    /// The network's prior for a player's step, and the odds for chance's.
    pub prior: f32,
    pub child: NodeId,
}

pub struct Node {
    pub actor: Actor,
    pub edges: Range<u32>,
    /// The edge that leads here.
    pub edge: u32,
    /// The children that exist form a list, so that choosing among them never walks the unvisited edges.
    pub first_child: NodeId,
    pub next_sibling: NodeId,
    pub visits: u32,
    /// The network's value, for player 0.
    pub estimate: Value,
    /// The sum of the values backed up through here, for player 0.
    total: f64,
    pub proof: Option<Proof>,
}

impl Node {
    pub fn value_for(&self, player: Player) -> Value {
        match self.proof {
            Some(proof) => proof.outcome.value_for(player),
            None => Value(self.total as f32 / self.visits as f32).handed(Player::Zero, player),
        }
    }
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The position of each node. They outlive a search, so that the next one allocates nothing.
    positions: Vec<Position>,
    trial: Option<Position>,
    path: Vec<NodeId>,
    legal: Vec<Action>,
    logits: Vec<f32>,
}

impl Tree {
    /// Starts again from `position`, in which a player is to move. The root is then the leaf.
    pub fn reset(&mut self, position: &Position) {
        self.nodes.clear();
        self.edges.clear();
        self.path.clear();
        match self.positions.first_mut() {
            Some(root) => root.clone_from(position),
            None => self.positions.push(position.clone()),
        }
        position.legal_into(&mut self.legal);
        self.add_node(0, NONE);
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn edge(&self, index: u32) -> &Edge {
        &self.edges[index as usize]
    }

    pub fn edges(&self, id: NodeId) -> &[Edge] {
        let edges = &self.node(id).edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    pub fn child(&self, edge: &Edge) -> Option<&Node> {
        (edge.child != NONE).then(|| self.node(edge.child))
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = &Node> + Clone {
        let existing = |id: NodeId| (id != NONE).then(|| self.node(id));
        std::iter::successors(existing(self.node(id).first_child), move |child| existing(child.next_sibling))
    }

    /// Goes down from the root through `edge`, and tells whether it has found a [leaf](Tree::leaf) to evaluate. If not,
    /// it has reached a proven position, and backed up its value.
    pub fn select(&mut self, mut edge: u32, value_scale: f32, rng: &mut Rng) -> bool {
        let mut parent = ROOT;
        loop {
            self.path.push(parent);
            let id = match self.edge(edge).child {
                NONE => self.grow(parent, edge),
                child => child,
            };
            let node = self.node(id);
            edge = match node.actor {
                _ if node.proof.is_some() => {
                    self.back_up(id);
                    return false;
                }
                Actor::Player(_) if node.visits == 0 => return true,
                Actor::Player(mover) => self.choose(id, mover, value_scale),
                Actor::Chance | Actor::Nobody => self.sample_chance(id, rng),
            };
            parent = id;
        }
    }

    /// The newest node, which waits for its evaluation.
    pub fn leaf(&self) -> Leaf<'_> {
        let id = self.nodes.len() - 1;
        let mover = self.nodes[id].actor.player().expect("a leaf has a player to move");
        Leaf { position: &self.positions[id], mover, legal: &self.legal }
    }

    /// Gives the leaf its value for the player to move and a logit for each legal step, and backs the value up.
    pub fn expand(&mut self, value: Value, logits: &[f32]) {
        let mover = self.leaf().mover;
        let id = self.nodes.len() - 1;
        let node = &mut self.nodes[id];
        node.estimate = Value(bounded(value.0, 1.0)).handed(mover, Player::Zero);
        let edges = &mut self.edges[node.edges.start as usize..];
        edges.iter_mut().zip(logits).for_each(|(edge, &logit)| edge.logit = logit);
        self.back_up(id as NodeId);
        if id as NodeId == ROOT {
            self.work_out_priors(ROOT);
        }
    }

    /// Expands the leaf with what `evaluator` says of it.
    pub fn evaluate(&mut self, evaluator: &mut impl Evaluator) {
        let mut logits = std::mem::take(&mut self.logits);
        logits.resize(self.legal.len(), 0.0);
        let Leaf { position, mover, legal } = self.leaf();
        let value = evaluator.evaluate(position, mover, legal, &mut logits);
        self.expand(value, &logits);
        self.logits = logits;
    }

    fn choose(&mut self, id: NodeId, mover: Player, value_scale: f32) -> u32 {
        if self.node(id).first_child == NONE {
            self.work_out_priors(id);
            if self.edges(id).len() <= MOST_TRIED
                && let Some(win) = self.winning_edge(id)
            {
                return win;
            }
        }
        Improved::at(self, id, mover, value_scale).next_edge()
    }

    /// A step that wins at once. The prior may be blind to it: two equal players can both overlook a way to win, and
    /// then no game of theirs ever shows it to them.
    pub fn winning_edge(&mut self, id: NodeId) -> Option<u32> {
        // A continuous step runs the physics, which is too slow to try for every step.
        let position = Some(&self.positions[id as usize]).filter(|position| position.rules().controls().is_empty())?;
        let win = Outcome::Win(position.actor().player()?);
        let trial = self.trial.get_or_insert_with(|| position.clone());
        self.nodes[id as usize].edges.clone().find(|&edge| {
            trial.clone_from(position);
            trial.play(self.edges[edge as usize].action);
            trial.outcome() == Some(win)
        })
    }

    /// Keeps every node from having visits enough to explore.
    #[cfg(test)]
    pub fn forget_visits(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.visits = node.visits.min(1));
    }

    fn sample_chance(&self, id: NodeId, rng: &mut Rng) -> u32 {
        let mut edges = self.node(id).edges.clone();
        let mut left = rng.f32();
        let last = edges.end - 1;
        let drawn = edges.find(|&edge| {
            left -= self.edge(edge).prior;
            left < 0.0
        });
        drawn.unwrap_or(last)
    }

    /// Adds the node beyond `edge`. Forced steps are made at once: they cost neither a node nor an evaluation.
    fn grow(&mut self, parent: NodeId, edge: u32) -> NodeId {
        let id = self.nodes.len();
        if id == self.positions.len() {
            self.positions.push(self.positions[parent as usize].clone());
        } else {
            let (earlier, later) = self.positions.split_at_mut(id);
            later[0].clone_from(&earlier[parent as usize]);
        }
        let mut action = self.edge(edge).action;
        loop {
            self.positions[id].play(action);
            self.positions[id].legal_into(&mut self.legal);
            match self.legal[..] {
                [forced] => action = forced,
                _ => break,
            }
        }
        self.edges[edge as usize].child = id as NodeId;
        let sibling = std::mem::replace(&mut self.nodes[parent as usize].first_child, id as NodeId);
        self.add_node(edge, sibling);
        id as NodeId
    }

    /// Makes a node of the next position in the arena, whose steps are in `self.legal`.
    fn add_node(&mut self, edge: u32, next_sibling: NodeId) {
        let position = &self.positions[self.nodes.len()];
        let actor = position.actor();
        let first_edge = self.edges.len() as u32;
        let unvisited = |action, prior| Edge { action, logit: 0.0, prior, child: NONE };
        if actor == Actor::Chance {
            self.edges.extend(self.legal.iter().map(|&throw| unvisited(throw, position.odds(throw) as f32)));
        } else {
            self.edges.extend(self.legal.iter().map(|&action| unvisited(action, 0.0)));
        }
        self.nodes.push(Node {
            actor,
            edges: first_edge..self.edges.len() as u32,
            edge,
            first_child: NONE,
            next_sibling,
            visits: 0,
            estimate: Value(0.0),
            total: 0.0,
            proof: position.outcome().map(|outcome| Proof { outcome, distance: 0 }),
        });
    }

    /// Most nodes are never visited again, so their softmax waits until they are.
    fn work_out_priors(&mut self, id: NodeId) {
        /// No step is ever less likely than the best by more than this exponent, so no prior is zero.
        const WIDEST_GAP: f32 = 30.0;
        let edges = self.node(id).edges.clone();
        let edges = &mut self.edges[edges.start as usize..edges.end as usize];
        let greatest = edges.iter().fold(f32::MIN, |greatest, edge| greatest.max(bounded(edge.logit, 1e30)));
        let mut sum = 0.0;
        for edge in edges.iter_mut() {
            edge.logit = (bounded(edge.logit, 1e30) - greatest).max(-WIDEST_GAP);
            edge.prior = edge.logit.exp();
            sum += edge.prior;
        }
        edges.iter_mut().for_each(|edge| edge.prior /= sum);
    }

    fn back_up(&mut self, leaf: NodeId) {
        let node = self.node(leaf);
        let value = node.proof.map_or(node.estimate, |proof| proof.outcome.value_for(Player::Zero));
        let mut proving = node.proof.is_some();
        self.path.push(leaf);
        while let Some(id) = self.path.pop() {
            if proving && id != leaf {
                self.nodes[id as usize].proof = self.prove(id);
                proving = self.node(id).proof.is_some();
            }
            let node = &mut self.nodes[id as usize];
            node.visits += 1;
            node.total += f64::from(value.0);
        }
    }

    fn prove(&self, id: NodeId) -> Option<Proof> {
        let node = self.node(id);
        Proof::of_node(node.actor.player(), node.edges.len(), self.children(id).filter_map(|child| child.proof))
    }
}
