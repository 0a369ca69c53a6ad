//! An agent's network, written to a file.

use std::path::Path;

use serde::Serialize;
use tavola_env::{Error, InputError, OptionName, Rules};
use tavola_models::{Model, Precision};

use crate::agent::{Name, Source, network};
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

/// How to export. More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// The spec whose agent is meant. Only `zoo` needs it.
    pub game: Option<String>,
    /// Whether safetensors hold bfloat16.
    pub half: bool,
}

/// Writes the network of the agent with this name, as [`Agent::export`] does.
pub fn export(agent: &str, out: &Path, options: &ExportOptions) -> Result<Exported, Error> {
    encoder(out, options.half)?;
    load(agent, options.game.as_deref())?.export(out, options.half)
}

impl Agent {
    /// Writes its network to `out`, in the format that the name's ending gives.
    pub fn export(&self, out: &Path, half: bool) -> Result<Exported, Error> {
        let encode = encoder(out, half)?;
        let model = self.model().ok_or_else(|| network::has_none(self.name()))?;
        check_outputs(&[out.into()], self.files(), None)?;
        let bytes = encode(model);
        tavola_store::write(out, &bytes)?;
        Ok(Exported {
            file: out.display().to_string(),
            spec: model.rules().spec().to_string(),
            weights: model.weight_count(),
            bytes: bytes.len(),
        })
    }
}

fn encoder(out: &Path, half: bool) -> Result<fn(&Model) -> Vec<u8>, InputError> {
    let ending = out.extension().and_then(|ending| ending.to_str()).map(str::to_ascii_lowercase);
    match (ending.as_deref(), half) {
        (Some("safetensors"), false) => Ok(Model::to_bytes),
        (Some("safetensors"), true) => Ok(|model| model.to_bytes_in(Precision::Half)),
        (Some("onnx"), false) => Ok(Model::to_onnx),
        (Some("onnx"), true) => {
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
    let name = Name::parse(agent)?;
    match name.source() {
        Some(Source::Zoo) => {
            let refusal = |game: &_| format!("say which game's agent you want from the zoo, with {game}");
            Err(InputError::naming(OptionName::new("game"), refusal).into())
        }
        Some(Source::File(path)) => network::load(agent, path, None, Default::default()),
        Some(_) => Err(network::has_none(agent)),
        None => Err(Error::input(format!("there is no run folder or model file {}", InputError::quote(name.base)))),
    }
}
