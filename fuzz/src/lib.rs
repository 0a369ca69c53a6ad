//! Mutated input for the tests of parsers, which alone use this crate. It knows no format. `TAVOLA_FUZZ_CASES` sets how
//! many inputs.
//!
//! ```
//! tavola_fuzz::fuzz(&[("42".to_string(), ())], |input, ()| {
//!     input.parse::<u32>().map(drop).map_err(|_| tavola_env::InputError::new("give a number"))
//! });
//! ```

use tavola_env::{InputError, Rng};

#[rustfmt::skip]
const FRAGMENTS: [&str; 40] = [
    ":", "=", ",", ";", " ", "\t", "\n", "\0", "\"", "\\", "#", "//", "{", "}", "[", "]", "-", ".",
    "1.", "2)", "0", "-1", "1e999", "nan", "99999999999999999999999", "pass", "size", "true", "null", "a1", "x",
    "é", "İ", "ß", "碁", "\u{feff}", "\u{2013}", "\u{1b}[2J", "\\ud800", "🎲",
];

fn cases() -> usize {
    std::env::var("TAVOLA_FUZZ_CASES").map_or(5000, |cases| cases.parse().expect("TAVOLA_FUZZ_CASES is a number"))
}

/// `seed` with up to three changes, or now and then nothing but fragments.
fn mutated(seed: &str, rng: &mut Rng) -> String {
    if rng.u8(..16) == 0 {
        return (0..rng.usize(..12)).map(|_| FRAGMENTS[rng.usize(..FRAGMENTS.len())]).collect();
    }
    let mut text: Vec<char> = seed.chars().collect();
    for _ in 0..rng.usize(..4) {
        let start = rng.usize(..=text.len());
        let span = start..text.len().min(start + rng.usize(..6));
        let old: String = text[span.clone()].iter().collect();
        let new = match rng.u8(..7) {
            0 => String::new(),
            1 => old.to_uppercase(),
            2 => old.repeat(if rng.u8(..50) == 0 { 400 } else { 2 }),
            3 => rng.char(..).to_string(),
            4 => old + &rng.char(' '..='~').to_string(),
            _ => old + FRAGMENTS[rng.usize(..FRAGMENTS.len())],
        };
        text.splice(span, new.chars());
    }
    text.into_iter().collect()
}

/// Feeds `parse` mutations of the seeds, and checks that many are accepted and many refused.
pub fn fuzz<T>(seeds: &[(String, T)], mut parse: impl FnMut(&str, &T) -> Result<(), InputError>) {
    let rng = &mut Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..cases() {
        let (seed, context) = &seeds[rng.usize(..seeds.len())];
        let input = mutated(seed, rng);
        let parsed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| parse(&input, context)));
        match parsed.unwrap_or_else(|_| panic!("the input was {input:?}")).map_err(|error| error.to_string()) {
            Ok(()) => accepted += 1,
            Err(message) => {
                assert!(message.len() < 1500 && !message.contains(char::is_control), "{input:?}: {message}")
            }
        }
    }
    assert!((cases() / 10..cases() * 9 / 10).contains(&accepted), "{accepted} were accepted");
}
