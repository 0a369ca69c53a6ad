use super::super::worked::*;
use super::*;
use crate::geometry::{Cell, Direction, LINES};
use crate::{Outcome, Position};

const FORBIDDEN: &str = "gomoku:double_three=forbidden";

/// The position after Black's `steps`, each but the last answered far away.
fn black_plays(spec: &str, steps: &str) -> Position {
    let answers = "j10 h10 f10 d10 b10 j8 j6 j4 j2".split(' ');
    let mut tokens: Vec<&str> = steps.split(' ').zip(answers).flat_map(|(black, white)| [black, white]).collect();
    tokens.pop();
    after(spec, &tokens.join(" "))
}

#[test]
fn exactly_five_wins_in_each_direction() {
    for line in ["a1 b1 c1 d1 e1", "c3 c4 c6 c7 c5", "a1 b2 c3 d4 e5", "a5 b4 c3 d2 e1"] {
        assert_eq!(black_plays("gomoku", line).outcome(), Some(Outcome::Win(Player::Zero)), "{line}");
    }
}

#[test]
fn six_is_nothing_and_lines_stop_at_the_edge() {
    assert_eq!(black_plays("gomoku", "a1 b1 c1 e1 f1 d1").outcome(), None);
    assert_eq!(black_plays("gomoku", "h1 i1 j1 a2 b2").outcome(), None);
    assert_eq!(black_plays("gomoku", "j1 a2 b2 c2 d2 e2").outcome(), Some(Outcome::Win(Player::Zero)));
}

#[test]
fn a_full_board_is_drawn() {
    let steps = "a1 c1 b1 d1 e1 a2 c2 b2 d2 e2 a3 c3 b3 d3 e3 a4 c4 b4 d4 e4 a5 c5 b5 d5 e5";
    assert_eq!(after("gomoku:size=5", steps).outcome(), Some(Outcome::Draw));
}

#[test]
fn a_double_three_is_forbidden_to_both_players_and_only_with_the_option() {
    for steps in ["c5 j10 d5 h10 e3 f10 e4 d10", "j10 c5 h10 d5 f10 e3 d10 e4 b10"] {
        assert!(after("gomoku", steps).action("e5").is_ok());
        assert!(after(FORBIDDEN, steps).action("e5").is_err());
    }
}

#[test]
fn a_three_that_is_closed_gapped_or_on_the_edge_is_not_open() {
    assert!(after(FORBIDDEN, "c5 j10 d5 h10 e3 f10 e4 b5").action("e5").is_ok());
    assert!(after(FORBIDDEN, "b5 j10 c5 h10 e3 f10 e4 d10").action("e5").is_ok());
    assert!(after(FORBIDDEN, "a5 j10 b5 h10 c3 f10 c4 d10").action("c5").is_ok());
}

#[test]
fn a_double_three_that_wins_is_allowed() {
    let end = black_plays(FORBIDDEN, "a1 b2 c3 d4 f5 g5 e6 e7 e5");
    assert_eq!(end.outcome(), Some(Outcome::Win(Player::Zero)));
}

#[test]
fn an_open_three_is_announced() {
    assert_eq!(black_plays("gomoku", "c3 d3 e3").scene().announcement.as_deref(), Some("3: Black has an open three"));
    for steps in ["c3 d3", "a3 b3 c3", "c3 d3 f3", "c3 d3 e3 f3"] {
        assert_eq!(black_plays("gomoku", steps).scene().announcement, None, "{steps}");
    }
    assert_eq!(after("gomoku", "c3 j10 d3 h10 e3 f3").scene().announcement, None);
}

/// The same shapes, found one cell at a time.
#[derive(Clone, Copy)]
struct Walker {
    grid: Grid,
    own: CellSet<6>,
    empty: CellSet<6>,
}

impl Walker {
    fn with(self, cell: Cell) -> Walker {
        Walker { own: self.own | CellSet::of(cell), empty: self.empty - CellSet::of(cell), ..self }
    }

    /// The length of the run through `cell`, and whether both its ends are empty.
    fn run(self, cell: Cell, (files, ranks): Direction) -> (usize, bool) {
        [(files, ranks), (-files, -ranks)].into_iter().fold((1, true), |(length, open), way| {
            let more = self.grid.ray(cell, way).take_while(|&on| self.own.contains(on)).count();
            (length + more, open && self.grid.ray(cell, way).nth(more).is_some_and(|end| self.empty.contains(end)))
        })
    }

    /// The boards after one more stone near `cell`, along `way`.
    fn next(self, cell: Cell, (files, ranks): Direction) -> impl Iterator<Item = Walker> {
        let near = [(files, ranks), (-files, -ranks)].into_iter().flat_map(move |w| self.grid.ray(cell, w).take(4));
        near.filter(move |&on| self.empty.contains(on)).map(move |on| self.with(on))
    }

    fn is_open_four(self, cell: Cell, way: Direction) -> bool {
        self.run(cell, way).0 == 4 && self.next(cell, way).filter(|next| next.run(cell, way).0 == 5).count() == 2
    }

    /// The gravest of [`Lines::threats`] that a stone on `cell` makes.
    fn grade(self, cell: Cell) -> Option<usize> {
        let lines = |test: &dyn Fn(Direction) -> bool| LINES.into_iter().filter(|&way| test(way)).count();
        let four = |way| self.next(cell, way).any(|next| next.run(cell, way).0 == 5);
        let threats = lines(&|way| four(way) || self.next(cell, way).any(|next| next.is_open_four(cell, way)));
        let forcing = lines(&|way| self.is_open_four(cell, way)) > 0 || lines(&four) > 0 && threats > 1;
        let five = lines(&|way| self.run(cell, way).0 == 5) > 0;
        [five, forcing, lines(&four) > 0, threats > 1, threats > 0].into_iter().position(|holds| holds)
    }
}

#[test]
fn the_shapes_are_those_found_by_walking_each_line() {
    let (mut rng, mut seen) = (Rng::with_seed(1), [0; 6]);
    for (size, round) in (5..=19).flat_map(|size| (0..12).map(move |round| (size, round))) {
        let grid = Grid::square(size);
        let own: CellSet<6> = grid.cells().filter(|_| rng.u32(..20) <= round).collect();
        let empty = CellSet::from_iter(grid.cells().filter(|_| rng.u32(..8) > 0)) - own;
        let (lines, walker) = (Lines::new(grid), Walker { grid, own, empty });
        let (threats, double_threes) = (lines.threats(own, empty), lines.double_threes(own, empty));
        let any_run =
            |test: fn((usize, bool)) -> bool| own.into_iter().any(|c| LINES.iter().any(|&w| test(walker.run(c, w))));
        assert_eq!(lines.has_five(own), any_run(|run| run.0 == 5));
        assert_eq!(lines.has_open_three(own, empty), any_run(|run| run == (3, true)));
        for cell in empty {
            let grade = walker.with(cell).grade(cell);
            assert_eq!(threats.iter().position(|cells| cells.contains(cell)), grade);
            let threes = LINES.iter().filter(|&&way| walker.run(cell, way) == (3, true)).count();
            assert_eq!(double_threes.contains(cell), threes > 1);
            seen[grade.unwrap_or(5)] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}

#[test]
fn each_player_sees_both_sides_threats() {
    let position = black_plays("gomoku", "c3 d3 e3");
    assert_eq!(marked(&position, Player::One, "enemy stone here makes a four with a second threat"), "b3 f3");
    assert_eq!(marked(&position, Player::Zero, "own stone here makes a four"), "a3 g3");
    assert!(flagged(&position, Player::One, "some enemy stone makes a four"));
}

#[test]
fn random_steps_are_uniform() {
    ["gomoku", FORBIDDEN, "gomoku:size=16", "gomoku:size=19"].into_iter().for_each(draws_as_from_the_list);
}
