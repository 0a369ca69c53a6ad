//! One game after another, with chance's steps made out of sight.

use std::fmt::Display;
use std::sync::Arc;

use crate::{Action, Actor, Cause, InputError, Player, Position, Record, Rng, Rules};

/// An environment without its arrays, for callers that have their own.
#[derive(Clone, Debug)]
pub struct Episode {
    position: Position,
    viewer: Player,
    /// Each game goes on from where this ends.
    opening: Arc<Record>,
    /// Every step since then, chance's too. `None` stands for the next of `tokens`, as a continuous step has no action.
    steps: Vec<Option<Action>>,
    tokens: Vec<String>,
    dice: Rng,
    legal: Vec<Action>,
}

impl Episode {
    pub fn new(rules: &Rules, seed: u64) -> Episode {
        let opening = Arc::new(Record::new(rules));
        let dice = Rng::with_seed(seed);
        let (steps, tokens, legal) = Default::default();
        let mut episode =
            Episode { position: rules.start(), viewer: Player::Zero, opening, steps, tokens, dice, legal };
        episode.restart(None);
        episode
    }

    /// Goes on from the [tokens](Record::tokens) of a game, of which so many are its opening, with the state that
    /// [`Episode::dice`] gave after them.
    pub fn resume(rules: &Rules, mut tokens: Vec<String>, opening: usize, dice: u64) -> Result<Episode, InputError> {
        let opening = Arc::new(Record::of(rules, tokens.drain(..opening.min(tokens.len())))?);
        let mut position = opening.end().clone();
        let mut viewer = Player::Zero;
        for token in &tokens {
            viewer = position.actor().player().unwrap_or(viewer);
            position.step(token)?;
        }
        let steps = vec![None; tokens.len()];
        let mut episode =
            Episode { position, viewer, opening, steps, tokens, dice: Rng::with_seed(dice), legal: Vec::new() };
        episode.throw_dice();
        Ok(episode)
    }

    /// A record as games of these rules can go on from it; or without one, the usual start.
    pub fn opening_of(rules: &Rules, record: Option<&Record>) -> Result<Arc<Record>, InputError> {
        let opening =
            record.map_or_else(|| Record::new(rules), |record| record.truncated(usize::MAX)).of_game(rules)?;
        match opening.end().outcome() {
            Some(_) => Err(InputError::new("this game is over, so no game can start there; give an earlier position")),
            None => Ok(Arc::new(opening)),
        }
    }

    pub fn opening(&self) -> &Record {
        &self.opening
    }

    /// Begins a new game where one of [`Episode::opening_of`] ends. So does every [`Episode::restart`] after it.
    pub fn restart_from(&mut self, opening: Arc<Record>, seed: Option<u64>) {
        self.opening = opening;
        self.restart(seed);
    }

    /// The whole state of the dice.
    pub fn dice(&self) -> u64 {
        self.dice.get_seed()
    }

    /// Begins a new game. Without a seed, the dice go on from where they were.
    pub fn restart(&mut self, seed: Option<u64>) {
        // With a very low turn limit the dice alone can end a game, which would leave the caller no step to make.
        const MOST_TRIES: usize = 1000;
        if let Some(seed) = seed {
            self.dice.seed(seed);
        }
        for _ in 0..MOST_TRIES {
            self.position.clone_from(self.opening.end());
            self.steps.clear();
            self.tokens.clear();
            self.throw_dice();
            if self.position.outcome().is_none() {
                break;
            }
        }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The player to move, or the last one who did once the game is over.
    pub fn viewer(&self) -> Player {
        self.viewer
    }

    /// Refuses an action that the mask does not allow.
    #[inline]
    pub fn check(&self, action: impl TryInto<Action> + Display + Copy) -> Result<Action, InputError> {
        // With no early exit, there is one branch fewer to mispredict.
        let is_legal = |action: &Action| self.legal.iter().fold(false, |found, legal| found | (legal == action));
        action
            .try_into()
            .ok()
            .filter(is_legal)
            .ok_or_else(|| self.check_not_over().err().unwrap_or_else(|| self.refusal(&action)))
    }

    #[cold]
    fn refusal(&self, action: &dyn Display) -> InputError {
        const SHOWN: usize = 16;
        let mut legal = self.legal.clone();
        legal.sort();
        let shown = legal.iter().take(SHOWN).map(Action::to_string).collect::<Vec<_>>().join(", ");
        let more = if legal.len() > SHOWN { ", …" } else { "" };
        InputError::new(format!("action {action} is not legal here; the mask allows {shown}{more}"))
    }

    /// Makes a step that has passed [`Episode::check`].
    pub fn play(&mut self, action: Action) {
        self.position.play(action);
        self.steps.push(Some(action));
        self.throw_dice();
    }

    /// An illegal step changes nothing.
    pub fn play_controls(&mut self, values: &[f64]) -> Result<(), InputError> {
        self.check_not_over()?;
        let token = self.position.step_controls(values)?;
        self.note(token);
        Ok(())
    }

    /// An illegal step changes nothing.
    pub fn play_token(&mut self, token: &str) -> Result<(), InputError> {
        self.position.step(token)?;
        self.note(token.into());
        Ok(())
    }

    /// Makes the legal continuous step that needs the least change of one value, or else the first legal action. A
    /// learner has no mask for these steps, so each must mean something. Values out of range are refused.
    pub fn play_near_controls(&mut self, values: &[f64]) -> Result<(), InputError> {
        const PARTS_OF_A_RANGE: i32 = 1000;
        let controls = self.position.rules().controls();
        self.check_not_over()?;
        crate::control::ticks(controls, values)?;
        for parts in (0..=PARTS_OF_A_RANGE).flat_map(|parts| [parts, -parts]) {
            for (index, control) in controls.iter().enumerate() {
                let mut near = values.to_vec();
                near[index] += (control.high - control.low) * f64::from(parts) / f64::from(PARTS_OF_A_RANGE);
                if self.play_controls(&near).is_ok() {
                    return Ok(());
                }
            }
        }
        self.play(self.legal[0]);
        Ok(())
    }

    fn note(&mut self, token: String) {
        self.steps.push(None);
        self.tokens.push(token);
        self.throw_dice();
    }

    fn check_not_over(&self) -> Result<(), InputError> {
        match self.position.outcome() {
            Some(_) => Err(InputError::new("the game is over; call `reset` before the next step")),
            None => Ok(()),
        }
    }

    fn throw_dice(&mut self) {
        let mut actor = self.position.actor();
        while actor == Actor::Chance {
            let throw = self.position.random_action(&mut self.dice, &mut self.legal);
            self.position.play(throw);
            self.steps.push(Some(throw));
            actor = self.position.actor();
        }
        self.viewer = actor.player().unwrap_or(self.viewer);
        self.position.legal_into(&mut self.legal);
    }

    pub fn rewards(&self) -> [f32; 2] {
        self.position.outcome().map_or([0.0; 2], |outcome| Player::BOTH.map(|player| outcome.value_for(player).0))
    }

    /// True at the turn limit too. Its reward is final, and learners bootstrap past a game that is only truncated.
    pub fn is_terminated(&self) -> bool {
        self.position.outcome().is_some()
    }

    pub fn is_truncated(&self) -> bool {
        self.position.cause() == Some(Cause::TurnLimit)
    }

    /// What [`Episode::viewer`] sees, in row-major order.
    pub fn write_observation(&self, tensor: &mut [f32]) {
        self.position.write_observation(self.viewer, tensor);
    }

    pub fn legal(&self) -> &[Action] {
        &self.legal
    }

    pub fn write_mask(&self, mask: &mut [bool]) {
        mask.fill(false);
        self.legal.iter().for_each(|&action| mask[usize::from(action)] = true);
    }

    pub fn record(&self) -> Record {
        let mut record = self.opening().clone();
        self.complete(&mut record);
        record
    }

    /// Adds the steps that an earlier record of this same game lacks.
    pub fn complete(&self, record: &mut Record) {
        let (known, new) = self.steps.split_at(record.tokens().len() - self.opening.tokens().len());
        let mut tokens = self.tokens.iter().skip(known.iter().filter(|step| step.is_none()).count());
        for step in new {
            let token = step.map(|action| record.end().token(action)).or_else(|| tokens.next().cloned());
            record.push(&token.unwrap_or_default()).expect("the steps were legal when they were made");
        }
    }
}
