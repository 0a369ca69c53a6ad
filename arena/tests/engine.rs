//! The engine's side of GTP. `tests/outside/test_gtp.py` has the controller's, with real processes.

use std::collections::HashSet;
use std::sync::Arc;

use tavola_arena::Agent;
use tavola_arena::engines::gtp::Engine;
use tavola_env::{Error, InputError, Record, Rules, Spec, entries};
use tavola_fuzz::fuzz;
use tavola_models::Model;
use tavola_search::Budget;

type Random = Engine<fn(&Rules) -> Result<Agent, Error>>;

fn engine(rules: &Rules) -> Random {
    Random::new(&Record::new(rules), |rules| Agent::load("random", rules, None), 1).unwrap()
}

fn ask(engine: &mut Engine<impl Fn(&Rules) -> Result<Agent, Error>>, commands: impl AsRef<[u8]>) -> Vec<String> {
    let mut replies = Vec::new();
    let conversation = engine.converse(commands.as_ref(), |reply| {
        replies.push(reply.text);
        Ok(())
    });
    conversation.map(|()| replies).unwrap()
}

fn value(engine: &mut Random, command: &str) -> String {
    let reply = ask(engine, command).remove(0);
    reply.strip_prefix("= ").unwrap_or_else(|| panic!("{command}: {reply}")).into()
}

fn assert_dialogue(spec: &str, dialogue: &[(&str, &str)]) {
    let engine = &mut engine(&Rules::parse(spec).unwrap());
    for (command, reply) in dialogue {
        assert_eq!(ask(engine, command).last().unwrap().trim_end(), *reply, "{command}");
    }
}

#[test]
fn commands_are_read_and_answered_as_the_protocol_says() {
    let engine = &mut engine(&Rules::parse("tablut").unwrap());
    let commands =
        "\n \t\r\n# note\n7\tprotocol_\x01version\r # note\n8 fly\nknown_command fly\nplay b\nundo\nquit\nname\n";
    assert_eq!(
        ask(engine, commands),
        ["=7 2", "?8 unknown command", "= false", "? syntax error", "? cannot undo", "= "]
    );
    let listed = value(engine, "list_commands");
    let required =
        "protocol_version name version known_command list_commands quit boardsize clear_board komi play genmove";
    assert!(required.split(' ').all(|command| listed.lines().any(|line| line == command)));
    assert!(listed.lines().all(|command| ask(engine, command) != ["? unknown command"]));
}

#[test]
fn an_endless_line_or_one_that_is_no_text_gets_one_refusal() {
    let engine = &mut engine(&Rules::parse("hex").unwrap());
    let commands = [b"1 quit ", &[b'x'; 1 << 20][..], b"\n\xff\xfe\0\n2 name #", &[b'x'; 1 << 20][..], b"\n"].concat();
    assert_eq!(ask(engine, commands), ["?1 syntax error", "? unknown command", "=2 Tavola"]);
}

#[test]
fn two_engines_play_every_game_to_its_end() {
    for entry in entries() {
        let rules = Rules::new(Spec::default_of(entry)).unwrap();
        let (mut engines, mut game) = ([engine(&rules), engine(&rules)], Record::new(&rules));
        while let colour @ ("black" | "white" | "chance") = &*value(&mut engines[0], "tavola-actor") {
            let mover = usize::from(colour == "white");
            let step = value(&mut engines[mover], &format!("genmove {colour}"));
            value(&mut engines[1 - mover], &format!("play {colour} {}", step.to_uppercase()));
            game.push(&step).unwrap();
        }
        let winner = game.end().outcome().unwrap().token();
        for engine in &mut engines {
            assert_eq!(value(engine, "tavola-record"), game.to_string());
            assert!(!value(engine, "showboard").lines().skip(1).any(|line| line.trim().is_empty()));
            let score = value(engine, "final_score");
            assert!([("0", "B"), ("1", "W"), ("draw", "0")].contains(&(winner, &score[..1])), "{game}: {score}");
        }
    }
}

#[test]
fn hex_is_spoken_as_hexgui_speaks_it() {
    assert_dialogue(
        "hex:size=7,swap=true",
        &[
            ("hexgui-analyze_commands", "="),
            ("boardsize 5 6", "? unacceptable size"),
            ("boardsize 99 99", "? unacceptable size"),
            ("boardsize 11 11\nplay black i9\nplay white swap-pieces", "="),
            ("tavola-record", "= hex:swap=true i9 swap"),
            ("boardsize 2 2\nplay white b1\ntavola-record", "= hex:size=2,swap=true a2 swap"),
            ("play white a1", "? illegal move"),
            ("undo\ntavola-record", "= hex:size=2,swap=true"),
            ("play b a1\nplay w b1\nplay b a2\ngenmove w", "= resign"),
            ("final_score", "= B+"),
        ],
    );
    assert_dialogue("hex", &[("play white b1", "? illegal move")]);
}

/// That version leaves the stone where it is, so the players exchange colours and the board is the mirror of ours.
#[test]
fn hex_goes_on_after_a_swap_whichever_colour_the_controller_asks_for() {
    let swapped = "clear_board\nplay black a1\nplay white swap-pieces";
    assert_dialogue(
        "hex:size=2,swap=true",
        &[
            (swapped, "="),
            ("play white a2\ntavola-record", "= hex:size=2,swap=true a1 swap b1"),
            ("tavola-actor", "= black"),
            ("play white b2", "? illegal move"),
            ("play black b2\ngenmove white", "= b1"),
            ("final_score", "= W+"),
            ("undo\nundo\nundo\nplay black a2\ntavola-record", "= hex:size=2,swap=true a1 swap a2"),
        ],
    );
    // On the controller's board, black has b1 and white must play elsewhere.
    let engine = &mut engine(&Rules::parse("hex:size=2,swap=true").unwrap());
    let answers: HashSet<String> = (0..40)
        .map(|_| ask(engine, "clear_board\nplay black b1\nplay white swap-pieces\ngenmove white").remove(3))
        .collect();
    assert_eq!(answers, ["= a1", "= a2", "= b2"].map(String::from).into());
}

#[test]
fn a_clock_is_accepted_and_cuts_short_a_search_that_would_take_a_day() {
    for agent in ["mcts:ms=86400000", "mcts:sims=1000000000"] {
        let mut engine =
            Engine::new(&Record::parse("hex").unwrap(), |rules| Agent::load(agent, rules, None), 1).unwrap();
        let replies =
            ask(&mut engine, "time_settings 1 0 0\ngenmove b\ntime_settings 9999 0 0\ntime_left w 0.1 1\ngenmove w");
        assert!(replies.len() == 5 && replies.iter().all(|reply| reply.starts_with('=')), "{replies:?}");
        assert!(ask(&mut engine, "kata-time_settings fischer 0.5 0.01\ngenmove b")[1].starts_with('='));
        assert_eq!(ask(&mut engine, "time_left b nan 0\ntime_settings 1"), ["? syntax error"; 2]);
    }
}

/// The replies are those of GRhino 0.16.1, but that it takes no `pass`.
#[test]
fn othello_is_spoken_as_grhino_speaks_it() {
    let stuck = "clear_board\nplay b d3\nplay w c3\nplay b b3\nplay w b2\nplay b f5\nplay w a3\nplay b a1\nplay w c1";
    let wiped = "clear_board\nplay b d3\nplay w c3\nplay b b3\nplay w d2\nplay b e1\nplay w d6\nplay b d7\nplay w e3";
    assert_dialogue(
        "othello",
        &[
            ("list_games", "= Othello"),
            ("set_game Othello", "="),
            ("play white f5", "? illegal move"),
            ("final_score", "? cannot score"),
            (stuck, "="),
            ("reg_genmove black", "= pass"),
            ("play white E3", "="),
            ("undo\nplay black pass", "="),
            (wiped, "="),
            ("play b f4\nfinal_score", "= B+64"),
            ("genmove white", "= pass"),
        ],
    );
}

#[test]
fn a_size_that_the_agent_cannot_play_is_refused_and_the_game_goes_on() {
    let rules = Rules::parse("hex:size=4").unwrap();
    let model = Arc::new(Model::untrained(&rules, 1));
    let load = |rules: &Rules| {
        model.check_fits(rules)?;
        Ok(Agent::from_model("network", Arc::clone(&model), Budget::Sims(0)))
    };
    let replies =
        ask(&mut Engine::new(&Record::new(&rules), load, 1).unwrap(), "play b a1\nboardsize 5\ntavola-record");
    assert_eq!(replies[1..], ["? unacceptable size", "= hex:size=4 a1"]);
}

#[test]
fn any_command_gets_a_well_formed_reply_and_a_refusal_changes_nothing() {
    let commands = [
        "12 genmove b",
        "reg_genmove w",
        "genmove chance",
        "undo",
        "boardsize 6",
        "boardsize 4 4",
        "komi 0.5",
        "time_settings 60 5 1",
        "time_left b 9 0",
        "kata-time_settings fischer 10 0.1",
    ];
    let commands = commands.into_iter().chain(["clear_board", "showboard", "final_score", "set_game Othello", "name"]);
    let (mut seeds, mut engines) = (Vec::new(), Vec::new());
    for spec in ["hex:size=4,swap=true", "othello:size=4", "quarto", "puluc", "carrom"] {
        let rules = Rules::parse(spec).unwrap();
        let plays = ["b", "w"].map(|colour| format!("play {colour} {}", rules.start().legal_tokens()[0]));
        seeds.extend(commands.clone().map(String::from).chain(plays).map(|command| (command, engines.len())));
        engines.push(engine(&rules));
    }
    fuzz(&seeds, |input, &index| {
        let (engine, mut outcome) = (&mut engines[index], Ok(()));
        for line in input.split('\n') {
            let before = value(engine, "tavola-record");
            let replies = ask(engine, line);
            assert!(replies.len() <= 1);
            let Some(reply) = replies.first() else { continue };
            assert!(reply.starts_with(['=', '?']) && !reply.contains("\n\n") && !reply.ends_with('\n'));
            if reply.starts_with('?') {
                assert_eq!(value(engine, "tavola-record"), before);
                outcome = Err(InputError::new(reply.split_once(' ').unwrap().1));
            }
        }
        outcome
    });
}
