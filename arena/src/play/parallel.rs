//! Pairs played side by side and reported in order, so that no result depends on the number of threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Pair, Pairing, Thinking};
use crate::Stop;

/// Plays `pairings` on the current rayon pool, until they run out, `stop` says so or `report` breaks. A pair
/// keeps up to `threads_a_pair` of the pool's threads busy.
pub fn play_in_order<T: Send>(
    pairings: impl Iterator<Item = (T, Pairing)> + Send,
    threads_a_pair: usize,
    stop: Stop,
    report: impl FnMut(T, Pair, Thinking) -> ControlFlow<()> + Send,
) {
    let pairings = Mutex::new(pairings.enumerate());
    let queue = Mutex::new((0, BTreeMap::new(), report));
    let enough = AtomicBool::new(false);
    let stop = || enough.load(Relaxed) || stop();
    let work = || {
        while !stop() {
            let Some((number, (tag, pairing))) = pairings.lock().expect("no thread panicked").next() else { break };
            let pair = pairing.play(&stop);
            let (next, waiting, report) = &mut *queue.lock().expect("no thread panicked");
            waiting.insert(number, pair.map(|pair| (tag, pair)));
            while let Some(finished) = waiting.remove(next) {
                *next += 1;
                if !enough.load(Relaxed)
                    && finished.is_some_and(|(tag, (pair, time))| report(tag, pair, time).is_break())
                {
                    enough.store(true, Relaxed);
                }
            }
        }
    };
    let at_once = (rayon::current_num_threads() / threads_a_pair).max(1);
    rayon::scope(|scope| (0..at_once).for_each(|_| scope.spawn(|_| work())));
}
