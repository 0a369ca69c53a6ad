//! A game in progress, of any type.

mod perft;
mod states;
mod tokens;
mod typed;
mod words;

pub use states::{StateKey, States};
pub(crate) use typed::{Playing, Typed};

use crate::scene::Scene;
use crate::{Action, Actor, Cause, Diagram, EndgameBudget, Features, Goal, InputError, Outcome, Player, Rng, Rules};

/// A position, with as much of its past as the rules need.
///
/// Actions and observations are both in the mover's view, so a policy never has to know which seat it has. Tokens and
/// scenes are in the board's.
pub struct Position {
    rules: Rules,
    playing: Box<dyn Playing>,
}

impl Position {
    pub(crate) fn new(rules: Rules, playing: Box<dyn Playing>) -> Position {
        Position { rules, playing }
    }

    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    #[inline]
    pub fn actor(&self) -> Actor {
        self.playing.actor()
    }

    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.playing.ending().map(|(outcome, _)| outcome)
    }

    pub fn cause(&self) -> Option<Cause> {
        self.playing.ending().map(|(_, cause)| cause)
    }

    /// How many turns are complete.
    pub fn turns(&self) -> u32 {
        self.playing.turns()
    }

    pub fn score(&self) -> [i32; 2] {
        self.playing.score()
    }

    /// The game's [`guide`](crate::Game::guide) for training.
    #[doc(hidden)]
    pub fn guide(&self) -> [i32; 2] {
        self.playing.guide()
    }

    /// Whether the player to move has [a choice that balances the game](crate::Game::is_balancing).
    pub fn is_balancing(&self) -> bool {
        self.playing.is_balancing()
    }

    /// The game's [`margin`](crate::Game::margin), as if it ended here.
    #[doc(hidden)]
    pub fn margin(&self) -> Option<i32> {
        self.playing.margin()
    }

    /// The typical nanoseconds that [`Position::solve_endgame`] takes. `None` if the game has no endgame solver, or is
    /// over, or is too far from its end.
    #[inline]
    #[doc(hidden)]
    pub fn endgame_cost(&self) -> Option<u64> {
        self.playing.endgame_cost().filter(|_| self.rules.throws().is_empty())
    }

    /// The outcome with best play, and a step that attains it. It gives up after about `most_cost` nanoseconds, which
    /// are counted from nodes, or once `stop` says so.
    #[doc(hidden)]
    pub fn solve_endgame(&self, most_cost: u64, stop: &dyn Fn() -> bool) -> Option<(Outcome, Action)> {
        let (value, action) = self.solve_endgame_for(Goal::Outcome, &mut EndgameBudget::new(most_cost, stop))?;
        Some((Outcome::by_score([value, 0]), action))
    }

    /// The same for any goal.
    #[doc(hidden)]
    pub fn solve_endgame_for(&self, goal: Goal, budget: &mut EndgameBudget) -> Option<(i32, Action)> {
        self.endgame_cost()?;
        if goal == Goal::Margin {
            self.margin()?;
        }
        let (value, action) = self.playing.solve_endgame(goal, budget)?;
        Some((value, self.turned(action)))
    }

    /// A hash of the game's own state, without the count of turns or the repetitions. Do not store it.
    pub fn key(&self) -> u64 {
        self.playing.key()
    }

    /// A list that holds this position's bare state, for a solver.
    #[doc(hidden)]
    pub fn states(&self) -> Box<dyn States> {
        self.playing.states(self.rules.clone())
    }

    /// The repetition key of the start and of each turn's end, in a game with that rule.
    #[doc(hidden)]
    pub fn history(&self) -> &[u64] {
        self.playing.history()
    }

    /// Replaces `actions` with the legal ones: none if the game is over.
    #[inline]
    pub fn legal_into(&self, actions: &mut Vec<Action>) {
        actions.clear();
        self.playing.legal(actions);
        if let Some(view) = self.actor().player().and_then(|mover| self.rules.encoding().view(mover)) {
            actions.iter_mut().for_each(|action| *action = view.actions[usize::from(*action)]);
        }
    }

    pub fn legal(&self) -> Vec<Action> {
        let mut actions = Vec::new();
        self.legal_into(&mut actions);
        actions
    }

    /// Sets the entries of a player's legal actions, and clears the rest.
    #[doc(hidden)]
    pub fn write_mask(&self, mask: &mut [bool]) {
        mask.fill(false);
        if self.actor().player().is_some() {
            self.legal().into_iter().for_each(|action| mask[usize::from(action)] = true);
        }
    }

    /// The probability of a legal step of chance.
    pub fn odds(&self, throw: Action) -> f64 {
        self.playing.odds(throw)
    }

    /// Makes a step that is known to be legal. Any other may panic or corrupt the position; see [`Position::try_play`].
    #[inline]
    pub fn play(&mut self, action: Action) {
        let action = self.turned(action);
        self.playing.play(action);
    }

    /// A random step in a game that is not over: uniform for a player, and by the odds for chance.
    #[inline]
    pub fn random_action(&self, rng: &mut Rng, scratch: &mut Vec<Action>) -> Action {
        self.turned(self.playing.random_action(rng, scratch))
    }

    /// Plays random steps to the end. Gives the outcome, and the number of steps that it took.
    #[inline]
    #[doc(hidden)]
    pub fn play_out(&mut self, rng: &mut Rng, scratch: &mut Vec<Action>) -> (Outcome, u32) {
        self.playing.play_out(rng, scratch)
    }

    /// Replaces `features` with what `viewer` sees.
    #[inline]
    pub fn observe(&self, viewer: Player, features: &mut Features) {
        let encoding = self.rules.encoding();
        features.begin(encoding.cell_count(), encoding.layout().planes.len());
        self.playing.observe(viewer, features);
        if let Some(view) = encoding.view(viewer) {
            features.relabel(&view.features);
        }
    }

    /// Writes [`Position::observation`] in row-major order, without listing each piece where the board is not turned.
    #[doc(hidden)]
    pub fn write_observation(&self, viewer: Player, tensor: &mut [f32]) {
        thread_local!(static FEATURES: std::cell::RefCell<Features> = Default::default());
        let encoding = self.rules.encoding();
        FEATURES.with_borrow_mut(|features| {
            if encoding.view(viewer).is_some() {
                self.observe(viewer, features);
            } else {
                features.begin(encoding.cell_count(), encoding.layout().planes.len());
                features.pack(encoding.layout().planes.len());
                self.playing.observe(viewer, features);
            }
            features.unpack(tensor);
            encoding.add_dense(features.active(), tensor);
        });
    }

    /// What `viewer` sees, as planes × ranks × files.
    pub fn observation(&self, viewer: Player) -> ndarray::Array3<f32> {
        let encoding = self.rules.encoding();
        let mut features = Features::default();
        self.observe(viewer, &mut features);
        let mut tensor = ndarray::Array3::zeros(encoding.shape());
        encoding.write_dense(features.active(), tensor.as_slice_mut().expect("a new array is contiguous"));
        tensor
    }

    /// Applies the symmetry with this number to the board. Earlier positions no longer count as repetitions.
    pub fn transform(&mut self, symmetry: usize) {
        self.playing.transform(self.rules.encoding().symmetry(symmetry));
    }

    /// The picture of the position, with a choice for each legal step of a player.
    pub fn scene(&self) -> Scene {
        let mut scene = self.playing.scene();
        // A game does not know that a limit has ended it.
        if self.outcome().is_some() {
            scene.prompt = None;
            scene.decisive = self.decisive_spots();
            scene.table.iter_mut().for_each(|table| table.aim = None);
        }
        let legal = if self.actor().player().is_some() { self.legal() } else { Vec::new() };
        let steps = self.rules.encoding().steps();
        scene.offer(legal.into_iter().map(|action| {
            let on_board = self.turned(action);
            (on_board, &steps[usize::from(on_board)], self.token(action))
        }));
        scene
    }

    /// The position as one line, such as `hex:size=3 @3/1x1/3:o`, which is a record too. `None` if the game is one that
    /// writes no positions.
    pub fn text(&self) -> Option<String> {
        Some(format!("{} {}", self.rules.spec(), self.word().ok()?))
    }

    /// The same without the spec.
    #[doc(hidden)]
    pub fn word(&self) -> Result<String, InputError> {
        let mut diagram = Diagram::new(self.rules.legend()?);
        self.playing.write(&mut diagram);
        Ok(diagram.to_string())
    }

    /// How the game has ended, or who is to act, in a few words.
    #[doc(hidden)]
    pub fn standing(&self) -> String {
        self.standing_with(self.outcome(), self.cause())
    }

    pub(crate) fn standing_with(&self, outcome: Option<Outcome>, cause: Option<Cause>) -> String {
        let sides = self.scene().sides;
        let result = match (outcome, self.actor().player()) {
            (Some(Outcome::Win(winner)), _) => {
                format!("Won by {} (player {})", sides[winner.index()].name, winner.index())
            }
            (Some(Outcome::Draw), _) => "Drawn".into(),
            (None, Some(mover)) => format!("{} (player {}) to move", sides[mover.index()].name, mover.index()),
            (None, None) => "Chance to act".into(),
        };
        match cause {
            Some(Cause::Repetition) => result + " by repetition",
            Some(Cause::TurnLimit) => result + " at the turn limit",
            Some(Cause::Resignation) => result + " by resignation",
            Some(Cause::Recorded) => result + ", as the record says",
            _ => result,
        }
    }

    /// Converts an action between the mover's view and the board's, in either direction.
    #[inline]
    fn turned(&self, action: Action) -> Action {
        self.actor().player().map_or(action, |mover| self.rules.encoding().turned(mover, action))
    }
}

impl Clone for Position {
    fn clone(&self) -> Position {
        Position { rules: self.rules.clone(), playing: self.playing.boxed() }
    }

    /// Allocates nothing when both positions are of the same rules.
    #[inline]
    fn clone_from(&mut self, source: &Position) {
        if self.rules.is(&source.rules) {
            self.playing.copy_from(&*source.playing);
        } else {
            *self = source.clone();
        }
    }
}

impl std::fmt::Debug for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Position({} after {} turns)", self.rules.spec(), self.turns())
    }
}
