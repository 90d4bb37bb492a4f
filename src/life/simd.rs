//! Chooses the processor's instructions at run time.

/// Runs `work` with AVX2 and POPCNT where the processor has them. Only what is inlined into it
/// gains, so mark the closure and what it calls `#[inline(always)]`.
#[inline(always)]
pub(super) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}
