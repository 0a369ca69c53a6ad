//! Metrics for TensorBoard.
//!
//! tensorboard-rs's own writer appends from a thread that panics on a full disk, so this encodes with its parts, and
//! each checkpoint's events become one whole file.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use protobuf::Message;
use tavola_env::Error;
use tensorboard_proto::event::Event;
use tensorboard_rs::record_writer::RecordWriter;
use tensorboard_rs::summary::scalar;

/// Writes these figures, with the run's number of games as their step.
pub fn write(path: &Path, games: u64, scalars: impl Iterator<Item = (&'static str, f64)>) -> Result<(), Error> {
    let mut blank = Event::new();
    blank.set_wall_time(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64());
    let mut opening = blank.clone();
    opening.set_file_version("brain.Event:2".into());
    let figures = scalars.map(|(tag, value)| {
        let mut event = blank.clone();
        event.set_step(games as i64);
        event.set_summary(scalar(tag, value as f32));
        event
    });

    let mut bytes = Vec::new();
    let mut records = RecordWriter::new(&mut bytes);
    for event in std::iter::once(opening).chain(figures) {
        records
            .write(&event.write_to_bytes().expect("an event has no required field"))
            .expect("memory takes any write");
    }
    tavola_store::write(path, &bytes)
}
