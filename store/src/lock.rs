//! One process at a time in a folder.

use std::fs::{File, TryLockError};
use std::path::Path;

use tavola_env::Error;

use crate::failure;

/// Held until it is dropped or the process dies: the operating system keeps it, not the file's presence.
#[derive(Debug)]
pub struct Lock {
    file: File,
}

impl Lock {
    pub const FILE: &str = ".lock";

    /// Also clears what an earlier holder left half written.
    pub fn take(folder: &Path) -> Result<Lock, Error> {
        let path = folder.join(Lock::FILE);
        let file = File::options().create(true).append(true).open(&path).map_err(|e| failure("write", &path, &e))?;
        match file.try_lock() {
            Ok(()) => crate::remove_partials(folder).map(|()| Lock { file }),
            Err(TryLockError::WouldBlock) => Err(Error::input(format!(
                "{} is in use by another process; wait for it to end, or choose another folder",
                folder.display()
            ))),
            Err(TryLockError::Error(error)) => Err(failure("lock", &path, &error)),
        }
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
}
