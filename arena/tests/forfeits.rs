//! Agents that fail: their games are kept and reported, and say nothing of anyone's strength.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use tavola_arena::{Agent, Forfeit, Ladder, Match, Query, StopCondition, Strategy, report};
use tavola_env::{Error, Rules};
use tavola_search::{SearchResult, Uct};

fn rules() -> Rules {
    Rules::parse("hex:size=4").unwrap()
}

/// It plays well, but crashes at each step whose number is one that `fails`.
struct Flaky {
    steps: Arc<AtomicU32>,
    fails: fn(u32) -> bool,
}

impl Strategy for Flaky {
    fn think(&mut self, query: Query) -> Result<SearchResult, Forfeit> {
        if (self.fails)(self.steps.fetch_add(1, Relaxed)) {
            return Err(Forfeit::Fault("it crashed".into()));
        }
        Ok(Uct::new().search(query.position, tavola_search::Budget::Sims(300), query.rng, query.stop).clone())
    }
}

fn flaky(fails: fn(u32) -> bool) -> Agent {
    let steps = Arc::new(AtomicU32::new(0));
    Agent::custom("flaky", "flaky", &rules(), move || Flaky { steps: Arc::clone(&steps), fails })
}

fn load(name: &str) -> Agent {
    Agent::load(name, &rules(), None).unwrap()
}

fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(work)
}

fn play(ladder: &mut Ladder, pairs: u64) -> Result<Vec<String>, Error> {
    ladder.top = 0;
    on_one_thread(|| ladder.play(StopCondition::games(2 * pairs), &|| false, |_| {}))
}

#[test]
fn an_agent_that_never_moves_is_an_error_and_leaves_no_game() {
    let error = Match::new(&load("random"), &flaky(|_| true), 100, 1).play(&|| false, |_, _| panic!()).unwrap_err();
    assert!(matches!(error, Error::Input(_)) && error.to_string().contains("`flaky` never made a move: it crashed"));
    let mut ladder = Ladder::new(&rules(), 1);
    ladder.enter(flaky(|_| true));
    assert!(play(&mut ladder, 10).unwrap_err().to_string().contains("never made a move"));
    ladder.for_each_game(|game| panic!("{game:?}")).unwrap();
}

#[test]
fn a_match_is_scored_by_its_pairs_without_a_forfeit_and_keeps_the_others() {
    let contest = Match::new(&flaky(|step| step % 20 == 19), &load("random"), 100, 1);
    let records = Mutex::new(Vec::new());
    let keep = |game| records.lock().unwrap().push(game);
    let summary = on_one_thread(|| contest.summarise(&|| false, Some(&keep), |_, _| {})).unwrap();
    let records = records.into_inner().unwrap();
    let sound = records.chunks(2).filter(|pair| pair.iter().all(|game| game.forfeit.is_none())).count() as u64;
    assert!(records.len() == 100 && (20..45).contains(&sound), "{sound}");
    assert_eq!(summary.games, 2 * sound);
    assert!(summary.score > 0.9 && summary.forfeits.iter().all(|forfeit| forfeit.agent == "flaky"));
    for forfeit in &summary.forfeits {
        assert!(report::pgn(&records[forfeit.game as usize - 1]).contains("[Result \"*\"]"));
    }
}

#[test]
fn an_sprt_gives_no_verdict_on_an_agent_that_has_broken_down() {
    let contest = Match::new(&load("random"), &flaky(|step| step > 0), 100_000, 1).with_sprt("0,10".parse().ok());
    let records = Mutex::new(Vec::new());
    let keep = |game| records.lock().unwrap().push(game);
    let error = on_one_thread(|| contest.summarise(&|| false, Some(&keep), |_, _| {})).err().unwrap();
    assert!(error.to_string().contains("no result") && records.lock().unwrap().len() == 20, "{error}");
}

#[test]
fn forfeits_move_no_rating_on_a_kept_ladder_and_the_others_play_on() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Ladder::open(folder.path(), &rules(), 1, |warning| panic!("{warning}")).unwrap();
    let elos = |ladder: &Ladder| ladder.standings().ratings.iter().map(|rating| rating.elo).collect::<Vec<_>>();
    let mut ladder = open();
    [flaky(|_| false), load("mcts:sims=20")].into_iter().for_each(|agent| ladder.enter(agent));
    play(&mut ladder, 60).unwrap();
    let before = elos(&ladder);
    drop(ladder);

    let mut ladder = open();
    ladder.enter(flaky(|step| step > 0));
    play(&mut ladder, 1000).unwrap();
    drop(ladder);
    let standings = open().standings();
    assert_eq!((elos(&open()), standings.games), (before, 120));
    assert!(standings.warnings.iter().any(|warning| warning.contains("flaky forfeited 32 of its games")));

    let mut ladder = Ladder::new(&rules(), 1);
    [flaky(|step| step > 0), load("mcts:sims=20")].into_iter().for_each(|agent| ladder.enter(agent));
    play(&mut ladder, 60).unwrap();
    assert!(ladder.rating_of(&load("mcts:sims=20")).unwrap().games >= 100);
}
