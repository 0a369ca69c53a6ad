//! The engine's side of the Gomocup and NBoard protocols. The root's `tests/engines.rs` has the controller's.

use tavola_arena::Agent;
use tavola_arena::engines::Protocol::{self, Gomocup, NBoard};
use tavola_env::{InputError, Record, Rules};
use tavola_fuzz::fuzz;

const GGF: &str = "(;GM[Othello]PC[NBoard]PB[a b]PW[c]RE[?]TI[15:00]TY[8]\
                   BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]";
/// Black must pass after these.
const STUCK: &str = "B[D3]W[C3//0.5]B[b3/-1.25/2]W[B2]B[F5]W[A3]B[A1]W[C1]";

fn ask(protocol: Protocol, rules: &Rules, agent: &str, commands: &str) -> Vec<String> {
    let mut replies = Vec::new();
    let load = |rules: &Rules| Agent::load(agent, rules, None);
    let conversation = protocol.answer(&Record::new(rules), load, 1, commands.as_bytes(), |reply| {
        replies.push(reply.text);
        Ok(())
    });
    conversation.map(|()| replies).unwrap()
}

fn gomocup(agent: &str, commands: &str) -> Vec<String> {
    ask(Gomocup, &Rules::parse("gomoku").unwrap(), agent, commands)
}

fn nboard(agent: &str, commands: &str) -> Vec<String> {
    ask(NBoard, &Rules::parse("othello").unwrap(), agent, commands)
}

#[test]
fn a_brain_answers_each_command_once_and_info_never() {
    let commands = "ABOUT\r\n\r\nstart 15\rINFO folder C:\\a b\nINFO rule 1\nPLAY 14,0\nTAKEBACK 0,0\nTAKEBACK 14,0\nFLY\n\
                    START 20\nRECTSTART 6,7\nRECTSTART 6,6\nPLAY 6,0\nPLAY 5,0\nTURN 5,0\nBEGIN\nRESTART\nEND\nABOUT\n";
    let replies = gomocup("random", commands);
    assert!(replies[0].starts_with(r#"name="Tavola", version=""#));
    let words: Vec<&str> = replies[1..].iter().map(|reply| reply.split(' ').next().unwrap()).collect();
    assert_eq!(words.join(" "), "OK 14,0 ERROR OK UNKNOWN ERROR ERROR OK ERROR 5,0 ERROR ERROR OK");
}

#[test]
fn a_brain_completes_its_own_five_as_either_side() {
    let board = "START 6\nBOARD\n0,1,1\n1,1,1\n2,1,1\n4,1,1\n0,4,2\n1,4,2\n2,4,2\n4,4,2\n";
    assert_eq!(
        gomocup("mcts", &format!("{board}DONE\nTURN 5,5"))[1..],
        ["3,1", "ERROR `5,5` comes after the end of the game"]
    );
    assert_eq!(gomocup("mcts", &format!("{board}5,5,2\ndone"))[1], "3,1");
    assert!(gomocup("mcts", &format!("{board}5,5,1\nDONE"))[1].starts_with("ERROR no game leads here"));
}

#[test]
fn a_brain_warns_of_freestyle_and_refuses_renju() {
    let replies = gomocup("random", "INFO rule 0\nINFO rule 0\nINFO rule 4\nBEGIN\nINFO rule 1\nBEGIN");
    assert!(replies.len() == 3 && replies[0].starts_with("MESSAGE") && replies[1].starts_with("ERROR rule 4"));
    assert!(replies[2].starts_with(|c: char| c.is_ascii_digit()));
}

#[test]
fn a_clock_or_a_ping_cuts_short_a_search_that_would_take_a_day() {
    const SLOW: &str = "mcts:ms=86400000";
    for clock in ["timeout_turn 0", "timeout_match 500", "timeout_match 86400000\nINFO time_left -5"] {
        assert!(gomocup(SLOW, &format!("INFO {clock}\nBEGIN"))[0].starts_with(|c: char| c.is_ascii_digit()));
    }
    assert!(nboard(SLOW, "set game (;TI[9:00:00]B[F5//32399.5]W[F6];)\ngo")[0].starts_with("=== "));
    assert_eq!(nboard(SLOW, "hint 3\nping 7").last().unwrap(), "pong 7");
}

#[test]
fn go_leaves_the_board_as_it_is_and_a_pass_may_be_left_out() {
    let game = format!("nboard 2\nset depth 2\nset contempt 0\nfly\nset game {GGF}{STUCK};)");
    let replies = nboard("mcts", &format!("{game}\ngo\ngo\nmove PA\ngo\n{game}\nmove E3/1.5/2\nlearn\nquit\nping 1"));
    let starts: Vec<&str> = replies.iter().map(|reply| reply.split('/').next().unwrap()).collect();
    assert_eq!(starts[..3], ["set myname Tavola", "=== PA", "=== PA"]);
    assert!(["=== E3", "=== F6"].contains(&starts[3]), "{replies:?}");
    assert_eq!(starts[4..], ["set myname Tavola", "learned"]);
}

/// Black's F4 takes every disc.
#[test]
fn hints_and_analyses_are_for_the_player_to_move() {
    let game = format!("set depth 12\nset game {GGF}B[D3]W[C3]B[B3]W[D2]B[E1]W[D6]B[D7]W[E3];)");
    let hints = nboard("mcts", &format!("{game}\nhint 2"));
    assert!(
        hints.len() == 2 && hints[0].starts_with("search F4 10.00 0 ") && !hints[1].starts_with("search F4"),
        "{hints:?}"
    );
    let analyses = nboard("mcts", &format!("{game}\nmove F4\nset depth 8\nanalyze"));
    assert_eq!((analyses.len(), &*analyses[0], &*analyses[1]), (10, "analysis 9 -10.00", "analysis 8 10.00"));
}

#[test]
fn no_move_is_given_for_a_position_that_could_not_be_followed() {
    for command in ["move A1", "set game (;W[F5];)", "set game (;BO[8 ** O];)", "set game (;TY[8a];)", "set game F5"] {
        let replies = nboard("random", &format!("{command}\ngo\nset game {GGF};)\ngo"));
        assert!(replies[..2].iter().all(|reply| reply.starts_with("status ")) && replies[2].starts_with("=== "));
    }
}

#[test]
fn a_game_that_a_protocol_cannot_carry_is_refused_from_both_ends() {
    let cases =
        [(Gomocup, "hex"), (Gomocup, "gomoku:double_three=forbidden"), (NBoard, "reversi"), (NBoard, "othello:size=6")];
    for (protocol, spec) in cases {
        let rules = Rules::parse(spec).unwrap();
        let answered =
            protocol.answer(&Record::new(&rules), |rules| Agent::load("random", rules, None), 1, &b""[..], |_| Ok(()));
        for error in [answered.unwrap_err(), Agent::load(&format!("{protocol}:engine"), &rules, None).unwrap_err()] {
            assert!(error.to_string().contains("carries only"), "{error}");
        }
    }
}

#[test]
fn a_bad_setting_is_refused_with_what_would_be_right() {
    let rules = Rules::parse("othello").unwrap();
    for (name, hint) in [
        ("NBoard:depth=61 x", "from 1 to 60"),
        ("nboard:ms=5 x", "use `depth=N`"),
        ("gtp:depth=5 x", "its own arguments"),
        ("gomocup:ms=5", "needs the command"),
    ] {
        assert!(Agent::load(name, &rules, None).unwrap_err().to_string().contains(hint), "{name}");
    }
}

fn fuzz_commands(protocol: Protocol, spec: &str, seeds: &[&str], refusals: &[&str]) {
    let rules = Rules::parse(spec).unwrap();
    fuzz(&Vec::from_iter(seeds.iter().map(|seed| (seed.to_string(), ()))), |commands, ()| {
        let replies = ask(protocol, &rules, "random", commands);
        assert!(replies.iter().all(|reply| !reply.is_empty() && !reply.contains(char::is_control)));
        let refusal = replies.iter().find(|reply| refusals.iter().any(|word| reply.starts_with(word)));
        refusal.map_or(Ok(()), |refusal| Err(InputError::new(refusal)))
    });
}

#[test]
fn any_gomocup_command_gets_a_printable_reply_or_none() {
    let seeds = [
        "START 6\nBEGIN",
        "RECTSTART 5,5",
        "PLAY 1,2\nTAKEBACK 1,2\nTURN 1,2",
        "BOARD\n0,0,2\n1,1,1\n2,2,2\nDONE",
        "INFO timeout_match 9000\nINFO timeout_turn 50\nINFO time_left 100\nINFO rule 1\nBEGIN",
    ];
    fuzz_commands(Gomocup, "gomoku:size=5", &seeds, &["ERROR", "UNKNOWN"]);
}

#[test]
fn any_nboard_command_gets_a_printable_reply_or_none() {
    let game = format!("set game {GGF}{STUCK}B[PA];)\ngo");
    let seeds = [&game, "set game (;TB[1:00/2]B[F5//1.5];)\ngo", "move F5/0.5/1\nhint 2", "set depth 4\nanalyze"];
    fuzz_commands(NBoard, "othello", &seeds, &["status"]);
}
