//! Carrom's mid-game shots a second on one core. A shot is the slip, the physics, the rules and the next menu.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use tavola_env::{Action, Actor, Position, Rng, Rules};

const SHOTS: usize = 1_000;

/// Random shots of the menu, each with its slip, from positions of random games with 4 to 12 men down.
fn mid_game_shots(rules: &Rules) -> Vec<(Position, [Action; 2])> {
    let (rng, scratch) = (&mut Rng::with_seed(1), &mut Vec::new());
    let (mut position, mut shots) = (rules.start(), Vec::new());
    while shots.len() < SHOTS {
        if position.actor() == Actor::Nobody {
            position = rules.start();
        }
        let before = position.clone();
        let steps = [(); 2].map(|()| {
            let step = position.random_action(rng, scratch);
            position.play(step);
            step
        });
        if (4..=12).contains(&before.score().iter().sum()) {
            shots.push((before, steps));
        }
    }
    shots
}

fn shoot(criterion: &mut Criterion) {
    let rules = Rules::parse("carrom").expect("a built-in game");
    let (shots, mut position) = (mid_game_shots(&rules), rules.start());
    criterion.benchmark_group("carrom").throughput(Throughput::Elements(SHOTS as u64)).bench_function(
        "mid-game shots",
        |bencher| {
            bencher.iter(|| {
                for (before, steps) in &shots {
                    position.clone_from(before);
                    steps.iter().for_each(|&step| position.play(step));
                }
                position.score()
            });
        },
    );
}

criterion_group!(benches, shoot);
criterion_main!(benches);
