//! Steps as people and records write them, and checked play.

use crate::{Action, Actor, InputError, Position, control};

impl Position {
    /// The token of a legal action. Where steps are continuous, it spells the very step that the action stands for.
    ///
    /// # Panics
    /// It may, if the action is not legal here.
    pub fn token(&self, action: Action) -> String {
        match self.actor() {
            Actor::Player(mover) => match self.playing.controls_of(self.turned(action)) {
                Some(ticks) => control::token(self.rules.controls(), &ticks),
                None => self.rules.encoding().step_of(mover, action).token.clone(),
            },
            Actor::Chance | Actor::Nobody => self.rules.throws()[usize::from(action)].clone(),
        }
    }

    pub fn legal_tokens(&self) -> Vec<String> {
        self.legal().into_iter().map(|action| self.token(action)).collect()
    }

    /// The legal action that `token` names, in any letter case. A continuous step has one only if it is on the menu,
    /// so play what a person or a record says with [`Position::step`].
    pub fn action(&self, token: &str) -> Result<Action, InputError> {
        let wanted = token.trim().to_lowercase();
        if let Some(values) = self.control_values(token) {
            let ticks = control::ticks(self.rules.controls(), &values).ok();
            let token = InputError::quote(token);
            let matches = |&action: &Action| ticks.is_some() && self.playing.controls_of(self.turned(action)) == ticks;
            let refusal = || InputError::new(format!("{token} is not on the menu of actions; play it as a step"));
            return self.legal().into_iter().find(matches).ok_or_else(refusal);
        }
        let action = match self.actor() {
            Actor::Player(_) => self.rules.action_of(&wanted).map(|action| self.turned(action)),
            _ => self.rules.throws().iter().position(|throw| *throw == wanted).map(|index| index as Action),
        };
        action.filter(|action| self.legal().contains(action)).ok_or_else(|| self.token_refusal(token))
    }

    /// Makes the step that `token` names. An illegal one changes nothing.
    pub fn step(&mut self, token: &str) -> Result<(), InputError> {
        match self.control_values(token) {
            Some(values) => self.step_controls(&values).map(drop).map_err(|error| error.at(InputError::quote(token))),
            None => self.action(token).map(|action| self.play(action)),
        }
    }

    /// Makes a continuous step, with a value for each of [`crate::Rules::controls`], and gives its token. An illegal
    /// one changes nothing.
    pub fn step_controls(&mut self, values: &[f64]) -> Result<String, InputError> {
        let controls = self.rules.controls();
        if controls.is_empty() || self.actor().player().is_none() {
            return Err(self.refusal("a continuous step"));
        }
        let ticks = control::ticks(controls, values)?;
        self.playing.play_controls(&ticks)?;
        Ok(control::token(controls, &ticks))
    }

    /// The values that `token` spells, if a player is to move and it has the form of a continuous step.
    pub(super) fn control_values(&self, token: &str) -> Option<Vec<f64>> {
        self.actor().player().and_then(|_| control::values(self.rules.controls(), &token.trim().to_lowercase()))
    }

    /// Makes a step if it is legal. An illegal one changes nothing.
    pub fn try_play(&mut self, action: Action) -> Result<(), InputError> {
        if !self.legal().contains(&action) {
            return Err(self.refusal(&format!("action {action}")));
        }
        self.play(action);
        Ok(())
    }

    /// The tokens that a word stands for as the game's players write it, if it is no legal token itself.
    pub(crate) fn read_spelling(&self, word: &str) -> Result<Vec<String>, InputError> {
        if self.actor().player().is_none() { Ok(Vec::new()) } else { self.playing.read_spelling(word) }
    }

    /// A legal token as the game's players write it.
    pub(crate) fn spelling(&self, token: &str) -> String {
        let action = self.actor().player().and_then(|_| self.rules.action_of(token));
        action.and_then(|action| self.playing.spelling(action)).unwrap_or_else(|| token.into())
    }

    fn token_refusal(&self, token: &str) -> InputError {
        let refusal = self.refusal(&InputError::quote(token));
        let legal = if self.rules.controls().is_empty() { self.legal_tokens() } else { Vec::new() };
        match nearest(token, &legal).filter(|_| legal.len() > 1) {
            Some(nearest) => InputError::new(format!("{refusal}; the nearest is {nearest}")),
            None => refusal,
        }
    }

    fn refusal(&self, step: &str) -> InputError {
        const SHOWN: usize = 24;
        let mut legal = self.legal_tokens();
        if legal.is_empty() {
            return InputError::new(format!("{step} comes after the end of the game; leave it out"));
        }
        if self.actor().player().is_some() && self.control_values(&legal[0]).is_some() {
            let form = control::form(self.rules.controls());
            let example = &legal[0];
            return InputError::new(format!("{step} is not legal here; a step is {form}, such as {example}"));
        }
        legal.sort();
        let more = if legal.len() > SHOWN { format!(" and {} more", legal.len() - SHOWN) } else { String::new() };
        legal.truncate(SHOWN);
        InputError::new(format!("{step} is not legal here; the legal steps are {}{more}", legal.join(" ")))
    }
}

/// The token that the fewest changes make of `typed`, and of those the one whose letters and digits are the least far off.
fn nearest<'a>(typed: &str, tokens: &'a [String]) -> Option<&'a String> {
    let typed: String = typed.trim().to_lowercase().chars().take(32).collect();
    tokens.iter().min_by_key(|token| {
        let apart: u32 = typed.bytes().zip(token.bytes()).map(|(a, b)| u32::from(a.abs_diff(b))).sum();
        (strsim::osa_distance(&typed, token), apart, *token)
    })
}
