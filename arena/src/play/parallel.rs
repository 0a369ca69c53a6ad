//! Pairs played side by side and reported in order, so that no result depends on the number of threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use tavola_env::Rules;

use super::{Conditions, Pair, Pairing, Thinking};
use crate::{Agent, Stop, playing_threads};

/// How many pairs go on at once, where they mostly wait for an agent that answers in batches.
const BATCHED_PAIRS: usize = 64;

/// How many pairs of these agents the current rayon pool should play at once.
pub fn pairs_at_once<'a>(
    rules: &Rules,
    mut agents: impl Iterator<Item = &'a Agent> + Clone,
    conditions: Conditions,
) -> usize {
    let pool = rayon::current_num_threads();
    let threads_a_pair = conditions.threads[0].max(conditions.threads[1]);
    // A smaller pool is a limit that the user has set.
    let has_every_core = || std::thread::available_parallelism().is_ok_and(|cores| pool >= cores.get());
    let is_untimed = conditions.clock.is_none() && threads_a_pair == 1 && agents.clone().all(Agent::can_share_a_core);
    if is_untimed && agents.any(Agent::is_batched) && has_every_core() {
        return pool.max(BATCHED_PAIRS);
    }
    (playing_threads(rules) / threads_a_pair).max(1)
}

/// Plays `pairings`, so many at once, until they run out, `stop` says so or `report` breaks.
pub fn play_in_order<T: Send>(
    pairings: impl Iterator<Item = (T, Pairing)> + Send,
    at_once: usize,
    stop: Stop,
    report: impl FnMut(T, Pair, Thinking) -> ControlFlow<()> + Send,
) {
    let pairings = Mutex::new(pairings.enumerate());
    let queue = Mutex::new((0, BTreeMap::new(), report));
    let enough = AtomicBool::new(false);
    let stop = || enough.load(Relaxed) || stop();
    let play = || {
        while !stop() {
            let Some((number, (tag, pairing))) = pairings.lock().ok().and_then(|mut left| left.next()) else { break };
            let pair = pairing.play(&stop);
            let Ok(mut queue) = queue.lock() else { break };
            let (next, waiting, report) = &mut *queue;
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
    // What one game raises ends the others, and goes on to the caller as it is.
    let raised = Mutex::new(None);
    let work = || {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(play)) {
            enough.store(true, Relaxed);
            raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(payload);
        }
    };
    let on_the_pool = at_once.min(rayon::current_num_threads());
    std::thread::scope(|scope| {
        // A thread that cannot be started only makes the batches smaller.
        (on_the_pool..at_once).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
        rayon::scope(|scope| (0..on_the_pool).for_each(|_| scope.spawn(|_| work())));
    });
    if let Some(payload) = raised.into_inner().unwrap_or_else(PoisonError::into_inner) {
        resume_unwind(payload);
    }
}
