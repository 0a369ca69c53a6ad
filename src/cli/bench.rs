//! `tavola bench`

use std::time::{Duration, Instant};

use clap::Args;
use indicatif::HumanCount;
use serde::Serialize;
use serde_json::json;
use tavola_env::{Error, Rng, Rules, Spec};

use super::Output;
use super::flags::Seed;

#[derive(Args)]
pub struct Arguments {
    /// The games to measure [default: all of them]
    #[arg(value_name = "SPEC")]
    specs: Vec<String>,
    /// The time for all the measurements together [default: 2 a game, and 12 at most]
    #[arg(long, value_parser = seconds)]
    seconds: Option<f64>,
    #[command(flatten)]
    seed: Seed,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (0.001..=3600.0).contains(seconds)).ok_or("give 0.001 to 3600 seconds")
}

#[derive(Serialize)]
struct Rates {
    spec: String,
    steps_per_second: u64,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let games: Vec<Rules> = match &arguments.specs[..] {
        [] => tavola_env::entries().into_iter().map(Spec::default_of).map(Rules::new).collect::<Result<_, _>>()?,
        specs => specs.iter().map(|spec| Rules::parse(spec)).collect::<Result<_, _>>()?,
    };
    let count = games.len() as f64;
    let each = Duration::from_secs_f64(arguments.seconds.unwrap_or((2.0 * count).min(12.0)) / count);
    let (cpu, rng) = (cpu_name(), &mut Rng::with_seed(arguments.seed.or_random()));
    let width = games.iter().map(|rules| rules.spec().to_string().len()).max().unwrap_or(0).max("game".len());
    if !output.json {
        output.line(format_args!("One core of {cpu}, a second:\n{:width$}{:>14}", "game", "random steps"))?;
    }
    let mut measured = Vec::new();
    for rules in &games {
        let rates = Rates { spec: rules.spec().to_string(), steps_per_second: random_steps(rules, each, rng) };
        if !output.json {
            output.line(format_args!("{:width$}{:>14}", rates.spec, HumanCount(rates.steps_per_second).to_string()))?;
        }
        measured.push(rates);
    }
    if output.json { output.line(json!({"cpu": cpu, "games": measured})) } else { Ok(()) }
}

/// Whole random games from the start, chance's steps included.
fn random_steps(rules: &Rules, time: Duration, rng: &mut Rng) -> u64 {
    let (start, mut position, mut scratch) = (rules.start(), rules.start(), Vec::new());
    rate(time, || {
        position.clone_from(&start);
        position.play_out(rng, &mut scratch).1.into()
    })
}

/// Repeats `work`, which says how many things it did, and gives those a second.
fn rate(time: Duration, mut work: impl FnMut() -> u64) -> u64 {
    let (began, mut done, mut batch) = (Instant::now(), 0, 1);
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
