//! Changes to files that a crash leaves either done or not done.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Error;
use crate::faults::{Operation, before};
use crate::system::{patiently, sync_file, sync_folder_of};

/// A file that is still being written has nothing of its final name, since TensorBoard reads whatever has `tfevents` in
/// it. The dot makes pandas and pyarrow pass over it.
const PARTIAL: [&str; 2] = [".tavola-", ".partial"];
/// As many as Windows follows, which is more than Linux or macOS does.
const MOST_LINKS: usize = 63;

/// Whether a file of this name is still being written, or was when its process died.
pub fn is_partial(name: &str) -> bool {
    name.starts_with(PARTIAL[0]) && name.ends_with(PARTIAL[1])
}

/// Replaces `path` with `bytes`: they are written beside it, synced, and renamed into place. Of several writers at
/// once, the last to finish wins whole. If `path` is a symbolic link, the link stays and its target is replaced.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let written = target_of(path).and_then(|target| replace(folder_of(&target), &target, bytes));
    written.map_err(|error| Error::io("write", path, error))
}

/// Like [`write`], for a folder that must hold nothing but whole files, since some programs read all that is in it.
/// The bytes are first written in `staging`, unless that is on another file system.
pub fn write_via(staging: &Path, path: &Path, bytes: &[u8]) -> Result<(), Error> {
    match target_of(path).and_then(|target| replace(staging, &target, bytes)) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => write(path, bytes),
        written => written.map_err(|error| Error::io("write", path, error)),
    }
}

/// The file that `path` leads to, which need not exist.
pub fn target_of(path: &Path) -> io::Result<PathBuf> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        // A rename would put a plain file in the place of a device or a pipe.
        Ok(found) if !found.is_file() => {
            return Err(io::Error::new(ErrorKind::InvalidFilename, "it is not an ordinary file"));
        }
        // A link that the system refuses to follow is not followed here either.
        Err(error) if error.kind() == ErrorKind::PermissionDenied && path.is_symlink() => return Err(error),
        _ => {}
    }
    let mut target = path.to_path_buf();
    for _ in 0..=MOST_LINKS {
        if !target.is_symlink() {
            return Ok(target);
        }
        target = folder_of(&target).join(fs::read_link(&target)?);
    }
    Err(io::Error::new(ErrorKind::InvalidFilename, "its symbolic links never reach a file"))
}

fn replace(staging: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    before(Operation::Create, path)?;
    let (partial, mut file) = create_partial(staging)?;
    let attempt = (|| {
        before(Operation::Write, path)?;
        file.write_all(bytes)?;
        sync_file(&file, path)?;
        drop(file);
        rename(&partial, path)
    })();
    if attempt.is_err() {
        discard(&partial);
    }
    attempt
}

fn create_partial(folder: &Path) -> io::Result<(PathBuf, File)> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let process = std::process::id();
    loop {
        let count = COUNT.fetch_add(1, Relaxed);
        let partial = folder.join(format!("{}{process}-{count}{}", PARTIAL[0], PARTIAL[1]));
        match File::create_new(&partial) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            file => return Ok((partial, file?)),
        }
    }
}

/// It is empty for a bare name.
fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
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
    missing.into_iter().rev().try_for_each(create).map_err(|error| Error::io("create", path, error))
}

/// Removes a file, if it is there.
pub fn remove(path: &Path) -> Result<(), Error> {
    match patiently(|| remove_now(path)) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::io("remove", path, error)),
        _ => Ok(()),
    }
}

/// Tries once to remove a file that does no harm by staying. A reader may hold it for hours, so nothing waits.
pub fn discard(path: &Path) {
    let _ = remove_now(path);
}

fn remove_now(path: &Path) -> io::Result<()> {
    before(Operation::Remove, path)?;
    fs::remove_file(path)
}

/// The names in a folder, in order.
pub fn names(folder: &Path) -> Result<Vec<String>, Error> {
    let list = || -> io::Result<Vec<String>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    };
    let mut names = list().map_err(|error| Error::io("read", folder, error))?;
    names.sort();
    Ok(names)
}

/// Removes what a crash left half written. The caller must hold the lock that covers this folder.
pub fn remove_partials(folder: &Path) -> Result<(), Error> {
    names(folder)?.iter().filter(|name| is_partial(name)).for_each(|name| discard(&folder.join(name)));
    Ok(())
}

/// Renames a damaged file so that nothing reads or replaces it, and gives its new path.
pub fn set_aside(path: &Path) -> Result<PathBuf, Error> {
    set_aside_in(folder_of(path), path)
}

/// The same for a file that is sound, and whose place another will take.
pub fn supersede(path: &Path) -> Result<PathBuf, Error> {
    supersede_in(folder_of(path), path)
}

/// Like [`set_aside`], and moves the file to `folder`, unless that is on another file system.
pub fn set_aside_in(folder: &Path, path: &Path) -> Result<PathBuf, Error> {
    move_aside(folder, path, "damaged")
}

/// Like [`supersede`], and moves the file to `folder`, unless that is on another file system.
pub fn supersede_in(folder: &Path, path: &Path) -> Result<PathBuf, Error> {
    move_aside(folder, path, "superseded")
}

fn move_aside(folder: &Path, path: &Path, reason: &str) -> Result<PathBuf, Error> {
    let move_to = |folder: &Path| {
        let aside = unused_name(&folder.join(path.file_name().unwrap_or_default()), reason);
        rename(path, &aside).map(|()| aside)
    };
    let moved = match move_to(folder) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => move_to(folder_of(path)),
        moved => moved,
    };
    moved.map_err(|error| Error::io("set aside", path, error))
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
    (1..).map(named).find(|name| name.symlink_metadata().is_err()).expect("a folder cannot hold every name")
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| {
        before(Operation::Rename, to)?;
        fs::rename(from, to)
    })?;
    sync_folder_of(to)
}

#[cfg(test)]
mod tests;
