//! The command line's contract: results on stdout, JSON alone with `--json`, and exit codes 0, 1 and 2.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tavola_models::Model;

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tavola"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The exit code, stdout and stderr.
fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let mut child = start(arguments);
    // A command that refuses its arguments reads nothing.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn text(arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let (code, stdout, stderr) = run(arguments, input);
    assert_eq!(code, 0, "{arguments:?}: {stderr}");
    stdout
}

fn data(arguments: &[&str], input: impl AsRef<[u8]>) -> Value {
    serde_json::from_str(&text(&[arguments, &["--json"]].concat(), input)).unwrap()
}

#[test]
fn every_listed_game_has_its_page_and_a_row_in_the_index() {
    let index = include_str!("../docs/games.md");
    for game in data(&["games"], "").as_array().unwrap() {
        let (name, title) = (game["name"].as_str().unwrap(), game["title"].as_str().unwrap());
        assert!(game["options"].is_array() && index.contains(&format!("(games/{name}.md)")), "{name}");
        let page = std::fs::read_to_string(format!("{}/docs/games/{name}.md", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(text(&["rules", title], "").trim_end(), page.trim_end());
    }
}

#[test]
fn analyse_takes_a_record_or_a_file_and_its_best_step_leads_its_lists() {
    let answer = data(&["analyse", "othello", "f5", "d6", "--agent", "zoo:sims=2000"], "");
    let moves = answer["moves"].as_array().unwrap();
    assert_eq!((&answer["simulations"], &answer["proven"]), (&json!(2000), &json!(false)));
    assert_eq!(moves.iter().map(|step| step["visits"].as_u64().unwrap()).sum::<u64>(), 2000);
    assert_eq!(answer["policy"].as_object().unwrap().keys().next().unwrap(), &answer["best"]);
    assert_eq!((&moves[0]["step"], &moves[0]["value"]), (&answer["best"], &answer["value"]));
    let line: Vec<&str> = moves[0]["line"].as_array().unwrap().iter().map(|step| step.as_str().unwrap()).collect();
    assert!(line.len() > 3 && run(&["replay", "-"], format!("othello f5 d6 {}", line.join(" "))).0 == 0);
    assert_eq!(data(&["analyse", "-"], "othello f5 d6"), data(&["analyse", "othello f5 d6"], ""));
    assert!(text(&["analyse", "othello e6 f4 e3 f6 g5 d6 e7 f5"], "").contains("c5 wins by force"));
    assert!(run(&["analyse", "missing.txt"], "").2.contains("missing.txt"));
    assert!(run(&["analyse", "othello", "a1"], "").2.contains("d3"));
}

#[test]
fn perft_prints_the_bare_published_count() {
    assert_eq!(text(&["perft", "othello", "6"], ""), "8200\n");
    assert_eq!((data(&["perft", "tablut", "2"], ""), data(&["perft", "hex", "0"], "")), (json!(4400), json!(1)));
}

#[test]
fn replay_describes_the_position_before_each_step() {
    let answer = data(&["replay", "-"], "hex:size=2 a1 b1 a2");
    assert_eq!((&answer["spec"], &answer["steps"]), (&json!("hex:size=2"), &json!(["a1", "b1", "a2"])));
    assert_eq!((&answer["actors"], &answer["result"]), (&json!([0, 1, 0]), &json!("0")));
    assert_eq!(answer["legal"][2], json!(["a2", "b2"]));
    let answer = data(&["replay", "-"], r#"{"spec": "puluc", "steps": ["roll3", "in"]}"#);
    assert_eq!((&answer["actors"], &answer["result"]), (&json!(["chance", 0]), &Value::Null));
    assert!(text(&["replay", "-"], "hex:size=2 a1 b1 a2").contains("Won by Red (player 0)"));
}

#[test]
fn a_file_from_a_windows_editor_replays_like_a_clean_one() {
    let typed = "\u{feff}# partite\r\n\r\nOTELLO F5D6C3\r\nDama cinese 1. K4-K5\r\n";
    let utf16: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let replay = |input: &[u8]| text(&["replay", "-", "--json"], input);
    assert_eq!(replay(&utf16), replay(b"othello f5 d6 c3\nchinese-checkers k4-k5"));
}

#[test]
fn replay_answers_a_line_before_the_next_arrives_and_ends_quietly_on_a_closed_pipe() {
    let mut child = start(&["replay", "-", "--json"]);
    let (mut stdin, mut answer) = (child.stdin.take().unwrap(), String::new());
    stdin.write_all(b"hex d4\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert!(answer.starts_with(r#"{"spec":"hex""#));
    // Another test's child may hold the pipe open for a moment while it starts, so this writes until it is noticed.
    while stdin.write_all(b"hex d5\n").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn replay_stops_at_a_bad_line_and_names_it() {
    let (code, stdout, stderr) = run(&["replay", "-", "--json"], "hex d4\n\nhex d4 d4\nhex d5\n");
    assert_eq!((code, stdout.lines().count()), (2, 1));
    assert!(stderr.contains("stdin, line 3: step 2: `d4` is not legal"), "{stderr}");
}

#[test]
fn bad_input_exits_with_two_and_says_what_would_be_right() {
    for (arguments, fix) in [
        (&["rules", "otelo"][..], "did you mean `othello`"),
        (&["perft", "hex:size=1", "1"], "2 to 19"),
        (&["perft", "hex:sise=5", "1"], "did you mean `size`"),
        (&["perft", "hex", "many"], "<DEPTH>"),
        (&["replay", "no/such/file"], "check the path"),
        (&["bench", "hex", "--seconds", "nan"], "0.001 to 3600"),
        (&["play", "hex", "--against", "mtcs"], "did you mean `mcts`"),
        (&["play", "hex", "--side", "green"], "1 (Blue)"),
        (&["export", "mcts:sims=5", "--out", "x.safetensors"], "no network"),
        (&["export", "zoo", "--out", "x.safetensors"], "--game"),
        (&["export", "no/such/run", "--out", "x.safetensors"], "no run folder"),
        (&["export", "zoo", "--out", "x.txt"], "`.safetensors`"),
        (&["export", "zoo", "--game", "hex", "--out", "x"], "only the whole `zoo`"),
        (&["export", "random", "--game", "hex", "--out", "x.html"], "no network"),
        (&["export", "zoo", "--game", "hex", "--out", "x.mjs", "--title", "Hex"], "leave out `--title`"),
        (&["export", "zoo", "--game", "hex", "--out", "x.html", "--title", " "], "1 to 200"),
        (&["dance"], "--help"),
    ] {
        let (code, stdout, stderr) = run(&[arguments, &["--json"]].concat(), "");
        assert!(code == 2 && stdout.is_empty() && stderr.contains(fix), "{arguments:?} gave {code}: {stderr}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_exits_with_one() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_tavola")).arg("games").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn bench_gives_each_games_rates() {
    let answer = data(&["bench", "hex:size=5", "puluc", "--seconds", "0.1", "--seed", "1"], "");
    assert!(answer["cpu"].is_string());
    assert_eq!((&answer["games"][0]["spec"], &answer["games"][1]["spec"]), (&json!("hex:size=5"), &json!("puluc")));
    for rate in ["steps_per_second", "evaluations_per_second"] {
        assert!(answer["games"][1][rate].as_u64().unwrap() > 0);
    }
    assert!(answer["games"][1]["simulations_per_second"].is_u64());
}

#[test]
fn two_people_play_through_mistakes_and_undos() {
    let typed = "help\nzz\nundo\nb1\nundo\nA1\nlegal\nhint\nb1\na2\nb2\n";
    let said = text(&["play", "hex:size=2", "--against", "human"], typed);
    for words in ["`zz` is not legal", "no step to take back", "Taken back: b1", "Hint: a2", "Won by Red"] {
        assert!(said.contains(words), "{words}: {said}");
    }
    assert!(said.ends_with("\nhex:size=2 a1 b1 a2\n") && !said.contains('\x1b'), "{said}");
}

#[test]
fn the_agent_takes_the_other_side_and_the_end_of_input_keeps_the_record() {
    let game = data(&["play", "hex:size=3", "--side", "blue", "--against", "random"], "");
    assert_eq!((game["steps"].as_array().unwrap().len(), &game["result"]), (1, &Value::Null));
    let game = data(&["play", "hex:size=2 a1 b1", "--side", "1", "--against", "mcts:sims=50"], "");
    assert_eq!((&game["steps"], &game["result"]), (&json!(["a1", "b1", "a2"]), &json!("0")));
}

#[test]
fn neither_a_hint_nor_an_undo_changes_the_dice() {
    let play = |typed: &str| data(&["play", "puluc", "--against", "random", "--seed", "3"], typed);
    assert_eq!(play("in\nin\nquit\n"), play("in\nundo\nhint\nin\nin\nundo\nin\n"));
}

#[test]
fn a_run_folders_network_is_exported_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let model = Model::untrained(&tavola::Rules::parse("hex:size=3").unwrap(), 1).to_bytes();
    std::fs::write(folder.path().join("model.safetensors"), &model).unwrap();
    let (agent, out) = (format!("{}:sims=8", folder.path().display()), folder.path().join("copy.safetensors"));
    assert_eq!(data(&["export", &agent, "--out", out.to_str().unwrap()], "")["spec"], "hex:size=3");
    assert_eq!(std::fs::read(&out).unwrap(), model);
    assert_eq!(run(&["export", &agent, "--game", "othello", "--out", out.to_str().unwrap()], "").0, 2);
}
