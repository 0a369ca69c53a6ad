//! Changes to files that a crash leaves either done or not done.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tavola_env::Error;

/// The ending of a file that is still being written. Its name also starts with a dot, so that tools pass over it.
pub const PARTIAL: &str = ".partial";

/// Replaces `path` with `bytes`: they are written beside it, synced, and renamed into place.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let partial = sibling(path, ".", PARTIAL);
    let attempt = || {
        let mut file = File::create(&partial)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&partial, path)?;
        sync_folder_of(path)
    };
    attempt().map_err(|error| {
        // The first error is the one to report, and a leftover is harmless.
        let _ = fs::remove_file(&partial);
        failure("write", path, &error)
    })
}

pub fn create_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).and_then(|()| sync_folder_of(path)).map_err(|error| failure("create", path, &error))
}

/// Removes a file, if it is there.
pub fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(failure("remove", path, &error)),
        _ => Ok(()),
    }
}

/// Renames a damaged file so that nothing reads or replaces it, and gives its new path.
pub fn set_aside(path: &Path) -> Result<PathBuf, Error> {
    // pandas and pyarrow pass over names that start with an underscore.
    let mut names = (1u64..).map(|number| sibling(path, "_", &format!(".damaged-{number}")));
    let aside = names.find(|name| !name.exists()).expect("a folder cannot hold every name");
    fs::rename(path, &aside).and_then(|()| sync_folder_of(path)).map_err(|error| failure("set aside", path, &error))?;
    Ok(aside)
}

/// The error for a failed operation on a file, with the fix where one is known.
pub fn failure(verb: &str, path: &Path, error: &io::Error) -> Error {
    let fix = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "; free some space and run the command again",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "; choose a place that you may use",
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => "; check the path",
        _ => "",
    };
    let message = format!("cannot {verb} {}: {error}{fix}", path.display());
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => Error::input(message),
        _ => Error::Failure(message),
    }
}

fn sibling(path: &Path, prefix: &str, suffix: &str) -> PathBuf {
    let mut name = std::ffi::OsString::from(prefix);
    name.push(path.file_name().unwrap_or_default());
    name.push(suffix);
    path.with_file_name(name)
}

/// A rename lasts only once its folder is synced. Only Unix can open a folder for that.
fn sync_folder_of(path: &Path) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
