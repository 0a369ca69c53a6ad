//! A position that a test composes, and need not reach from the start.

use crate::{Flow, Game, Options, Spec, Step};

pub fn options(spec: &str) -> Options {
    Spec::parse(spec).unwrap().options().clone()
}

pub struct Study<G: Game> {
    pub game: G,
    pub state: G::State,
    steps: Vec<Step>,
}

impl<G: Game> Study<G> {
    pub fn new(game: G, state: G::State) -> Study<G> {
        Study { steps: game.steps(), game, state }
    }

    pub fn from_start(game: G) -> Study<G> {
        let state = game.start();
        Study::new(game, state)
    }

    fn choices(&self) -> impl Iterator<Item = (&str, crate::Action)> {
        let mut actions = Vec::new();
        self.game.legal(&self.state, &mut actions);
        actions.into_iter().map(|action| (self.steps[usize::from(action)].token.as_str(), action))
    }

    /// The legal tokens, sorted and separated by spaces.
    pub fn legal(&self) -> String {
        let mut tokens: Vec<&str> = self.choices().map(|(token, _)| token).collect();
        tokens.sort_unstable();
        tokens.join(" ")
    }

    /// Makes the steps that `tokens` names, and gives what the last of them did.
    pub fn play(&mut self, tokens: &str) -> Flow {
        tokens.split_whitespace().fold(Flow::NextTurn, |_, token| {
            let choice = self.choices().find(|&(legal, _)| legal == token);
            let (_, action) = choice.unwrap_or_else(|| panic!("`{token}` is not among {}", self.legal()));
            self.game.play(&mut self.state, action)
        })
    }
}
