//! Retrograde analysis: results spread backwards from the ends of the game, nearest first. What they never reach is a
//! draw, since neither player can force an end to their liking.

use tavola_env::{Actor, Player};

use super::graph::{Edge, Edges, Graph, filled};
use super::{Refusal, go_on_after};
use crate::Stop;

/// For each node, the turns in which player 0 can force a win; negated, those in which player 1 can; or 0.
pub fn distances(graph: &Graph, stop: Stop) -> Result<Vec<i16>, Refusal> {
    let parents = reversed(&graph.edges, stop)?;
    let mut distances = vec![0; graph.len()];
    for (winner, sign) in Player::BOTH.into_iter().zip([1, -1]) {
        // The winner needs one step that wins, and the loser must have no other kind.
        let needed = |node| if graph.actors[node] == Actor::Player(winner) { 1 } else { graph.edges.range(node).len() };
        let mut needed: Vec<u16> = (0..graph.len()).map(|node| needed(node) as u16).collect();
        let mut spread = |node: u32, ends_turn: bool, turns: i16, won: &mut Vec<u32>| {
            for parent in parents.of(node as usize).iter().filter(|edge| edge.ends_turn() == ends_turn) {
                let needed = &mut needed[parent.node()];
                if *needed == 1 {
                    distances[parent.node()] = sign * turns;
                    won.push(parent.node() as u32);
                }
                *needed = needed.saturating_sub(1);
            }
        };
        let mut layer = vec![winner.index() as u32];
        let mut turns = 0i16;
        while !layer.is_empty() {
            turns = turns.checked_add(1).ok_or(Refusal::TooLarge)?;
            let mut won = Vec::new();
            for (done, &node) in layer.iter().enumerate() {
                go_on_after(done, stop)?;
                spread(node, true, turns, &mut won);
            }
            // The earlier steps of the same turns.
            let mut done = 0;
            while let Some(&node) = won.get(done) {
                go_on_after(done, stop)?;
                spread(node, false, turns, &mut won);
                done += 1;
            }
            layer = won;
        }
    }
    Ok(distances)
}

fn reversed(edges: &Edges, stop: Stop) -> Result<Edges, Refusal> {
    let mut starts = vec![0u32; edges.starts.len()];
    for (done, edge) in edges.all.iter().enumerate() {
        go_on_after(done, stop)?;
        starts[edge.node()] += 1;
    }
    for node in 1..starts.len() {
        starts[node] += starts[node - 1];
    }
    // Each node's edges are filled from their end, which leaves `starts` at their start.
    let mut all = filled(Edge::default(), edges.all.len(), stop)?;
    for parent in 0..edges.starts.len() - 1 {
        go_on_after(parent, stop)?;
        for edge in edges.of(parent) {
            starts[edge.node()] -= 1;
            all[starts[edge.node()] as usize] = Edge::new(parent, edge.ends_turn());
        }
    }
    Ok(Edges { starts, all })
}
