//! An observation is well formed, and holds all that the rules depend on.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::rc::Rc;

use super::{Verdict, sorted};
use crate::{Encoding, Feature, Features, Player, Position};

pub fn observed(position: &Position, viewer: Player) -> Vec<Feature> {
    let mut features = Features::default();
    position.observe(viewer, &mut features);
    let mut active = features.active().to_vec();
    active.sort_unstable_by_key(|feature| feature.index);
    active
}

pub fn name_of(encoding: &Encoding, index: u32) -> String {
    let layout = encoding.layout();
    let index = index as usize;
    let cells = encoding.cell_count();
    match index.checked_sub(encoding.first_global()) {
        Some(global) => format!("`{}`", layout.globals[global]),
        None => format!("`{}` on cell {}", layout.planes[index / cells], index % cells),
    }
}

pub fn check_features(position: &Position) -> Verdict {
    let encoding = position.rules().encoding();
    for viewer in Player::BOTH {
        let features = observed(position, viewer);
        for &Feature { index, value } in &features {
            ensure!((index as usize) < encoding.feature_count(), "feature {index} is outside the layout");
            ensure!(value.abs() <= 1.0, "the feature {} is {value}, not from -1 to 1", name_of(encoding, index));
        }
        if let Some(pair) = features.windows(2).find(|pair| pair[0].index == pair[1].index) {
            return Err(format!("the feature {} is written twice", name_of(encoding, pair[0].index)));
        }
    }
    Ok(())
}

/// The observations met so far, by either player, each with its legal actions and the way to it.
#[derive(Default)]
pub struct Sightings {
    by_observation: HashMap<u64, (u64, Option<Rc<Way>>)>,
    way: Option<Rc<Way>>,
}

/// The steps to a position, last first, shared among the positions of a game.
struct Way {
    token: String,
    before: Option<Rc<Way>>,
}

impl Sightings {
    /// Called on each position of a game in order. `trail` is the steps to it.
    pub fn check(&mut self, position: &Position, trail: &[String]) -> Verdict {
        self.way = trail.last().map(|token| Rc::new(Way { token: token.clone(), before: self.way.take() }));
        let rules = position.rules();
        let Some(mover) = position.actor().player().filter(|_| !rules.legality_depends_on_history()) else {
            return Ok(());
        };
        // The count of turns would make nearly every observation unique, and forbids no step.
        let own = rules.encoding().feature_count() - rules.limits().globals().count();
        let features = observed(position, mover).into_iter().filter(|feature| (feature.index as usize) < own);
        let hasher = foldhash::quality::FixedState::default();
        let observation = hasher.hash_one(features.map(|f| (f.index, f.value.to_bits())).collect::<Vec<_>>());
        let legal = hasher.hash_one(sorted(position.legal()));
        let (earlier, way) = self.by_observation.entry(observation).or_insert_with(|| (legal, self.way.clone()));
        if *earlier != legal {
            let mut steps: Vec<&str> =
                std::iter::successors(way.as_deref(), |way| way.before.as_deref()).map(|way| &*way.token).collect();
            steps.reverse();
            return Err(format!(
                "equal observations have different legal actions, here and after `{}`; `observe` leaves something \
                 out, or `second_view` is wrong",
                steps.join(" ")
            ));
        }
        Ok(())
    }
}

impl Drop for Way {
    /// Unlinks in a loop: a long game would overflow the stack.
    fn drop(&mut self) {
        while let Some(mut earlier) = self.before.take().and_then(Rc::into_inner) {
            self.before = earlier.before.take();
        }
    }
}
