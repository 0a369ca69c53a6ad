//! `tavola balance`, as a user meets it.
#![cfg(feature = "train")]

mod user;

use serde_json::{Value, json};
use user::User;

const QUICK: &str = "--minutes 0.003 --games 8";

fn specs(user: &User, line: &str) -> Vec<Value> {
    user.data(&format!("balance {line}"))["specs"].as_array().unwrap().clone()
}

/// Those of `docs/solving.md` that are solved in a moment.
#[test]
fn solved_games_get_their_published_values() {
    let published = [
        ("l-game", 0.0),
        ("trippples", 0.0),
        ("hex:size=3", 1.0),
        ("othello:size=4", -1.0),
        ("konane:files=4,ranks=4", -1.0),
        ("puluc:pieces=1", 0.012568),
    ];
    let found = specs(&User::new(), &format!("{} {QUICK}", published.map(|(spec, _)| spec).join(" ")));
    assert_eq!(found.len(), published.len());
    for ((spec, value), found) in published.into_iter().zip(found) {
        assert_eq!([&found["spec"], &found["exact"], &found["settled"]], [&json!(spec), &json!(true), &json!(true)]);
        for key in ["first_side_score", "low", "high"] {
            assert!((found[key].as_f64().unwrap() - (1.0 + value) / 2.0).abs() < 1e-6, "{spec}: {found}");
        }
        assert_eq!(found["draws"], f64::from(value == 0.0), "{spec}");
    }
}

#[test]
fn the_first_steps_of_hex_have_their_published_values_on_the_board_too() {
    let user = User::new();
    let found = specs(&user, &format!("hex:size=3 {QUICK} --svg all.svg")).remove(0);
    let steps = found["first_steps"].as_array().unwrap();
    let mut winning: Vec<_> =
        steps.iter().filter(|step| step["score"] == 1.0).map(|step| step["step"].as_str()).collect();
    winning.sort();
    assert_eq!(winning, ["a2", "a3", "b2", "c1", "c2"].map(Some));
    let picture = std::fs::read_to_string(user.path("all.svg")).unwrap();
    assert_eq!(picture.matches(r#"fill="white">100</text>"#).count(), 5);
    assert_eq!(picture, std::fs::read_to_string(user.path(found["picture"].as_str().unwrap())).unwrap());
}

#[test]
fn a_start_may_be_steps_a_position_or_a_file_and_its_games_begin_there() {
    let user = User::new();
    user.write("starts.txt", "hex:size=3 c1\nhex:size=3 b1\n");
    let found = specs(&user, &format!("hex size=3 a1 hex:size=3 @3/1x1/3:o starts.txt hex:size=2 {QUICK}"));
    let scores: Vec<_> =
        found.iter().map(|one| (one["name"].as_str().unwrap(), one["first_side_score"].as_f64().unwrap())).collect();
    let expected = [
        ("hex:size=3 a1", 0.0),
        ("hex:size=3 @3/1x1/3:o", 1.0),
        ("hex:size=3 c1", 1.0),
        ("hex:size=3 b1", 0.0),
        ("hex:size=2", 1.0),
    ];
    assert_eq!(scores, expected);
    let games = user.lines(&format!("replay {}/in-0.18s.txt", found[0]["folder"].as_str().unwrap()));
    assert!(games.len() == 8 && games.iter().all(|game| game["steps"][0] == "a1" && game["result"] == "1"));
}

/// The zoo's network, which is trained further here, wins with the enemy.
#[test]
fn a_game_beyond_the_solver_is_judged_by_strong_play_and_too_few_games_settle_nothing() {
    let user = User::new();
    let line = "three-musketeers --minutes 0.003 --games 16";
    let found = specs(&user, line).remove(0);
    assert_eq!([&found["exact"], &found["settled"], &found["from_zoo"]], [false, false, true]);
    assert!(found["high"].as_f64() < Some(0.5), "{found}");
    let sims: Vec<u64> = found["trend"].as_array().unwrap().iter().filter_map(|stage| stage["sims"].as_u64()).collect();
    assert!(sims.len() == 4 && sims.is_sorted_by(|less, more| 2 * less <= *more), "{sims:?}");

    let trained = |found: &Value| found["trend"][4]["seconds"].clone();
    assert_eq!(trained(&specs(&user, line)[0]), trained(&found));
    assert!(user.run(&format!("balance {line}")).1.contains("This has not settled"));
}

#[test]
fn games_that_the_limit_ends_are_counted() {
    let found = specs(&User::new(), &format!("chinese-checkers:max_turns=6,at_limit=draw {QUICK}")).remove(0);
    assert_eq!([&found["cut_off"], &found["draws"], &found["length"]], [&json!(1.0), &json!(1.0), &json!([6, 6, 6])]);
}

#[test]
fn bad_input_is_explained_and_makes_no_folder() {
    let user = User::new();
    user.write("starts.txt", "hex:size=3 c1\n");
    for (line, words) in [
        ("tablut tabult", "did you mean `tablut`"),
        ("tablut:king=bold", "it takes unarmed|armed"),
        ("hex hex:size=11", "given twice"),
        ("hex:size=2 a1 b1 a2", "is over"),
        ("hex:size=3 z9", "not legal"),
        ("hex --games 0", "`--games` must be from 1"),
        ("hex --minutes 0", "above 0"),
        ("missing.txt", "missing.txt"),
        ("starts.txt --svg starts.txt", "also an input"),
    ] {
        let (code, _, stderr) = user.run(&format!("balance {line}"));
        assert!(code == Some(2) && stderr.contains(words), "{line}: {stderr}");
    }
    assert!(!user.path("runs").exists());
}
