//! How fair a set of rules is: an agent plays itself from the true start, again and again as it gets stronger.

mod findings;
mod first_steps;
mod games;
mod picture;
mod study;
mod text;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tavola_arena::{Stop, StopCondition};
use tavola_env::{Error, InputError, OptionName, Record};

pub use findings::{Balance, BalanceStage, Fairness, FirstStep, SideResults};
use study::Study;

const MOST_SPECS: usize = 50;
const MOST_GAMES: u64 = 100_000;

/// How to judge the balance of rules. More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug)]
pub struct BalanceOptions {
    /// The folder that keeps a folder for each set of rules. By default it is `runs/balance`.
    pub out: Option<PathBuf>,
    /// For each set of rules, about.
    pub time: Duration,
    /// At each stage. By default more for a longer time, and fewer if they take too long.
    pub games: Option<u64>,
    pub seed: u64,
    /// By default every core.
    pub threads: Option<usize>,
}

impl Default for BalanceOptions {
    fn default() -> BalanceOptions {
        let time = Duration::from_secs(120);
        BalanceOptions { out: None, time, games: None, seed: 1, threads: None }
    }
}

/// What the work tells its caller.
pub enum BalanceNews<'a> {
    Notice(String),
    Progress(&'a dyn Display),
}

type Tell<'a> = &'a (dyn Fn(BalanceNews) + Sync);

/// Judges the game from where each record ends, on the current rayon pool. The solver keeps its tables in `tables`.
/// Once told to stop, it gives those that are done.
pub fn balance(
    starts: &[Record],
    options: &BalanceOptions,
    tables: Option<&Path>,
    stop: Stop,
    tell: Tell,
) -> Result<Balance, Error> {
    check(starts, options)?;
    let options = &BalanceOptions { time: options.time.min(StopCondition::MOST_TIME), ..options.clone() };
    let mut specs = Vec::new();
    for start in starts {
        match (Study { start, options, tables, stop, tell }).run() {
            Ok(fairness) => {
                if !fairness.exact && specs.len() + 1 < starts.len() {
                    tell(BalanceNews::Notice(format!("{start} is done. {}", fairness.verdict())));
                }
                specs.push(fairness);
            }
            Err(_) if stop() => break,
            Err(error) => return Err(error),
        }
    }
    let interrupted = specs.len() < starts.len();
    Ok(Balance::new(specs, options.time, interrupted))
}

fn check(starts: &[Record], options: &BalanceOptions) -> Result<(), Error> {
    OptionName::new("games").check(options.games, 1..=MOST_GAMES)?;
    OptionName::new("seed").check(Some(options.seed), 0..=1 << 62)?;
    if !(1..=MOST_SPECS).contains(&starts.len()) {
        return Err(Error::input(format!(
            "give 1 to {MOST_SPECS} sets of rules, such as `tablut` and `tablut:king=armed`"
        )));
    }
    for (number, start) in starts.iter().enumerate() {
        start.rules().check_is_current()?;
        let name = InputError::quote(&start.to_string());
        if start.result().is_some() {
            return Err(Error::input(format!("the game {name} is over; give a position in which it goes on")));
        }
        if starts[..number].contains(start) {
            return Err(Error::input(format!("{name} is given twice; keep one")));
        }
    }
    Ok(())
}
