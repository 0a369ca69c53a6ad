//! Agents that play with nothing installed: as one page, as a JavaScript module, or as a static site.

mod page;
mod payload;

use serde_json::json;
use tavola_arena::Agent;
use tavola_env::Error;
use tavola_models::Precision;

use crate::PAGE;
pub use page::{INDEX, NETWORKS, is_exported, page, site};

pub struct Module {
    pub code: String,
    /// For TypeScript.
    pub declarations: String,
}

pub fn module(agent: &Agent, precision: Precision) -> Result<Module, Error> {
    let spec = agent.rules().spec().to_string();
    let bundle = json!({"spec": spec, "network": payload::network(agent, precision)?, "engine": payload::engine()});
    let code = [
        &format!("// An agent for {spec}, exported by Tavola {}.", env!("CARGO_PKG_VERSION")),
        include_str!("../../export/module.js"),
        payload::RUNTIME,
        &format!("const BUNDLE = {bundle};\n"),
    ];
    let scene = page_file("scene.d.ts");
    let own = include_str!("../../export/module-types.d.ts").lines().filter(|line| !line.starts_with("import "));
    Ok(Module { code: code.join("\n"), declarations: own.chain([scene]).collect::<Vec<_>>().join("\n") })
}

fn page_file(path: &str) -> &'static str {
    PAGE.get_file(path).and_then(|file| file.contents_utf8()).expect("the page has this file")
}
