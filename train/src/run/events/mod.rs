//! Metrics for TensorBoard, in one file that grows.
//!
//! TensorBoard's loaders decide the rules here. They keep every file open, and read each byte and each name only once,
//! so a file is never cut short and written to again: its sound points move to a new one. The Python loader reads files
//! in the order of their names, and stops for good if the one that it is at is removed, so that one is only emptied.

mod proto;
mod records;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tavola_env::Error;

use super::LARGEST;
use proto::{Event, Scalar, SessionLog, Summary};

/// TensorBoard reads the files whose names hold `tfevents`.
const PREFIX: &str = "events.out.tfevents.";
/// How many emptied files stay, for a TensorBoard that has not yet moved on from them.
const EMPTIED: usize = 2;

/// A run's curves. Their step is its number of games, and each has at most one point at a step.
pub struct Curves {
    folder: PathBuf,
    /// Of the files, in rising order. The last one holds the curves.
    numbers: Vec<u64>,
    /// The newest step of each tag.
    ends: HashMap<String, i64>,
}

impl Curves {
    /// Takes up the curves of a run that has so many games. Later points, and what a fault has left, are dropped.
    pub(super) fn open(folder: PathBuf, games: u64) -> Result<Curves, Error> {
        let mut numbers: Vec<u64> = tavola_store::names(&folder)?.iter().filter_map(|name| number_of(name)).collect();
        numbers.sort_unstable();
        let mut curves = Curves { folder, numbers, ends: HashMap::new() };

        let mut points = Vec::new();
        let mut must_move = false;
        for number in curves.numbers.clone() {
            let bytes = tavola_store::read(&curves.file(number), LARGEST)?;
            let is_last = curves.numbers.last() == Some(&number);
            must_move |= if is_last { bytes.is_empty() } else { !bytes.is_empty() };
            for event in records::decode(&bytes) {
                match event {
                    // A crash came before the earlier files were emptied, and this one repeats them.
                    Some(event) if event.session_log.is_some() => {
                        points.clear();
                        curves.ends.clear();
                    }
                    Some(event) if event.summary.is_none() => {}
                    Some(event) if event.step <= games as i64 => {
                        points.extend(records::encode(&event));
                        curves.note(&event);
                    }
                    _ => must_move = true,
                }
            }
        }
        if must_move {
            curves.move_to_new_file(&points)?;
        }
        Ok(curves)
    }

    /// Whether any curve has a point at this number of games.
    pub fn reach(&self, games: u64) -> bool {
        self.ends.values().any(|&end| end == games as i64)
    }

    /// Adds a point to each of these curves that has none at this number of games. They are one record, so a crash
    /// leaves all of them or none.
    pub fn add(&mut self, games: u64, scalars: impl Iterator<Item = (&'static str, f64)>) -> Result<(), Error> {
        let step = games as i64;
        let new = scalars.filter(|(tag, _)| self.ends.get(*tag) != Some(&step));
        let values: Vec<_> =
            new.map(|(tag, value)| Scalar { tag: tag.into(), simple_value: Some(value as f32) }).collect();
        if values.is_empty() {
            return Ok(());
        }
        let wall_time = since_epoch().as_secs_f64();
        let event = Event { wall_time, step, summary: Some(Summary { values }), ..Event::default() };
        let record = records::encode(&event);
        match self.numbers.last().map(|&number| self.file(number)).filter(|path| path.exists()) {
            Some(path) => tavola_store::append(&path, &record)?,
            None => self.move_to_new_file(&record)?,
        }
        self.note(&event);
        Ok(())
    }

    fn note(&mut self, event: &Event) {
        for value in event.summary.iter().flat_map(|summary| &summary.values) {
            self.ends.insert(value.tag.clone(), event.step);
        }
    }

    fn move_to_new_file(&mut self, points: &[u8]) -> Result<(), Error> {
        // By the clock, a name is new even where a run has been removed and begun again.
        let after_last = self.numbers.last().map_or(0, |last| last + 1);
        let number = after_last.max(since_epoch().as_millis() as u64);
        tavola_store::write(&self.file(number), &[&header(points), points].concat())?;

        let spare = self.numbers.len().saturating_sub(EMPTIED);
        for &old in &self.numbers[..spare] {
            tavola_store::remove(&self.file(old))?;
        }
        self.numbers.drain(..spare);
        for &old in &self.numbers {
            tavola_store::empty(&self.file(old))?;
        }
        self.numbers.push(number);
        Ok(())
    }

    fn file(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{PREFIX}{number:06}"))
    }
}

/// Other programs' event files have a host's name after the number, and are left alone.
fn number_of(name: &str) -> Option<u64> {
    let digits = name.strip_prefix(PREFIX)?;
    digits.parse().ok().filter(|&number| number < u64::MAX / 2 && format!("{number:06}") == digits)
}

/// What stands before a file's points. A session that starts at step 0 makes the Python loaders forget the earlier
/// files; one of them passes over the first start that it sees. The Rust loader forgets when a curve's step goes back.
fn header(points: &[u8]) -> Vec<u8> {
    // TensorBoard takes the first event's time for that of the run's start.
    let first = records::decode(points).flatten().next();
    let wall_time = first.map_or_else(|| since_epoch().as_secs_f64(), |first| first.wall_time);
    let version = Event { wall_time, file_version: Some("brain.Event:2".into()), ..Event::default() };
    let start = Event { wall_time, session_log: Some(SessionLog::START), ..Event::default() };
    [&version, &start, &start].map(records::encode).concat()
}

fn since_epoch() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}
