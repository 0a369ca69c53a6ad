//! The engine that exported pages and modules carry, as JavaScript calls it. `web/engine/build` compiles it.

mod module;
mod networks;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tavola_arena::{AgentPlayer, Stop};
use tavola_env::{Error, InputError};
#[cfg(target_family = "wasm")]
use wasm_bindgen::prelude::wasm_bindgen;

use crate::answers::Answers;
pub use networks::Label;
use networks::Networks;

#[cfg_attr(target_family = "wasm", wasm_bindgen)]
pub struct Engine {
    answers: Answers<Networks>,
    /// A module's one agent, which keeps its search from step to step.
    player: Option<AgentPlayer>,
}

#[cfg_attr(target_family = "wasm", wasm_bindgen)]
impl Engine {
    #[cfg_attr(target_family = "wasm", wasm_bindgen(constructor))]
    pub fn new(seed: u32, has_relaxed_simd: bool) -> Engine {
        if has_relaxed_simd {
            tavola_models::Kernels::allow_relaxed_simd();
        }
        Engine { answers: Answers::new(seed.into(), Networks::new()), player: None }
    }

    pub fn games() -> Vec<String> {
        tavola_env::entries().iter().map(|entry| entry.name.into()).collect()
    }

    /// Takes a model file, with its label as JSON.
    pub fn add(&mut self, label: &str, model: &[u8]) -> Result<(), String> {
        parse(label).and_then(|label| self.answers.host.add(label, model)).map_err(|error| error.to_string())
    }

    /// Answers one of the page's routes or of the module's, from JSON to JSON.
    pub fn ask(&mut self, route: &str, question: &str) -> Result<String, String> {
        self.route(route, question).map_err(|error| error.to_string())
    }
}

impl Engine {
    fn route(&mut self, route: &str, question: &str) -> Result<String, Error> {
        // Nothing can reach a search while it runs. The page ends one by ending its worker.
        let stop: Stop = &|| false;
        match route {
            "open" => json(self.answers.open(parse(question)?, stop)?),
            "save" => json(self.answers.save(parse(question)?, stop)?),
            "edit" => json(self.answers.edit(parse(question)?, stop)?),
            "position" => json(self.answers.position(parse(question)?, stop)?),
            "agents" => json(self.answers.agents(parse(question)?, stop)?),
            "step" => json(self.answers.step(parse(question)?, stop)?),
            "judge" => json(self.answers.judge(parse(question)?, stop)?),
            "review" => json(self.answers.review(parse(question)?, stop)?),
            _ => self.module_route(route, parse(question)?),
        }
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    // By way of a value, as a line and a column of this text would tell its sender nothing.
    let parsed = serde_json::from_str(text).and_then(serde_json::from_value);
    Ok(parsed.map_err(|error| InputError::new(format!("the engine cannot read this: {error}")))?)
}

fn json(answer: impl Serialize) -> Result<String, Error> {
    Ok(serde_json::to_string(&answer).expect("answers are plain data"))
}
