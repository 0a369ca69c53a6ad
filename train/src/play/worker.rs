//! The network plays itself.

use std::sync::Arc;

use tavola_env::{Action, Actor, Features, Position, Rng, Rules, derive_seed};
use tavola_models::{Inference, Model};
use tavola_search::{Evaluator, Gumbel, GumbelSettings, Stop};

use crate::Config;
use crate::episode::Episode;
use crate::targets::{self, LeadScale, Trace};

/// Enough evaluations for a search to find those of the searches just before it.
const REMEMBERED: usize = 256;
/// A search of no more simulations than this is over too soon to be worth stopping.
const QUICK_SIMS: u32 = 32;

/// Where a worker gets its games, and when it should leave off.
pub trait GameSource {
    /// The number that fixes all the luck of the next game, if there is one.
    fn next_game(&self) -> Option<u64>;

    /// The number of samples that the network has learnt from.
    fn age(&self) -> u64;

    /// Whether to put the game aside before the next search.
    fn is_paused(&self) -> bool {
        false
    }

    /// Tells whether to drop the game at once.
    fn halt(&self) -> Stop<'_> {
        &|| false
    }
}

/// One game, with no pause.
pub struct OneGame {
    pub number: u64,
    pub age: u64,
}

impl GameSource for OneGame {
    fn next_game(&self) -> Option<u64> {
        Some(self.number)
    }

    fn age(&self) -> u64 {
        self.age
    }
}

/// What a worker has come to.
pub enum Pending {
    /// Its search has a leaf, which must be expanded before it goes on.
    Leaf,
    Game(Played),
    /// It is paused, or has no more games.
    Nothing,
}

/// Plays one game at a time, and keeps its memory from one to the next.
pub struct Worker {
    config: Config,
    rules: Rules,
    scale: LeadScale,
    pub search: Gumbel,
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
    is_searching: bool,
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
    pub fn sample_count(&self) -> u64 {
        self.episode.samples.len().max(1) as u64
    }
}

impl Worker {
    pub fn new(config: &Config, rules: &Rules, scale: LeadScale) -> Worker {
        let considered = config.self_play.considered;
        let value_scale = config.self_play.value_scale as f32;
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

    /// Plays the game in hand to its end, or else a new one. Gives it, unless `source` pauses it.
    pub fn play(&mut self, network: &mut impl Evaluator, source: &impl GameSource) -> Option<Played> {
        loop {
            match self.advance(source) {
                Pending::Leaf => self.search.evaluate(network),
                Pending::Game(played) => return Some(played),
                Pending::Nothing => return None,
            }
        }
    }

    /// Plays on for as long as it can without the network.
    #[inline]
    pub fn advance(&mut self, source: &impl GameSource) -> Pending {
        let sims = self.config.self_play.sims;
        let halt: Stop = if sims > QUICK_SIMS { source.halt() } else { &|| false };
        if self.game.is_none() && !source.is_paused() {
            self.game = source.next_game().map(|number| self.new_game(number));
        }
        while let Some(game) = &mut self.game {
            if game.is_searching {
                if self.search.select(&mut game.rng, halt) {
                    return Pending::Leaf;
                }
                if halt() {
                    self.game = None;
                    break;
                }
                self.play_searched_step();
                continue;
            }
            game.position.legal_into(&mut self.legal);
            let action = match (game.position.actor(), &self.legal[..]) {
                (Actor::Nobody, _) => return Pending::Game(self.finish(source.age())),
                (_, &[forced]) => forced,
                (Actor::Chance, _) => game.position.random_action(&mut game.rng, &mut self.legal),
                (Actor::Player(_), _) if source.is_paused() => break,
                (Actor::Player(_), _) => {
                    self.search.start(&game.position, sims);
                    game.is_searching = true;
                    continue;
                }
            };
            self.episode.steps.push(action);
            game.position.play(action);
        }
        Pending::Nothing
    }

    fn new_game(&mut self, number: u64) -> Game {
        self.episode.clear();
        self.traces.clear();
        let mut rng = Rng::with_seed(derive_seed(self.config.seed, 2 * number + 1));
        Game {
            number,
            opening: rng.u32(..=self.config.self_play.opening_steps),
            rng,
            position: self.rules.start(),
            is_searching: false,
            simulations_before: self.search.simulations(),
        }
    }

    /// Keeps the search's result as a sample, and plays its step or a random one.
    fn play_searched_step(&mut self) {
        let settings = self.config.self_play;
        let Game { rng, position, opening, is_searching, .. } = self.game.as_mut().expect("a game is being searched");
        let mover = position.actor().player().expect("a player is to move");
        let result = self.search.result();
        self.episode.observe(position, mover, result.value, result.policy.iter().copied(), &mut self.features);
        let luck = rng.f64();
        let may_be_random = !position.is_balancing();
        let explores = may_be_random && (*opening > 0 || luck < settings.explore);
        // A slip is a random step whose result counts, so that the network learns to set traps.
        let is_random = explores || may_be_random && luck < settings.explore + settings.slips;
        let action = if is_random { self.legal[rng.u32(..self.legal.len() as u32) as usize] } else { result.best };
        self.traces.push(Trace { lead: self.scale.lead(position), explored: explores && action != result.best });
        *opening = opening.saturating_sub(1);
        *is_searching = false;
        self.episode.steps.push(action);
        position.play(action);
    }

    fn finish(&mut self, age: u64) -> Played {
        let Game { number, position, simulations_before, .. } = self.game.take().expect("a game has ended");
        let (outcome, cause) = position.outcome().zip(position.cause()).expect("the game is over");
        let ending = (outcome, self.scale.lead(&position));
        targets::assign(&mut self.episode.samples, &self.traces, ending, &self.config.targets, age);
        self.episode.ending = Some((outcome, cause));
        Played { number, episode: self.episode.clone(), simulations: self.search.simulations() - simulations_before }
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
        let mut solver = Solver::new(&rules, SolverBudget::default(), None);
        for number in 0..50 {
            let played = worker.play(&mut network, &OneGame { number, age: 0 }).unwrap();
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
                let played = worker.play(&mut network, &OneGame { number, age: 0 }).unwrap();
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
