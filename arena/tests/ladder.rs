use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tavola_arena::{Agent, Allowance, Effort, Ladder, Standings, report};
use tavola_env::Rules;
use tavola_models::Model;
use tavola_search::Budget;

fn rules() -> Rules {
    Rules::parse("hex:size=4").unwrap()
}

fn open(folder: &Path) -> Ladder {
    Ladder::open(folder, &rules(), 1, |warning| panic!("{warning}")).unwrap()
}

fn play(ladder: &mut Ladder, names: &[&str], pairs: u64) -> Standings {
    names.iter().for_each(|name| ladder.enter(Agent::load(name, &rules()).unwrap()));
    ladder.play(Effort { pairs, time: None, top: 100 }, &|| false, |_| {}).unwrap();
    ladder.standings()
}

fn network(name: &str, seed: u64) -> Agent {
    Agent::from_model(name, Arc::new(Model::untrained(&rules(), seed)), Budget::Sims(4))
}

fn games_of(standings: &Standings, name: &str) -> Option<u64> {
    standings.ratings.iter().find(|rating| rating.agent == name).map(|rating| rating.games)
}

#[test]
fn a_strong_agent_is_tied_to_random_through_the_chain() {
    let standings = play(&mut Ladder::new(&rules(), 1), &["mcts:sims=400"], 300);
    let names: Vec<&str> = standings.ratings.iter().map(|rating| &*rating.agent).collect();
    assert_eq!(names, ["mcts:sims=400", "mcts:sims=100", "mcts:sims=30", "mcts:sims=10", "random"]);
    assert_eq!((standings.games, standings.ratings[4].elo, &standings.warnings[..]), (600, 0.0, &[][..]));
    assert!(standings.ratings[0].low > 300.0 && standings.advantage.low > 0.0);
}

#[test]
fn agents_far_above_the_chain_still_play_each_other() {
    let rules = Rules::parse("hex:size=6").unwrap();
    let (mut ladder, strong) = (Ladder::new(&rules, 1), ["mcts:sims=1500", "mcts:sims=1600", "mcts:sims=1700"]);
    ["mcts:sims=1"].iter().chain(&strong).for_each(|name| ladder.enter(Agent::load(name, &rules).unwrap()));
    ladder.play(Effort { pairs: 100, time: None, top: 0 }, &|| false, |_| {}).unwrap();
    let standings = ladder.standings();
    assert!(standings.warnings.iter().any(|warning| warning.contains("may be far higher")));
    assert!(strong.iter().all(|name| games_of(&standings, name) >= Some(30)), "{:?}", standings.ratings);
}

#[test]
fn a_ladder_is_the_same_on_any_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| play(&mut Ladder::new(&rules(), 1), &["mcts:sims=50", "mcts:sims=5"], 60))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_reopened_ladder_has_every_game_and_adds_an_agent_without_playing_them_again() {
    let folder = tempfile::tempdir().unwrap();
    let before = play(&mut open(folder.path()), &["mcts:sims=5"], 450);
    assert_eq!(open(folder.path()).standings(), before);
    let after = play(&mut open(folder.path()), &["mcts:sims=7"], 20);
    assert_eq!((after.games, games_of(&after, "mcts:sims=5")), (940, games_of(&before, "mcts:sims=5")));
    let mut games = 0;
    let visit = |game: tavola_arena::GameRecord| {
        assert_eq!(rules().after(&game.steps).unwrap().outcome(), Some(game.outcome()));
        games += 1;
    };
    open(folder.path()).for_each_game(visit).unwrap();
    assert_eq!(games, 940);
}

#[test]
fn a_stop_keeps_the_pairs_that_were_finished() {
    let (folder, done) = (tempfile::tempdir().unwrap(), AtomicU64::new(0));
    let mut ladder = open(folder.path());
    ladder.enter(network("a", 1));
    let effort = Effort { pairs: u64::MAX, time: None, top: 0 };
    ladder.play(effort, &|| done.load(Relaxed) >= 5, |pairs| done.store(pairs, Relaxed)).unwrap();
    drop(ladder);
    assert_eq!(open(folder.path()).standings().games, 2 * done.into_inner());
}

#[test]
fn a_replaced_model_does_not_inherit_games() {
    let mut ladder = Ladder::new(&rules(), 1);
    ladder.enter(network("model", 1));
    let before = games_of(&play(&mut ladder, &[], 10), "model");
    ladder.enter(network("model", 2));
    let standings = ladder.standings();
    assert_eq!((games_of(&standings, "model"), games_of(&standings, "model (earlier, 1)")), (Some(0), before));
    assert!(standings.warnings.iter().any(|warning| warning.contains("disconnected: no games link model to")));
}

#[test]
fn checkpoints_rated_by_pairs_get_the_same_files_whether_or_not_the_run_was_resumed() {
    let run = |resume: bool| {
        let folder = tempfile::tempdir().unwrap();
        let mut ladder = open(folder.path());
        let mut ratings = Vec::new();
        for seed in 0..6 {
            ratings.push(ladder.rate(network(&seed.to_string(), seed), Allowance::Pairs(12), &|| false).unwrap());
            ladder.save().unwrap();
            if resume {
                drop(ladder);
                ladder = open(folder.path());
            }
        }
        assert_eq!((ladder.standings().games, ladder.checkpoint_budget()), (144, Some(Budget::Sims(4))));
        (ratings, ["ladder.json", "games-000000.jsonl"].map(|name| fs::read(folder.path().join(name)).unwrap()))
    };
    assert!(run(false) == run(true));
}

#[test]
fn old_checkpoints_leave_memory_but_keep_their_ratings() {
    let mut ladder = Ladder::new(&rules(), 1);
    let allowance = Allowance::Time(Duration::from_secs(600));
    let ratings: Vec<_> =
        (0..7).map(|seed| ladder.rate(network(&seed.to_string(), seed), allowance, &|| false)).collect();
    let loaded = ratings.iter().flatten().filter(|rating| ladder.agent(&rating.identity).is_some());
    assert_eq!(loaded.count(), 4);
    assert!((0..7).all(|seed| games_of(&ladder.standings(), &seed.to_string()).unwrap() > 0));
    assert_eq!(ladder.rate(network("late", 9), Allowance::Time(Duration::ZERO), &|| false), None);
}

#[test]
fn damaged_files_are_set_aside_and_the_intact_games_stay() {
    let folder = tempfile::tempdir().unwrap();
    play(&mut open(folder.path()), &["mcts:sims=5"], 10);
    let path = folder.path().join("games-000000.jsonl");
    let forged = fs::read_to_string(&path).unwrap().replacen(r#""result":"0""#, r#""result":"1""#, 1);
    fs::write(&path, &forged).unwrap();
    fs::write(folder.path().join("ladder.json"), "{").unwrap();
    let mut warnings = Vec::new();
    let standings = Ladder::open(folder.path(), &rules(), 1, |warning| warnings.push(warning)).unwrap().standings();
    assert_eq!((standings.games, warnings.len()), (18, 2));
    assert_eq!(fs::read_to_string(folder.path().join("_games-000000.jsonl.damaged-1")).unwrap(), forged);
    assert_eq!(open(folder.path()).standings(), standings);
}

#[test]
fn a_folder_that_is_not_this_ladders_to_use_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |spec| Ladder::open(folder.path(), &Rules::parse(spec).unwrap(), 1, drop).err().unwrap().to_string();
    fs::write(folder.path().join("thesis.tex"), "").unwrap();
    assert!(refusal("hex:size=4").contains("thesis.tex"));
    fs::remove_file(folder.path().join("thesis.tex")).unwrap();
    let mut ladder = open(folder.path());
    ladder.save().unwrap();
    assert!(refusal("hex:size=4").contains("in use"));
    drop(ladder);
    assert!(refusal("othello").contains("a ladder of `hex:size=4`"));
    fs::write(folder.path().join("ladder.json"), r#"{"version": 2}"#).unwrap();
    assert!(refusal("hex:size=4").contains("version 2"));
}

#[test]
fn a_hundred_agents_are_all_rated() {
    let names: Vec<String> = (1..=100).map(|sims| format!("mcts:sims={sims}")).collect();
    let standings = play(&mut Ladder::new(&rules(), 1), &names.iter().map(String::as_str).collect::<Vec<_>>(), 1000);
    assert_eq!(standings.ratings.len(), 101);
    assert!(standings.ratings.iter().all(|rating| rating.games >= 4 && rating.high.is_finite()));
}

#[cfg(unix)]
#[test]
fn an_agent_that_loses_every_game_does_not_draw_the_games_to_itself() {
    let standings = play(&mut Ladder::new(&rules(), 1), &["mcts:sims=50", "gtp:false"], 200);
    let loser = standings.ratings.last().unwrap();
    assert_eq!((&*loser.agent, loser.forfeits), ("gtp:false", loser.games));
    assert!(loser.games < 130, "it played {} of the 400 games", loser.games);
}

#[test]
fn an_index_that_was_altered_is_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    play(&mut open(folder.path()), &["mcts:sims=5"], 2);
    let path = folder.path().join("ladder.json");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("sims=5", "sims=6")).unwrap();
    assert_eq!(Ladder::rules_in(folder.path()).unwrap().unwrap().spec(), rules().spec());
    let mut warnings = 0;
    let standings = Ladder::open(folder.path(), &rules(), 1, |_| warnings += 1).unwrap().standings();
    assert_eq!((warnings, games_of(&standings, "mcts:sims=5")), (1, Some(4)));
}

#[test]
fn a_name_stays_text_in_every_format() {
    let mut ladder = Ladder::new(&rules(), 1);
    ladder.enter(network("=1+\"a\",<b>&\n\x1b[White \"x\"]", 1));
    let standings = play(&mut ladder, &[], 2);
    assert!(report::csv(&standings).contains("\n\"'=1+\"\"a\"\",<b>&\u{fffd}\u{fffd}[White \"\"x\"\"]\","));
    assert!(report::svg(&standings).contains("&lt;b&gt;&amp;") && !report::svg(&standings).contains("<b>"));
    assert!(!report::table(&standings).contains('\x1b'));
    let check = |game| assert_eq!(report::pgn(&game).matches(['[', ']']).count(), 14);
    ladder.for_each_game(check).unwrap();
}
