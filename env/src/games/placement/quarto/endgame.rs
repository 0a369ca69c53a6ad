//! Quarto's endings, by alpha-beta on the traits that each line still has in common.

use super::{FIRST_GIVE, Quarto, State, Traits, having, traits};
use crate::geometry::{Cell, CellSet};
use crate::{Action, EndgameBudget, Goal, Player};

/// There are 19 with the blocks. A round number is one vector.
const LINES: usize = 32;
/// In nanoseconds: for trying a piece on one cell, and for the outcome with so many empty cells and a piece in hand.
const PLACEMENT_COST: u64 = 25;
const COSTS: [u64; 11] = [0, 50, 100, 300, 1000, 3000, 10_000, 40_000, 150_000, 2_000_000, 30_000_000];

pub fn cost(state: &State) -> Option<u64> {
    COSTS.get(state.empty.len()).map(|cost| if state.hand.is_some() { *cost } else { 2 * cost })
}

/// What the solver looks up.
pub struct Tables {
    /// For each cell, all ones at the lines through it.
    through: [[u8; LINES]; 16],
    /// For each set of traits, the pieces that have one of them.
    having: [u16; 256],
}

impl Tables {
    pub fn new(lines: &[CellSet]) -> Tables {
        let mask = |cell, line: usize| if lines.get(line).is_some_and(|line| line.contains(cell)) { !0 } else { 0 };
        Tables {
            through: std::array::from_fn(|cell| std::array::from_fn(|line| mask(cell, line))),
            having: std::array::from_fn(|traits| having(traits as Traits).0[0] as u16),
        }
    }
}

#[derive(Clone, Copy)]
struct Board {
    /// For each line, the traits that its pieces share, and their number.
    shared: [Traits; LINES],
    filled: [u8; LINES],
    empty: CellSet,
    unused: u16,
    /// Those of the unused pieces that complete no line.
    safe: u16,
}

impl Board {
    #[inline(always)]
    fn with(mut self, tables: &Tables, cell: Cell, piece: Traits) -> Board {
        let mut deadly = 0;
        for ((shared, filled), through) in self.shared.iter_mut().zip(&mut self.filled).zip(tables.through[cell]) {
            *shared &= piece | !through;
            *filled += through & 1;
            deadly |= if *filled == 3 { *shared } else { 0 };
        }
        self.empty.remove(cell);
        Board { safe: self.unused & !tables.having[usize::from(deadly)], ..self }
    }
}

/// A value is for the player to move: the cells that are empty before the winning piece is placed, negated for a loss,
/// and 0 for a draw.
struct Search<'a, 'b> {
    tables: &'a Tables,
    budget: &'a mut EndgameBudget<'b>,
}

impl Search<'_, '_> {
    fn give(&mut self, board: &Board, [mut alpha, beta]: [i32; 2]) -> Option<(i32, usize)> {
        let mut best = (-(board.empty.len() as i32), board.unused.trailing_zeros() as usize);
        for piece in CellSet([board.safe.into()]) {
            if best.0 >= beta {
                break;
            }
            alpha = alpha.max(best.0);
            let rest = Board { unused: board.unused & !(1 << piece), ..*board };
            let value = -self.place(&rest, traits(piece), [-beta, -alpha])?.0;
            if value > best.0 {
                best = (value, piece);
            }
        }
        Some(best)
    }

    /// The piece completes no line.
    fn place(&mut self, board: &Board, piece: Traits, [mut alpha, beta]: [i32; 2]) -> Option<(i32, Cell)> {
        let empty = board.empty.len();
        self.budget.spend(PLACEMENT_COST * empty as u64)?;
        if empty == 1 {
            return Some((0, board.empty.into_iter().next()?));
        }
        // The steps that leave the fewest safe pieces come first, but those that leave none lose at once.
        let mut order = [(u32::MAX, 0); 16];
        for (slot, cell) in order.iter_mut().zip(board.empty) {
            *slot = (board.with(self.tables, cell, piece).safe.count_ones().wrapping_sub(1), cell);
        }
        order[..empty].sort_unstable();
        // The soonest win is with this player's next piece.
        let beta = beta.min(empty as i32 - 2);
        let mut best = (i32::MIN, 0);
        for &(_, cell) in &order[..empty] {
            let value = self.give(&board.with(self.tables, cell, piece), [alpha.min(beta - 1), beta])?.0;
            if value > best.0 {
                best = (value, cell);
            }
            if value >= beta {
                break;
            }
            alpha = alpha.max(value);
        }
        Some(best)
    }
}

impl Quarto {
    pub(super) fn solve(&self, state: &State, goal: Goal, budget: &mut EndgameBudget) -> Option<(i32, Action)> {
        budget.spend(PLACEMENT_COST * 16)?;
        let unused = state.unused.0[0] as u16;
        let start = Board { shared: [!0; LINES], filled: [0; LINES], empty: (0..16).collect(), unused, safe: unused };
        let placed = (start.empty - state.empty).into_iter();
        let board = placed.fold(start, |board, cell| board.with(&self.tables, cell, state.board[cell]));
        let empty = state.empty.len() as i32;
        let window = if goal == Goal::Outcome { [-1, 1] } else { [-empty - 1, empty + 1] };
        let mut search = Search { tables: &self.tables, budget };
        let (value, action) = match state.hand.map(|piece| traits(piece.into())) {
            None => search.give(&board, window).map(|(value, piece)| (value, usize::from(FIRST_GIVE) + piece))?,
            Some(hand) => {
                match state.empty.into_iter().find(|&cell| self.winning_traits(&state.board, cell) & hand != 0) {
                    Some(cell) => (empty, cell),
                    None => search.place(&board, hand, window)?,
                }
            }
        };
        let value = match goal {
            Goal::Turns { .. } => empty - value.abs() + 1 + i32::from(state.hand.is_none()),
            _ if state.mover == Player::Zero => value.signum(),
            _ => -value.signum(),
        };
        Some((value, action as Action))
    }
}
