use super::*;
use crate::{Rng, Spec, entries};

fn random_game(rules: &Rules, rng: &mut Rng, most_steps: usize) -> Record {
    let mut record = Record::new(rules);
    while record.end().outcome().is_none() && record.steps().len() < most_steps {
        record.push(&record.end().token(record.end().random_action(rng, &mut Vec::new()))).unwrap();
    }
    record
}

#[test]
fn every_games_records_read_back_from_both_forms_under_every_name() {
    for entry in entries() {
        let record = random_game(&Rules::new(Spec::default_of(entry)).unwrap(), &mut Rng::with_seed(1), 70);
        assert_eq!(Record::parse(&serde_json::to_string(&record).unwrap()).unwrap(), record);
        assert_eq!(Record::parse(&record.to_string()).unwrap().end().key(), record.end().key());
        for name in entry.names() {
            let shouted = format!("{name} 1. {}", record.steps().join(", ")).to_uppercase();
            assert_eq!(Record::parse(&shouted).unwrap(), record, "{shouted}");
        }
    }
}

#[test]
fn a_record_as_people_type_it_equals_the_clean_one() {
    let clean = "hex:size=10,swap=true d4 swap a10 a1";
    for typed in [
        "  HEX : Size = 10 , SWAP = True\tD4  Swap A10 a1 ",
        "hex size=10 swap=true 1. d4 swap 2. a10 a1.",
        "Con tac tix:swap=true;size=10;1.d4;1...swap;2)a10;a1;;",
        r#""hex:size=10,swap=true","d4","swap","a10","a1""#,
        "hex:size=10,swap=true,d4,swap,A10A1 # from the club, size=3",
        "hex:size=10,swap=true 1 d4 swap 2 a10 a1 // b2",
        r#"{"Spec": "Hex: swap=true, size=10", "steps": [" D4", "swap", "a10", "a1"], "result": null}, # b2"#,
    ] {
        assert_eq!(Record::parse(typed).map(|record| record.to_string()), Ok(clean.into()), "{typed}");
    }
    assert_eq!(Record::parse("Dama cinese k4–k5").unwrap().to_string(), "chinese-checkers k4-k5");
}

#[test]
fn a_games_name_is_found_however_its_accents_are_written() {
    for typed in ["KŌNANE", "Ko\u{304}nane", "kônané", "ｋｏｎａｎｅ", "Kōnaneʻ", "kønane"] {
        assert_eq!(Record::parse(typed).map(|record| record.to_string()), Ok("konane".into()), "{typed}");
    }
    for (typed, name) in [("tıko", "tiko"), ("TİKO", "tiko"), ("Pyłos", "pylos"), ("briđg-it", "bridg-it")] {
        assert_eq!(Record::parse(typed).map(|record| record.to_string()), Ok(name.into()), "{typed}");
    }
}

#[test]
fn blank_lines_and_comments_hold_no_record() {
    for line in ["", " \t", "# hex d4", "  // hex", ",,,"] {
        assert!(RecordReader::of_text(line, RecordParser::default()).next().is_none());
    }
}

#[test]
fn an_othello_transcript_leaves_out_its_passes() {
    let (rules, rng) = (Rules::parse("othello").unwrap(), &mut Rng::with_seed(2));
    let mut games = std::iter::repeat_with(|| random_game(&rules, rng, usize::MAX));
    let record = games.find(|record| record.steps().contains(&"pass".into())).unwrap();
    let transcript = record.steps().concat().replace("pass", "").to_uppercase();
    assert_eq!(Record::parse(&format!("othello {transcript}")).unwrap(), record);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    for (line, cause) in [
        ("othello F5D6C3A1", "step 4: `A1` is not legal here"),
        ("hex d1 0", "step 2: `0` is not legal"),
        ("hex d4 d4", "step 2: `d4` is not legal"),
        ("hex ??? d4", "step 1: `???`"),
        ("hex:size=2 a1 b1 a2 b2", "step 4: `b2` comes after the end"),
        ("hex:sise=7 d4", "did you mean `size`"),
        ("hex:size=20 d4", "it takes 2 to 19"),
        ("hex:size=,swap=true", "`size` cannot be ``"),
        ("hex:size=7,size=8", "two values"),
        ("Dama cinse k4-k5", "no game `Dama cinse` (did you mean `chinese-checkers`?)"),
        ("F5D6C3", "no game `F5D6C3`"),
        (r#"{"spec": "hex"}"#, "missing field `steps`"),
        (r#"{"spec": "hex", "steps": ["d4"]} c5"#, "`c5` follows it"),
        (r#"["hex", ["d4"]]"#, "it is a list"),
        ("{", "a record is one line"),
    ] {
        let error = Record::parse(line).unwrap_err().to_string();
        assert!(error.contains(cause), "{line}: {error}");
    }
}

#[test]
fn a_spec_takes_no_stray_word() {
    for (text, cause) in [("hex:swap", "needs `=`"), ("hex 7", "no option `7`"), ("hex:size=7 d4", "no option `d4`")] {
        let error = Spec::parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_shot_that_ends_in_a_decimal_point_is_the_same_in_both_forms() {
    let record = Record::parse(r#"{"spec": "carrom", "steps": ["x0a90f60."]}"#).unwrap();
    assert_eq!(Record::parse(&record.to_string()).unwrap(), record);
}
