//! A config that names its game: the user's, or the one that a run stores.

use std::path::{Path, PathBuf};

use tavola_env::{Error, InputError, Rules};

use super::Config;
use super::layer::Layer;

#[derive(Clone, Debug)]
pub struct ConfigFile {
    text: String,
    path: PathBuf,
    pub rules: Rules,
    pub version: u32,
}

impl ConfigFile {
    /// The most bytes that a config may have.
    pub const LARGEST: u64 = 1 << 20;

    pub fn read(path: &Path) -> Result<ConfigFile, Error> {
        Ok(ConfigFile::parse(&tavola_store::read_text(path, ConfigFile::LARGEST)?, path)?)
    }

    pub fn parse(text: &str, path: &Path) -> Result<ConfigFile, InputError> {
        // Text copied from a web page has no-break spaces, which nobody can see.
        let text = text.replace('\u{a0}', " ");
        let read = Layer::parse(&text).and_then(|layer| Ok((layer.rules()?, layer.version())));
        let (rules, version) = read.map_err(|error| error.at(path.display()))?;
        Ok(ConfigFile { text, path: path.into(), rules, version })
    }

    /// `base`, with the settings that this file names in place of its own.
    pub fn over(&self, base: &Config) -> Result<Config, InputError> {
        let config = Layer::parse(&self.text)?.over(base).and_then(|config| config.with_whole_specs(&self.rules));
        config.map_err(|error| error.at(self.path.display()))
    }
}
