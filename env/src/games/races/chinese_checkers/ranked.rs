//! A word whose set bits can be picked by their order, with no loop to mispredict.

const BYTES: u64 = u64::MAX / 0xff;

/// For each byte, the places of its set bits.
const PLACES: [[u8; 8]; 256] = {
    let mut places = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut left, mut nth) = (byte, 0);
        while left != 0 {
            places[byte][nth] = left.trailing_zeros() as u8;
            left = left & (left - 1);
            nth = nth + 1;
        }
        byte += 1;
    }
    places
};

#[derive(Clone, Copy)]
pub struct Ranked {
    bits: u64,
    /// Each byte counts the set bits in that byte of `bits` and in all lower ones.
    running: u64,
}

impl Ranked {
    #[inline(always)]
    pub fn new(bits: u64) -> Ranked {
        let pairs = bits - (bits >> 1 & (0x55 * BYTES));
        let nibbles = (pairs & (0x33 * BYTES)) + (pairs >> 2 & (0x33 * BYTES));
        let bytes = (nibbles + (nibbles >> 4)) & (0x0f * BYTES);
        Ranked { bits, running: bytes.wrapping_mul(BYTES) }
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        (self.running >> 56) as u32
    }

    /// The place of the set bit that has `skipped` others below it. There must be one.
    #[inline(always)]
    pub fn nth(self, skipped: u32) -> usize {
        // A byte keeps its top bit if its running count is above `skipped`.
        let beyond = ((self.running | (0x80 * BYTES)) - u64::from(skipped + 1) * BYTES) & (0x80 * BYTES);
        let shift = beyond.trailing_zeros() & 56;
        let within = skipped - u32::from((self.running << 8 >> shift) as u8);
        shift as usize + usize::from(PLACES[usize::from((self.bits >> shift) as u8)][within as usize % 8])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::geometry::CellSet;

    #[test]
    fn the_bits_come_in_the_order_of_a_plain_scan() {
        let mut rng = Rng::with_seed(1);
        for bits in (0..200).map(|_| rng.u64(..) & rng.u64(..)).chain([0, 1, 1 << 63, u64::MAX]) {
            let ranked = Ranked::new(bits);
            assert!((0..ranked.count()).map(|skipped| ranked.nth(skipped)).eq(CellSet([bits])), "{bits:#x}");
        }
    }
}
