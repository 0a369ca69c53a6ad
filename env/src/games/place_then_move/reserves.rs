//! The picture of the pieces that are still to be placed.

use crate::Player;
use crate::scene::{Scene, Shape, Spot};

/// Adds a tray for each player, to the right of the board, while either has a piece in hand.
pub fn show_reserves(scene: &mut Scene, in_hand: [usize; 2]) {
    if in_hand == [0, 0] {
        return;
    }
    let [right, top] = [0, 1].map(|axis| scene.spots.iter().map(|spot| spot.at[axis]).fold(0.0, f32::max));
    let first_id = scene.spots.iter().map(|spot| spot.id + 1).max().unwrap_or(0);
    for (player, y) in Player::BOTH.into_iter().zip([0.0, top]) {
        let id = first_id + player.index();
        let count = in_hand[player.index()];
        let name = format!("{}'s hand", scene.sides[player.index()].name);
        scene.spots.push(Spot::new(id, name, [right + 2.0, y], Shape::Tray));
        if count > 0 {
            scene.put(id, player).text = Some(count.to_string());
        }
    }
    scene.tally("In hand", in_hand);
}
