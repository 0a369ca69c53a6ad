//! A scene can be drawn, and offers each legal step in a way of its own.

use super::{Verdict, repeated, sorted};
use crate::{Actor, Position};

pub fn check(position: &Position) -> Verdict {
    let scene = position.scene();
    let ids = sorted(scene.spots.iter().map(|spot| spot.id));
    if let Some(id) = repeated(&ids) {
        return Err(format!("the scene has two spots numbered {id}"));
    }
    let mut points = (scene.spots.iter().map(|spot| &spot.at))
        .chain(scene.pieces.iter().map(|piece| &piece.at))
        .chain(scene.labels.iter().map(|label| &label.at))
        .chain(scene.lines.iter().flat_map(|line| &line.points));
    ensure!(points.all(|at| at.iter().all(|length| length.abs() < 1000.0)), "the scene has a point far off the board");
    for id in scene.pieces.iter().filter_map(|piece| piece.spot) {
        ensure!(ids.binary_search(&id).is_ok(), "a piece stands on spot {id}, which the scene lacks");
    }
    for id in &scene.decisive {
        ensure!(ids.binary_search(id).is_ok(), "the ending marks spot {id}, which the scene lacks");
    }
    let may_be_silent = position.outcome().is_none() || !position.rules().spec().entry().is_built_in();
    ensure!(may_be_silent || position.reason().is_some(), "the game has ended, and gives no `reason`");
    for choice in &scene.choices {
        let real = choice.clicks.iter().all(|id| ids.binary_search(id).is_ok());
        ensure!(real, "`{}` needs a click on a spot that the scene lacks: {:?}", choice.token, choice.clicks);
        ensure!(!choice.caption.is_empty(), "`{}` has no caption", choice.token);
    }
    if position.actor() == Actor::Chance && !scene.throws.is_empty() {
        let shown = sorted(scene.throws.iter().map(|throw| throw.token.clone()));
        let legal = position.legal_tokens();
        ensure!(
            shown == sorted(legal.clone()),
            "the scene shows the throws {shown:?}, but the legal ones are {legal:?}"
        );
    }
    let ways = scene.choices.iter().map(|choice| {
        (if choice.any_order { sorted(choice.clicks.clone()) } else { choice.clicks.clone() }, &choice.caption)
    });
    if let Some((clicks, caption)) = repeated(ways) {
        return Err(format!("two legal steps cannot be told apart: both are `{caption}`, with the clicks {clicks:?}"));
    }
    Ok(())
}
