//! How two configs differ.

use std::fmt;

use toml::Value;

use super::Config;
use super::settings::Setting;

/// One setting that a request would change.
#[derive(Clone, Debug)]
pub struct Change {
    name: &'static str,
    old: Value,
    new: Value,
}

impl Change {
    pub fn between(old: &Config, new: &Config) -> Vec<Change> {
        let change =
            |setting: &Setting| Change { name: setting.name, old: (setting.get)(old), new: (setting.get)(new) };
        Setting::changeable().map(change).filter(|change| change.old != change.new).collect()
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` from {} to {}", self.name, self.old, self.new)
    }
}
