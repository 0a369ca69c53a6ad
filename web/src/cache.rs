//! An LRU cache that threads share.

use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use lru::LruCache;

pub struct Cache<K, V>(Mutex<LruCache<K, V>>);

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    pub fn new(capacity: usize) -> Cache<K, V> {
        Cache(Mutex::new(LruCache::new(capacity.try_into().expect("a cache holds something"))))
    }

    /// Nothing is locked while `make` runs, so a slow one holds up nobody else. Errors are not kept.
    pub fn get_or_make<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        let cached = self.lock().get(&key).cloned();
        let value = cached.map_or_else(make, Ok)?;
        self.lock().put(key, value.clone());
        Ok(value)
    }

    pub fn lock(&self) -> MutexGuard<'_, LruCache<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
