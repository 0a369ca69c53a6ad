//! A position that a person sets up by clicks.

use serde::{Deserialize, Serialize};
use tavola_env::diagram::Sketch;
use tavola_env::scene::{Point, Scene, SpotId};
use tavola_env::{Actor, InputError, PieceKind, Player, Position, RecordParser, Rules};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub spec: String,
    /// A position, which may be impossible; or any record, for the position where it ends.
    text: String,
    #[serde(default)]
    change: Option<Change>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Change {
    /// A piece goes on a spot, or off it if it is there already.
    Spot(SpotId, Option<char>),
    /// The same at a point of a table.
    Point(Point, Option<char>),
    /// Whether player 1 is to move.
    SecondMoves(bool),
    Clear,
}

#[derive(Serialize)]
pub struct Edited {
    /// The position's word.
    word: String,
    mover: Player,
    kinds: Vec<PieceKind>,
    scene: Scene,
    /// How the game stands there, or why the position is impossible.
    standing: String,
    is_possible: bool,
}

impl Edit {
    pub fn apply(self, rules: &Rules) -> Result<Edited, InputError> {
        let spec = rules.spec().to_string();
        let word = self.text.trim().strip_prefix(&spec).unwrap_or(&self.text).trim();
        let mut sketch = match word.starts_with('@') && !word.contains(char::is_whitespace) {
            true => Sketch::parse(rules, word)?,
            false => Sketch::of(RecordParser::default().start(rules, &self.text)?.end())?,
        };
        match self.change {
            Some(Change::Spot(spot, letter)) => {
                sketch.put(letter.filter(|_| sketch.letter_on(spot) != letter), spot)?
            }
            Some(Change::Point(point, letter)) => sketch.toggle_at(letter, point)?,
            Some(Change::SecondMoves(second)) => sketch.set_mover(Player::BOTH[usize::from(second)]),
            Some(Change::Clear) => sketch.clear(),
            None => {}
        }
        let position = sketch.position();
        Ok(Edited {
            word: sketch.to_string(),
            mover: sketch.mover(),
            kinds: sketch.kinds().to_vec(),
            scene: sketch.scene(),
            is_possible: position.is_ok(),
            standing: position.map_or_else(|error| error.to_string(), |position| standing(&position)),
        })
    }
}

fn standing(position: &Position) -> String {
    match position.actor() {
        Actor::Player(mover) => format!("{} to move", position.scene().sides[mover.index()].name),
        Actor::Chance => "chance acts first".into(),
        Actor::Nobody => position.reason().map_or("the game is over".into(), |why| format!("the game is over: {why}")),
    }
}
