//! Lists the files of `configs/`, so that a new game's config is embedded with no code to edit.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../configs");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut entries = Vec::new();
    for file in fs::read_dir(&folder)? {
        let path = file?.path();
        if let Some(game) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".toml")) {
            entries.push(format!("({game:?}, include_str!({path:?}))"));
        }
    }
    entries.sort();
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("configs.rs"), format!("&[{}]", entries.join(",")))?)
}
