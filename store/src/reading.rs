//! Reading whole files, up to a limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use tavola_env::Error;

use crate::failure;

/// The bytes of a file. One of more than `most` bytes is refused, before it is read where its size is known.
pub fn read(path: &Path, most: u64) -> Result<Vec<u8>, Error> {
    let cannot = |error| failure("read", path, &error);
    let too_large = || Error::input(format!("{} has more than {most} bytes; is it the right file?", path.display()));
    let file = File::open(path).map_err(cannot)?;
    let size = file.metadata().map_err(cannot)?.len();
    if size > most {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(most + 1).read_to_end(&mut bytes).map_err(cannot)?;
    if bytes.len() as u64 > most { Err(too_large()) } else { Ok(bytes) }
}
