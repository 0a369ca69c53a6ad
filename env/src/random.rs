//! Seeded randomness. The generator's whole state is one `u64`, so it is trivial to store.

/// Games take it in their signatures, so Tavola stays with this major version of `fastrand`.
pub use fastrand::Rng;

/// The seed of the numbered `stream` of `seed`. Neighbouring streams are unrelated (SplitMix64's finaliser).
pub fn derive_seed(seed: u64, stream: u64) -> u64 {
    let mix = |mut bits: u64| {
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    };
    mix(mix(seed.wrapping_add(0x9e37_79b9_7f4a_7c15)).wrapping_add(stream))
}

/// An index below `count`, which is at least 1. `Rng::usize` draws others on 32 bits, and a seed is to give the same in a
/// browser.
pub fn random_index(rng: &mut Rng, count: usize) -> usize {
    rng.u64(..count as u64) as usize
}

/// One of `items`, each as likely as its weight says. `None` if there are none.
#[doc(hidden)]
pub fn random_by_weight<T>(
    rng: &mut Rng,
    items: impl Iterator<Item = T> + Clone,
    weight: impl Fn(&T) -> f32,
) -> Option<T> {
    let mut left = rng.f32() * items.clone().map(|item| weight(&item)).sum::<f32>();
    let drawn = items.clone().find(|item| {
        left -= weight(item);
        left < 0.0
    });
    // Rounding may leave a little over.
    drawn.or_else(|| items.max_by(|a, b| weight(a).total_cmp(&weight(b))))
}
