//! The controller's side of each protocol, against Tavola's own engine and against scripts.

use tavola::{Error, MatchOptions, MatchSummary, Monitor, Rules, play_match};

fn play(spec: &str, engine: &str, games: u64, clock: Option<&str>) -> Result<MatchSummary, Error> {
    let clock = clock.map(|clock| clock.parse().unwrap());
    let options = MatchOptions { games: Some(games), clock, seed: Some(1), threads: Some(1), ..Default::default() };
    play_match(&Rules::parse(spec)?, [engine.into(), "random".into()], &options, Monitor::default())
}

fn own_engine(protocol: &str, spec: &str, agent: &str) -> String {
    format!("{protocol}:'{}' engine {spec} --protocol {protocol} --agent {agent}", env!("CARGO_BIN_EXE_tavola"))
}

#[test]
fn tavolas_engine_beats_random_in_each_protocol_with_a_clock_and_without() {
    for (protocol, spec) in [("gtp", "hex:size=5"), ("gomocup", "gomoku:size=7"), ("nboard", "othello")] {
        for clock in [None, Some("600+0.5")] {
            let summary = play(spec, &own_engine(protocol, spec, "mcts:sims=200"), 10, clock).unwrap();
            assert!(summary.games == 10 && summary.score > 0.7, "{protocol}: {summary:?}");
        }
    }
}

#[test]
fn a_search_cannot_have_more_threads_than_the_match() {
    let options = MatchOptions { search_threads: Some([1, 3]), threads: Some(2), ..Default::default() };
    let agents = ["random".into(), "random".into()];
    let error = play_match(&Rules::parse("hex").unwrap(), agents, &options, Monitor::default()).unwrap_err();
    assert!(error.to_string().starts_with("`search_threads` must be from 1"), "{error}");
}

#[cfg(unix)]
mod scripts {
    use super::*;

    /// What a shell script with these `case` branches is sent in a game, and the error that ends the match.
    fn told(prefix: &str, spec: &str, clock: Option<&str>, branches: &str) -> (Vec<String>, String) {
        let folder = tempfile::tempdir().unwrap();
        let [script, log] = ["engine.sh", "log"].map(|name| folder.path().join(name));
        let text = format!(r#"while read -r line; do echo "$line" >> "$1"; case "$line" in {branches} esac; done"#);
        std::fs::write(&script, text).unwrap();
        let engine = format!("{prefix} sh '{}' '{}'", script.display(), log.display());
        let error = play(spec, &engine, 1, clock).unwrap_err().to_string();
        (std::fs::read_to_string(log).unwrap().split('\n').map(String::from).collect(), error)
    }

    #[test]
    fn a_brain_is_told_the_rule_the_clock_and_the_board_and_may_suggest() {
        let branches =
            r"ABOUT*) echo UNKNOWN;; START*) echo OK;; DONE*) printf 'MESSAGE 1,1\rSUGGEST 3,4\r';; PLAY*) echo 10,0;;";
        let (lines, error) = told("gomocup:ms=250", "gomoku", Some("600"), branches);
        let start = "START 10\r INFO rule 1\r INFO timeout_match 600000\r INFO timeout_turn 250\r INFO time_left 600000\r BOARD\r";
        assert_eq!(lines[1..7].join(" "), start);
        let done = lines.iter().position(|line| line == "DONE\r").unwrap();
        assert!(lines[7].ends_with(",1\r") && lines[done - 1].ends_with(",2\r") && lines[done + 1] == "PLAY 3,4\r");
        assert!(error.contains("an illegal step, `10,0`"), "{error}");
    }

    #[test]
    fn a_brain_that_is_deaf_just_after_its_move_is_waited_for() {
        let branches = r#"ABOUT*) echo 'name="x"';; START*) echo OK;; DONE*) echo 0,0; read -r lost;; TURN*) exit 3;;"#;
        let (lines, error) = told("gomocup:", "gomoku", None, branches);
        assert!(error.contains("died at `TURN"), "{error}");
        assert_eq!(lines.iter().filter(|line| line.starts_with("INFO time_left")).count(), 2);
    }

    #[test]
    fn an_nboard_engine_is_told_its_depth_and_a_fraction_of_a_second_by_the_time_of_its_move() {
        let branches = r#"ping*) echo "pong ${line#* }";; go) echo 'status thinking'; echo '=== D4/1.0/0.1';;"#;
        let (lines, error) = told("nboard:depth=14", "othello", Some("90.25+2.5"), branches);
        assert_eq!(lines[..2], ["nboard 2", "set depth 14"]);
        assert!(lines[2].starts_with("set game (;GM[Othello]") && lines[2].contains("TI[1:31/0:02]"));
        assert!(lines[3].ends_with("//2.750") && lines[4].len() == "move F6".len(), "{lines:?}");
        assert!(error.contains("an illegal step, `d4`"), "{error}");
    }

    #[test]
    fn a_refusal_a_death_and_endless_chatter_are_forfeits() {
        for (prefix, spec, branches, reason) in [
            ("gomocup:", "gomoku", "START*) echo ERROR too small;;", "refused `START 10` with `ERROR too small`"),
            ("gomocup:", "gomoku", "START*) echo OK;; DONE*) exit 3;;", "died at `BOARD` (exit status: 3)"),
            ("nboard:timeout=1", "othello", "ping*) yes status;;", "did not answer `ping 1`"),
        ] {
            let (_, error) = told(prefix, spec, None, branches);
            assert!(error.contains(reason), "{error}");
        }
    }
}
