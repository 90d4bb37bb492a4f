//! Flush-to-zero, without which a decaying tail slows many processors down a hundredfold.

/// While this lives, its thread treats subnormal numbers as zero.
pub struct FlushToZero {
    saved: register::Word,
}

impl FlushToZero {
    /// Turns flushing on, where the processor has it.
    pub fn enable() -> Self {
        let saved = register::read();
        register::write(saved | register::FLUSH);
        Self { saved }
    }
}

impl Drop for FlushToZero {
    fn drop(&mut self) {
        register::write(self.saved);
    }
}

#[cfg(any(target_arch = "x86_64", all(target_arch = "x86", target_feature = "sse2")))]
mod register {
    use std::arch::asm;

    pub type Word = u32;
    /// MXCSR's flush-to-zero and denormals-are-zero bits.
    pub const FLUSH: Word = 0x8040;

    pub fn read() -> Word {
        let mut word: Word = 0;
        // SAFETY: stores four bytes into `word`, which is that large and borrowed mutably.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut word, options(nostack, preserves_flags)) };
        word
    }

    pub fn write(word: Word) {
        // SAFETY: `word` came from `read`, with at most the flush bits added, so no exception is
        // unmasked. Only results under 1e-38 change, and no index or address depends on those.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &word, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub type Word = u64;
    /// FPCR's flush-to-zero bit.
    pub const FLUSH: Word = 1 << 24;

    pub fn read() -> Word {
        let word;
        // SAFETY: reads a register that user code may read.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
        word
    }

    pub fn write(word: Word) {
        // SAFETY: `word` came from `read`, with at most the flush bit added, so no trap is enabled.
        // Only results under 1e-38 change, and no index or address depends on those.
        unsafe { asm!("msr fpcr, {}", in(reg) word, options(nostack, preserves_flags)) };
    }
}

#[cfg(not(any(
    target_arch = "x86_64",
    all(target_arch = "x86", target_feature = "sse2"),
    target_arch = "aarch64"
)))]
mod register {
    pub type Word = u32;
    pub const FLUSH: Word = 0;

    pub fn read() -> Word {
        0
    }

    pub fn write(_: Word) {}
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[test]
    fn subnormals_vanish_only_while_the_guard_lives() {
        let halved = || black_box(black_box(f32::MIN_POSITIVE) * black_box(0.5)).to_bits();
        let guard = FlushToZero::enable();
        assert_eq!(halved(), 0);
        drop(guard);
        assert_ne!(halved(), 0);
    }
}
