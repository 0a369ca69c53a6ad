//! The flags that several subcommands share.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use tavola_arena::{Agent, Openings};
use tavola_env::{Error, Rules};

use super::output;
use crate::jobs::{load_agent, on_threads, seed_or_new};

/// How many games' agents are kept ready, in a file that mixes games.
pub const KEPT_AGENTS: NonZero<usize> = NonZero::new(32).unwrap();

#[derive(Args)]
pub struct OpeningsFile {
    /// Start the games where the records of this file end; it may be in any format that `replay` reads
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
}

impl OpeningsFile {
    pub fn openings(&self) -> Option<Openings> {
        self.openings.clone().map(Openings::File)
    }
}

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
    /// random, mcts, perfect, zoo, a run folder or a model file, then optionally `:sims=N`, `:ms=N` or `:level=N`; or an outside
    /// engine: gtp:COMMAND, gomocup:COMMAND or nboard:COMMAND
    /// [default: the zoo's agent if it has one, or else `mcts`]
    #[arg(long)]
    agent: Option<String>,
}

impl Judge {
    /// `stand_in` plays where no agent is named and the zoo has none.
    pub fn load(&self, rules: &Rules, stand_in: fn(&Rules) -> Agent) -> Result<Agent, Error> {
        if let Some(name) = &self.agent {
            return load_agent(name, rules);
        }
        let (agent, no_zoo) = default_agent(rules, stand_in);
        no_zoo.iter().for_each(|why| output::tell(format_args!("The agent is `{}`, since {why}.", agent.name())));
        Ok(agent)
    }
}

/// The zoo's agent, or else `stand_in` and the reason why.
pub fn default_agent(rules: &Rules, stand_in: fn(&Rules) -> Agent) -> (Agent, Option<Error>) {
    load_agent("zoo", rules).map_or_else(|missing| (stand_in(rules), Some(missing)), |zoo| (zoo, None))
}

pub fn mcts(rules: &Rules) -> Agent {
    load_agent("mcts", rules).expect("it plays every game")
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
    #[arg(long)]
    pub threads: Option<usize>,
}

impl Threads {
    /// Runs `work` with a rayon pool of this many threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        on_threads(self.threads, work)
    }
}
