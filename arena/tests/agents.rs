use std::collections::HashSet;
use std::sync::Arc;

use tavola_arena::{Agent, Match};
use tavola_env::{Actor, Error, Rules, Spec, entries};
use tavola_fuzz::fuzz;
use tavola_models::{Card, Model};
use tavola_search::Budget;

#[test]
fn an_identity_follows_the_weights_the_budget_and_the_search_but_not_the_name_or_the_card() {
    let (rules, folder) = (Rules::parse("hex:size=4").unwrap(), tempfile::tempdir().unwrap());
    let run = folder.path().join(if cfg!(unix) { "hex:size=4" } else { "hex" });
    std::fs::create_dir(&run).unwrap();
    let save = |seed| {
        std::fs::write(run.join(tavola_arena::RunFolder::MODEL), Model::untrained(&rules, seed).to_bytes()).unwrap()
    };
    let identity = |ending: &str| Agent::load(&format!("{}{ending}", run.display()), &rules, None).unwrap().identity();
    save(1);
    let first = identity("");
    assert_eq!(first, identity("/model.safetensors:sims=200"));
    assert_eq!(first, Agent::from_model("x", Arc::new(Model::untrained(&rules, 1)), Budget::Sims(200)).identity());
    let older = Model::untrained(&rules, 1).with_card(Card { seconds: 9.0, games: 9, samples: 9, steps: 9 });
    assert_eq!(first, Agent::from_model("x", Arc::new(older), Budget::Sims(200)).identity());
    assert_ne!(first, identity(":sims=0"));
    let usual = format!(":cpuct={},int8=true", tavola_search::PuctSettings::default().cpuct);
    assert_eq!(first, identity(&usual));
    assert_eq!(identity(":fpu=0.75,int8=false"), identity(":INT8=false, sims=200, fpu=.750"));
    assert!([":fpu=0.75", ":int8=false"].iter().all(|setting| first != identity(setting)));
    save(2);
    assert_ne!(first, identity(""));
    assert_eq!(Agent::load("MCTS", &rules, None).unwrap().identity(), "mcts:sims=1000");
}

#[test]
fn a_bad_agent_is_bad_input_and_the_error_says_what_would_be_right() {
    let (rules, folder) = (Rules::parse("hex:size=4").unwrap(), tempfile::tempdir().unwrap());
    let other = folder.path().join("othello.safetensors");
    std::fs::write(&other, Model::untrained(&Rules::parse("othello").unwrap(), 1).to_bytes()).unwrap();
    for (name, hint) in [
        ("mtcs", "did you mean `mcts`"),
        ("", "a run folder or a model file"),
        ("random:sims=3", "takes no budget"),
        ("mcts:sims=0", "sims=1"),
        ("mcts:cpuct=2", "has no network; leave out `cpuct=2`"),
        (folder.path().to_str().unwrap(), "has no model.safetensors"),
        (other.to_str().unwrap(), "plays `othello`"),
    ] {
        let error = Agent::load(name, &rules, None).unwrap_err();
        assert!(matches!(error, Error::Input(_)) && error.to_string().contains(hint), "{name}: {error}");
    }
}

#[test]
fn agents_without_chance_never_play_the_same_game_twice() {
    let small = (Rules::parse("othello:size=6").unwrap(), 200);
    let all = entries().into_iter().map(|entry| (Rules::new(Spec::default_of(entry)).unwrap(), 8));
    for (rules, count) in all.chain([small]) {
        let bare = |seed| Agent::from_model("bare", Arc::new(Model::untrained(&rules, seed)), Budget::Sims(0));
        let mut games = HashSet::new();
        Match::new(&bare(1), &bare(2), count, 1)
            .play(&|| false, |pair, _| games.extend(pair.games.into_iter().map(|g| g.steps)))
            .unwrap();
        assert_eq!(games.len() as u64, count, "{rules:?}");
    }
}

#[test]
fn a_network_plays_whole_games_of_dice_and_the_dice_fall_by_their_odds() {
    for rules in ["puluc", "tablan"].map(|spec| Rules::parse(spec).unwrap()) {
        let network = Agent::from_model("network", Arc::new(Model::untrained(&rules, 1)), Budget::Sims(4));
        let (mut seen, mut expected) = (vec![0.0; rules.throws().len()], vec![0.0; rules.throws().len()]);
        Match::new(&network, &Agent::load("random", &rules, None).unwrap(), 300, 1)
            .play(&|| false, |pair, _| {
                // The second game has the same dice.
                let (game, mut position) = (&pair.games[0], rules.start());
                for token in &game.steps {
                    if position.actor() == Actor::Chance {
                        seen[usize::from(position.action(token).unwrap())] += 1.0;
                        position
                            .legal()
                            .into_iter()
                            .for_each(|throw| expected[usize::from(throw)] += position.odds(throw));
                    }
                    position.step(token).unwrap();
                }
                assert_eq!((position.outcome(), &game.forfeit), (Some(game.outcome), &None));
            })
            .unwrap();
        let is_near =
            |(seen, expected): (&f64, &f64)| *expected > 30.0 && (seen - expected).abs() < 4.0 * expected.sqrt();
        assert!(seen.iter().zip(&expected).all(is_near), "{rules:?}: {seen:?}, not {expected:?}");
    }
}

/// Loading an agent starts no program.
#[test]
fn any_name_is_refused_or_loads_again_as_the_same_agent() {
    let rules = Rules::parse("hex:size=2").unwrap();
    let engine = format!("gtp:timeout=2.5 '{}' --level \"a b\"", std::env::current_exe().unwrap().display());
    let seeds = ["random", "mcts", "mcts:sims=20", "MCTS: ms = 5", "zoo:sims=0", "no/such/run:ms=1", &engine];
    fuzz(&seeds.map(|seed| (seed.to_string(), ())), |name, ()| match Agent::load(name, &rules, None) {
        Ok(agent) => {
            assert_eq!(Agent::load(agent.name(), &rules, None).unwrap().identity(), agent.identity());
            Ok(())
        }
        Err(Error::Input(refusal)) => Err(refusal),
        Err(failure) => panic!("{failure}"),
    });
}

#[test]
fn both_games_of_a_pair_have_the_same_dice_and_other_pairs_have_others() {
    let rules = Rules::parse("puluc").unwrap();
    let [first, second] = ["mcts:sims=5", "random"].map(|name| Agent::load(name, &rules, None).unwrap());
    let mut dice = HashSet::new();
    Match::new(&first, &second, 20, 1)
        .play(&|| false, |pair, _| {
            let throws = |game: usize| pair.games[game].steps.iter().filter(|step| rules.throws().contains(step));
            assert!(throws(0).zip(throws(1)).all(|(one, other)| one == other));
            dice.insert(throws(0).cloned().collect::<Vec<_>>());
        })
        .unwrap();
    assert_eq!(dice.len(), 10);
}

#[test]
fn a_network_keeps_its_graph_within_a_game_and_an_analysis_depends_on_nothing_before_it() {
    let rules = Rules::parse("konane").unwrap();
    let agent = Agent::load("zoo:sims=60", &rules, None).unwrap();
    let rng = &mut tavola_env::Rng::with_seed(1);
    let mut kept = agent.player();
    let mut games = [(); 3].map(|()| tavola_env::Record::new(&rules));
    for (number, game) in games.iter_mut().enumerate() {
        while game.end().outcome().is_none() {
            if number == 2 {
                kept = agent.player();
            }
            kept.play(game, rng, &|| false).unwrap();
        }
    }
    assert_eq!(games[0].steps(), games[1].steps());
    assert_ne!(games[0].steps(), games[2].steps(), "a new player at each step has kept nothing");
    let game = games[0].truncated(9);
    let mut analyse = |player: &mut tavola_arena::AgentPlayer| player.analyse(game.end(), game.steps(), rng, &|| false);
    assert_eq!(analyse(&mut kept).unwrap(), analyse(&mut agent.player()).unwrap());
}
