//! A bitboard.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Shl, Shr, Sub, SubAssign};

use super::Cell;
use crate::Rng;

/// A set of up to `64 * WORDS` cells. `a - b` is the cells of `a` that are not in `b`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellSet<const WORDS: usize = 1>(pub [u64; WORDS]);

impl<const WORDS: usize> CellSet<WORDS> {
    pub const EMPTY: Self = CellSet([0; WORDS]);

    #[inline]
    pub fn of(cell: Cell) -> Self {
        CellSet(std::array::from_fn(|word| u64::from(word == Self::word(cell)) << (cell % 64)))
    }

    #[inline]
    const fn word(cell: Cell) -> usize {
        if WORDS == 1 { 0 } else { cell / 64 }
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[Self::word(cell)] >> (cell % 64) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.0[Self::word(cell)] |= 1 << (cell % 64);
    }

    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.0[Self::word(cell)] &= !(1 << (cell % 64));
    }

    /// Moves a member to another cell.
    #[inline]
    pub fn shift(&mut self, from: Cell, to: Cell) {
        self.remove(from);
        self.insert(to);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn meets(&self, other: Self) -> bool {
        !(*self & other).is_empty()
    }

    #[inline]
    pub fn covers(&self, other: Self) -> bool {
        (other - *self).is_empty()
    }

    /// The member with the lowest number.
    #[inline]
    pub fn first(&self) -> Option<Cell> {
        self.into_iter().next()
    }

    /// A uniformly random member of a set that is not empty: the one that the same draw picks from a list of them.
    #[inline]
    pub fn random(&self, rng: &mut Rng) -> Cell {
        let counts = self.0.map(running_counts);
        let totals = counts.map(|counts| counts >> 56);
        let drawn = u64::from(rng.u32(..totals.iter().sum::<u64>() as u32));
        // No branches here: none of them could be predicted.
        let (mut word, mut skipped, mut seen) = (0, 0, 0);
        for total in &totals[..WORDS - 1] {
            seen += total;
            word += usize::from(seen <= drawn);
            skipped += total * u64::from(seen <= drawn);
        }
        word * 64 + select(self.0[word], counts[word], drawn - skipped)
    }
}

const EACH_BYTE: u64 = u64::MAX / 0xff;

/// In each byte, how many bits of `word` are set in that byte and the lower ones.
#[inline]
fn running_counts(word: u64) -> u64 {
    let pairs = word - (word >> 1 & (0x55 * EACH_BYTE));
    let nibbles = (pairs & (0x33 * EACH_BYTE)) + (pairs >> 2 & (0x33 * EACH_BYTE));
    ((nibbles + (nibbles >> 4)) & (0x0f * EACH_BYTE)).wrapping_mul(EACH_BYTE)
}

/// The place of the set bit that has `rank` others below it (Vigna's broadword select).
#[inline]
fn select(word: u64, counts: u64, rank: u64) -> usize {
    static PLACES: [[u8; 8]; 256] = {
        let mut places = [[0; 8]; 256];
        let mut byte = 1;
        while byte < 256 {
            let (mut left, mut rank) = (byte, 0);
            while left != 0 {
                places[byte][rank] = left.trailing_zeros() as u8;
                left = left & (left - 1);
                rank = rank + 1;
            }
            byte += 1;
        }
        places
    };
    let passed = ((rank | 0x80) * EACH_BYTE - counts) & (0x80 * EACH_BYTE);
    let shift = (!passed & (0x80 * EACH_BYTE)).trailing_zeros() - 7;
    let within = rank - (counts << 8 >> shift & 0xff);
    shift as usize + usize::from(PLACES[(word >> shift & 0xff) as usize][within as usize % 8])
}

impl<const WORDS: usize> Default for CellSet<WORDS> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const WORDS: usize> std::hash::Hash for CellSet<WORDS> {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl<const WORDS: usize> std::fmt::Debug for CellSet<WORDS> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

macro_rules! word_by_word {
    ($op:ident $method:ident, $assign:ident $assign_method:ident, $combine:expr) => {
        impl<const WORDS: usize> $op for CellSet<WORDS> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                CellSet(std::array::from_fn(|word| $combine(self.0[word], other.0[word])))
            }
        }

        impl<const WORDS: usize> $assign for CellSet<WORDS> {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

word_by_word!(BitAnd bitand, BitAndAssign bitand_assign, u64::bitand);
word_by_word!(BitOr bitor, BitOrAssign bitor_assign, u64::bitor);
word_by_word!(BitXor bitxor, BitXorAssign bitxor_assign, u64::bitxor);
word_by_word!(Sub sub, SubAssign sub_assign, |kept: u64, dropped: u64| kept & !dropped);

/// Adds 1 to 63 to every member. The caller masks what crosses an edge.
impl<const WORDS: usize> Shl<usize> for CellSet<WORDS> {
    type Output = Self;

    #[inline]
    fn shl(self, by: usize) -> Self {
        CellSet(std::array::from_fn(|i| self.0[i] << by | if i > 0 { self.0[i - 1] >> (64 - by) } else { 0 }))
    }
}

/// Takes 1 to 63 from every member. The caller masks what crosses an edge.
impl<const WORDS: usize> Shr<usize> for CellSet<WORDS> {
    type Output = Self;

    #[inline]
    fn shr(self, by: usize) -> Self {
        CellSet(std::array::from_fn(|i| self.0[i] >> by | if i + 1 < WORDS { self.0[i + 1] << (64 - by) } else { 0 }))
    }
}

impl<const WORDS: usize> FromIterator<Cell> for CellSet<WORDS> {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

pub struct Members<const WORDS: usize> {
    words: [u64; WORDS],
    word: usize,
    left: u64,
}

impl<const WORDS: usize> Iterator for Members<WORDS> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        while self.left == 0 {
            if self.word + 1 >= WORDS {
                return None;
            }
            self.word += 1;
            self.left = self.words[self.word];
        }
        let bit = self.left.trailing_zeros() as usize;
        self.left &= self.left - 1;
        Some(self.word * 64 + bit)
    }
}

impl<const WORDS: usize> IntoIterator for CellSet<WORDS> {
    type Item = Cell;
    type IntoIter = Members<WORDS>;

    #[inline]
    fn into_iter(self) -> Members<WORDS> {
        Members { words: self.0, word: 0, left: self.0[0] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draws_as_from_a_list<const WORDS: usize>() {
        let mut rng = Rng::with_seed(1);
        for density in [0.0, 0.02, 0.3, 0.9, 1.0] {
            for _ in 0..1000 {
                let mut set: CellSet<WORDS> = (0..64 * WORDS).filter(|_| rng.f32() < density).collect();
                set.insert(rng.usize(..64 * WORDS));
                let listed = set.into_iter().nth(rng.clone().u32(..set.len() as u32) as usize);
                assert_eq!(Some(set.random(&mut rng)), listed);
            }
        }
    }

    #[test]
    fn a_random_member_is_the_one_that_the_same_draw_picks_from_a_list() {
        draws_as_from_a_list::<1>();
        draws_as_from_a_list::<2>();
        draws_as_from_a_list::<6>();
    }
}
