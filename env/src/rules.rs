//! One game with its options fixed and its type hidden.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use crate::diagram::{Legend, is_position};
use crate::position::{Playing, Typed};
use crate::{Action, Control, Diagram, Encoding, Game, InputError, Limits, Position, Rng, Spec, derive_seed};

/// The rules of a spec. Clones are cheap, and share the tables.
#[derive(Clone)]
pub struct Rules(Arc<Shared>);

struct Shared {
    spec: Spec,
    game: AnyGame,
    /// `None` if the game writes no positions.
    legend: OnceLock<Option<Arc<Legend>>>,
}

/// A [`Game`] of any type, as an [`crate::Entry`] builds it.
pub struct AnyGame {
    start: Box<dyn Playing>,
    limits: Limits,
    legality_depends_on_history: bool,
    encoding: Encoding,
    throws: Vec<String>,
    controls: &'static [Control],
    actions_by_token: HashMap<String, Action>,
}

impl AnyGame {
    pub fn new<G: Game>(game: G) -> AnyGame {
        let game = Arc::new(game);
        let limits = game.limits();
        let steps = game.steps();
        let mut layout = game.layout();
        let own_globals = layout.globals.len();
        layout.globals.extend(limits.globals());
        let actions_by_token = (0..).zip(&steps).map(|(action, step)| (step.token.clone(), action)).collect();
        let symmetric = Arc::clone(&game);
        AnyGame {
            limits,
            legality_depends_on_history: game.legality_depends_on_history(),
            encoding: Encoding::new(
                layout,
                own_globals,
                steps,
                game.second_view(),
                Box::new(move || symmetric.symmetries()),
            ),
            throws: game.throws(),
            controls: game.controls(),
            actions_by_token,
            start: Box::new(Typed::start(game, own_globals)),
        }
    }
}

impl Rules {
    /// The rules that a spec such as `hex:size=7` names.
    pub fn parse(spec: &str) -> Result<Rules, InputError> {
        Rules::new(Spec::parse(spec)?)
    }

    pub fn new(spec: Spec) -> Result<Rules, InputError> {
        let game = spec.entry().build(spec.options()).map_err(|error| error.at(&spec))?;
        Ok(Rules(Arc::new(Shared { spec, game, legend: OnceLock::new() })))
    }

    pub fn spec(&self) -> &Spec {
        &self.0.spec
    }

    #[inline]
    pub fn encoding(&self) -> &Encoding {
        &self.0.game.encoding
    }

    pub fn limits(&self) -> Limits {
        self.0.game.limits
    }

    /// Whether a position may come back. With neither limits nor dice, every step leads on.
    #[doc(hidden)]
    pub fn may_cycle(&self) -> bool {
        self.limits() != Limits::NONE || !self.throws().is_empty()
    }

    /// Whether its rules run in an interpreter.
    #[doc(hidden)]
    pub fn is_scripted(&self) -> bool {
        self.spec().entry().revision().is_some()
    }

    /// Refuses a scripted game whose name has since come to stand for other rules.
    #[doc(hidden)]
    pub fn check_is_current(&self) -> Result<(), InputError> {
        let entry = self.spec().entry();
        if crate::catalog::lookup(entry.name).is_some_and(|current| current.revision() != entry.revision()) {
            let name = entry.name;
            return Err(InputError::new(format!(
                "there is another definition of {name} now; make the game anew, or give its name"
            )));
        }
        Ok(())
    }

    /// About how many times longer than usual a step takes.
    #[doc(hidden)]
    #[inline]
    pub fn slowness(&self) -> usize {
        if self.is_scripted() { crate::script::SLOWNESS } else { 1 }
    }

    /// The tokens of chance's steps. There are none in a game without luck.
    pub fn throws(&self) -> &[String] {
        &self.0.game.throws
    }

    /// The numbers that make up a continuous step. There are none in a game of discrete steps.
    pub fn controls(&self) -> &'static [Control] {
        self.0.game.controls
    }

    /// The luck of chance's next step in the game with this seed. It goes by how many throws there have been, so that
    /// neither a hint nor an undo changes the dice, however the steps between them are made.
    #[doc(hidden)]
    pub fn dice(&self, seed: u64, tokens: &[String]) -> Rng {
        let thrown = tokens.iter().filter(|token| self.throws().contains(token)).count();
        Rng::with_seed(derive_seed(!seed, thrown as u64))
    }

    pub fn start(&self) -> Position {
        Position::new(self.clone(), self.0.game.start.boxed())
    }

    /// The position after `steps`, which are tokens. In front of them may stand a position to start from.
    pub fn after<T: AsRef<str>>(&self, steps: impl IntoIterator<Item = T>) -> Result<Position, InputError> {
        let mut steps = steps.into_iter().peekable();
        let mut position = match steps.next_if(|first| is_position(first.as_ref())) {
            Some(word) => self.set_up(Diagram::parse(self.legend()?, word.as_ref())?)?,
            None => self.start(),
        };
        for (number, token) in (1u64..).zip(steps) {
            position.step(token.as_ref()).map_err(|error| error.at(format_args!("step {number}")))?;
        }
        Ok(position)
    }

    pub(crate) fn set_up(&self, diagram: Diagram) -> Result<Position, InputError> {
        Ok(Position::new(self.clone(), self.0.game.start.read(diagram)?))
    }

    pub(crate) fn legend(&self) -> Result<Arc<Legend>, InputError> {
        let legend = self.0.legend.get_or_init(|| {
            // A script writes no positions, and could wait here for a thread that waits for this.
            let start = (!self.is_scripted()).then_some(&self.0.game.start)?;
            let legend = Arc::new(Legend::new(&start.scene(), start.piece_kinds()));
            let mut diagram = Diagram::new(Arc::clone(&legend));
            start.write(&mut diagram);
            diagram.is_written().then_some(legend)
        });
        let name = self.spec().entry().name;
        legend.clone().ok_or_else(|| InputError::new(format!("{name} has no positions; give the steps from its start")))
    }

    /// The board's number for a player's token.
    pub(crate) fn action_of(&self, token: &str) -> Option<Action> {
        self.0.game.actions_by_token.get(token).copied()
    }

    pub(crate) fn legality_depends_on_history(&self) -> bool {
        self.0.game.legality_depends_on_history
    }

    pub(crate) fn is(&self, other: &Rules) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Rules {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Rules({})", self.spec())
    }
}
