use super::*;
use crate::games::study::{Study, options};
use crate::{Outcome, Rules};

type Small<const KO: usize> = MingMang<1, KO>;

/// Black is to move.
fn study<const KO: usize>(switches: &str, black: &str, white: &str) -> Study<Small<KO>> {
    let game = Small::new(&options(&format!("ming-mang:size=8{switches}")));
    let state = State { pieces: [black, white].map(|names| game.rooks.grid.named(names)), ..game.start() };
    Study::new(game, state)
}

/// Each side's points after `token`, rank by rank.
fn after(switches: &str, black: &str, white: &str, token: &str) -> [String; 2] {
    let mut study = study::<0>(switches, black, white);
    study.play(token);
    let names = |cells: CellSet| cells.into_iter().map(|cell| study.game.rooks.grid.name(cell)).collect::<Vec<_>>();
    study.state.pieces.map(|cells| names(cells).join(" "))
}

#[test]
fn every_size_starts_with_each_side_piece_free_to_cross_the_board() {
    for size in 5..=17 {
        let start = Rules::parse(&format!("ming-mang:size={size}")).unwrap().start();
        assert_eq!(start.score(), [2 * (size - 1); 2]);
        assert_eq!(start.legal().len() as i32, 2 * (size - 2) * (size - 2));
    }
}

#[test]
fn closed_lines_change_colour_and_open_or_broken_ones_do_not() {
    assert_eq!(after("", "d1 a4 d6 h4", "b4 c4 d5 e4 g4", "d1-d4"), ["a4 b4 c4 d4 h4 d5 d6", "e4 g4"]);
    assert_eq!(after("", "c1 h3", "a4 b4", "c1-c4"), ["h3 c4", "a4 b4"]);
}

#[test]
fn changed_pieces_capture_nothing_further() {
    assert_eq!(after("", "c1 a4 b6", "b4 b5", "c1-c4")[1], "b5");
}

#[test]
fn moving_between_enemies_is_safe() {
    assert_eq!(after("", "c1", "b4 d4 h8", "c1-c4 h8-h7")[0], "c4");
}

#[test]
fn a_player_with_no_move_loses() {
    assert_eq!(study::<0>("", "a2 b4", "a1").play("b4-b1"), Flow::win(Player::Zero));
    assert_eq!(study::<0>("", "a4 c1", "b4").play("c1-c4"), Flow::win(Player::Zero));
}

#[test]
fn groups_without_an_empty_neighbour_change_colour_wherever_they_are() {
    assert_eq!(after("", "a2 b2 h1", "a1 b1 h8", "h1-c1")[1], "a1 b1 h8");
    assert_eq!(after(",groups=true", "a2 b2 h1", "a1 b1 h8", "h1-c1")[1], "h8");
    assert_eq!(after(",groups=true", "b2 h1", "a1 b1 h8", "h1-c1")[1], "a1 b1 h8");
    assert_eq!(after(",groups=true", "a2 b1 h1", "a1 h8", "h1-h2")[1], "h8");
}

#[test]
fn two_or_three_push_a_shorter_line_with_room_behind_it() {
    for (black, white, pushes) in [
        ("a1 b1", "c1", "a1>b1"),
        ("a1 b1", "c1 d1", ""),
        ("a1 b1 c1", "d1 e1", "a1>b1"),
        ("a1 b1 c1 d1", "e1", "b1>c1 c1>d1"),
        ("a1 b1 c1 d1", "e1 f1 g1", ""),
        ("a1 b1 d1", "c1", ""),
        ("a1 b1", "d1", ""),
    ] {
        let legal = study::<0>(",push=true", black, white).legal();
        assert_eq!(legal.split(' ').filter(|token| token.contains('>')).collect::<Vec<_>>().join(" "), pushes);
    }
    assert!(!study::<0>("", "a1 b1", "c1").legal().contains('>'));
}

#[test]
fn a_push_shifts_both_lines_and_the_front_pusher_captures() {
    assert_eq!(after(",push=true", "a1 b1 c1", "d1 e1", "a1>b1"), ["b1 c1 d1", "e1 f1"]);
    assert_eq!(after(",push=true", "b1 c1", "a1 h8", "c1>b1"), ["a1 b1", "h8"]);
    assert_eq!(after(",push=true", "a1 b1 e1 c3", "c1 c2 h8", "a1>b1"), ["b1 c1 d1 e1 c2 c3", "h8"]);
}

#[test]
fn ko_bars_the_board_of_the_movers_last_turn_but_one() {
    let mut game = study::<2>(",ko=true", "a1", "h8");
    game.play("a1-a2 h8-h7 a2-a3 h7-h8");
    assert!(!game.legal().contains("a3-a2") && game.legal().contains("a3-a1"));
}

#[test]
fn without_ko_a_position_that_returns_is_the_same_state() {
    let rules = Rules::parse("ming-mang").unwrap();
    assert_eq!(rules.after(["a2-b2", "q5-p5", "b2-a2", "p5-q5"]).unwrap().key(), rules.start().key());
}

#[test]
fn ko_takes_away_exactly_the_moves_that_a_full_history_forbids() {
    let all = options("ming-mang:size=5,push=true,groups=true");
    let (strict, free, mut rng, mut barred) = (Small::<2>::new(&all), Small::<0>::new(&all), Rng::with_seed(1), 0);
    for _ in 0..100 {
        let (mut state, mut history) = (strict.start(), Vec::new());
        for _ in 0..200 {
            let forgetful = State { pieces: state.pieces, mover: state.mover, ..free.start() };
            let (mut expected, mut legal) = (Vec::new(), Vec::new());
            free.legal(&forgetful, &mut expected);
            barred += expected.len();
            let own_turns = || history.iter().rev().skip(1).step_by(2).take(2);
            expected.retain(|&action| own_turns().all(|&board| board != free.board_after(&forgetful, action)));
            barred -= expected.len();
            strict.legal(&state, &mut legal);
            expected.sort_unstable();
            legal.sort_unstable();
            assert_eq!(legal, expected, "{state:?}");
            assert_eq!(strict.can_move(&state), !legal.is_empty());
            let Some(action) = rng.choice(legal) else { break };
            strict.play(&mut state, action);
            history.push(state.pieces);
        }
    }
    assert!(barred > 50, "only {barred} moves were barred");
}

#[test]
fn the_attacks_that_are_observed_are_those_that_some_slide_makes() {
    let (game, mut rng) = (MingMang::<5, 0>::new(&options("ming-mang")), Rng::with_seed(1));
    let mut state = game.start();
    for _ in 0..400 {
        let (enemy, mut actions, mut expected) = (state.mover.other().index(), Vec::new(), [CellSet::EMPTY; 2]);
        game.legal(&state, &mut actions);
        for &action in &actions {
            let lost = state.pieces[enemy] - game.board_after(&state, action)[enemy];
            if !lost.is_empty() {
                expected[0].insert(game.rooks.routes.ends(action).1);
                expected[1] |= lost;
            }
        }
        assert_eq!(game.attacks(&state, state.mover), expected, "{state:?}");
        game.play(&mut state, rng.choice(actions).unwrap());
    }
}

#[test]
fn more_pieces_win_at_the_limit_unless_it_is_set_to_draw() {
    for (at_limit, outcome) in [("", Outcome::Win(Player::Zero)), (",at_limit=draw", Outcome::Draw)] {
        let rules = Rules::parse(&format!("ming-mang:size=5,max_turns=3{at_limit}")).unwrap();
        assert_eq!(rules.after(["a2-b2", "e3-b3", "c1-c3"]).unwrap().outcome(), Some(outcome));
    }
}
