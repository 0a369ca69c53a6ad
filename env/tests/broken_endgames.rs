//! The harness's check of an endgame solver can fail: a sound solver is broken in one way at a time.

use tavola_env::geometry::Grid;
use tavola_env::scene::{Scene, Shape, Side};
use tavola_env::{
    Action, Actor, AnyGame, EndgameBudget, Entry, Features, Flow, Game, Goal, Layout, Opt, Player, Rules, Step, harness,
};

const FLAWS: [&str; 8] = ["none", "outcome", "margin", "turns", "step", "silent", "free", "sign"];
const GRID: Grid = Grid::new(8, 1);

static HEAP: Entry = Entry::new("heap", "Heap", "`flaw=none`", |options| Ok(AnyGame::new(Heap(options.text("flaw")))))
    .with_options(&[Opt::choice("flaw", &FLAWS, "what is wrong")]);

/// Take one or two of seven counters. The last one wins, by a margin of 1, so leave a multiple of three.
struct Heap(String);

impl Game for Heap {
    type State = (i32, Player);

    fn start(&self) -> Self::State {
        (7, Player::Zero)
    }

    fn actor(&self, &(_, mover): &Self::State) -> Actor {
        mover.into()
    }

    fn legal(&self, &(left, _): &Self::State, actions: &mut Vec<Action>) {
        actions.extend(0..left.min(2) as Action);
    }

    fn play(&self, (left, mover): &mut Self::State, action: Action) -> Flow {
        *left -= i32::from(action) + 1;
        *mover = mover.other();
        if *left == 0 { Flow::win(mover.other()) } else { Flow::NextTurn }
    }

    fn steps(&self) -> Vec<Step> {
        vec![Step::on(0, 0, "one"), Step::on(0, 1, "two")]
    }

    fn layout(&self) -> Layout {
        Layout::new(GRID, &["left"], &[])
    }

    fn observe(&self, &(left, _): &Self::State, _: Player, features: &mut Features) {
        features.mark(0, left as usize);
    }

    fn scene(&self, _: &Self::State) -> Scene {
        Scene::of_grid([Side::BLACK, Side::WHITE], GRID, Shape::Square)
    }

    fn margin(&self, &(_, mover): &Self::State) -> Option<i32> {
        Some(if mover == Player::One { 1 } else { -1 } * if self.0 == "sign" { -1 } else { 1 })
    }

    fn endgame_cost(&self, _: &Self::State) -> Option<u64> {
        (self.0 != "sign").then_some(10)
    }

    fn solve_endgame(&self, state: &Self::State, goal: Goal, budget: &mut EndgameBudget) -> Option<(i32, Action)> {
        let &(left, mover) = state;
        if self.0 != "free" {
            budget.spend(10).filter(|_| self.0 != "silent")?;
        }
        let wins = left % 3 != 0;
        let sign = if wins == (mover == Player::Zero) { 1 } else { -1 };
        let (value, flaw) = match goal {
            Goal::Outcome => (sign, "outcome"),
            Goal::Margin => (sign, "margin"),
            Goal::Turns { .. } => (left / 3 * 2 + i32::from(wins), "turns"),
        };
        Some((value + i32::from(self.0 == flaw), Action::from((left % 3 == 2) != (self.0 == "step"))))
    }
}

#[test]
fn a_sound_solver_passes_and_each_flaw_is_found_and_named() {
    tavola_env::register(&HEAP).unwrap();
    let check = |flaw| harness::check_rules(&Rules::parse(&format!("heap:flaw={flaw}")).unwrap(), 100, 1);
    check("none").unwrap();
    for (flaw, words) in [
        ("outcome", "gives 2 for Outcome, but minimax gives 1"),
        ("margin", "gives 2 for Margin"),
        ("turns", "gives 6 for Turns"),
        ("step", "does not attain"),
        ("silent", "has no answer"),
        ("free", "with no budget"),
        ("sign", "but the outcome"),
    ] {
        let problem = check(flaw).unwrap_err().problem;
        assert!(problem.contains(words), "{flaw}: {problem}");
    }
}
