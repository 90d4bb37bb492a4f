//! A hash that is the same on every platform, and in which every bit of input stirs all 64.

use std::hash::Hasher;

/// Adds a word to a hash, with the mixing function of SplitMix64.
#[inline]
pub fn stir(hash: u64, word: u64) -> u64 {
    let mixed = (hash ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}

#[derive(Default)]
pub(super) struct Fingerprint(u64);

impl Hasher for Fingerprint {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = stir(self.0, word);
    }
}
