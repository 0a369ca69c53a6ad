//! An agent's network, written to a file.

use std::path::Path;

use serde::Serialize;
use tavola_env::{Error, InputError, OptionName, Rules};
use tavola_models::{Model, Precision};

use crate::agent::{Name, network};
use crate::{Agent, check_outputs};

/// What was written.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Exported {
    pub file: String,
    pub spec: String,
    pub weights: usize,
    pub bytes: usize,
}

/// Writes the network of the agent with this name, as [`Agent::export`] does. Only `zoo` needs the `game`.
pub fn export(agent: &str, game: Option<&str>, out: &Path, precision: Precision) -> Result<Exported, Error> {
    encoder(out, precision)?;
    load(agent, game)?.export(out, precision)
}

impl Agent {
    /// Writes its network to `out`, in the format that the name's ending gives.
    pub fn export(&self, out: &Path, precision: Precision) -> Result<Exported, Error> {
        let encode = encoder(out, precision)?;
        let model = self.model().ok_or_else(|| network::has_none(self.name()))?;
        check_outputs(&[out.into()], self.files(), None)?;
        let bytes = encode(model, precision);
        tavola_store::write(out, &bytes)?;
        Ok(Exported {
            file: out.display().to_string(),
            spec: model.rules().spec().to_string(),
            weights: model.weight_count(),
            bytes: bytes.len(),
        })
    }
}

type Encoder = fn(&Model, Precision) -> Vec<u8>;

fn encoder(out: &Path, precision: Precision) -> Result<Encoder, InputError> {
    let ending = out.extension().and_then(|ending| ending.to_str()).map(str::to_ascii_lowercase);
    match (ending.as_deref(), precision) {
        (Some("safetensors"), _) => Ok(Model::to_bytes_in),
        (Some("onnx"), Precision::Full) => Ok(|model, _| model.to_onnx()),
        (Some("onnx"), _) => {
            let refusal = |half: &_| format!("an ONNX file has full precision; leave out {half}");
            Err(InputError::naming(OptionName::new("half"), refusal).at(out.display()))
        }
        _ => Err(InputError::new("the name says the format; end it with `.onnx` or `.safetensors`").at(out.display())),
    }
}

fn load(agent: &str, game: Option<&str>) -> Result<Agent, Error> {
    if let Some(spec) = game {
        return Agent::load(agent, &Rules::parse(spec)?, None);
    }
    // A budget does not change the network.
    let base = Name::parse(agent)?.base;
    match base.split(':').next().unwrap_or_default().to_lowercase().as_str() {
        "random" | "mcts" | "perfect" | "gtp" => Err(network::has_none(agent)),
        "zoo" => {
            let refusal = |game: &_| format!("say which game's agent you want from the zoo, with {game}");
            Err(InputError::naming(OptionName::new("game"), refusal).into())
        }
        _ if Path::new(base).exists() => network::load(agent, Path::new(base), None, None),
        _ => Err(Error::input(format!("there is no run folder or model file {}", InputError::quote(base)))),
    }
}
