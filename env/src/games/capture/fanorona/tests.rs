use super::*;
use crate::games::study::{Study, options};
use crate::{Outcome, Rules};

fn study(spec: &str, white: &str, black: &str, mover: Player) -> Study<Fanorona> {
    let state = State { pieces: [GRID.named(white), GRID.named(black)], mover, chain: Chain::default() };
    Study::new(Fanorona::new(&options(spec)), state)
}

fn ordinary(white: &str, black: &str) -> Study<Fanorona> {
    study("fanorona", white, black, Player::Zero)
}

fn count_turns(game: &Fanorona, state: State, turns: u32) -> u64 {
    if turns == 0 {
        return 1;
    }
    let mut legal = Vec::new();
    game.legal(&state, &mut legal);
    let after = |action| {
        let mut next = state;
        let complete = game.play(&mut next, action) != Flow::SameTurn;
        count_turns(game, next, turns - u32::from(complete))
    };
    legal.into_iter().map(after).sum()
}

#[test]
fn the_counts_of_whole_turns_are_the_published_ones() {
    let game = Fanorona::new(&options("fanorona"));
    assert_eq!([1, 2, 3, 4].map(|turns| count_turns(&game, game.start(), turns)), [5, 39, 724, 18026]);
}

#[test]
fn a_capture_is_compulsory_and_takes_one_unbroken_run_of_the_players_choice() {
    let position = || ordinary("c3 i1", "a3 b3 e3 f3 h3");
    assert_eq!(position().legal(), "c3-d3:a c3-d3:w");
    for (token, left) in [("c3-d3:a", "a3 b3 h3"), ("c3-d3:w", "e3 f3 h3")] {
        let mut study = position();
        study.play(token);
        assert_eq!(study.state.pieces[1], GRID.named(left));
    }
}

#[test]
fn without_a_capture_the_turn_is_one_plain_move_along_a_line() {
    assert_eq!(ordinary("b1", "i5").legal(), "b1-a1 b1-b2 b1-c1");
    assert_eq!(ordinary("b1", "b4").play("b1-b2"), Flow::NextTurn);
}

#[test]
fn a_chain_may_not_repeat_its_last_direction() {
    assert_eq!(ordinary("b3", "a3 e3").play("b3-c3:w"), Flow::NextTurn);
}

#[test]
fn a_chain_may_stop_and_may_not_return_to_a_point() {
    let mut study = ordinary("c3", "b3 e3 d5");
    assert_eq!(study.play("c3-d3:a"), Flow::SameTurn);
    assert_eq!(study.legal(), "d3-d4:a stop");
    assert_eq!(study.play("stop"), Flow::NextTurn);
}

#[test]
fn a_player_with_no_piece_or_no_move_loses() {
    assert_eq!(ordinary("c3", "e3").play("c3-d3:a"), Flow::win(Player::Zero));
    assert_eq!(ordinary("a1 b2 b3 c1 d1 i5", "b1").play("i5-i4"), Flow::win(Player::Zero));
}

#[test]
fn in_vela_white_takes_one_piece_a_turn_until_black_has_five() {
    let mut six = study("fanorona:vela=true", "c3", "e3 f3 d5 i1 i2 i5", Player::Zero);
    assert_eq!(six.play("c3-d3:a"), Flow::NextTurn);
    assert_eq!(six.state.pieces[1], GRID.named("f3 d5 i1 i2 i5"));
    let mut five = study("fanorona:vela=true", "c3", "e3 f3 d5 i1 i2", Player::Zero);
    assert_eq!(five.play("c3-d3:a"), Flow::SameTurn);
    assert_eq!(five.state.pieces[1], GRID.named("d5 i1 i2"));
}

#[test]
fn in_vela_black_may_not_capture_and_must_offer_a_capture_if_that_is_possible() {
    let far = "i1 i2 i3 i4 i5";
    assert_eq!(study("fanorona:vela=true", "a1", &format!("d1 {far}"), Player::One).legal(), "d1-c1");
    assert!(study("fanorona:vela=true", "a1", &format!("h1 {far}"), Player::One).legal().contains("h1-g1"));
    assert_eq!(study("fanorona:vela=true", "a1", "c1 i1 i2 i3 i4", Player::One).legal(), "c1-b1:a");
    assert!(!study("fanorona:vela=true", "a1", &format!("c1 {far}"), Player::One).legal().contains(':'));
}

#[test]
fn the_pieces_decide_at_the_limit_only_if_asked() {
    for (at_limit, outcome) in [("score", Outcome::Win(Player::Zero)), ("draw", Outcome::Draw)] {
        let rules = Rules::parse(&format!("fanorona:max_turns=1,at_limit={at_limit}")).unwrap();
        let position = rules.after(["e2-e3:a"]).unwrap();
        assert_eq!((position.score(), position.outcome()), ([22, 20], Some(outcome)));
    }
}
