use std::collections::HashSet;

use tavola_env::{Feature, Features, Player, Rules, Value};
use tavola_models::Model;

use super::*;
use crate::Config;
use crate::play::{OneGame, PlayingNetwork, Stage, Worker};
use crate::targets::LeadScale;

fn games(rules: &Rules, count: u64) -> Vec<Episode> {
    let config = Config::for_rules(rules, 1);
    let mut worker = Worker::new(&config, rules, LeadScale::measure(rules));
    let mut network = PlayingNetwork::new(Model::untrained(rules, 1)).inference();
    (0..count)
        .map(|number| {
            worker
                .play(&mut network, &OneGame { number, stage: Stage { age: 0, sims: 4 }, opening: Vec::new() })
                .unwrap()
                .episode
        })
        .collect()
}

#[test]
fn games_of_every_kind_come_back_from_parquet_bit_for_bit() {
    for entry in tavola_env::entries() {
        let rules = Rules::parse(entry.name).unwrap();
        // Enough games of one to need several row groups.
        let written = games(&rules, if entry.name == "othello" { 400 } else { 2 });
        let mut read = Vec::new();
        let bytes = parquet::write(&rules, (7..).zip(&written)).unwrap();
        parquet::read(&rules, bytes, |number, episode| read.push((number, episode))).unwrap();
        assert!(read == (7..).zip(written).collect::<Vec<_>>(), "{rules:?}");
    }
}

#[test]
fn the_games_of_a_mix_come_back_under_their_own_rules_and_are_drawn_in_the_joint_encoding() {
    let rules = Rules::parse("alquerque:max_turns=30").unwrap();
    let mix = Mix::new(&rules, &["capture=forced".into(), "capture=huff".into()]).unwrap();
    let config = Config::for_rules(&rules, 1);
    let mut worker = Worker::new(&config, &mix, LeadScale::measure(&rules));
    let mut network = PlayingNetwork::new(Model::random(&mix, config.network.smallest(), 1).unwrap()).inference();
    let game = |number| OneGame { number, stage: Stage { age: 0, sims: 4 }, opening: Vec::new() };
    let written: Vec<_> = (0..8).map(|number| worker.play(&mut network, &game(number)).unwrap().episode).collect();
    assert_eq!(written.iter().map(|episode| episode.variant).collect::<Vec<_>>(), [0, 1, 0, 2, 0, 1, 0, 2]);
    let mut read = Vec::new();
    parquet::read(&mix, parquet::write(&mix, (0..).zip(&written)).unwrap(), |_, episode| read.push(episode)).unwrap();
    assert!(read == written);

    let mut replay = Replay::default();
    (0..).zip(written).for_each(|(number, episode)| replay.push(number, episode, 10_000));
    let encoding = mix.encoding();
    let global = |name: &str| encoding.layout().globals.iter().position(|own| own == name).unwrap();
    let may_huff = (encoding.first_global() + global("option capture=huff")) as u32;
    let mut huffs = 0;
    for (features, mut policy) in replay.draw(2000, &mix, false, &mut Rng::with_seed(1)).positions() {
        if policy.any(|(action, _)| encoding.steps()[usize::from(action)].token.starts_with('x')) {
            assert!(features.iter().any(|feature| feature.index == may_huff));
            huffs += 1;
        }
    }
    assert!(huffs > 0);
}

#[test]
fn a_file_of_another_game_is_refused_by_name() {
    let [five, seven] = ["hex:size=5", "hex:size=7"].map(|spec| Rules::parse(spec).unwrap());
    let bytes = parquet::write(&five, (0..).zip(&games(&five, 1))).unwrap();
    assert!(parquet::read(&seven, bytes, |_, _| {}).unwrap_err().to_string().contains("hex:size=7"));
}

#[test]
fn the_window_keeps_the_newest_games() {
    let (played, mut replay) = (games(&Rules::parse("hex:size=5").unwrap(), 30), Replay::default());
    (0..).zip(&played).for_each(|(number, episode)| replay.push(number, episode.clone(), 100));
    assert!((76..=100).contains(&replay.samples()));
    assert!(replay.since(0).all(|(number, episode)| *episode == played[number as usize]));
    assert_eq!(replay.since(28).map(|(number, _)| number).collect::<Vec<_>>(), [28, 29]);
}

/// In this position one step wins, so the rules say where the policy must point in each image of the board.
#[test]
fn a_drawn_sample_turns_its_policy_with_its_board() {
    let rules = Rules::parse("hex:size=3").unwrap();
    let position = rules.after(["a2", "a1", "b2", "b1", "a3"]).unwrap();
    let wins = |position: &tavola_env::Position, action| {
        let mut next = position.clone();
        next.play(action);
        f32::from(next.outcome().is_some())
    };
    let (mut episode, mut replay, mut features) = (Episode::default(), Replay::default(), Features::default());
    let policy = position.legal().into_iter().map(|action| (action, wins(&position, action)));
    episode.observe(&position, Player::One, Value(1.0), policy, &mut features);
    replay.push(0, episode, 10);

    let describe = |features: &[Feature], policy: Vec<(u16, f32)>| {
        let mut indices: Vec<u32> = features.iter().map(|feature| feature.index).collect();
        indices.sort();
        (
            indices,
            policy
                .into_iter()
                .filter(|&(_, probability)| probability == 1.0)
                .map(|(action, _)| action)
                .collect::<Vec<_>>(),
        )
    };
    let images = (0..rules.encoding().symmetry_count()).map(|symmetry| {
        let mut image = position.clone();
        image.transform(symmetry);
        image.observe(Player::One, &mut features);
        describe(features.active(), image.legal().into_iter().map(|action| (action, wins(&image, action))).collect())
    });
    let images: HashSet<_> = images.collect();
    assert!(images.len() == 2 && images.iter().all(|(_, winning)| winning.len() == 1));

    let batch = replay.draw(40, &Mix::from(&rules), false, &mut Rng::with_seed(1));
    assert_eq!(
        batch.positions().map(|(features, policy)| describe(features, policy.collect())).collect::<HashSet<_>>(),
        images
    );
}
