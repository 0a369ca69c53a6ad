//! Training by self-play.

use tavola_env::Error;
use tavola_train::{Report, Request, Summary, TrainOptions};

use super::{Event, Monitor, on_threads};

/// Trains an agent for a spec, or as a config file says; or goes on with the run in a folder.
pub fn train(what: &str, options: &TrainOptions, monitor: Monitor) -> Result<Summary, Error> {
    let request = Request::new(what, options)?;
    let report = |report| {
        (monitor.on_event)(match report {
            Report::Notice(notice) => Event::Notice(notice),
            Report::Round { elapsed, games } => Event::Round { elapsed, games },
            Report::Checkpoint(checkpoint) => Event::Checkpoint(checkpoint),
        });
    };
    on_threads(options.threads, || tavola_train::train(&request, monitor.stop, &report))
}
