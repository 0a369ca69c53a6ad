//! One network for several variants, and a network on another board.

use std::sync::Arc;

use tavola_env::{Actor, Entry, Mix, Position, Rng, Rules};
use tavola_models::{Architecture, Inference, Model};
use tavola_search::Evaluator;

const SMALL: Architecture = Architecture { hidden: 16, dense: 16, channels: 16, patterns: true, blocks: 1 };

/// The value and the logits.
fn opinion(model: &Model, position: &Position) -> Vec<f32> {
    let legal = position.legal();
    let mut numbers = vec![0.0; 1 + legal.len()];
    let mover = position.actor().player().unwrap();
    numbers[0] = Inference::new(Arc::new(model.clone())).evaluate(position, mover, &legal, &mut numbers[1..]).0;
    numbers
}

fn assert_agree(one: &Model, other: &Model, rules: &Rules) {
    for position in positions(rules, 25) {
        let gaps = opinion(one, &position).into_iter().zip(opinion(other, &position)).map(|(a, b)| (a - b).abs());
        assert!(gaps.fold(0.0, f32::max) < 1e-4, "{rules:?}");
    }
}

/// From random games, with a player to move.
fn positions(rules: &Rules, count: usize) -> Vec<Position> {
    let (mut rng, mut position, mut found) = (Rng::with_seed(1), rules.start(), Vec::new());
    while found.len() < count {
        match position.actor() {
            Actor::Nobody => {
                position = rules.start();
                continue;
            }
            Actor::Player(_) => found.push(position.clone()),
            _ => {}
        }
        position.play(position.random_action(&mut rng, &mut Vec::new()));
    }
    found
}

/// Each option changed by itself, to each of its choices or to both ends of its range.
fn changes(entry: &Entry) -> Vec<String> {
    let values = |opt: &tavola_env::Opt| match opt.range() {
        Some((low, high)) => vec![format!("{}={low}", opt.name), format!("{}={high}", opt.name)],
        None => opt.choices().iter().map(|choice| format!("{}={choice}", opt.name)).collect(),
    };
    entry.options.iter().flat_map(values).collect()
}

#[test]
fn in_every_game_a_mix_computes_what_its_network_for_each_variant_does() {
    let mut variants = 0;
    for entry in tavola_env::entries() {
        let first = Rules::parse(entry.name).unwrap();
        let is_board =
            |change: &String| ["size", "files", "ranks", "track"].iter().any(|name| change.starts_with(name));
        let others: Vec<String> = changes(entry).into_iter().filter(|change| !is_board(change)).collect();
        let mix = Mix::new(&first, &others).unwrap();
        let model = Model::from_bytes(&Model::random(&mix, SMALL, 1).unwrap().to_bytes()).unwrap();
        for rules in mix.variants().iter().map(|variant| &variant.rules) {
            assert_agree(&model, &model.for_rules(rules).unwrap(), rules);
            variants += 1;
        }
    }
    assert!(variants > 80, "{variants}");
}

#[test]
fn the_options_change_what_a_mix_computes() {
    let mix = Mix::new(&Rules::parse("tablut").unwrap(), &["king=armed".into()]).unwrap();
    let model = Model::random(&mix, SMALL, 1).unwrap();
    assert_ne!(opinion(&model, &mix.variants()[0].rules.start()), opinion(&model, &mix.variants()[1].rules.start()));
}

#[test]
fn a_network_that_gains_or_loses_variants_plays_the_others_as_before() {
    let [usual, forced] = ["alquerque", "alquerque:capture=forced"].map(|spec| Rules::parse(spec).unwrap());
    let mix = |first: &Rules, others: [&str; 2]| Mix::new(first, &others.map(String::from)).unwrap();
    let plain = Model::random(&usual, SMALL, 1).unwrap();
    assert_agree(&plain, &plain.carried_to(mix(&forced, ["capture=huff", "alquerque"])).unwrap(), &usual);

    let mixed = Model::random(mix(&usual, ["capture=forced", "at_limit=score"]), SMALL, 1).unwrap();
    let other = mixed.carried_to(mix(&forced, ["alquerque", "movement=free"])).unwrap();
    assert_agree(&mixed, &other, &usual);
    assert_agree(&mixed, &other, &forced);
}

#[test]
fn every_game_is_carried_between_all_its_options_and_not_to_another_game() {
    for entry in tavola_env::entries() {
        let usual = Model::random(&Rules::parse(entry.name).unwrap(), SMALL, 1).unwrap();
        for rules in changes(entry).iter().map(|change| Rules::parse(&format!("{}:{change}", entry.name)).unwrap()) {
            let carried = usual.carried_to(&rules).unwrap();
            assert!(opinion(&carried, &positions(&rules, 1)[0]).iter().all(|number| number.is_finite()));
            assert!(carried.carried_to(usual.rules()).unwrap().is_finite());
        }
    }
    let othello = Model::untrained(&Rules::parse("othello").unwrap(), 1);
    assert!(othello.carried_to(&Rules::parse("reversi").unwrap()).is_err());
}

#[test]
fn on_another_board_the_zoos_bare_network_still_beats_random_play() {
    let boards = [("hex", "size=13"), ("hex", "size=7"), ("gomoku", "size=15"), ("konane", "files=10,ranks=10")];
    for (game, board) in boards {
        let rules = Rules::parse(&format!("{game}:{board}")).unwrap();
        let model = Model::from_zoo(&Rules::parse(game).unwrap()).unwrap().carried_to(&rules).unwrap();
        let mut rng = Rng::with_seed(1);
        let mut wins = |side: usize| {
            let mut position = rules.start();
            while let Some(mover) = position.actor().player() {
                let (legal, logits) = (position.legal(), &opinion(&model, &position)[1..]);
                let best = legal[(0..legal.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b])).unwrap()];
                position.play(if mover.index() == side {
                    best
                } else {
                    position.random_action(&mut rng, &mut Vec::new())
                });
            }
            position.outcome() == Some(tavola_env::Outcome::Win(tavola_env::Player::BOTH[side]))
        };
        let won = (0..20).filter(|game| wins(game % 2)).count();
        assert!(won >= 18, "{rules:?}: {won} of 20");
    }
}
