//! How Tavola touches the disk: writes that survive a crash, reads with a limit, and locks. It knows no game
//! and no format.
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("note.txt");
//! tavola_store::write(&path, b"whole or not at all")?;
//! assert_eq!(tavola_store::read(&path, 1024)?, b"whole or not at all");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod append;
mod durable;
mod error;
pub mod faults;
mod lock;
mod reading;
mod system;
mod text;

pub use append::{append, empty};
pub use durable::{
    create_folder, discard, is_partial, names, remove, remove_partials, set_aside, set_aside_in, supersede,
    supersede_in, target_of, unused_name, write, write_via,
};
pub use error::Error;
pub use lock::Lock;
pub use reading::read;
pub use text::{Lines, decode, open, read_text};
