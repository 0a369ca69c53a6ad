//! Each check of the harness can fail: a small sound game is broken in one way at a time.

use std::sync::atomic::{AtomicU16, Ordering};

use tavola_env::geometry::{CellSet, Grid};
use tavola_env::scene::{Scene, Shape, Side};
use tavola_env::{
    Action, Actor, AnyGame, Entry, Features, Flow, Game, Layout, Opt, Player, Rng, Rules, Step, Symmetry, harness,
};

/// Each flaw, and words of the fault that it must cause.
const FLAWS: [(&str, &str); 34] = [
    ("twin-token", "two steps have the token `a1`"),
    ("spaced-token", "cannot stand in a record"),
    ("twin-parts", "the same (kind, from, to)"),
    ("step-off-grid", "outside the grid"),
    ("kind-gap", "kinds must have no gaps"),
    ("endless", "has not ended"),
    ("stuck", "there is no legal step"),
    ("nobody", "nobody is to act"),
    ("listed-twice", "listed twice as legal"),
    ("undeclared", "beyond the 2 that are declared"),
    ("fickle-legal", "different legal actions"),
    ("fickle-play", "two different states"),
    ("odds", "the odds sum to 0.8"),
    ("no-odds", "has no chance"),
    ("panic", "the game panicked: on purpose"),
    ("biased", "not uniform"),
    ("random-illegal", "which is not legal"),
    ("feature-range", "is 2, not from -1 to 1"),
    ("feature-nan", "is NaN"),
    ("feature-twice", "written twice"),
    ("feature-outside", "outside the layout"),
    ("blind", "equal observations have different legal actions"),
    ("no-view", "equal observations have different legal actions"),
    ("view-not-inverse", "not its own inverse"),
    ("identity-last", "not the identity"),
    ("no-group", "no group"),
    ("false-symmetry", "the legal steps are not the images"),
    ("lopsided-feature", "the observation has"),
    ("lopsided-win", "has another outcome"),
    ("lopsided-play", "not the image of the original's"),
    ("lopsided-score", "the actor, score or guide changes"),
    ("lopsided-guide", "the actor, score or guide changes"),
    ("click-nowhere", "a spot that the scene lacks"),
    ("same-clicks", "cannot be told apart"),
];

const CHOICES: [&str; FLAWS.len() + 2] = {
    let mut choices = ["none"; FLAWS.len() + 2];
    let mut index = 0;
    while index < FLAWS.len() {
        choices[index + 1] = FLAWS[index].0;
        index += 1;
    }
    choices[index + 1] = "blind-by-history";
    choices
};

const GRID: Grid = Grid::new(3, 2);

const fn coins(name: &'static str, title: &'static str, rules: &'static str) -> Entry {
    const OPTIONS: &[Opt] = &[Opt::choice("flaw", &CHOICES, "what is wrong")];
    Entry::new(name, title, rules, |options| {
        Ok(AnyGame::new(Coins { flaw: options.text("flaw"), calls: AtomicU16::new(0) }))
    })
    .with_options(OPTIONS)
}

const COINS: Entry = coins("coins", "Coins", "`flaw=none`");
static REGISTERED: Entry = COINS;

/// A toss says who moves, and that player fills a cell of their own rank. The first to fill all three wins.
struct Coins {
    flaw: String,
    calls: AtomicU16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct State {
    filled: CellSet,
    mover: Option<Player>,
    stray: u16,
}

impl Coins {
    fn has(&self, flaw: &str) -> bool {
        self.flaw == flaw
    }

    fn open(state: &State, player: Player) -> CellSet {
        GRID.select(|_, rank| rank == player.index()) - state.filled
    }
}

impl Game for Coins {
    type State = State;

    fn start(&self) -> State {
        State::default()
    }

    fn actor(&self, state: &State) -> Actor {
        state.mover.map_or(if self.has("nobody") { Actor::Nobody } else { Actor::Chance }, Actor::from)
    }

    fn legal(&self, state: &State, actions: &mut Vec<Action>) {
        let Some(mover) = state.mover else { return actions.extend([0, if self.has("undeclared") { 2 } else { 1 }]) };
        actions.extend(Coins::open(state, mover).into_iter().map(|cell| cell as Action));
        if self.has("listed-twice") {
            actions.push(actions[0]);
        }
        if self.has("fickle-legal") && actions.len() > 1 && self.calls.fetch_add(1, Ordering::Relaxed) % 2 == 1 {
            actions.pop();
        }
    }

    fn play(&self, state: &mut State, action: Action) -> Flow {
        let Some(mover) = state.mover.take() else {
            state.mover = Some(Player::BOTH[usize::from(action)]);
            return Flow::SameTurn;
        };
        state.filled.insert(action.into());
        assert!(!self.has("panic") || state.filled.len() < 3, "on purpose");
        match self.flaw.as_str() {
            "endless" => state.filled = CellSet::EMPTY,
            "stuck" => return Flow::NextTurn,
            "lopsided-win" if action.is_multiple_of(3) => return Flow::DRAW,
            "lopsided-play" => state.stray = action,
            "fickle-play" => state.stray = self.calls.fetch_add(1, Ordering::Relaxed),
            _ => {}
        }
        if Coins::open(state, mover).is_empty() { Flow::win(mover) } else { Flow::NextTurn }
    }

    fn steps(&self) -> Vec<Step> {
        let mut steps: Vec<Step> = GRID.cells().map(|cell| Step::on(0, cell, GRID.name(cell))).collect();
        match self.flaw.as_str() {
            "twin-token" => steps[1].token = "a1".into(),
            "spaced-token" => steps[1].token = "b 1".into(),
            "twin-parts" => steps.push(Step::on(0, 0, "again")),
            "step-off-grid" => steps.push(Step::on(0, 6, "beyond")),
            "kind-gap" => steps.push(Step::word(2, "pass")),
            _ => {}
        }
        steps
    }

    fn throws(&self) -> Vec<String> {
        vec!["heads".into(), "tails".into()]
    }

    fn odds(&self, _: &State, throw: Action) -> f64 {
        match self.flaw.as_str() {
            "odds" => 0.4,
            "no-odds" => throw.into(),
            _ => 0.5,
        }
    }

    fn score(&self, state: &State) -> [i32; 2] {
        [(self.has("lopsided-score") && state.filled.contains(0)).into(), 0]
    }

    fn guide(&self, state: &State) -> [i32; 2] {
        [(self.has("lopsided-guide") && state.filled.contains(0)).into(), 0]
    }

    fn layout(&self) -> Layout {
        Layout::new(GRID, &["filled"], &["spare"])
    }

    fn observe(&self, state: &State, _: Player, features: &mut Features) {
        match self.flaw.as_str() {
            "blind" | "blind-by-history" => return,
            "feature-range" => features.global(0, 2.0),
            "feature-nan" => features.global(0, f32::NAN),
            "feature-twice" => features.mark_all(0, state.filled),
            "feature-outside" => features.flag(1, true),
            "lopsided-feature" => features.flag(0, state.filled.contains(0)),
            _ => {}
        }
        features.mark_all(0, state.filled);
    }

    fn legality_depends_on_history(&self) -> bool {
        self.has("blind-by-history")
    }

    fn second_view(&self) -> Option<Symmetry> {
        match self.flaw.as_str() {
            "no-view" | "step-off-grid" | "feature-outside" => None,
            "view-not-inverse" => Some(Symmetry::of(GRID, |file, rank| ((file + 1) % 3, 1 - rank))),
            _ => Some(Symmetry::half_turn(GRID)),
        }
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let (identity, mirror) = (Symmetry::identity(GRID), Symmetry::mirror_files(GRID));
        match self.flaw.as_str() {
            "identity-last" => vec![mirror, identity],
            "no-group" => vec![identity, Symmetry::of(GRID, |file, rank| ((file + 1) % 3, rank))],
            "false-symmetry" => vec![identity, Symmetry::mirror_ranks(GRID)],
            "fickle-legal" | "fickle-play" => vec![identity],
            _ => vec![identity, mirror],
        }
    }

    fn transform(&self, state: &State, symmetry: &Symmetry) -> State {
        State { filled: symmetry.set(state.filled), ..*state }
    }

    fn random_action(&self, state: &State, rng: &mut Rng, _: &mut Vec<Action>) -> Action {
        let open: Vec<usize> = Coins::open(state, state.mover.unwrap()).into_iter().collect();
        (match self.flaw.as_str() {
            "biased" | "fickle-legal" => open[0],
            "random-illegal" => rng.usize(GRID.cells()),
            _ => open[rng.usize(..open.len())],
        }) as Action
    }

    fn scene(&self, _: &State) -> Scene {
        let mut scene = Scene::of_grid([Side::BLACK, Side::WHITE], GRID, Shape::Square);
        match self.flaw.as_str() {
            "click-nowhere" => _ = scene.describe(0, vec![99], "Fill"),
            "same-clicks" => (0..2).for_each(|action| _ = scene.describe(action, vec![0], "Fill")),
            _ => {}
        }
        scene
    }
}

fn check(flaw: &str) -> Result<(), harness::Fault> {
    tavola_env::register(&REGISTERED).unwrap();
    harness::check_rules(&Rules::parse(&format!("coins:flaw={flaw}")).unwrap(), 3000, 1)
}

#[test]
fn the_sound_game_passes_and_so_does_one_that_owns_up_to_history() {
    check("none").unwrap();
    check("blind-by-history").unwrap();
}

#[test]
fn each_flaw_is_found_and_named() {
    let found = FLAWS.map(|(flaw, words)| (flaw, words, check(flaw).err().map(|fault| fault.problem)));
    let missed = found.iter().filter(|(_, words, problem)| !problem.as_ref().is_some_and(|p| p.contains(words)));
    assert_eq!(missed.collect::<Vec<_>>(), Vec::<&(_, _, _)>::new());
}

#[test]
fn a_faults_record_leads_to_the_fault() {
    let record = tavola_env::Record::parse(&check("stuck").unwrap_err().record).unwrap();
    assert!(record.end().legal().is_empty() && record.end().outcome().is_none());
}

#[test]
fn a_games_card_and_its_other_options_are_checked() {
    const OTHER: Entry = coins("other", "Other", COINS.rules);
    static UNDOCUMENTED: Entry = coins("other", "Other", "It has no flaw.");
    static NAMESAKE: Entry = OTHER.with_aliases(&["OTELLO"]);
    static FLAWED_OPTION: Entry = OTHER;
    assert!(harness::check(&UNDOCUMENTED).unwrap_err().problem.contains("does not name the option `flaw`"));
    assert!(harness::check(&NAMESAKE).unwrap_err().problem.contains("belongs to `othello`"));
    assert_eq!(harness::check(&FLAWED_OPTION).unwrap_err().record, "other:flaw=twin-token");
}
