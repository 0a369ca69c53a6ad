//! `tavola analyse`

use clap::Args;
use lru::LruCache;
use tavola_arena::report::percent;
use tavola_arena::{Agent, AnalysedStep, Analysis};
use tavola_env::{Actor, Error, Record, Rng, derive_seed};

use super::flags::{Judge, KEPT_AGENTS, Seed, Threads};
use super::records::Game;
use super::{Output, output};

/// How many steps the text lists, and how many of each line.
const SHOWN: usize = 8;
const LINE_SHOWN: usize = 10;

#[derive(Args)]
pub struct Arguments {
    /// A record such as `hex:size=7 d4 c5`, or a position; or files in any format that `replay` reads, or `-` for stdin
    #[arg(required = true, value_name = "RECORD")]
    record: Vec<String>,
    #[command(flatten)]
    game: Game,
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
    let mut players = LruCache::new(KEPT_AGENTS);
    let seed = arguments.seed.or_random();
    let mut count = 0;
    arguments.game.for_each_of(&arguments.record, |record| {
        let load = || arguments.agent.load(record.rules(), Agent::rollout_analyst).map(|agent| agent.sole_player());
        let player = players.try_get_or_insert_mut(record.rules().spec().to_string(), load)?;
        count += 1;
        let rng = &mut Rng::with_seed(derive_seed(seed, count));
        let analysis = player.analyse(record.end(), record.tokens(), rng, &|| false)?;
        output.result(&analysis, || text(&analysis, &record))
    })
}

fn text(analysis: &Analysis, record: &Record) -> String {
    let end = record.end();
    let mut text = format!("{record}\n\n{}\n {}", output::drawing(&end.scene()), end.standing());
    if let (Some(finding), Some(value)) = (analysis.finding(), analysis.value) {
        let basis = match analysis.simulations {
            _ if analysis.proven => ", which is proven".into(),
            0 => String::new(),
            simulations => format!(" after {simulations} simulations"),
        };
        text += &format!(": {finding}, and the value is {value:+.2}{basis}\n\n  value     visits   prior  line");
        for step in analysis.moves.iter().take(SHOWN) {
            let line = step.line[..step.line.len().min(LINE_SHOWN)].join(" ");
            let prior = percent(Some(step.prior.into()));
            text += &format!("\n {:>6} {:>10} {prior:>7}  {line}", worth(step), step.visits);
        }
    } else if analysis.actor == Actor::Chance {
        text += &format!("; add its step to the record: {}", end.legal_tokens().join(" "));
    }
    text + "\n"
}

fn worth(step: &AnalysedStep) -> String {
    match step.value {
        1.0 if step.proven => "wins".into(),
        0.0 if step.proven => "draws".into(),
        -1.0 if step.proven => "loses".into(),
        value => format!("{value:+.2}"),
    }
}
