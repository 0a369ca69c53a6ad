//! The flags that several subcommands share.

use std::time::Duration;

use clap::Args;
use tavola_arena::Agent;
use tavola_env::{Error, Rules};

use super::output;

#[derive(Args)]
pub struct Seed {
    /// The seed of all randomness [default: a new one each time]
    #[arg(long)]
    pub seed: Option<u64>,
}

impl Seed {
    pub fn or_random(&self) -> u64 {
        self.seed.unwrap_or_else(|| tavola_env::Rng::new().u32(..).into())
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
            return Agent::load(name, rules);
        }
        Agent::load("zoo", rules).or_else(|why| {
            stand_in(rules).inspect(|agent| output::tell(format_args!("The agent is `{}`, since {why}.", agent.name())))
        })
    }
}

/// The best that is at hand without being named and, if that is not the zoo's agent, why not.
pub fn house_agent(rules: &Rules) -> Result<(Agent, Option<Error>), Error> {
    match Agent::load("zoo", rules) {
        Ok(zoo) => Ok((zoo, None)),
        Err(missing) => Ok((Agent::load("mcts", rules)?, Some(missing))),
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
    /// Runs `work` with a rayon pool of this many threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build();
        pool.map_err(|error| Error::Failure(format!("cannot start the threads: {error}")))?.install(work)
    }
}
