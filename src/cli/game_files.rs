//! The files in which `match` and `ladder` hand over their games.

use std::path::{Path, PathBuf};

use clap::Args;
use tavola_arena::{GameRecord, report};
use tavola_env::{Error, InputError};

#[derive(Args)]
pub struct GameFiles {
    /// Write every game to this file as a record, one on each line
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    records: Option<PathBuf>,
    /// Write every game to this file as PGN, for rating programs such as Ordo
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    pgn: Option<PathBuf>,
}

impl GameFiles {
    pub fn are_wanted(&self) -> bool {
        self.records.is_some() || self.pgn.is_some()
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.records.iter().chain(&self.pgn).cloned().collect()
    }

    pub fn write(&self, games: &[GameRecord]) -> Result<(), Error> {
        let write = |path: &Option<PathBuf>, text: fn(&GameRecord) -> String| match path {
            Some(path) => Ok(tavola_store::write(path, games.iter().map(text).collect::<String>().as_bytes())?),
            None => Ok(()),
        };
        write(&self.records, GameRecord::line).and(write(&self.pgn, report::pgn))
    }
}

/// A path that leads nowhere is refused before the games are played, not after.
pub fn file_to_write(text: &str) -> Result<PathBuf, InputError> {
    let path = Path::new(text);
    if path.file_name().is_none() || text.ends_with('/') || (path.exists() && !path.is_file()) {
        return Err(InputError::new("this is no ordinary file; give the name of a file to write"));
    }
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(InputError::new(format!("there is no folder {}; make it first", folder.display()))),
        None => Ok(path.into()),
    }
}
