//! Times the three network families on one core: a training step in burn's stock operations, the same step with our
//! custom operations and the optimiser, and inference in each instruction set.
//!
//! `cargo bench --bench families --features tavola-models/stock-simd -- [SPEC]`

use std::sync::Arc;
use std::time::{Duration, Instant};

use tavola_env::{Features, Rng, Rules};
use tavola_models::learn::{Batch, Device, Learner, LearningSettings, Objective, Targets};
use tavola_models::{Architecture, Inference, Kernels, Model};

const BATCH: usize = 256;
const SETTINGS: LearningSettings = LearningSettings {
    rate: 1e-4,
    weight_decay: 0.01,
    averaging: 100.0,
    stride: 1,
    objective: Objective { outcome_weight: 1.0, lead_weight: 1.0, ownership_weight: 0.0, ownership_plane: 0 },
};
const FAMILIES: [(&str, Architecture); 4] = [
    ("embeddings", Architecture { hidden: 256, dense: 64, channels: 0, patterns: false, blocks: 0 }),
    ("patterns", Architecture { hidden: 64, dense: 64, channels: 16, patterns: true, blocks: 0 }),
    ("patterns and 2 blocks", Architecture { hidden: 64, dense: 64, channels: 32, patterns: true, blocks: 2 }),
    ("residual, 8 blocks", Architecture { hidden: 64, dense: 64, channels: 32, patterns: false, blocks: 8 }),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let spec = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let rules = Rules::parse(spec.as_deref().unwrap_or("othello"))?;
    let batch = random_batch(&rules);
    let positions: Vec<(_, Vec<_>)> =
        batch.positions().map(|(f, policy)| (f, policy.map(|(a, _)| a).collect())).collect();
    println!("{}, positions a second", rules.spec());
    for (name, architecture) in FAMILIES {
        let model = Arc::new(Model::random(&rules, architecture, 1)?);
        let [stock, custom] = [Device::stock_cpu(), Device::default()].map(|device| {
            let mut learner = Learner::new(&model, Kernels::best()).on(&device);
            rate(|| assert!(learner.step(vec![batch.clone()], &SETTINGS).is_ok()))
        });
        print!("{name:<25} training: stock {stock:>7.0}, custom {custom:>7.0}   inference:");
        for kernels in Kernels::available() {
            let mut inference = Inference::with_kernels(Arc::clone(&model), kernels);
            let mut logits = vec![0.0; rules.encoding().action_count()];
            let evaluations = rate(|| {
                for (features, legal) in &positions {
                    std::hint::black_box(inference.predict(features, legal, &mut logits));
                }
            });
            print!(" {} {evaluations:>8.0}", kernels.name());
        }
        println!();
    }
    Ok(())
}

/// Positions a second, for work that handles one batch: the median of its runs in half a second, or of five.
fn rate(mut work: impl FnMut()) -> f64 {
    let (started, mut times) = (Instant::now(), Vec::new());
    while times.len() < 5 || started.elapsed() < Duration::from_millis(500) {
        let run = Instant::now();
        work();
        times.push(run.elapsed());
    }
    times.sort();
    BATCH as f64 / times[times.len() / 2].as_secs_f64()
}

fn random_batch(rules: &Rules) -> Batch {
    let (mut rng, mut batch, mut features) = (Rng::with_seed(1), Batch::default(), Features::default());
    let mut position = rules.start();
    while batch.positions().count() < BATCH {
        if let Some(mover) = position.actor().player() {
            position.observe(mover, &mut features);
            let legal = position.legal();
            let policy = legal.iter().map(|&action| (action, 1.0 / legal.len() as f32));
            batch.push(features.active().iter().copied(), policy, Targets { outcome: [0.5, 0.0, 0.5], lead: 0.0 });
        }
        position.play(position.random_action(&mut rng, &mut Vec::new()));
        if position.outcome().is_some() {
            position = rules.start();
        }
    }
    batch
}
