use std::collections::HashSet;
use std::sync::Arc;

use tavola_arena::{Agent, Forfeit, Match, Pair, PlayedGame, Query, Strategy, Tally};
use tavola_env::{Outcome, Player, Rules};
use tavola_models::Model;
use tavola_search::{Budget, SearchResult};

fn play(spec: &str, names: [&str; 2], games: u64, threads: usize) -> (Vec<Pair>, Tally) {
    let rules = Rules::parse(spec).unwrap();
    let [first, second] = names.map(|name| Agent::load(name, &rules, None).unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut pairs = Vec::new();
    let tally = pool.install(|| Match::new(&first, &second, games, 7).play(&|| false, |pair, _| pairs.push(pair)));
    (pairs, tally.unwrap())
}

fn opening(game: &PlayedGame) -> &[String] {
    &game.steps[..game.opening]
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
    let (pairs, _) = play("othello", ["mcts:sims=1", "random"], 400, 2);
    let openings: HashSet<_> = pairs.iter().map(|pair| opening(&pair.games[0])).collect();
    assert_eq!(openings.len(), 200);
    assert!(
        pairs
            .iter()
            .all(|pair| opening(&pair.games[0]).len() <= 8 && opening(&pair.games[0]) == opening(&pair.games[1]))
    );
}

#[test]
fn no_opening_leaves_a_win_in_one_step() {
    let rules = Rules::parse("hex:size=3").unwrap();
    for pair in play("hex:size=3", ["random", "random"], 600, 2).0 {
        let position = rules.after(opening(&pair.games[0])).unwrap();
        assert!(pair.games[0].opening >= 2 && position.outcome().is_none());
        for action in position.legal() {
            let mut next = position.clone();
            next.play(action);
            assert_eq!(next.outcome(), None);
        }
    }
}

/// Whoever may swap has the choice of both sides, and so wins a game that has no draws.
#[test]
fn under_the_swap_rule_perfect_play_wins_every_game_for_the_second_player() {
    let (pairs, _) = play("hex:size=3,swap=true", ["perfect", "perfect"], 60, 2);
    let games = || pairs.iter().flat_map(|pair| &pair.games);
    assert!(games().all(|game| game.opening == 1 && game.outcome == Outcome::Win(Player::One)));
    let swaps = games().filter(|game| game.steps[1] == "swap").count();
    assert!((10..50).contains(&swaps), "{swaps}");
}

/// The different games of a match between the bare networks of these seeds.
fn different_games(spec: &str, seeds: [u64; 2], games: u64) -> usize {
    let rules = Rules::parse(spec).unwrap();
    let [first, second] =
        seeds.map(|seed| Agent::from_model("bare", Arc::new(Model::untrained(&rules, seed)), Budget::Sims(0)));
    let mut seen = HashSet::new();
    let note = |pair: Pair, _: &_| seen.extend(pair.games.into_iter().map(|game| game.steps));
    Match::new(&first, &second, games, 1).play(&|| false, note).unwrap();
    seen.len()
}

#[test]
fn an_agent_against_itself_never_plays_the_same_game_twice() {
    assert_eq!(different_games("othello:size=6", [1, 1], 60), 60);
    assert_eq!(different_games("puluc", [1, 1], 20), 20);
}

#[test]
fn networks_play_new_games_after_the_first_stones_have_all_been_used() {
    assert_eq!(different_games("hex:size=5,swap=true", [1, 2], 200), 200);
}

/// It always makes the same step in the same position.
struct Arbitrary;

impl Strategy for Arbitrary {
    fn think(&mut self, Query { position, .. }: Query) -> Result<SearchResult, Forfeit> {
        let legal = position.legal();
        Ok(SearchResult::of_step(position, legal[(position.key() % legal.len() as u64) as usize]))
    }
}

/// Between like agents both games of a pair go the same way, so a pair must count as one trial and not as two.
#[test]
fn the_interval_of_the_first_sides_score_covers_it_95_times_in_100() {
    let rules = Rules::parse("hex:size=6").unwrap();
    let [first, second] = ["one", "other"].map(|identity| Agent::custom("twin", identity, &rules, || Arbitrary));
    let summary = |seed| Match::new(&first, &second, 60, seed).summarise(&|| false, None, |_, _| {}).unwrap();
    let summaries: Vec<_> = (0..200).map(summary).collect();
    assert!(summaries.iter().all(|summary| summary.pairs[2] == 30.0));
    let truth = summaries.iter().map(|summary| summary.first_side_score).sum::<f64>() / 200.0;
    let covers = |low: f64, high: f64| (low..=high).contains(&truth);
    let covered = summaries.iter().filter(|summary| covers(summary.first_side_low, summary.first_side_high)).count();
    assert!((182..=198).contains(&covered), "{covered}");
    let by_side =
        summaries.iter().filter(|s| covers(s.score_by_side_low[0].unwrap(), s.score_by_side_high[0].unwrap()));
    assert!((182..=198).contains(&by_side.count()));
}
