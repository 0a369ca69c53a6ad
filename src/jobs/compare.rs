//! Variants of the training settings, side by side.

use tavola_env::Error;
use tavola_train::{CompareOptions, Experiment, Findings, News};

use super::{Event, Monitor, on_threads};

/// Trains each variant of the settings of a spec or a config file for equal time, from several seeds, and rates the
/// runs at equal thinking time. A variant is `default` or `KEY=VALUE,…`. The same call again goes on where it stopped.
pub fn compare(
    what: &str,
    variants: &[impl AsRef<str>],
    options: &CompareOptions,
    monitor: Monitor,
) -> Result<Findings, Error> {
    let experiment = Experiment::new(what, variants, options)?;
    let tell = |news: News| match news {
        News::Notice(notice) => (monitor.on_event)(Event::Notice(notice)),
        News::Training { variant, seed, left } => {
            let minutes = left.as_secs_f64() / 60.0;
            let line = format_args!("{minutes:.1} minutes of training left; now {variant}, seed {seed}");
            (monitor.on_event)(Event::Progress(&line));
        }
        News::Rating { games, wanted } => {
            (monitor.on_event)(Event::Progress(&format_args!("{games} of {} games played", wanted.max(games))));
        }
    };
    on_threads(options.threads, || experiment.run(monitor.stop, &tell))
}
