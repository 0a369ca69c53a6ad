//! A player's own positions, files and openings at the command line, and the review of their games.

mod user;

use serde_json::{Value, json};
use tavola::{Record, Rng, Rules};
use user::User;

/// Red wins at once on a3. After anything else, Blue takes it and wins.
const HEX: &str = "hex:size=3 @x2/xoo/3:x";
const PGN: &str = "[Black \"Ada\"]\n[White \"Bo\"]\n[Result \"64-0\"]\n1. F5 D6 2. C5 F4 3. E7 F6 4. G5 E6 5. E3\n\n";

impl User {
    fn refusal(&self, line: &str) -> String {
        let (code, _, stderr) = self.run(line);
        assert_eq!(code, Some(2), "{line}: {stderr}");
        stderr
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }
}

/// A random game of Othello, up to so many empty cells.
fn othello(empty: usize, seed: u64) -> Record {
    let (mut record, rng) = (Record::parse("othello").unwrap(), &mut Rng::with_seed(seed));
    while record.end().outcome().is_none() && record.steps().iter().filter(|step| *step != "pass").count() < 60 - empty
    {
        record.push(&record.end().token(record.end().random_action(rng, &mut Vec::new()))).unwrap();
    }
    record
}

/// Black's final lead, by plain minimax.
fn margin(position: &tavola::Position) -> i64 {
    let Some(mover) = position.actor().player() else {
        let [black, white] = position.score().map(i64::from);
        return black - white + (black - white).signum() * (64 - black - white);
    };
    let sign = [1, -1][mover.index()];
    sign * position.legal_tokens().iter().map(|token| sign * margin(&after(position, token))).max().unwrap()
}

fn after(position: &tavola::Position, token: &str) -> tavola::Position {
    let mut position = position.clone();
    position.step(token).unwrap();
    position
}

#[test]
fn a_position_works_wherever_a_record_does() {
    let user = User::new();
    assert_eq!(user.data("replay hex:size=3 a1 b2 a2 c2")["position"], HEX);
    assert_eq!(user.data(&format!("analyse {HEX}"))["best"], "a3");
    assert_eq!(user.data(&format!("solve {HEX}"))["turns"], 1);
    user.write("game.jsonl", json!({"spec": "hex:size=3", "start": HEX, "steps": ["a3"]}).to_string());
    let game = user.data("replay game.jsonl");
    assert_eq!([&game["start"], &game["result"], &game["actors"]], [&json!(HEX), &json!("0"), &json!([0])]);
    assert!(game["reason"].as_str().unwrap().starts_with("Red won: "), "{game}");
    assert_eq!(user.data(&format!("play {HEX} --side 1 --against perfect"))["steps"], json!(["a3"]));
    assert!(user.refusal("analyse hex:size=3 @x2/x2/x2:x").contains("impossible"));
}

#[test]
fn a_bad_game_in_a_file_is_named_and_the_others_are_converted() {
    let user = User::new();
    user.write("club.pgn", [PGN, &PGN.replace("C5", "C8"), PGN].concat());
    let said = user.refusal("replay club.pgn --out club.ggf");
    assert!(said.contains("club.pgn, line 6: step 3") && said.contains("nearest") && said.contains("1 of 3"), "{said}");
    let games = user.lines("replay club.ggf");
    assert_eq!((games.len(), &games[1]["players"], &games[1]["result"]), (2, &json!(["Ada", "Bo"]), &json!("0")));

    user.lines("replay club.ggf --first 2 --out openings.txt");
    assert_eq!(user.read("openings.txt"), "othello f5 d6\n".repeat(2));
    assert!(user.refusal("replay club.ggf --out club.ggf").contains("club.ggf"));
    assert!(user.refusal("replay club.ggf --out club.sgf").contains("cannot be saved as sgf"));
    assert!(!user.path("club.sgf").exists());
}

#[test]
fn a_transcript_needs_its_game() {
    let user = User::new();
    user.write("bare.txt", "f5d6c3");
    assert!(user.refusal("replay bare.txt").contains("--game"));
    assert_eq!(user.data("replay bare.txt --game othello")["steps"], json!(["f5", "d6", "c3"]));
}

#[test]
fn solve_and_perfect_go_for_the_margin_that_minimax_finds() {
    let user = User::new();
    for record in (0..8).map(|seed| othello(7, seed)) {
        let position = record.end();
        let sign = [1, -1][position.actor().player().unwrap().index()];
        let text = position.text().unwrap();
        let solved = user.data(&format!("solve {text} --each-step"));
        assert_eq!(solved["margin"], margin(position));
        for token in position.legal_tokens() {
            assert_eq!(solved["margins"][&token], sign * margin(&after(position, &token)), "{text} {token}");
        }
        let best = user.data(&format!("analyse {text} --agent perfect"))["best"].take();
        assert_eq!(margin(&after(position, best.as_str().unwrap())), margin(position), "{text}");
    }
}

#[test]
fn a_review_of_an_ending_gives_what_each_step_cost_by_minimax() {
    let (user, whole) = (User::new(), othello(0, 1));
    let mut game = Record::parse(&othello(8, 1).end().text().unwrap()).unwrap();
    let mut position = game.end().clone();
    whole.steps()[othello(8, 1).steps().len()..].iter().for_each(|token| game.push(token).unwrap());
    let review = user.data(&format!("review {game} --agent zoo:sims=10"));
    let steps = review["steps"].as_array().unwrap();
    assert_eq!(steps.len(), game.steps().len());
    for step in steps {
        let sign = [1, -1][position.actor().player().unwrap().index()];
        let [before, left, best] = [
            position.clone(),
            after(&position, step["step"].as_str().unwrap()),
            after(&position, step["best"].as_str().unwrap()),
        ]
        .map(|position| sign * margin(&position));
        assert_eq!([&step["margin"], &step["margin_loss"]], [before, before - left], "{step}");
        assert_eq!([&step["value"], &step["loss"]], [before.signum() as f64, (before.signum() - left.signum()) as f64]);
        assert!(step["exact"] == true && best == before && step["line"][0] == step["best"], "{step}");
        assert_eq!(step["mark"].is_null(), before.signum() == left.signum() && before - left < 4, "{step}");
        position = after(&position, step["step"].as_str().unwrap());
    }
    assert!(steps.iter().any(|step| !step["mark"].is_null()));
}

#[test]
fn a_review_is_written_as_text_and_as_a_record_that_reads_back() {
    let user = User::new();
    let game = "hex:size=3 a1 b2 a2 c2 c3 a3";
    for (file, remark) in
        [("r.txt", "c3?? {from a win to a loss; better is a3}"), ("r.pgn", "c3?? {"), ("r.sgf", "[c3]BM[2]C[")]
    {
        let (code, text, _) = user.run(&format!("review {game} --out {file}"));
        assert!(
            code == Some(0) && text.contains("c3??") && text.contains("better: a3") && text.contains('█'),
            "{text}"
        );
        assert!(user.read(file).contains(remark), "{}", user.read(file));
        assert_eq!(Record::parse(&user.read(file)), Record::parse(game));
    }
    assert!(user.refusal(&format!("review {game} --agent random")).contains("no values"));
    assert!(user.refusal(&format!("review {game} --out r.psq")).contains(".pgn, .sgf or .txt"));
}

#[test]
fn bad_luck_is_no_mistake() {
    let (mut game, rng) = (Record::parse("puluc:pieces=1").unwrap(), &mut Rng::with_seed(1));
    let mut player = tavola::load_agent("perfect", game.rules()).unwrap().player();
    while game.end().outcome().is_none() {
        match game.end().actor().player() {
            Some(_) => player.play(&mut game, rng, &|| false).unwrap(),
            None => game.push(&game.end().token(game.end().random_action(rng, &mut Vec::new()))).unwrap(),
        }
    }
    let review = User::new().data(&format!("review {game} --agent perfect"));
    assert!(review["steps"].as_array().unwrap().iter().all(|step| step["mark"].is_null()), "{review}");
}

/// The first two steps of each game in a file, in order.
fn openings_in(user: &User, file: &str) -> Vec<String> {
    let start = |game: Value| format!("{} {}", game["steps"][0].as_str().unwrap(), game["steps"][1].as_str().unwrap());
    let mut starts: Vec<String> = user.lines(&format!("replay {file}")).into_iter().map(start).collect();
    starts.sort();
    starts
}

#[test]
fn matches_and_ladders_play_each_opening_from_both_sides_before_any_comes_again() {
    let user = User::new();
    user.write("book.txt", "f5d6\nF5 F6\n\n# the same again\nothello f5 d6\nf5f4\n");
    let all = ["f5 d6", "f5 d6", "f5 f4", "f5 f4", "f5 f6", "f5 f6"];
    user.data("match othello random mcts:sims=2 --games 6 --openings book.txt --records match.jsonl");
    assert_eq!(openings_in(&user, "match.jsonl"), all);
    for games in [2, 4] {
        user.data(&format!(
            "ladder othello mcts:sims=2 --top 1 --games {games} --openings book.txt --out l --records l.jsonl"
        ));
    }
    assert_eq!(openings_in(&user, "l.jsonl"), all);

    assert!(user.run("match othello random random --games 8 --openings book.txt").2.contains("last for 6 games"));
    assert!(user.refusal("match othello random random --openings book.txt --records book.txt").contains("book.txt"));
    assert!(user.refusal("match hex random random --openings book.txt").contains("book.txt, line"));
    user.write("bad.txt", "f5 d6\nc3 d3\n");
    assert!(user.refusal("match othello random random --openings bad.txt").contains("line 2"));
    user.write("over.pgn", PGN);
    assert!(user.refusal("match othello random random --openings over.pgn").contains("--first 8"));
}

#[test]
fn a_match_starts_from_the_steps_or_the_position_in_its_spec() {
    for start in ["othello f5 d6", HEX] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("games.jsonl");
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tavola"));
        command.args(["match", start, "random", "mcts:sims=5", "--games", "4", "--records"]).arg(&file);
        assert!(command.output().unwrap().status.success());
        let games: Vec<_> = tavola::RecordReader::open(&file, None).unwrap().map(Result::unwrap).collect();
        assert!(games.len() == 4 && games.iter().all(|game| game.to_string().starts_with(start)), "{games:?}");
    }
}

#[test]
fn engines_are_told_a_position_in_each_protocol() {
    let late = othello(8, 1).end().text().unwrap();
    for (protocol, start) in
        [("gtp", HEX), ("gtp", &late), ("nboard", &late), ("gomocup", "gomoku:size=5 @xxxx1/ooo2/o4/5/5:x")]
    {
        let rules: Rules = Record::parse(start).unwrap().rules().clone();
        let engine = format!(
            "{protocol}:'{}' engine {} --protocol {protocol} --agent mcts",
            env!("CARGO_BIN_EXE_tavola"),
            rules.spec()
        );
        let openings = Some(tavola::Openings::Records(vec![start.into()]));
        let options = tavola::MatchOptions { games: Some(2), openings, threads: Some(1), ..Default::default() };
        let result = tavola::play_match(&rules, [engine.as_str().into(), "mcts".into()], &options, Default::default());
        let result = result.unwrap();
        assert!(result.games == 2 && result.forfeits.is_empty(), "{protocol}: {result:?}");
        assert!(*start == late || result.first_side_score == 1.0, "{protocol}: {result:?}");
    }
}
