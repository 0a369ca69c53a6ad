//! Reading whole files, up to a limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::Error;

/// The bytes of a file. One of more than `limit` bytes is refused, before it is read where its size is known.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let cannot_read = |cause| Error::io("read", path, cause);
    let too_large = || Error::TooLarge { path: path.into(), limit };
    let file = File::open(path).map_err(cannot_read)?;
    let size = file.metadata().map_err(cannot_read)?.len();
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(cannot_read)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}
