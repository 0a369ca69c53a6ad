//! New values for some settings, and how they are read from `KEY=VALUE`.

use std::collections::BTreeMap;

use tavola_env::{InputError, suggestion};
use toml::Value;
use toml::de::DeValue;

use super::Config;
use super::settings::{Setting, key_of, normalise};

/// Checked values, by their settings' names.
#[derive(Clone, Debug, Default)]
pub struct Overrides(pub(super) BTreeMap<&'static str, Value>);

impl Overrides {
    pub fn parse(assignments: &[String]) -> Result<Overrides, InputError> {
        let mut overrides = Overrides::default();
        for assignment in assignments {
            let (setting, value) = parse_one(assignment)?;
            if overrides.0.insert(setting.name, value).is_some() {
                return Err(InputError::new(format!("`{}` is given twice; keep one", setting.name)));
            }
        }
        Ok(overrides)
    }

    /// With these variants as the setting `mix`, if there are any.
    pub fn with_mix(mut self, mix: &[String]) -> Result<Overrides, InputError> {
        if !mix.is_empty() && self.0.insert("mix", mix.to_vec().into()).is_some() {
            return Err(InputError::new("`mix` is given twice; keep one"));
        }
        Ok(self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `base`, with these values in place of its own. The caller must check its network.
    pub fn apply(&self, base: &Config) -> Config {
        let mut config = base.clone();
        if self.0.get("network.channels") == Some(&Value::Integer(0)) {
            // The tower's other settings go with it, unless they are named too.
            config.network.patterns = false;
            config.network.blocks = 0;
        }
        for setting in Setting::changeable() {
            if let Some(value) = self.0.get(setting.name) {
                (setting.set)(&mut config, value.clone());
            }
        }
        config
    }
}

fn parse_one(assignment: &str) -> Result<(&'static Setting, Value), InputError> {
    let Some((name, text)) = assignment.split_once('=') else {
        let quoted = InputError::quote(assignment);
        return Err(InputError::new(format!("{quoted} has no value; write KEY=VALUE, as in `self_play.sims=8`")));
    };
    let name = normalise(name.trim());
    let setting = Setting::changeable().find(|setting| setting.name == name || setting.key() == name);
    let setting = setting.ok_or_else(|| unknown(&name))?;
    let text = text.trim();
    // A shell takes the quotes off text.
    let toml = if text.eq_ignore_ascii_case("auto") { "'auto'".into() } else { text.to_lowercase() };
    let value = DeValue::parse(&toml).ok().and_then(|given| setting.domain.read(&given));
    let message = || format!("`{}` cannot be {}; it takes {}", setting.name, InputError::quote(text), setting.domain);
    Ok((setting, value.ok_or_else(|| InputError::new(message()))?))
}

fn unknown(name: &str) -> InputError {
    if name == "spec" {
        return InputError::new("`spec` cannot be changed as a setting; name the game as the thing to train");
    }
    let hint = match Setting::changeable().find(|setting| setting.key() == key_of(name)) {
        Some(in_another_section) => format!(" (did you mean `{}`?)", in_another_section.name),
        None => suggestion(key_of(name), Setting::changeable().map(Setting::key)),
    };
    let all = Setting::changeable().map(|setting| setting.name).collect::<Vec<_>>().join(", ");
    InputError::new(format!("there is no setting {}{hint}; the settings are: {all}", InputError::quote(name)))
}
