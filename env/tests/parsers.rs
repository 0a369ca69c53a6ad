//! The parsers of specs, steps and records, on generated and mutated input. None may panic, what one accepts must
//! print and read back the same, and a refusal must be short and printable.
//!
//! `TAVOLA_FUZZ_CASES=1000000 cargo test --release -p tavola-env --test parsers` tries a million inputs on each.

use tavola_env::{Record, RecordParser, Rng, Rules, Spec, entries};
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
        if let Some(record) = parser.parse(input)? {
            forms(&record).iter().for_each(|form| assert_eq!(parser.parse(form).unwrap().as_ref(), Some(&record)));
        }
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
