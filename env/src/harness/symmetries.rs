//! Symmetries form a group, and move states, observations and actions together.

use std::collections::HashSet;

use super::observations::{name_of, observed};
use super::{Verdict, sorted};
use crate::{Action, Encoding, Feature, Player, Position, Relabelling, Rng, Symmetry};

/// A game may have thousands of symmetries. So many are looked at closely, for the group and in each position.
const IN_GROUP: usize = 16;
const IN_POSITION: usize = 2;

pub fn check_group(encoding: &Encoding, rng: &mut Rng) -> Verdict {
    let count = encoding.symmetry_count();
    let identity = Symmetry::identity(encoding.layout().grid);
    // Composing puts a symmetry in its shortest form.
    let key = |symmetry: &Symmetry| {
        let Symmetry { cells, planes, globals, kinds } = symmetry.then(&identity);
        (cells, planes, globals, kinds)
    };
    ensure!(count > 0 && key(encoding.symmetry(0)) == key(&identity), "the first symmetry is not the identity");
    let group: HashSet<_> = (0..count).map(|index| key(encoding.symmetry(index))).collect();
    ensure!(group.len() == count, "a symmetry is listed twice");

    let view = encoding.view(Player::One);
    if let Some(view) = view {
        let undone = (0..).zip(&view.features).all(|(index, &image)| view.features[image as usize] == index);
        let actions = (0..).zip(&view.actions).all(|(action, &image)| view.actions[usize::from(image)] == action);
        ensure!(undone && actions, "the second view is not its own inverse");
    }
    let sample = rng.choose_multiple(0..count, IN_GROUP);
    for &first in &sample {
        let Relabelling { features, actions } = encoding.relabelling(first);
        let one_to_one = sorted(features.iter().map(|&index| index as usize)).into_iter().eq(0..features.len())
            && sorted(actions.iter().map(|&action| usize::from(action))).into_iter().eq(0..actions.len());
        ensure!(one_to_one, "symmetry {first} sends two features or two steps to the same one");
        for &second in &sample {
            let product = encoding.symmetry(first).then(encoding.symmetry(second));
            ensure!(group.contains(&key(&product)), "the symmetries are no group: {first} and then {second} is none");
        }
        if let Some(view) = view {
            let cells = encoding.cell_count();
            let seen = |cell: usize| view.features[features[view.features[cell] as usize] as usize] as usize % cells;
            let seen: Vec<usize> = (0..cells).map(seen).collect();
            let listed = group.iter().any(|(cells, ..)| *cells == seen);
            ensure!(listed, "the symmetries are no group for player 1: {first} is none in the second view");
        }
    }
    Ok(())
}

pub fn check_position(position: &Position, rng: &mut Rng) -> Verdict {
    let count = position.rules().encoding().symmetry_count();
    // An image has no past to repeat, so it is compared with an original that has none either.
    let original = image(position, 0);
    ensure!(original.key() == position.key(), "`transform` by the identity changes the state");
    for symmetry in rng.choose_multiple(1..count, IN_POSITION) {
        check_image(&original, symmetry, rng).map_err(|problem| format!("under symmetry {symmetry}, {problem}"))?;
    }
    Ok(())
}

fn check_image(original: &Position, symmetry: usize, rng: &mut Rng) -> Verdict {
    let encoding = original.rules().encoding();
    let mirrored = image(original, symmetry);
    let relabelling = encoding.relabelling(symmetry);
    let invariants = |position: &Position| (position.actor(), position.score(), position.guide());
    ensure!(invariants(&mirrored) == invariants(original), "the actor, score or guide changes");
    // Nothing is learnt from chance's positions, and a symmetry does not say where it sends a throw.
    let Some(mover) = original.actor().player() else { return Ok(()) };

    let moved = |action| encoding.turned(mover, relabelling.actions[usize::from(encoding.turned(mover, action))]);
    let legal: Vec<Action> = original.legal();
    let same = sorted(legal.iter().map(|&action| moved(action))) == sorted(mirrored.legal());
    ensure!(same, "the legal steps are not the images of the original's");

    for viewer in Player::BOTH {
        let turned = |index: u32| encoding.view(viewer).map_or(index, |view| view.features[index as usize]);
        let mut expected = observed(original, viewer);
        expected.iter_mut().for_each(|f| f.index = turned(relabelling.features[turned(f.index) as usize]));
        let found = observed(&mirrored, viewer);
        let value = |features: &[Feature], index| features.iter().find(|f| f.index == index).map_or(0.0, |f| f.value);
        for &Feature { index, .. } in expected.iter().chain(&found) {
            let (expected, found) = (value(&expected, index), value(&found, index));
            let close = (expected - found).abs() < 1e-4;
            ensure!(close, "the observation has {found} for {}, not {expected}", name_of(encoding, index));
        }
    }

    for action in rng.choose_multiple(legal, 3) {
        let (mut played, mut played_in_mirror) = (original.clone(), mirrored.clone());
        played.play(action);
        played_in_mirror.play(moved(action));
        let course = |position: &Position| (position.outcome(), position.turns());
        ensure!(course(&played) == course(&played_in_mirror), "`{}` has another outcome", original.token(action));
        let same = image(&played, symmetry).key() == played_in_mirror.key();
        ensure!(same, "`{}` leads to a state that is not the image of the original's", original.token(action));
    }
    Ok(())
}

fn image(position: &Position, symmetry: usize) -> Position {
    let mut image = position.clone();
    image.transform(symmetry);
    image
}
