//! `tavola solve` and the `perfect` agent, as a user meets them.

mod user;

use std::path::PathBuf;

use serde_json::{Value, json};
use tavola::{Record, Rng, Rules};
use user::User;

impl User {
    fn table(&self, name: &str) -> PathBuf {
        self.path("cache/tables").join(name)
    }
}

/// A random game that is still going after so many steps.
fn random_record(spec: &str, steps: usize) -> Record {
    let (rules, mut rng) = (Rules::parse(spec).unwrap(), Rng::with_seed(1));
    let mut record = Record::new(&rules);
    while record.steps().len() < steps {
        record.push(&record.end().token(record.end().random_action(&mut rng, &mut Vec::new()))).unwrap();
        if record.end().outcome().is_some() {
            record = Record::new(&rules);
        }
    }
    record
}

#[test]
fn the_l_game_is_a_draw_and_the_second_player_wins_small_othello() {
    let user = User::new();
    let [l_game, othello] = ["l-game", "othello:size=4"].map(|spec| user.data(&format!("solve {spec}")));
    assert_eq!([&l_game["value"], &l_game["result"]], [&json!(0.0), &json!("draw")]);
    assert_eq!([&othello["value"], &othello["result"]], [&json!(-1.0), &json!("1")]);
}

#[test]
fn the_winning_openings_of_hex_are_the_published_ones() {
    for (size, published) in [(3, "a2 a3 b2 c1 c2"), (4, "a4 b3 c2 d1")] {
        let solved = User::new().data(&format!("solve hex:size={size} --each-step"));
        let values = solved["values"].as_object().unwrap();
        let mut winning: Vec<&str> = values.keys().filter(|cell| values[*cell] == 1.0).map(|cell| &**cell).collect();
        winning.sort_unstable();
        assert_eq!((winning.join(" "), values.len()), (published.into(), size * size));
    }
}

#[test]
fn the_manual_has_the_values_that_are_found() {
    let (user, manual) = (User::new(), include_str!("../docs/solving.md"));
    let rows = manual.lines().map(|line| line.split('|').map(|cell| cell.trim().trim_matches('`')).collect::<Vec<_>>());
    let quick = ["trippples", "columns-and-rows", "konane:files=4,ranks=4", "puluc:pieces=2"];
    let rows: Vec<Vec<&str>> = rows.filter(|cells| cells.get(1).is_some_and(|spec| quick.contains(spec))).collect();
    assert_eq!(rows.len(), quick.len());
    for cells in rows {
        let stated: f64 = cells[2].replace('−', "-").parse().unwrap();
        let solved = user.data(&format!("solve {}", cells[1]));
        assert!((solved["value"].as_f64().unwrap() - stated).abs() < 1e-6, "{solved}");
        assert_eq!(solved["turns"].as_u64(), cells[3].parse().ok(), "{solved}");
    }
}

#[test]
fn late_positions_are_solved_from_a_record_in_any_form() {
    let (user, records) = (User::new(), [random_record("quarto", 16), random_record("othello", 46)]);
    user.write("late.txt", format!("{}\n{}\n", records[0], json!(records[1])));
    let solved = user.lines("solve late.txt");
    for ((record, solved), result) in records.iter().zip(&solved).zip(user.lines("analyse late.txt --agent perfect")) {
        assert_eq!(&user.data(&format!("solve {record}")), solved);
        let after = user.data(&format!("solve {record} {}", result["best"].as_str().unwrap()));
        assert_eq!(after["value"], solved["value"]);
    }
    let over = user.data("solve hex:size=3 a1 b1 a2 b2 a3");
    assert_eq!([&over["value"], &over["turns"]], [&json!(1.0), &json!(0)]);
}

#[test]
fn othello_has_a_margin_in_which_the_empty_cells_go_to_the_winner() {
    let user = User::new();
    // The published value of the small board is 3 discs to 11, with two cells empty.
    assert_eq!(user.data("solve othello:size=4")["margin"], -10);
    assert!(user.run("solve othello:size=4").1.contains("The margin for player 0 is -10"));
    // The shortest game ends with 13 discs to none.
    let wipeout = "othello e6 f4 e3 f6 g5 d6 e7 f5 c5";
    assert_eq!(user.data(&format!("solve {wipeout}"))["margin"], 64);
    // A step earlier, the win is plain but the end of the game is far beyond any budget.
    let early = user.data(&format!("solve {}", wipeout.trim_end_matches(" c5")));
    assert_eq!([&early["turns"], &early["margin"]], [&json!(1), &Value::Null]);
    assert_eq!(user.data("solve hex:size=3").get("margin"), Some(&Value::Null));
}

#[test]
fn perfect_wins_by_the_shortest_way_and_loses_by_the_longest() {
    let user = User::new();
    // Black has an open three in a game that is far too large for a table, and either end makes an open four.
    user.write("three.txt", "gomoku d5 a1 e5 a10 f5 j1");
    let result = user.data("analyse three.txt --agent perfect");
    assert_eq!([&result["policy"]["c5"], &result["policy"]["g5"], &result["value"]], [0.5, 0.5, 1.0]);
    // Against itself it takes exactly the turns that were promised: a step more would be illegal.
    let mut record = String::from("hex:size=4");
    let turns = user.data("solve hex:size=4")["turns"].as_u64().unwrap();
    for _ in 0..turns {
        user.write("game.txt", &record);
        record = format!("{record} {}", user.data("analyse game.txt --agent perfect")["best"].as_str().unwrap());
    }
    assert_eq!(Record::parse(&record).unwrap().end().outcome().map(|end| end.token()), Some("0"));
}

#[test]
fn perfect_makes_no_mistake_and_random_makes_its_expected_share() {
    let user = User::new();
    for game in ["l-game", "trippples", "puluc:pieces=2", "quarto --after 22"] {
        let rates = user.lines(&format!("solve {game} --agent perfect --agent random --positions 200 --seed 1"));
        assert_eq!([&rates[0]["mistakes"], &rates[0]["positions"]], [0, 200], "{game}");
        assert!(rates[1]["low"].as_f64().unwrap() > 0.2, "{game}");
        // Wilson's interval for none in 200.
        assert!((rates[0]["high"].as_f64().unwrap() - 0.018_845).abs() < 1e-6);
    }
    // Four of the nine openings lose.
    let ask =
        |threads| format!("solve hex:size=3 --agent random --until 0 --positions 5000 --seed 1 --threads {threads}");
    let rate = user.data(&ask(1));
    let [low, high, measured, loss] = ["low", "high", "rate", "mean_loss"].map(|key| rate[key].as_f64().unwrap());
    assert!((low..high).contains(&(4.0 / 9.0)) && high - low < 0.03 && loss == 2.0 * measured, "{rate}");
    assert_eq!(user.data(&ask(3)), rate);
}

#[test]
fn what_cannot_be_solved_is_refused_with_the_reason() {
    let user = User::new();
    user.write("start.txt", "hex");
    for (line, reason) in [
        ("solve hex", "a search of 100 million positions"),
        ("solve tablut", "a table of 40 million positions in 4 GB"),
        ("solve tiko --budget 0.1", "a table of 1 million positions in 0.1 GB"),
        ("solve puluc --budget 0.08", "a table of 0.1 million positions"),
        ("solve carrom", "continuous"),
        ("solve l-game --budget nan", "from 0.001 to 32"),
        ("solve l-game a1", "step 1"),
        ("solve hex:size=3 --agent random --after 9 --positions 5", "earlier steps"),
        ("solve hex:size=3 --agent random --after 3 --until 2", "--until"),
        ("solve hex:size=3 b2 --agent random", "give no steps"),
        ("analyse start.txt --agent perfect", "too large"),
        ("match hex perfect random", "cannot play whole games"),
        ("ladder hex perfect random", "cannot play whole games"),
        ("play hex --against perfect", "cannot play whole games"),
    ] {
        let (code, stdout, stderr) = user.run(line);
        assert!(code == Some(2) && stdout.is_empty() && stderr.contains(reason), "{line}: {stderr}");
    }
}

#[test]
fn a_table_is_reused_and_a_damaged_one_is_set_aside() {
    let user = User::new();
    for (spec, name) in [("l-game", "l-game.table"), ("puluc:pieces=1", "puluc_pieces_1.table")] {
        let (line, path) = (format!("solve {spec} --json"), user.table(name));
        let (first, whole) = (user.run(&line), std::fs::read(&path).unwrap());
        // This budget is too small to make the table again.
        assert_eq!(user.run(&format!("{line} --budget 0.001")), first);
        let mut flipped = whole.clone();
        flipped[whole.len() - 9] ^= 1;
        for (number, damaged) in (1..).zip([&flipped[..], &whole[..whole.len() / 2], &[]]) {
            std::fs::write(&path, damaged).unwrap();
            let (_, stdout, stderr) = user.run(&line);
            assert!(stdout == first.1 && stderr.contains("set aside"), "{stderr}");
            assert_eq!(std::fs::read(user.table(&format!("_{name}.damaged-{number}"))).unwrap(), damaged);
            assert_eq!(std::fs::read(&path).unwrap(), whole);
        }
    }
}

#[test]
fn a_table_of_other_rules_is_not_believed_and_a_useless_cache_stops_nothing() {
    let user = User::new();
    // The two games have the same start, with different values.
    let (short, long) = (user.data("solve puluc:pieces=1"), user.data("solve puluc:track=11,pieces=1"));
    std::fs::copy(user.table("puluc_track_11_pieces_1.table"), user.table("puluc_pieces_1.table")).unwrap();
    assert!(user.data("solve puluc:pieces=1") == short && short["value"] != long["value"]);

    let user = User::new();
    user.write("cache", "a file where the folder should be");
    let (code, _, stderr) = user.run("solve l-game");
    assert!(code == Some(0) && stderr.contains("TAVOLA_CACHE"), "{stderr}");
}
