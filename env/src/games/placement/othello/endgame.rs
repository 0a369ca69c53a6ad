//! Exact play of the last empty cells, by null-window alpha-beta searches that close in on the value.
//!
//! A search answers whether the mover's value is above `alpha`. What it returns is a lower bound on the value if so,
//! and an upper bound if not.

use super::bitboard::{AROUND, cells, flips, last_flips, moves, spread, stable};
use crate::{EndgameBudget, Goal, Player};

/// The most empty cells that are ever tried.
const MOST_EMPTIES: usize = 30;
/// With at most so many empty cells, ordering the moves costs more than it saves.
const SHALLOW: u32 = 5;
/// When turns count, a win is worth this, plus the cells left empty, less the passes. A placement then costs nothing.
const WIN: i32 = 64;
const INFINITY: i32 = 127;
/// Reversi fills these cells first.
const CENTRE: u64 = 0x1818 << 24;
/// In place of a cell.
const PASS: usize = 64;

/// The nanoseconds that are counted for a position whose moves are ordered, for each of its moves, and for any other.
const NODE_COST: u64 = 40;
const MOVE_COST: u64 = 30;
const SHALLOW_COST: u64 = 28;

/// The mean nanoseconds that the outcome takes, by the number of empty cells, as fitted to games of the zoo's agent.
const COSTS: [u64; MOST_EMPTIES + 1] = {
    let mut costs = [140; MOST_EMPTIES + 1];
    let mut empties = 1;
    while empties <= MOST_EMPTIES {
        let tenths = match empties {
            ..=4 => 12,
            5..=6 => 16,
            7..=12 => 20,
            _ => 24,
        };
        costs[empties] = costs[empties - 1] * tenths / 10;
        empties += 1;
    }
    costs
};

#[inline]
pub fn cost(empties: usize) -> Option<u64> {
    COSTS.get(empties).copied()
}

/// The lead in discs at the end. Othello's tournaments give the winner the empty cells too.
#[inline(always)]
pub fn margin(lead: i32, empties: u32, reversi: bool) -> i32 {
    if reversi { lead } else { lead + lead.signum() * empties as i32 }
}

/// A position that is not over.
pub struct Endgame {
    pub size: usize,
    pub reversi: bool,
    pub discs: [u64; 2],
    pub mover: Player,
}

impl Endgame {
    /// The goal's value, and the cell to play for it unless the mover must pass.
    pub fn solve(&self, goal: Goal, budget: &mut EndgameBudget) -> Option<(i32, Option<usize>)> {
        let [own, enemy] = [self.mover, self.mover.other()].map(|player| self.centred(self.discs[player.index()]));
        let empty = self.centred(u64::MAX) & !(own | enemy);
        let odd_quadrants = cells(empty).fold(0, |odd, cell| odd ^ AROUND[cell].quadrant);
        let root = Node { own, enemy, empty, odd_quadrants };
        let empties = empty.count_ones();
        let sign = |player| if player == self.mover { 1 } else { -1 };
        // A tree search asks at many leaves, so the table of a small question is on the stack.
        let table: &mut [Entry] = match empties {
            ..=8 => &mut [],
            9..=12 => &mut [Entry::default(); 256],
            _ => &mut vec![Entry::default(); 1 << (empties - 3).min(20)],
        };
        let (value, cell) = match goal {
            Goal::Outcome => {
                let (value, cell) = self.search::<false>(table, budget).close_in(root, [-1, 1], 1)?;
                (sign(Player::Zero) * value.signum(), cell)
            }
            Goal::Margin => {
                let most = (self.size * self.size) as i32;
                let (value, cell) = self.search::<false>(table, budget).close_in(root, [-most, most], 1)?;
                (sign(Player::Zero) * value, cell)
            }
            Goal::Turns { winner } => {
                let range = if winner == self.mover { [1, INFINITY] } else { [-INFINITY, -1] };
                let guess = if winner == self.mover { WIN } else { 1 - WIN };
                let (value, cell) = self.search::<true>(table, budget).close_in(root, range, guess)?;
                (empties as i32 + WIN - value.abs(), cell)
            }
        };
        let border = self.border();
        Some((value, (cell != PASS).then(|| (cell / 8 - border) * self.size + cell % 8 - border)))
    }

    fn border(&self) -> usize {
        (8 - self.size) / 2
    }

    fn centred(&self, cells: u64) -> u64 {
        let rank = |rank: usize| (cells >> (rank * self.size) & ((1 << self.size) - 1)) << (8 * rank);
        (0..self.size).map(rank).sum::<u64>() << (9 * self.border())
    }

    fn search<'a, 'b, const TURNS: bool>(
        &self,
        table: &'a mut [Entry],
        budget: &'a mut EndgameBudget<'b>,
    ) -> Search<'a, 'b, TURNS> {
        let ends = 1 | 1 << (self.size - 1);
        Search {
            cell_count: (self.size * self.size) as i32,
            corners: (ends | ends << (8 * (self.size - 1))) << (9 * self.border()),
            reversi: self.reversi,
            table,
            unpaid: 0,
            budget,
        }
    }
}

#[derive(Clone, Copy)]
struct Node {
    own: u64,
    enemy: u64,
    empty: u64,
    /// The quadrants with an odd number of empty cells, where the mover may hope for the last word.
    odd_quadrants: u64,
}

impl Node {
    #[inline(always)]
    fn after(self, cell: usize, flips: u64) -> Node {
        Node {
            own: self.enemy ^ flips,
            enemy: self.own ^ flips ^ 1 << cell,
            empty: self.empty ^ 1 << cell,
            odd_quadrants: self.odd_quadrants ^ AROUND[cell].quadrant,
        }
    }

    #[inline(always)]
    fn passed(self) -> Node {
        Node { own: self.enemy, enemy: self.own, ..self }
    }

    #[inline(always)]
    fn moves(self) -> u64 {
        if self.empty & CENTRE != 0 { self.empty & CENTRE } else { moves(self.own, self.enemy, self.empty) }
    }
}

/// What is known of a position.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// The mover's discs and the empty cells: the whole position, and never that of an unused entry.
    key: [u64; 2],
    lower: i8,
    upper: i8,
    best: u8,
}

/// Values are margins, or with `TURNS` they say how soon the game is won.
struct Search<'a, 'b, const TURNS: bool> {
    cell_count: i32,
    corners: u64,
    reversi: bool,
    table: &'a mut [Entry],
    /// Work that the budget has not been told of.
    unpaid: u64,
    budget: &'a mut EndgameBudget<'b>,
}

impl<const TURNS: bool> Search<'_, '_, TURNS> {
    /// MTD(f): the value and a move that attains it. Any value beyond an end of the range is as good as that end.
    fn close_in(&mut self, root: Node, [mut lower, mut upper]: [i32; 2], mut guess: i32) -> Option<(i32, usize)> {
        let moves = root.moves();
        let mut best = moves.trailing_zeros() as usize;
        while lower < upper {
            let alpha = guess.clamp(lower + 1, upper) - 1;
            let (bound, cell) = self.ordered(root, root.empty.count_ones(), moves, alpha)?;
            if bound > alpha {
                (lower, best) = (bound, cell);
            } else {
                upper = bound;
            }
            guess = bound;
        }
        self.budget.spend(self.unpaid)?;
        Some((lower, best))
    }

    /// The bound and the move that gave it. The moves that leave the fewest replies are tried first.
    fn ordered(&mut self, node: Node, empties: u32, moves: u64, alpha: i32) -> Option<(i32, usize)> {
        self.budget.spend(std::mem::take(&mut self.unpaid) + NODE_COST)?;
        if moves == 0 {
            let replies = node.passed().moves();
            if self.reversi || replies == 0 {
                return Some((self.ended(node), PASS));
            }
            let (bound, _) = self.ordered(node.passed(), empties, replies, Self::alpha_after_pass(alpha))?;
            return Some((Self::before_pass(bound), PASS));
        }
        let slot = (!self.table.is_empty()).then(|| self.slot(node));
        let key = [node.own, node.empty];
        let blank = Entry { key, lower: -INFINITY as i8, upper: INFINITY as i8, best: PASS as u8 };
        let mut entry = slot.map(|slot| self.table[slot]).filter(|entry| entry.key == key).unwrap_or(blank);
        if i32::from(entry.lower) > alpha {
            return Some((entry.lower.into(), entry.best.into()));
        }
        if i32::from(entry.upper) <= alpha {
            return Some((entry.upper.into(), PASS));
        }
        if let Some(most) = self.ceiling(node, empties, alpha) {
            return Some((most, PASS));
        }

        let mut ranks = [0; MOST_EMPTIES];
        let mut children = [(0, 0); MOST_EMPTIES];
        let mut count = 0;
        for cell in cells(moves) {
            let flips = flips(cell, node.own, node.enemy);
            let replies = node.after(cell, flips).moves();
            let rank = if cell == usize::from(entry.best) { 0 } else { self.rank(node, cell, flips, replies) };
            ranks[count] = rank << 16 | (count << 8 | cell) as u32;
            children[count] = (flips, replies);
            count += 1;
        }
        self.unpaid += MOVE_COST * count as u64;

        let mut best = -INFINITY;
        for next in 0..count {
            for other in next + 1..count {
                (ranks[next], ranks[other]) = (ranks[next].min(ranks[other]), ranks[next].max(ranks[other]));
            }
            let cell = ranks[next] as usize % 64;
            let (flips, replies) = children[usize::from((ranks[next] >> 8) as u8)];
            let child = node.after(cell, flips);
            best = best.max(-match empties - 1 {
                0 => self.ended(child),
                1 => self.shallow::<1>(child, !alpha),
                2 => self.shallow::<2>(child, !alpha),
                3 => self.shallow::<3>(child, !alpha),
                4 => self.shallow::<4>(child, !alpha),
                SHALLOW => self.shallow::<SHALLOW>(child, !alpha),
                empties => self.ordered(child, empties, replies, !alpha)?.0,
            });
            if best > alpha {
                entry.best = cell as u8;
                break;
            }
        }
        *if best > alpha { &mut entry.lower } else { &mut entry.upper } = best as i8;
        if let Some(slot) = slot {
            self.table[slot] = entry;
        }
        Some((best, entry.best.into()))
    }

    /// Lower is tried sooner.
    #[inline(always)]
    fn rank(&self, node: Node, cell: usize, flips: u64, replies: u64) -> u32 {
        let child = node.after(cell, flips);
        let frontier = spread(child.enemy) & child.empty;
        let is = |set: u64| (set >> cell & 1) as u32;
        64 + 8 * (replies.count_ones() + (replies & self.corners).count_ones()) + 2 * frontier.count_ones()
            - 6 * is(self.corners)
            - 3 * is(node.odd_quadrants)
    }

    fn slot(&self, node: Node) -> usize {
        let mixed = u128::from(node.own ^ 0x9e37_79b9_7f4a_7c15) * u128::from(node.enemy ^ 0xd1b5_4a32_d192_ed03);
        ((mixed >> 64) as usize ^ mixed as usize) & (self.table.len() - 1)
    }

    /// A bound of at most `alpha`, if that is plain for a mover who can place: no win can come soon enough, or the enemy
    /// has enough discs that can never flip.
    #[inline(always)]
    fn ceiling(&self, node: Node, empties: u32, alpha: i32) -> Option<i32> {
        let without = |kept: u64| self.cell_count - 2 * kept.count_ones() as i32;
        let most = if TURNS {
            WIN + empties as i32 - 1
        } else if without(node.enemy) + 8 <= alpha {
            without(stable(node.enemy, node.empty))
        } else {
            return None;
        };
        (most <= alpha).then_some(most)
    }

    /// With few cells left, each is simply tried, those in odd quadrants first.
    #[inline]
    fn shallow<const EMPTIES: u32>(&mut self, node: Node, alpha: i32) -> i32 {
        if EMPTIES == 1 {
            return self.last(node);
        }
        if let Some(bound) = self.placed::<EMPTIES>(node, alpha) {
            return bound;
        }
        let passed =
            if self.reversi { None } else { self.placed::<EMPTIES>(node.passed(), Self::alpha_after_pass(alpha)) };
        passed.map_or_else(|| self.ended(node), Self::before_pass)
    }

    /// `None` if the mover cannot place.
    #[inline(always)]
    fn placed<const EMPTIES: u32>(&mut self, node: Node, alpha: i32) -> Option<i32> {
        self.unpaid += SHALLOW_COST;
        let mut best = -INFINITY;
        let first = if EMPTIES == 2 { node.empty } else { node.empty & node.odd_quadrants };
        for group in [first, node.empty ^ first] {
            for cell in cells(group) {
                if AROUND[cell].neighbours & node.enemy == 0 {
                    continue;
                }
                let flips = flips(cell, node.own, node.enemy);
                if flips == 0 {
                    continue;
                }
                let child = node.after(cell, flips);
                best = best.max(-match EMPTIES {
                    2 => self.last(child),
                    3 => self.shallow::<2>(child, !alpha),
                    4 => self.shallow::<3>(child, !alpha),
                    _ => self.shallow::<4>(child, !alpha),
                });
                if best > alpha {
                    return Some(best);
                }
            }
        }
        (best != -INFINITY).then_some(best)
    }

    #[inline(always)]
    fn last(&self, node: Node) -> i32 {
        let cell = node.empty.trailing_zeros() as usize % 64;
        let lead = 2 * node.own.count_ones() as i32 + 1 - self.cell_count;
        let flipped = last_flips(cell, node.own);
        if flipped > 0 {
            return self.value(lead + 2 * flipped + 1, 0);
        }
        match if self.reversi { 0 } else { last_flips(cell, node.enemy) } {
            0 => self.value(lead, 1),
            flipped => Self::before_pass(self.value(2 * flipped + 1 - lead, 0)),
        }
    }

    fn ended(&self, node: Node) -> i32 {
        self.value(node.own.count_ones() as i32 - node.enemy.count_ones() as i32, node.empty.count_ones())
    }

    #[inline(always)]
    fn value(&self, lead: i32, empties: u32) -> i32 {
        if TURNS { lead.signum() * (WIN + empties as i32) } else { margin(lead, empties, self.reversi) }
    }

    /// The value for the player who passes, from that for the other.
    #[inline(always)]
    fn before_pass(value: i32) -> i32 {
        if TURNS { value.signum() - value } else { -value }
    }

    #[inline(always)]
    fn alpha_after_pass(alpha: i32) -> i32 {
        !if TURNS { alpha + alpha.signum() } else { alpha }
    }
}
