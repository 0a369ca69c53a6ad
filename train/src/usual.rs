//! What the command and Python both do where the user has not said.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tavola_env::Error;

use crate::{Allowance, Request};

impl Request {
    /// From a spec, or else from a config file.
    pub fn named(what: &str) -> Result<Request, Error> {
        let path = Path::new(what);
        let is_config = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        match Request::of_spec(what) {
            Err(_) if is_config || path.is_file() => Request::of_file(path),
            request => Ok(request?),
        }
    }

    pub fn usual_folder(&self) -> PathBuf {
        Path::new("runs").join(self.rules().spec().entry().name)
    }
}

impl Allowance {
    /// Five minutes, if it has no limit.
    pub fn or_usual(self) -> Allowance {
        Allowance { time: self.time.or(self.games.is_none().then_some(Duration::from_secs(5 * 60))), ..self }
    }
}
