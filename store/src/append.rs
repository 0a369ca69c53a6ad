//! Changes in place, to a file that another program may be following and, on Windows, keeping from being replaced.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use crate::Error;
use crate::faults::{Operation, before};
use crate::system::{patiently, sync_file};

/// Adds `bytes` to a file that exists, and syncs it. A crash or a full disk may leave only the first of them, so the
/// file's format must show where its whole records end.
pub fn append(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let attempt = || -> io::Result<()> {
        let mut file = open(path, File::options().append(true))?;
        file.write_all(bytes)?;
        sync_file(&file, path)
    };
    attempt().map_err(|error| Error::io("write", path, error))
}

/// Cuts a file that exists down to nothing, and syncs it.
pub fn empty(path: &Path) -> Result<(), Error> {
    let emptied = open(path, File::options().write(true).truncate(true)).and_then(|file| sync_file(&file, path));
    emptied.map_err(|error| Error::io("write", path, error))
}

fn open(path: &Path, options: &OpenOptions) -> io::Result<File> {
    let mut opened = None;
    patiently(|| {
        before(Operation::Write, path)?;
        opened = Some(options.open(path)?);
        Ok(())
    })?;
    Ok(opened.expect("the last attempt opened it"))
}
