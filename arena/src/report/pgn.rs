//! Games as PGN, for rating programs such as Ordo. Player 0 is White. The steps are not chess, so they go in a comment.

use tavola_env::{Outcome, Player};

use crate::GameRecord;

const WIDTH: usize = 79;

pub fn pgn(game: &GameRecord) -> String {
    let result = match game.outcome() {
        Outcome::Win(Player::Zero) => "1-0",
        Outcome::Win(Player::One) => "0-1",
        Outcome::Draw => "1/2-1/2",
    };
    let round = (game.pair + 1).to_string();
    let [white, black] = &game.players;
    let tags = [("Event", &*game.spec), ("Site", "?"), ("Date", "????.??.??"), ("Round", &round)];
    let tags = tags.into_iter().chain([("White", &**white), ("Black", black), ("Result", result)]);
    let forfeit = game.forfeit.iter().flat_map(|reason| [("Termination", "rules infraction"), ("Forfeit", reason)]);
    let mut text: String =
        tags.chain(forfeit).map(|(tag, value)| format!("[{tag} \"{}\"]\n", escaped(value))).collect();
    let mut line = String::from("\n{");
    for word in game.steps.iter().map(String::as_str).chain(["}", result]) {
        if line.len() + word.len() >= WIDTH {
            text += &(std::mem::take(&mut line) + "\n");
        }
        line += if line.is_empty() { "" } else { " " };
        line += word;
    }
    text + &line + "\n\n"
}

/// Ordo looks for tags anywhere in a line and knows no escapes, so square brackets become round ones.
fn escaped(value: &str) -> String {
    super::printable(value).replace('\\', "\\\\").replace('"', "\\\"").replace('[', "(").replace(']', ")")
}
