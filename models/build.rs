//! Lists the models of `zoo/`, so that a new one is embedded with no code to edit.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("zoo");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut entries = Vec::new();
    for file in fs::read_dir(&folder)? {
        let path = file?.path();
        if let Some(game) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".safetensors")) {
            entries.push(format!("({game:?}, include_bytes!({path:?}))"));
        }
    }
    entries.sort();
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("zoo.rs"), format!("&[{}]", entries.join(",")))?)
}
