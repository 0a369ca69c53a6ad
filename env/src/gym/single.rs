//! One game at a time.

use ndarray::{Array1, Array3};

use super::{Episode, flat};
use crate::{InputError, Player, Position, Record, Rules};

/// A game to step through, one player's decision at a time. It throws the dice itself.
///
/// ```
/// let mut env = tavola_env::Env::new("puluc")?;
/// let mut now = env.reset(7);
/// while !now.is_over() {
///     let first_legal = now.legal().next().unwrap();
///     now = env.step(first_legal)?;
/// }
/// assert_eq!(now.rewards[0], -now.rewards[1]);
/// # Ok::<(), tavola_env::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Env {
    episode: Episode,
    now: TimeStep,
}

/// What an [`Env`] shows after a reset or a step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimeStep {
    /// The player to move, who may be the same as before. Once the game is over, the one who made the last step.
    pub player: Player,
    /// Planes × ranks × files, as `player` sees the game.
    pub observation: Array3<f32>,
    /// Which actions are legal. None is, once the game is over.
    pub mask: Array1<bool>,
    /// For players 0 and 1: 1 for a win and −1 for a loss, and otherwise 0.
    pub rewards: [f32; 2],
    /// The game is over, by its rules or by the turn limit, and `rewards` are final.
    pub terminated: bool,
    /// It was the turn limit that ended the game, in a draw or a win on score. `terminated` is set too.
    pub truncated: bool,
}

impl TimeStep {
    pub fn is_over(&self) -> bool {
        self.terminated
    }

    /// The actions that the mask allows.
    pub fn legal(&self) -> impl Iterator<Item = usize> {
        self.mask.iter().enumerate().filter_map(|(action, &legal)| legal.then_some(action))
    }
}

impl Env {
    /// The game that a spec such as `hex:size=7` names, as after `reset(0)`.
    pub fn new(spec: &str) -> Result<Env, InputError> {
        Ok(Env::of(&Rules::parse(spec)?))
    }

    pub fn of(rules: &Rules) -> Env {
        let now = TimeStep {
            player: Player::Zero,
            observation: Array3::zeros(rules.encoding().shape()),
            mask: Array1::default(rules.encoding().action_count()),
            rewards: [0.0; 2],
            terminated: false,
            truncated: false,
        };
        let mut env = Env { episode: Episode::new(rules, 0), now };
        env.show();
        env
    }

    /// Begins a new game. With `None` for the seed, the dice go on from where they were.
    pub fn reset(&mut self, seed: impl Into<Option<u64>>) -> &TimeStep {
        self.episode.restart_from(Record::new(self.rules()).into(), seed.into());
        self.show()
    }

    /// Begins a game where `start` ends, which may be a position that was set up.
    ///
    /// ```
    /// let mut env = tavola_env::Env::new("hex:size=3")?;
    /// let now = env.reset_from(&"hex:size=3 @x2/x2/1oo:x".parse()?, 1)?;
    /// assert_eq!(now.legal().count(), 5);
    /// # Ok::<(), tavola_env::InputError>(())
    /// ```
    pub fn reset_from(&mut self, start: &Record, seed: impl Into<Option<u64>>) -> Result<&TimeStep, InputError> {
        self.episode.restart_from(Episode::opening_of(self.rules(), Some(start))?, seed.into());
        Ok(self.show())
    }

    /// Makes a step for the player to move. An illegal action is refused, and changes nothing.
    pub fn step(&mut self, action: usize) -> Result<&TimeStep, InputError> {
        let action = self.episode.check(action)?;
        self.episode.play(action);
        Ok(self.show())
    }

    /// Makes a continuous step, with a value for each of [`Rules::controls`]. An illegal one is refused, and changes
    /// nothing.
    ///
    /// ```
    /// let mut env = tavola_env::Env::new("carrom")?;
    /// env.step_controls(&[-3.5, 82.25, 100.0])?;
    /// assert_eq!(env.record().steps()[0], "x-3.50a82.25f100.0");
    /// # Ok::<(), tavola_env::InputError>(())
    /// ```
    pub fn step_controls(&mut self, values: &[f64]) -> Result<&TimeStep, InputError> {
        self.episode.play_controls(values)?;
        Ok(self.show())
    }

    /// What the last reset or step gave.
    pub fn now(&self) -> &TimeStep {
        &self.now
    }

    /// What `viewer` sees, whoever is to move.
    pub fn observe(&self, viewer: Player) -> Array3<f32> {
        self.position().observation(viewer)
    }

    pub fn rules(&self) -> &Rules {
        self.position().rules()
    }

    /// The position, for its tokens, its scene and its outcome, or to search from.
    pub fn position(&self) -> &Position {
        self.episode.position()
    }

    /// The game so far, with its throws.
    pub fn record(&self) -> Record {
        self.episode.record()
    }

    fn show(&mut self) -> &TimeStep {
        let episode = &self.episode;
        let now = &mut self.now;
        episode.write_observation(flat(now.observation.view_mut()));
        episode.write_mask(flat(now.mask.view_mut()));
        (now.player, now.rewards) = (episode.viewer(), episode.rewards());
        (now.terminated, now.truncated) = (episode.is_terminated(), episode.is_truncated());
        now
    }
}
