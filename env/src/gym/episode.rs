//! One game after another, with chance's steps made out of sight.

use ndarray::{ArrayView1, ArrayViewMut1, ArrayViewMut3};

use crate::{Action, Actor, Cause, Features, InputError, Player, Position, Record, Rng, Rules};

#[derive(Clone, Debug)]
pub struct Episode {
    pub position: Position,
    /// The player to move, or the last one who did once the game is over.
    pub viewer: Player,
    start: Position,
    /// Every step so far, chance's too.
    steps: Vec<Made>,
    dice: Rng,
    features: Features,
    scratch: Vec<Action>,
}

/// A step as it was made. Writing a token for every action would slow the games that need none.
#[derive(Clone, Debug)]
enum Made {
    Action(Action),
    Token(String),
}

impl Episode {
    pub fn new(rules: &Rules, seed: u64) -> Episode {
        let (position, start, dice) = (rules.start(), rules.start(), Rng::with_seed(seed));
        let (steps, features, scratch) = Default::default();
        let mut episode = Episode { position, viewer: Player::Zero, start, steps, dice, features, scratch };
        episode.restart(None);
        episode
    }

    /// Begins a new game. Without a seed, the dice go on from where they were.
    pub fn restart(&mut self, seed: Option<u64>) {
        // With a very low turn limit the dice alone can end a game, which would leave the caller no step to make.
        const MOST_TRIES: usize = 1000;
        if let Some(seed) = seed {
            self.dice.seed(seed);
        }
        for _ in 0..MOST_TRIES {
            self.position.clone_from(&self.start);
            self.steps.clear();
            self.throw_dice();
            if self.position.outcome().is_none() {
                break;
            }
        }
    }

    /// Refuses an action that `mask`, this position's, does not allow.
    pub fn check(&self, action: usize, mask: ArrayView1<bool>) -> Result<Action, InputError> {
        const SHOWN: usize = 16;
        if mask.get(action) == Some(&true) {
            return Ok(action as Action);
        }
        self.check_not_over()?;
        let legal: Vec<String> = (0..mask.len()).filter(|&a| mask[a]).map(|a| a.to_string()).collect();
        let (shown, more) = (legal[..legal.len().min(SHOWN)].join(", "), if legal.len() > SHOWN { ", …" } else { "" });
        Err(InputError::new(format!("action {action} is not legal here; the mask allows {shown}{more}")))
    }

    pub fn play(&mut self, action: Action) {
        self.position.play(action);
        self.steps.push(Made::Action(action));
        self.throw_dice();
    }

    /// An illegal step changes nothing.
    pub fn play_controls(&mut self, values: &[f64]) -> Result<(), InputError> {
        self.check_not_over()?;
        self.steps.push(Made::Token(self.position.step_controls(values)?));
        self.throw_dice();
        Ok(())
    }

    fn check_not_over(&self) -> Result<(), InputError> {
        match self.position.outcome() {
            Some(_) => Err(InputError::new("the game is over; call `reset` before the next step")),
            None => Ok(()),
        }
    }

    fn throw_dice(&mut self) {
        while self.position.actor() == Actor::Chance {
            let throw = self.position.random_action(&mut self.dice, &mut self.scratch);
            self.position.play(throw);
            self.steps.push(Made::Action(throw));
        }
        self.viewer = self.position.actor().player().unwrap_or(self.viewer);
    }

    pub fn rewards(&self) -> [f32; 2] {
        self.position.outcome().map_or([0.0; 2], |outcome| Player::BOTH.map(|player| outcome.value_for(player).0))
    }

    pub fn is_terminated(&self) -> bool {
        self.position.cause().is_some_and(|cause| cause != Cause::TurnLimit)
    }

    pub fn is_truncated(&self) -> bool {
        self.position.cause() == Some(Cause::TurnLimit)
    }

    pub fn write_observation(&mut self, mut tensor: ArrayViewMut3<f32>) {
        self.position.observe(self.viewer, &mut self.features);
        let tensor = tensor.as_slice_mut().expect("an environment's arrays are contiguous");
        self.position.rules().encoding().write_dense(self.features.active(), tensor);
    }

    pub fn write_mask(&mut self, mut mask: ArrayViewMut1<bool>) {
        mask.fill(false);
        self.position.legal_into(&mut self.scratch);
        self.scratch.iter().for_each(|&action| mask[usize::from(action)] = true);
    }

    pub fn record(&self) -> Record {
        let mut record = Record::new(self.position.rules());
        for step in &self.steps {
            let token = match step {
                Made::Action(action) => record.end().token(*action),
                Made::Token(token) => token.clone(),
            };
            record.push(&token).expect("the steps were legal when they were made");
        }
        record
    }
}
