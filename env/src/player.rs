//! Who acts, and how a game ends. An [`Outcome`] is absolute and a [`Value`] is one player's view of it: they are
//! different types so that a forgotten change of view does not compile.

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Player {
    Zero,
    One,
}

impl Player {
    pub const BOTH: [Player; 2] = [Player::Zero, Player::One];

    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    #[inline]
    pub const fn other(self) -> Player {
        match self {
            Player::Zero => Player::One,
            Player::One => Player::Zero,
        }
    }
}

impl Serialize for Player {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*self as u8)
    }
}

/// Who makes the next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Actor {
    Player(Player),
    Chance,
    /// The game is over.
    Nobody,
}

impl Actor {
    #[inline]
    pub const fn player(self) -> Option<Player> {
        match self {
            Actor::Player(player) => Some(player),
            Actor::Chance | Actor::Nobody => None,
        }
    }
}

impl From<Player> for Actor {
    #[inline]
    fn from(player: Player) -> Actor {
        Actor::Player(player)
    }
}

impl Serialize for Actor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Actor::Player(player) => player.serialize(serializer),
            Actor::Chance => serializer.serialize_str("chance"),
            Actor::Nobody => serializer.serialize_none(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Win(Player),
    Draw,
}

impl Outcome {
    /// The higher score wins; equal scores draw.
    pub fn by_score([zero, one]: [i32; 2]) -> Outcome {
        match zero.cmp(&one) {
            std::cmp::Ordering::Greater => Outcome::Win(Player::Zero),
            std::cmp::Ordering::Less => Outcome::Win(Player::One),
            std::cmp::Ordering::Equal => Outcome::Draw,
        }
    }

    #[inline]
    pub fn value_for(self, player: Player) -> Value {
        match self {
            Outcome::Draw => Value(0.0),
            Outcome::Win(winner) => Value(1.0).handed(winner, player),
        }
    }

    /// How records write it: `0`, `1` or `draw`.
    pub const fn token(self) -> &'static str {
        match self {
            Outcome::Win(Player::Zero) => "0",
            Outcome::Win(Player::One) => "1",
            Outcome::Draw => "draw",
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.token())
    }
}

/// An expected result for one player, from −1 (a sure loss) to 1 (a sure win).
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize)]
pub struct Value(pub f32);

impl Value {
    /// This value, which is `from`'s, as `to` sees it. There is no plain negation: players need not alternate.
    #[inline]
    pub fn handed(self, from: Player, to: Player) -> Value {
        if from == to { self } else { Value(-self.0) }
    }
}
