//! How two configs differ.

use std::fmt;

use serde_json::Value;

use super::Config;

/// One setting that a request would change.
#[derive(Clone, Debug)]
pub struct Change {
    name: String,
    old: Value,
    new: Value,
}

impl Change {
    pub fn between(old: &Config, new: &Config) -> Vec<Change> {
        let pairs = old.settings().into_iter().zip(new.settings().into_values());
        let all = pairs.map(|((name, old), new)| Change { name, old, new });
        all.filter(|change| change.old != change.new).collect()
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` from {} to {}", self.name, self.old, self.new)
    }
}
