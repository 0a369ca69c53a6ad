//! The flags that several subcommands share.

use clap::Args;
use tavola_arena::Agent;
use tavola_env::{Error, Rules};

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
    pub fn load(&self, rules: &Rules) -> Result<Agent, Error> {
        self.agent.as_ref().map_or_else(|| Ok(super::play::house_agent(rules)?.0), |name| Agent::load(name, rules))
    }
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
