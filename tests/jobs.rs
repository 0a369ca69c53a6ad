//! The jobs check their own options, for a Rust program as for the command.

use std::time::Duration;

use tavola::{Error, LadderOptions, MatchOptions, Monitor, Rules};

fn refusal<T>(result: Result<T, Error>) -> String {
    match result {
        Err(Error::Input(error)) => error.to_string(),
        _ => panic!("it was not refused as bad input"),
    }
}

#[test]
fn an_option_out_of_range_is_refused_by_its_name() {
    let rules = Rules::parse("hex:size=3").unwrap();
    let play = |options| tavola::play_match(&rules, ["mcts".into(), "random".into()], &options, Monitor::default());
    assert!(refusal(play(MatchOptions { games: Some(0), ..Default::default() })).starts_with("`games` must be from 1"));
    assert!(refusal(play(MatchOptions { threads: Some(0), ..Default::default() })).starts_with("`threads` must be"));
    let options = LadderOptions { checkpoints: 0, ..Default::default() };
    let rated = tavola::ladder("hex:size=3", vec!["mcts".into()], &options, Monitor::default());
    assert!(refusal(rated).starts_with("`checkpoints` must be from 1"));
}

#[test]
fn the_longest_duration_is_no_limit() {
    let options = LadderOptions { games: Some(4), time: Some(Duration::MAX), top: 0, ..Default::default() };
    let standings = tavola::ladder("hex:size=3", vec!["mcts:sims=5".into()], &options, Monitor::default()).unwrap();
    assert_eq!(standings.games, 4);
}
