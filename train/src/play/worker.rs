//! The network plays itself.

use serde::{Deserialize, Serialize};
use tavola_env::{Action, Actor, Features, Mix, Outcome, Player, Position, Rng, Rules, Value, derive_seed};
use tavola_models::{Inference, Prediction};
use tavola_search::{Gumbel, GumbelSettings, Leaf, Stop, solve_late};

use crate::Config;
use crate::episode::Episode;
use crate::targets::{self, LeadScale, Trace};

/// The nanoseconds that the solver may take for each simulation that it saves.
const SOLVER_ALLOWANCE: f32 = 10_000.0;
/// A search of no more simulations than this is over too soon to be worth stopping.
const QUICK_SIMS: u32 = 32;

/// What play depends on, of how far the run has come.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stage {
    /// The number of samples that the network has learnt from.
    pub age: u64,
    pub sims: u32,
}

/// Where a worker gets its games, and when it should leave off.
pub trait GameSource {
    /// The number that fixes all the luck of the next game, if there is one.
    fn next_game(&self) -> Option<u64>;

    fn stage(&self) -> Stage;

    /// The [tokens](tavola_env::Record::tokens) that the game with this number begins with.
    fn opening(&self, _number: u64) -> Vec<String> {
        Vec::new()
    }

    /// Hears of a game as soon as it has ended.
    fn count(&self, _game: &Played) {}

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
    pub stage: Stage,
    pub opening: Vec<String>,
}

impl GameSource for OneGame {
    fn next_game(&self) -> Option<u64> {
        Some(self.number)
    }

    fn stage(&self) -> Stage {
        self.stage
    }

    fn opening(&self, _: u64) -> Vec<String> {
        self.opening.clone()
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
    mix: Mix,
    scale: LeadScale,
    search: Gumbel,
    /// What the network says of the position that is searched.
    root: Prediction,
    /// The game in hand. It may go on in a later round, with a newer network.
    game: Option<Game>,
    episode: Episode,
    traces: Vec<Trace>,
    features: Features,
    legal: Vec<Action>,
    logits: Vec<f32>,
}

struct Game {
    number: u64,
    rng: Rng,
    position: Position,
    is_searching: bool,
    /// The result of best play from the position, and a step that attains it, if the solver has found them.
    solved: Option<(Outcome, Action)>,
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
    pub fn new(config: &Config, mix: impl Into<Mix>, scale: LeadScale) -> Worker {
        let considered = config.self_play.considered;
        let value_scale = config.self_play.value_scale as f32;
        Worker {
            config: config.clone(),
            mix: mix.into(),
            scale,
            search: Gumbel::new(GumbelSettings { considered, noise: 1.0, value_scale }),
            root: Prediction::default(),
            game: None,
            episode: Episode::default(),
            traces: Vec::new(),
            features: Features::default(),
            legal: Vec::new(),
            logits: Vec::new(),
        }
    }

    pub fn another(&self) -> Worker {
        Worker::new(&self.config, &self.mix, self.scale)
    }

    pub fn rules(&self) -> &Rules {
        self.mix.first()
    }

    pub fn leaf(&self) -> Leaf<'_> {
        self.search.leaf()
    }

    pub fn expand(&mut self, prediction: Prediction, logits: &[f32]) {
        if self.search.is_at_root() {
            self.root = prediction;
        }
        self.search.expand(prediction.value(), logits);
    }

    /// Plays the game in hand to its end, or else a new one. Gives it, unless `source` pauses it.
    pub fn play(&mut self, network: &mut Inference, source: &impl GameSource) -> Option<Played> {
        loop {
            match self.advance(source) {
                Pending::Leaf => {
                    let mut logits = std::mem::take(&mut self.logits);
                    logits.resize(self.leaf().legal.len(), 0.0);
                    let prediction = network.judge(self.leaf(), &mut logits);
                    self.expand(prediction, &logits);
                    self.logits = logits;
                }
                Pending::Game(played) => return Some(played),
                Pending::Nothing => return None,
            }
        }
    }

    /// Plays on for as long as it can without the network.
    #[inline]
    pub fn advance(&mut self, source: &impl GameSource) -> Pending {
        let Stage { age, sims } = source.stage();
        let halt: Stop = if sims > QUICK_SIMS { source.halt() } else { &|| false };
        if self.game.is_none() && !source.is_paused() {
            self.game = source.next_game().map(|number| self.new_game(number, &source.opening(number)));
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
                (Actor::Nobody, _) => return Pending::Game(self.finish(age)),
                (_, &[forced]) => forced,
                (Actor::Chance, _) => game.position.random_action(&mut game.rng, &mut self.legal),
                (Actor::Player(_), _) if source.is_paused() => break,
                (Actor::Player(_), _) => {
                    let allowance = self.config.self_play.solve as f32 * SOLVER_ALLOWANCE * sims as f32;
                    game.solved = (allowance > 0.0).then(|| solve_late(&game.position, allowance, halt)).flatten();
                    self.search.start(&game.position, if game.solved.is_some() { 0 } else { sims });
                    game.is_searching = true;
                    continue;
                }
            };
            self.episode.steps.push(action);
            game.position.play(action);
        }
        Pending::Nothing
    }

    fn new_game(&mut self, number: u64, opening: &[String]) -> Game {
        self.traces.clear();
        let mut rng = Rng::with_seed(derive_seed(self.config.seed, 2 * number + 1));
        // The first variant has half the games, and the given openings. The others take turns.
        let others = self.mix.variants().len() as u64 - 1;
        let variant =
            (number / 2).checked_rem(others).filter(|_| number % 2 == 1).map_or(0, |other| 1 + other as usize);
        let position = self.episode.open(&self.mix.variants()[variant].rules, if variant == 0 { opening } else { &[] });
        self.episode.variant = variant;
        Game {
            number,
            opening: rng.u32(..=self.config.self_play.opening_steps),
            rng,
            position,
            is_searching: false,
            solved: None,
            simulations_before: self.search.simulations(),
        }
    }

    /// Keeps the search's result as a sample, and plays its step or a random one.
    fn play_searched_step(&mut self) {
        let settings = self.config.self_play;
        let Game { rng, position, opening, is_searching, solved, .. } = self.game.as_mut().expect("a game is in hand");
        let mover = position.actor().player().expect("a player is to move");
        let result = self.search.result();
        let (value, best) =
            solved.map_or((result.value, result.best), |(outcome, best)| (outcome.value_for(mover), best));
        // Where every step loses, the solver's is no better than the others, and the policy stays as it is.
        let is_taught = solved.is_some() && value.0 >= 0.0;
        let policy = result
            .policy
            .iter()
            .map(|&(action, share)| (action, if is_taught { f32::from(action == best) } else { share }));
        self.episode.observe(position, mover, value, policy, &mut self.features);
        let best = if is_taught { best } else { result.best };
        let luck = rng.f64();
        let may_be_random = !position.is_balancing();
        let explores = may_be_random && (*opening > 0 || luck < settings.explore);
        // A slip is a random step whose result counts, so that the network learns to set traps.
        let is_random = explores || may_be_random && luck < settings.explore + settings.slips;
        let action = if is_random { self.legal[rng.u32(..self.legal.len() as u32) as usize] } else { best };
        self.traces.push(Trace {
            lead: self.scale.lead(position),
            draw: solved.map_or(self.root.outcome[1], |(outcome, _)| f32::from(outcome == Outcome::Draw)),
            final_lead: Value(self.root.lead).handed(mover, Player::Zero),
            is_solved: solved.is_some(),
            explored: explores && action != best,
        });
        *opening = opening.saturating_sub(1);
        *is_searching = false;
        self.episode.steps.push(action);
        position.play(action);
    }

    fn finish(&mut self, age: u64) -> Played {
        let Game { number, position, simulations_before, .. } = self.game.take().expect("a game has ended");
        let ending = (position.outcome().expect("the game is over"), self.scale.lead(&position));
        targets::assign(&mut self.episode.samples, &self.traces, ending, &self.config.targets, age);
        self.episode.end(&position, &mut self.features);
        Played { number, episode: self.episode.clone(), simulations: self.search.simulations() - simulations_before }
    }
}

#[cfg(test)]
mod tests {
    use tavola_models::Model;
    use tavola_search::{Solver, SolverBudget};

    use super::*;
    use crate::config::SelfPlaySettings;
    use crate::play::PlayingNetwork;

    fn games(config: &Config, rules: &Rules, sims: u32, count: u64) -> Vec<Episode> {
        let mut worker = Worker::new(config, rules, LeadScale::measure(rules));
        let mut network = PlayingNetwork::new(Model::untrained(rules, 1)).inference();
        let play =
            |number| worker.play(&mut network, &OneGame { number, stage: Stage { age: 0, sims }, opening: Vec::new() });
        (0..count).filter_map(play).map(|played| played.episode).collect()
    }

    #[test]
    fn the_swap_is_the_searchs_to_choose_however_random_the_other_steps_are() {
        let rules = Rules::parse("hex:size=2,swap=true").unwrap();
        let mut config = Config::for_rules(&rules, 1);
        config.self_play =
            SelfPlaySettings { opening_steps: 9, explore: 0.5, slips: 0.5, solve: 0.0, ..config.self_play };
        let mut solver = Solver::new(&rules, SolverBudget::default(), None);
        for episode in games(&config, &rules, 500, 50) {
            let mut position = rules.start();
            episode.steps[..2].iter().for_each(|&action| position.play(action));
            assert_eq!(solver.solve(&position, &|| false).unwrap().value, -1.0, "{:?}", episode.steps);
        }
    }

    #[test]
    fn the_result_of_a_slip_counts_and_that_of_exploring_does_not() {
        let rules = Rules::parse("hex:size=2").unwrap();
        let mean_first_target = |explore: f64, slips: f64| {
            let mut config = Config::for_rules(&rules, 1);
            config.self_play = SelfPlaySettings { opening_steps: 0, explore, slips, solve: 0.0, ..config.self_play };
            config.targets.lambda = 1.0;
            let targets = games(&config, &rules, 200, 400).into_iter().map(|episode| {
                let [win, _, loss] = episode.samples[0].targets.outcome;
                win - loss
            });
            targets.sum::<f32>() / 400.0
        };
        // Player 0 wins with best play. At random, three of the six pairs of cells join their sides.
        assert!(mean_first_target(1.0, 0.0) > 0.95);
        assert!(mean_first_target(0.0, 1.0).abs() < 0.15);
    }

    #[test]
    fn late_positions_are_taught_their_true_results_and_steps_whatever_is_played_after_them() {
        let rules = Rules::parse("othello:size=6").unwrap();
        let mut config = Config::for_rules(&rules, 1);
        (config.self_play.slips, config.targets.discount) = (0.5, 0.0);
        let mut solver = Solver::new(&rules, SolverBudget::default(), None);
        let mut value = |position: &Position, mover| {
            Value(solver.solve(position, &|| false).unwrap().value as f32).handed(Player::Zero, mover).0
        };
        let mut checked = 0;
        for episode in games(&config, &rules, 20, 30) {
            for sample in episode.samples.iter().filter(|sample| sample.ply >= 26) {
                let mut position = rules.start();
                episode.steps[..sample.ply as usize].iter().for_each(|&action| position.play(action));
                let truth = value(&position, sample.mover);
                assert_eq!(sample.targets.outcome, [1.0, 0.0, -1.0].map(|result| f32::from(result == truth)));
                position.play(episode.policy(sample).iter().max_by_key(|&&(_, parts)| parts).unwrap().0);
                assert_eq!(value(&position, sample.mover), truth);
                checked += 1;
            }
        }
        assert!(checked > 60, "{checked}");
    }
}
