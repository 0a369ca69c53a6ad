//! Where systems differ: Windows lets a reader hold a file, and network shares may have no syncs or locks.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

#[cfg(unix)]
use rustix::io::Errno;

use crate::faults::{Operation, before};

/// The waits double from a millisecond, so that these come to two seconds.
const RETRIES: u32 = 11;

/// Runs a remove or a rename, again and again for a short while if another program holds the file.
pub fn patiently(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for retry in 0..RETRIES {
        match attempt() {
            Err(error) if is_held(&error) => std::thread::sleep(Duration::from_millis(1 << retry)),
            result => return result,
        }
    }
    attempt()
}

/// Whether a reader or a virus scanner may be the cause. Unix sees the same on a folder that Windows shares.
pub fn is_held(error: &io::Error) -> bool {
    // ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION, ERROR_DELETE_PENDING and ERROR_USER_MAPPED_FILE have no kind.
    let has_code = cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33 | 303 | 1224));
    has_code || matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
}

/// Whether the file system has no such operation, as against having tried it and failed.
pub fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    let has_code = matches!(Errno::from_io_error(error), Some(Errno::NOTSUP | Errno::NOTTY | Errno::NOLCK));
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED
    #[cfg(not(unix))]
    let has_code = matches!(error.raw_os_error(), Some(1 | 50));
    has_code || matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
}

/// Syncs, as far as the file system can, the file that will become `path`.
pub fn sync_file(file: &File, path: &Path) -> io::Result<()> {
    as_far_as_supported(file, before(Operation::Sync, path).and_then(|()| file.sync_all()))
}

/// A rename lasts only once its folder is synced. Only Unix can open a folder for that, and only one that may be read.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    let allowed = before(Operation::SyncFolder, path);
    if !cfg!(unix) {
        return allowed;
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    match File::open(folder) {
        Ok(folder) => as_far_as_supported(&folder, allowed.and_then(|()| folder.sync_all())),
        Err(error) if error.kind() == ErrorKind::PermissionDenied => allowed,
        Err(error) => Err(error),
    }
}

/// Takes the result of `sync_all`, and tries a lesser sync if that one was refused.
fn as_far_as_supported(file: &File, synced: io::Result<()>) -> io::Result<()> {
    match synced.or_else(|error| if is_unsupported(&error) { plain_sync(file) } else { Err(error) }) {
        Err(error) if is_unsupported(&error) => Ok(()),
        synced => synced,
    }
}

/// On macOS `sync_all` is `F_FULLFSYNC`, which shares refuse though they take `fsync`.
#[cfg(unix)]
fn plain_sync(file: &File) -> io::Result<()> {
    Ok(rustix::fs::fsync(file)?)
}

#[cfg(not(unix))]
fn plain_sync(_: &File) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}
