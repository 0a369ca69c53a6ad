//! Changes to files that a crash leaves either done or not done.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tavola_env::Error;

use crate::faults::{Operation, before};

/// A file that is still being written has nothing of its final name, since TensorBoard reads whatever has `tfevents` in
/// it. The dot makes other tools pass over it.
const PARTIAL: [&str; 2] = [".tavola-", ".partial"];

/// Whether a file of this name is still being written, or was when its process died.
pub fn is_partial(name: &str) -> bool {
    name.starts_with(PARTIAL[0]) && name.ends_with(PARTIAL[1])
}

/// Replaces `path` with `bytes`: they are written beside it, synced, and renamed into place. Of several writers at
/// once, the last to finish wins whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let cannot = |error| failure("write", path, &error);
    let (partial, mut file) = create_partial(path).map_err(cannot)?;
    let attempt = (|| {
        before(Operation::Write, path)?;
        file.write_all(bytes)?;
        before(Operation::Sync, path)?;
        file.sync_all()?;
        drop(file);
        rename(&partial, path)
    })();
    if attempt.is_err() {
        // The first error is the one to report, and a leftover is harmless.
        let _ = remove(&partial);
    }
    attempt.map_err(cannot)
}

fn create_partial(path: &Path) -> io::Result<(PathBuf, File)> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    before(Operation::Create, path)?;
    loop {
        let (process, count) = (std::process::id(), COUNT.fetch_add(1, Relaxed));
        let partial = path.with_file_name(format!("{}{process}-{count}{}", PARTIAL[0], PARTIAL[1]));
        match File::create_new(&partial) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            file => return Ok((partial, file?)),
        }
    }
}

/// Makes a folder, and those above it that are missing.
pub fn create_folder(path: &Path) -> Result<(), Error> {
    let missing = path.ancestors().take_while(|folder| !folder.as_os_str().is_empty() && !folder.is_dir());
    let missing: Vec<&Path> = missing.collect();
    let create = |folder: &Path| {
        before(Operation::CreateFolder, folder)?;
        fs::create_dir_all(folder)?;
        sync_folder_of(folder)
    };
    missing.into_iter().rev().try_for_each(create).map_err(|error| failure("create", path, &error))
}

/// Removes a file, if it is there.
pub fn remove(path: &Path) -> Result<(), Error> {
    match before(Operation::Remove, path).and_then(|()| fs::remove_file(path)) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(failure("remove", path, &error)),
        _ => Ok(()),
    }
}

/// The names in a folder, in order.
pub fn names(folder: &Path) -> Result<Vec<String>, Error> {
    let list = || -> io::Result<Vec<String>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    };
    let mut names = list().map_err(|error| failure("read", folder, &error))?;
    names.sort();
    Ok(names)
}

/// Removes what a crash left half written. The caller must hold the lock that covers this folder.
pub fn remove_partials(folder: &Path) -> Result<(), Error> {
    names(folder)?.iter().filter(|name| is_partial(name)).try_for_each(|name| remove(&folder.join(name)))
}

/// Renames a damaged file so that nothing reads or replaces it, and gives its new path.
pub fn set_aside(path: &Path) -> Result<PathBuf, Error> {
    move_aside(path, "damaged")
}

/// The same for a file that is sound, and whose place another will take.
pub fn supersede(path: &Path) -> Result<PathBuf, Error> {
    move_aside(path, "superseded")
}

fn move_aside(path: &Path, reason: &str) -> Result<PathBuf, Error> {
    let aside = unused_name(path, reason);
    rename(path, &aside).map_err(|error| failure("set aside", path, &error))?;
    Ok(aside)
}

/// Where a copy of a file may be kept for this reason.
pub fn unused_name(path: &Path, reason: &str) -> PathBuf {
    let named = |number: u64| {
        // pandas and pyarrow pass over names that start with an underscore.
        let mut name = std::ffi::OsString::from("_");
        name.push(path.file_name().unwrap_or_default());
        name.push(format!(".{reason}-{number}"));
        path.with_file_name(name)
    };
    (1..).map(named).find(|name| !name.exists()).expect("a folder cannot hold every name")
}

/// The error for a failed operation on a file, with the fix where one is known.
pub fn failure(verb: &str, path: &Path, error: &io::Error) -> Error {
    use ErrorKind::*;
    let is_bad_path = matches!(error.kind(), NotFound | NotADirectory | IsADirectory | AlreadyExists | InvalidFilename);
    let fix = match error.kind() {
        StorageFull | QuotaExceeded => "; free some space and run the command again",
        PermissionDenied | ReadOnlyFilesystem => "; choose a place that you may use",
        _ if is_bad_path => "; check the path",
        _ => "",
    };
    let message = format!("cannot {verb} {}: {error}{fix}", path.display());
    if is_bad_path { Error::input(message) } else { Error::Failure(message) }
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    before(Operation::Rename, to)?;
    fs::rename(from, to)?;
    sync_folder_of(to)
}

/// A rename lasts only once its folder is synced. Only Unix can open a folder for that, and some network and shared
/// file systems refuse.
fn sync_folder_of(path: &Path) -> io::Result<()> {
    before(Operation::SyncFolder, path)?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    match if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) } {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        synced => synced,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;
    use crate::faults::{Operation::*, inject};

    /// What survives a power cut depends on this order.
    #[test]
    fn data_is_synced_before_its_rename_and_each_folder_after_it_changes() {
        let (root, (log, logged)) = (tempfile::tempdir().unwrap(), channel());
        let folder = root.path().join("runs/hex");
        let hook = move |operation, _: &Path| log.send(operation).map_err(io::Error::other);
        inject(hook, || create_folder(&folder).and_then(|()| write(&folder.join("a"), b"a"))).unwrap();
        let expected = [CreateFolder, SyncFolder, CreateFolder, SyncFolder, Create, Write, Sync, Rename, SyncFolder];
        assert_eq!(logged.iter().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_write_in_the_middle_of_another_does_not_mix_with_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table");
        let rival = |operation, path: &Path| {
            if operation == Sync {
                std::thread::scope(|scope| scope.spawn(|| write(path, b"the rival's")).join()).unwrap().unwrap();
            }
            Ok(())
        };
        inject(rival, || write(&path, b"ours")).unwrap();
        assert_eq!((fs::read(&path).unwrap(), names(folder.path()).unwrap().len()), (b"ours".into(), 1));
    }
}
