//! From a record to its position. Recent positions are kept, so a move late in a game costs no more than an early one.

use std::hash::{BuildHasher, RandomState};

use tavola_env::diagram::is_position;
use tavola_env::{InputError, Position, Rules, Spec};
use web_time::Instant;

use crate::cache::Cache;
use crate::limits;

/// How many steps back a kept position is looked for.
const LOOK_BACK: usize = 64;

pub struct Positions {
    rules: Cache<String, Rules>,
    /// By a hash of the record. Its key is secret, so no client can aim at another's entry.
    recent: Cache<u64, Position>,
    hasher: RandomState,
}

impl Positions {
    pub fn new() -> Positions {
        Positions { rules: Cache::new(64), recent: Cache::new(512), hasher: RandomState::new() }
    }

    pub fn rules(&self, spec: &str) -> Result<Rules, InputError> {
        let spec = Spec::parse(spec)?;
        self.rules.get_or_make(spec.to_string(), || Rules::new(spec))
    }

    pub fn check_length(steps: &[String]) -> Result<(), InputError> {
        match steps.len() {
            0..=limits::STEPS => Ok(()),
            _ => Err(InputError::new(format!("a game may have at most {} steps here; shorten it", limits::STEPS))),
        }
    }

    /// The position after `steps`, of which the first may be a position. `visit` sees each step after the first `known`, and the position before it.
    pub fn after(
        &self,
        spec: &str,
        steps: &[String],
        known: usize,
        mut visit: impl FnMut(&Position, &str),
    ) -> Result<Position, InputError> {
        Positions::check_length(steps)?;
        let rules = self.rules(spec)?;
        let started = Instant::now();
        let mut keys = vec![self.hasher.hash_one(rules.spec().to_string())];
        steps.iter().for_each(|token| keys.push(self.hasher.hash_one((keys[keys.len() - 1], token))));
        let mut lengths = (0..=known.min(steps.len())).rev().take(LOOK_BACK);
        let kept = lengths.find_map(|length| Some((length, self.recent.lock().get(&keys[length])?.clone())));
        let (first, mut position) = kept.unwrap_or_else(|| (0, rules.start()));
        for (index, token) in steps.iter().enumerate().skip(first) {
            if started.elapsed() > limits::REPLAY_TIME {
                return Err(InputError::new("this game takes too long to go through; shorten it"));
            }
            if index >= known {
                visit(&position, token);
            }
            if index == 0 && is_position(token) {
                position = rules.after([token])?;
            } else {
                position.step(token).map_err(|error| error.at(format_args!("step {}", index + 1)))?;
            }
        }
        self.recent.lock().put(keys[steps.len()], position.clone());
        Ok(position)
    }
}
