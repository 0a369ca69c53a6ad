//! Gumbel AlphaZero's search (Danihelka et al., 2022), with chance nodes and proofs: sequential halving at the root,
//! and the improved policy below it until a node has visits enough to explore.

mod branches;
mod improved;
mod tree;

use std::time::Instant;

use tavola_env::{Player, Position, Rng, Value};

use crate::{Advice, Budget, Evaluator, Stop};
use improved::{Improved, is_lost};
use tree::{ROOT, Tree};

/// A step is not told from the best if the improved policy makes it at least this likely, as a multiple of that one.
const RIVAL_ODDS: f32 = 1.0 / 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GumbelSettings {
    /// The most steps that the root considers.
    pub considered: usize,
    /// The scale of the root's Gumbel noise: 1 samples from the policy, and 0 plays the best step.
    pub noise: f32,
    /// The paper's c_scale, for values from −1 to 1: how much searched values outweigh the network's prior.
    pub value_scale: f32,
}

impl GumbelSettings {
    pub const PLAY: GumbelSettings = GumbelSettings { considered: 16, noise: 0.0, value_scale: 0.8 };
}

/// A root step, with its Gumbel noise and the score by which it is ranked.
#[derive(Clone, Copy)]
struct Candidate {
    edge: u32,
    noise: f32,
    score: f32,
}

/// A search and its memory. Keep one for each thread.
pub struct Gumbel {
    settings: GumbelSettings,
    tree: Tree,
    candidates: Vec<Candidate>,
    advice: Advice,
    simulations: u64,
}

impl Gumbel {
    pub fn new(settings: GumbelSettings) -> Gumbel {
        Gumbel { settings, tree: Tree::default(), candidates: Vec::new(), advice: Advice::default(), simulations: 0 }
    }

    pub fn set_noise(&mut self, noise: f32) {
        self.settings.noise = noise;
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
        budget: Budget,
        rng: &mut Rng,
        stop: Stop,
    ) -> &Advice {
        let started = matches!(budget, Budget::Time(_)).then(Instant::now);
        let (mover, mut width) = self.begin(position, evaluator, budget, rng);
        let phases = width.next_power_of_two().ilog2().max(1);
        let mut done = 0;
        for phase in 1..=phases {
            let spent = |done: u32, phase: u32| match budget {
                _ if stop() => true,
                Budget::Sims(sims) => u64::from(done) * u64::from(phases) >= u64::from(sims) * u64::from(phase),
                Budget::Time(time) => started.is_some_and(|started| started.elapsed() >= time / phases * phase),
            };
            // A phase ends after a whole sweep, so that its candidates have had equal visits.
            while !spent(done, phase) && !self.is_settled() && self.tree.fullness() * (phases as f32) < phase as f32 {
                for slot in 0..width {
                    if spent(done, phases) || self.is_settled() {
                        break;
                    }
                    self.replace_if_lost(slot, width, mover);
                    self.tree.simulate(self.candidates[slot].edge, self.settings.value_scale, evaluator, rng);
                    done += 1;
                }
            }
            width = self.narrow(width, if phase == phases { 1 } else { width.div_ceil(2) }, mover);
        }
        self.simulations += u64::from(done);
        self.advise(mover)
    }

    /// Evaluates the root, and picks the candidates. Gives the mover, and how many there are.
    fn begin(
        &mut self,
        position: &Position,
        evaluator: &mut impl Evaluator,
        budget: Budget,
        rng: &mut Rng,
    ) -> (Player, usize) {
        let mover = position.actor().player().expect("a search starts where a player is to move");
        self.tree.plant(position, evaluator);
        self.draw_candidates(rng);
        if budget != Budget::Sims(0)
            && let Some(edge) = self.tree.winning_edge(ROOT)
        {
            self.tree.simulate(edge, self.settings.value_scale, evaluator, rng);
        }
        let affordable = if let Budget::Sims(sims) = budget { (sims as usize / 2).max(2) } else { usize::MAX };
        let width = self.settings.considered.min(affordable).clamp(1, self.candidates.len());
        self.promote(width, self.candidates.len());
        (mover, width)
    }

    /// Ends a phase: of the first `width` candidates, the best `kept` go on.
    fn narrow(&mut self, width: usize, kept: usize, mover: Player) -> usize {
        self.rescore(width, mover);
        self.promote(kept, width);
        kept
    }

    fn is_settled(&self) -> bool {
        self.tree.node(ROOT).proof.is_some() || self.tree.fullness() >= 1.0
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

    fn rescore(&mut self, width: usize, mover: Player) {
        let improved = Improved::at(&self.tree, ROOT, mover, self.settings.value_scale);
        for candidate in &mut self.candidates[..width] {
            candidate.score = candidate.noise + improved.logit(self.tree.edge(candidate.edge));
        }
    }

    /// A candidate that is proven to lose gives its slot to the best step outside the first `width` that is not.
    fn replace_if_lost(&mut self, slot: usize, width: usize, mover: Player) {
        let lost = |tree: &Tree, c: Candidate| tree.child(tree.edge(c.edge)).is_some_and(|child| is_lost(child, mover));
        if lost(&self.tree, self.candidates[slot]) {
            self.rescore(self.candidates.len(), mover);
            let hopeful = (width..self.candidates.len()).filter(|&other| !lost(&self.tree, self.candidates[other]));
            if let Some(best) = hopeful.max_by(|&a, &b| self.candidates[a].score.total_cmp(&self.candidates[b].score)) {
                self.candidates.swap(slot, best);
            }
        }
    }

    fn advise(&mut self, mover: Player) -> &Advice {
        self.replace_if_lost(0, 1, mover);
        let (tree, advice) = (&self.tree, &mut self.advice);
        let improved = Improved::at(tree, ROOT, mover, self.settings.value_scale);
        advice.policy.clear();
        advice.policy.extend(tree.edges(ROOT).iter().map(|edge| (edge.action, improved.logit(edge))));
        let greatest = advice.policy.iter().fold(f32::MIN, |greatest, &(_, logit)| greatest.max(logit));
        advice.policy.iter_mut().for_each(|(_, share)| *share = (*share - greatest).exp());
        let sum: f32 = advice.policy.iter().map(|&(_, share)| share).sum();
        advice.policy.iter_mut().for_each(|(_, share)| *share /= sum);

        let mut best = self.candidates[0].edge;
        if let Some(proof) = tree.node(ROOT).proof {
            let surest = tree.children(ROOT).max_by_key(|child| child.proof.map(|proof| proof.rank(mover)));
            best = surest.map_or(best, |child| child.edge);
            advice.value = proof.outcome.value_for(mover);
        } else {
            let terms = tree.edges(ROOT).iter().zip(&advice.policy);
            let expected: f32 = terms.map(|(edge, (_, share))| share * improved.completed_value(edge).0).sum();
            advice.value = Value(expected.clamp(-1.0, 1.0));
        }
        advice.best = tree.edge(best).action;
        let least = RIVAL_ODDS * advice.policy[best as usize].1;
        let contenders = advice.policy.iter().filter(|&&(action, share)| action != advice.best && share >= least);
        advice.rivals.clear();
        advice.rivals.extend(contenders.map(|&(action, _)| action));
        advice
    }
}

#[cfg(test)]
mod tests;
