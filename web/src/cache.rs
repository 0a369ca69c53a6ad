//! A map of bounded size that threads share.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// It holds two generations, and forgets the older when the newer is full.
pub struct Cache<K, V> {
    generation_size: usize,
    generations: Mutex<[HashMap<K, V>; 2]>,
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    pub fn new(generation_size: usize) -> Cache<K, V> {
        Cache { generation_size, generations: Mutex::default() }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.lock().iter().find_map(|generation| generation.get(key)).cloned()
    }

    pub fn insert(&self, key: K, value: V) {
        let [newer, older] = &mut *self.lock();
        if newer.len() == self.generation_size {
            *older = std::mem::take(newer);
        }
        newer.insert(key, value);
    }

    /// Nothing is locked while `make` runs, so a slow one holds up nobody else. Errors are not kept.
    pub fn get_or_make<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        let value = self.get(&key).map_or_else(make, Ok)?;
        self.insert(key, value.clone());
        Ok(value)
    }

    fn lock(&self) -> MutexGuard<'_, [HashMap<K, V>; 2]> {
        self.generations.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
