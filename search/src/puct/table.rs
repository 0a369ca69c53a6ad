//! The nodes of the graph by their keys, shared by all threads. A new node takes the place of the one in its bucket that
//! has gone longest without a visit, so a search can go on for ever in a fixed size, and never pauses to collect.

use std::sync::atomic::{AtomicU16, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::node::{Edge, Node, SPARE_EDGES, Step};

const WAYS: usize = 8;
/// The table's clock ticks so many times while it is filled once.
const EPOCHS: u64 = 16;

/// Part of a node's key, and the epoch of its last visit. It is 0 in a vacant slot.
type Tag = AtomicU32;

#[derive(Default)]
pub struct Table {
    buckets: Vec<[Tag; WAYS]>,
    slots: Vec<Mutex<Node>>,
    epoch: AtomicU16,
}

impl Table {
    pub const FEWEST_SLOTS: usize = 16 * WAYS;

    /// The bytes that a slot takes, where no position has more than `width` steps. They include the allocator's own, a
    /// generous count of edges, and the slot's twin while the table is resized.
    pub fn slot_bytes(width: usize) -> usize {
        let fixed = size_of::<Tag>() + size_of::<Mutex<Node>>();
        2 * fixed + 32 + width * size_of::<Step>() + (SPARE_EDGES + 2) * size_of::<Edge>()
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// What it takes, but for the allocator's own.
    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        let heap =
            |node: &Node| node.edges.capacity() * size_of::<Edge>() + node.untried.capacity() * size_of::<Step>();
        size_of_val(&*self.buckets) + self.slots.iter().map(|slot| size_of_val(slot) + heap(&lock(slot))).sum::<usize>()
    }

    /// Gives it about so many slots, and keeps the nodes that fit.
    pub fn resize(&mut self, slots: usize) {
        let buckets = slots.max(Table::FEWEST_SLOTS) / WAYS;
        let resized = Table {
            buckets: (0..buckets).map(|_| Default::default()).collect(),
            slots: (0..buckets * WAYS).map(|_| Mutex::default()).collect(),
            epoch: AtomicU16::new(self.epoch.load(Relaxed)),
        };
        let old = std::mem::replace(self, resized);
        for (slot, tag) in old.slots.into_iter().zip(old.buckets.as_flattened()) {
            let node = slot.into_inner().unwrap_or_else(PoisonError::into_inner);
            if node.key != 0 {
                let (slot, mut place) = self.claim(node.key);
                *place = node;
                self.buckets.as_flattened()[slot].store(tag.load(Relaxed), Relaxed);
            }
        }
    }

    /// Lets time pass, as the count of simulations goes from one number to another.
    pub fn age(&self, [before, after]: [u64; 2]) {
        let period = self.len() as u64 / EPOCHS;
        if before / period != after / period {
            self.tick();
        }
    }

    pub fn tick(&self) {
        self.epoch.fetch_add(1, Relaxed);
    }

    /// The node with this key and its slot. That counts as a visit.
    pub fn find(&self, key: u64) -> Option<(usize, MutexGuard<'_, Node>)> {
        let bucket = self.bucket(key);
        let fresh = self.tag(key);
        self.buckets[bucket].iter().enumerate().find_map(|(way, tag)| {
            let found = Some(tag.load(Relaxed)).filter(|found| found >> 16 == fresh >> 16)?;
            let slot = bucket * WAYS + way;
            let node = self.get(slot, key)?;
            // A needless write would take the bucket from the other cores' caches.
            if found != fresh {
                tag.store(fresh, Relaxed);
            }
            Some((slot, node))
        })
    }

    /// The node in a slot, unless it has been recycled.
    pub fn get(&self, slot: usize, key: u64) -> Option<MutexGuard<'_, Node>> {
        Some(lock(&self.slots[slot])).filter(|node| node.key == key)
    }

    /// A slot for a key that is not in the table, with the node that is to be written over.
    pub fn claim(&self, key: u64) -> (usize, MutexGuard<'_, Node>) {
        let bucket = self.bucket(key);
        let fresh = self.tag(key);
        let age = |&way: &usize| match self.buckets[bucket][way].load(Relaxed) {
            0 => u16::MAX,
            tag => (fresh as u16).wrapping_sub(tag as u16),
        };
        let way = (0..WAYS).max_by_key(age).unwrap_or(0);
        let node = lock(&self.slots[bucket * WAYS + way]);
        self.buckets[bucket][way].store(fresh, Relaxed);
        (bucket * WAYS + way, node)
    }

    fn bucket(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets.len() as u128) >> 64) as usize
    }

    fn tag(&self, key: u64) -> u32 {
        (key as u32).max(1) << 16 | u32::from(self.epoch.load(Relaxed))
    }
}

pub fn lock(node: &Mutex<Node>) -> MutexGuard<'_, Node> {
    node.lock().unwrap_or_else(PoisonError::into_inner)
}
