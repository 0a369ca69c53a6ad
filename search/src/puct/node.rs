//! A position in the graph: which step to visit next, and what the visits say of its value.
//!
//! Visits belong to edges, and a value is worked out anew from the edges after each visit. That keeps the search sound
//! where several paths meet (Wu, "Monte-Carlo Graph Search from First Principles", in KataGo's docs).

use tavola_env::{Action, Outcome, Player, Position, Rng, Value};

use super::PuctSettings;
use crate::evaluator::bounded;
use crate::proof::Proof;

/// Exploration starts to grow at about so many visits.
const GROWTH_VISITS: f32 = 500.0;
/// A node that is used again keeps room for so many edges.
pub const SPARE_EDGES: usize = 4;

/// A step with its logit, in four bytes. The likelier step is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step(i32);

impl Step {
    /// So logits reach down to −32.
    const TICKS: f32 = 1024.0;

    /// The logit is at most 0.
    fn new(action: Action, logit: f32) -> Step {
        Step(i32::from((logit * Step::TICKS) as i16) << 16 | i32::from(!action))
    }

    pub fn action(self) -> Action {
        !(self.0 as Action)
    }

    pub fn logit(self) -> f32 {
        (self.0 >> 16) as f32 / Step::TICKS
    }
}

/// What is known of a position, for one player.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub value: Value,
    pub visits: u64,
    pub proof: Option<Proof>,
}

impl Stats {
    /// One visit, for player 0.
    pub fn of_end(outcome: Outcome, proof: Option<Proof>) -> Stats {
        Stats { value: outcome.value_for(Player::Zero), visits: 1, proof }
    }

    pub fn is_loss_for(&self, player: Player) -> bool {
        self.proof.is_some_and(|proof| proof.outcome == Outcome::Win(player.other()))
    }

    fn handed(self, from: Player, to: Player) -> Stats {
        Stats { value: self.value.handed(from, to), ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub step: Step,
    /// The odds of chance's step, or the prior of a player's as the search has flattened it.
    prior: f32,
    /// The visits that threads are making now. They count as made, which sends other threads elsewhere.
    pub pending: u32,
    /// Whether it is known that no forced step follows it.
    pub is_single: bool,
    /// For the node's side, as they were at the last visit by this edge.
    pub stats: Stats,
}

#[derive(Default)]
pub struct Node {
    /// 0 in a vacant slot.
    pub key: u64,
    /// `None` where chance acts.
    mover: Option<Player>,
    /// The network's value. It and `stats` are for the node's side.
    estimate: Value,
    pub stats: Stats,
    pub edges: Vec<Edge>,
    /// Once there is an edge, the likeliest is last.
    pub untried: Vec<Step>,
    /// The sum that turns exponentials into priors, and the prior of the last of `untried`. Most nodes are never
    /// visited again, so these wait until they are.
    sum: f32,
    next_prior: f32,
    /// Whether its steps have been tried for a win at once.
    pub is_screened: bool,
    /// The logarithm of its visits when a solver was last offered it. That is done again when they have doubled.
    pub doublings: u8,
}

impl Node {
    /// Becomes a position that the network has evaluated for `mover`.
    pub fn set_evaluated(&mut self, key: u64, mover: Player, value: Value, legal: &[Action], logits: &[f32]) {
        self.reset(key, Some(mover), legal.len());
        self.estimate = Value(bounded(value.0, 1.0));
        self.stats = Stats { value: self.estimate, visits: 1, proof: None };
        let greatest = logits.iter().fold(f32::MIN, |greatest, &logit| if logit > greatest { logit } else { greatest });
        self.untried.extend(legal.iter().zip(logits).map(|(&action, &logit)| Step::new(action, logit - greatest)));
    }

    pub fn set_chance(&mut self, key: u64, position: &Position) {
        self.reset(key, None, 0);
        let edge = |&throw| Edge::new(Step::new(throw, 0.0), position.odds(throw) as f32);
        self.edges.extend(position.legal().iter().map(edge));
    }

    fn reset(&mut self, key: u64, mover: Option<Player>, untried: usize) {
        let Node { mut edges, untried: mut steps, .. } = std::mem::take(self);
        edges.clear();
        edges.shrink_to(SPARE_EDGES);
        steps.clear();
        steps.reserve_exact(untried);
        *self = Node { key, mover, edges, untried: steps, ..Node::default() };
    }

    /// The player whom its values are for.
    fn side(&self) -> Player {
        self.mover.unwrap_or(Player::Zero)
    }

    /// For player 0.
    pub fn report(&self) -> Stats {
        self.stats.handed(self.side(), Player::Zero)
    }

    pub fn width(&self) -> usize {
        self.edges.len() + self.untried.len()
    }

    pub fn steps(&self) -> impl Iterator<Item = Step> {
        self.edges.iter().map(|edge| edge.step).chain(self.untried.iter().copied())
    }

    pub fn visited(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| edge.stats.visits > 0)
    }

    /// The steps that are not proven.
    pub fn open_steps(&self) -> impl Iterator<Item = Step> {
        let open = self.edges.iter().filter(|edge| edge.stats.proof.is_none());
        open.map(|edge| edge.step).chain(self.untried.iter().copied())
    }

    /// The edge to visit next, in a node that is not proven.
    pub fn choose(&mut self, settings: &PuctSettings) -> usize {
        let Some(mover) = self.mover else { return self.most_neglected_throw() };
        if self.edges.is_empty() {
            return self.add_edge(None, settings);
        }
        let visits = self.stats.visits as f32;
        let growth = if visits > GROWTH_VISITS { 1.0 + settings.growth * (visits / GROWTH_VISITS).ln() } else { 1.0 };
        let reach = settings.cpuct * growth * visits.sqrt();
        let mut tried = 0.0;
        let mut best = (f32::NEG_INFINITY, 0);
        for (index, edge) in self.edges.iter().enumerate() {
            tried += edge.prior;
            let bound = match edge.stats.visits {
                _ if edge.stats.is_loss_for(mover) => continue,
                // Another thread is evaluating it.
                0 if edge.pending > 0 => f32::MIN,
                visits => edge.stats.value.0 + reach * edge.prior / (1 + visits + u64::from(edge.pending)) as f32,
            };
            if bound > best.0 {
                best = (bound, index);
            }
        }
        let untried = self.stats.value.0 - settings.fpu * tried.sqrt() + reach * self.next_prior;
        if !self.untried.is_empty() && untried > best.0 { self.add_edge(None, settings) } else { best.1 }
    }

    /// Throws are visited in proportion to their odds, so little luck of sampling is in the value. The first is drawn:
    /// the likeliest may always earn another throw.
    fn most_neglected_throw(&self) -> usize {
        if self.stats.visits == 0 && self.edges.iter().all(|edge| edge.pending == 0) {
            let mut left = Rng::with_seed(self.key).f32();
            let drawn = self.edges.iter().position(|edge| {
                left -= edge.prior;
                left < 0.0
            });
            return drawn.unwrap_or(0);
        }
        let need = |edge: &Edge| edge.prior / (0.5 + (edge.stats.visits + u64::from(edge.pending)) as f32);
        (0..self.edges.len()).max_by(|&a, &b| need(&self.edges[a]).total_cmp(&need(&self.edges[b]))).unwrap_or(0)
    }

    /// Makes an edge of the untried step at this place, or else of the likeliest.
    fn add_edge(&mut self, place: Option<usize>, settings: &PuctSettings) -> usize {
        let cooling = settings.temperature.recip();
        let weight = |step: Step| (step.logit() * cooling).exp();
        let likeliest = |steps: &[Step]| steps.iter().max().and_then(|top| steps.iter().position(|step| step == top));
        let mut next = self.untried.len() - 1;
        if self.edges.is_empty() {
            self.sum = self.untried.iter().map(|&step| weight(step)).sum();
            next = likeliest(&self.untried).unwrap_or(next);
        }
        let even = settings.uniform / self.width() as f32;
        let prior = |step| weight(step) / self.sum * (1.0 - settings.uniform) + even;
        let step = self.untried.swap_remove(place.unwrap_or(next));
        self.edges.push(Edge::new(step, prior(step)));
        if let Some(next) = likeliest(&self.untried) {
            let last = self.untried.len() - 1;
            self.untried.swap(next, last);
            self.next_prior = prior(self.untried[last]);
        }
        self.edges.len() - 1
    }

    /// Takes in so many visits by an edge, after which the position beyond it has these stats for player 0.
    pub fn update(&mut self, index: usize, beyond: Stats, visits: u64, settings: &PuctSettings) {
        let beyond = beyond.handed(Player::Zero, self.side());
        let edge = &mut self.edges[index].stats;
        edge.visits += visits;
        if edge.proof.is_none() {
            // A node that was recycled knows less than the edge remembers.
            let is_young = beyond.proof.is_none() && 2 * beyond.visits < edge.visits;
            let kept = if is_young { 1.0 - visits as f32 / edge.visits as f32 } else { 0.0 };
            edge.value = Value(beyond.value.0 + kept * (edge.value.0 - beyond.value.0));
            edge.proof = beyond.proof;
        }
        self.stats.visits += visits;
        if beyond.proof.is_some() && self.stats.proof.is_none() {
            let proofs = self.edges.iter().filter_map(|edge| edge.stats.proof);
            self.stats.proof = Proof::of_node(self.mover, self.width(), proofs);
        }
        self.stats.value = match (self.stats.proof, self.mover) {
            (Some(proof), _) => proof.outcome.value_for(self.side()),
            (None, Some(mover)) => self.value_of_steps(mover, settings.greed),
            (None, None) => self.value_of_throws(),
        };
    }

    /// Takes in a result that best play gives, and a step that attains it.
    pub fn prove(&mut self, action: Action, proof: Proof, settings: &PuctSettings) {
        self.stats.proof = Some(Proof { distance: proof.distance + 1, ..proof });
        self.prove_step(action, proof, settings);
    }

    /// Takes in the result that follows one step.
    pub fn prove_step(&mut self, action: Action, proof: Proof, settings: &PuctSettings) {
        let index = match self.edges.iter().position(|edge| edge.step.action() == action) {
            Some(index) => index,
            None => self.add_edge(self.untried.iter().position(|step| step.action() == action), settings),
        };
        self.update(index, Stats::of_end(proof.outcome, Some(proof)), 1, settings);
    }

    /// Whether a solver has found it lost. That names some step, and not the one that is hardest to refute.
    pub fn is_given_up(&self) -> bool {
        self.stats.is_loss_for(self.side()) && self.open_steps().next().is_some()
    }

    /// The mean over the network's value and the visits of the steps that are not known to lose, leaning to the most
    /// visited of those.
    fn value_of_steps(&self, mover: Player, greed: f32) -> Value {
        let (mut sum, mut visits) = (0.0, 1.0);
        let mut lost = 0.0;
        let mut top = Stats::default();
        for edge in &self.edges {
            if edge.stats.is_loss_for(mover) {
                lost += edge.prior;
                continue;
            }
            sum += edge.stats.visits as f32 * edge.stats.value.0;
            visits += edge.stats.visits as f32;
            if edge.stats.visits > top.visits {
                top = edge.stats;
            }
        }
        // The network counted on the steps that it thought likely.
        let estimate = self.estimate.0 - lost * (self.estimate.0 + 1.0);
        let mean = (estimate + sum) / visits;
        Value(if top.visits > 0 { mean + greed * (top.value.0 - mean) } else { mean }.clamp(-1.0, 1.0))
    }

    fn value_of_throws(&self) -> Value {
        let odds: f32 = self.visited().map(|edge| edge.prior).sum();
        Value(self.visited().map(|edge| edge.prior * edge.stats.value.0).sum::<f32>() / odds.max(f32::MIN_POSITIVE))
    }
}

impl Edge {
    fn new(step: Step, prior: f32) -> Edge {
        Edge { step, prior, pending: 0, is_single: false, stats: Stats::default() }
    }
}
