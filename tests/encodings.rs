//! `docs/encodings.md` is made from the code. `TAVOLA_WRITE_DOCS=1 cargo test --test encodings` writes it anew.

use std::fmt::Write;

use tavola::{Player, Rules};

const OPENING: &str = "# Encodings

Each game's observation and actions, with its default options. This page is generated from the code.

An observation is planes × ranks × files, with `a1` first, as the player to move sees it. A *global* fills its whole
plane with one value. Where the board is turned for player 1, an action stands for another step in that seat. Long lists
of actions show their ends; `tavola.actions` in [an ONNX file](exporting.md#the-network-alone) has them all.
";

fn section(rules: &Rules) -> Result<String, std::fmt::Error> {
    let (encoding, layout, mut text) = (rules.encoding(), rules.encoding().layout(), String::new());
    let ([planes, ranks, files], actions) = (encoding.shape(), encoding.action_count());
    let is_turned = (0..actions as u16).any(|a| encoding.step_of(Player::One, a) != encoding.step_of(Player::Zero, a));
    writeln!(text, "\n## {}\n", rules.spec())?;
    write!(text, "Version {}: {planes} × {ranks} × {files}, {actions} actions", layout.version)?;
    writeln!(text, "{}.\n", if is_turned { ", turned for player 1" } else { "" })?;
    for (title, names, first) in [("Planes", &layout.planes, 0), ("Globals", &layout.globals, layout.planes.len())] {
        let numbered: Vec<_> = names.iter().zip(first..).map(|(name, number)| format!("**{number}** {name}")).collect();
        writeln!(text, "- {title}: {}", if names.is_empty() { "none".into() } else { numbered.join("; ") })?;
    }
    let token = |action: usize| format!("**{action}** `{}`", encoding.steps()[action].token);
    let list = |range: std::ops::Range<usize>| range.map(token).collect::<Vec<_>>().join(", ");
    match actions {
        ..=24 => writeln!(text, "- Actions: {}", list(0..actions))?,
        _ => writeln!(text, "- Actions: {}, …, {}", list(0..12), list(actions - 4..actions))?,
    }
    Ok(text)
}

#[test]
fn the_page_of_encodings_says_what_the_code_does() {
    let sections = tavola::entries().into_iter().map(|entry| section(&Rules::parse(entry.name).unwrap()).unwrap());
    let (page, path) = (OPENING.to_string() + &sections.collect::<String>(), "docs/encodings.md");
    if std::env::var_os("TAVOLA_WRITE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "{path} is out of date; set TAVOLA_WRITE_DOCS=1 and rerun");
}
