//! Gomoku's shapes, found on the whole board at once.
//!
//! A *window* is five cells in a line, and stands in a set as its lowest cell. Shifting a set down by a line's stride
//! brings each window's next cell there.

use crate::geometry::{CellSet, Direction, Grid, LINES};

/// One of the four directions that a line can take.
struct Axis<const WORDS: usize> {
    stride: usize,
    windows: CellSet<WORDS>,
    /// The windows that have a cell before them, and those that have one after.
    preceded: CellSet<WORDS>,
    followed: CellSet<WORDS>,
}

impl<const WORDS: usize> Axis<WORDS> {
    fn new(grid: Grid, (files, ranks): Direction) -> Self {
        let with_room = |way, room| grid.cells().filter(|&cell| grid.ray(cell, way).count() >= room).collect();
        Axis {
            stride: (ranks * grid.files as i32 + files) as usize,
            windows: with_room((files, ranks), 4),
            preceded: with_room((-files, -ranks), 1),
            followed: with_room((files, ranks), 5),
        }
    }

    /// For each place in a window, the windows that have one of `cells` there.
    #[inline(always)]
    fn places(&self, cells: CellSet<WORDS>) -> [CellSet<WORDS>; 5] {
        let second = cells >> self.stride;
        let third = cells >> (2 * self.stride);
        [cells, second, third, third >> self.stride, third >> (2 * self.stride)]
    }

    /// The windows that lie wholly in `cells`.
    #[inline(always)]
    fn within(&self, cells: CellSet<WORDS>) -> CellSet<WORDS> {
        let pairs = cells & cells >> self.stride;
        let threes = pairs & pairs >> self.stride;
        threes & threes >> (2 * self.stride) & self.windows
    }

    /// The windows that an own stone lies just beyond: filling one makes six or more.
    #[inline(always)]
    fn overlong(&self, own: CellSet<WORDS>) -> CellSet<WORDS> {
        own << self.stride & self.preceded | own >> (2 * self.stride) >> (3 * self.stride) & self.followed
    }

    /// Each of `starts`, and the three cells after it.
    #[inline(always)]
    fn four_from(&self, starts: CellSet<WORDS>) -> CellSet<WORDS> {
        let pairs = starts | starts << self.stride;
        pairs | pairs << (2 * self.stride)
    }
}

pub struct Lines<const WORDS: usize>([Axis<WORDS>; 4]);

impl<const WORDS: usize> Lines<WORDS> {
    pub fn new(grid: Grid) -> Self {
        Lines(LINES.map(|way| Axis::new(grid, way)))
    }

    #[inline]
    pub fn has_five(&self, own: CellSet<WORDS>) -> bool {
        self.0.iter().any(|axis| {
            let full = axis.within(own);
            !full.is_empty() && !axis.overlong(own).covers(full)
        })
    }

    pub fn has_open_three(&self, own: CellSet<WORDS>, empty: CellSet<WORDS>) -> bool {
        self.0.iter().any(|axis| {
            let ([_, b, c, d, _], [first, .., last]) = (axis.places(own), axis.places(empty));
            axis.windows.meets(first & b & c & d & last)
        })
    }

    /// The empty cells on which an own stone would lie in two or more open threes.
    pub fn double_threes(&self, own: CellSet<WORDS>, empty: CellSet<WORDS>) -> CellSet<WORDS> {
        let mut once = CellSet::EMPTY;
        let mut twice = CellSet::EMPTY;
        for axis in &self.0 {
            let ([_, b, c, d, _], [first, .., last]) = (axis.places(own), axis.places(empty));
            let open = axis.windows & first & last;
            let stride = axis.stride;
            let threes = (open & c & d) << stride | (open & b & d) << (2 * stride) | (open & b & c) << (3 * stride);
            twice |= once & threes;
            once |= threes;
        }
        twice & empty
    }

    /// The cells, empty or not, on which an own stone makes: a five; an open four, or a four with a threat on another
    /// line; a four; threats on two lines; a three. A *four* is one stone short of a five, and a *three*, which may
    /// have a gap, is one short of an open four.
    pub fn threats(&self, own: CellSet<WORDS>, empty: CellSet<WORDS>) -> [CellSet<WORDS>; 5] {
        let [mut fives, mut open_fours, mut fours, mut once, mut twice] = [CellSet::EMPTY; 5];
        for axis in &self.0 {
            let live = axis.within(own | empty) - axis.overlong(own);
            // Two full adders count each window's stones, as `odd` + 2 × (`low` + `high`).
            let [a, b, c, d, e] = axis.places(own);
            let sum = a ^ b ^ c;
            let low = a & b | c & (a ^ b);
            let odd = sum ^ d ^ e;
            let high = d & e | sum & (d ^ e);
            let two_or_three = live & (low ^ high);
            let with_two = two_or_three - odd;
            let with_three = two_or_three & odd;
            let with_four = live & low & high;

            let cells_of = |windows| windows | axis.four_from(windows << axis.stride);
            // Two live windows in a row have four cells in common, with an empty cell at each end.
            let open_cells_of = |windows: CellSet<WORDS>| axis.four_from(windows & windows << axis.stride);
            let four = cells_of(with_three);
            let threat = four | open_cells_of(with_two);
            fives |= cells_of(with_four);
            open_fours |= open_cells_of(with_three);
            fours |= four;
            twice |= once & threat;
            once |= threat;
        }
        [fives, open_fours | fours & twice, fours, twice, once]
    }
}
