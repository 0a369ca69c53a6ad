//! Trains a tiny game for a few seconds, rates the agent and plays it, all from Rust.
//!
//!     cargo run --release --example own_program

use std::path::Path;

use tavola::{Error, Event, LadderOptions, MatchOptions, Monitor, Record, Rng, Rules, TrainOptions};

const GAME: &str = "hex:size=4";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let (score, game) = train_rate_and_play(folder.path())?;
    println!("It scores {:.0}% against `random`.\n{game}\n{}", 100.0 * score, game.end().scene());
    Ok(())
}

/// Gives the agent's score against `random`, and a game in which it is player 0.
fn train_rate_and_play(folder: &Path) -> Result<(f64, Record), Error> {
    let on_event = |event: Event| {
        if let Event::Checkpoint(checkpoint) = event {
            println!("checkpoint {} after {} games", checkpoint.number, checkpoint.games);
        }
    };
    let options = TrainOptions { out: Some(folder.into()), games: Some(3000), seed: Some(1), ..Default::default() };
    let run = tavola::train(GAME, &options, Monitor { on_event: &on_event, ..Default::default() })?;

    let rules = Rules::parse(GAME)?;
    let agent = tavola::load_agent(&run.model.to_string_lossy(), &rules)?.named("mine");
    let options = LadderOptions { games: Some(200), top: 100, ..Default::default() };
    for rating in tavola::ladder(GAME, vec![agent.clone().into()], &options, Monitor::default())?.ratings {
        println!("{:>16} {:5.0} ({:.0} to {:.0})", rating.agent, rating.elo, rating.low, rating.high);
    }
    let options = MatchOptions { seed: Some(1), ..Default::default() };
    let result = tavola::play_match(&rules, [agent.clone().into(), "random".into()], &options, Monitor::default())?;

    let mut players = [agent.player(), tavola::load_agent("mcts:sims=20", &rules)?.player()];
    let mut game = Record::new(&rules);
    let mut rng = Rng::with_seed(1);
    while let Some(mover) = game.end().actor().player() {
        players[mover.index()].play(&mut game, &mut rng, &|| false)?;
    }
    Ok((result.score, game))
}

#[test]
fn the_agent_beats_random_and_wins_as_the_first_player() {
    let (score, game) = train_rate_and_play(tempfile::tempdir().unwrap().path()).unwrap();
    assert!(score > 0.8, "{score}");
    assert_eq!(game.end().outcome(), Some(tavola::Outcome::Win(tavola::Player::Zero)));
}
