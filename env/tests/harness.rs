//! Every game in the catalogue has the harness's properties. `TAVOLA_GAMES=hex,tablut` checks only those.

use tavola_env::{entries, harness};

#[test]
fn every_game_and_option_has_every_property() {
    let only = std::env::var("TAVOLA_GAMES").ok();
    let wanted = |name: &str| only.as_ref().is_none_or(|only| only.split(',').any(|wanted| wanted == name));
    let chosen: Vec<_> = entries().into_iter().filter(|entry| wanted(entry.name)).collect();
    assert!(!chosen.is_empty(), "TAVOLA_GAMES names no game");
    let faults: Vec<String> = chosen.into_iter().filter_map(|e| Some(harness::check(e).err()?.to_string())).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
