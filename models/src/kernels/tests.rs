//! Each instruction set against the portable one. These need no burn, so they are quick to build for an emulator.

use tavola_env::{Action, Feature, Features, Rng, Rules};

use super::*;
use crate::Architecture;
use crate::network::{Network, Sites, Span};

const PORTABLE: Kernels = Kernels(Set::Portable);

fn random(length: usize, rng: &mut Rng) -> Vec<f32> {
    (0..length).map(|_| rng.f32() - 0.5).collect()
}

#[track_caller]
fn assert_close(ours: &[f32], truth: &[f32], what: impl std::fmt::Debug) {
    assert_eq!(ours.len(), truth.len());
    assert!(truth.iter().any(|&number| number != 0.0), "{what:?} tests nothing");
    for (index, (ours, truth)) in ours.iter().zip(truth).enumerate() {
        assert!((ours - truth).abs() <= 1e-5 * (1.0 + truth.abs()), "{what:?}: {ours} is not {truth} at {index}");
    }
}

/// A network's layout, and a position for it.
struct Case {
    network: Network,
    features: Vec<Feature>,
    legal: Vec<Action>,
}

impl Case {
    fn new(spec: &str, width: usize) -> Case {
        let rules = Rules::parse(spec).unwrap();
        let mut position = rules.start();
        let mut rng = Rng::with_seed(1);
        for _ in 0..4 {
            position.play(position.random_action(&mut rng, &mut Vec::new()));
        }
        let mut features = Features::default();
        position.observe(position.actor().player().unwrap(), &mut features);
        let architecture =
            Architecture { hidden: width, dense: width, channels: width, patterns: width != 32, blocks: 1 };
        Case {
            network: Network::new(&rules, architecture),
            features: features.active().to_vec(),
            legal: position.legal(),
        }
    }
}

fn board_size(network: &Network) -> usize {
    network.tower.as_ref().unwrap().0.board_size()
}

fn weights(span: Span, rng: &mut Rng) -> Vec<f32> {
    random(span.range().len(), rng)
}

/// `outputs` gets the same random numbers in each set, at widths that take each of the kernels' paths.
fn assert_sets_agree(outputs: impl Fn(Kernels, &Case, &mut Rng) -> Vec<f32>) {
    // One game places pieces, and the other moves them.
    for spec in ["hex:size=5", "tablut"] {
        for width in [16, 32, 48, 64, 128, 400] {
            let case = Case::new(spec, width);
            let truth = outputs(PORTABLE, &case, &mut Rng::with_seed(2));
            for kernels in Kernels::available() {
                assert_close(&outputs(kernels, &case, &mut Rng::with_seed(2)), &truth, (kernels, spec, width));
            }
        }
    }
}

#[test]
fn sums_of_rows_agree_in_every_set() {
    assert_sets_agree(|kernels, case, rng| {
        let mut table = weights(case.network.features.weights, rng);
        let mut sum = random(case.network.architecture.hidden, rng);
        kernels.add_rows(&table, &case.features, &mut sum);
        kernels.add_rows_back(&mut table, &case.features, &sum);
        [table, sum].concat()
    });
}

#[test]
fn embeddings_of_cells_agree_in_every_set() {
    assert_sets_agree(|kernels, Case { network, features, .. }, rng| {
        let embedding = &network.tower.as_ref().unwrap().0.embedding;
        let mut coder = embedding.coder();
        let mut table = weights(embedding.table, rng);
        let mut cells = random(board_size(network), rng);
        kernels.embed(&table, embedding.board(features, &mut coder), &mut cells);
        let mut gradient = random(board_size(network), rng);
        kernels.relu_back(&random(board_size(network), rng), network.architecture.channels, &mut gradient);
        kernels.embed_back(&mut table, embedding.board(features, &mut coder), &gradient);
        [table, cells, gradient].concat()
    });
}

#[test]
fn depthwise_convolutions_agree_in_every_set() {
    assert_sets_agree(|kernels, Case { network, .. }, rng| {
        let [taps, mut to_taps] = [TAPS * network.architecture.channels; 2].map(|length| random(length, rng));
        let bias = random(network.architecture.channels, rng);
        let [input, mut filtered, mut sum, mut to_input] = [board_size(network); 4].map(|length| random(length, rng));
        let sites = Sites::new(network.mix.encoding());
        let around = sites.neighbours(2);
        kernels.depthwise(&taps, &bias, around, &input, &mut filtered, &mut sum);
        kernels.depthwise_back(&taps, around, &input, &filtered, [&mut to_taps, &mut to_input]);
        [filtered, sum, to_taps, to_input].concat()
    });
}

#[test]
fn pools_agree_in_every_set() {
    assert_sets_agree(|kernels, Case { network, .. }, rng| {
        let (_, pool) = network.tower.as_ref().unwrap();
        let [pools, mut to_pools] = [pool.weights; 2].map(|span| weights(span, rng));
        let [cells, mut to_cells] = [board_size(network); 2].map(|length| random(length, rng));
        let mut pooled = random(POOLS * network.architecture.channels, rng);
        kernels.pool(&pools, &cells, pool.scale, &mut pooled);
        kernels.pool_back(&pools, &cells, &pooled, &mut to_pools, &mut to_cells);
        [pooled, to_pools, to_cells].concat()
    });
}

#[test]
fn logits_agree_in_every_set() {
    assert_sets_agree(|kernels, Case { network, legal, .. }, rng| {
        let channels = network.architecture.channels;
        let lengths = [
            network.architecture.dense,
            network.policy.keys.range().len(),
            network.policy.map.queries * channels,
            board_size(network),
            network.policy.readers.range().len(),
        ];
        let [dense, keys, queries, cells, readers] = &lengths.map(|length| random(length, rng));
        let policy = Policy { dense, keys, queries, cells, readers, channels, entries: &network.policy.map.entries };
        let mut logits = vec![0.0; legal.len()];
        kernels.logits(policy, legal, &mut logits);

        let mut gradients = lengths.map(|length| random(length, rng));
        let [dense, keys, queries, cells, readers] = &mut gradients;
        let to_logits = random(legal.len(), rng);
        kernels.logits_back(policy, legal, &to_logits, PolicyGradients { dense, keys, queries, cells, readers });
        [logits, gradients.concat()].concat()
    });
}

#[test]
fn adam_agrees_in_every_set() {
    assert_sets_agree(|kernels, case, rng| {
        let step = AdamStep {
            betas: [0.9, 0.99],
            corrections: [2.0, 3.0],
            epsilon: 1e-6,
            rate: 0.1,
            decay_factor: 0.9,
            blend: 0.5,
        };
        let length = case.network.architecture.hidden + 3;
        let gradient = random(length, rng);
        let mut state: [Vec<f32>; 4] = std::array::from_fn(|_| (0..length).map(|_| rng.f32()).collect());
        kernels.adam(step, &gradient, state.each_mut().map(Vec::as_mut_slice));
        assert!(kernels.is_sound(&gradient) && !kernels.is_sound(&[&gradient[..], &[f32::NAN]].concat()));
        state.concat()
    });
}

#[test]
fn exponentials_are_those_of_the_standard_library() {
    let powers: Vec<f32> = (0..100).map(|step| step as f32 * -0.11).collect();
    for kernels in Kernels::available() {
        let mut numbers = powers.clone();
        kernels.exponentiate(&mut numbers);
        assert_close(&numbers, &powers.iter().map(|power| power.exp()).collect::<Vec<_>>(), kernels);
    }
}

#[test]
fn products_of_matrices_are_those_of_the_definition() {
    const INNER: usize = 19;
    let rng = &mut Rng::with_seed(1);
    for (rows, columns) in (1..=15).flat_map(|rows| [16, 32, 48].map(|columns| (rows, columns))) {
        let [left, right, start] = [rows * INNER, INNER * columns, rows * columns].map(|length| random(length, rng));
        let turned: Vec<f32> = (0..left.len()).map(|index| left[index % rows * INNER + index / rows]).collect();
        let entry = |index: usize| {
            let term = |k: usize| {
                f64::from(left[index / columns * INNER + k]) * f64::from(right[k * columns + index % columns])
            };
            (start[index] + (0..INNER).map(term).sum::<f64>() as f32).max(0.0)
        };
        let truth: Vec<f32> = (0..start.len()).map(entry).collect();
        for kernels in Kernels::available() {
            for left in [Left::new(&left, INNER), Left::new(&turned, rows).transposed()] {
                let mut sum = start.clone();
                kernels.multiply(left, &right, 0.0, &mut sum);
                assert_close(&sum, &truth, (kernels, rows, columns));
            }
        }
    }
}

#[test]
fn a_sum_that_is_no_number_becomes_the_floor_in_every_set() {
    for kernels in Kernels::available() {
        let mut sum = [0.0; LANES];
        kernels.multiply(Left::new(&[f32::NAN], 1), &[1.0; LANES], -1.0, &mut sum);
        assert_eq!(sum, [-1.0; LANES], "{kernels:?}");
    }
}

/// (1 + e)² − (1 + 2e) is e², which is lost if the square is rounded before the sum.
#[test]
fn every_set_but_the_portable_one_fuses_products_with_sums_and_arm_plays_with_such_a_set() {
    const E: f32 = 1.0 / 4096.0;
    let is_fused = |kernels: Kernels| {
        let right = [[-1.0; LANES], [1.0 + E; LANES]];
        let mut sum = [0.0; LANES];
        kernels.multiply(Left::new(&[1.0 + 2.0 * E, 1.0 + E], 2), right.as_flattened(), -1.0, &mut sum);
        sum == [E * E; LANES]
    };
    for kernels in Kernels::available() {
        assert_eq!(is_fused(kernels), kernels != PORTABLE, "{kernels:?}");
    }
    assert!(is_fused(Kernels::best()) || !cfg!(target_arch = "aarch64"));
}
