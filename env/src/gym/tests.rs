use ndarray::Axis;

use super::*;
use crate::{Outcome, Player, Rng, Rules, Spec, derive_seed, entries};

fn any_legal(now: &TimeStep, rng: &mut Rng) -> usize {
    rng.choice(now.legal().collect::<Vec<_>>()).unwrap()
}

fn step_by_token(env: &mut Env, token: &str) {
    env.step(env.position().action(token).unwrap().into()).unwrap();
}

#[test]
fn every_game_steps_by_its_mask_and_its_record_replays_to_the_same_position() {
    let rng = &mut Rng::with_seed(1);
    for entry in entries() {
        let mut env = Env::of(&Rules::new(Spec::default_of(entry)).unwrap());
        for _ in 0..60 {
            let now = env.now().clone();
            if now.is_over() {
                assert_eq!(now.legal().count(), 0);
                break;
            }
            assert_eq!(env.position().actor(), now.player.into(), "{}", entry.name);
            assert_eq!((now.rewards, &now.observation), ([0.0; 2], &env.observe(now.player)));
            env.step(any_legal(&now, rng)).unwrap();
        }
        assert_eq!(env.record().end().key(), env.position().key(), "{}", entry.name);
    }
}

#[test]
fn the_winner_gets_one_and_the_last_mover_sees_the_end() {
    let mut env = Env::new("hex:size=2").unwrap();
    ["a1", "a2", "b2", "b1"].iter().for_each(|token| step_by_token(&mut env, token));
    let now = env.now();
    assert_eq!((now.rewards, now.player, now.terminated, now.truncated), ([-1.0, 1.0], Player::One, true, false));
    let own_stones: Vec<f32> = now.observation.index_axis(Axis(0), 0).iter().copied().collect();
    assert_eq!(own_stones, [0.0, 1.0, 1.0, 0.0]);
    assert!(env.step(0).unwrap_err().to_string().contains("`reset`"));
}

#[test]
fn player_one_acts_on_the_cell_that_it_sees() {
    let mut env = Env::new("hex:size=3").unwrap();
    env.step(4).unwrap();
    env.step(1).unwrap();
    assert_eq!(env.record().to_string(), "hex:size=3 b2 a2");
    assert_eq!(env.observe(Player::One)[[0, 0, 1]], 1.0);
}

#[test]
fn the_turn_limit_terminates_and_truncates_with_the_result_that_it_gives() {
    for (at_limit, rewards) in [("score", [1.0, -1.0]), ("draw", [0.0, 0.0])] {
        let mut env = Env::new(&format!("chinese-checkers:max_turns=1,at_limit={at_limit}")).unwrap();
        step_by_token(&mut env, "k4-k5");
        assert_eq!((env.now().terminated, env.now().truncated, env.now().rewards), (true, true, rewards));
    }
}

#[test]
fn every_masked_action_is_refused_and_leaves_even_the_dice_alone() {
    let (mut env, rng) = (Env::new("puluc").unwrap(), &mut Rng::with_seed(2));
    let mut untouched = env.clone();
    while !env.now().is_over() {
        let now = env.now().clone();
        for action in (0..=now.mask.len()).chain([65_536, usize::MAX]).filter(|&a| now.mask.get(a) != Some(&true)) {
            assert!(env.step(action).is_err());
        }
        let action = any_legal(&now, rng);
        assert_eq!(env.step(action), untouched.step(action));
    }
}

#[test]
fn the_seed_decides_the_dice_and_they_fall_by_their_odds() {
    let mut env = Env::new("puluc").unwrap();
    let mut first_throw = |seed: Option<u64>| {
        env.reset(seed);
        env.record().steps()[0].clone()
    };
    let mut throws = |seed| (0..1600).map(|i| first_throw((i == 0).then_some(seed))).collect::<Vec<_>>();
    let thrown = throws(1);
    assert!(thrown == throws(1) && thrown != throws(2));
    for (token, sixteenths) in [("roll1", 4), ("roll2", 6), ("roll3", 4), ("roll4", 1), ("roll5", 1)] {
        assert!(thrown.iter().filter(|throw| *throw == token).count().abs_diff(100 * sixteenths) < 70, "{token}");
    }
}

#[test]
fn a_batch_equals_as_many_single_games_through_their_ends() {
    for spec in ["puluc:pieces=2,max_turns=30", "hex:size=3", "quarto"] {
        let (mut batch, rng) = (VecEnv::new(spec, 3).unwrap(), &mut Rng::with_seed(3));
        let buffer = batch.reset(9).observations.as_ptr();
        let mut singles = vec![Env::new(spec).unwrap(); 3];
        for (game, env) in (0..).zip(&mut singles) {
            env.reset(derive_seed(9, game));
        }
        let mut endings: Vec<Outcome> = Vec::new();
        for _ in 0..200 {
            let actions: Vec<usize> = singles.iter().map(|env| any_legal(env.now(), rng)).collect();
            let all = batch.step(&actions).unwrap();
            for (game, env) in singles.iter_mut().enumerate() {
                let one = env.step(actions[game]).unwrap().clone();
                assert_eq!(all.rewards.row(game).to_vec(), one.rewards);
                assert_eq!((all.terminated[game], all.truncated[game]), (one.terminated, one.truncated));
                assert_eq!(all.outcomes[game], env.position().outcome());
                let last_sight = &one.observation * f32::from(one.is_over());
                assert_eq!(all.final_observations.index_axis(Axis(0), game), last_sight);
                endings.extend(all.outcomes[game]);
                let next = if one.is_over() { env.reset(None) } else { &one };
                assert_eq!(all.observations.index_axis(Axis(0), game), next.observation);
                assert_eq!((all.masks.row(game), all.players[game]), (next.mask.view(), next.player));
            }
        }
        assert!(endings.len() > 10, "{spec}");
        assert_eq!(batch.now().observations.as_ptr(), buffer);
    }
}

#[test]
fn one_illegal_action_stops_the_whole_batch() {
    let mut batch = VecEnv::new("hex:size=3", 2).unwrap();
    let before = batch.step(&[0, 4]).unwrap().clone();
    assert!(batch.step(&[1, 4]).unwrap_err().to_string().starts_with("game 1: action 4 is not legal"));
    assert!(batch.step(&[1]).unwrap_err().to_string().contains("one for each"));
    assert_eq!((batch.now(), batch.record(0).steps().len()), (&before, 1));
}

#[test]
fn a_game_of_continuous_steps_and_actions_replays_from_its_record() {
    let (mut env, rng) = (Env::new("carrom").unwrap(), &mut Rng::with_seed(4));
    while !env.now().is_over() {
        let values: Vec<f64> = env.rules().controls().iter().map(|c| c.low + rng.f64() * (c.high - c.low)).collect();
        if rng.bool() || env.step_controls(&values).is_err() {
            env.step(any_legal(env.now(), rng)).unwrap();
        }
    }
    assert_eq!(env.record().end().key(), env.position().key());
    assert!(env.step_controls(&[0.0, 90.0, 50.0]).unwrap_err().to_string().contains("`reset`"));
    assert!(Env::new("hex").unwrap().step_controls(&[]).is_err());
}

#[test]
fn a_batch_makes_all_its_continuous_steps_or_none() {
    let (mut batch, mut single) = (VecEnv::new("carrom", 2).unwrap(), Env::new("carrom").unwrap());
    let before = batch.now().clone();
    let refusal = batch.step_controls(ndarray::aview2(&[[0.0, 90.0, 50.0], [99.0, 90.0, 50.0]])).unwrap_err();
    assert!(refusal.to_string().starts_with("game 1: the place is out of range"));
    assert_eq!((batch.now(), batch.record(0).steps().len()), (&before, 0));

    let all = batch.step_controls(ndarray::aview2(&[[0.0, 90.0, 50.0], [5.0, 100.0, 90.0]])).unwrap();
    single.reset(derive_seed(0, 1));
    assert_eq!(all.observations.index_axis(Axis(0), 1), single.step_controls(&[5.0, 100.0, 90.0]).unwrap().observation);
}

#[test]
fn a_shot_from_on_top_of_a_man_is_made_from_the_nearest_free_place() {
    let (mut episode, rng) = (Episode::new(&Rules::parse("carrom").unwrap(), 1), &mut Rng::with_seed(5));
    let mut moved = 0;
    while moved < 5 {
        if episode.legal().is_empty() {
            episode.restart(None);
        }
        let (values, steps) = ([rng.f64() * 40.0 - 20.0, 90.0, 80.0], episode.record().steps().len());
        let refusal = episode.position().clone().step_controls(&values).err().map(|error| error.to_string());
        episode.play_near_controls(&values).unwrap();
        let Some((_, nearest)) = refusal.as_ref().and_then(|text| text.split_once("nearest free place is ")) else {
            continue;
        };
        let token = episode.record().steps()[steps].clone();
        let place: f64 = token.strip_prefix('x').unwrap().strip_suffix("a90.00f80.0").unwrap().parse().unwrap();
        assert!((place - values[0]).abs() < (nearest.parse::<f64>().unwrap() - values[0]).abs() + 0.1, "{token}");
        moved += 1;
    }
}

#[test]
fn a_batch_too_large_for_memory_is_refused() {
    assert!([0, 1 << 30, usize::MAX].iter().all(|&count| VecEnv::new("hex", count).is_err()));
}
