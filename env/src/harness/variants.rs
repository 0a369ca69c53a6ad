//! The specs under which a game is checked.

use crate::{Entry, Opt, Rng, Spec};

const COMBINATIONS: usize = 4;

/// The defaults first, then one option changed at a time, then seeded combinations.
pub fn of(entry: &'static Entry) -> Vec<Spec> {
    let mut rng = Rng::with_seed(0);
    let single = entry.options.iter().flat_map(|opt| values(opt).into_iter().map(move |value| vec![(opt, value)]));
    let combined = (0..COMBINATIONS).map(|_| entry.options.iter().map(|opt| (opt, any_value(opt, &mut rng))).collect());
    let mut specs = vec![Spec::default_of(entry)];
    for settings in single.chain(combined) {
        let mut spec = Spec::default_of(entry);
        for (opt, value) in settings {
            spec.set(opt.name, &value).expect("an option takes the values that it declares");
        }
        if !specs.contains(&spec) {
            specs.push(spec);
        }
    }
    specs
}

fn values(opt: &Opt) -> Vec<String> {
    match opt.range() {
        Some((low, high)) => [low, high.min(low + 1), high].map(|number| number.to_string()).into(),
        None => opt.choices().iter().map(|choice| choice.to_string()).collect(),
    }
}

fn any_value(opt: &Opt, rng: &mut Rng) -> String {
    match opt.range() {
        // Several short games show more than one long one.
        Some((low, high)) => rng.usize(low..=high.min(low + 300)).to_string(),
        None => opt.choices()[rng.usize(..opt.choices().len())].to_string(),
    }
}
