use std::sync::Arc;

use burn::tensor::Tensor;
use burn_optim::decay::WeightDecayConfig;
use burn_optim::{AdamWConfig, AdjustLrFn, MuonConfig, Optimizer};
use tavola_env::{Features, Rng, Rules};

use super::batch::Sample;
use super::optimiser::{BETAS, EPSILON, adam_step};
use super::resident::Resident;
use super::*;
use crate::floats::Floats;
use crate::network::{Network, Optimiser};
use crate::{Architecture, Card, Inference, Kernels, Model, Precision, Prediction};

const OBJECTIVE: Objective =
    Objective { outcome_weight: 0.7, lead_weight: 0.3, ownership_weight: 0.5, ownership_plane: 0 };
const SETTINGS: LearningSettings =
    LearningSettings { rate: 3e-3, weight_decay: 0.1, averaging: 1.0, stride: 1, objective: OBJECTIVE };

fn architectures() -> [Architecture; 4] {
    let trunk = Architecture { hidden: 304, dense: 48, channels: 0, patterns: false, blocks: 0 };
    [
        trunk,
        Architecture { hidden: 128, channels: 16, patterns: true, blocks: 1, ..trunk },
        Architecture { hidden: 32, channels: 32, blocks: 2, ..trunk },
        Architecture { hidden: 16, channels: 48, patterns: true, blocks: 1, ..trunk },
    ]
}

/// Positions from random games, with random targets.
fn random_batch(rules: &Rules, size: usize) -> Batch {
    let (mut rng, mut batch, mut features) = (Rng::with_seed(1), Batch::default(), Features::default());
    let mut position = rules.start();
    while batch.samples.len() < size {
        if let Some(mover) = position.actor().player().filter(|_| rng.u8(..4) == 0) {
            position.observe(mover, &mut features);
            let weights: Vec<_> = position.legal().into_iter().map(|action| (action, rng.f32() + 0.01)).collect();
            let sum: f32 = weights.iter().map(|&(_, weight)| weight).sum();
            let win = rng.f32() * 0.8;
            let targets = Targets { outcome: [win, 0.2, 0.8 - win], lead: rng.f32() - 0.5 };
            batch.push(
                features.active().iter().copied(),
                weights.iter().map(|&(a, weight)| (a, weight / sum)),
                targets,
            );
            let mut end = position.clone();
            end.play_out(&mut rng, &mut Vec::new());
            end.observe(mover, &mut features);
            batch.end_with(features.active().iter().map(|feature| feature.index));
        }
        position.play(position.random_action(&mut rng, &mut Vec::new()));
        if position.outcome().is_some() {
            position = rules.start();
        }
    }
    batch
}

/// Models that have learnt a little, so that no layer is near zero, with a batch for each.
fn cases() -> impl Iterator<Item = (Arc<Model>, Batch)> {
    ["othello:size=6", "hex:size=5,swap=true", "quarto", "tablut", "puluc", "tonkin"].into_iter().flat_map(|spec| {
        let rules = Rules::parse(spec).unwrap();
        architectures().map(|architecture| {
            let batch = random_batch(&rules, 12);
            let mut learner = Learner::new(&Model::random(&rules, architecture, 2).unwrap(), Kernels::best());
            for _ in 0..5 {
                learner.step(vec![batch.clone()], &SETTINGS).unwrap();
            }
            (Arc::new(learner.model(Card::default())), batch)
        })
    })
}

#[track_caller]
fn assert_close(ours: &[f32], burns: &[f32], tolerance: f32, what: impl std::fmt::Debug) {
    assert_eq!(ours.len(), burns.len());
    for (index, (ours, burns)) in ours.iter().zip(burns).enumerate() {
        assert!((ours - burns).abs() <= tolerance, "{what:?}: {ours} is not {burns} at {index}");
    }
}

/// Each legal action's logit, then each position's outcome and lead, from our own kernels.
fn outputs_of_kernels(model: &Arc<Model>, batch: &Batch, kernels: Kernels) -> Vec<f32> {
    let (mut inference, mut logits) = (Inference::with_kernels(Arc::clone(model), kernels), batch.policy.clone());
    let predictions = batch.samples.iter().map(|Sample { features, legal, .. }| {
        inference.predict(&batch.features[features.clone()], &batch.legal[legal.clone()], &mut logits[legal.clone()])
    });
    in_a_row((predictions.collect(), logits))
}

fn outputs_on(device: &Device, model: &Model, batch: &Batch) -> Vec<f32> {
    in_a_row(BatchInference::new(model, device).predict(batch).unwrap())
}

fn in_a_row((predictions, logits): (Vec<Prediction>, Vec<f32>)) -> Vec<f32> {
    logits.into_iter().chain(predictions.iter().flat_map(|p| p.outcome.into_iter().chain([p.lead]))).collect()
}

fn state_of(model: &Model) -> [Floats; 4] {
    let zeros = Floats::zeros(model.weight_count());
    [model.weights.clone(), zeros.clone(), zeros, model.weights.clone()]
}

fn stock_losses_and_gradient(device: &Device, model: &Model, chunks: Vec<Batch>) -> ([f32; 4], Vec<f32>) {
    let resident = Resident::new(&state_of(model), device.0.as_ref().unwrap());
    let (losses, gradient) = resident.differentiate_chunks(&model.network, OBJECTIVE, chunks).unwrap();
    (losses, stock::read(gradient.unwrap()).unwrap())
}

fn losses_and_gradient(kernels: Kernels, model: &Model, parts: Vec<Batch>) -> ([f32; 4], Vec<f32>) {
    let mut learner = Learner::new(model, kernels);
    learner.step(parts, &SETTINGS).unwrap();
    (learner.shards[0].losses, learner.shards[0].gradient.to_vec())
}

fn assert_outputs_agree(device: &Device, sets: &[Kernels]) {
    for (model, batch) in cases() {
        let burns = outputs_on(device, &model, &batch);
        for &kernels in sets {
            assert_close(&outputs_of_kernels(&model, &batch, kernels), &burns, 1e-4, (&model, kernels));
        }
    }
}

fn assert_gradients_agree(device: &Device, sets: &[Kernels]) {
    for (model, batch) in cases() {
        let (losses, gradient) = stock_losses_and_gradient(device, &model, vec![batch.clone()]);
        for &kernels in sets {
            let ours = losses_and_gradient(kernels, &model, vec![batch.clone()]);
            assert_close(&ours.0, &losses, 1e-4, &model);
            for matrix in model.network.matrices.iter() {
                let burns = &gradient[matrix.span.range()];
                let size = burns.iter().fold(0.0_f32, |size, gradient| size.max(gradient.abs()));
                let is_unused = matrix.name == "readers" && model.network.policy.map.shapes == 0;
                assert!(size > 0.0 || is_unused, "{model:?}: no gradient reaches {}", matrix.name);
                assert_close(&ours.1[matrix.span.range()], burns, size * 1e-3, (&model, kernels, &matrix.name));
            }
        }
    }
}

#[test]
fn inference_in_every_instruction_set_agrees_with_burn() {
    assert_outputs_agree(&Device::stock_cpu(), &Kernels::available());
}

#[test]
fn custom_operations_give_the_losses_and_gradients_of_burns_own() {
    assert_gradients_agree(&Device::stock_cpu(), &Kernels::available());
}

#[cfg(feature = "wgpu")]
#[test]
fn wgpu_gives_the_outputs_of_the_cpu() {
    assert_outputs_agree(&Device::open("wgpu").unwrap(), &[Kernels::best()]);
}

#[cfg(feature = "wgpu")]
#[test]
fn wgpu_gives_the_losses_and_gradients_of_the_cpu() {
    assert_gradients_agree(&Device::open("wgpu").unwrap(), &[Kernels::best()]);
}

#[test]
fn a_batch_in_parts_has_the_gradient_of_the_whole() {
    let (model, whole) = cases().nth(1).unwrap();
    let [whole, parted] = [vec![whole.clone()], whole.chunks(5).collect()].map(|parts| {
        let (losses, gradient) = losses_and_gradient(Kernels::best(), &model, parts);
        [&gradient[..], &losses].concat()
    });
    assert_close(&parted, &whole, 1e-5, "parts");
}

/// Player 0 holds a1 and b1 at the end, and the other a2. An untrained tower's first two channels are near zero.
#[test]
fn the_ownership_loss_starts_at_the_share_of_cells_that_end_up_held_and_is_learnt() {
    let rules = Rules::parse("gomoku:size=5").unwrap();
    let (mut batch, mut features) = (Batch::default(), Features::default());
    let start = rules.start();
    start.observe(tavola_env::Player::Zero, &mut features);
    batch.push(features.active().iter().copied(), [(0, 1.0)].into_iter(), Targets::NONE);
    rules.after(["a1", "a2", "b1"]).unwrap().observe(tavola_env::Player::Zero, &mut features);
    batch.end_with(features.active().iter().map(|feature| feature.index));
    let mut learner = Learner::new(&Model::random(&rules, architectures()[2], 1).unwrap(), Kernels::best());
    let settings = LearningSettings { rate: 0.02, ..SETTINGS };
    let losses: Vec<f32> = (0..150).map(|_| learner.step(vec![batch.clone()], &settings).unwrap().ownership).collect();
    assert!((losses[0] - 3.0 / 25.0).abs() < 0.02 && losses[149] < 0.05, "{losses:?}");
}

#[test]
fn a_batch_in_chunks_has_the_outputs_losses_and_gradient_that_burn_gives_for_the_whole() {
    for (model, batch) in cases().take(8) {
        // Chunks of 4, 4 and 3.
        let batch = random_batch(model.rules(), batch.samples.len() - 1);
        let stock = Device::stock_cpu();
        let outputs = in_a_row(BatchInference::new(&model, &stock).predict_in_chunks(&batch, 5).unwrap());
        assert_close(&outputs, &outputs_on(&stock, &model, &batch), 1e-4, &model);

        let (losses, gradient) = stock_losses_and_gradient(&stock, &model, vec![batch.clone()]);
        let mut chunked = vec![stock_losses_and_gradient(&stock, &model, batch.chunks(5).collect())];
        // It is used again, as it is from step to step.
        let mut shard = shard::Shard::new(model.weight_count());
        for chunk in [1, 5] {
            let inputs = shard::StepInputs {
                network: &model.network,
                weights: &model.weights,
                kernels: Kernels::best(),
                objective: OBJECTIVE,
                samples: batch.samples.len(),
            };
            shard.differentiate(inputs, batch.clone(), chunk);
            chunked.push((shard.losses, shard.gradient.to_vec()));
        }
        for (number, ours) in chunked.iter().enumerate() {
            assert_close(&ours.0, &losses, 1e-4, &model);
            assert_close(&ours.1, &gradient, 1e-5, (&model, number));
        }
    }
}

#[test]
fn the_default_batch_is_one_chunk_with_the_largest_network_on_the_largest_boards() {
    let largest = Architecture { hidden: 2048, dense: 512, channels: 128, patterns: true, blocks: 32 };
    for spec in ["hex:size=19", "gomoku:size=19", "ming-mang:size=17"] {
        let rules = Rules::parse(spec).unwrap();
        let network = Network::new(&rules, largest);
        for threads in [1, 2] {
            let chunk = memory::kernel_chunk(&network, &random_batch(&rules, 4), threads);
            assert!(chunk * threads >= 128, "{spec}: {chunk}");
        }
    }
}

#[test]
fn the_optimiser_agrees_with_burns_adamw_and_muon_on_the_cpu_and_on_a_device_such_as_wgpu() {
    let model = Model::random(&Rules::parse("hex:size=2").unwrap(), architectures()[2], 1).unwrap();
    let config = AdamWConfig::new().with_beta_1(BETAS[0]).with_beta_2(BETAS[1]).with_epsilon(EPSILON);
    let adamw = config.with_weight_decay(SETTINGS.weight_decay).build();
    let config = MuonConfig::new().with_adjust_lr_fn(AdjustLrFn::MatchRmsAdamW);
    let muon = config.with_weight_decay(Some(WeightDecayConfig::new(SETTINGS.weight_decay))).build();
    let tensor = |floats: &[f32]| Tensor::<1>::from_floats(floats, &burn::tensor::Device::flex());
    let mut rng = Rng::with_seed(3);
    let gradients: Vec<Vec<f32>> = (0..6).map(|_| model.weights.iter().map(|_| rng.f32() - 0.5).collect()).collect();

    let start = (tensor(&model.weights), None);
    let (weights, _) =
        gradients.iter().fold(start, |(w, state), g| adamw.step(SETTINGS.rate.into(), w, tensor(g), state));
    let mut burns: Vec<f32> = weights.into_data().try_into_vec().unwrap();
    let by_muon: Vec<_> = model.network.matrices.iter().filter(|matrix| matrix.optimiser == Optimiser::Muon).collect();
    assert!(by_muon.iter().map(|matrix| &matrix.name).eq(["dense", "pooled", "mix0", "mix1"]));
    for [span, _] in by_muon.iter().map(|matrix| matrix.weights_and_bias()) {
        let matrix = |floats: &[f32]| tensor(&floats[span.range()]).reshape([span.rows, span.columns]);
        let start = (matrix(&model.weights), None);
        let (weights, _) =
            gradients.iter().fold(start, |(w, state), g| muon.step(SETTINGS.rate.into(), w, matrix(g), state));
        burns[span.range()].copy_from_slice(weights.into_data().as_slice().unwrap());
    }
    for kernels in Kernels::available() {
        for threads in [1, 3] {
            let mut state = state_of(&model);
            let mut shards: Vec<_> = (0..threads).map(|_| shard::Shard::new(model.weight_count())).collect();
            for (steps, gradient) in (1..).zip(&gradients) {
                shards[0].gradient.copy_from_slice(gradient);
                shard::update(&model.network, kernels, adam_step(steps, &SETTINGS), &shards, &mut state);
            }
            assert_close(&state[3], &burns, 1e-5, kernels);
        }
    }
    for device in devices() {
        let device = device.0.unwrap();
        let mut resident = Resident::new(&state_of(&model), &device);
        for (steps, gradient) in (1..).zip(&gradients) {
            resident.update(&model.network, adam_step(steps, &SETTINGS), Tensor::from_floats(&gradient[..], &device));
        }
        assert_close(&resident.fetch().unwrap()[3], &burns, 1e-5, &device);
    }
}

fn devices() -> impl Iterator<Item = Device> {
    [Device::stock_cpu()].into_iter().chain(cfg!(feature = "wgpu").then(|| Device::open("wgpu").unwrap()))
}

/// Adam makes much of the rounding in a tiny gradient, so the two are compared by their losses.
#[test]
fn a_learner_on_a_device_such_as_wgpu_keeps_step_with_the_cpu_through_growth_and_its_file() {
    let (model, batch) = cases().nth(1).unwrap();
    let losses = |device: &Device| {
        let mut learner = Learner::new(&model, Kernels::best()).on(device);
        let losses = (0..12).map(|step| {
            if step == 4 {
                learner.grow(Architecture { blocks: 2, ..model.architecture() }, &mut Rng::with_seed(1)).unwrap();
            }
            if step == 8 {
                learner.fetch().unwrap();
                learner = Learner::restore::<()>(&learner.model(Card::default()), &learner.to_bytes(&())).unwrap().0;
            }
            learner.step(vec![batch.clone()], &SETTINGS).unwrap().outcome
        });
        losses.collect::<Vec<_>>()
    };
    let of_cpu = losses(&Device::default());
    assert!(of_cpu[0] - of_cpu[11] > 0.02, "{of_cpu:?}");
    devices().for_each(|device| assert_close(&losses(&device), &of_cpu, 1e-3, &device));
}

#[test]
fn a_grown_network_computes_what_it_did_and_then_learns_with_its_new_weights() {
    for (model, batch) in cases().filter(|(model, _)| model.architecture().channels == 16) {
        let wanted = Architecture { channels: 48, blocks: 3, ..model.architecture() };
        let mut learner = Learner::new(&model, Kernels::best());
        learner.grow(wanted, &mut Rng::with_seed(1)).unwrap();
        let grown = learner.model(Card::default());
        assert_eq!(grown.architecture(), wanted);
        let [before, after] = [&*model, &grown].map(|model| outputs_on(&Device::stock_cpu(), model, &batch));
        assert_close(&after, &before, 1e-5, &model);

        let last_mix = grown.network.matrices.iter().find(|matrix| matrix.name == "mix2").unwrap().span;
        let (_, gradient) = stock_losses_and_gradient(&Device::stock_cpu(), &grown, vec![batch]);
        let from_new_channel = &gradient[last_mix.range()][47 * 48..][..48];
        assert!(from_new_channel.iter().any(|&gradient| gradient != 0.0), "{model:?}");
    }
}

#[test]
fn half_precision_keeps_each_weight_within_a_part_in_256() {
    let (model, _) = cases().nth(1).unwrap();
    let bytes = model.to_bytes_in(Precision::Half);
    assert!(bytes.len() < model.to_bytes().len() * 51 / 100);
    let halved = Model::from_bytes(&bytes).unwrap();
    assert!(
        halved.weights.iter().zip(model.weights.iter()).all(|(half, full)| (half - full).abs() <= full.abs() / 256.0)
    );
}

#[test]
fn a_restored_learner_goes_on_to_the_same_bits() {
    let rules = Rules::parse("othello:size=6").unwrap();
    let (batch, settings) = (random_batch(&rules, 16), LearningSettings { averaging: 50.0, ..SETTINGS });
    let advance = |learner: &mut Learner| {
        (0..45).for_each(|_| assert!(learner.step(vec![batch.clone()], &settings).is_ok()));
        learner.model(Card::default()).to_bytes()
    };
    let mut learner = Learner::new(&Model::untrained(&rules, 1), Kernels::best());
    let model = Model::from_bytes(&advance(&mut learner)).unwrap();
    let (mut restored, progress) = Learner::restore::<u32>(&model, &learner.to_bytes(&7)).unwrap();
    assert_eq!(progress, 7);
    assert!(advance(&mut restored) == advance(&mut learner));
}

#[test]
fn a_loss_that_is_not_a_number_leaves_the_weights_alone() {
    let rules = Rules::parse("hex:size=3").unwrap();
    let (model, mut batch) = (Model::untrained(&rules, 1), random_batch(&rules, 4));
    batch.samples[0].targets.lead = f32::NAN;
    for device in [Device::default(), Device::stock_cpu()] {
        let mut learner = Learner::new(&model, Kernels::best()).on(&device);
        assert!(matches!(learner.step(vec![batch.clone()], &SETTINGS), Err(Setback::Diverged)));
        learner.fetch().unwrap();
        assert!(learner.model(Card::default()).to_bytes() == model.to_bytes());
    }
}
