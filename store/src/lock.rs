//! One process at a time in a folder.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::Error;
use crate::system::is_unsupported;

/// Held until it is dropped or the process dies: the operating system keeps it, not the file's presence.
#[derive(Debug)]
pub struct Lock {
    file: File,
}

impl Lock {
    pub const FILE: &str = ".lock";

    /// Also clears what an earlier holder left half written. A file system that has no locks keeps nobody out.
    pub fn take(folder: &Path) -> Result<Lock, Error> {
        Lock::take_with(folder, File::try_lock)
    }

    fn take_with(folder: &Path, try_lock: impl FnOnce(&File) -> Result<(), TryLockError>) -> Result<Lock, Error> {
        let path = folder.join(Lock::FILE);
        // Windows cannot lock a file that is opened only to append.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(|error| Error::io("write", &path, error))?;
        match try_lock(&file) {
            Ok(()) => {}
            Err(TryLockError::Error(error)) if is_unsupported(&error) => {}
            Err(TryLockError::Error(error)) => return Err(Error::io("lock", &path, error)),
            Err(TryLockError::WouldBlock) => return Err(Error::Locked { folder: folder.into() }),
        }
        crate::remove_partials(folder)?;
        Ok(Lock { file })
    }
}

impl Drop for Lock {
    /// Closing the file would not do, while a child that was forked meanwhile has a copy of it.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_free_once_its_lock_is_dropped_though_a_copy_of_the_file_is_open() {
        let folder = tempfile::tempdir().unwrap();
        let lock = Lock::take(folder.path()).unwrap();
        let _inherited = lock.file.try_clone().unwrap();
        assert!(Lock::take(folder.path()).is_err());
        drop(lock);
        Lock::take(folder.path()).unwrap();
    }

    #[test]
    fn the_file_is_open_for_reading_which_lets_windows_lock_it() {
        let folder = tempfile::tempdir().unwrap();
        let lock = Lock::take(folder.path()).unwrap();
        std::io::read_to_string(&lock.file).unwrap();
    }

    #[cfg(unix)]
    #[test]
    fn a_file_system_without_locks_can_be_used_but_one_that_fails_cannot() {
        use rustix::io::Errno;
        let folder = tempfile::tempdir().unwrap();
        let take = |errno: Errno| Lock::take_with(folder.path(), |_| Err(TryLockError::Error(errno.into())));
        for errno in [Errno::NOLCK, Errno::NOSYS, Errno::NOTSUP, Errno::INVAL] {
            take(errno).unwrap();
        }
        assert!(take(Errno::IO).is_err());
    }
}
