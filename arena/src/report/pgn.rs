//! Games as PGN, for rating programs such as Ordo. Player 0 is White. The steps are not chess, so they go in a comment.

use tavola_env::{Outcome, Player};

use crate::GameRecord;

const WIDTH: usize = 79;

pub fn pgn(game: &GameRecord) -> String {
    let result = match game.outcome() {
        // Rating programs pass over a game without a result.
        _ if game.forfeit.is_some() => "*",
        Outcome::Win(Player::Zero) => "1-0",
        Outcome::Win(Player::One) => "0-1",
        Outcome::Draw => "1/2-1/2",
    };
    let round = (game.pair + 1).to_string();
    let [white, black] = game.players.each_ref().map(|name| player(name));
    let tags = [("Event", &*game.spec), ("Site", "?"), ("Date", "????.??.??"), ("Round", &round)];
    let tags = tags.into_iter().chain([("White", &*white), ("Black", &black), ("Result", result)]);
    let forfeit = game.forfeit.iter().flat_map(|reason| [("Termination", "rules infraction"), ("Forfeit", reason)]);
    let forfeit = forfeit.chain(game.resigned.then_some(("Termination", "resignation")));
    let mut text: String =
        tags.chain(forfeit).map(|(tag, value)| format!("[{tag} \"{}\"]\n", escaped(value))).collect();
    let mut line = String::from("\n{");
    for word in game.tokens(usize::MAX).chain(["}", result]) {
        if line.len() + word.len() >= WIDTH {
            text += &(std::mem::take(&mut line) + "\n");
        }
        line += if line.is_empty() { "" } else { " " };
        line += word;
    }
    text + &line + "\n\n"
}

/// BayesElo keeps 63 bytes of a name. A longer one loses its middle, and gets a hash that tells it from its like.
fn player(name: &str) -> String {
    const MOST_BYTES: usize = 63;
    let letters: Vec<char> = name.chars().collect();
    let hash = crc32fast::hash(name.as_bytes());
    let shortened = (3..MOST_BYTES).rev().map(|length| format!("{} {hash:08x}", super::shortened(&letters, length)));
    let mut names = [name.to_string()].into_iter().chain(shortened);
    names.find(|name| escaped(name).len() <= MOST_BYTES).expect("three letters and a hash fit")
}

/// Ordo looks for tags anywhere in a line and knows no escapes, so square brackets become round ones.
fn escaped(value: &str) -> String {
    super::printable(value).replace('\\', "\\\\").replace('"', "\\\"").replace('[', "(").replace(']', ")")
}
