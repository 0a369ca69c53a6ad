//! Games through the routes that the page uses.

use serde_json::{Value, json};
use tavola_env::{Outcome, Player, Record, Rng, Rules};

use crate::client::Client;

fn random_game(spec: &str, seed: u64) -> Record {
    let (mut record, mut rng) = (Record::new(&Rules::parse(spec).unwrap()), Rng::with_seed(seed));
    while record.end().outcome().is_none() {
        record.push(&record.end().token(record.end().random_action(&mut rng, &mut Vec::new()))).unwrap();
    }
    record
}

#[test]
fn each_level_beats_the_one_two_below_it() {
    let client = Client::plain();
    for weaker in [1, 2] {
        let won = (0..20).filter(|&game| {
            let (mut record, stronger) = (Record::new(&Rules::parse("hex:size=5").unwrap()), Player::BOTH[game % 2]);
            while let Some(mover) = record.end().actor().player() {
                let level = if mover == stronger { weaker + 2 } else { weaker };
                let steps = record.steps();
                let question =
                    json!({"spec": "hex:size=5", "steps": steps, "seed": game, "agent": "mcts", "level": level});
                record.push(client.ask("step", question)["token"].as_str().unwrap()).unwrap();
            }
            record.end().outcome() == Some(Outcome::Win(stronger))
        });
        let won = won.count();
        assert!(won >= 15, "level {} won {won} of 20", weaker + 2);
    }
}

#[test]
fn the_zoo_is_offered_first_and_plays_without_a_stand_in() {
    let client = Client::plain();
    assert_eq!(client.ask("agents", json!({"spec": "l-game"}))["agents"][0]["available"], true);
    let step = client.ask("step", json!({"spec": "l-game", "agent": "zoo", "level": 2}));
    assert!(step["token"].is_string() && step["stand_in"].is_null(), "{step}");
}

#[test]
fn where_the_zoo_has_nobody_the_player_is_told_and_gets_mcts() {
    let (client, spec) = (Client::plain(), "hex:size=3");
    assert_eq!(client.ask("agents", json!({"spec": spec}))["agents"][0]["available"], false);
    let [zoo, mcts] =
        ["zoo", "mcts"].map(|agent| client.ask("step", json!({"spec": spec, "agent": agent, "level": 4})));
    assert!(zoo["stand_in"]["about"].as_str().unwrap().contains("no trained network for hex:size=3"));
    assert_eq!((&zoo["token"], &mcts["stand_in"]), (&mcts["token"], &Value::Null));
}

#[test]
fn kept_positions_are_those_of_a_fresh_replay() {
    let (client, mut rng) = (Client::plain(), Rng::with_seed(1));
    let games = ["tablan:max_turns=40", "tablut:max_turns=40"].map(|spec| [1, 2].map(|seed| random_game(spec, seed)));
    for _ in 0..300 {
        let game = rng.choice(games.as_flattened()).unwrap();
        let record = game.truncated(rng.usize(..=game.steps().len()));
        let (mut question, known) = (json!(record), rng.usize(..=record.steps().len()));
        question["known"] = json!(known);
        let frame = client.ask("position", question);
        let fresh = serde_json::to_string(&record.end().scene()).unwrap();
        assert!(frame["scene"] == serde_json::from_str::<Value>(&fresh).unwrap(), "{record}");
        let logged: Vec<&str> = frame["log"].as_array().unwrap().iter().map(|s| s["token"].as_str().unwrap()).collect();
        assert_eq!(logged, record.steps()[known..]);
    }
}

#[test]
fn the_sticks_fall_by_their_odds_and_by_the_games_seed() {
    let client = Client::plain();
    let throw =
        |seed: u32| client.ask("position", json!({"spec": "puluc", "throw": true, "seed": seed}))["log"].clone();
    let mut counts = [0.0_f64; 5];
    for log in (0..800).map(throw) {
        let marked = log[0]["throw"]["sticks"].as_array().unwrap().iter().filter(|&stick| stick == true).count();
        assert_eq!(log[0]["token"], format!("roll{}", if marked == 0 { 5 } else { marked }));
        counts[marked] += 1.0;
    }
    for (count, expected) in counts.into_iter().zip([50.0, 200.0, 300.0, 200.0, 50.0_f64]) {
        assert!((count - expected).abs() < 4.0 * expected.sqrt(), "{counts:?}");
    }
    assert!((0..20).all(|seed| throw(seed) == throw(seed)));
}

#[test]
fn a_judgement_is_player_zeros_whoever_is_to_act() {
    let client = Client::plain();
    let value = |spec: &str, steps: &[&str]| {
        client.ask("judge", json!({"spec": spec, "steps": steps, "agent": "mcts"}))["value"].as_f64().unwrap()
    };
    // On this board the centre wins for player 0, and an acute corner loses.
    assert!(value("hex:size=3", &["b2"]) > 0.5 && value("hex:size=3", &["a1"]) < -0.3);
    assert_eq!(value("hex:size=2", &["a1", "b1", "a2"]), 1.0);

    // In the last turn, Red carries Blue's only piece on e1. It wins with a 5, one throw in 16, and otherwise draws.
    let steps = ["roll1", "in", "roll5", "in", "roll1", "a1", "roll1", "f1", "roll3", "b1", "roll1", "pass"];
    assert_eq!(value("puluc:pieces=1,max_turns=7", &steps), 1.0 / 16.0);
}

#[test]
fn a_judgement_from_a_handful_of_rollouts_says_that_it_is_unsure() {
    let client = Client::plain();
    let sure = |spec| client.ask("judge", json!({"spec": spec, "agent": "mcts"}))["sure"].clone();
    assert_eq!([sure("hex:size=2"), sure("carrom:points=30")], [true, false]);
}

#[test]
fn a_won_game_of_fanorona_is_followed_by_a_vela_game_and_that_by_none() {
    let client = Client::plain();
    let rematch = |spec| client.ask("position", json!(random_game(spec, 1)))["rematch"].clone();
    assert_eq!(rematch("fanorona:max_turns=900"), "fanorona:vela=true,max_turns=900");
    assert_eq!(rematch("fanorona:vela=true,max_turns=900"), Value::Null);
}
