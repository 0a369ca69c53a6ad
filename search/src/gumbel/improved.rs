//! The improved policy of a node, softmax(logits + σ(completed Q)): section 4 of Danihelka et al. (2022), "Policy
//! improvement by planning with Gumbel". It also picks the steps below the root.

use tavola_env::{Outcome, Player, Value};

use super::tree::{Edge, NONE, Node, NodeId, Tree};

/// The paper's c_visit.
const VISIT_OFFSET: f32 = 50.0;
/// Added to the logit of a proven win and taken from a proven loss. It outweighs any prior.
const CERTAINTY: f32 = 60.0;
/// The improved policy never returns to a step whose first value was too low, so a node with this many visits
/// explores as AlphaZero does.
const VISITS_TO_EXPLORE: f32 = 8.0;
/// The weight of exploration, the part of the prior that is spread evenly, and the first-play urgency: how far an
/// untried step is thought to lag.
const C_PUCT: f32 = 1.5;
const UNIFORM_MIX: f32 = 0.3;
const FPU_REDUCTION: f32 = 0.1;

pub struct Improved<'a> {
    tree: &'a Tree,
    id: NodeId,
    mover: Player,
    /// The slope of σ.
    slope: f32,
    /// The Q-value of every unvisited step: the paper's v_mix (appendix D).
    mixed: f32,
    visited_prior: f32,
    visits: f32,
}

impl<'a> Improved<'a> {
    pub fn at(tree: &'a Tree, id: NodeId, mover: Player, value_scale: f32) -> Improved<'a> {
        let mut visits = 0;
        let mut most_visits = 0;
        let mut visited_prior = 0.0;
        let (mut weighted, mut weight) = (0.0, 0.0);
        for child in tree.children(id) {
            let prior = tree.edge(child.edge).prior;
            visits += child.visits;
            most_visits = most_visits.max(child.visits);
            visited_prior += prior;
            // A step that is known to lose says nothing of the others.
            if !is_lost(child, mover) {
                weighted += prior * child.value_for(mover).0;
                weight += prior;
            }
        }
        let estimate = tree.node(id).estimate.handed(Player::Zero, mover).0;
        let visits = visits as f32;
        let mixed = if weight > 0.0 { (estimate + visits * weighted / weight) / (1.0 + visits) } else { estimate };
        // The paper's slope is linear in the visits, which is too timid in a short search or too greedy in a long one.
        let slope = (VISIT_OFFSET * (VISIT_OFFSET + most_visits as f32)).sqrt() * value_scale;
        Improved { tree, id, mover, slope, mixed, visited_prior, visits }
    }

    pub fn completed_value(&self, edge: &Edge) -> Value {
        self.tree.child(edge).map_or(Value(self.mixed), |child| child.value_for(self.mover))
    }

    /// logit + σ(completed Q), shifted so that an unvisited step keeps its logit.
    pub fn logit(&self, edge: &Edge) -> f32 {
        edge.logit + self.tree.child(edge).map_or(0.0, |child| self.bonus(child))
    }

    fn bonus(&self, child: &Node) -> f32 {
        let certainty = child.proof.map_or(0.0, |proof| proof.outcome.value_for(self.mover).0 * CERTAINTY);
        self.slope * (child.value_for(self.mover).0 - self.mixed) + certainty
    }

    pub fn next_edge(&self) -> u32 {
        if self.visits < VISITS_TO_EXPLORE { self.most_neglected_edge() } else { self.most_promising_edge() }
    }

    /// The step with the highest upper bound on its value (PUCT).
    fn most_promising_edge(&self) -> u32 {
        let tree = self.tree;
        let edges = self.tree.node(self.id).edges.clone();
        let even = UNIFORM_MIX / edges.len() as f32;
        let reach = C_PUCT * (1.0 + self.visits).sqrt();
        let mut best = (f32::NEG_INFINITY, edges.start);
        for (index, edge) in edges.zip(tree.edges(self.id)) {
            let (value, visits) = match tree.child(edge) {
                Some(child) if is_lost(child, self.mover) => continue,
                Some(child) => (child.value_for(self.mover).0, child.visits as f32),
                None => (self.mixed - FPU_REDUCTION, 0.0),
            };
            let bound = value + reach * (edge.prior * (1.0 - UNIFORM_MIX) + even) / (1.0 + visits);
            if bound > best.0 {
                best = (bound, index);
            }
        }
        best.1
    }

    /// The step whose fraction of the visits is furthest below its improved probability (section 5). Among the unvisited ones
    /// that is the one with the highest prior, so only the visited ones need an exponential.
    fn most_neglected_edge(&self) -> u32 {
        let tree = self.tree;
        let edges = self.tree.node(self.id).edges.clone();
        let mut top = 0.0_f32;
        let mut visited = 0;
        for child in tree.children(self.id) {
            top = top.max(self.bonus(child));
            visited += 1;
        }
        let weight = |child: &Node| tree.edge(child.edge).prior * (self.bonus(child) - top).exp();
        let unvisited_factor = (-top).exp();
        let unvisited_prior = if visited < edges.len() { (1.0 - self.visited_prior).max(1e-12) } else { 0.0 };
        let sum = unvisited_prior * unvisited_factor + tree.children(self.id).map(weight).sum::<f32>();
        let sum = sum.max(f32::MIN_POSITIVE);

        let mut best = (f32::NEG_INFINITY, edges.start);
        for child in tree.children(self.id).filter(|child| !is_lost(child, self.mover)) {
            let neglect = weight(child) / sum - child.visits as f32 / (1.0 + self.visits);
            if neglect > best.0 {
                best = (neglect, child.edge);
            }
        }
        if visited < edges.len() && unvisited_prior * unvisited_factor / sum > best.0 {
            let mut likeliest = (-1.0, edges.start);
            for (index, edge) in edges.zip(tree.edges(self.id)) {
                if edge.child == NONE && edge.prior > likeliest.0 {
                    likeliest = (edge.prior, index);
                }
            }
            if likeliest.0.min(unvisited_prior) * unvisited_factor / sum > best.0 {
                return likeliest.1;
            }
        }
        best.1
    }
}

pub fn is_lost(child: &Node, mover: Player) -> bool {
    child.proof.is_some_and(|proof| proof.outcome == Outcome::Win(mover.other()))
}
