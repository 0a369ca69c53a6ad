//! A config that names its game: the user's, or the one that a run stores.

use std::path::{Path, PathBuf};

use tavola_env::{Error, InputError, Rules};

use super::Config;
use super::layer::Layer;

#[derive(Clone, Debug)]
pub struct ConfigFile {
    text: String,
    /// For messages. A config that was given as text has none.
    path: Option<PathBuf>,
    pub rules: Rules,
}

impl ConfigFile {
    /// The most bytes that a config may have.
    pub const LARGEST: u64 = 1 << 20;

    pub fn read(path: &Path) -> Result<ConfigFile, Error> {
        let text = tavola_store::read_text(path, ConfigFile::LARGEST)?;
        let file = ConfigFile::parse(&text).map_err(|error| error.at(path.display()))?;
        Ok(ConfigFile { path: Some(path.into()), ..file })
    }

    pub fn parse(text: &str) -> Result<ConfigFile, InputError> {
        // Text copied from a web page has no-break spaces, which nobody can see.
        let text = text.replace('\u{a0}', " ");
        let rules = Layer::parse(&text)?.rules()?;
        Ok(ConfigFile { text, path: None, rules })
    }

    /// `base`, with the settings that this file names in place of its own.
    pub fn over(&self, base: &Config) -> Result<Config, InputError> {
        let config = Layer::parse(&self.text)?.over(base);
        config.map_err(|error| match &self.path {
            Some(path) => error.at(path.display()),
            None => error,
        })
    }
}
