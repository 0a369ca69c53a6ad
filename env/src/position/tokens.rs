//! Steps as people and records write them, and checked play.

use crate::{Action, Actor, InputError, Position};

impl Position {
    /// The token of a legal action.
    pub fn token(&self, action: Action) -> String {
        match self.actor() {
            Actor::Player(mover) => self.rules.encoding().step_of(mover, action).token.clone(),
            Actor::Chance | Actor::Nobody => self.rules.throws()[usize::from(action)].clone(),
        }
    }

    pub fn legal_tokens(&self) -> Vec<String> {
        self.legal().into_iter().map(|action| self.token(action)).collect()
    }

    /// The legal action that `token` names, in any letter case.
    pub fn action(&self, token: &str) -> Result<Action, InputError> {
        let wanted = token.trim().to_lowercase();
        let action = match self.actor() {
            Actor::Player(_) => self.rules.action_of(&wanted).map(|action| self.turned(action)),
            _ => self.rules.throws().iter().position(|throw| *throw == wanted).map(|index| index as Action),
        };
        action.filter(|action| self.legal().contains(action)).ok_or_else(|| self.refusal(&InputError::quote(token)))
    }

    /// Makes the step that `token` names. An illegal one changes nothing.
    pub fn step(&mut self, token: &str) -> Result<(), InputError> {
        self.action(token).map(|action| self.play(action))
    }

    /// Makes a step if it is legal. An illegal one changes nothing.
    pub fn try_play(&mut self, action: Action) -> Result<(), InputError> {
        if !self.legal().contains(&action) {
            return Err(self.refusal(&format!("action {action}")));
        }
        self.play(action);
        Ok(())
    }

    fn refusal(&self, step: &str) -> InputError {
        const SHOWN: usize = 24;
        let mut legal = self.legal_tokens();
        if legal.is_empty() {
            return InputError::new(format!("{step} comes after the end of the game; leave it out"));
        }
        legal.sort();
        let more = if legal.len() > SHOWN { format!(" and {} more", legal.len() - SHOWN) } else { String::new() };
        legal.truncate(SHOWN);
        InputError::new(format!("{step} is not legal here; the legal steps are {}{more}", legal.join(" ")))
    }
}
