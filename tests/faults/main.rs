//! What `docs/formats.md` promises: no crash, full disk or damaged file loses a run, and no file is misread.
#![cfg(all(feature = "train", unix))]

mod comparisons;
mod crashes;
mod damage;
mod experiments;
mod folders;
mod formats;
mod lab;
mod model_files;
mod openings;
mod signals;
