//! A game gains features, and what was trained before goes on as it was.
#![cfg(feature = "train")]

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use tavola::game::geometry::{CellSet, Grid};
use tavola::game::{AnyGame, Cell, Entry, Features, Flow, Game, Layout, Limits, Step};
use tavola::scene::{Scene, Shape, Side};
use tavola::{Action, Actor, Player, Rng, Rules};
use tavola_models::learn::{Batch, Learner, LearningSettings, Objective, Targets};
use tavola_models::{Card, Inference, Model};

const CONFIG: &str = "spec = 'corners'
seed = 1
network = { hidden = 16, dense = 16, channels = 16, patterns = true, blocks = 1 }
self_play = { sims = 4, round = 64 }
learner = { batch = 16, growth_steps = 2 }
";

/// Which release of the game `Rules::parse` gives.
static RELEASE: AtomicU32 = AtomicU32::new(1);
static CORNERS: Entry = Entry::new("corners", "Corners", "# Corners", |_| {
    Ok(AnyGame::new(Corners { grid: Grid::new(3, 3), release: RELEASE.load(Ordering::Relaxed) }))
});

/// The players fill a board in turn, and whoever holds both a1 and c3 wins. Release 2 gains a plane and a global, and
/// release 3 says that its features mean something else.
struct Corners {
    grid: Grid,
    release: u32,
}

impl Game for Corners {
    type State = [CellSet; 2];

    fn start(&self) -> Self::State {
        [CellSet::EMPTY; 2]
    }

    fn actor(&self, [first, second]: &Self::State) -> Actor {
        Player::BOTH[first.len() - second.len()].into()
    }

    fn steps(&self) -> Vec<Step> {
        self.grid.cells().map(|cell| Step::on(0, cell, self.grid.name(cell))).collect()
    }

    fn legal(&self, &[first, second]: &Self::State, actions: &mut Vec<Action>) {
        actions.extend(self.grid.cells().filter(|&cell| !(first | second).contains(cell)).map(|cell| cell as Action));
    }

    fn play(&self, state: &mut Self::State, action: Action) -> Flow {
        let mover = self.actor(state).player().unwrap();
        let own = &mut state[mover.index()];
        own.insert(Cell::from(action));
        if own.contains(0) && own.contains(8) { Flow::win(mover) } else { Flow::NextTurn }
    }

    /// The limit has a global of its own, which a new global pushes along.
    fn limits(&self) -> Limits {
        let mut limits = Limits::NONE;
        limits.max_turns = Some(8);
        limits
    }

    fn layout(&self) -> Layout {
        let mut layout = Layout::new(self.grid, &["own", "enemy"], &["began"]);
        match self.release {
            1 => {}
            2 => layout = layout.extended(&["filled"], &["has a1"]),
            release => layout.version = release,
        }
        layout
    }

    fn observe(&self, state: &Self::State, viewer: Player, features: &mut Features) {
        let [own, enemy] = [viewer, viewer.other()].map(|player| state[player.index()]);
        features.mark_all(0, own);
        features.mark_all(1, enemy);
        features.flag(0, viewer == Player::Zero);
        if self.release == 2 {
            features.mark_all(2, own | enemy);
            features.flag(1, own.contains(0));
        }
    }

    fn scene(&self, state: &Self::State) -> Scene {
        let mut scene = Scene::of_grid([Side::RED, Side::BLUE], self.grid, Shape::Hole);
        scene.put_all(*state);
        scene
    }
}

/// The positions of a few seeded games.
fn batch(rules: &Rules) -> Batch {
    let mut rng = Rng::with_seed(1);
    let mut batch = Batch::default();
    let mut features = Features::default();
    for _ in 0..8 {
        let mut position = rules.start();
        while let Some(mover) = position.actor().player() {
            position.observe(mover, &mut features);
            let legal = position.legal();
            let policy = legal.iter().map(|&action| (action, 1.0 / legal.len() as f32));
            batch.push(features.active().iter().copied(), policy, Targets::NONE);
            position.play(position.random_action(&mut rng, &mut Vec::new()));
        }
    }
    batch
}

/// Every logit and value that a model gives there.
fn answers(model: &Model) -> Vec<f32> {
    let mut inference = Inference::new(Arc::new(model.clone()));
    let mut answers = Vec::new();
    for (features, policy) in batch(model.rules()).positions() {
        let legal: Vec<_> = policy.map(|(action, _)| action).collect();
        let mut logits = vec![0.0; legal.len()];
        answers.extend(inference.predict(features, &legal, &mut logits).outcome);
        answers.extend(logits);
    }
    answers
}

/// A learner's weights and both its moments, without their zeros.
fn nonzero_state(learner: &Learner) -> Vec<[u8; 4]> {
    let bytes = learner.to_bytes(&());
    let (length, rest) = bytes.split_first_chunk().unwrap();
    let numbers = rest[u64::from_le_bytes(*length) as usize..].as_chunks().0;
    numbers.iter().copied().filter(|&number| number != [0; 4]).collect()
}

fn train(folder: &Path, games: &str) -> u8 {
    let [config, run] = ["corners.toml", "run"].map(|name| folder.join(name).display().to_string());
    tavola::cli::run(["tavola", "train", &config, "--out", &run, "--games", games, "--threads", "1", "--json"])
}

/// It is one test, since the release is one for the whole process.
#[test]
fn models_learners_and_runs_outlive_new_features_but_not_new_meanings() {
    tavola::game::register(&CORNERS).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let run = folder.path().join("run");
    let load = || Model::load(&run.join("model.safetensors"));
    fs::write(folder.path().join("corners.toml"), CONFIG).unwrap();
    assert_eq!(train(folder.path(), "60"), 0);
    let old = load().unwrap();
    let old_files = tavola_store::names(&run).unwrap();
    let mut learner = Learner::new(&old, tavola_models::Kernels::best());
    let settings = LearningSettings {
        rate: 0.01,
        weight_decay: 0.0,
        averaging: 1.0,
        stride: 1,
        objective: Objective { outcome_weight: 1.0, lead_weight: 1.0, ownership_weight: 0.0, ownership_plane: 0 },
    };
    learner.step(vec![batch(old.rules())], &settings).unwrap();

    RELEASE.store(2, Ordering::Relaxed);
    let widened = load().unwrap();
    assert_eq!(widened.rules().encoding().layout().version, 2);
    assert_eq!(answers(&widened), answers(&old));

    let stepped = Model::from_bytes(&learner.model(Card::default()).to_bytes()).unwrap();
    let (mut restored, ()) = Learner::restore(&stepped, &learner.to_bytes(&())).unwrap();
    assert!(nonzero_state(&restored) == nonzero_state(&learner));
    restored.step(vec![batch(stepped.rules())], &LearningSettings { rate: 0.0, ..settings }).unwrap();
    assert_eq!(answers(&restored.model(Card::default())), answers(&stepped));

    assert_eq!(train(folder.path(), "120"), 0);
    assert_eq!(tavola_store::names(&run).unwrap(), old_files, "nothing is set aside");
    let trained = load().unwrap();
    assert_eq!(trained.card().games, 120);
    let zeros = |model: &Model| model.weight_bytes().as_chunks().0.iter().filter(|&&weight| weight == [0; 4]).count();
    assert!(zeros(&trained) < zeros(&widened), "the new features are learnt");

    RELEASE.store(3, Ordering::Relaxed);
    assert!(load().unwrap_err().to_string().contains("the model has encoding 2 of `corners`"));
}

#[test]
fn a_game_that_the_engine_for_browsers_lacks_is_refused_a_page_with_the_way_to_get_one() {
    tavola::game::register(&CORNERS).unwrap();
    let model = Model::untrained(&Rules::parse("corners").unwrap(), 1);
    let agent = tavola::Agent::from_model("new", model.into(), tavola::Budget::Sims(1));
    let folder = tempfile::tempdir().unwrap();
    let refusal = tavola::export_agent(&agent, &folder.path().join("corners.html"), &Default::default()).unwrap_err();
    assert!(refusal.to_string().contains("`web/engine/build`"), "{refusal}");
}
