//! A match between two agents.

use std::fmt;
use std::path::PathBuf;

use tavola_arena::{Match, MatchSummary, Openings, Sprt, StopCondition, Tally, TimeControl, check_outputs};
use tavola_env::{Error, InputError, OptionName, Rules};

use super::{Entrant, Event, Monitor, on_threads, seed_or_new};

/// How to play a match. More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, Default)]
pub struct MatchOptions {
    /// By default 100, or with a test at most 100,000.
    pub games: Option<u64>,
    /// A test that ends the match as soon as it decides.
    pub sprt: Option<Sprt>,
    /// Each player's time for a game. An agent that has no budget of its own then plays by it.
    pub clock: Option<TimeControl>,
    /// The threads of each agent's search, out of `threads`. By default one each.
    pub search_threads: Option<[usize; 2]>,
    /// Where the games start. By default they have short random openings.
    pub openings: Option<Openings>,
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
    let search_threads = options.search_threads.unwrap_or([1; 2]);
    let book = options.openings.as_ref().map(|openings| openings.read(rules)).transpose()?;
    let first = first.load(rules, book.is_none(), monitor.stop)?;
    let second = second.load(rules, book.is_none(), monitor.stop)?;
    let book_file = options.openings.as_ref().and_then(Openings::file);
    check_outputs(&options.outputs, &[first.files(), second.files(), book_file.as_slice()].concat(), None)?;
    let games = options.games.unwrap_or(if options.sprt.is_some() { 100_000 } else { 100 });
    if let Some(count) = book.as_ref().map(|book| book.len() as u64).filter(|&count| 2 * count < games) {
        monitor.warn(format_args!(
            "the openings last for {} games; after that they come again, and the interval is too narrow if games repeat",
            2 * count
        ));
    }
    let contest = Match::new(&first, &second, games, seed_or_new(options.seed)).with_sprt(options.sprt);
    let contest = contest.with_clock(options.clock).with_search_threads(search_threads).with_book(book);
    let record: &(dyn Fn(_) + Sync) = &|game| (monitor.on_event)(Event::Game(game));
    on_threads(options.threads, || {
        check_search_threads(search_threads)?;
        contest.summarise(monitor.stop, options.records.then_some(record), |tally, forfeits| {
            forfeits.iter().for_each(|forfeit| monitor.warn(forfeit));
            (monitor.on_event)(Event::Progress(&fmt::from_fn(|f| so_far(f, tally, games, options.sprt))));
        })
    })
}

/// A search on more threads than the pool has would be timed unfairly.
fn check_search_threads(threads: [usize; 2]) -> Result<(), InputError> {
    let pool = rayon::current_num_threads();
    let Some(wrong) = threads.into_iter().find(|threads| !(1..=pool).contains(threads)) else { return Ok(()) };
    Err(InputError::naming(OptionName::new("search_threads"), |name| {
        format!("{name} must be from 1 to the match's number of threads, which is {pool}, not {wrong}")
    }))
}

fn so_far(f: &mut fmt::Formatter, tally: &Tally, games: u64, sprt: Option<Sprt>) -> fmt::Result {
    write!(f, "{} of {games} games: ", tally.games())?;
    write!(f, "+{} ={} -{}, Elo {}", tally.wins(), tally.draws(), tally.losses(), tally.elo())?;
    sprt.map_or(Ok(()), |sprt| write!(f, ", LLR {:.2} of ±{:.2}", sprt.llr(tally), sprt.bound()))
}
