//! Plain UCT (Kocsis and Szepesvári, 2006) with one uniformly random rollout a simulation.
//!
//! This is the yardstick of every rating. It may get faster, but what it computes must never change.

use std::cmp::Reverse;
use tavola_env::{Action, Actor, Player, Position, Rng, Value};
use web_time::Instant;

use crate::{Budget, Move, SearchResult, Stop};

/// The weight of exploration, for values from −1 to 1.
const C_UCT: f32 = std::f32::consts::SQRT_2;

/// A tree of this many nodes (under 256 MB) stops growing, and further simulations roll out from its leaves.
const MOST_NODES: usize = 1 << 23;

/// A step is told from the best if its mean is this many standard errors lower. It is more than the usual 2, as the
/// best was picked from many.
const STANDARD_ERRORS: f32 = 2.5;

#[derive(Clone, Copy, Default)]
struct Node {
    /// The step that leads here.
    action: Action,
    /// The children lie side by side from `first`, those that have been tried before the others.
    first: u32,
    children: u32,
    tried: u16,
    visits: u32,
    /// Wins less losses, for the player who chose `action`.
    total: i32,
    /// `total / visits` and `1 / √visits`, kept so that choosing a child needs no division.
    mean: f32,
    spread: f32,
}

impl Node {
    /// The variance of `mean`. An imaginary win and loss keep a few like results from seeming certain.
    fn variance(&self) -> f32 {
        let results = self.visits as f32 + 2.0;
        (1.0 - (self.total as f32 / results).powi(2)) / results
    }

    fn is_clearly_below(&self, other: &Node) -> bool {
        self.visits > 0 && other.mean - self.mean > STANDARD_ERRORS * (self.variance() + other.variance()).sqrt()
    }
}

/// The search, with buffers that it reuses. Nothing else carries over from one position to the next.
#[derive(Default)]
pub struct Uct {
    nodes: Vec<Node>,
    /// The nodes of this simulation below the root, each with the player who chose it, if chance did not.
    path: Vec<(usize, Option<Player>)>,
    actions: Vec<Action>,
    result: SearchResult,
}

impl Uct {
    /// No search makes more simulations than this, so that its counts cannot overflow.
    pub const MOST_SIMS: u32 = 1_000_000_000;

    pub fn new() -> Uct {
        Uct::default()
    }

    /// Picks the most visited step, with the visits as its policy. It makes at least one simulation, and no more
    /// once it is told to stop.
    ///
    /// # Panics
    /// If no player is to move.
    pub fn search(&mut self, root: &Position, budget: Budget, rng: &mut Rng, stop: Stop) -> &SearchResult {
        assert!(root.actor().player().is_some(), "a search needs a player to move");
        let started = Instant::now();
        self.nodes.clear();
        self.nodes.push(Node::default());
        let mut position = root.clone();
        for done in 1..=Uct::MOST_SIMS {
            position.clone_from(root);
            self.simulate(&mut position, rng);
            let spent = match budget {
                Budget::Sims(sims) => done >= sims,
                Budget::Time(time) | Budget::Clock { usual: time, .. } => started.elapsed() >= time,
            };
            if spent || stop() {
                break;
            }
        }
        self.conclude(root)
    }

    fn simulate(&mut self, position: &mut Position, rng: &mut Rng) {
        self.path.clear();
        let mut parent = 0;
        loop {
            let actor = position.actor();
            if actor == Actor::Nobody || !self.expand(parent, position) {
                break;
            }
            let child =
                if actor == Actor::Chance { self.throw(parent, position, rng) } else { self.choose(parent, rng) };
            position.play(self.nodes[child].action);
            self.path.push((child, actor.player()));
            if self.nodes[child].visits == 0 {
                break;
            }
            parent = child;
        }
        let (outcome, _) = position.play_out(rng, &mut self.actions);
        self.nodes[0].visits += 1;
        for &(index, chooser) in &self.path {
            let node = &mut self.nodes[index];
            node.visits += 1;
            node.total += chooser.map_or(0, |player| outcome.value_for(player).0 as i32);
            node.mean = node.total as f32 / node.visits as f32;
            node.spread = (node.visits as f32).sqrt().recip();
        }
    }

    /// Gives the node its children if it has none and there is room. Tells whether it now has them.
    fn expand(&mut self, index: usize, position: &Position) -> bool {
        if self.nodes[index].children == 0 && self.nodes.len() < MOST_NODES {
            position.legal_into(&mut self.actions);
            self.nodes[index].first = self.nodes.len() as u32;
            self.nodes[index].children = self.actions.len() as u32;
            self.nodes.extend(self.actions.iter().map(|&action| Node { action, ..Node::default() }));
        }
        self.nodes[index].children > 0
    }

    fn children(&self, parent: usize) -> (usize, &[Node]) {
        let Node { first, children, .. } = self.nodes[parent];
        (first as usize, &self.nodes[first as usize..][..children as usize])
    }

    fn throw(&mut self, parent: usize, position: &Position, rng: &mut Rng) -> usize {
        let throw = position.random_action(rng, &mut self.actions);
        let (first, children) = self.children(parent);
        first + children.iter().position(|child| child.action == throw).expect("a random throw is legal")
    }

    /// Each child once, in random order, and from then on the one with the highest upper bound.
    fn choose(&mut self, parent: usize, rng: &mut Rng) -> usize {
        let Node { first, children, tried, visits, .. } = self.nodes[parent];
        if u32::from(tried) < children {
            let next = (first + u32::from(tried)) as usize;
            self.nodes.swap(next, (first + rng.u32(tried.into()..children)) as usize);
            self.nodes[parent].tried += 1;
            return next;
        }
        // Rounding from f64 hides the last digit, in which the logarithms of different platforms disagree.
        let weight = C_UCT * f64::from(visits).ln().sqrt() as f32;
        let (first, children) = self.children(parent);
        let mut best = 0;
        let mut highest = f32::NEG_INFINITY;
        for (number, child) in children.iter().enumerate() {
            let bound = child.mean + weight * child.spread;
            if bound > highest {
                (best, highest) = (number, bound);
            }
        }
        first + best
    }

    fn conclude(&mut self, root: &Position) -> &SearchResult {
        let Node { first, children, visits, .. } = self.nodes[0];
        let children = &mut self.nodes[first as usize..][..children as usize];
        // The children are in random order, so a tie favours no step.
        let best = *children.iter().max_by_key(|child| (child.visits, child.total)).expect("a player has a legal step");
        children.sort_unstable_by_key(|child| child.action);
        root.legal_into(&mut self.actions);
        self.result.policy.clear();
        self.result.policy.extend(self.actions.iter().map(|&action| {
            let child = &children[children.partition_point(|child| child.action < action)];
            (action, child.visits as f32 / visits as f32)
        }));
        let contenders = || children.iter().filter(|child| !child.is_clearly_below(&best));
        self.result.best = best.action;
        self.result.rivals.clear();
        self.result.rivals.extend(contenders().map(|child| child.action).filter(|&action| action != best.action));
        // The best of many like steps has been lucky, so its own mean would be too high.
        let total: i32 = contenders().map(|child| child.total).sum();
        let visits: u32 = contenders().map(|child| child.visits).sum();
        self.result.value = Value(total as f32 / visits as f32);
        self.result.simulations = self.nodes[0].visits.into();
        &self.result
    }

    /// The steps that the last search of `root` tried, the best first.
    pub fn moves(&self, root: &Position) -> Vec<Move> {
        let mut tried: Vec<&Node> = self.tried(&self.nodes[0]).collect();
        tried.sort_by_key(|child| Reverse((child.action == self.result.best, child.visits, child.total)));
        let prior = 1.0 / self.nodes[0].children as f32;
        let describe = |child: &Node| {
            let mut position = root.clone();
            let line = std::iter::successors(Some(child), |node| self.tried(node).max_by_key(|child| child.visits));
            let line = line.map(|node| {
                let token = position.token(node.action);
                position.play(node.action);
                token
            });
            let unsearched = Move::unsearched(child.action, Value(child.mean), prior);
            Move { visits: child.visits.into(), line: line.collect(), ..unsearched }
        };
        tried.into_iter().map(describe).collect()
    }

    fn tried(&self, node: &Node) -> impl Iterator<Item = &Node> + use<'_> {
        self.nodes[node.first as usize..][..node.children as usize].iter().filter(|child| child.visits > 0)
    }
}
