//! The seeded properties that every game must have. Run them on a game of your own before you train on it.
//!
//! ```
//! let hex = tavola_env::Spec::parse("hex")?.entry();
//! tavola_env::harness::check(hex)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// Returns the message as an error unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        match $holds {
            true => {}
            false => return Err(format!($($message)+)),
        }
    };
}

mod declarations;
mod endgames;
mod observations;
mod positions;
mod scenes;
mod steps;
mod symmetries;
mod variants;

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::{Actor, Entry, Position, Record, Rng, Rules, ScriptError, Spec};
use observations::Sightings;

/// A property that a game lacks, and where to see it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{problem}\n  record: {record}")]
#[non_exhaustive]
pub struct Fault {
    pub problem: String,
    /// The spec and the steps that lead to the fault, as `tavola replay` reads them.
    pub record: String,
}

/// What is wrong, if anything is.
type Verdict = Result<(), String>;

const STEPS_WITH_DEFAULTS: usize = 6_000;
const STEPS_WITH_OPTIONS: usize = 1_200;
/// A random game that goes on for longer is taken never to end.
const LONGEST_GAME: usize = 200_000;
/// The costly checks look at one position in so many, and at the first and last of each game.
const CLOSE_LOOK_EVERY: u32 = 12;

/// Checks a game's names and rule page, and plays it with its defaults, with each option's other values and extremes,
/// and with some combinations of them.
pub fn check(entry: &'static Entry) -> Result<(), Fault> {
    let defaults = Spec::default_of(entry);
    guarded(&defaults, |_| declarations::check_entry(entry))?;
    for (seed, spec) in (0..).zip(variants::of(entry)) {
        let mut rules = None;
        guarded(&spec, |_| {
            match Rules::new(spec.clone()) {
                Ok(built) => rules = Some(built),
                // A game may refuse a combination of options.
                Err(error) => ensure!(spec != defaults, "the defaults are refused: {error}"),
            }
            Ok(())
        })?;
        let steps = if spec == defaults { STEPS_WITH_DEFAULTS } else { STEPS_WITH_OPTIONS };
        rules.map_or(Ok(()), |rules| check_rules(&rules, steps, seed))?;
    }
    Ok(())
}

/// Checks one spec, over whole random games of at least `steps` steps in all.
pub fn check_rules(rules: &Rules, steps: usize, seed: u64) -> Result<(), Fault> {
    guarded(rules.spec(), |trail| {
        let rng = &mut Rng::with_seed(seed);
        declarations::check_action_space(rules)?;
        symmetries::check_group(rules.encoding(), rng)?;
        let mut sightings = Sightings::default();
        let mut left = steps;
        while left > 0 {
            trail.clear();
            check_game(rules.start(), trail, &mut sightings, left, rng)?;
            left = left.saturating_sub(trail.len());
        }
        Ok(())
    })
}

/// Checks one random game from where a record ends, such as a position that was set up by hand.
pub fn check_from(record: &Record, seed: u64) -> Result<(), Fault> {
    const WATCHED: usize = 12;
    guarded(record.rules().spec(), |trail| {
        *trail = record.tokens().to_vec();
        let watched = trail.len() + WATCHED;
        check_game(record.end().clone(), trail, &mut Sightings::default(), watched, &mut Rng::with_seed(seed))
    })
}

/// Plays one game, writing its tokens to `trail`. Beyond `watched` steps, only the cheap checks go on.
fn check_game(
    mut position: Position,
    trail: &mut Vec<String>,
    seen: &mut Sightings,
    watched: usize,
    rng: &mut Rng,
) -> Verdict {
    let mut scratch = Vec::new();
    let first = trail.len();
    // The solvers take such a game to have no cycles.
    let must_advance = !position.rules().may_cycle();
    let mut met = HashSet::new();
    loop {
        let over = position.outcome().is_some();
        let watching = trail.len() < watched;
        let is_back = must_advance && !over && !met.insert(position.key());
        ensure!(!is_back, "a position has come back, so a game could go on for ever; give it a turn limit");
        steps::check_legal(&position)?;
        if over || watching {
            observations::check_features(&position)?;
            seen.check(&position, trail)?;
            positions::check_text(&position)?;
        }
        if over || trail.len() == first || (watching && rng.u32(..CLOSE_LOOK_EVERY) == 0) {
            steps::check_tokens(&position, rng)?;
            steps::check_refusals(&position, rng)?;
            scenes::check(&position)?;
            positions::check_spelling(&position, rng)?;
            symmetries::check_position(&position, rng)?;
        }
        if watching {
            endgames::check(&position)?;
        }
        if over {
            return Ok(());
        }
        if watching && position.actor() != Actor::Chance && rng.u32(..16 * CLOSE_LOOK_EVERY) == 0 {
            steps::check_uniform(&position, rng)?;
        }
        ensure!(trail.len() < LONGEST_GAME, "a random game has not ended after {LONGEST_GAME} steps; give it `limits`");
        let action = position.random_action(rng, &mut scratch);
        ensure!(position.legal().contains(&action), "`random_action` gave action {action}, which is not legal");
        trail.push(position.token(action));
        position.play(action);
    }
}

/// Turns a failed check, or a panic in the game, into a fault with the steps that `checks` had made by then.
fn guarded(spec: &Spec, checks: impl FnOnce(&mut Vec<String>) -> Verdict) -> Result<(), Fault> {
    let mut trail = Vec::new();
    let verdict = catch_unwind(AssertUnwindSafe(|| checks(&mut trail))).unwrap_or_else(|panic| {
        if panic.is::<ScriptError>() {
            resume_unwind(panic);
        }
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(format!("the game panicked: {}", message.unwrap_or("no message")))
    });
    verdict.map_err(|problem| Fault { problem, record: [vec![spec.to_string()], trail].concat().join(" ") })
}

/// The first item that equals an earlier one.
fn repeated<T: Clone + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut seen = HashSet::new();
    items.into_iter().find(|item| !seen.insert(item.clone()))
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort_unstable();
    items
}
