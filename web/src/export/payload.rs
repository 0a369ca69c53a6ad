//! The engine and the networks, as the text that an export carries.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Deserialize;
use serde_json::{Value, json};
use tavola_arena::{Agent, RunFolder};
use tavola_env::Error;
use tavola_models::Precision;

use crate::engine::Label;

/// The script that starts the engine, after the bindings that it uses.
pub const RUNTIME: &str =
    concat!(include_str!("../../engine/built/bindings.js"), "\n", include_str!("../../export/runtime.js"));

#[derive(Deserialize)]
struct Contents {
    games: Vec<String>,
    /// The bytes of the functions that use relaxed SIMD.
    relaxed: Vec<[usize; 2]>,
}

fn contents() -> Contents {
    serde_json::from_str(include_str!("../../engine/built/contents.json")).expect("the engine's build wrote it")
}

pub fn engine() -> Value {
    json!({"module": pack(include_bytes!("../../engine/built/engine.wasm")), "relaxed": contents().relaxed})
}

pub fn network(agent: &Agent, precision: Precision) -> Result<Value, Error> {
    let game = agent.rules().spec().entry().name;
    if !contents().games.iter().any(|known| known == game) {
        return Err(Error::input(format!(
            "the engine for browsers was built without `{game}`; add the game to a clone of Tavola, and run \
             `web/engine/build` there, as `docs/exporting.md` describes"
        )));
    }
    let label = Label { name: name_of(agent), settings: agent.settings(), levels: agent.levels().into() };
    Ok(json!({"label": label, "model": pack(&even_bytes_first(&agent.required_model()?.to_bytes_in(precision)))}))
}

/// The name of a model's run, or else of its file; the zoo's has neither. The rest of its path is nobody else's business.
pub fn name_of(agent: &Agent) -> Option<String> {
    let file = agent.files().first()?;
    let file = file.canonicalize().unwrap_or_else(|_| file.into());
    Some(match RunFolder::owner_of(&file).and_then(Path::file_name) {
        Some(run) => format!("Run {}", run.display()),
        None => file.file_stem().unwrap_or_default().display().to_string(),
    })
}

/// The weights' exponents are much alike, and deflate better away from their other bytes.
fn even_bytes_first(bytes: &[u8]) -> Vec<u8> {
    [0, 1].into_iter().flat_map(|first| bytes.iter().skip(first).step_by(2).copied()).collect()
}

fn pack(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6))
}
