//! `tavola engine`

use clap::Args;
use tavola_arena::engines::Protocol;
use tavola_env::{Error, Record, Rules};

use super::flags::{Judge, Seed, Threads, mcts};
use super::{Output, output};

#[derive(Args)]
pub struct Arguments {
    /// The game and its options, such as `hex:size=7`, then any position or steps that each game is to start from
    #[arg(required = true)]
    spec: Vec<String>,
    /// gtp; gomocup, for Gomoku; or nboard, for Othello
    #[arg(long, default_value = "gtp")]
    protocol: Protocol,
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
        return Err(Error::input("the engine speaks its protocol and not JSON; leave out --json"));
    }
    let Arguments { spec, protocol, agent, seed, .. } = arguments;
    let load = |rules: &Rules| agent.load(rules, mcts);
    protocol.answer(&Record::parse(&spec.join(" "))?, load, seed.or_random(), std::io::stdin(), |reply| {
        reply.note.iter().for_each(output::tell);
        output.line(reply.text)
    })
}
