//! The encoding that several variants share. Features go by their names, and steps by their tokens.

use std::collections::HashMap;

use super::Variant;
use crate::encoding::places;
use crate::{Action, Encoding, InputError, Layout, Opt, Rules, Step, Symmetry};

pub fn check_can_join(first: &Rules, other: &Rules) -> Result<(), InputError> {
    // Networks read shapes from the first two planes.
    let pieces = |rules: &Rules| rules.encoding().layout().planes.iter().take(2).cloned().collect::<Vec<_>>();
    let problem = match other.spec().entry().name == first.spec().entry().name {
        false => "is another game",
        true if !first.encoding().has_the_board_of(other.encoding()) => "has another board",
        true if pieces(first) != pieces(other) => "has other pieces",
        true => return Ok(()),
    };
    let (first, other) = (first.spec(), other.spec());
    Err(InputError::new(format!("`{other}` {problem} than `{first}`, so it cannot be in its mix; train it by itself")))
}

pub fn encoding(all: &[Rules]) -> Result<Encoding, InputError> {
    let (layout, own_globals) = layout(all);
    let steps = steps(all).ok_or_else(|| InputError::new("this mix has too many steps; leave some variants out"))?;
    // A sample is turned by its own variant's symmetries, before it comes into this encoding.
    let grid = layout.grid;
    Ok(Encoding::new(layout, own_globals, steps, None, Box::new(move || vec![Symmetry::identity(grid)])))
}

/// With the number of the game's own globals.
fn layout(all: &[Rules]) -> (Layout, usize) {
    fn add_new(known: &mut Vec<String>, names: &[String]) {
        let places = places(names, known);
        known.extend(names.iter().zip(places).filter(|(_, place)| place.is_none()).map(|(name, _)| name.clone()));
    }
    let encodings = || all.iter().map(Rules::encoding);
    let first = all[0].encoding().layout();
    let mut joint = Layout { version: first.version, ..Layout::new(first.grid, &[], &[]) };
    // The oldest version comes first, so that a later one only adds to the end here too.
    for age in (0..=first.earlier.len()).rev() {
        for encoding in encodings() {
            let Some((_, counts)) = encoding.versions().nth(age) else { continue };
            add_new(&mut joint.planes, &encoding.layout().planes[..counts.planes]);
            add_new(&mut joint.globals, &encoding.layout().globals[..counts.own_globals]);
        }
        if age > 0 {
            joint.earlier.push((joint.planes.len(), joint.globals.len()));
        }
    }
    let own_globals = joint.globals.len();
    encodings().for_each(|encoding| add_new(&mut joint.globals, &encoding.layout().globals));
    for opt in differing(all) {
        all.iter().for_each(|rules| add_new(&mut joint.globals, &[global_name(opt, rules)]));
    }
    (joint, own_globals)
}

fn steps(all: &[Rules]) -> Option<Vec<Step>> {
    let mut joint = all[0].encoding().steps().to_vec();
    for own in all[1..].iter().map(|rules| rules.encoding().steps()) {
        let known: HashMap<String, u8> = joint.iter().map(|step| (step.token.clone(), step.kind)).collect();
        // A variant may number its kinds otherwise.
        let mut kinds: HashMap<u8, u8> =
            own.iter().filter_map(|step| Some((step.kind, *known.get(&step.token)?))).collect();
        for step in own.iter().filter(|step| !known.contains_key(&step.token)) {
            let kind = match kinds.get(&step.kind) {
                Some(&kind) => kind,
                None => joint.iter().map(|step| step.kind).max()?.checked_add(1)?,
            };
            kinds.insert(step.kind, kind);
            joint.push(Step { kind, ..step.clone() });
        }
    }
    Action::try_from(joint.len()).ok().map(|_| joint)
}

pub fn variant(rules: &Rules, all: &[Rules], joint: &Encoding) -> Variant {
    const WHOLE: &str = "the joint encoding has all that its variants have";
    let own = rules.encoding();
    let cells = own.cell_count();
    let [planes, globals] = own.features_in(joint).map(|places| places.into_iter().map(|place| place.expect(WHOLE)));
    let global = |number: usize| (joint.first_global() + number) as u32;
    let on_board = planes.flat_map(|plane| (plane * cells) as u32..((plane + 1) * cells) as u32);
    Variant {
        rules: rules.clone(),
        features: on_board.chain(globals.map(global)).collect(),
        actions: own.actions_in(joint).into_iter().map(|action| action.expect(WHOLE)).collect(),
        options: option_globals(rules, all, joint).into_iter().map(|(_, number)| global(number)).collect(),
    }
}

pub fn option_globals(rules: &Rules, all: &[Rules], joint: &Encoding) -> Vec<(&'static str, usize)> {
    let global = |opt: &'static Opt| {
        let nearest = if opt.range().is_some() {
            let number = |rules: &&Rules| rules.spec().options().number(opt.name);
            let larger = all.iter().filter(|own| number(own) >= number(&rules)).min_by_key(number);
            larger.or_else(|| all.iter().max_by_key(number))
        } else {
            all.iter().find(|own| global_name(opt, own) == global_name(opt, rules))
        };
        let name = global_name(opt, nearest.unwrap_or(&all[0]));
        Some((opt.name, joint.layout().globals.iter().position(|own| *own == name)?))
    };
    differing(all).filter_map(global).collect()
}

fn differing(all: &[Rules]) -> impl Iterator<Item = &'static Opt> {
    let options = all[0].spec().entry().options.iter().filter(|opt| !is_observed(opt));
    options.filter(|opt| all.iter().any(|rules| global_name(opt, rules) != global_name(opt, &all[0])))
}

fn global_name(opt: &Opt, rules: &Rules) -> String {
    format!("option {}={}", opt.name, rules.spec().options().text(opt.name))
}

/// An observation already says how many turns are left.
pub fn is_observed(opt: &Opt) -> bool {
    opt.name == Opt::max_turns(1).name
}
