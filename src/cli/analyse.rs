//! `tavola analyse`

use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;
use lru::LruCache;
use tavola_arena::report::percent;
use tavola_arena::{Agent, Analysis};
use tavola_env::{Actor, Error, Record, Rng, derive_seed};

use super::flags::{Judge, Seed, Threads};
use super::{Output, output, records};

/// How many games' agents are kept ready, in a file that mixes games.
const KEPT: NonZero<usize> = NonZero::new(32).unwrap();
/// How many steps the text lists.
const SHOWN: usize = 8;

#[derive(Args)]
pub struct Arguments {
    /// A file with a record on each line, such as `hex:size=7 d4 c5`, or `-` for stdin
    file: PathBuf,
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
    let mut players = LruCache::new(KEPT);
    let seed = arguments.seed.or_random();
    let mut count = 0;
    records::for_each(&arguments.file, |record| {
        let load = || arguments.agent.load(record.rules(), Agent::rollout_analyst).map(|agent| agent.sole_player());
        let player = players.try_get_or_insert_mut(record.rules().spec().to_string(), load)?;
        count += 1;
        let rng = &mut Rng::with_seed(derive_seed(seed, count));
        let analysis = player.analyse(record.end(), record.steps(), rng, &|| false)?;
        output.result(&analysis, || text(&analysis, &record))
    })
}

fn text(analysis: &Analysis, record: &Record) -> String {
    let end = record.end();
    let mut text = format!("{record}\n\n{}\n {}", output::drawing(&end.scene()), end.standing());
    if let (Some(finding), Some(value)) = (analysis.finding(), analysis.value) {
        text += &format!(": {finding}, and the value is {value:+.2}\n");
        for (token, probability) in analysis.policy.iter().take(SHOWN).filter(|(_, probability)| *probability >= 0.0005)
        {
            text += &format!("\n {:>6}  {token}", percent(Some(f64::from(*probability))));
        }
    } else if analysis.actor == Actor::Chance {
        text += &format!("; add its step to the record: {}", end.legal_tokens().join(" "));
    }
    text + "\n"
}
