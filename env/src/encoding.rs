//! A game as a learner sees it: the observation's form, the action space, and how symmetries move both.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use crate::{Action, Cell, Feature, Layout, Player, Step, Symmetry};

/// One symmetry, as the new index of every feature and the new number of every action.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relabelling {
    pub features: Vec<u32>,
    pub actions: Vec<Action>,
}

/// The sizes of an observation's three parts, in their order. A later version may add to the end of the first two.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FeatureCounts {
    pub planes: usize,
    pub own_globals: usize,
    /// For the turn limit and repetition.
    pub limit_globals: usize,
}

type Symmetries = Vec<(Symmetry, OnceLock<Relabelling>)>;

pub struct Encoding {
    layout: Layout,
    own_globals: usize,
    steps: Vec<Step>,
    by_parts: HashMap<(u8, Option<Cell>, Option<Cell>), Action>,
    second_view: Option<Relabelling>,
    // Built on first use: a game may have thousands, and most commands need none.
    symmetries: OnceLock<Symmetries>,
    declare_symmetries: Box<dyn Fn() -> Vec<Symmetry> + Send + Sync>,
}

impl Encoding {
    pub(crate) fn new(
        layout: Layout,
        own_globals: usize,
        steps: Vec<Step>,
        second_view: Option<Symmetry>,
        declare_symmetries: Box<dyn Fn() -> Vec<Symmetry> + Send + Sync>,
    ) -> Encoding {
        let by_parts = (0..).zip(&steps).map(|(action, step)| ((step.kind, step.from, step.to), action)).collect();
        let symmetries = OnceLock::new();
        let mut encoding =
            Encoding { layout, own_globals, steps, by_parts, second_view: None, symmetries, declare_symmetries };
        encoding.second_view = second_view.map(|view| encoding.derive(&view));
        encoding
    }

    /// The game's layout, with the globals for its turn limit and repetition added.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The action space, as player 0 sees it.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn action_count(&self) -> usize {
        self.steps.len()
    }

    #[doc(hidden)]
    pub fn cell_count(&self) -> usize {
        self.layout.grid.len()
    }

    /// The cells that some step touches, or all of them if no step touches any.
    #[doc(hidden)]
    pub fn cells_in_play(&self) -> Vec<Cell> {
        let mut touched = vec![false; self.cell_count()];
        self.steps.iter().flat_map(|step| [step.from, step.to]).flatten().for_each(|cell| touched[cell] = true);
        let none = !touched.contains(&true);
        (0..touched.len()).filter(|&cell| none || touched[cell]).collect()
    }

    #[doc(hidden)]
    pub fn has_the_board_of(&self, other: &Encoding) -> bool {
        self.layout.grid == other.layout.grid && self.cells_in_play() == other.cells_in_play()
    }

    /// The action of the step with this kind and these ends.
    #[doc(hidden)]
    pub fn action_with(&self, kind: u8, from: Option<Cell>, to: Option<Cell>) -> Option<Action> {
        self.by_parts.get(&(kind, from, to)).copied()
    }

    /// For each of its actions, the one of `other` that has the same token.
    #[doc(hidden)]
    pub fn actions_in(&self, other: &Encoding) -> Vec<Option<Action>> {
        let known: HashMap<&str, Action> = other.steps.iter().map(|step| &*step.token).zip(0..=Action::MAX).collect();
        self.steps.iter().map(|step| known.get(&*step.token).copied()).collect()
    }

    /// For each of its planes, and for each of its globals, the one of `other` that has the same name.
    #[doc(hidden)]
    pub fn features_in(&self, other: &Encoding) -> [Vec<Option<usize>>; 2] {
        [places(&self.layout.planes, &other.layout.planes), places(&self.layout.globals, &other.layout.globals)]
    }

    /// The index of the first feature that belongs to no cell.
    #[doc(hidden)]
    pub fn first_global(&self) -> usize {
        self.layout.planes.len() * self.cell_count()
    }

    pub fn feature_count(&self) -> usize {
        self.first_global() + self.layout.globals.len()
    }

    #[doc(hidden)]
    pub fn feature_counts(&self) -> FeatureCounts {
        let limit_globals = self.layout.globals.len() - self.own_globals;
        FeatureCounts { planes: self.layout.planes.len(), own_globals: self.own_globals, limit_globals }
    }

    /// This version and those that it extends, the newest first. Files of these can be read.
    #[doc(hidden)]
    pub fn versions(&self) -> impl Iterator<Item = (u32, FeatureCounts)> {
        let now = self.feature_counts();
        let earlier = self.layout.earlier.iter().rev();
        let earlier = earlier.map(move |&(planes, own_globals)| FeatureCounts { planes, own_globals, ..now });
        (0..=self.layout.version).rev().zip([now].into_iter().chain(earlier))
    }

    /// The dense tensor's planes, ranks and files.
    pub fn shape(&self) -> [usize; 3] {
        [self.layout.planes.len() + self.layout.globals.len(), self.layout.grid.ranks, self.layout.grid.files]
    }

    /// Writes the dense tensor of `features`, in row-major order.
    pub fn write_dense(&self, features: &[Feature], tensor: &mut [f32]) {
        tensor.fill(0.0);
        self.add_dense(features, tensor);
    }

    pub(crate) fn add_dense(&self, features: &[Feature], tensor: &mut [f32]) {
        let first_global = self.first_global();
        for &Feature { index, value } in features {
            match index as usize {
                on_board if on_board < first_global => tensor[on_board] = value,
                _ => tensor[self.dense_range(index)].fill(value),
            }
        }
    }

    /// Where a feature lies in the dense tensor. A global fills a plane.
    #[doc(hidden)]
    pub fn dense_range(&self, feature: u32) -> Range<usize> {
        let (index, first_global, cells) = (feature as usize, self.first_global(), self.cell_count());
        match index.checked_sub(first_global) {
            None => index..index + 1,
            Some(global) => first_global + global * cells..first_global + (global + 1) * cells,
        }
    }

    /// The step on the board that `action` stands for when `player` makes it.
    #[doc(hidden)]
    pub fn step_of(&self, player: Player, action: Action) -> &Step {
        &self.steps[usize::from(self.turned(player, action))]
    }

    /// Converts an action between `player`'s view and the board's, in either direction.
    #[inline]
    pub(crate) fn turned(&self, player: Player, action: Action) -> Action {
        self.view(player).map_or(action, |view| view.actions[usize::from(action)])
    }

    #[inline]
    pub(crate) fn view(&self, player: Player) -> Option<&Relabelling> {
        self.second_view.as_ref().filter(|_| player == Player::One)
    }

    /// How many symmetries there are. Number 0 is the identity.
    pub fn symmetry_count(&self) -> usize {
        self.symmetries().len()
    }

    pub(crate) fn symmetry(&self, index: usize) -> &Symmetry {
        &self.symmetries()[index].0
    }

    /// Applied to an observation and its actions, in either player's view, this gives another of the same worth.
    pub fn relabelling(&self, index: usize) -> &Relabelling {
        let (symmetry, relabelling) = &self.symmetries()[index];
        relabelling.get_or_init(|| self.derive(symmetry))
    }

    fn symmetries(&self) -> &Symmetries {
        self.symmetries.get_or_init(|| (self.declare_symmetries)().into_iter().map(|s| (s, OnceLock::new())).collect())
    }

    fn derive(&self, symmetry: &Symmetry) -> Relabelling {
        let cells = self.cell_count();
        let on_board = (0..self.first_global()).map(|i| symmetry.plane(i / cells) * cells + symmetry.cell(i % cells));
        let globals = (0..self.layout.globals.len()).map(|global| self.first_global() + symmetry.global(global));
        let action = |(action, step): (Action, &Step)| {
            let moved = |cell: Option<Cell>| cell.map(|cell| symmetry.cell(cell));
            let parts = (symmetry.kind(step.kind), moved(step.from), moved(step.to));
            // Words may share their parts.
            let image =
                if parts == (step.kind, step.from, step.to) { Some(&action) } else { self.by_parts.get(&parts) };
            *image.unwrap_or_else(|| panic!("a symmetry sends `{}` outside the game's steps", step.token))
        };
        Relabelling {
            features: on_board.chain(globals).map(|index| index as u32).collect(),
            actions: (0..=Action::MAX).zip(&self.steps).map(action).collect(),
        }
    }
}

/// Where each of `names` is in `among`. A name that comes twice has two places.
pub(crate) fn places(names: &[String], among: &[String]) -> Vec<Option<usize>> {
    let place = |(index, name): (usize, &String)| {
        let earlier = names[..index].iter().filter(|other| *other == name).count();
        (0..among.len()).filter(|&place| among[place] == *name).nth(earlier)
    };
    names.iter().enumerate().map(place).collect()
}
