//! A position as text: each man's place in centimetres from the centre, and how the board and the match stand.

use super::board::{Edge, HALF_SIDE, MAN_RADIUS, POCKET_RADIUS, POCKETS};
use super::men::{EACH, Men, QUEEN};
use super::menu::Menu;
use super::rules::{Queen, Standing};
use super::shot::{ANGLE, FORCE, PLACE};
use super::vector::Vector;
use super::{Carrom, State};
use crate::diagram::{impossible, require};
use crate::{Diagram, Flow, Game, InputError, Player, control};

pub const QUEEN_LETTER: char = 'q';
/// By a man's number divided by [`EACH`].
const LETTERS: [char; 3] = ['x', 'o', QUEEN_LETTER];
/// Men that touch may come to rest a hair inside each other, or inside the frame.
const SLACK: f64 = 0.01;
const MOST_OWED: usize = 20_000;

pub fn write(game: &Carrom, state: &State, diagram: &mut Diagram) {
    let Standing { men, queen, debts, points, edge, opener } = state.standing;
    men.on_board().into_iter().for_each(|man| diagram.put_at(LETTERS[man / EACH], men.exactly_at(man)));
    diagram.set_mover(game.laws.player_at(edge));
    diagram.set_flag("partner", game.laws.doubles && edge.0 >= 2);
    match queen {
        Queen::OnBoard => {}
        Queen::ToCover { men } => diagram.set_numbers("cover", [men]),
        Queen::Won(player) => diagram.set_numbers("queen", [player as u8]),
    }
    diagram.set_counts("debts", debts);
    diagram.set_counts("points", points);
    diagram.set_count("opener", opener.0);
    let aimed = state.aimed.map(|shot| control::token(game.controls(), &[shot.place, shot.angle, shot.force]));
    diagram.set_words("aimed", aimed);
}

pub fn read(game: &Carrom, diagram: &mut Diagram) -> Result<(State, Flow), InputError> {
    let laws = &game.laws;
    let men = read_men(diagram)?;
    let mover = diagram.mover() as u8;
    let edge = Edge(if laws.doubles { mover + 2 * u8::from(diagram.flag("partner")?) } else { 2 * mover });
    let queen = match (men.on_board().contains(QUEEN), diagram.number("cover", EACH)?, diagram.number("queen", 1)?) {
        (true, None, None) => Queen::OnBoard,
        (false, Some(men), None) if !laws.queen_last => Queen::ToCover { men: men as u8 },
        (false, None, Some(player)) => Queen::Won(Player::BOTH[player]),
        _ => {
            return Err(impossible(
                "the queen is on the board, or has an owner as in `queen=0`, or waits for `cover=0`",
            ));
        }
    };
    let mut counts = |name| diagram.counts(name, MOST_OWED).map(|counts| counts.map(|count| count as u16));
    let (debts, points) = (counts("debts")?, counts("points")?);
    let opener = Edge(diagram.count("opener", 3)? as u8);
    require(laws.doubles || opener.0.is_multiple_of(2), "in singles the `opener` is edge 0 or 2")?;
    let standing = Standing { men, queen, debts, points, edge, opener };

    let champion = |order: [Player; 2]| order.into_iter().find(|player| points[player.index()] >= laws.target);
    if let Some(winner) = laws.winner(&standing) {
        let champion =
            champion([winner, winner.other()]).ok_or_else(|| impossible("a board that is over is set up anew"))?;
        return Ok((State { standing, menu: Menu::EMPTY, aimed: None, last: None }, Flow::win(champion)));
    }
    require(laws.target == 0 || champion(Player::BOTH).is_none(), "a match is won only as a board ends")?;
    let is_gone_early = laws.queen_last && queen != Queen::OnBoard;
    require(!is_gone_early, "the queen that is pocketed last ends the board")?;
    let mut state = game.state(standing);
    if game.notch > 0.0
        && let Some(token) = diagram.words("aimed").first()
    {
        let controls = [PLACE, ANGLE, FORCE];
        let values =
            control::values(&controls, token).ok_or_else(|| impossible("`aimed` is a shot, such as `x0a90f50`"))?;
        game.play_controls(&mut state, &control::ticks(&controls, &values)?)?;
    }
    Ok((state, Flow::NextTurn))
}

fn read_men(diagram: &Diagram) -> Result<Men, InputError> {
    let mut men = Men::NONE;
    for (kind, letter) in LETTERS.into_iter().enumerate() {
        let places = diagram.places_of(letter);
        require(
            places.len() <= [EACH, EACH, 1][kind],
            format_args!("each side has {EACH} men, and there is one queen"),
        )?;
        for (man, [x, y]) in (kind * EACH..).zip(places) {
            let at = Vector::new(x, y);
            let is_near = |other: Vector, distance: f64| (at - other).squared() < (distance - SLACK).powi(2);
            let is_inside = x.abs().max(y.abs()) <= HALF_SIDE - MAN_RADIUS + SLACK;
            let has_fallen = POCKETS.into_iter().any(|pocket| is_near(pocket, POCKET_RADIUS));
            require(is_inside && !has_fallen, "a man lies inside the frame, and not over a pocket")?;
            require(!men.iter().any(|(_, other)| is_near(other, 2.0 * MAN_RADIUS)), "no man lies on another")?;
            men.put(man, at);
        }
    }
    Ok(men)
}
