//! What a search has proven of the positions that it has met. It grows with the search, and then forgets the cheapest.

use tavola_env::StateKey;

use super::NEVER;

const WAYS: usize = 4;
const FEWEST_BUCKETS: usize = 1 << 8;
/// 256 MB.
const MOST_BUCKETS: usize = 1 << 22;

/// A win takes from `least` to `most` turns. Entries are told apart by 80 bits of their keys, and are empty while they
/// have no `work`.
#[derive(Clone, Copy, Default)]
struct Entry {
    hash: u64,
    check: u16,
    least: u16,
    most: u16,
    work: u16,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Entry; WAYS]);

pub struct Transpositions {
    buckets: Vec<Bucket>,
    added: usize,
}

impl Default for Transpositions {
    fn default() -> Transpositions {
        Transpositions { buckets: vec![Bucket::default(); FEWEST_BUCKETS], added: 0 }
    }
}

impl Transpositions {
    fn bucket(&self, hash: u64) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    /// Reads each key's bucket ahead of its use, so that the waits for memory overlap.
    pub fn warm(&self, keys: impl Iterator<Item = StateKey>) {
        std::hint::black_box(keys.fold(0, |sum, key| sum ^ self.buckets[self.bucket(key.hash)].0[0].work));
    }

    /// A bound that settles whether there is a win within `horizon` turns, if one is known.
    pub fn bound(&self, key: StateKey, horizon: u32) -> Option<u32> {
        let entry = self.buckets[self.bucket(key.hash)].0.iter().find(|entry| entry.is(key))?;
        let [least, most] = [entry.least, entry.most].map(|turns| if turns == u16::MAX { NEVER } else { turns.into() });
        if most <= horizon { Some(most) } else { (least > horizon).then_some(least) }
    }

    /// Keeps the bound that a search to `horizon` has found by looking at `work` positions.
    pub fn insert(&mut self, key: StateKey, horizon: u32, bound: u32, work: usize) {
        if self.added > self.buckets.len() * WAYS / 2 && self.buckets.len() < MOST_BUCKETS {
            self.grow();
        }
        let at = self.bucket(key.hash);
        let ways = &mut self.buckets[at].0;
        let entry = ways.iter_mut().min_by_key(|entry| (!entry.is(key), entry.work)).expect("a bucket has ways");
        if !entry.is(key) {
            *entry = Entry { hash: key.hash, check: key.check as u16, least: 0, most: u16::MAX, work: 1 };
            self.added += 1;
        }
        let narrow = |number: usize| u16::try_from(number).unwrap_or(u16::MAX);
        *(if bound <= horizon { &mut entry.most } else { &mut entry.least }) = narrow(bound as usize);
        entry.work = entry.work.max(narrow(work));
    }

    fn grow(&mut self) {
        let larger = vec![Bucket::default(); self.buckets.len() * 4];
        for bucket in std::mem::replace(&mut self.buckets, larger) {
            // Each new bucket takes from one old one alone, so there is always room.
            for entry in bucket.0.into_iter().filter(|entry| entry.work > 0) {
                let at = self.bucket(entry.hash);
                *self.buckets[at].0.iter_mut().find(|way| way.work == 0).expect("an empty way") = entry;
            }
        }
    }
}

impl Entry {
    fn is(&self, key: StateKey) -> bool {
        self.hash == key.hash && self.check == key.check as u16 && self.work > 0
    }
}
