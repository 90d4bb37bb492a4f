//! Keeps alsa-lib from printing while we look for devices.

/// Catches alsa-lib's messages on this thread. Each call forgets those caught so far.
pub fn silence_alsa() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}
