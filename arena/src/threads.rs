//! How many threads can play a game at once. A scripted game runs under its interpreter's lock, and two threads that take
//! turns at that are half as fast as one.

use tavola_env::Rules;

/// Of the current rayon pool.
pub fn playing_threads(rules: &Rules) -> usize {
    if rules.is_scripted() { 1 } else { rayon::current_num_threads() }
}

/// The same for rayon's `with_min_len`: the fewest jobs that are worth a thread of their own.
pub fn least_share(rules: &Rules) -> usize {
    if rules.is_scripted() { usize::MAX } else { 1 }
}
