//! Many agents on one scale.

use std::fmt;
use std::time::{Duration, Instant};

use tavola_arena::{Ladder, LadderOptions, Stage, Standings, StopCondition};
use tavola_env::{Error, Rules};

use super::{Entrant, Event, Monitor, on_threads, seed_or_new, tables};

/// Rates `agents`, with `random` at 0. The `subject` is their game's spec, a run folder whose checkpoints join them, or
/// the folder of a ladder to go on with.
pub fn ladder(
    subject: &str,
    agents: Vec<Entrant>,
    options: &LadderOptions,
    monitor: Monitor,
) -> Result<Standings, Error> {
    on_threads(options.threads, || rate(subject, agents, options, monitor))
}

fn rate(subject: &str, agents: Vec<Entrant>, options: &LadderOptions, monitor: Monitor) -> Result<Standings, Error> {
    let loaders = agents
        .into_iter()
        .map(|agent| |rules: &Rules| agent.load(rules, options.openings.is_none(), monitor.stop))
        .collect();
    let warn = |text| monitor.warn(text);
    let (mut ladder, until) = Ladder::prepare(subject, loaders, options, seed_or_new(options.seed), &warn)?;
    ladder.tables = tables();
    if until.games != Some(0) {
        let started = Instant::now();
        let watch = |stage| {
            (monitor.on_event)(Event::Progress(&fmt::from_fn(|f| so_far(f, stage, until, started.elapsed()))));
        };
        ladder.play(until, monitor.stop, watch)?.into_iter().for_each(warn);
    } else if options.games != Some(0) {
        (monitor.on_event)(Event::Notice("no agent is named, so no games are played".into()));
    }
    if options.records {
        ladder.for_each_game(|game| (monitor.on_event)(Event::Game(game)))?;
    }
    Ok(ladder.standings())
}

fn so_far(f: &mut fmt::Formatter, stage: Stage, until: StopCondition, elapsed: Duration) -> fmt::Result {
    let games = match stage {
        Stage::Games { pairs } => 2 * pairs,
        Stage::MistakeRates { done, count } => return write!(f, "{done} of {count} mistake rates measured"),
    };
    let by_games = until.games.map(|all| elapsed.as_secs_f64() * all.saturating_sub(games) as f64 / games as f64);
    let by_time = until.time.map(|time| time.saturating_sub(elapsed).as_secs_f64());
    let left = by_games.into_iter().chain(by_time).fold(f64::INFINITY, f64::min) as u64;
    write!(f, "{games} games played, about {}:{:02} left", left / 60, left % 60)
}
