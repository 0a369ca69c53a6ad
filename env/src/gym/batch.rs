//! Many games of one spec, stepped together.

use ndarray::{Array1, Array2, Array4, ArrayView2, Axis, aview1};

use super::{Episode, Episodes, Sheet, flat};
use crate::{InputError, Outcome, Player, Position, Record, Rules};

/// Many games that each take one step a call. A game that ends is replaced by a new one within the same call.
///
/// ```
/// let mut envs = tavola_env::VecEnv::new("hex:size=5", 8)?;
/// envs.reset(7);
/// let now = envs.step(&[0, 1, 2, 3, 4, 5, 6, 7])?;
/// assert_eq!(now.masks.dim(), (8, 25));
/// # Ok::<(), tavola_env::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct VecEnv {
    episodes: Episodes,
    now: TimeSteps,
}

/// What a [`VecEnv`] shows, with a row for each game. Every step writes over the same arrays.
///
/// Where a game has just ended, `players`, `observations` and `masks` are already the next game's, and the rest
/// describe the one that ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimeSteps {
    /// The player to move.
    pub players: Vec<Player>,
    /// Games × planes × ranks × files, as the player to move sees each.
    pub observations: Array4<f32>,
    /// Games × actions.
    pub masks: Array2<bool>,
    /// Games × 2, for players 0 and 1.
    pub rewards: Array2<f32>,
    /// The game has just ended, by its rules or by the turn limit.
    pub terminated: Array1<bool>,
    /// It was the turn limit that ended it.
    pub truncated: Array1<bool>,
    /// How each game ended, if it did in this step.
    pub outcomes: Vec<Option<Outcome>>,
    /// The end of each game that has an outcome, as the player who made its last step sees it. Other rows are 0.
    pub final_observations: Array4<f32>,
}

impl VecEnv {
    /// `count` games of a spec such as `hex:size=7`, as after `reset(0)`.
    pub fn new(spec: &str, count: usize) -> Result<VecEnv, InputError> {
        VecEnv::of(&Rules::parse(spec)?, count)
    }

    pub fn of(rules: &Rules, count: usize) -> Result<VecEnv, InputError> {
        let episodes = Episodes::new(rules, count)?;
        let [planes, ranks, files] = rules.encoding().shape();
        let actions = rules.encoding().action_count();
        let now = TimeSteps {
            players: vec![Player::Zero; count],
            observations: Array4::zeros((count, planes, ranks, files)),
            masks: Array2::default((count, actions)),
            rewards: Array2::zeros((count, 2)),
            terminated: Array1::default(count),
            truncated: Array1::default(count),
            outcomes: vec![None; count],
            final_observations: Array4::zeros((count, planes, ranks, files)),
        };
        let mut envs = VecEnv { episodes, now };
        envs.reset(0);
        Ok(envs)
    }

    /// Begins all the games anew. Game `i` has the dice of an [`crate::Env`] with the seed `derive_seed(seed, i)`, and
    /// with `None` for the seed they go on from where they were.
    pub fn reset(&mut self, seed: impl Into<Option<u64>>) -> &TimeSteps {
        self.episodes.reset(&Record::new(self.rules()).into(), seed.into(), &mut self.now);
        &self.now
    }

    /// The same, but until the next reset every game starts where `start` ends, which may be a position that was set up.
    pub fn reset_from(&mut self, start: &Record, seed: impl Into<Option<u64>>) -> Result<&TimeSteps, InputError> {
        self.episodes.reset(&Episode::opening_of(self.rules(), Some(start))?, seed.into(), &mut self.now);
        Ok(&self.now)
    }

    /// Makes one step in each game. If any action is illegal, none is made.
    pub fn step(&mut self, actions: &[usize]) -> Result<&TimeSteps, InputError> {
        self.episodes.step(actions, &mut self.now)?;
        Ok(&self.now)
    }

    /// Makes one continuous step in each game, from games × [`Rules::controls`]. If any is illegal, none is made.
    pub fn step_controls(&mut self, values: ArrayView2<f64>) -> Result<&TimeSteps, InputError> {
        self.episodes.step_controls(values, &mut self.now)?;
        Ok(&self.now)
    }

    /// What the last reset or step gave.
    pub fn now(&self) -> &TimeSteps {
        &self.now
    }

    pub fn rules(&self) -> &Rules {
        self.position(0).rules()
    }

    /// The position in one of the games. It panics if there is no such game.
    pub fn position(&self, game: usize) -> &Position {
        self.episodes.all()[game].position()
    }

    /// One of the games so far, with its throws. It panics if there is no such game.
    pub fn record(&self, game: usize) -> Record {
        self.episodes.all()[game].record()
    }
}

impl Sheet for TimeSteps {
    fn write_result(&mut self, game: usize, episode: &Episode) {
        self.rewards.row_mut(game).assign(&aview1(&episode.rewards()));
        (self.terminated[game], self.truncated[game]) = (episode.is_terminated(), episode.is_truncated());
        let ended_before = std::mem::replace(&mut self.outcomes[game], episode.position().outcome()).is_some();
        let last_sight = flat(self.final_observations.index_axis_mut(Axis(0), game));
        if self.outcomes[game].is_some() {
            episode.write_observation(last_sight);
        } else if ended_before {
            last_sight.fill(0.0);
        }
    }

    fn write_turn(&mut self, game: usize, episode: &Episode) {
        self.players[game] = episode.viewer();
        episode.write_observation(flat(self.observations.index_axis_mut(Axis(0), game)));
        episode.write_mask(flat(self.masks.row_mut(game)));
    }
}
