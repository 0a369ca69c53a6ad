//! The search of self-play: Gumbel AlphaZero's (Danihelka et al., 2022), with chance nodes and proofs. It has sequential
//! halving at the root, and the improved policy below it until a node has visits enough to explore.
//!
//! [`Gumbel::search`] does a whole search. To gather the leaves of many searches in one batch, call [`Gumbel::start`],
//! then [`Gumbel::expand`] each [leaf](Gumbel::leaf) for as long as [`Gumbel::select`] finds one.

mod halving;
mod improved;
mod tree;

use tavola_env::{Player, Position, Rng, Value};

use crate::{Evaluator, Leaf, SearchResult, Stop};
use halving::Phase;
use improved::{Improved, is_lost};
use tree::{ROOT, Tree};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GumbelSettings {
    /// The most steps that the root considers.
    pub considered: usize,
    /// The scale of the root's Gumbel noise: 1 samples from the policy, and 0 plays the best step.
    pub noise: f32,
    /// The paper's c_scale, for values from −1 to 1: how much searched values outweigh the network's prior.
    pub value_scale: f32,
}

impl Default for GumbelSettings {
    fn default() -> GumbelSettings {
        GumbelSettings { considered: 16, noise: 0.0, value_scale: 0.8 }
    }
}

/// A root step, with its Gumbel noise and the score by which it is ranked.
#[derive(Clone, Copy)]
struct Candidate {
    edge: u32,
    noise: f32,
    score: f32,
}

/// Where a search has got to.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The root is yet to be evaluated, and then its candidates to be drawn.
    Root,
    Candidates,
    /// The phase has made so many simulations.
    Halving {
        done: u32,
    },
    Done,
}

/// A search and its memory. Keep one for each thread.
pub struct Gumbel {
    settings: GumbelSettings,
    tree: Tree,
    candidates: Vec<Candidate>,
    sims: u32,
    stage: Stage,
    phase: Phase,
    /// Of all its searches.
    simulations: u64,
    result: SearchResult,
}

impl Gumbel {
    pub fn new(settings: GumbelSettings) -> Gumbel {
        Gumbel {
            settings,
            tree: Tree::default(),
            candidates: Vec::new(),
            sims: 0,
            stage: Stage::Done,
            phase: Phase::default(),
            simulations: 0,
            result: SearchResult::default(),
        }
    }

    /// How many simulations all its searches have made.
    pub fn simulations(&self) -> u64 {
        self.simulations
    }

    /// Searches a position in which a player is to move. It ends early once the result is proven, or when it is told
    /// to stop.
    ///
    /// # Panics
    /// If no player is to move.
    pub fn search(
        &mut self,
        position: &Position,
        evaluator: &mut impl Evaluator,
        sims: u32,
        rng: &mut Rng,
        stop: Stop,
    ) -> &SearchResult {
        self.start(position, sims);
        while self.select(rng, stop) {
            self.tree.evaluate(evaluator);
        }
        self.result()
    }

    /// Begins a search, as [`Gumbel::search`] does.
    pub fn start(&mut self, position: &Position, sims: u32) {
        assert!(position.actor().player().is_some(), "a search starts where a player is to move");
        self.sims = sims;
        self.stage = Stage::Root;
        self.tree.reset(position);
    }

    /// Simulates until there is a leaf to evaluate, and tells whether there is. If not, the search is over.
    pub fn select(&mut self, rng: &mut Rng, stop: Stop) -> bool {
        loop {
            match self.stage {
                Stage::Root => {
                    self.stage = Stage::Candidates;
                    return true;
                }
                Stage::Candidates => self.begin_halving(rng),
                Stage::Halving { done } if done == self.phase.sims || self.is_proven() || stop() => self.end_phase(),
                Stage::Halving { done } => {
                    let slot = done as usize % self.phase.width;
                    self.stage = Stage::Halving { done: done + 1 };
                    self.replace_if_lost(slot, self.phase.width);
                    self.simulations += 1;
                    if self.tree.select(self.candidates[slot].edge, self.settings.value_scale, rng) {
                        return true;
                    }
                }
                Stage::Done => return false,
            }
        }
    }

    /// The leaf that [`Gumbel::select`] has found.
    pub fn leaf(&self) -> Leaf<'_> {
        self.tree.leaf()
    }

    /// Whether that leaf is the position that is searched.
    pub fn is_at_root(&self) -> bool {
        self.stage == Stage::Candidates
    }

    /// Takes in what an [`Evaluator`] would give for the leaf.
    pub fn expand(&mut self, value: Value, logits: &[f32]) {
        self.tree.expand(value, logits);
    }

    fn mover(&self) -> Player {
        self.tree.node(ROOT).actor.player().expect("a player is to move at the root")
    }

    /// Picks the candidates of the first phase.
    fn begin_halving(&mut self, rng: &mut Rng) {
        self.draw_candidates(rng);
        if self.sims > 0
            && let Some(edge) = self.tree.winning_edge(ROOT)
        {
            self.tree.select(edge, self.settings.value_scale, rng);
        }
        self.phase = Phase::first(self.settings.considered.min(self.candidates.len()), self.sims);
        self.promote(self.phase.width, self.candidates.len());
        self.stage = Stage::Halving { done: 0 };
    }

    /// The better candidates go on to the next phase, or the best one is the choice.
    fn end_phase(&mut self) {
        let next = self.phase.next();
        self.rescore(self.phase.width);
        self.promote(next.map_or(1, |next| next.width), self.phase.width);
        self.stage = if next.is_some() { Stage::Halving { done: 0 } } else { Stage::Done };
        self.phase = next.unwrap_or(self.phase);
    }

    fn is_proven(&self) -> bool {
        self.tree.node(ROOT).proof.is_some()
    }

    /// The top of logits + Gumbel noise is a sample from the policy without replacement.
    fn draw_candidates(&mut self, rng: &mut Rng) {
        let scale = self.settings.noise;
        self.candidates.clear();
        self.candidates.extend((0..).zip(self.tree.edges(ROOT)).map(|(index, edge)| {
            let noise = if scale > 0.0 { -scale * (-rng.f32().max(1e-20).ln()).ln() } else { 0.0 };
            Candidate { edge: index, noise, score: noise + edge.logit }
        }));
    }

    /// Brings the best `kept` of the first `among` candidates to the front, in order.
    fn promote(&mut self, kept: usize, among: usize) {
        let better = |a: &Candidate, b: &Candidate| b.score.total_cmp(&a.score).then(a.edge.cmp(&b.edge));
        if kept < among {
            self.candidates[..among].select_nth_unstable_by(kept, better);
        }
        self.candidates[..kept].sort_unstable_by(better);
    }

    fn rescore(&mut self, width: usize) {
        let improved = Improved::at(&self.tree, ROOT, self.mover(), self.settings.value_scale);
        for candidate in &mut self.candidates[..width] {
            candidate.score = candidate.noise + improved.logit(self.tree.edge(candidate.edge));
        }
    }

    /// A candidate that is proven to lose gives its slot to the best step outside the first `width` that is not.
    fn replace_if_lost(&mut self, slot: usize, width: usize) {
        let mover = self.mover();
        let lost = |tree: &Tree, c: Candidate| tree.child(tree.edge(c.edge)).is_some_and(|child| is_lost(child, mover));
        if lost(&self.tree, self.candidates[slot]) {
            self.rescore(self.candidates.len());
            let hopeful = (width..self.candidates.len()).filter(|&other| !lost(&self.tree, self.candidates[other]));
            if let Some(best) = hopeful.max_by(|&a, &b| self.candidates[a].score.total_cmp(&self.candidates[b].score)) {
                self.candidates.swap(slot, best);
            }
        }
    }

    /// What a search that is over has found.
    pub fn result(&mut self) -> &SearchResult {
        let mover = self.mover();
        self.replace_if_lost(0, 1);
        let tree = &self.tree;
        let result = &mut self.result;
        let improved = Improved::at(tree, ROOT, mover, self.settings.value_scale);
        result.policy.clear();
        result.policy.extend(tree.edges(ROOT).iter().map(|edge| (edge.action, improved.logit(edge))));
        let greatest = result.policy.iter().fold(f32::MIN, |greatest, &(_, logit)| greatest.max(logit));
        result.policy.iter_mut().for_each(|(_, probability)| *probability = (*probability - greatest).exp());
        let sum: f32 = result.policy.iter().map(|&(_, probability)| probability).sum();
        result.policy.iter_mut().for_each(|(_, probability)| *probability /= sum);

        let mut best = self.candidates[0].edge;
        if let Some(proof) = tree.node(ROOT).proof {
            let surest = tree.children(ROOT).max_by_key(|child| child.proof.map(|proof| proof.rank(mover)));
            best = surest.map_or(best, |child| child.edge);
            result.value = proof.outcome.value_for(mover);
        } else {
            let terms = tree.edges(ROOT).iter().zip(&result.policy);
            let expected: f32 =
                terms.map(|(edge, (_, probability))| probability * improved.completed_value(edge).0).sum();
            result.value = Value(expected.clamp(-1.0, 1.0));
        }
        result.best = tree.edge(best).action;
        result
    }
}

#[cfg(test)]
mod tests;
