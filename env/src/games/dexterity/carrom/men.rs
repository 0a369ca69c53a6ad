//! The nineteen men at rest: where they start, and where a returned one goes.

use arrayvec::ArrayVec;

use super::board::MAN_RADIUS;
use super::vector::Vector;
use crate::Player;
use crate::geometry::CellSet;

/// Men 0 to 8 are white, and 9 to 17 black.
pub const EACH: usize = 9;
pub const QUEEN: usize = 2 * EACH;
pub const MEN: usize = QUEEN + 1;

/// A set of discs, by their numbers.
pub type Discs = CellSet<1>;

/// Places are whole numbers of this many to the centimetre, so that positions can be compared and hashed.
const GRID: f64 = 1e6;
/// The distance between the centres of men that are set side by side. A hand leaves a hair between them.
pub const SPACING: f64 = 2.0 * MAN_RADIUS + 0.01;

pub fn men_of(player: Player) -> Discs {
    Discs::from_iter(player.index() * EACH..(player.index() + 1) * EACH)
}

pub fn owner(man: usize) -> Option<Player> {
    Player::BOTH.get(man / EACH).copied()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Men {
    places: [[i32; 2]; MEN],
    on_board: Discs,
}

impl Men {
    pub const NONE: Men = Men { places: [[0; 2]; MEN], on_board: Discs::EMPTY };

    /// The queen, and two rings that each alternate in colour.
    pub fn start() -> Men {
        let mut men = Men::NONE;
        men.put(QUEEN, Vector::ZERO);
        let spoke = |sixth: usize| Vector::at_degrees(270.0 + 60.0 * sixth as f64) * SPACING;
        for sixth in 0..6 {
            men.put(sixth % 2 * EACH + sixth / 2, spoke(sixth));
            men.put(3 + sixth, spoke(sixth) * 2.0);
            men.put(EACH + 3 + sixth, spoke(sixth) + spoke(sixth + 1));
        }
        men
    }

    pub fn on_board(&self) -> Discs {
        self.on_board
    }

    pub fn left(&self, player: Player) -> usize {
        (self.on_board & men_of(player)).len()
    }

    pub fn at(&self, man: usize) -> Vector {
        let [x, y] = self.places[man];
        Vector::new(f64::from(x), f64::from(y)) * (1.0 / GRID)
    }

    /// The place in decimals that print short, and that [`Men::put`] takes back unchanged.
    pub fn exactly_at(&self, man: usize) -> [f64; 2] {
        self.places[man].map(|along| f64::from(along) / GRID)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, Vector)> {
        self.on_board.into_iter().map(|man| (man, self.at(man)))
    }

    pub fn put(&mut self, man: usize, at: Vector) {
        self.places[man] = [at.x, at.y].map(|along| (along * GRID).round() as i32);
        self.on_board.insert(man);
    }

    #[cfg(test)]
    pub fn remove(&mut self, man: usize) {
        self.places[man] = [0; 2];
        self.on_board.remove(man);
    }

    /// Returns one of `player`'s pocketed men, if they have any.
    pub fn return_one(&mut self, player: Player) -> bool {
        (men_of(player) - self.on_board).first().map(|man| self.return_to_centre(man)).is_some()
    }

    /// The free spot nearest the centre is the centre, or touches one man on its way there, or touches two.
    pub fn return_to_centre(&mut self, man: usize) {
        let others: ArrayVec<Vector, MEN> = self.iter().map(|(_, at)| at).collect();
        let is_free = |spot: Vector| others.iter().all(|&at| (at - spot).squared() > SPACING * SPACING - 1e-9);
        let mut best = Vector::ZERO;
        let mut nearest = f64::INFINITY;
        let mut consider = |spot: Vector| {
            if spot.squared() < nearest && is_free(spot) {
                best = spot;
                nearest = spot.squared();
            }
        };
        consider(Vector::ZERO);
        for (index, &one) in others.iter().enumerate() {
            consider(one - one.split().0 * SPACING);
            for &two in others[..index].iter().filter(|&&two| (two - one).squared() < 4.0 * SPACING * SPACING) {
                let (along, apart) = (two - one).split();
                let aside = along.quarter_turns(1) * (SPACING * SPACING - apart * apart / 4.0).sqrt();
                consider((one + two) * 0.5 + aside);
                consider((one + two) * 0.5 - aside);
            }
        }
        self.put(man, best);
    }
}
