//! The network plays itself.

use std::sync::Arc;

use tavola_env::{Action, Actor, Features, Position, Rng, Rules, derive_seed};
use tavola_models::{Inference, Model};
use tavola_search::{Budget, Evaluator, Gumbel, GumbelSettings, Stop};

use super::Shift;
use crate::Config;
use crate::episode::Episode;
use crate::targets::{self, LeadScale, Trace};

/// Enough evaluations for a search to find those of the searches just before it.
const REMEMBERED: usize = 256;
/// A search of no more simulations than this is over too soon to be worth stopping.
const QUICK_SIMS: u32 = 32;

/// Plays games on one thread, and keeps its memory from one to the next.
pub struct Worker {
    config: Config,
    rules: Rules,
    scale: LeadScale,
    search: Gumbel,
    /// The game in hand. It may go on in a later round, with a newer network.
    game: Option<Game>,
    episode: Episode,
    traces: Vec<Trace>,
    features: Features,
    legal: Vec<Action>,
}

struct Game {
    number: u64,
    rng: Rng,
    position: Position,
    /// How many more steps are random.
    opening: u32,
    simulations_before: u64,
}

/// A finished game, and what the metrics count of it.
pub struct Played {
    pub number: u64,
    pub episode: Episode,
    pub simulations: u64,
}

impl Played {
    /// The samples that it counts for. A game of forced steps alone counts too, so that a round always ends.
    pub fn worth(&self) -> u64 {
        self.episode.samples.len().max(1) as u64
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
            game: None,
            episode: Episode::default(),
            traces: Vec::new(),
            features: Features::default(),
            legal: Vec::new(),
        }
    }

    /// What a worker evaluates with on the CPU.
    pub fn network(model: &Arc<Model>) -> Inference {
        Inference::new(Arc::clone(model)).remembering(REMEMBERED)
    }

    /// Plays until the `shift` has no more games, or until a `pause`. Gives the games that ended.
    pub fn work(&mut self, network: &mut impl Evaluator, shift: &Shift, pause: &impl Fn() -> bool) -> Vec<Played> {
        let next_game = || self.play(&|| shift.numbers.take(1).next(), network, shift.age, pause, shift.halted);
        std::iter::from_fn(next_game).inspect(|game| shift.count(game)).collect()
    }

    /// Plays the game in hand to its end, or else a new one, whose number fixes all its luck. There is none if
    /// `next_number` has none, if the game is put aside for a `pause` between two steps, or if it is dropped for a `halt`.
    pub fn play(
        &mut self,
        next_number: &impl Fn() -> Option<u64>,
        network: &mut impl Evaluator,
        age: u64,
        pause: &impl Fn() -> bool,
        halt: Stop,
    ) -> Option<Played> {
        let settings = self.config.self_play;
        let halt: Stop = if settings.sims > QUICK_SIMS { halt } else { &|| false };
        if self.game.is_none() && !pause() {
            let number = next_number()?;
            let mut rng = Rng::with_seed(derive_seed(self.config.seed, 2 * number + 1));
            let (opening, simulations_before) = (rng.u32(..=settings.opening_steps), self.search.simulations());
            self.game = Some(Game { number, rng, position: self.rules.start(), opening, simulations_before });
            self.episode.clear();
            self.traces.clear();
        }
        let Game { rng, position, opening, .. } = self.game.as_mut()?;
        let outcome = loop {
            position.legal_into(&mut self.legal);
            let action = match (position.actor(), &self.legal[..]) {
                (Actor::Nobody, _) => break position.outcome()?,
                (_, &[forced]) => forced,
                (Actor::Chance, _) => position.random_action(rng, &mut self.legal),
                (Actor::Player(_), _) if pause() => return None,
                (Actor::Player(mover), legal) => {
                    let advice = self.search.search(position, network, Budget::Sims(settings.sims), rng, halt);
                    if halt() {
                        self.game = None;
                        return None;
                    }
                    self.episode.observe(
                        position,
                        mover,
                        advice.value,
                        advice.policy.iter().copied(),
                        &mut self.features,
                    );
                    let luck = rng.f64();
                    let may_be_random = !position.is_balancing();
                    let explores = may_be_random && (*opening > 0 || luck < settings.explore);
                    // A slip's result counts, so the network learns where an opponent is likely to go wrong.
                    let is_random = explores || may_be_random && luck < settings.explore + settings.slips;
                    let action = if is_random { legal[rng.u32(..legal.len() as u32) as usize] } else { advice.best };
                    let explored = explores && action != advice.best;
                    self.traces.push(Trace { lead: self.scale.lead(position), explored });
                    *opening = opening.saturating_sub(1);
                    action
                }
            };
            self.episode.steps.push(action);
            position.play(action);
        };
        let Game { number, position, simulations_before, .. } = self.game.take()?;
        let ending = (outcome, self.scale.lead(&position));
        targets::assign(&mut self.episode.samples, &self.traces, ending, &self.config.targets, age);
        self.episode.ending = Some((outcome, position.cause()?));
        let simulations = self.search.simulations() - simulations_before;
        Some(Played { number, episode: self.episode.clone(), simulations })
    }
}

#[cfg(test)]
mod tests {
    use tavola_search::{Solver, SolverBudget};

    use super::*;
    use crate::config::SelfPlaySettings;

    #[test]
    fn the_swap_is_the_searchs_to_choose_however_random_the_other_steps_are() {
        let rules = Rules::parse("hex:size=2,swap=true").unwrap();
        let mut config = Config::for_rules(&rules, 1);
        config.self_play =
            SelfPlaySettings { sims: 500, opening_steps: 9, explore: 0.5, slips: 0.5, ..config.self_play };
        let mut worker = Worker::new(&config, &rules, LeadScale::measure(&rules));
        let mut network = Worker::network(&Arc::new(Model::untrained(&rules, 1)));
        let mut solver = Solver::with(&rules, SolverBudget::default(), None);
        for number in 0..50 {
            let played = worker.play(&|| Some(number), &mut network, 0, &|| false, &|| false).unwrap();
            let mut position = rules.start();
            played.episode.steps[..2].iter().for_each(|&action| position.play(action));
            assert_eq!(solver.solve(&position, &|| false).unwrap().value, -1.0, "{:?}", played.episode.steps);
        }
    }

    #[test]
    fn the_result_of_a_slip_counts_and_that_of_exploring_does_not() {
        let rules = Rules::parse("hex:size=2").unwrap();
        let mean_first_target = |explore: f64, slips: f64| {
            let mut config = Config::for_rules(&rules, 1);
            (config.self_play.sims, config.self_play.opening_steps, config.targets.lambda) = (200, 0, 1.0);
            (config.self_play.explore, config.self_play.slips) = (explore, slips);
            let mut worker = Worker::new(&config, &rules, LeadScale::measure(&rules));
            let mut network = Worker::network(&Arc::new(Model::untrained(&rules, 1)));
            let targets = (0..400).map(|number| {
                let played = worker.play(&|| Some(number), &mut network, 0, &|| false, &|| false).unwrap();
                let [win, _, loss] = played.episode.samples[0].targets.outcome;
                win - loss
            });
            targets.sum::<f32>() / 400.0
        };
        // Player 0 wins with best play. At random, three of the six pairs of cells join their sides.
        assert!(mean_first_target(1.0, 0.0) > 0.95);
        assert!(mean_first_target(0.0, 1.0).abs() < 0.15);
    }
}
