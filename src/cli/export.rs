//! `tavola export`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use serde_json::json;
use tavola_arena::Agent;
use tavola_env::{Error, InputError, Rules};
use tavola_models::Model;

use super::Output;

#[derive(Args)]
pub struct Arguments {
    /// A run folder, a model file, or `zoo` with `--game`
    agent: String,
    /// The file to write, ending in `.safetensors`
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The game whose agent is meant; only `zoo` needs it
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let Arguments { agent, out, game } = arguments;
    if !out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("safetensors")) {
        let refusal = InputError::new("the only format is safetensors; end the file's name with `.safetensors`");
        return Err(refusal.at(out.display()).into());
    }
    let model = network(&agent, game.as_deref())?;
    let (bytes, spec, weights) = (model.to_bytes(), model.rules().spec().to_string(), model.weight_count());
    tavola_store::write(&out, &bytes)?;
    let file = out.display().to_string();
    output.result(&json!({"file": file, "spec": spec, "weights": weights, "bytes": bytes.len()}), || {
        format!("Wrote {file}: {weights} weights, for {spec}")
    })
}

fn network(agent: &str, game: Option<&str>) -> Result<Arc<Model>, Error> {
    let quoted = InputError::quote(agent);
    let has_none = || Error::input(format!("{quoted} has no network to export; give a run folder or a model file"));
    // A budget does not change the network.
    let unbudgeted = agent.rsplit_once(':').map(|(base, _)| base);
    let path = [agent].into_iter().chain(unbudgeted).map(Path::new).find(|path| path.exists());
    let word = agent.split(':').next().unwrap_or_default().trim().to_lowercase();
    let rules = match (word.as_str(), game, path) {
        ("random" | "mcts" | "perfect" | "gtp", ..) => return Err(has_none()),
        (_, Some(spec), _) => Rules::parse(spec)?,
        ("zoo", ..) => return Err(Error::input("the zoo has an agent for each game; name one with `--game`")),
        (_, _, Some(folder)) if folder.is_dir() => Model::load(&folder.join(Agent::MODEL_FILE))?.rules().clone(),
        (_, _, Some(file)) => Model::load(file)?.rules().clone(),
        (_, _, None) => return Err(Error::input(format!("there is no run folder or model file {quoted}"))),
    };
    Agent::load(agent, &rules)?.model().cloned().ok_or_else(has_none)
}
