//! A bitboard.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Shl, Shr, Sub, SubAssign};

use super::Cell;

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
