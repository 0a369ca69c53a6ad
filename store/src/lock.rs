//! One process at a time in a folder.

use std::fs::{File, TryLockError};
use std::path::Path;

use tavola_env::Error;

use crate::failure;

/// Held until it is dropped or the process dies: the operating system keeps it, not the file's presence.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Lock {
    pub const FILE: &str = ".lock";

    pub fn take(folder: &Path) -> Result<Lock, Error> {
        let path = folder.join(Lock::FILE);
        let file = File::options().create(true).append(true).open(&path).map_err(|e| failure("write", &path, &e))?;
        match file.try_lock() {
            Ok(()) => Ok(Lock { _file: file }),
            Err(TryLockError::WouldBlock) => Err(Error::input(format!(
                "{} is in use by another process; wait for it to end, or choose another folder",
                folder.display()
            ))),
            Err(TryLockError::Error(error)) => Err(failure("lock", &path, &error)),
        }
    }
}
