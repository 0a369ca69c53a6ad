//! Worked positions. Each is played by a real shot, with the men placed as the shooter sees them.

use super::super::board::{POCKETS, RAIL};
use super::super::men::SPACING;
use super::super::physics::{Disc, Slide};
use super::super::vector::Vector;
use super::*;
use crate::games::study::options;

const WHITE: Player = Player::Zero;
const BLACK: Player = Player::One;
const FIRST_BLACK: usize = EACH;

/// Every shot but the idle ones runs from here along the diagonal, to the far right pocket.
const TEE: Vector = Vector::new(RAIL + 4.0, RAIL);
/// Speeds at which the striker stops short of the pocket after hitting men, and follows them in.
const FIRM: f64 = 130.0;
const TOO_HARD: f64 = 400.0;

struct Position {
    laws: Laws,
    standing: Standing,
    /// Of the last shot.
    news: String,
}

impl Position {
    /// So many men of each side are left, parked with the queen where no shot of these tests comes.
    fn new(spec: &str, [white, black]: [usize; 2]) -> Position {
        let mut men = Men::NONE;
        for man in (0..white).chain(FIRST_BLACK..FIRST_BLACK + black).chain([QUEEN]) {
            men.put(man, Vector::new(-34.0 + 3.0 * (man / EACH) as f64, -14.0 + 3.0 * (man % EACH) as f64));
        }
        let standing = Standing { men, ..Standing::new_board(Edge(0), [0; 2]) };
        Position { laws: Laws::new(&options(spec)), standing, news: String::new() }
    }

    fn strike(&mut self, heading: Vector, speed: f64) -> Flow {
        let edge = self.standing.edge;
        let striker = Disc { at: edge.unview(TEE), heading: edge.unview(heading), speed };
        let report = Report::of(&self.standing.men, edge, striker);
        self.news = super::super::news::of_shot(&self.laws, self.standing, &report).join(" ");
        self.laws.judge(&mut self.standing, &report)
    }

    /// Lines men up before the pocket, from inside the square, and shoots at them.
    fn shoot_at(&mut self, men: &[usize], speed: f64) -> Flow {
        let (heading, _) = (POCKETS[2] - TEE).split();
        for (place, &man) in men.iter().enumerate() {
            let at = POCKETS[2] - heading * (20.0 - 3.0 * place as f64);
            self.standing.men.put(man, self.standing.edge.unview(at));
        }
        self.strike(heading, speed)
    }

    fn pot(&mut self, men: &[usize]) -> Flow {
        self.shoot_at(men, FIRM)
    }

    fn miss(&mut self) -> Flow {
        self.strike(Vector::new(0.0, 1.0), 40.0)
    }

    fn sink_striker(&mut self) -> Flow {
        self.strike((POCKETS[0] - TEE).split().0, 100.0)
    }

    fn left(&self) -> [usize; 2] {
        Player::BOTH.map(|player| self.standing.men.left(player))
    }

    fn in_the_centre(&self) -> Vec<usize> {
        self.standing.men.iter().filter(|(_, at)| at.length() < SPACING + 1e-3).map(|(man, _)| man).collect()
    }
}

#[test]
fn an_own_man_earns_another_shot_and_a_miss_ends_the_turn() {
    let mut position = Position::new("carrom", [9, 9]);
    assert_eq!((position.pot(&[0]), position.left(), position.standing.edge), (Flow::SameTurn, [8, 9], Edge(0)));
    assert_eq!((position.miss(), position.standing.edge), (Flow::NextTurn, Edge(2)));
    assert_eq!((position.pot(&[FIRST_BLACK]), position.left()), (Flow::SameTurn, [8, 8]));
}

#[test]
fn a_striker_that_never_clears_the_strip_fouls_though_a_man_falls() {
    let mut position = Position::new("carrom", [9, 9]);
    let (heading, _) = (POCKETS[0] - TEE).split();
    position.standing.men.put(0, TEE + heading * 3.4);
    let report = Report::of(&position.standing.men, Edge(0), Disc { at: TEE, heading, speed: 36.0 });
    assert_eq!(Foul::of(&report, WHITE), Some(Foul::StayedInStrip));
    assert_eq!((position.strike(heading, 36.0), position.left()), (Flow::NextTurn, [8, 9]));
}

#[test]
fn a_striker_that_leaves_the_strip_and_comes_back_is_fair() {
    let mut slide = Slide::new(&Men::NONE, Disc { at: TEE, heading: Vector::new(0.0, -1.0), speed: 62.0 });
    let report = Report::of(&Men::NONE, Edge(0), slide.discs[STRIKER]);
    slide.by_ref().for_each(drop);
    assert!(Edge(0).strip_is_under(slide.discs[STRIKER].at));
    assert_eq!(Foul::of(&report, WHITE), None);
}

#[test]
fn an_enemy_man_that_falls_is_a_foul_and_both_sides_men_stay_down() {
    let mut position = Position::new("carrom", [9, 9]);
    assert_eq!((position.pot(&[0, FIRST_BLACK]), position.left()), (Flow::NextTurn, [8, 8]));
}

#[test]
fn a_man_wholly_outside_the_square_may_be_touched_only_after_a_cushion_or_another_man() {
    let foul = |places: &[(f64, f64)], degrees: f64| {
        let mut men = Men::NONE;
        places.iter().enumerate().for_each(|(man, &(x, y))| men.put(man, Vector::new(x, y)));
        let striker = Disc { at: Vector::new(0.0, RAIL), heading: Vector::at_degrees(degrees), speed: 200.0 };
        let report = Report::of(&men, Edge(0), striker);
        assert_ne!(report.men.at(places.len() - 1), men.at(places.len() - 1));
        Foul::of(&report, WHITE)
    };
    // The square reaches 26.6 from the centre, and a man 1.35 from his.
    assert_eq!(foul(&[(0.0, 27.96)], 90.0), Some(Foul::TouchedOutside));
    assert_eq!(foul(&[(0.0, 27.94)], 90.0), None);
    assert_eq!(foul(&[(0.0, 30.0)], 270.0), None);
    assert_eq!(foul(&[(0.0, 0.0), (0.0, 30.0)], 90.0), None);
}

#[test]
fn a_man_pocketed_from_outside_the_square_stays_down_but_ends_the_turn() {
    let mut position = Position::new("carrom", [9, 9]);
    let (heading, _) = (POCKETS[2] - TEE).split();
    position.standing.men.put(0, POCKETS[2] - heading * 7.0);
    assert_eq!((position.strike(heading, 112.0), position.left()), (Flow::NextTurn, [8, 9]));
    assert_eq!(position.standing.debts, [0, 0]);
}

#[test]
fn a_fallen_striker_returns_just_the_men_that_fell_with_it() {
    let mut position = Position::new("carrom", [5, 9]);
    assert_eq!((position.shoot_at(&[0, 1], TOO_HARD), position.left()), (Flow::NextTurn, [5, 9]));
    assert_eq!((position.in_the_centre(), position.standing.debts), (vec![0, 1], [0, 0]));
}

#[test]
fn a_striker_that_falls_alone_costs_a_pocketed_man() {
    let mut position = Position::new("carrom", [5, 9]);
    assert_eq!((position.sink_striker(), position.left(), position.in_the_centre()), (Flow::NextTurn, [6, 9], vec![5]));
}

#[test]
fn a_player_with_no_man_to_return_owes_the_next_that_they_pocket() {
    let mut position = Position::new("carrom", [9, 9]);
    position.sink_striker();
    assert_eq!(position.standing.debts, [1, 0]);
    position.miss();
    assert_eq!((position.pot(&[0, 1]), position.left()), (Flow::SameTurn, [8, 9]));
    assert_eq!((position.in_the_centre(), position.standing.debts), (vec![0], [0, 0]));
}

#[test]
fn a_debt_unpaid_at_the_end_of_the_board_is_a_point_for_the_opponent() {
    let mut position = Position::new("carrom:points=30", [1, 9]);
    position.standing.debts = [0, 2];
    position.pot(&[0]);
    assert_eq!((position.standing.points, position.standing.debts), ([11, 0], [0, 0]));

    let mut position = Position::new("carrom:points=30", [4, 1]);
    position.standing.debts = [0, 1];
    position.pot(&[FIRST_BLACK]);
    assert_eq!(position.standing.points, [1, 4]);
}

#[test]
fn a_returned_man_takes_the_free_spot_nearest_the_centre() {
    let rng = &mut crate::Rng::with_seed(1);
    for _ in 0..40 {
        let mut men = Men::NONE;
        let is_free = |men: &Men, spot: Vector| men.iter().all(|(_, at)| (at - spot).length() > SPACING - 1e-5);
        for man in 1..=QUEEN {
            let at = Vector::new(rng.f64() - 0.5, rng.f64() - 0.5) * 12.0;
            if is_free(&men, at) {
                men.put(man, at);
            }
        }
        let others = men;
        men.return_to_centre(0);
        assert!(is_free(&others, men.at(0)));
        let mesh = (-80..80).flat_map(|x| (-80..80).map(move |y| Vector::new(x.into(), y.into()) * 0.1));
        assert!(mesh.filter(|spot| spot.length() < men.at(0).length() - 1e-3).all(|spot| !is_free(&others, spot)));
    }
}

#[test]
fn the_queen_earns_a_shot_and_is_won_if_it_pockets_an_own_man() {
    let mut position = Position::new("carrom", [2, 6]);
    assert_eq!((position.pot(&[QUEEN]), position.standing.queen), (Flow::SameTurn, Queen::ToCover { men: 0 }));
    assert_eq!((position.pot(&[0]), position.standing.queen), (Flow::SameTurn, Queen::Won(WHITE)));
    assert_eq!((position.pot(&[1]), position.standing.points), (Flow::win(WHITE), [7, 0]));
}

#[test]
fn an_uncovered_queen_goes_back_with_the_men_of_her_shot() {
    let mut position = Position::new("carrom", [5, 9]);
    assert_eq!((position.pot(&[0, QUEEN]), position.left()), (Flow::SameTurn, [4, 9]));
    assert_eq!((position.miss(), position.standing.queen), (Flow::NextTurn, Queen::OnBoard));
    assert_eq!((position.in_the_centre(), position.standing.men.at(QUEEN)), (vec![0, QUEEN], Vector::ZERO));
}

#[test]
fn a_cover_with_a_foul_fails() {
    let mut position = Position::new("carrom", [5, 9]);
    position.pot(&[QUEEN]);
    assert_eq!((position.pot(&[0, FIRST_BLACK]), position.left()), (Flow::NextTurn, [4, 8]));
    assert_eq!((position.standing.queen, position.in_the_centre()), (Queen::OnBoard, vec![QUEEN]));
}

#[test]
fn a_striker_that_falls_in_the_cover_costs_a_man_beside_those_of_the_queens_shot() {
    let mut position = Position::new("carrom", [5, 9]);
    position.pot(&[0, QUEEN]);
    assert_eq!((position.sink_striker(), position.left()), (Flow::NextTurn, [6, 9]));
}

#[test]
fn a_queen_that_falls_in_a_foul_goes_back_at_once() {
    let mut position = Position::new("carrom", [5, 9]);
    assert_eq!((position.pot(&[FIRST_BLACK, QUEEN]), position.in_the_centre()), (Flow::NextTurn, vec![QUEEN]));
}

#[test]
fn under_cover_the_last_man_wins_without_the_queen() {
    for men in [&[0][..], &[0, QUEEN]] {
        let mut position = Position::new("carrom", [1, 3]);
        assert_eq!((position.pot(men), position.standing.points), (Flow::win(WHITE), [3, 0]));
    }
}

#[test]
fn the_losers_queen_scores_for_nobody() {
    let mut position = Position::new("carrom", [1, 3]);
    position.standing.men.remove(QUEEN);
    position.standing.queen = Queen::Won(BLACK);
    assert_eq!((position.pot(&[0]), position.standing.points), (Flow::win(WHITE), [3, 0]));
}

#[test]
fn under_last_an_early_queen_goes_back_and_ends_the_turn() {
    let mut position = Position::new("carrom:queen=last", [2, 9]);
    assert_eq!((position.pot(&[0, QUEEN]), position.left()), (Flow::NextTurn, [1, 9]));
    assert_eq!(position.in_the_centre(), [QUEEN]);
}

#[test]
fn under_last_a_player_finishes_with_the_queen() {
    let mut position = Position::new("carrom:queen=last", [1, 4]);
    assert_eq!(position.pot(&[0]), Flow::SameTurn);
    assert_eq!((position.pot(&[QUEEN]), position.standing.points), (Flow::win(WHITE), [5, 0]));

    let mut position = Position::new("carrom:queen=last", [0, 4]);
    assert_eq!((position.shoot_at(&[QUEEN], TOO_HARD), position.in_the_centre()), (Flow::NextTurn, vec![0, QUEEN]));
}

#[test]
fn pocketing_the_last_enemy_man_loses_even_with_ones_own_last() {
    assert_eq!(Position::new("carrom", [3, 1]).pot(&[FIRST_BLACK]), Flow::win(BLACK));
    assert_eq!(Position::new("carrom", [1, 1]).pot(&[FIRST_BLACK, 0]), Flow::win(BLACK));
}

#[test]
fn the_last_man_does_not_finish_if_the_striker_follows_him() {
    let mut position = Position::new("carrom", [1, 1]);
    assert_eq!((position.shoot_at(&[0], TOO_HARD), position.left()), (Flow::NextTurn, [1, 1]));
}

#[test]
fn boards_alternate_the_first_shot_until_a_player_has_the_points() {
    let mut position = Position::new("carrom:points=5", [1, 4]);
    assert_eq!((position.pot(&[0]), position.standing), (Flow::NextTurn, Standing::new_board(Edge(2), [4, 0])));
    position.standing.men = Position::new("carrom", [1, 1]).standing.men;
    position.miss();
    assert_eq!((position.pot(&[0]), position.standing.points), (Flow::win(WHITE), [5, 0]));
}

#[test]
fn a_turn_goes_on_if_the_shooter_opens_the_next_board() {
    let mut position = Position::new("carrom:points=5", [2, 1]);
    position.miss();
    assert_eq!(position.pot(&[FIRST_BLACK]), Flow::SameTurn);
    assert_eq!(position.standing, Standing::new_board(Edge(2), [0, 2]));
}

#[test]
fn in_doubles_the_turn_goes_round_the_four_edges() {
    let mut position = Position::new("carrom:doubles=true", [9, 9]);
    for (edge, man, left) in [(0, 0, [8, 9]), (1, 9, [8, 8]), (2, 1, [7, 8]), (3, 10, [7, 7]), (0, 2, [6, 7])] {
        assert_eq!((position.standing.edge, position.pot(&[man]), position.left()), (Edge(edge), Flow::SameTurn, left));
        position.miss();
    }
}

#[test]
fn a_point_outweighs_nine_pocketed_men() {
    let mut position = Position::new("carrom:points=30,queen=last", [0, 9]);
    position.standing.points = [3, 4];
    assert_eq!(position.standing.score(), [39, 40]);
}

#[test]
fn each_shot_is_told_with_what_fell_what_followed_and_to_whom() {
    let mut position = Position::new("carrom", [9, 3]);
    position.sink_striker();
    let owes = "Foul by White: the striker fell. White has no man down to give back, and owes one.";
    assert_eq!(position.news, format!("White pocketed nothing. {owes}"));
    position.miss();
    position.pot(&[0]);
    let pays = "To pay what White owed, a white man returns to the centre.";
    assert_eq!(position.news, format!("White pocketed a white man. {pays} White shoots again."));

    let mut position = Position::new("carrom", [1, 3]);
    position.pot(&[QUEEN]);
    assert!(position.news.starts_with("White pocketed the queen. White must cover her"), "{}", position.news);
    let mut missed = Position { news: String::new(), ..position };
    missed.miss();
    assert_eq!(missed.news, "White pocketed nothing. The queen was not covered, so she returns to the centre.");
    position.pot(&[0]);
    let points = "White wins the board, and scores 4: 3 for Black's men on the board and 1 for the queen.";
    assert!(position.news.ends_with(points), "{}", position.news);
}
