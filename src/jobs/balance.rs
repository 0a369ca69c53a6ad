//! How fair rules are under strong play.

use tavola_env::{Error, Record};
use tavola_train::{Balance, BalanceNews, BalanceOptions};

use super::{Event, Monitor, on_threads, tables};

/// For each record's game, from where the record ends: trains an agent, and plays it against itself as it gets stronger.
/// Where the solver reaches, the score is exact. The same call again, or one with more time, goes on with that training.
pub fn balance(starts: &[Record], options: &BalanceOptions, monitor: Monitor) -> Result<Balance, Error> {
    let tell = |news: BalanceNews| {
        (monitor.on_event)(match news {
            BalanceNews::Notice(notice) => Event::Notice(notice),
            BalanceNews::Progress(line) => Event::Progress(line),
        });
    };
    on_threads(options.threads, || tavola_train::balance(starts, options, tables().as_deref(), monitor.stop, &tell))
}
