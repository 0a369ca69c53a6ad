use std::collections::HashSet;

use tavola_arena::{Agent, Match, Pair, Tally};
use tavola_env::Rules;

fn play(spec: &str, names: [&str; 2], games: u64, threads: usize) -> (Vec<Pair>, Tally) {
    let rules = Rules::parse(spec).unwrap();
    let [first, second] = names.map(|name| Agent::load(name, &rules).unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut pairs = Vec::new();
    let tally = pool.install(|| Match::new(&first, &second, games, 7).play(&|| false, |pair, _| pairs.push(pair)));
    (pairs, tally)
}

#[test]
fn a_match_is_the_same_on_any_number_of_threads() {
    let on = |threads| play("hex:size=5", ["mcts:sims=20", "random"], 30, threads);
    assert_eq!(on(1), on(3));
}

#[test]
fn an_odd_number_of_games_is_played_exactly() {
    for games in [1, 7] {
        assert_eq!(play("othello", ["random", "random"], games, 2).1.games(), games);
    }
}

#[test]
fn the_stronger_agent_wins_from_both_seats() {
    let (_, tally) = play("hex:size=5", ["mcts:sims=300", "random"], 20, 2);
    assert!(tally.score_by_seat().iter().all(|score| score.unwrap() > 0.8), "{tally:?}");
}

#[test]
fn each_pair_has_an_opening_of_its_own_even_with_few_first_moves() {
    let (pairs, _) = play("othello", ["random", "random"], 400, 2);
    let openings: HashSet<_> = pairs.iter().map(|pair| &pair.games[0].steps[..pair.opening]).collect();
    assert_eq!(openings.len(), 200);
    assert!(pairs.iter().all(|pair| pair.opening <= 8 && openings.contains(&pair.games[1].steps[..pair.opening])));
}

#[test]
fn no_opening_leaves_a_win_in_one_step() {
    let rules = Rules::parse("hex:size=3").unwrap();
    for pair in play("hex:size=3", ["random", "random"], 600, 2).0 {
        let position = rules.after(&pair.games[0].steps[..pair.opening]).unwrap();
        assert!(pair.opening >= 2 && position.outcome().is_none());
        for action in position.legal() {
            let mut next = position.clone();
            next.play(action);
            assert_eq!(next.outcome(), None);
        }
    }
}
