//! What a game's own endgame solver is asked, and what it may spend.

use crate::Player;

/// The number that [`Game::solve_endgame`](crate::Game::solve_endgame) is to find, with best play on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// 1 if player 0 wins, −1 if player 1 does, and 0 for a draw.
    Outcome,
    /// The final [`margin`](crate::Game::margin), which player 0 raises and player 1 lowers.
    Margin,
    /// The turns of both players that the win takes, when the winner hurries and the loser delays. It is asked only
    /// where `winner` is known to win.
    Turns { winner: Player },
}

/// The work that an endgame solver may still do. It is counted in nanoseconds of a typical core, but from nodes and
/// not from a clock, so that the same question always has the same answer.
pub struct EndgameBudget<'a> {
    left: u64,
    since_poll: u64,
    stop: &'a dyn Fn() -> bool,
}

impl<'a> EndgameBudget<'a> {
    const POLL_EVERY: u64 = 100_000;

    pub fn new(nanoseconds: u64, stop: &'a dyn Fn() -> bool) -> EndgameBudget<'a> {
        EndgameBudget { left: nanoseconds, since_poll: 0, stop }
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    /// Counts work that has been done. `None` means give up: the budget is spent, or the caller has said to stop.
    #[inline]
    #[must_use]
    pub fn spend(&mut self, nanoseconds: u64) -> Option<()> {
        self.left = self.left.saturating_sub(nanoseconds);
        self.since_poll += nanoseconds;
        if self.since_poll >= Self::POLL_EVERY {
            self.since_poll = 0;
            if (self.stop)() {
                self.left = 0;
            }
        }
        (self.left > 0).then_some(())
    }
}
