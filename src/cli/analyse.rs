//! `tavola analyse`

use std::collections::HashMap;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use tavola_arena::AgentPlayer;
use tavola_arena::report::percent;
use tavola_env::{Actor, Error, Outcome, Record, Rng, derive_seed};

use super::flags::{Judge, Seed, Threads};
use super::{Output, output, records};

/// How many games' agents are kept ready, in a file that mixes games.
const KEPT: usize = 32;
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

/// There is no step to advise once the game is over, or while chance is to act.
#[derive(Serialize)]
struct Analysis {
    best: Option<String>,
    value: Option<f32>,
    /// The largest share first.
    #[serde(serialize_with = "as_map")]
    policy: Vec<(String, f32)>,
    actor: Actor,
    result: Option<Outcome>,
}

fn as_map<S: serde::Serializer>(policy: &[(String, f32)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(policy.iter().map(|(token, share)| (token, share)))
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    arguments.threads.install(|| run_on_pool(&arguments, output))
}

fn run_on_pool(arguments: &Arguments, output: &mut Output) -> Result<(), Error> {
    let (mut players, seed, mut count) = (HashMap::new(), arguments.seed.or_random(), 0);
    records::for_each(&arguments.file, |record| {
        let spec = record.rules().spec().to_string();
        let mut player = match players.remove(&spec) {
            Some(player) => player,
            None => arguments.agent.load(record.rules())?.sole_player(),
        };
        count += 1;
        let analysis = Analysis::new(&record, &mut player, &mut Rng::with_seed(derive_seed(seed, count)))?;
        if players.len() == KEPT {
            players.clear();
        }
        players.insert(spec, player);
        output.result(&analysis, || analysis.text(&record))
    })
}

impl Analysis {
    fn new(record: &Record, player: &mut AgentPlayer, rng: &mut Rng) -> Result<Analysis, Error> {
        let end = record.end();
        let blank = Analysis { best: None, value: None, policy: Vec::new(), actor: end.actor(), result: end.outcome() };
        if end.actor().player().is_none() {
            return Ok(blank);
        }
        let advice = player.advise(end, record.steps(), rng);
        let advice = advice.map_err(|reason| player.error(reason))?;
        let mut policy: Vec<_> = advice.policy.iter().map(|&(action, share)| (end.token(action), share)).collect();
        policy.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(Analysis { best: Some(end.token(advice.best)), value: Some(advice.value.0), policy, ..blank })
    }

    fn text(&self, record: &Record) -> String {
        let end = record.end();
        let mut text = format!("{record}\n\n{}\n {}", output::drawing(&end.scene()), end.standing());
        if let (Some(best), Some(value)) = (&self.best, self.value) {
            text += &format!(": {best} is best, and the value is {value:+.2}\n");
            for (token, share) in self.policy.iter().take(SHOWN).filter(|(_, share)| *share >= 0.0005) {
                text += &format!("\n {:>6}  {token}", percent(Some(f64::from(*share))));
            }
        } else if self.actor == Actor::Chance {
            text += &format!("; add its step to the record: {}", end.legal_tokens().join(" "));
        }
        text + "\n"
    }
}
