//! Randomness without state: a roll is a hash of everything that it depends on.

use crate::life::stir;

/// A point in a tree of random numbers. The same path from the same seed gives the same roll, so
/// rolls can be made in any order, skipped or repeated without disturbing each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(0).with(seed)
    }

    /// A branch for one number, such as a track or a step.
    pub fn with(self, number: u64) -> Self {
        Self(stir(self.0, number))
    }

    /// A branch for one purpose, or for one name.
    pub fn about(self, purpose: &str) -> Self {
        purpose.bytes().fold(self, |dice, byte| dice.with(byte.into()))
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    /// From 0 up to, and never reaching, 1.
    pub fn unit(self) -> f64 {
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A seed that is short enough to write down.
    pub fn short_seed(self) -> u64 {
        self.below(1_000_000).into()
    }

    /// From -1 to 1.
    pub fn either_way(self) -> f64 {
        self.unit() * 2.0 - 1.0
    }

    pub fn chance(self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// From 0 up to, and never reaching, `count`; 0 when that is 0.
    pub fn below(self, count: u32) -> u32 {
        (((self.0 >> 32) * u64::from(count)) >> 32) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::Dice;

    #[test]
    fn the_stream_is_splitmix64() {
        assert_eq!(Dice::new(0).bits(), 0xE220_A839_7B1D_CDAF);
    }

    #[test]
    fn neighbouring_branches_are_evenly_spread() {
        let mut counts = [0; 4];
        (0..4000).for_each(|step| counts[Dice::new(1).with(step).below(4) as usize] += 1);
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}
