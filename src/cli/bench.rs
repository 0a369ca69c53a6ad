//! `tavola bench`

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::HumanCount;
use serde::Serialize;
use serde_json::json;
use tavola_arena::Agent;
use tavola_env::{Actor, Error, Position, Rng, Rules, Spec};
use tavola_models::{Inference, Kernels, Model, Quantised};
use tavola_search::{Budget, Evaluator, Puct, PuctSettings};

use super::Output;
use super::flags::Seed;

#[derive(Args)]
pub struct Arguments {
    /// The games to measure [default: all of them]
    #[arg(value_name = "SPEC")]
    specs: Vec<String>,
    /// Time this network: `zoo`, a run folder or a model file [default: an untrained one, of a young run's size]
    #[arg(long)]
    agent: Option<String>,
    /// The time for all the measurements together [default: 2 a game, and 12 at most]
    #[arg(long, value_parser = seconds)]
    seconds: Option<f64>,
    #[command(flatten)]
    seed: Seed,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (0.001..=3600.0).contains(seconds)).ok_or("give 0.001 to 3600 seconds")
}

/// The budget of each search that is timed.
const SIMS: u32 = 1000;
/// How many positions are evaluated and searched, in turn.
const POSITIONS: usize = 64;

#[derive(Serialize)]
struct Rates {
    spec: String,
    steps_per_second: u64,
    evaluations_per_second: u64,
    simulations_per_second: u64,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let games: Vec<Rules> = match &arguments.specs[..] {
        [] => tavola_env::entries().into_iter().map(Spec::default_of).map(Rules::new).collect::<Result<_, _>>()?,
        specs => specs.iter().map(|spec| Rules::parse(spec)).collect::<Result<_, _>>()?,
    };
    let model = |rules: &Rules| match &arguments.agent {
        Some(agent) => Agent::network_of(agent, rules),
        None => Ok(Arc::new(Model::untrained(rules, 0))),
    };
    let models = games.iter().map(model).collect::<Result<Vec<_>, _>>()?;
    let count = games.len() as f64;
    let each = Duration::from_secs_f64(arguments.seconds.unwrap_or((2.0 * count).min(12.0)) / count);
    let cpu = cpu_name();
    let rng = &mut Rng::with_seed(arguments.seed.or_random());
    let width = games.iter().map(|rules| rules.spec().to_string().len()).max().unwrap_or(0).max("game".len());
    let kernels = Kernels::best().name();
    let row = |game: &str, [a, b, c]: [String; 3]| format!("{game:width$}{a:>14}{b:>14}{c:>14}");
    if !output.json {
        output.line(format_args!("Rates a second, on one core of {cpu} with {kernels} kernels"))?;
        output.line(row("game", ["random steps", "evaluations", "simulations"].map(String::from)))?;
    }
    let mut measured = Vec::new();
    for (rules, model) in games.iter().zip(models) {
        let rates = measure(rules, model, each, rng);
        if !output.json {
            let figures = [rates.steps_per_second, rates.evaluations_per_second, rates.simulations_per_second];
            output.line(row(&rates.spec, figures.map(|figure| HumanCount(figure).to_string())))?;
        }
        measured.push(rates);
    }
    if output.json { output.line(json!({"cpu": cpu, "kernels": kernels, "games": measured})) } else { Ok(()) }
}

fn measure(rules: &Rules, model: Arc<Model>, time: Duration, rng: &mut Rng) -> Rates {
    let steps_per_second = random_steps(rules, time / 2, rng);
    let positions = positions(rules, rng);
    let mut network = Quantised::of(&model).iter().fold(Inference::new(model), Inference::in_integers);
    let legal: Vec<_> = positions.iter().map(Position::legal).collect();
    let mut turns = positions.iter().zip(&legal).cycle();
    let mut logits = vec![0.0; rules.encoding().action_count()];
    let evaluations_per_second = rate(time / 4, || {
        let Some((position, legal)) = turns.next() else { return 0 };
        let mover = position.actor().player().expect("only players' positions are kept");
        black_box(network.evaluate(position, mover, legal, &mut logits[..legal.len()]));
        1
    });
    let mut search = Puct::new(PuctSettings::default());
    let simulations_per_second = rate(time / 4, || {
        let Some((position, _)) = turns.next() else { return 0 };
        search.forget();
        search.search(position, std::slice::from_mut(&mut network), Budget::Sims(SIMS), &|| false).simulations
    });
    Rates { spec: rules.spec().to_string(), steps_per_second, evaluations_per_second, simulations_per_second }
}

/// Positions with a player to move, from all stages of a few random games.
fn positions(rules: &Rules, rng: &mut Rng) -> Vec<Position> {
    const GAMES: usize = 4;
    const MOST_STEPS: usize = 600;
    let mut kept = Vec::new();
    let mut scratch = Vec::new();
    for _ in 0..GAMES {
        let mut position = rules.start();
        for _ in 0..MOST_STEPS {
            match position.actor() {
                Actor::Player(_) => kept.push(position.clone()),
                Actor::Chance => {}
                Actor::Nobody => break,
            }
            position.play(position.random_action(rng, &mut scratch));
        }
    }
    rng.shuffle(&mut kept);
    kept.truncate(POSITIONS);
    kept
}

/// Whole random games from the start, chance's steps included.
fn random_steps(rules: &Rules, time: Duration, rng: &mut Rng) -> u64 {
    let start = rules.start();
    let mut position = rules.start();
    let mut scratch = Vec::new();
    rate(time, || {
        position.clone_from(&start);
        position.play_out(rng, &mut scratch).1.into()
    })
}

/// Repeats `work`, which says how many things it did, and gives those a second.
fn rate(time: Duration, mut work: impl FnMut() -> u64) -> u64 {
    let began = Instant::now();
    let mut done = 0;
    let mut batch = 1;
    loop {
        done += (0..batch).map(|_| work()).sum::<u64>();
        let spent = began.elapsed();
        if spent >= time {
            return (done as f64 / spent.as_secs_f64()) as u64;
        }
        // Reading the clock costs as much as a short game.
        batch *= if spent < time / 64 { 2 } else { 1 };
    }
}

fn cpu_name() -> String {
    let described = if cfg!(target_os = "macos") {
        let answer = std::process::Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output();
        answer.ok().and_then(|answer| String::from_utf8(answer.stdout).ok())
    } else if cfg!(windows) {
        std::env::var("PROCESSOR_IDENTIFIER").ok()
    } else {
        let table = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        table.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.to_string()))
    };
    described
        .map(|name| name.trim().to_string())
        .filter(|name| !name.is_empty())
        .unwrap_or(std::env::consts::ARCH.into())
}
