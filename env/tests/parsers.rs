//! The parsers of specs, steps, positions, records and files, on generated and mutated input. None may panic, what one accepts must
//! print and read back the same, and a refusal must be short and printable.
//!
//! `TAVOLA_FUZZ_CASES=1000000 cargo test --release -p tavola-env --test parsers` tries a million inputs on each.

use std::path::Path;

use tavola_env::diagram::Sketch;
use tavola_env::{
    Error, Format, InputError, Position, Record, RecordParser, RecordReader, Rng, Rules, Spec, entries, harness,
};
use tavola_fuzz::fuzz;

/// Short random games of every kind, each with a step that could follow.
fn games() -> Vec<(String, Record)> {
    let (rng, mut games) = (&mut Rng::with_seed(2), Vec::new());
    for entry in entries() {
        let mut record = Record::new(&Rules::new(Spec::default_of(entry)).unwrap());
        while record.steps().len() < 8 && record.end().outcome().is_none() {
            let next = record.end().token(record.end().random_action(rng, &mut Vec::new()));
            games.push((next.clone(), record.clone()));
            record.push(&next).unwrap();
        }
    }
    games
}

#[test]
fn any_spec_is_refused_or_reads_back_from_its_canonical_form() {
    let mut seeds = Vec::new();
    for entry in entries() {
        let defaults = Spec::default_of(entry);
        let options = entry.options.iter().map(|opt| format!("{}={}", opt.name, defaults.options().text(opt.name)));
        seeds.extend([format!("{}:{}", entry.name, options.collect::<Vec<_>>().join(",")), entry.title.into()]);
    }
    fuzz(&seeds.into_iter().map(|seed| (seed, ())).collect::<Vec<_>>(), |input, ()| {
        Spec::parse(input).map(|spec| assert_eq!(Spec::parse(&spec.to_string()), Ok(spec)))
    });
}

#[test]
fn any_step_is_made_or_changes_nothing() {
    fuzz(&games(), |input, record| {
        let (before, mut position) = (record.end(), record.end().clone());
        let made = position.step(input);
        match made {
            Ok(()) if before.rules().controls().is_empty() => {
                assert!(before.legal_tokens().contains(&input.trim().to_lowercase()));
            }
            Ok(()) => assert_ne!(position.key(), before.key()),
            Err(_) => assert_eq!((position.key(), position.turns()), (before.key(), before.turns())),
        }
        made
    });
}

#[test]
fn any_record_is_refused_or_reads_back_from_both_forms() {
    let forms = |record: &Record| [record.to_string(), serde_json::to_string(record).unwrap()];
    let seeds: Vec<_> = games().iter().flat_map(|(_, record)| forms(record)).map(|seed| (seed, ())).collect();
    let mut parser = RecordParser::default();
    fuzz(&seeds, |input, ()| {
        let record = parser.only(input)?;
        forms(&record).iter().for_each(|form| assert_eq!(parser.only(form).as_ref(), Ok(&record)));
        Ok(())
    });
}

/// Whatever is read from a mutated file must be saved and read back as the same game.
fn fuzz_files(seeds: &[&str], bytes: fn(&str) -> Vec<u8>) {
    let seeds: Vec<_> = seeds.iter().map(|seed| (seed.to_string(), ())).collect();
    let mut parser = RecordParser::default();
    fuzz(&seeds, |input, ()| {
        let refusal = |error: Error| InputError::new(error.to_string());
        // With the seed's game at hand, its tables are not built anew for each file.
        let game = parser.only(if input.contains("iskv") { "gomoku:size=7" } else { "othello" }).ok();
        let source = Box::new(std::io::Cursor::new(bytes(input)));
        for record in
            RecordReader::new(source, Path::new("file"), game.map(|game| game.rules().clone())).map_err(refusal)?
        {
            let record = record.map_err(refusal)?;
            assert_eq!(parser.only(&Format::Pgn.write(&record)?).as_ref(), Ok(&record));
        }
        Ok(())
    });
}

fn fuzz_texts(seeds: &[&str]) {
    fuzz_files(seeds, |text| text.into());
}

#[test]
fn any_pgn_is_read_or_refused() {
    fuzz_texts(&[
        "[Event \"a\"]\n[Black \"b\"]\n[Result \"64-0\"]\n1. F5 D6 {c} (1... f6) 2. C5 $1 F4 ;d\n3. E7 F6 G5 E6 E3 64-0\n\n[Result \"*\"]\nd3",
        "[Variant \"hex:size=3\"]\n[Position \"@x2/3/3:o\"]\n[Termination \"resignation\"]\n\nb2 c3 0-1",
    ]);
}

#[test]
fn any_ggf_is_read_or_refused() {
    fuzz_texts(&[
        "2 (;GM[Othello]PB[a]RE[-2.0:r]TY[4]BO[4 ---- -O*- -*O- ---- O]W[c1//1]B[d1/0.5];)(;GM[Othello]B[F5]W[d6];)",
    ]);
}

#[test]
fn any_sgf_is_read_or_refused() {
    fuzz_texts(&[
        "(;FF[4]GM[11]SZ[4]PB[a\\]]RE[W+];B[b1];W[swap-pieces];W[c2]C[(](;B[a4];W[resign])(;B[d4]))",
        "(;GM[4]SZ[5]AB[aa][bb]AW[cc]PL[W]\n;W[ab];AE[aa];B[dd])",
        "(;EV[hex.ch.1]SZ[3]RE[B]SO[littlegolem];W[ab];B[swap];W[cc])",
    ]);
}

#[test]
fn any_psq_is_read_or_refused() {
    fuzz_texts(&["Piskvorky 7x7, 1:1, 0\n4,4,0\n5,5,120\n1,7,3\na.zip\n-1\n1,b"]);
}

#[test]
fn any_hexworld_link_is_read_or_refused() {
    fuzz_texts(&["https://hexworld.org/board/#4c1,b1:sc3,a1:rb", "hexworld.org/board/#3x3n,a1:Sb1:fw"]);
}

#[test]
fn any_board_string_or_transcript_is_read_or_refused() {
    let board = format!("{}{}O- X; H8:+0;", "O".repeat(32), "X".repeat(30));
    fuzz_texts(&[&board, "d3c3b3b2f\n5a3a1c1PAe3\nf5d6 resign", "1. f5 d6\n2. c3 d3 1-0"]);
}

#[test]
fn any_wthor_file_is_read_or_refused() {
    let game = format!("abcdef@@{:\0<60}", "8@5.KB9A#");
    let file = format!("\x14\x1a\x01\x1f\x02\0\0\0\0\0ab\x08\0\x16\0{game}{game}");
    fuzz_files(&[&file], |text| text.chars().map(|letter| letter as u8).collect());
}

#[test]
fn any_usual_spelling_is_read_or_refused() {
    let seeds =
        ["hnefatafl h11-h9 g7-g10 k8-j8 f4-c4 h9-g9xg10", "tablut d1c1 e4-b4 c1-c2 Ke5-e4+", "fanorona e2-e3A f4-e5W"];
    let mut parser = RecordParser::default();
    fuzz(&seeds.map(|seed| (seed.to_string(), ())), |input, ()| parser.only(input).map(drop));
}

/// Positions from every stage of a game of each kind, and of the options that add to a position.
fn positions() -> Vec<Position> {
    let options = [
        "alquerque:capture=huff",
        "carrom:points=5,doubles=true,queen=last",
        "fanorona:vela=true",
        "hex:size=3,swap=true",
        "l-game:points=9",
        "ming-mang:size=5,ko=true,push=true,groups=true",
        "tablan:fast=true",
        "trippples:layout=loose",
    ];
    let (rng, mut positions) = (&mut Rng::with_seed(3), Vec::new());
    for spec in entries().into_iter().map(Spec::default_of).chain(options.map(|spec| spec.parse().unwrap())) {
        // A low limit keeps short the games that are played from each position.
        let short = format!("{spec} max_turns=60").parse().unwrap_or(spec);
        let mut game = vec![Rules::new(short).unwrap().start()];
        while let Some(mut position) = game.last().filter(|last| last.outcome().is_none()).cloned() {
            position.play(position.random_action(rng, &mut Vec::new()));
            game.push(position);
        }
        positions.extend((0..16).map(|part| game[part * (game.len() - 1) / 15].clone()));
    }
    positions
}

#[test]
fn any_position_is_refused_or_can_be_played_to_its_end() {
    let seeds: Vec<_> = positions().into_iter().map(|position| (position.word().unwrap(), position)).collect();
    let rng = &mut Rng::with_seed(4);
    fuzz(&seeds, |input, seed| {
        // Few changes to the text leave the rows whole, so pieces, the mover and numbers are changed as such.
        let digits = |(at, letter): (usize, char)| (letter.is_ascii_digit() && input[..at].contains('=')).then_some(at);
        let mut text = input.to_string();
        if let Some(at) = rng.choice(Vec::from_iter(input.char_indices().filter_map(digits))).filter(|_| rng.bool()) {
            text.replace_range(at..=at, &rng.u8(..13).to_string());
        }
        let mut sketch = Sketch::parse(seed.rules(), &text)?;
        for _ in 0..rng.usize(..3) {
            let letter = rng.choice(sketch.kinds()).map(|kind| kind.letter).filter(|_| rng.u8(..3) > 0);
            let spot = rng.choice(seed.scene().spots).map_or(0, |spot| spot.id);
            let _ = sketch
                .put(letter, spot)
                .or_else(|_| sketch.toggle_at(letter, [rng.f32() * 30.0 - 15.0, rng.f32() * 30.0 - 15.0]));
        }
        if rng.u8(..4) == 0 {
            sketch.set_mover(sketch.mover().other());
        }
        sketch.scene();
        let record = Record::of(seed.rules(), [sketch.to_string()])?;
        harness::check_from(&record, rng.u64(..)).unwrap_or_else(|fault| panic!("{fault}"));
        Ok(())
    });
}

#[test]
fn deep_nesting_and_huge_lines_are_refused() {
    let nested = format!(r#"{{"spec": "hex", "steps": {}"#, "[".repeat(1 << 20));
    for line in [nested, "x".repeat(1 << 20), "hex ".repeat(1 << 18), format!("hex {}", "a1".repeat(1 << 19))] {
        assert!(Record::parse(&line).unwrap_err().to_string().len() < 1500);
    }
}
