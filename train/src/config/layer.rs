//! One TOML file of settings, checked key by key so that an error can name its line.

use std::ops::Range;

use serde_json::{Map, Value};
use tavola_env::{InputError, Rules, suggestion};
use tavola_models::Architecture;
use toml::de::{DeTable, DeValue};

use super::{Config, RANGES, VERSION};

pub struct Layer<'a> {
    text: &'a str,
    table: DeTable<'a>,
}

impl<'a> Layer<'a> {
    pub fn parse(text: &'a str) -> Result<Layer<'a>, InputError> {
        let table = DeTable::parse(text).map_err(|error| {
            let fix = "write each setting as `name = value`, with text in straight quotes and a point in decimals";
            fault(text, error.span().unwrap_or(0..0), format!("{}; {fix}", error.message()))
        })?;
        let layer = Layer { text, table: table.into_inner() };
        match layer.get("version").and_then(|(_, version)| whole(version)).filter(|&version| version > VERSION.into()) {
            Some(version) => Err(InputError::new(format!(
                "it has format version {version}, and this release reads up to {VERSION}; upgrade Tavola"
            ))),
            None => Ok(layer),
        }
    }

    pub fn rules(&self) -> Result<Rules, InputError> {
        match self.get("spec") {
            Some((span, DeValue::String(spec))) => {
                Rules::parse(spec).map_err(|e| fault(self.text, span, e.to_string()))
            }
            _ => Err(InputError::new("it names no game; start it with a line such as `spec = \"hex:size=7\"`")),
        }
    }

    /// `base`, with this layer's settings in place of its own.
    pub fn over(&self, base: &Config) -> Result<Config, InputError> {
        let all = base.to_table();
        let config = base.edited(|settings| self.merge(&self.table, settings, &all))?;
        config.network.check().map_err(|error| self.in_network(error, &config, &all))?;
        Ok(config)
    }

    /// Places an error at a setting without which the network would be sound, or else at the section.
    fn in_network(&self, error: InputError, config: &Config, base: &Map<String, Value>) -> InputError {
        let Some((section, DeValue::Table(table))) = self.get("network") else { return error };
        let is_at_fault = |name: String| {
            let mut network = config.to_table()["network"].take();
            network[&name] = base["network"][&name].clone();
            serde_json::from_value::<Architecture>(network).is_ok_and(|network| network.check().is_ok())
        };
        let key = table.keys().find(|key| is_at_fault(plain(key.get_ref())));
        fault(self.text, key.map_or(section, |key| key.span()), error.to_string())
    }

    fn get(&self, name: &str) -> Option<(Range<usize>, &DeValue<'a>)> {
        self.table
            .iter()
            .find(|(key, _)| plain(key.get_ref()) == name)
            .map(|(key, value)| (key.span(), value.get_ref()))
    }

    fn merge(
        &self,
        table: &DeTable,
        settings: &mut Map<String, Value>,
        all: &Map<String, Value>,
    ) -> Result<(), InputError> {
        let mut seen = Vec::new();
        for (key, given) in table {
            let (name, fault) = (plain(key.get_ref()), |message| fault(self.text, key.span(), message));
            if seen.contains(&name) {
                return Err(fault(format!("`{name}` is given twice; keep one")));
            }
            match (settings.get_mut(&name), given.get_ref()) {
                (None, _) => return Err(fault(unknown(&name, settings, all))),
                (Some(Value::Object(section)), DeValue::Table(given)) => self.merge(given, section, all)?,
                (Some(setting), value) => {
                    let typed = InputError::quote(self.text.get(given.span()).unwrap_or_default());
                    *setting = read(&name, setting, value)
                        .map_err(|accepted| fault(format!("`{name}` cannot be {typed}; it takes {accepted}")))?;
                }
            }
            seen.push(name);
        }
        Ok(())
    }
}

/// The value of the same type as `setting`, or else what would be accepted.
pub fn read(name: &str, setting: &Value, given: &DeValue) -> Result<Value, String> {
    match setting {
        Value::Bool(_) => given.as_bool().map(Value::from).ok_or_else(|| "true or false".into()),
        Value::String(_) => given.as_str().map(Value::from).ok_or_else(|| "text in quotes".into()),
        Value::Number(number) => {
            let &(_, least, most) = RANGES.iter().find(|range| range.0 == name).expect("every number has a range");
            let real = given.as_float().and_then(|real| real.as_str().parse().ok()).or(whole(given).map(|n| n as f64));
            let real = real.filter(|real| (least..=most).contains(real));
            if number.is_f64() {
                return real.map(Value::from).ok_or_else(|| format!("a number from {least} to {most}"));
            }
            let count = real.filter(|real| real.fract() == 0.0).map(|real| whole(given).unwrap_or(real as i64));
            count.map(Value::from).ok_or_else(|| format!("a whole number from {} to {}", least as i64, most as i64))
        }
        _ => Err(format!("settings under a line `[{name}]`")),
    }
}

fn whole(value: &DeValue) -> Option<i64> {
    value.as_integer().and_then(|integer| i64::from_str_radix(integer.as_str(), integer.radix()).ok())
}

fn unknown(name: &str, here: &Map<String, Value>, all: &Map<String, Value>) -> String {
    let home = all.iter().find(|(_, section)| section.get(name).is_some()).map(|(section, _)| section);
    if let Some(section) = home {
        return format!("`{name}` belongs under `[{section}]`; move it there");
    }
    if all.get(name).is_some_and(|setting| !setting.is_object()) {
        return format!("`{name}` belongs at the top, before any section; move it there");
    }
    let names: Vec<&str> = here.keys().map(String::as_str).collect();
    let everywhere = all.values().filter_map(Value::as_object).flat_map(Map::keys).map(String::as_str);
    let hint = suggestion(name, everywhere.chain(names.iter().copied()));
    format!("there is no setting {}{hint}; here there are: {}", InputError::quote(name), names.join(", "))
}

pub fn plain(key: &str) -> String {
    key.to_lowercase().replace('-', "_")
}

fn fault(text: &str, span: Range<usize>, message: String) -> InputError {
    let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
    InputError::new(message).at(format_args!("line {line}"))
}
