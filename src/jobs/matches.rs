//! A match between two agents.

use std::fmt;
use std::path::PathBuf;

use tavola_arena::{Match, MatchSummary, Sprt, StopCondition, Tally, check_outputs};
use tavola_env::{Error, OptionName, Rules};

use super::{Entrant, Event, Monitor, on_threads, seed_or_new};

/// How to play a match. More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, Default)]
pub struct MatchOptions {
    /// By default 100, or with a test at most 100,000.
    pub games: Option<u64>,
    /// A test that ends the match as soon as it decides.
    pub sprt: Option<Sprt>,
    /// Whether each game is reported, as an [`Event::Game`].
    pub records: bool,
    /// Files that the caller will write. They are refused at once if that would destroy what an agent or a run needs.
    pub outputs: Vec<PathBuf>,
    /// By default a new seed, and every core.
    pub seed: Option<u64>,
    pub threads: Option<usize>,
}

/// Plays pairs of games with the sides swapped, and gives the first agent's results.
pub fn play_match(
    rules: &Rules,
    [first, second]: [Entrant; 2],
    options: &MatchOptions,
    monitor: Monitor,
) -> Result<MatchSummary, Error> {
    OptionName::new("games").check(options.games, 1..=StopCondition::MOST_RATED_GAMES)?;
    let first = first.load(rules, monitor.stop)?;
    let second = second.load(rules, monitor.stop)?;
    check_outputs(&options.outputs, &[first.files(), second.files()].concat(), None)?;
    let games = options.games.unwrap_or(if options.sprt.is_some() { 100_000 } else { 100 });
    let contest = Match::new(&first, &second, games, seed_or_new(options.seed)).with_sprt(options.sprt);
    let record: &(dyn Fn(_) + Sync) = &|game| (monitor.on_event)(Event::Game(game));
    on_threads(options.threads, || {
        contest.summarise(monitor.stop, options.records.then_some(record), |tally, forfeits| {
            forfeits.iter().for_each(|forfeit| monitor.warn(forfeit));
            (monitor.on_event)(Event::Progress(&fmt::from_fn(|f| so_far(f, tally, games, options.sprt))));
        })
    })
}

fn so_far(f: &mut fmt::Formatter, tally: &Tally, games: u64, sprt: Option<Sprt>) -> fmt::Result {
    write!(f, "{} of {games} games: ", tally.games())?;
    write!(f, "+{} ={} -{}, Elo {}", tally.wins(), tally.draws(), tally.losses(), tally.elo())?;
    sprt.map_or(Ok(()), |sprt| write!(f, ", LLR {:.2} of ±{:.2}", sprt.llr(tally), sprt.bound()))
}
