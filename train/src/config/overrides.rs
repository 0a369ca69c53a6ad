//! Settings that are given one by one, as `KEY=VALUE`.

use serde_json::{Map, Value};
use tavola_env::{InputError, suggestion};
use toml::de::DeValue;

use super::Config;
use super::layer::{plain, read};

/// Checked values, each under its full name.
#[derive(Clone, Debug, Default)]
pub struct Overrides(Map<String, Value>);

impl Overrides {
    /// `example` gives each setting's name and type.
    pub fn parse(assignments: &[String], example: &Config) -> Result<Overrides, InputError> {
        let known = example.settings();
        let mut values = Map::new();
        for assignment in assignments {
            let (name, value) = parse_one(assignment, &known)?;
            if values.insert(name.into(), value).is_some() {
                return Err(InputError::new(format!("`{name}` is given twice; keep one")));
            }
        }
        Ok(Overrides(values))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `base`, with these settings in place of its own.
    pub fn over(&self, base: &Config) -> Result<Config, InputError> {
        let config = base.edited(|table| {
            for (name, value) in &self.0 {
                match name.split_once('.') {
                    Some((section, key)) => table[section][key] = value.clone(),
                    None => table[name] = value.clone(),
                }
            }
            Ok(())
        })?;
        config.network.check()?;
        Ok(config)
    }
}

fn parse_one<'a>(assignment: &str, known: &'a Map<String, Value>) -> Result<(&'a str, Value), InputError> {
    let Some((typed_name, typed_value)) = assignment.split_once('=') else {
        let quoted = InputError::quote(assignment);
        return Err(InputError::new(format!("{quoted} has no value; write KEY=VALUE, as in `self_play.sims=8`")));
    };
    let wanted = plain(typed_name.trim());
    let found = known.iter().find(|(name, _)| **name == wanted || key_of(name) == wanted);
    let (name, example) = found.ok_or_else(|| unknown(&wanted, known))?;

    let text = typed_value.trim().to_lowercase();
    // Every setting refuses a string, and says what it takes.
    let given = DeValue::parse(&text).map_or(DeValue::String("".into()), |value| value.into_inner());
    let value = read(key_of(name), example, &given).map_err(|accepted| {
        InputError::new(format!("`{name}` cannot be {}; it takes {accepted}", InputError::quote(typed_value.trim())))
    })?;
    Ok((name, value))
}

/// A setting's name without its section. No two settings share one.
fn key_of(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_, key)| key)
}

fn unknown(wanted: &str, known: &Map<String, Value>) -> InputError {
    if wanted == "spec" {
        return InputError::new("`spec` cannot be changed as a setting; name the game as the thing to train");
    }
    let quoted = InputError::quote(wanted);
    let names = || known.keys().map(String::as_str);
    let hint = match names().find(|name| key_of(name) == key_of(wanted)) {
        Some(in_another_section) => format!(" (did you mean `{in_another_section}`?)"),
        None => suggestion(key_of(wanted), names().map(key_of)),
    };
    let all = names().collect::<Vec<_>>().join(", ");
    InputError::new(format!("there is no setting {quoted}{hint}; the settings are: {all}"))
}
