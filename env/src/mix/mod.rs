//! Variants of one game on one board, as a single network sees them: in an encoding that has the features and the steps
//! of them all, and a feature for each value of an option in which they differ.

mod joint;

use std::sync::Arc;

use crate::{Action, Encoding, Feature, Features, InputError, Opt, Player, Position, Rules};

/// Clones are cheap. A mix of one variant has that one's encoding.
#[derive(Clone)]
pub struct Mix(Arc<Shared>);

struct Shared {
    variants: Vec<Variant>,
    joint: Option<Encoding>,
}

/// One set of rules, and where its features and actions lie in its mix's encoding.
pub struct Variant {
    pub rules: Rules,
    /// All three are empty in a mix of one.
    features: Vec<u32>,
    actions: Vec<Action>,
    options: Vec<u32>,
}

impl Variant {
    #[inline]
    pub fn feature(&self, index: u32) -> u32 {
        self.features.get(index as usize).copied().unwrap_or(index)
    }

    #[inline]
    pub fn action(&self, action: Action) -> Action {
        self.actions.get(usize::from(action)).copied().unwrap_or(action)
    }

    /// An observation of its own, as one of the mix.
    #[inline]
    pub fn features(&self, own: impl Iterator<Item = Feature>) -> impl Iterator<Item = Feature> {
        let options = self.options.iter().map(|&index| Feature { index, value: 1.0 });
        own.map(|feature| Feature { index: self.feature(feature.index), ..feature }).chain(options)
    }
}

impl From<&Rules> for Mix {
    fn from(rules: &Rules) -> Mix {
        let only = Variant { rules: rules.clone(), features: Vec::new(), actions: Vec::new(), options: Vec::new() };
        Mix(Arc::new(Shared { variants: vec![only], joint: None }))
    }
}

impl From<&Mix> for Mix {
    fn from(mix: &Mix) -> Mix {
        mix.clone()
    }
}

impl Mix {
    /// The most variants beside the first.
    pub const MOST: usize = 64;

    /// `first`, and `others`: each a spec, or just the options in which it differs. One that comes twice counts once.
    pub fn new(first: &Rules, others: &[String]) -> Result<Mix, InputError> {
        if others.len() > Mix::MOST {
            return Err(InputError::new(format!("a mix has at most {} further variants; leave some out", Mix::MOST)));
        }
        let mut all = vec![first.clone()];
        for text in others {
            let rules = first.spec().variant(text).and_then(Rules::new);
            let rules = rules.map_err(|error| error.at(format_args!("{} in the mix", InputError::quote(text))))?;
            joint::check_can_join(first, &rules)?;
            if all.iter().all(|known| known.spec() != rules.spec()) {
                all.push(rules);
            }
        }
        if all.len() == 1 {
            return Ok(first.into());
        }
        let encoding = joint::encoding(&all)?;
        let variants = all.iter().map(|rules| joint::variant(rules, &all, &encoding)).collect();
        Ok(Mix(Arc::new(Shared { variants, joint: Some(encoding) })))
    }

    pub fn first(&self) -> &Rules {
        &self.0.variants[0].rules
    }

    pub fn variants(&self) -> &[Variant] {
        &self.0.variants
    }

    /// The specs of all but the first.
    pub fn others(&self) -> Vec<String> {
        self.variants()[1..].iter().map(|variant| variant.rules.spec().to_string()).collect()
    }

    pub fn has_several(&self) -> bool {
        self.0.joint.is_some()
    }

    #[inline]
    pub fn encoding(&self) -> &Encoding {
        self.0.joint.as_ref().unwrap_or_else(|| self.first().encoding())
    }

    /// Writes `viewer`'s observation in the mix's encoding, and gives `legal` in it.
    ///
    /// # Panics
    /// If the mix has several variants, and the position is of none of them.
    #[inline]
    pub fn observe<'a>(
        &self,
        position: &Position,
        viewer: Player,
        legal: &'a [Action],
        features: &mut Features,
        scratch: &'a mut Vec<Action>,
    ) -> &'a [Action] {
        position.observe(viewer, features);
        if !self.has_several() {
            return legal;
        }
        let (variants, rules) = (self.variants(), position.rules());
        let same = variants.iter().find(|variant| variant.rules.is(rules));
        let variant = same.or_else(|| variants.iter().find(|variant| variant.rules.spec() == rules.spec()));
        let variant = variant.expect("the position is of a variant in the mix");
        features.relabel(&variant.features);
        variant.options.iter().for_each(|&index| features.push(index, 1.0));
        scratch.clear();
        scratch.extend(legal.iter().map(|&action| variant.action(action)));
        scratch
    }

    /// Whether its encoding has all the features and the steps of these rules.
    pub fn fits(&self, rules: &Rules) -> bool {
        let (own, wanted) = (self.encoding(), rules.encoding());
        self.first().spec().entry().name == rules.spec().entry().name
            && own.has_the_board_of(wanted)
            && wanted.features_in(own).iter().flatten().all(Option::is_some)
            && wanted.actions_in(own).iter().all(Option::is_some)
    }

    /// Whether it fits these rules, and also has each of their options: the very choice, or for a number a range that
    /// holds it. Any turn limit will do.
    pub fn covers(&self, rules: &Rules) -> bool {
        let options = rules.spec().options();
        let known = || self.variants().iter().map(|variant| variant.rules.spec().options());
        let is_known = |opt: &Opt| match opt.range() {
            Some(_) if joint::is_observed(opt) => true,
            Some(_) => {
                let wanted = options.number(opt.name);
                known().any(|own| own.number(opt.name) <= wanted) && known().any(|own| own.number(opt.name) >= wanted)
            }
            None => known().any(|own| own.text(opt.name) == options.text(opt.name)),
        };
        self.fits(rules) && rules.spec().entry().options.iter().all(is_known)
    }

    /// For each option in which its variants differ: its name, and the global that stands for what these rules of the
    /// same game give it. A number that it lacks counts as the next larger, and a choice as its first variant's.
    pub fn option_globals(&self, rules: &Rules) -> Vec<(&'static str, usize)> {
        let all: Vec<Rules> = self.variants().iter().map(|variant| variant.rules.clone()).collect();
        joint::option_globals(rules, &all, self.encoding())
    }
}

impl std::fmt::Display for Mix {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}`", self.first().spec())?;
        self.others().iter().try_for_each(|spec| write!(f, " and `{spec}`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Layout;

    fn mix(first: &str, others: &[&str]) -> Result<Mix, InputError> {
        Mix::new(&Rules::parse(first)?, &others.iter().map(|text| text.to_string()).collect::<Vec<_>>())
    }

    #[test]
    fn a_variant_is_a_whole_spec_or_the_options_that_differ() {
        let typed = ["King = Armed", "tablut:king=armed,max_turns=50", "Tablut", "max_turns=50", ""];
        assert_eq!(mix("tablut:max_turns=50", &typed).unwrap().others(), ["tablut:king=armed,max_turns=50", "tablut"]);
        assert!(!mix("hex", &["swap=false"]).unwrap().has_several());
    }

    #[test]
    fn what_one_network_cannot_play_is_refused_by_name() {
        for (first, other, wanted) in [
            ("hex", "size=9", "`hex:size=9` has another board"),
            ("othello", "reversi", "`reversi` is another game"),
            ("hex", "swop=true", "did you mean `swap`"),
            ("hex", "swap", "needs `=` and a value"),
        ] {
            let refusal = mix(first, &[other]).err().unwrap().to_string();
            assert!(refusal.contains(wanted), "{refusal}");
        }
    }

    #[test]
    fn a_mix_covers_its_options_in_any_combination_and_no_others() {
        let covers = |mix: &Mix, spec: &str| mix.covers(&Rules::parse(spec).unwrap());
        let alquerque = mix("alquerque", &["capture=forced", "movement=free"]).unwrap();
        assert!(covers(&alquerque, "alquerque:capture=forced,movement=free,max_turns=30"));
        assert!(!covers(&alquerque, "alquerque:capture=huff") && !covers(&alquerque, "alquerque:at_limit=score"));
        let puluc = mix("puluc", &["pieces=2"]).unwrap();
        let pieces = [1, 2, 3, 5, 6].map(|pieces| covers(&puluc, &format!("puluc:pieces={pieces}")));
        assert_eq!(pieces, [false, true, true, true, false]);
        assert!(!covers(&puluc, "puluc:track=12") && !covers(&puluc, "hex"));
    }

    #[test]
    fn an_observation_keeps_its_names_and_its_tokens_and_gains_its_options() {
        let mix = mix("alquerque:capture=forced", &["capture=huff,at_limit=score"]).unwrap();
        let names = |encoding: &Encoding, features: &Features| -> Vec<String> {
            let Layout { planes, globals, grid, .. } = encoding.layout();
            let name = |index: usize| match index.checked_sub(encoding.first_global()) {
                Some(global) => globals[global].clone(),
                None => format!("{} {}", planes[index / grid.len()], index % grid.len()),
            };
            features.active().iter().map(|feature| name(feature.index as usize)).collect()
        };
        let position = Rules::parse("alquerque:capture=huff,at_limit=score").unwrap().start();
        let own = position.rules().encoding();
        let every: Vec<Action> = (0..own.action_count() as Action).collect();
        let (mut plain, mut mixed, mut scratch) = (Features::default(), Features::default(), Vec::new());
        position.observe(Player::Zero, &mut plain);
        let actions = mix.observe(&position, Player::Zero, &every, &mut mixed, &mut scratch);
        let options = ["option capture=huff", "option at_limit=score"].map(String::from);
        assert_eq!(names(mix.encoding(), &mixed), [names(own, &plain), options.into()].concat());
        let tokens = actions.iter().map(|&action| &mix.encoding().steps()[usize::from(action)].token);
        assert!(tokens.eq(own.steps().iter().map(|step| &step.token)));
    }
}
