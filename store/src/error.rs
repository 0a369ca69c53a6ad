//! What can go wrong with a file. Each message gives the fix, where one is known.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::Lines;
use crate::system::is_held;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {verb} {path}: {cause}{}", fix(.cause))]
    Io { verb: &'static str, path: PathBuf, cause: io::Error },
    #[error("{path} has more than {limit} bytes; is it the right file?")]
    TooLarge { path: PathBuf, limit: u64 },
    #[error("{path}, line {line}: the line is longer than {} MiB; is it the right file?", Lines::LONGEST >> 20)]
    LineTooLong { path: PathBuf, line: u64 },
    #[error("{folder} is in use by another process; wait for it to end, or choose another folder")]
    Locked { folder: PathBuf },
}

impl Error {
    pub fn io(verb: &'static str, path: &Path, cause: io::Error) -> Error {
        Error::Io { verb, path: path.into(), cause }
    }

    /// Whether another program, such as a reader or a virus scanner, may be holding the file.
    pub fn is_held(&self) -> bool {
        matches!(self, Error::Io { cause, .. } if is_held(cause))
    }

    /// Whether the user named the wrong file or folder, as against a failure such as a full disk.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Error::Io { cause, .. } => is_bad_path(cause),
            Error::TooLarge { .. } | Error::LineTooLong { .. } | Error::Locked { .. } => true,
        }
    }
}

fn is_bad_path(cause: &io::Error) -> bool {
    use ErrorKind::*;
    matches!(cause.kind(), NotFound | NotADirectory | IsADirectory | AlreadyExists | InvalidFilename)
}

fn fix(cause: &io::Error) -> &'static str {
    use ErrorKind::*;
    match cause.kind() {
        StorageFull | QuotaExceeded => "; free some space and run the command again",
        PermissionDenied if cfg!(windows) => "; close any program that has it open, or choose a place that you may use",
        PermissionDenied | ReadOnlyFilesystem => "; choose a place that you may use",
        _ if is_held(cause) => "; close the program that has it open",
        _ if is_bad_path(cause) => "; check the path",
        _ => "",
    }
}
