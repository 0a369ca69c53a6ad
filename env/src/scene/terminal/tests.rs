use crate::scene::{Scene, Shape, Side};
use crate::{Player, Rng, Rules, Spec, entries};

fn drawing(spec: &str, steps: &str) -> String {
    Rules::parse(spec).unwrap().after(steps.split_whitespace()).unwrap().scene().to_string()
}

#[test]
fn othello_is_drawn_with_rank_one_at_the_top() {
    let expected = "    a  b  c  d
 1  ·  X  ·  ·
 2  ·  X  X  ·
 3  ·  X  O  ·
 4  ·  ·  ·  ·

 X Black   O White
 Discs: Black 4, White 1";
    assert_eq!(drawing("othello:size=4", "b1"), expected);
}

#[test]
fn lines_join_the_points_that_they_join_in_the_scene() {
    let mut scene = Scene::of_grid([Side::BLACK, Side::WHITE], crate::geometry::Grid::square(2), Shape::Point);
    scene.labels.clear();
    [(0, 1), (0, 2), (0, 3), (1, 2)].into_iter().for_each(|(from, to)| scene.join(from, to));
    scene.put(3, Player::One);
    assert!(scene.to_string().starts_with(" ·   O\n │ ╳\n ·───·\n"), "{scene}");
}

#[test]
fn every_game_fits_a_terminal_and_shows_each_piece() {
    for entry in entries() {
        let (mut position, rng) = (Rules::new(Spec::default_of(entry)).unwrap().start(), &mut Rng::with_seed(1));
        for _ in 0..30 {
            let mut scene = position.scene();
            let text = scene.to_string();
            let board = text.rsplit_once("\n\n").unwrap().0;
            assert!(board.lines().all(|line| line.chars().count() <= 80) && !text.contains('\x1b'), "{text}");
            assert!(scene.coloured().contains("\x1b[0m"));
            let index = rng.usize(..scene.pieces.len().max(1));
            if let Some(spot) = scene.pieces.get(index).map(|piece| (piece.spot, piece.at)) {
                scene.pieces.retain(|piece| (piece.spot, piece.at) != spot);
                assert_ne!(scene.to_string(), text, "a piece of {} is hidden", entry.name);
            }
            if position.outcome().is_none() {
                position.play(position.random_action(rng, &mut Vec::new()));
            }
        }
    }
}
