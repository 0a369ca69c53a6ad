//! The turn limit and repetition, written once for every game.

use crate::diagram::require;
use crate::{Action, Actor, Diagram, Features, Flow, Game, InputError, Options, Outcome, Rng};

/// The ways in which a game ends without its own rules ending it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    pub max_turns: Option<u32>,
    /// At the limit the higher score wins, in place of a draw.
    pub by_score: bool,
    /// The third occurrence of a position draws.
    pub repetition: bool,
}

impl Limits {
    pub const NONE: Limits = Limits { max_turns: None, by_score: false, repetition: false };

    /// Reads `max_turns` and, if the game has it, `at_limit`.
    pub fn from_options(options: &Options) -> Limits {
        Limits {
            max_turns: Some(options.number("max_turns") as u32),
            by_score: options.has("at_limit") && options.is("at_limit", "score"),
            repetition: false,
        }
    }

    pub const fn with_repetition(self) -> Limits {
        Limits { repetition: true, ..self }
    }

    /// How a game ends when its turn limit comes.
    pub(crate) fn outcome<G: Game>(self, game: &G, state: &G::State) -> Outcome {
        if self.by_score { Outcome::by_score(game.score(state)) } else { Outcome::Draw }
    }

    /// The names of the globals that [`Referee::observe`] adds after the game's own.
    pub(crate) fn globals(self) -> impl Iterator<Item = String> {
        let limit = ["share of the turns left", "nearness of the turn limit"].map(|n| self.max_turns.map(|_| n));
        limit.into_iter().chain([self.repetition.then_some("position seen before")]).flatten().map(String::from)
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    Rules,
    Repetition,
    TurnLimit,
    /// These two end only a [`Record`](crate::Record): a player resigned, or the record names a result for another reason.
    Resignation,
    Recorded,
}

/// Over this many last turns, the observation counts down to the limit in steps large enough to learn from.
const COUNTDOWN: u32 = 16;

/// A game's state, and what the limits need to know of its past.
#[derive(Debug)]
pub(crate) struct Referee<S> {
    pub state: S,
    pub limits: Limits,
    pub turns: u32,
    pub ending: Option<(Outcome, Cause)>,
    seen_before: bool,
    pub history: Vec<u64>,
}

impl<S: Clone> Clone for Referee<S> {
    fn clone(&self) -> Self {
        Referee { state: self.state.clone(), history: self.history.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let mut history = std::mem::take(&mut self.history);
        history.clone_from(&source.history);
        *self = Referee { state: source.state.clone(), history, ..*source };
    }
}

impl<S> Referee<S> {
    pub fn new<G: Game<State = S>>(game: &G, state: S) -> Referee<S> {
        let limits = game.limits();
        let history = if limits.repetition { vec![game.repetition_key(&state)] } else { Vec::new() };
        Referee { state, limits, turns: 0, ending: None, seen_before: false, history }
    }

    pub fn write<G: Game<State = S>>(&self, game: &G, diagram: &mut Diagram) {
        diagram.is_over = matches!(self.ending, Some((_, Cause::Rules)));
        game.write_position(&self.state, diagram);
        diagram.set_count("turns", self.limits.max_turns.map_or(0, |_| self.turns));
        let is_third = matches!(self.ending, Some((_, Cause::Repetition)));
        diagram.set_count("seen", u8::from(self.seen_before) + u8::from(is_third));
    }

    pub fn read<G: Game<State = S>>(game: &G, mut diagram: Diagram) -> Result<Referee<S>, InputError> {
        let limits = game.limits();
        if let Some(most) = limits.max_turns {
            diagram.turns = diagram.count("turns", most as usize)? as u32;
        }
        let seen = if limits.repetition { diagram.count("seen", 2)? } else { 0 };
        let (state, flow) = game.read_position(&mut diagram)?;
        diagram.check_all_taken()?;
        let mut referee = Referee::new(game, state);
        referee.turns = limits.max_turns.map_or(0, |most| diagram.turns.min(most));
        referee.seen_before = seen > 0;
        referee.history = referee.history.repeat(1 + seen);
        referee.ending = referee.ending_after(game, flow, seen == 2);
        if referee.ending.is_none() {
            let mut legal = Vec::new();
            game.legal(&referee.state, &mut legal);
            require(!legal.is_empty(), "the game is not over, and yet the side to move has no step")?;
        }
        Ok(referee)
    }

    /// Another state at the same point of the game. Earlier positions are forgotten.
    pub fn with_state(&self, state: S) -> Referee<S> {
        Referee { state, history: Vec::new(), ..*self }
    }

    #[inline]
    pub fn actor<G: Game<State = S>>(&self, game: &G) -> Actor {
        if self.ending.is_some() { Actor::Nobody } else { game.actor(&self.state) }
    }

    #[inline]
    pub fn play<G: Game<State = S>>(&mut self, game: &G, action: Action) {
        let flow = game.play(&mut self.state, action);
        self.follow(game, flow);
    }

    /// Takes account of a step that has just been made on the state.
    #[inline]
    pub fn follow<G: Game<State = S>>(&mut self, game: &G, flow: Flow) {
        if flow == Flow::SameTurn {
            return;
        }
        self.turns += 1;
        let may_repeat = self.limits.repetition && !matches!(flow, Flow::Over(_));
        let is_third = may_repeat && self.is_third_occurrence(game.repetition_key(&self.state));
        self.ending = self.ending_after(game, flow, is_third);
    }

    #[inline]
    fn ending_after<G: Game<State = S>>(&self, game: &G, flow: Flow, is_third: bool) -> Option<(Outcome, Cause)> {
        let at_limit = |cause| Some((self.limits.outcome(game, &self.state), cause));
        match flow {
            Flow::Over(outcome) => Some((outcome, Cause::Rules)),
            _ if is_third => Some((Outcome::Draw, Cause::Repetition)),
            Flow::AsAtLimit => at_limit(Cause::Rules),
            _ if self.limits.max_turns == Some(self.turns) => at_limit(Cause::TurnLimit),
            _ => None,
        }
    }

    fn is_third_occurrence(&mut self, key: u64) -> bool {
        let earlier = self.history.iter().filter(|&&seen| seen == key).count();
        self.history.push(key);
        self.seen_before = earlier > 0;
        earlier >= 2
    }

    /// A random step: uniform for a player, and by the odds for chance.
    #[inline]
    pub fn random_action<G: Game<State = S>>(&self, game: &G, rng: &mut Rng, scratch: &mut Vec<Action>) -> Action {
        if game.actor(&self.state) != Actor::Chance {
            return game.random_action(&self.state, rng, scratch);
        }
        scratch.clear();
        game.legal(&self.state, scratch);
        let mut left = rng.f64();
        let drawn = scratch.iter().find(|&&throw| {
            left -= game.odds(&self.state, throw);
            left < 0.0
        });
        *drawn.unwrap_or(&scratch[scratch.len() - 1])
    }

    /// Adds the limits' globals, which are numbered from `global`.
    pub fn observe(&self, mut global: usize, features: &mut Features) {
        if let Some(max_turns) = self.limits.max_turns {
            let left = max_turns - self.turns;
            features.global(global, left as f32 / max_turns as f32);
            features.global(global + 1, COUNTDOWN.saturating_sub(left) as f32 / COUNTDOWN as f32);
            global += 2;
        }
        features.flag(global, self.seen_before);
    }
}
