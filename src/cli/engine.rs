//! `tavola engine`

use clap::Args;
use tavola_arena::engines::gtp::Engine;
use tavola_env::{Error, Rules};

use super::flags::{Judge, Seed, Threads, mcts};
use super::{Output, output};

#[derive(Args)]
pub struct Arguments {
    /// The game and its options, such as `hex:size=7`
    spec: String,
    #[command(flatten)]
    agent: Judge,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    arguments.threads.install(|| run_on_pool(&arguments, output))
}

fn run_on_pool(arguments: &Arguments, output: &mut Output) -> Result<(), Error> {
    if output.json {
        return Err(Error::input("the engine speaks GTP and not JSON; leave out --json"));
    }
    let Arguments { spec, agent, seed, .. } = arguments;
    let mut engine = Engine::new(&Rules::parse(spec)?, |rules| agent.load(rules, mcts), seed.or_random())?;
    engine.converse(std::io::stdin().lock(), |reply| {
        reply.note.iter().for_each(output::tell);
        output.line(reply.text + "\n")
    })
}
