//! The statistics, tried on simulated players whose strength is known.

use tavola_env::Rng;

use super::elo::score_of_elo;
use super::{Fit, Planner, Results, Sprt, Tally, Uncertainty, Verdict, graph};

/// A kind of game. Its draws follow another rule than the one that the fit assumes.
#[derive(Clone, Copy, Debug)]
struct World {
    advantage: f64,
    /// The probability of a draw between equals.
    draws: f64,
    /// How often both games of a pair have the same luck, which favours a seat.
    shared_luck: f64,
}

const WORLDS: [World; 4] = [
    World { advantage: 0.0, draws: 0.0, shared_luck: 0.0 },
    World { advantage: 60.0, draws: 0.3, shared_luck: 0.0 },
    World { advantage: -150.0, draws: 0.1, shared_luck: 0.5 },
    World { advantage: 20.0, draws: 0.7, shared_luck: 0.2 },
];

impl World {
    fn pair(&self, lead: f64, rng: &mut Rng) -> [usize; 2] {
        let luck = rng.f64();
        let lucks = [luck, if rng.f64() < self.shared_luck { 1.0 - luck } else { rng.f64() }];
        [(lead + self.advantage, lucks[0]), (lead - self.advantage, lucks[1])].map(|(lead, luck)| {
            let score = score_of_elo(lead);
            let half_draws = self.draws * score.min(1.0 - score);
            usize::from(luck < score + half_draws) + usize::from(luck < score - half_draws)
        })
    }

    fn tally(&self, lead: f64, pairs: u32, rng: &mut Rng) -> Tally {
        let mut tally = Tally::default();
        (0..pairs).for_each(|_| tally.add(self.pair(lead, rng)));
        tally
    }

    fn score(&self, lead: f64) -> f64 {
        score_of_elo(lead + self.advantage).midpoint(score_of_elo(lead - self.advantage))
    }
}

const TRUTH: [f64; 6] = [0.0, 180.0, 330.0, 400.0, 620.0, 800.0];

fn assert_coverage(what: &str, trials: u32, mut trial: impl FnMut(&World, &mut Rng) -> Vec<bool>) {
    for world in &WORLDS {
        let mut rng = Rng::with_seed(1);
        let covered: Vec<bool> = (0..trials).flat_map(|_| trial(world, &mut rng)).collect();
        let coverage = covered.iter().filter(|&&covered| covered).count() as f64 / covered.len() as f64;
        println!("{what} in {world:?}: {coverage:.3}");
        assert!((0.93..=0.97).contains(&coverage), "{what} in {world:?}: {coverage}");
    }
}

fn covered(results: &Results) -> Vec<bool> {
    let fit = Fit::new(TRUTH.len(), results);
    let uncertainty = Uncertainty::new(&fit);
    let ratings = (1..TRUTH.len()).map(|agent| (uncertainty.rating(agent), TRUTH[agent]));
    ratings.map(|(rating, truth)| (rating.low..=rating.high).contains(&truth)).collect()
}

fn round_robin(world: &World, pairs: u32, rng: &mut Rng) -> Results {
    let couples = (0..TRUTH.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    couples.map(|[first, second]| ([first, second], world.tally(TRUTH[first] - TRUTH[second], pairs, rng))).collect()
}

/// Links each agent to the one before, and lets the planner choose the rest.
fn planned(world: &World, rounds: u32, rng: &mut Rng) -> Results {
    let (mut results, agents) = (Results::new(), [0, 1, 2, 3, 4, 5]);
    let mut round: Vec<[usize; 2]> = (1..agents.len()).map(|agent| [agent - 1, agent]).collect();
    for _ in 0..=rounds {
        for mut couple in round {
            couple.sort_unstable();
            results.entry(couple).or_default().add(world.pair(TRUTH[couple[0]] - TRUTH[couple[1]], rng));
        }
        let fit = Fit::new(agents.len(), &results);
        let mut planner = Planner::new(&fit, &agents, &agents);
        round = (0..20).filter_map(|_| planner.next(|_| Some(1.0))).collect();
    }
    results
}

#[test]
fn the_interval_of_a_match_covers_the_truth_95_times_in_100() {
    assert_coverage("a match", 1500, |world, rng| {
        let lead = 300.0 * rng.f64();
        let [low, high] = world.tally(lead, 50, rng).score_interval();
        vec![(low..=high).contains(&world.score(lead))]
    });
}

#[test]
fn the_intervals_of_a_round_robin_cover_the_truth_95_times_in_100() {
    assert_coverage("a round robin", 1500, |world, rng| covered(&round_robin(world, 30, rng)));
}

#[test]
fn the_intervals_of_a_planned_ladder_cover_the_truth_95_times_in_100() {
    assert_coverage("a planned ladder", 500, |world, rng| covered(&planned(world, 15, rng)));
}

/// A random opening now and then loses the game for anyone, so no score reaches 100%, however wide the gap.
#[test]
fn a_rating_that_rests_on_lopsided_games_has_an_interval_that_says_so() {
    let rng = &mut Rng::with_seed(1);
    let covered = (0..200).filter(|_| {
        let mut tally = Tally::default();
        (0..215).for_each(|_| tally.add([(); 2].map(|()| if rng.f64() < 0.003 { 0 } else { 2 })));
        let rating = Uncertainty::new(&Fit::new(2, &Results::from([([0, 1], tally.flipped())]))).rating(1);
        (rating.low..=rating.high).contains(&1400.0)
    });
    assert!(covered.count() >= 180);
}

#[test]
fn planning_narrows_the_intervals_more_than_a_round_robin_of_as_many_games() {
    let width = |results: Results| {
        let fit = Fit::new(TRUTH.len(), &results);
        let uncertainty = Uncertainty::new(&fit);
        (0..TRUTH.len()).map(|agent| uncertainty.rating(agent)).map(|rating| rating.high - rating.low).sum::<f64>()
    };
    let rng = &mut Rng::with_seed(1);
    let ratio = width(planned(&WORLDS[0], 44, rng)) / width(round_robin(&WORLDS[0], 60, rng));
    println!("the ratio of the widths: {ratio:.3}");
    assert!(ratio < 0.95);
}

#[test]
fn the_fit_finds_the_advantage_and_the_draw_rate() {
    let fit = Fit::new(TRUTH.len(), &round_robin(&WORLDS[1], 5000, &mut Rng::with_seed(1)));
    let uncertainty = Uncertainty::new(&fit);
    assert!((uncertainty.advantage().elo - 60.0).abs() < 4.0);
    let equals = World { advantage: 0.0, ..WORLDS[1] }.tally(0.0, 5000, &mut Rng::with_seed(1));
    assert!((Uncertainty::new(&Fit::new(2, &Results::from([([0, 1], equals)]))).draw_rate - 0.3).abs() < 0.015);
}

#[test]
fn the_sprt_keeps_its_error_rates() {
    const TRIALS: usize = 1000;
    let sprt = Sprt::new(0.0, 60.0).unwrap();
    for world in WORLDS.map(|world| World { advantage: 0.0, ..world }) {
        for (lead, wrong) in [(0.0, Verdict::H1), (60.0, Verdict::H0)] {
            let mut rng = Rng::with_seed(1);
            let verdicts = (0..TRIALS).filter_map(|_| {
                let mut tally = Tally::default();
                (0..).find_map(|_| {
                    tally.add(world.pair(lead, &mut rng));
                    sprt.verdict(&tally)
                })
            });
            let rate = verdicts.filter(|&verdict| verdict == wrong).count() as f64 / TRIALS as f64;
            println!("{wrong:?} wrongly accepted in {world:?}: {rate:.3}");
            // 5%, and two standard errors of so many trials.
            assert!((0.01..0.064).contains(&rate), "{wrong:?} in {world:?}: {rate}");
        }
    }
}

fn repeated(half_points: [usize; 2], pairs: u32) -> Tally {
    let mut tally = Tally::default();
    (0..pairs).for_each(|_| tally.add(half_points));
    tally
}

#[test]
fn a_match_of_like_pairs_has_a_finite_interval_that_is_not_a_point() {
    for half_points in [[2, 2], [0, 0], [1, 1], [2, 0]] {
        for pairs in [1, 50, 100_000] {
            let rating = repeated(half_points, pairs).elo();
            assert!(rating.low.is_finite() && rating.low < rating.elo, "{rating:?}");
            assert!(rating.high.is_finite() && rating.elo < rating.high, "{rating:?}");
        }
    }
    // Clopper and Pearson's exact bound for 100 wins in 100 games.
    assert!((repeated([2, 2], 50).score_interval()[0] - 0.025f64.powf(0.01)).abs() < 0.002);
}

#[test]
fn a_perfect_score_has_a_finite_rating_that_is_known_to_be_unbounded() {
    let results = Results::from([([0, 1], repeated([2, 0], 10)), ([1, 2], repeated([0, 0], 50))]);
    let rating = Uncertainty::new(&Fit::new(3, &results)).rating(2);
    assert!(rating.high.is_finite() && rating.elo > 0.0, "{rating:?}");
    assert_eq!(graph::bounds(3, &results), [[true, true], [true, true], [false, true]]);
    for pairs in [15, 50, 500] {
        let results = Results::from([([0, 1], repeated([0, 0], pairs))]);
        assert!(Uncertainty::new(&Fit::new(2, &results)).rating(1).low > 0.0, "{pairs} pairs");
    }
}

#[test]
fn a_group_that_never_met_the_anchor_is_not_anchored() {
    let fit = Fit::new(5, &Results::from([([0, 1], repeated([1, 0], 9)), ([2, 3], repeated([1, 0], 9))]));
    assert_eq!([0, 1, 2, 3, 4].map(|agent| fit.is_anchored(agent)), [true, true, false, false, false]);
    assert!((fit.values[1] - fit.values[3]).abs() < 1e-9 && fit.values[1] > 0.5);
}

#[test]
fn a_circle_is_found_only_where_it_is_sure() {
    let circle = |pairs| {
        let (won, lost) = (repeated([2, 2], pairs), repeated([0, 0], pairs));
        graph::circle(4, &Results::from([([0, 1], lost), ([1, 2], won), ([2, 3], won), ([1, 3], lost)]))
    };
    assert_eq!((circle(2), circle(20)), (None, Some(vec![1, 2, 3])));
    assert_eq!(graph::circle(TRUTH.len(), &round_robin(&WORLDS[0], 200, &mut Rng::with_seed(1))), None);
}
