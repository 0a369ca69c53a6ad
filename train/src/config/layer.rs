//! One TOML file of settings, checked key by key so that an error can name its line.

use std::fmt::Display;

use tavola_env::{InputError, Rules, suggestion};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::overrides::Overrides;
use super::settings::{Domain, SETTINGS, Setting, normalise};
use super::{Config, VERSION};

pub struct Layer<'a> {
    text: &'a str,
    table: DeTable<'a>,
}

impl<'a> Layer<'a> {
    pub fn parse(text: &'a str) -> Result<Layer<'a>, InputError> {
        let table = DeTable::parse(text).map_err(|error| {
            let fix = "write each setting as `name = value`, with text in straight quotes and a point in decimals";
            error_at(text, error.span().unwrap_or_default().start, format!("{}; {fix}", error.message()))
        })?;
        let table = table.into_inner();
        let newer = Domain::Integer(i64::from(VERSION) + 1, i64::MAX);
        match find(&table, "version").and_then(|version| newer.read(version)) {
            Some(version) => Err(InputError::new(format!(
                "it has format version {version}, and this release reads up to {VERSION}; upgrade Tavola"
            ))),
            None => Ok(Layer { text, table }),
        }
    }

    /// That of this release, if it names none.
    pub fn version(&self) -> u32 {
        let version = find(&self.table, "version").and_then(|version| Domain::Integer(1, VERSION.into()).read(version));
        version.and_then(|version| version.as_integer()).map_or(VERSION, |version| version as u32)
    }

    pub fn rules(&self) -> Result<Rules, InputError> {
        let no_game = || InputError::new("it names no game; start it with a line such as `spec = \"hex:size=7\"`");
        let spec = find(&self.table, "spec").ok_or_else(no_game)?;
        Rules::parse(spec.get_ref().as_str().ok_or_else(no_game)?).map_err(|error| self.error(spec, error))
    }

    /// `base`, with this layer's settings in place of its own.
    pub fn over(&self, base: &Config) -> Result<Config, InputError> {
        let mut overrides = Overrides::default();
        self.read(&self.table, None, &mut overrides)?;
        let config = overrides.apply(base);
        config.network.check().map_err(|error| self.locate_network_error(error, &config, base))?;
        Ok(config)
    }

    fn read(&self, table: &DeTable, section: Option<&str>, overrides: &mut Overrides) -> Result<(), InputError> {
        let mut seen = Vec::new();
        for (key, given) in table {
            let name = normalise(key.get_ref());
            if seen.contains(&name) {
                return Err(self.error(key, format!("`{name}` is given twice; keep one")));
            }
            let wrong_value = |accepted: &dyn Display| {
                let typed = InputError::quote(self.text.get(given.span()).unwrap_or_default());
                self.error(key, format!("`{name}` cannot be {typed}; it takes {accepted}"))
            };
            if let Some(setting) = SETTINGS.iter().find(|setting| setting.section() == section && setting.key() == name)
            {
                let value = setting.domain.read(given).ok_or_else(|| wrong_value(&setting.domain))?;
                overrides.0.insert(setting.name, value);
            } else if names_in(section).contains(&name.as_str()) {
                let not_a_table = || wrong_value(&format!("settings under a line `[{name}]`"));
                self.read(given.get_ref().as_table().ok_or_else(not_a_table)?, Some(&name), overrides)?;
            } else {
                return Err(self.error(key, unknown(&name, section)));
            }
            seen.push(name);
        }
        Ok(())
    }

    /// Places the error at a setting without which the network would be sound, or else at the section.
    fn locate_network_error(&self, error: InputError, config: &Config, base: &Config) -> InputError {
        let Some(section) = find(&self.table, "network") else { return error };
        let is_at_fault = |setting: &&Setting| {
            let mut without = config.clone();
            (setting.set)(&mut without, (setting.get)(base));
            without.network.check().is_ok()
        };
        let mut at_fault = SETTINGS.iter().filter(is_at_fault);
        let value = at_fault.find_map(|setting| find(section.get_ref().as_table()?, setting.key()));
        self.error(value.unwrap_or(section), error)
    }

    fn error<T>(&self, place: &Spanned<T>, message: impl Display) -> InputError {
        error_at(self.text, place.span().start, message)
    }
}

fn find<'t, 'a>(table: &'t DeTable<'a>, name: &str) -> Option<&'t Spanned<DeValue<'a>>> {
    table.iter().find(|(key, _)| normalise(key.get_ref()) == name).map(|(_, value)| value)
}

/// The keys of a section. At the top, the sections are among them.
fn names_in(section: Option<&str>) -> Vec<&'static str> {
    let name_here = |setting: &Setting| match section {
        None => setting.section().or(Some(setting.key())),
        Some(_) => (setting.section() == section).then(|| setting.key()),
    };
    let mut names: Vec<_> = SETTINGS.iter().filter_map(name_here).collect();
    names.dedup();
    names
}

fn unknown(name: &str, section: Option<&str>) -> String {
    match SETTINGS.iter().find(|setting| setting.key() == name).map(Setting::section) {
        Some(Some(home)) => format!("`{name}` belongs under `[{home}]`; move it there"),
        Some(None) => format!("`{name}` belongs at the top, before any section; move it there"),
        None => {
            let here = names_in(section);
            let hint = suggestion(name, SETTINGS.iter().map(Setting::key).chain(here.iter().copied()));
            format!("there is no setting {}{hint}; here there are: {}", InputError::quote(name), here.join(", "))
        }
    }
}

fn error_at(text: &str, offset: usize, message: impl Display) -> InputError {
    let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    InputError::new(format!("line {line}: {message}"))
}
