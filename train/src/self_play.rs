//! The network plays itself.

use std::sync::Arc;

use tavola_env::{Action, Actor, Cause, Features, Outcome, Rng, Rules, derive_seed};
use tavola_models::{Inference, Model};
use tavola_search::{Budget, Gumbel, GumbelSettings};

use crate::Config;
use crate::episode::Episode;
use crate::targets::{self, LeadScale, Trace};

/// Plays games on one thread, and keeps its memory from one to the next.
pub struct Worker {
    config: Config,
    rules: Rules,
    scale: LeadScale,
    search: Gumbel,
    episode: Episode,
    traces: Vec<Trace>,
    features: Features,
    legal: Vec<Action>,
}

/// A finished game, and what the metrics count of it.
pub struct Played {
    pub episode: Episode,
    pub outcome: Outcome,
    pub cause: Cause,
    pub simulations: u64,
}

/// The network that plays a round's games.
pub struct Champion {
    inference: Inference,
    age: u64,
}

impl Champion {
    /// `age` is the number of samples that the model has learnt from.
    pub fn new(model: &Arc<Model>, age: u64) -> Champion {
        Champion { inference: Inference::new(Arc::clone(model)), age }
    }
}

impl Worker {
    pub fn new(config: &Config, rules: &Rules, scale: LeadScale) -> Worker {
        let (considered, value_scale) = (config.self_play.considered, config.self_play.value_scale as f32);
        Worker {
            config: config.clone(),
            rules: rules.clone(),
            scale,
            search: Gumbel::new(GumbelSettings { considered, noise: 1.0, value_scale }),
            episode: Episode::default(),
            traces: Vec::new(),
            features: Features::default(),
            legal: Vec::new(),
        }
    }

    /// Plays the game with this number, which fixes all its luck. There is none if `stopped` cuts it short.
    pub fn play(&mut self, number: u64, champion: &mut Champion, stopped: &impl Fn() -> bool) -> Option<Played> {
        let (settings, rng) =
            (self.config.self_play, &mut Rng::with_seed(derive_seed(self.config.seed, 2 * number + 1)));
        let (mut position, simulations_before) = (self.rules.start(), self.search.simulations());
        let mut opening = rng.u32(..=settings.opening_steps);
        self.episode.clear();
        self.traces.clear();
        let outcome = loop {
            position.legal_into(&mut self.legal);
            let action = match (position.actor(), &self.legal[..]) {
                (Actor::Nobody, _) => break position.outcome()?,
                (_, &[forced]) => forced,
                (Actor::Chance, _) => position.random_action(rng, &mut self.legal),
                (Actor::Player(_), _) if stopped() => return None,
                (Actor::Player(mover), legal) => {
                    let advice =
                        self.search.search(&position, &mut champion.inference, Budget::Sims(settings.sims), rng);
                    self.episode.observe(
                        &position,
                        mover,
                        advice.value,
                        advice.policy.iter().copied(),
                        &mut self.features,
                    );
                    let explores = opening > 0 || rng.f64() < settings.explore;
                    let action = if explores { legal[rng.u32(..legal.len() as u32) as usize] } else { advice.best };
                    self.traces.push(Trace { lead: self.scale.lead(&position), explored: action != advice.best });
                    opening = opening.saturating_sub(1);
                    action
                }
            };
            self.episode.steps.push(action);
            position.play(action);
        };
        let ending = (outcome, self.scale.lead(&position));
        targets::assign(&mut self.episode.samples, &self.traces, ending, &self.config.targets, champion.age);
        self.episode.outcome = Some(outcome);
        let simulations = self.search.simulations() - simulations_before;
        Some(Played { episode: self.episode.clone(), outcome, cause: position.cause()?, simulations })
    }
}
