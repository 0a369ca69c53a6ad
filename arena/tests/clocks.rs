//! Matches on a clock. How the time is shared out is tested beside the clock, with simulated time.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tavola_arena::{Agent, Forfeit, Match, Query, Strategy};
use tavola_env::Rules;
use tavola_search::SearchResult;

fn rules() -> Rules {
    Rules::parse("hex:size=3").unwrap()
}

fn load(name: &str) -> Agent {
    Agent::load(name, &rules(), None).unwrap()
}

/// It waits once, before a step or during one, and notes its clock and its threads.
#[derive(Clone, Default)]
struct Sleeper {
    before: Duration,
    during: Duration,
    threads: usize,
    seen: Arc<Mutex<Vec<(Duration, usize)>>>,
}

impl Strategy for Sleeper {
    fn prepare(&mut self, _: &Query) -> Result<(), Forfeit> {
        std::thread::sleep(std::mem::take(&mut self.before));
        Ok(())
    }

    fn think(&mut self, query: Query) -> Result<SearchResult, Forfeit> {
        self.seen.lock().unwrap().push((query.clock.unwrap().left(), self.threads));
        std::thread::sleep(std::mem::take(&mut self.during));
        Ok(SearchResult::of_step(query.position, query.position.legal()[0]))
    }

    fn use_threads(&mut self, threads: usize) {
        self.threads = threads;
    }
}

impl Sleeper {
    fn agent(&self) -> Agent {
        let sleeper = self.clone();
        Agent::custom("sleeper", "sleeper", &rules(), move || sleeper.clone())
    }
}

#[test]
fn running_out_of_time_is_a_forfeit_but_starting_up_is_free() {
    let forfeits = |sleeper: Sleeper| {
        let mut forfeits = Vec::new();
        let contest = Match::new(&load("random"), &sleeper.agent(), 2, 1).with_clock("2".parse().ok());
        let tally = contest.play(&|| false, |pair, _| {
            forfeits.extend(pair.forfeits().map(|(game, agent, reason)| (game, agent, reason.to_string())));
        });
        (tally.unwrap().games(), forfeits.into_iter().next())
    };
    let too_long = Duration::from_millis(2001);
    assert_eq!(forfeits(Sleeper { before: too_long, ..Sleeper::default() }), (2, None));
    assert_eq!(
        forfeits(Sleeper { during: too_long, ..Sleeper::default() }),
        (0, Some((0, 1, "it ran out of time".into())))
    );
}

#[test]
fn each_game_starts_with_a_full_clock_and_each_agent_keeps_its_threads_and_its_time() {
    let slow = Sleeper { during: Duration::from_millis(30), ..Sleeper::default() };
    let other = Sleeper::default();
    let contest = Match::new(&other.agent(), &slow.agent(), 2, 1).with_clock("600+1000".parse().ok());
    let summary = contest.with_search_threads([1, 3]).summarise(&|| false, None, |_, _| {}).unwrap();
    let seen = slow.seen.lock().unwrap();
    let (first, later): (Vec<Duration>, _) = seen.iter().map(|seen| seen.0).partition(|left| left.as_secs() <= 600);
    assert!(first == [Duration::from_secs(600); 2] && !later.is_empty(), "{seen:?}");
    assert!(seen.iter().all(|seen| seen.1 == 3) && other.seen.lock().unwrap().iter().all(|seen| seen.1 == 1));
    assert!(summary.ms_per_step[1] * seen.len() as f64 >= 30.0);
}

#[test]
fn an_agent_keeps_the_budget_that_it_names_unless_the_clock_cuts_it_short() {
    let games = |name: &str, clock: &str| {
        let mut games = Vec::new();
        let contest = Match::new(&load(name), &load("random"), 2, 1).with_clock(clock.parse().ok());
        contest.play(&|| false, |pair, _| games.extend(pair.games)).unwrap();
        games
    };
    assert_eq!(games("mcts:sims=5", "86400"), games("mcts:sims=5", "none"));
    for name in ["mcts:ms=86400000", "mcts:sims=1000000000"] {
        assert_eq!(games(name, "0.2").len(), 2);
    }
}

#[test]
fn an_agent_that_names_no_budget_thinks_for_as_long_as_the_clock_allows() {
    let contest = Match::new(&load("mcts"), &load("random"), 1, 1).with_clock("2".parse().ok());
    assert!(contest.summarise(&|| false, None, |_, _| {}).unwrap().ms_per_step[0] > 100.0);
}
