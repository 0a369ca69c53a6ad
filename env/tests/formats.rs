//! Other programs' files, as they are written, and what Tavola writes for them.

use std::io::{Cursor, Read};
use std::path::Path;

use tavola_env::{Cause, Format, Outcome, Player, Record, RecordParser, RecordReader, Rng, Rules, Spec, entries};

/// Each record as Tavola's own line, or the error.
fn read(source: impl Read + Send + 'static, game: Option<&str>) -> Vec<String> {
    let game = game.map(|spec| Rules::parse(spec).unwrap());
    match RecordReader::new(Box::new(source), Path::new("file"), game) {
        Ok(reader) => reader.map(|record| record.map_or_else(|e| format!("error: {e}"), |r| r.to_string())).collect(),
        Err(error) => vec![format!("error: {error}")],
    }
}

fn read_text(text: &str, game: Option<&str>) -> Vec<String> {
    read(Cursor::new(text.to_string()), game)
}

fn random_game(mut record: Record, rng: &mut Rng, most_steps: usize) -> Record {
    while record.end().outcome().is_none() && record.steps().len() < most_steps {
        record.push(&record.end().token(record.end().random_action(rng, &mut Vec::new()))).unwrap();
    }
    record
}

#[test]
fn the_files_that_players_bring_read_the_same_however_they_are_saved() {
    let with_pass = "othello d3 c3 b3 b2 f5 a3 a1 c1 pass e3";
    for (name, clean) in [
        ("othello-multiline-with-tags.pgn", "othello f5 d6 c5 f4 e7 f6 g5 e6 e3"),
        ("othello-bare-transcript.txt", "othello f5 d6 c3"),
        ("othello-ggf.ggf", "othello f5 d6"),
        ("othello-numbered-moves-pass-left-out.txt", with_pass),
        ("othello-pass-written-PA.txt", with_pass),
        (
            "othello-board-string.obf",
            "othello @oooooooo/oooooooo/oooooooo/oooooooo/xxxxxxxx/xxxxxxxx/xxxxxxxx/xxxxxxo1:x",
        ),
        ("hex-hexgui.sgf", "hex:size=5 c3 b4 resign"),
        ("hex-resign-token.txt", "hex:size=5 c3 b4 resign"),
        ("hex-swap-pieces-token.txt", "hex:size=5,swap=true b1 swap"),
        ("hex-hexworld-url.txt", "hex:size=5,swap=true b1 swap c3"),
        ("gomoku-piskvork.psq", "gomoku:size=15 h8 i7"),
        ("hnefatafl-capture-suffix.txt", "hnefatafl h11-h9 g7-g10 k8-j8 f4-c4 h9-g9"),
        ("fanorona-approach-suffix.txt", "fanorona e2-e3:a"),
    ] {
        let text =
            std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs").join(name)).unwrap();
        let game = name.contains("bare").then_some("othello");
        let windows = format!("\u{feff}\r\n{}\r\n\r\n", text.trim_end().replace('\n', " \r\n"));
        let utf_16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in
            [text.clone().into_bytes(), text.trim_end().replace('\n', "\r").into_bytes(), windows.into_bytes(), utf_16]
        {
            assert_eq!(read(Cursor::new(bytes), game), [clean], "{name}");
        }
    }
}

#[test]
fn each_programs_habits_are_understood() {
    for (text, clean) in [
        // Older HexGui leaves the swapped stone where it is, and lets White move again.
        ("(;GM[11]SZ[5];B[b1];W[swap-pieces];W[c2];B[a4];W[resign])", "hex:size=5,swap=true b1 swap b3 d1 resign"),
        ("(;GM[11]SZ[5]RE[B+];B[b1];W[swap-sides];W[c2])", "hex:size=5,swap=true b1 swap b3 1-0"),
        ("(;GM[11]SZ[5];B[b1]BL[0];BL[0]W[SWAP];BL[0]W[c2])", "hex:size=5,swap=true b1 swap b3"),
        ("(;GM[11]SZ[5];B[b1];W[swap-pieces];B[c2])", "hex:size=5,swap=true b1 swap c2"),
        // Little Golem writes the first player's moves as White's, and its win as Black's.
        ("(;FF[4]EV[null]SZ[13]RE[B];W[ad];B[swap];W[eg];B[resign])", "hex:size=13,swap=true a4 swap e7 resign"),
        ("(;FF[4]EV[hex.ld.DEFAULT]SZ[13]RE[B]SO[https://www.littlegolem.net];W[ad];B[eg])", "hex:size=13 a4 e7 1-0"),
        (
            "(\n;GM[11]SZ[3]C[a \\] and a ( ;]\n;B[a1]\n(;W[b2];B[c3](;W[a2])(;W[a3]))\n(;W[c1]))",
            "hex:size=3 a1 b2 c3 a2",
        ),
        ("(;GM[11]SZ[3];AB[a1][b1]AW[c3]PL[B])", "hex:size=3 @xx1/3/2o:x"),
        ("(;GM[11]SZ[3];AB[b2])", "hex:size=3 @3/1x1/3:o"),
        ("(;GM[11]SZ[3];W[b2];B[a1])", "hex:size=3 @3/3/3:o b2 a1"),
        ("(;GM[4]RE[W+R];B[hh];W[ia])", "gomoku:size=15 h8 i15 resign"),
        ("https://hexworld.org/board/#5x5r9nc1,b1:Sc2,a4:rw", "hex:size=5,swap=true b1 swap b3 d1 resign"),
        ("hexworld.org/board/#13c1,a10b1:fw", "hex:size=13 a10 b1 1-0"),
        ("Piskvorky 9x9, 5:5, 0\n1,1,0\n9,2,7\na.zip\nb.zip\n-1\n1,Standard", "gomoku:size=9 a9 i8"),
        ("1 (;GM[Othello]TY[8]RE[-64.00:r]B[F5//1];)", "othello f5 0-1 resign"),
        ("(;GM[Othello]TY[4]BO[4 ---- -O*- -*O- ---- O]W[c1];)", "othello:size=4 @4/1ox1/1xo1/4:o c1"),
        (
            "[Event \"A \"big\" one\"] [Result \"30-34\"]\n\n1. f5! {a\n[good \"one\"]} (1. d3 c3) d6 $2 ; c3\n2.c5 30-34",
            "othello f5 d6 c5 0-1",
        ),
        ("[Event \"hex:size=3\"]\n[Result \"0-1\"]\n\n{ a1 b2 } 0-1", "hex:size=3 a1 b2 0-1"),
        ("tablut 1. d1-c1 e4-b4 2. c1-c2 Ke5-e4+ 3. c2c3", "tablut d1-c1 e4-b4 c1-c2 e5-e4 c2-c3"),
        ("fanorona e2e3", "fanorona e2-e3:a"),
        ("hex d4 c5?! {too slow} Blue resigns", "hex d4 c5 1-0 resign"),
        ("fanorona f2-e3A c3-d4W resign", "fanorona f2-e3:a c3-d4:w stop resign"),
        ("(;GM[11]SZ[5];B[b1];W[swap-sides];W[resign])", "hex:size=5,swap=true b1 swap resign"),
        ("(;GM[4]SZ[5]AB[aa:bb]PL[W])", "gomoku:size=5 @5/5/5/xx3/xx3:o"),
        ("{a quiet game}\nhex d4 c5 Black resigns", "hex d4 c5 resign"),
        ("hex d4 c5 resign 1-0", "hex d4 c5 1-0 resign"),
        ("hex d4 ½-½", "hex d4 1/2-1/2"),
        (
            r#"{"spec": "othello", "steps": ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1", "e3"], "result": 0}"#,
            "othello d3 c3 b3 b2 f5 a3 a1 c1 pass e3 1-0",
        ),
        (r#"{"spec": "hex:size=2", "start": "hex:size=2 @x1/2:o", "steps": ["b1"]}"#, "hex:size=2 @x1/2:o b1"),
        (r#"{"spec": "hex:size=2", "start": "X./--:O"}"#, "hex:size=2 @x1/2:o"),
    ] {
        assert_eq!(read_text(text, None), [clean], "{text}");
    }
}

#[test]
fn a_chain_in_fanorona_is_one_word_and_its_stop_is_left_out() {
    let (rules, rng) = (Rules::parse("fanorona").unwrap(), &mut Rng::with_seed(1));
    let (mut chains, mut stops) = (0, 0);
    for _ in 0..30 {
        let record = random_game(Record::new(&rules), rng, usize::MAX);
        let mut text = String::from("fanorona");
        let mut last_turn = None;
        for (position, token) in record.course().filter(|(_, token)| *token != "stop") {
            let goes_on = last_turn.replace(position.turns()) == Some(position.turns());
            chains += usize::from(goes_on);
            text += &if goes_on { token[2..].to_string() } else { format!(" {token}") }
                .replace(":a", "A")
                .replace(":w", "W");
        }
        stops += record.steps().iter().filter(|token| *token == "stop").count();
        let read = Record::parse(&text).unwrap();
        assert_eq!(read.steps(), record.steps().strip_suffix(&["stop".into()]).unwrap_or(record.steps()), "{text}");
    }
    assert!(chains > 30 && stops > 30);
}

#[test]
fn transcripts_may_be_wrapped_anywhere_or_stand_one_on_each_line() {
    let (rules, rng) = (Rules::parse("othello").unwrap(), &mut Rng::with_seed(2));
    let games: Vec<Record> = (0..4).map(|_| random_game(Record::new(&rules), rng, usize::MAX)).collect();
    let clean: Vec<String> = games.iter().map(Record::to_string).collect();
    let transcripts = || games.iter().map(|game| game.steps().concat().replace("pass", ""));
    for width in 7..130 {
        let wrapped = |text: &str| {
            text.as_bytes()
                .chunks(width)
                .flat_map(|line| [line, b"\n"])
                .flatten()
                .map(|&byte| char::from(byte))
                .collect::<String>()
        };
        assert_eq!(
            read_text(&transcripts().map(|text| wrapped(&text)).collect::<String>(), Some("othello")),
            clean,
            "{width}"
        );
        assert_eq!(
            read_text(&transcripts().map(|text| format!("othello {}", wrapped(&text))).collect::<String>(), None),
            clean,
            "{width}"
        );
    }
    assert_eq!(read_text("f5d6\nc4e3\nd3", Some("othello")), ["othello f5 d6", "othello c4 e3", "othello d3"]);
    assert_eq!(read_text("1. d4 c5\n2. e3 b2\n1. a1\nb1 b2", Some("hex")), ["hex d4 c5 e3 b2", "hex a1", "hex b1 b2"]);
    assert_eq!(read_text("hex a1\nb1 b2", Some("hex")), ["hex a1", "hex b1 b2"]);
}

fn wthor(games: &[(u8, &[u8])]) -> Vec<u8> {
    let mut file = vec![20, 26, 1, 31, games.len() as u8, 0, 0, 0, 0, 0, 0xea, 7, 8, 0, 22, 0];
    for &(discs, moves) in games {
        file.extend([1, 0, 2, 0, 3, 0, discs, discs].iter().chain(moves).chain([0; 60].iter().skip(moves.len())));
    }
    file
}

#[test]
fn a_bad_game_in_an_archive_is_named_and_the_next_is_read() {
    let archive = wthor(&[(64, &[56, 64, 53, 46, 75, 66, 57, 65, 35]), (0, &[56, 11]), (20, &[56, 64])]);
    let pgn =
        "[Result \"64-0\"]\n1. F5 D6 C5 F4 E7 F6 G5 E6 E3\n\n[Result \"0-64\"]\n1. F5 A1\n[Result \"20-44\"]\n1. F5 D6";
    for (found, place) in [(read(Cursor::new(archive.clone()), None), "game 2"), (read_text(pgn, None), "line 4")] {
        assert_eq!([&*found[0], &*found[2]], ["othello f5 d6 c5 f4 e7 f6 g5 e6 e3", "othello f5 d6 0-1"]);
        assert!(found[1].starts_with(&format!("error: file, {place}: step 2: ")), "{}", found[1]);
    }
    assert!(read(Cursor::new(archive[..100].to_vec()), None)[1].contains("cut short"));
    assert_eq!(read_text("hex d4 d4\nhex d4", None).len(), 1);
}

#[test]
fn no_game_swallows_the_next_whatever_their_formats() {
    let board = format!("{}{}O- X;", "O".repeat(32), "X".repeat(30));
    let good = [
        "[Event \"a\"]\n\n1. f5 d6 *",
        "[Event \"a\"]\n1. f5 ; a { in a remark\nf6",
        "(;GM[Othello]TY[8]B[f5]W[f4];)",
        "(;FF[4]GM[11]SZ[5];B[c3])",
        "Piskvorky 15x15, 11:11, 0\n8,8,0\n-1",
        "https://hexworld.org/board/#5c1,b1",
        "{\"spec\": \"hex\", \"steps\": [\"a1\"]}",
        "hex d4 c5",
        &board,
    ];
    let bad = ["(;FF[4]GM[11]SZ[5];B[c3]", "(;GM[Othello]B[f"];
    let followed = bad.into_iter().flat_map(|first| good[2..4].iter().map(move |&second| (first, second)));
    let after_pgn = ["[Event \"b\"]\n1. f5 {oops *", "[Event \"b\"]\n[Result \"1-0\"]\n"].map(|first| (first, good[0]));
    let pairs = good.into_iter().flat_map(|first| good.map(|second| (first, second)));
    for (first, second) in pairs.chain(followed).chain(after_pgn) {
        let apart = [read_text(first, None), read_text(second, None)].concat();
        assert_eq!(read_text(&format!("{first}\n{second}\n"), None), apart, "{first}\n{second}");
    }
    let archive = wthor(&[(20, &[56, 64])]);
    assert_eq!(read(Cursor::new(archive.repeat(2)), None), ["othello f5 d6 0-1"; 2]);
}

#[test]
fn black_is_the_first_player_where_the_games_own_programs_say_so() {
    for (game, first) in [("hex", "Ann"), ("gomoku", "Ann"), ("othello", "Ann"), ("fanorona", "Bob")] {
        let record = Record::parse(&format!("[Variant \"{game}\"]\n[Black \"Ann\"]\n[White \"Bob\"]\n*")).unwrap();
        assert_eq!(record.players().unwrap()[0], first, "{game}");
    }
}

#[test]
fn what_is_not_read_is_named() {
    for (text, cause) in [
        ("f5d6c3", "or give `game`"),
        ("@3/3/3:x", "this position names none"),
        ("othello f5 d5", "step 2: `d5` is not legal here; the legal steps are d6 f4 f6; the nearest is d6"),
        ("[Event \"?\"]\n\n1. c4 Nf6 2. d4", "a game of chess"),
        ("[Event \"?\"]\n\n1. a1 b2", "or give `game`"),
        ("(;GM[1]SZ[19];B[pd])", "a game of Go"),
        ("(;SZ[19];B[pd])", "means Go"),
        ("(;GM[6];B[52hg])", "GM[6]"),
        ("(;EV[havannah.ch.1]SO[http://www.littlegolem.com];W[E1])", "`havannah`"),
        ("(;GM[Amazons]B[a1];)", "`Amazons` in GGF"),
        ("(;GM[11]SZ[5];B[a1];B[a2])", "step 2: `a2` is out of turn"),
        ("(;GM[11]SZ[5];B[a1]", "cut short"),
        ("(;GM[11]SZ[5:7])", "not square"),
        ("(;GM[11]SZ[3];AB[d1])", "`d1` is not on the board"),
        ("Piskvorky 20x20, 11:11, 0\n1,1,0", "it takes 5 to 19"),
        ("Piskvorky 15x15, 11:11, 0\n1,1,0\n2;2,0\n3,3,0", "step 2: `2;2,0` is no move"),
        ("PK\x03\x04", "ZIP"),
        ("h\0e\0x\0", "UTF-16 without"),
        ("<!doctype html>", "HTML"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "chess"),
        (&format!("{} X", "XO-".repeat(21)), "a board string has 64 cells"),
        ("hex d4 resign c5", "step 2: `c5` comes after the result"),
        ("hex d4 {oops c5", "opens a comment"),
        ("hex d4 12:30", "`12:30` is not legal"),
        ("hex d4 1-0 0-1", "two results"),
        ("[Result \"0-1\"]\n1. f5 1-0", "two results"),
        ("[Event \"a\"]\n1. f5 (d3 c3 d6", "`(` in this game is never closed"),
        ("[Variant \"hex:size=99\"]\n1. f5", "`Variant`"),
        ("Piskvorky 15x15, 11:11, 0\n8 8 0\n-1", "`8 8 0` is no move"),
        ("hex:size=3 x2/3/3:o", "put `@` in front"),
        ("wali @6/6/6/6/6:x:placing:passes=12+12", "impossible"),
        ("hex d4 swap-pieces", "`swap=true`"),
        ("fanorona d3-e3", "add A to approach"),
        ("hnefatafl h11-h9xh8", "does not capture on `h8`"),
        (r#"{"spec": "hex", "start": "hex:size=2 @x1/2:o", "steps": []}"#, "of `hex:size=2`, not of `hex`"),
    ] {
        let found = read_text(text, None);
        assert!(found.len() == 1 && found[0].starts_with("error") && found[0].contains(cause), "{text}: {found:?}");
    }
}

#[test]
fn an_impossible_position_is_refused_with_its_reason() {
    for (text, reason) in [
        ("hex:size=3 @3/3:x", "has 2 rows, and this game's has 3"),
        ("hex:size=3 @3/x3/3:x", "row 2 of the position has 4 cells"),
        ("hex:size=3 @3/1k1/3:x", "no piece `k`"),
        ("hex:size=3 @3/3/3", "no side to move"),
        ("hex:size=3 @3/3/3:x:turns=1", "no field `turns`"),
        ("hex:size=3 @x2/x2/x2:x", "joined its edges already"),
        ("gomoku:size=5 @xxxxx/ooooo/5/5/5:x", "both sides have a five"),
        ("othello:size=4 @x3/1ox1/1x2/4:x", "centre"),
        ("tablut @9/9/9/9/4o4/9/9/9/x8:x", "one king"),
        ("pylos @4/4/4/4/x2/3/3/2/2/1:o", "rests on four"),
        ("quarto @aa2/4/4/4:x", "only one piece 0"),
        ("three-musketeers @x3x/5/2o2/5/5:x", "three musketeers"),
        ("alquerque @x4/5/5/5/4o:x:turns=201", "from 0 to 200"),
        ("carrom @x0_0/o1_1/q9_9:x", "no man lies on another"),
    ] {
        let error = Record::parse(text).unwrap_err().to_string();
        assert!(error.contains(reason), "{text}: {error}");
    }
}

#[test]
fn a_board_string_is_the_position_that_it_shows() {
    let mut record = Record::parse(&format!("{}{}O- X; H8:+0;", "O".repeat(32), "X".repeat(30))).unwrap();
    assert_eq!(record.end().legal_tokens(), ["h8"]);
    record.push("h8").unwrap();
    assert_eq!((record.end().score(), record.result()), ([32, 32], Some(Outcome::Draw)));
    assert_eq!(
        record.reason().unwrap(),
        "The game was drawn: neither side had a move, with 32 black discs to 32 white"
    );
}

#[test]
fn the_rules_result_stands_against_the_one_that_a_record_names() {
    let record = Record::parse("hex:size=2 a1 b1 a2 0-1").unwrap();
    assert_eq!((record.result(), record.cause()), (Some(Outcome::Win(Player::Zero)), Some(Cause::Rules)));
    assert!(record.dispute().unwrap().contains("names a win for Blue"));
}

#[test]
fn every_game_reads_back_from_every_format_that_it_is_saved_in() {
    let rng = &mut Rng::with_seed(3);
    let specs = entries()
        .into_iter()
        .map(Spec::default_of)
        .chain(["hex:size=4,swap=true", "othello:size=6"].map(|spec| spec.parse().unwrap()));
    for rules in specs.map(|spec| Rules::new(spec).unwrap()) {
        let early = random_game(Record::new(&rules), rng, 5);
        let set_up = Record::parse(&early.end().text().unwrap()).unwrap();
        let mut games = [random_game(Record::new(&rules), rng, 300), random_game(set_up, rng, 9), early.clone(), early];
        games[2].resign(Player::One);
        games[3].set_result(Outcome::Win(Player::One));
        let mut named = serde_json::json!(games[0]);
        named["players"] = serde_json::json!(["] \"b\"] {c}", "d\\ (e;\\"]);
        games[0] = Record::parse(&named.to_string()).unwrap();
        for format in Format::all_for(&rules) {
            let saved: Vec<(&Record, String)> =
                games.iter().filter_map(|game| Some((game, format.write(game).ok()?))).collect();
            let file: String = saved.iter().map(|(_, text)| text.as_str()).collect();
            let read: Vec<_> = RecordReader::of_text(&file, RecordParser::for_game(Some(rules.clone()))).collect();
            assert!(saved.len() >= 3 && read.len() == saved.len(), "{file}");
            for ((game, text), read) in saved.into_iter().zip(read) {
                let read = read.unwrap_or_else(|error| panic!("{text}: {error}"));
                match format {
                    Format::Obf => assert_eq!(read.end().text(), game.end().text()),
                    Format::Psq => assert_eq!(read.steps(), game.steps()),
                    _ => assert_eq!(&read, game, "{text}"),
                }
                if matches!(format, Format::Json | Format::Pgn | Format::Sgf) {
                    assert_eq!(read.players(), game.players(), "{text}");
                }
            }
        }
    }
}

#[test]
fn a_game_that_never_ends_is_refused_before_it_fills_the_memory() {
    struct Endless(&'static [u8]);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            Ok(buffer.iter_mut().zip(self.0.iter().cycle()).map(|(byte, next)| *byte = *next).count())
        }
    }
    for start in ["(;GM[11]", "[Event \"?\"]\n", "Piskvorky 9x9\n"] {
        assert!(read(start.as_bytes().chain(Endless(b"{a1}  \n")), None)[0].contains("at most 4 MiB"), "{start}");
    }
    for deep in [format!("(;GM[11]{})", ";".repeat(1 << 20)), "(;GM[11]".repeat(100_000) + &")".repeat(100_000)] {
        assert!(read_text(&deep, None)[0].contains("at most 2000 nodes"));
    }
}
