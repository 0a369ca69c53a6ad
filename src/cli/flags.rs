//! The flags that several subcommands share.

use std::time::Duration;

use clap::Args;
use tavola_arena::Agent;
use tavola_env::{Error, Rules};

use super::output;
use crate::jobs::{load_agent, on_threads, seed_or_new};

#[derive(Args)]
pub struct Seed {
    /// The seed of all randomness [default: a new one each time]
    #[arg(long)]
    pub seed: Option<u64>,
}

impl Seed {
    pub fn or_random(&self) -> u64 {
        seed_or_new(self.seed)
    }
}

#[derive(Args)]
pub struct Judge {
    /// random, mcts, perfect, zoo, a run folder or a model file, then optionally `:sims=N` or `:ms=N`; or gtp:COMMAND
    /// [default: the zoo's agent if it has one, or else `mcts`]
    #[arg(long)]
    agent: Option<String>,
}

impl Judge {
    /// `stand_in` plays where no agent is named and the zoo has none.
    pub fn load(&self, rules: &Rules, stand_in: fn(&Rules) -> Result<Agent, Error>) -> Result<Agent, Error> {
        if let Some(name) = &self.agent {
            return load_agent(name, rules);
        }
        load_agent("zoo", rules).or_else(|why| {
            stand_in(rules).inspect(|agent| output::tell(format_args!("The agent is `{}`, since {why}.", agent.name())))
        })
    }
}

/// The best that is at hand without being named and, if that is not the zoo's agent, why not.
pub fn house_agent(rules: &Rules) -> Result<(Agent, Option<Error>), Error> {
    match load_agent("zoo", rules) {
        Ok(zoo) => Ok((zoo, None)),
        Err(missing) => Ok((load_agent("mcts", rules)?, Some(missing))),
    }
}

/// Reads `--minutes`.
pub fn minutes(text: &str) -> Result<Duration, String> {
    const A_YEAR: f64 = 525_600.0;
    let minutes = text.trim().parse().ok().filter(|&minutes| minutes > 0.0 && minutes <= A_YEAR);
    let accepted = || format!("give a number above 0 and up to {A_YEAR}, such as 5 or 0.5");
    minutes.map(|minutes: f64| Duration::from_secs_f64(minutes * 60.0)).ok_or_else(accepted)
}

#[derive(Args)]
pub struct Threads {
    /// How many threads to use [default: every core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }

    /// Runs `work` with a rayon pool of this many threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        on_threads(self.count(), work)
    }
}
