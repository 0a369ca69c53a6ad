//! Whole games on a clock, with simulated time.

use tavola_env::{Player, Position, Rng, Rules, Spec, entries};
use tavola_fuzz::fuzz;

use super::*;

const NONE: Duration = Duration::ZERO;

fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

/// Player 0's horizon at each of its choices, in a game whose players put off the end where one step can.
fn long_game(rules: &Rules) -> Vec<Horizon> {
    let mut rng = Rng::with_seed(1);
    let mut position = rules.start();
    let mut horizons: Vec<Horizon> = Vec::new();
    for length in 0.. {
        if position.outcome().is_some() {
            break;
        }
        if position.actor() == Player::Zero.into() && position.legal().len() > 1 {
            let last = horizons.last().filter(|horizon| horizon.holds_at(length)).cloned();
            horizons.push(last.unwrap_or_else(|| Horizon::of(&position, length)));
        }
        let mut tried = (0..8).map(|_| {
            let mut next = position.clone();
            next.play(position.random_action(&mut rng, &mut Vec::new()));
            next
        });
        let going_on: Option<Position> = tried.by_ref().take(7).find(|next| next.outcome().is_none());
        position = going_on.or_else(|| tried.next()).unwrap();
    }
    horizons
}

/// The time of each step, or `None` if the flag fell. Every step overshoots, and the last one stalls.
fn times(mut clock: Clock, game: &[Horizon], taken: fn(Allotment) -> Duration) -> Option<Vec<Duration>> {
    let step = |(number, horizon)| {
        let allotment = clock.allot(horizon);
        assert!(allotment.usual <= allotment.most);
        let time = taken(allotment) + OVERHEAD.mul_f64(0.8) + if number == game.len() { ms(20) } else { NONE };
        clock.spend(time).then_some(time)
    };
    (1..).zip(game).map(step).collect()
}

#[test]
fn no_clock_runs_out_in_any_game_even_if_every_step_is_hard() {
    let byo_yomi = |time, steps| Period { time: ms(time), steps };
    let clocks = [
        Clock::new(ms(1000), NONE),
        Clock::new(ms(600_000), NONE),
        Clock::new(ms(100), ms(10)),
        Clock::new(ms(100), ms(5000)),
        Clock::new(ms(2000), NONE).with_byo_yomi(byo_yomi(1000, 25)),
        Clock::new(NONE, NONE).with_byo_yomi(byo_yomi(100, 1)),
        Clock::new(ms(5000), NONE).with_step_limit(Some(ms(100))),
    ];
    for entry in entries() {
        let game = long_game(&Rules::new(Spec::default_of(entry)).unwrap());
        for clock in clocks {
            assert!(times(clock, &game, |allotment| allotment.most).is_some(), "{}: {clock:?}", entry.name);
        }
    }
}

#[test]
fn short_games_and_long_ones_use_most_of_their_time_and_leave_some_for_the_middle() {
    for spec in ["hex:size=5", "quarto", "othello", "hex", "chinese-checkers"] {
        let game = long_game(&Rules::parse(spec).unwrap());
        let times = times(Clock::new(ms(10_000), NONE), &game, |allotment| allotment.usual).unwrap();
        let total: Duration = times.iter().sum();
        assert!(total > ms(7500), "{spec}: {total:?}");
        assert!(times[times.len() / 2] > total / times.len() as u32 / 2, "{spec}: {times:?}");
    }
}

#[test]
fn increments_byo_yomi_and_a_limit_for_each_step_are_used() {
    let game = long_game(&Rules::parse("othello").unwrap());
    for clock in [
        Clock::new(ms(1000), ms(1000)),
        Clock::new(NONE, NONE).with_byo_yomi(Period { time: ms(5000), steps: 5 }),
        Clock::new(Clock::LONGEST, NONE).with_step_limit(Some(ms(1000))),
    ] {
        let total: Duration = times(clock, &game, |allotment| allotment.usual).unwrap().iter().sum();
        assert!(total > ms(850) * game.len() as u32, "{clock:?}: {total:?}");
    }
}

#[test]
fn an_increment_comes_after_the_step_and_byo_yomi_after_main_time() {
    let mut clock = Clock::new(ms(100), ms(50));
    assert_eq!([100, 50, 51].map(|time| clock.spend(ms(time))), [true, true, false]);
    let mut clock = Clock::new(ms(100), NONE).with_byo_yomi(Period { time: ms(50), steps: 2 });
    assert_eq!([130, 20, 40, 11].map(|time| clock.spend(ms(time))), [true, true, true, false]);
}

#[test]
fn any_time_control_is_refused_or_reads_again_as_itself() {
    fuzz(&["60", "10+0.1", " 0.5 + 2 "].map(|seed| (seed.to_string(), ())), |text, ()| {
        let control: TimeControl = text.parse()?;
        assert!(control.to_string().parse() == Ok(control) && !control.clock().left().is_zero());
        Ok(())
    });
}
