//! The page, and the two things that can answer it: the server behind `tavola serve`, and an engine in WebAssembly,
//! which exported pages and modules carry. This crate knows no game, and nothing of training.
//!
//! Neither keeps any games: each request carries its record, and the browser stores it.
//!
//! ```
//! let server = tavola_web::Server::bind("127.0.0.1:0".parse()?, tavola_web::Settings::default())?;
//! println!("http://{}", server.address());
//! std::thread::spawn(|| server.run());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answers;
mod cache;
pub mod engine;
pub mod limits;

#[cfg(not(target_family = "wasm"))]
pub mod export;
#[cfg(not(target_family = "wasm"))]
mod gallery;
#[cfg(not(target_family = "wasm"))]
mod server;

#[cfg(not(target_family = "wasm"))]
pub use server::{Server, Settings};

/// The page's files.
#[cfg(not(target_family = "wasm"))]
static PAGE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/page");
