use super::super::worked::*;
use super::*;
use crate::Outcome;
use crate::games::study::{Study, options};

/// White's block on `1a1` to `1b2`, just completed.
const BLOCK: &str = "1a1 1d1 1b1 1d3 1a2 1b4 1b2";

/// White is to move, and the balls that are not on the board are in reserve.
fn study(spec: &str, white: &str, black: &str) -> Study<Pylos> {
    let game = Pylos::new(&options(spec));
    let named = |names: &str| game.pyramid.cells().filter(|&cell| names.contains(&pyramid::name(cell))).collect();
    let balls: [CellSet; 2] = [white, black].map(named);
    let state = State { balls, reserves: balls.map(|balls| BALLS - balls.len() as u8), ..game.start() };
    Study::new(game, state)
}

// Level 1, chequered.
const LIGHT: &str = "1a1 1c1 1b2 1d2 1a3 1c3 1b4 1d4";
const DARK: &str = "1b1 1d1 1a2 1c2 1b3 1d3 1a4 1c4";

#[test]
fn a_ball_rises_only_to_a_usable_cell_that_it_does_not_hold_up() {
    let position = after("pylos", "1a1 1b1 1b2 1a2 1d4 1d3");
    let upward: Vec<String> = position.legal_tokens().into_iter().filter(|token| token.contains("2a1")).collect();
    assert_eq!(upward, ["2a1", "1d4-2a1"]);
    assert!(position.action("2b1").is_err());
    assert_eq!(after("pylos", "1a1 1b1 1b2 1a2 1d4 1d3 1d4-2a1").score(), [12, 12]);
}

#[test]
fn only_a_free_ball_rises_and_it_may_skip_a_level() {
    let legal = study("pylos", &format!("{LIGHT} 2a1 2b2"), &format!("{DARK} 2b1 2a2")).legal();
    let to_level_3: Vec<&str> = legal.split(' ').filter(|token| token.ends_with("-3a1")).collect();
    assert_eq!(to_level_3, ["1b4-3a1", "1d2-3a1", "1d4-3a1"]);
    assert!(!legal.contains("1a1-") && !legal.contains("2a1-"));
}

#[test]
fn a_block_takes_back_one_ball_and_then_a_second_or_stops() {
    assert_eq!(legal(&after("pylos", BLOCK)), "x1a1 x1a2 x1b1 x1b2");
    assert_eq!(legal(&after("pylos", &format!("{BLOCK} x1b2"))), "stop x1a1 x1a2 x1b1");
    for (steps, reserve) in [("x1b2 stop", 12), ("x1b2 x1a1", 13)] {
        let position = after("pylos", &format!("{BLOCK} {steps}"));
        assert_eq!((position.actor(), position.score(), position.turns()), (Player::One.into(), [reserve, 12], 7));
    }
}

#[test]
fn a_block_that_already_stood_earns_nothing() {
    assert_eq!(study("pylos", "1a1 1b1 1a2 1b2", "").play("1c1"), Flow::NextTurn);
}

#[test]
fn a_raise_can_complete_a_block_and_the_first_ball_taken_can_free_the_second() {
    let mut study = study("pylos", &format!("{LIGHT} 2a1 2b1 2a2"), DARK);
    assert_eq!(study.play("1d4-2b2 x2a1"), Flow::SameTurn);
    assert_eq!(study.legal(), "stop x1a1 x1b4 x1d2 x2a2 x2b1 x2b2");
}

#[test]
fn the_turn_ends_by_itself_when_no_second_ball_is_free() {
    let black = "1c1 1c2 1c3 1b3 1a3 2b1 2b2 2a2";
    let mut study = study("pylos", "1b1 1a2 1b2", black);
    assert_eq!((study.play("1a1"), study.legal()), (Flow::SameTurn, "x1a1".into()));
    assert_eq!(study.play("x1a1"), Flow::NextTurn);
}

#[test]
fn children_take_nothing_back() {
    assert_eq!(after("pylos:rules=children", BLOCK).actor(), Player::One.into());
}

#[test]
fn advanced_also_takes_back_for_ranks_and_files_but_not_diagonals() {
    let upper = format!("{LIGHT} 2b1 2b2");
    for (white, black, last, earns) in [
        ("1a2 1b2 1c2", "", "1d2", true),
        ("1d1 1d2 1d4", "", "1d3", true),
        (&upper, DARK, "2b3", true),
        ("1a1 1b2 1c3", "", "1d4", false),
        ("1a1 1b1", "", "1c1", false),
    ] {
        assert_eq!(study("pylos:rules=advanced", white, black).play(last) == Flow::SameTurn, earns, "{last}");
        assert_eq!(study("pylos", white, black).play(last), Flow::NextTurn);
    }
    assert_eq!(after("pylos:rules=advanced", BLOCK).actor(), Player::Zero.into());
}

#[test]
fn the_top_wins_and_a_player_with_no_step_loses() {
    let (white, black) = (format!("{LIGHT} 2a1 2c1 2b2 2a3 3a1"), format!("{DARK} 2b1 2a2 2c2 2b3 2c3 3b1 3a2"));
    assert_eq!(study("pylos", &white, &black).play("3b2"), Flow::win(Player::Zero));
    assert_eq!(study("pylos", &format!("{white} 3b2"), &black).play("4a1"), Flow::win(Player::Zero));
}

#[test]
fn a_player_with_no_reserve_goes_on_while_a_ball_can_rise() {
    let mut study = study("pylos", LIGHT, &format!("{DARK} 2a1 2b1 2c1 2a2 2b2 2c2 3a1"));
    assert_eq!(study.play("2c3"), Flow::NextTurn);
    assert!(study.legal().split(' ').all(|token| token.contains('-')));
}

#[test]
fn the_limit_draws_or_goes_to_the_larger_reserve() {
    assert_eq!(after("pylos:max_turns=1", "1a1").outcome(), Some(Outcome::Draw));
    assert_eq!(after("pylos:max_turns=1,at_limit=score", "1a1").outcome(), Some(Outcome::Win(Player::One)));
    assert_eq!(after("pylos:max_turns=7", &format!("{BLOCK} x1a1")).outcome(), None);
}

#[test]
fn the_cells_marked_as_ending_a_figure_are_those_that_earn_a_ball() {
    in_random_games("pylos:rules=advanced", 20, |position, mover| {
        let placing = position.legal_tokens().iter().any(|token| token.len() == 3);
        let earning = steps_where(position, |next| next.actor() == mover.into());
        if placing {
            let marked = marked(position, mover, "own figure ends here");
            let mut names: Vec<String> = marked.split_whitespace().map(|at| pyramid::name(GRID.at(at))).collect();
            names.sort();
            assert_eq!(names, Vec::from_iter(earning.split(' ').filter(|token| token.len() == 3)));
        }
    });
}
