//! The fading states of Generations rules, as binary counters 64 to a word.

use crate::life::Rule;

/// For each word of cells, how many generations ago each died: its state less one, or zero.
#[derive(Clone, Debug)]
pub struct Fading {
    /// The binary digits of one word's counters lie together, lowest first.
    digits: Vec<u64>,
    depth: usize,
    /// The count after which a cell is dead.
    last: u16,
}

impl Fading {
    /// Binary digits in a counter: none under a rule of two states.
    pub fn depth(rule: &Rule) -> usize {
        (u16::BITS - (rule.states() - 2).leading_zeros()) as usize
    }

    pub fn new(rule: &Rule, words: usize) -> Self {
        let depth = Self::depth(rule);
        Self { digits: vec![0; words * depth], depth, last: rule.states() - 2 }
    }

    fn counters(&self, word: usize) -> &[u64] {
        &self.digits[word * self.depth..][..self.depth]
    }

    /// One binary digit of a word's counters.
    pub fn digit(&self, word: usize, digit: usize) -> u64 {
        self.counters(word)[digit]
    }

    /// Which cells of a word are fading.
    #[inline]
    pub fn cells(&self, word: usize) -> u64 {
        self.counters(word).iter().fold(0, |cells, digit| cells | digit)
    }

    /// The state of a cell that is not alive.
    #[inline]
    pub fn state(&self, word: usize, bit: u32) -> u8 {
        let digits = self.counters(word).iter().rev();
        match digits.fold(0, |count, digit| count << 1 | (digit >> bit & 1) as u8) {
            0 => 0,
            count => count + 1,
        }
    }

    /// Gives the `cells` of a word a state that the rule has.
    #[inline]
    pub fn set(&mut self, word: usize, cells: u64, state: u8) {
        let count = state.saturating_sub(1);
        for (place, digit) in self.digits[word * self.depth..][..self.depth].iter_mut().enumerate()
        {
            *digit = if count >> place & 1 == 1 { *digit | cells } else { *digit & !cells };
        }
    }

    /// Withholds birth from fading cells, ages them, and starts those that have just died.
    /// Says whether any cell was or is fading.
    pub fn advance(&mut self, alive: &[u64], next: &mut [u64]) -> bool {
        if self.depth == 0 {
            return false;
        }
        let mut seen = 0;
        for ((digits, alive), next) in self.digits.chunks_exact_mut(self.depth).zip(alive).zip(next)
        {
            let (mut fading, mut unfinished) = (0, 0);
            for (place, &digit) in digits.iter().enumerate() {
                fading |= digit;
                unfinished |= if self.last >> place & 1 == 1 { !digit } else { digit };
            }
            *next &= !fading;
            let mut carry = fading | alive & !*next;
            seen |= carry;
            for digit in digits {
                (*digit, carry) = ((*digit ^ carry) & unfinished, *digit & carry);
            }
        }
        seen != 0
    }
}
