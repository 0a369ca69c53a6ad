//! What `export` writes and refuses. `tests/outside/` plays the pages and the modules.

use std::fs;

use tavola::{ExportOptions, Rules, export, load_agent};

fn of(game: &str) -> ExportOptions {
    ExportOptions { game: Some(game.into()), ..Default::default() }
}

#[test]
fn an_export_for_other_programs_is_named_as_such_when_it_is_given_as_an_agent() {
    let folder = tempfile::tempdir().unwrap();
    for (name, what) in
        [("a.onnx", "an ONNX file"), ("b.ONNX", "an ONNX file"), ("c.html", "a page"), ("d.mjs", "a module")]
    {
        let file = export("zoo", &folder.path().join(name), &of("l-game")).unwrap().file;
        let refusal = load_agent(&format!("{file}:sims=5"), &Rules::parse("l-game").unwrap()).unwrap_err().to_string();
        assert!(
            refusal.contains(what) && refusal.contains("`.safetensors`") && !refusal.contains("damaged"),
            "{refusal}"
        );
    }
}

#[test]
fn a_site_replaces_an_exported_page_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let index = folder.path().join("index.html");
    fs::write(&index, "my home page").unwrap();
    let refusal = export("zoo", folder.path(), &ExportOptions::default()).unwrap_err().to_string();
    assert!(refusal.contains("would be lost"), "{refusal}");
    assert_eq!(fs::read_to_string(&index).unwrap(), "my home page");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    export("zoo", &index, &of("l-game")).unwrap();
    let site = export("zoo", folder.path(), &ExportOptions::default()).unwrap();
    assert_eq!(site.files.len(), 1 + tavola::entries().len());
    assert_eq!(site.files.iter().map(|file| fs::read(file).unwrap().len()).sum::<usize>(), site.bytes);
}

#[test]
fn a_bare_network_is_reported_with_the_options_that_its_file_names() {
    let folder = tempfile::tempdir().unwrap();
    let specs = |game: &str| {
        let model = export("zoo", &folder.path().join("own.safetensors"), &of(game)).unwrap().file;
        let options = of(&format!("{game}:max_turns=8"));
        let spec = |name| export(&model, &folder.path().join(name), &options).unwrap().spec.unwrap();
        ["a.safetensors", "a.onnx", "a.mjs"].map(spec)
    };
    assert_eq!(specs("tonkin"), ["tonkin", "tonkin", "tonkin:max_turns=8"]);
    // An ONNX file holds one variant of a mix.
    assert_eq!(specs("l-game"), ["l-game", "l-game:max_turns=8", "l-game:max_turns=8"]);
}

#[test]
fn the_built_engine_names_no_folder_of_the_machine_that_built_it() {
    let engine = String::from_utf8_lossy(include_bytes!("../web/engine/built/engine.wasm"));
    assert!(engine.contains("crates/serde_json") && !engine.contains("/registry/"));
}
