//! What the graph says of its root: the step to play, and how the others stand.

use std::cmp::Ordering;

use tavola_env::{Action, Outcome, Player, Position, Value};

use super::descent::Graph;
use super::node::{Edge, Node, Stats, Step};
use super::place::Place;
use super::table::lock;
use crate::evaluator::{bounded, softmax};
use crate::{Evaluator, Move, SearchResult};

/// A step is not told from the best if it is at least this likely, as a multiple of that one, or this near in value.
const RIVAL_ODDS: f32 = 1.0 / 3.0;
const RIVAL_GAP: f32 = 0.02;
const LONGEST_LINE: usize = 40;

/// The step that would be played now. A proof goes first, then the lower bound of the value.
pub fn best_edge(node: &Node, mover: Player, lcb: f32) -> Option<&Edge> {
    node.visited().max_by(|a, b| by_merit(node, [a, b], mover, lcb))
}

fn by_merit(node: &Node, edges: [&Edge; 2], mover: Player, lcb: f32) -> Ordering {
    let [a, b] = edges.map(|edge| merit(node, edge, mover, lcb));
    a.partial_cmp(&b).expect("no NaN")
}

fn merit(node: &Node, edge: &Edge, mover: Player, lcb: f32) -> (i32, f32, u64, f32) {
    let Stats { value, visits, proof, .. } = edge.stats;
    let (rank, bound) = match (node.stats.proof.map(|proof| proof.outcome), proof) {
        // Every step loses, and the one that took longest to refute gives the opponent most room to err.
        (Some(Outcome::Win(winner)), _) if winner != mover => (proof.map_or(0, |proof| proof.rank(mover)), 0.0),
        (Some(_), None) => (-1, value.0),
        (_, Some(proof)) => (proof.rank(mover), value.0),
        (None, None) => (0, value.0 - lcb / (visits as f32).sqrt()),
    };
    (rank, bound, visits, edge.step.logit())
}

pub fn of_root(graph: &Graph, position: &Position, mover: Player, simulations: u64) -> SearchResult {
    let root = lock(&graph.root);
    let lcb = graph.settings.lcb;
    let is_lost = root.stats.is_loss_for(mover);
    let mut edges: Vec<&Edge> = root.visited().collect();
    edges.sort_by(|a, b| by_merit(&root, [b, a], mover, lcb));
    let sum: f32 = root.steps().map(|step| step.logit().exp()).sum();
    let prior = |step: Step| step.logit().exp() / sum;
    let searched = edges.iter().map(|edge| Move {
        action: edge.step.action(),
        value: if is_lost { Value(-1.0) } else { edge.stats.value },
        visits: edge.stats.visits,
        prior: prior(edge.step),
        is_proven: is_lost || edge.stats.proof.is_some(),
        line: Vec::new(),
    });
    let mut moves: Vec<Move> = searched.collect();
    // A step that nothing is known of is better than one that is known to lose.
    let is_hopeless = |step: &Move| step.is_proven && step.value.0 < 0.0 && !is_lost;
    if moves.first().is_none_or(is_hopeless) {
        let untried = root.steps().filter(|step| moves.iter().all(|known| known.action != step.action())).max();
        let guess = untried.map(|step| Move::unsearched(step.action(), root.stats.value, prior(step)));
        moves.splice(..0, guess);
    }

    // The prior counts as one visit. Where the result is proven, only the steps that attain it count.
    let weight = |step: Step| {
        let known = moves.iter().find(|known| known.action == step.action());
        let attains = known.is_some_and(|known| known.is_proven && known.value == root.stats.value);
        match known {
            _ if root.stats.proof.is_some() && !is_lost && !attains => 0.0,
            Some(known) if is_hopeless(known) => 0.0,
            _ => known.map_or(0.0, |known| known.visits as f32) + prior(step),
        }
    };
    let mut weights: Vec<(Action, f32)> = root.steps().map(|step| (step.action(), weight(step))).collect();
    weights.sort_unstable_by_key(|&(action, _)| action);
    let of = |action| weights[weights.partition_point(|&(other, _)| other < action)].1;
    let policy = position.legal().into_iter().map(|action| (action, of(action))).collect();
    let value = if root.stats.proof.is_some() { root.stats.value } else { moves[0].value };
    conclude(SearchResult {
        value,
        policy,
        simulations,
        is_proven: root.stats.proof.is_some(),
        moves,
        ..Default::default()
    })
}

/// The network's own opinion, with no search.
pub fn of_network(position: &Position, mover: Player, evaluator: &mut impl Evaluator) -> SearchResult {
    let legal = position.legal();
    let mut priors = vec![0.0; legal.len()];
    let value = Value(bounded(evaluator.evaluate(position, mover, &legal, &mut priors).0, 1.0));
    softmax(&mut priors);
    let policy: Vec<(Action, f32)> = legal.into_iter().zip(priors).collect();
    let mut moves: Vec<Move> = policy.iter().map(|&(action, prior)| Move::unsearched(action, value, prior)).collect();
    moves.sort_by(|a, b| b.prior.total_cmp(&a.prior));
    conclude(SearchResult { value, policy, moves, ..Default::default() })
}

/// Fills in the best step and its rivals, and turns the policy's weights into probabilities with the best step on top.
fn conclude(mut result: SearchResult) -> SearchResult {
    let best = &result.moves[0];
    result.best = best.action;
    let others = result.policy.iter().filter(|(action, _)| *action != best.action);
    let next = others.fold(f32::MIN_POSITIVE, |next, &(_, weight)| next.max(weight));
    let mut top = 0.0;
    for (_, weight) in result.policy.iter_mut().filter(|(action, _)| *action == best.action) {
        *weight = if *weight < next { 1.01 * next } else { *weight };
        top = *weight;
    }
    let is_near = |action| {
        let searched = result.moves.iter().filter(|step| step.visits > 0 && (step.is_proven || !best.is_proven));
        searched.filter(|step| step.value.0 >= best.value.0 - RIVAL_GAP).any(|step| step.action == action)
    };
    let rivals = result.policy.iter().filter(|&&(action, weight)| weight >= RIVAL_ODDS * top || is_near(action));
    result.rivals = rivals.map(|&(action, _)| action).filter(|&action| action != best.action).collect();
    let sum: f32 = result.policy.iter().map(|&(_, weight)| weight).sum();
    result.policy.iter_mut().for_each(|(_, weight)| *weight /= sum);
    result
}

/// The tokens of a step of the root and of the best play after it, with the likeliest throws.
pub fn line(graph: &Graph, position: &Position, first: Action) -> Vec<String> {
    let mut place = Place::new(position);
    let mut tokens = Vec::new();
    let mut next = Some(first);
    while let Some(action) = next.filter(|_| tokens.len() < LONGEST_LINE) {
        place.advance(action, &mut Vec::new(), |position, action| tokens.push(position.token(action)));
        let node = graph.table.find(place.key()).filter(|_| place.position.outcome().is_none());
        next = node.and_then(|(_, node)| {
            let edge = match place.position.actor().player() {
                Some(mover) => best_edge(&node, mover, graph.settings.lcb),
                None => node.edges.iter().max_by_key(|edge| edge.stats.visits),
            };
            Some(edge?.step.action())
        });
    }
    tokens
}
