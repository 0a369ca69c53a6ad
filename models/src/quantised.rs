//! A model's tower in integers, made when it is to play. Files hold only the floats.

use std::sync::Arc;

use tavola_env::{Action, Actor, Feature, Features, Rng, random_index};

use crate::kernels::integer::{IntegerKernels, IntegerTower};
use crate::{Inference, Model};

/// The ranges come from so many positions of the network's own games, spread over at least so many steps.
const POSITIONS: usize = 192;
const STEPS: usize = 2 * POSITIONS;
/// So that the games differ, and meet bad play too.
const RANDOM_STEPS: f32 = 0.15;
/// Beyond this mean error in the value, the floats play. It is three times that of any network in the zoo.
const LARGEST_ERROR: f32 = 0.05;

#[derive(Clone)]
pub struct Quantised {
    pub(crate) kernels: IntegerKernels,
    pub(crate) tower: Arc<IntegerTower>,
}

/// A position, and its value by the floats.
struct Sample {
    features: Vec<Feature>,
    legal: Vec<Action>,
    value: f32,
}

impl Quantised {
    /// `None` where it would gain nothing: on this machine, or for this network. It takes as long as a few hundred
    /// evaluations.
    pub fn of(model: &Arc<Model>) -> Option<Quantised> {
        Quantised::with_kernels(model, IntegerKernels::best()?)
    }

    fn with_kernels(model: &Arc<Model>, kernels: IntegerKernels) -> Option<Quantised> {
        let (tower, _) = model.network.tower.as_ref().filter(|(tower, _)| tower.has_blocks())?;
        let mut samples = samples(model, 0);
        let (seen, unseen) = samples.split_at_mut(POSITIONS);
        let tower = Arc::new(tower.quantise(&model.weights, seen.iter().map(|sample| &sample.features[..])));
        let quantised = Quantised { kernels, tower };
        (quantised.error(model, &unseen[..POSITIONS / 3]) <= LARGEST_ERROR).then_some(quantised)
    }

    fn error(&self, model: &Arc<Model>, samples: &[Sample]) -> f32 {
        let mut network = Inference::new(Arc::clone(model)).in_integers(self);
        let errors = samples.iter().map(|Sample { features, legal, value }| {
            (network.predict(features, legal, &mut vec![0.0; legal.len()]).value().0 - value).abs()
        });
        errors.sum::<f32>() / samples.len() as f32
    }
}

/// [`STEPS`] positions in which a player is to move, in random order.
fn samples(model: &Arc<Model>, seed: u64) -> Vec<Sample> {
    let mut network = Inference::new(Arc::clone(model));
    let mut rng = Rng::with_seed(seed);
    let mut starts = model.mix().variants().iter().cycle().map(|variant| variant.rules.start());
    let mut start = || starts.next().expect("a mix has a variant");
    let mut position = start();
    let mut features = Features::default();
    let mut samples = Vec::new();
    while samples.len() < STEPS {
        let Actor::Player(mover) = position.actor() else {
            match position.outcome() {
                Some(_) => position = start(),
                None => position.play(position.random_action(&mut rng, &mut Vec::new())),
            }
            continue;
        };
        let legal = position.legal();
        let mut logits = vec![0.0; legal.len()];
        let actions = model.mix().observe(&position, mover, &legal, &mut features, &mut Vec::new()).to_vec();
        let value = network.predict(features.active(), &actions, &mut logits).value().0;
        let likeliest = (0..legal.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b]));
        position.play(
            legal[likeliest.filter(|_| rng.f32() >= RANDOM_STEPS).unwrap_or(random_index(&mut rng, legal.len()))],
        );
        samples.push(Sample { features: features.active().to_vec(), legal: actions, value });
        // Each variant has its turn, however long the games are.
        if samples.len() % STEPS.div_ceil(model.mix().variants().len()) == 0 {
            position = start();
        }
    }
    (1..samples.len()).for_each(|index| samples.swap(index, random_index(&mut rng, index + 1)));
    samples
}

#[cfg(test)]
mod tests {
    use tavola_env::{Rules, Spec};

    use super::*;
    use crate::Architecture;

    fn kernels() -> IntegerKernels {
        IntegerKernels::available().pop().unwrap()
    }

    #[test]
    fn every_network_of_the_zoo_keeps_its_values_and_its_policy_in_other_games_than_those_that_set_the_ranges() {
        let mut quantised_games = 0;
        for entry in tavola_env::entries() {
            let model = Arc::new(Model::from_zoo(&Rules::new(Spec::default_of(entry)).unwrap()).unwrap());
            if model.architecture().blocks == 0 {
                continue;
            }
            let quantised = Quantised::with_kernels(&model, kernels()).expect(entry.name);
            let samples = samples(&model, 1);
            let mut networks =
                [Inference::new(Arc::clone(&model)), Inference::new(Arc::clone(&model)).in_integers(&quantised)];
            let agrees = |sample: &&Sample| {
                let [floats, integers] = networks.each_mut().map(|network| {
                    let mut logits = vec![0.0; sample.legal.len()];
                    network.predict(&sample.features, &sample.legal, &mut logits);
                    logits
                });
                let top = |logits: &[f32]| (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b])).unwrap();
                floats[top(&floats)] - floats[top(&integers)] < 0.3
            };
            let agreeing = samples.iter().filter(agrees).count();
            let error = quantised.error(&model, &samples);
            println!("{}: mean error {error:.4}, and as likely a step in {agreeing} of {STEPS}", entry.name);
            assert!(error > 0.0 && error < 0.025 && agreeing * 100 >= STEPS * 97, "{}", entry.name);
            quantised_games += 1;
        }
        assert!(quantised_games >= 20);
    }

    #[test]
    fn a_network_that_integers_cannot_hold_plays_in_floats() {
        let rules = Rules::parse("hex:size=5").unwrap();
        let architecture = Architecture { hidden: 16, dense: 16, channels: 16, patterns: false, blocks: 1 };
        let mut model = Model::random(&rules, architecture, 1).unwrap();
        assert!(Quantised::with_kernels(&Arc::new(model.clone()), kernels()).is_some());
        // One huge weight takes all the range, and the heads magnify what is lost.
        let network = Arc::clone(&model.network);
        model.weights[network.heads.weights.range()].iter_mut().for_each(|weight| *weight *= 300.0);
        model.weights[network.tower.as_ref().unwrap().0.embedding.table.range()][0] = -1e9;
        assert!(Quantised::with_kernels(&Arc::new(model), kernels()).is_none());
    }
}
