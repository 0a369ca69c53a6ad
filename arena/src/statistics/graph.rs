//! Who has met whom, and who has beaten whom: what the games can and cannot say about the ratings.

use super::{Results, Tally};

/// A win of a matchup counts towards a circle only if it is this sure.
const SURE: f64 = 0.99;

/// For each agent, the opponents against whom its results satisfy `holds`.
fn edges(agents: usize, results: &Results, holds: impl Fn(&Tally) -> bool) -> Vec<Vec<usize>> {
    let mut edges = vec![Vec::new(); agents];
    for (&[first, second], tally) in results {
        edges[first].extend(holds(tally).then_some(second));
        edges[second].extend(holds(&tally.flipped()).then_some(first));
    }
    edges
}

/// For each agent, the lowest from which edges lead to it.
fn lowest_sources(edges: &[Vec<usize>]) -> Vec<usize> {
    let mut sources = vec![usize::MAX; edges.len()];
    for source in 0..edges.len() {
        let mut open = vec![source];
        while let Some(agent) = open.pop() {
            if sources[agent] == usize::MAX {
                sources[agent] = source;
                open.extend(&edges[agent]);
            }
        }
    }
    sources
}

/// For each agent, the lowest that games link it to.
pub fn origins(agents: usize, results: &Results) -> Vec<usize> {
    lowest_sources(&edges(agents, results, |_| true))
}

/// For each agent, whether the games bound its rating from above, and from below. They do not if it is in a group that
/// has won, or lost, every game against the anchor's.
pub fn bounds(agents: usize, results: &Results) -> Vec<[bool; 2]> {
    let above = lowest_sources(&edges(agents, results, |tally| tally.score() > 0.0));
    let below = lowest_sources(&edges(agents, results, |tally| tally.score() < 1.0));
    above.into_iter().zip(below).map(|(above, below)| [above == 0, below == 0]).collect()
}

/// Agents of which each surely beats the next, and the last the first.
pub fn circle(agents: usize, results: &Results) -> Option<Vec<usize>> {
    let mut beats = edges(agents, results, |tally| tally.superiority() > SURE);
    // A depth-first walk that uses up each edge, so a second visit to an agent ends at once.
    for start in 0..agents {
        let mut path = vec![start];
        while let Some(&agent) = path.last() {
            let Some(beaten) = beats[agent].pop() else {
                path.pop();
                continue;
            };
            if let Some(at) = path.iter().position(|&earlier| earlier == beaten) {
                return Some(path.split_off(at));
            }
            path.push(beaten);
        }
    }
    None
}
