//! A game's name and options, such as `hex:size=7,swap=true`.

use std::fmt;

use crate::{Entry, InputError, Options, catalog};

/// A checked spec. It prints in one canonical form, without the options that have their default values.
#[derive(Clone)]
pub struct Spec {
    entry: &'static Entry,
    options: Options,
}

impl Spec {
    /// The most bytes that a spec may have.
    pub const LONGEST: usize = 1024;

    pub fn parse(text: &str) -> Result<Spec, InputError> {
        if text.len() > Spec::LONGEST {
            return Err(InputError::new(format!("a spec may have at most {} bytes; shorten it", Spec::LONGEST)));
        }
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let mut spec = Spec::default_of(catalog::find(name)?);
        for setting in settings.to_lowercase().split(',').filter(|setting| !setting.trim().is_empty()) {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            spec.set(&key.trim().replace('-', "_"), value.trim())?;
        }
        Ok(spec)
    }

    pub fn default_of(entry: &'static Entry) -> Spec {
        Spec { entry, options: Options::defaults(entry.options) }
    }

    pub(crate) fn set(&mut self, option: &str, value: &str) -> Result<(), InputError> {
        self.options.set(option, value).map_err(|error| error.at(self.entry.name))
    }

    pub fn entry(&self) -> &'static Entry {
        self.entry
    }

    pub fn options(&self) -> &Options {
        &self.options
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.options.changed().join(",") {
            changed if changed.is_empty() => f.pad(self.entry.name),
            changed => f.pad(&format!("{}:{changed}", self.entry.name)),
        }
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl PartialEq for Spec {
    fn eq(&self, other: &Spec) -> bool {
        self.entry.name == other.entry.name && self.options.changed() == other.options.changed()
    }
}

impl Eq for Spec {}
