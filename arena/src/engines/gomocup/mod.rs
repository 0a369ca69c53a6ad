//! The protocol of Gomocup and its manager Piskvork, for Gomoku. A point is `x,y`, counted from 0 at the top left.

mod engine;
mod session;

use tavola_env::{Rules, Spec};

pub use engine::converse;
pub use session::GomocupSession;

/// The bit of `INFO rule` for "exactly five".
const EXACTLY_FIVE: u64 = 1;

/// Its only rule against double threes is Renju's, which is not ours.
pub fn carries(spec: &Spec) -> bool {
    spec.entry().name == "gomoku" && spec.options().is("double_three", "allowed")
}

/// The point of a legal token.
fn point(rules: &Rules, token: &str) -> String {
    let grid = rules.encoding().layout().grid;
    let cell = grid.at(token);
    format!("{},{}", grid.file(cell), grid.ranks - 1 - grid.rank(cell))
}

/// The token of a point on the board.
fn token(rules: &Rules, point: &str) -> Option<String> {
    let grid = rules.encoding().layout().grid;
    let (x, y) = pair(point).filter(|&(x, y)| x < grid.files && y < grid.ranks)?;
    Some(grid.name(grid.cell(x, grid.ranks - 1 - y)))
}

fn pair(text: &str) -> Option<(usize, usize)> {
    let (first, second) = text.split_once(',')?;
    first.trim().parse().ok().zip(second.trim().parse().ok())
}
