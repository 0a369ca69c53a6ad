//! A run's model at a given age, kept in a file of its own, since the run prunes its checkpoints.

use std::path::Path;
use std::time::Duration;

use tavola_arena::{RunFolder, Stop};
use tavola_env::Error;
use tavola_models::Model;

use crate::strength::checkpoint_near;
use crate::trainer::train_to_age;
use crate::{Report, Request};

/// Whether the file is there. One that is damaged is set aside.
pub fn is_kept(file: &Path, notify: &dyn Fn(String)) -> Result<bool, Error> {
    if file.exists() && Model::is_damaged(&tavola_store::read(file, 1 << 30)?) {
        set_aside(file, notify)?;
    }
    Ok(file.exists())
}

/// Trains the run until it has this age, and writes the file, unless it is told to stop.
pub fn reach(
    request: &Request,
    age: Duration,
    file: &Path,
    stop: Stop,
    report: &(dyn Fn(Report) + Sync),
) -> Result<(), Error> {
    train_to_age(request, age, stop, report)?;
    if stop() {
        return Ok(());
    }
    // That is the newest, unless the run is further on.
    let files = RunFolder::new(&request.folder).checkpoint_models()?;
    let model = checkpoint_near(&files, &request.rules, age.as_secs_f64()).map(|(_, model)| model);
    let model = model.ok_or_else(|| Error::Failure(format!("{} has no checkpoint", request.folder.display())))?;
    Ok(tavola_store::write(file, &model.to_bytes())?)
}

pub fn set_aside(damaged: &Path, notify: &dyn Fn(String)) -> Result<(), Error> {
    let aside = tavola_store::set_aside(damaged)?;
    notify(format!("{} is damaged. It is set aside as {}, and made anew.", damaged.display(), aside.display()));
    Ok(())
}

/// A name for a folder: the start of `name` in characters that every system takes, and a checksum of `identity`.
pub fn folder_name(name: &str, identity: &str) -> String {
    const LONGEST: usize = 60;
    let safe = |c: char| if c.is_ascii_alphanumeric() || matches!(c, '.' | '_') { c } else { '-' };
    let name: String = name.to_lowercase().chars().map(safe).take(LONGEST).collect();
    format!("{name}-{:08x}", crc32fast::hash(identity.as_bytes()))
}
