//! How late MIDI is sent, how soon a key sounds, and how much of their time the audio callback and
//! the scheduler take: `cargo bench --features jack --bench timing [-- midi|key|work]`.

#![allow(clippy::unwrap_used)]

#[cfg(feature = "jack")]
mod key;
mod midi;
mod work;

fn main() {
    let named: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_wanted = |part: &str| named.is_empty() || named.iter().any(|name| name == part);
    if is_wanted("midi") {
        midi::report();
    }
    #[cfg(feature = "jack")]
    if is_wanted("key") {
        key::report();
    }
    if is_wanted("work") {
        work::report();
    }
}

/// The values below which these shares of the samples lie.
fn quantiles<const N: usize>(mut samples: Vec<f64>, shares: [f64; N]) -> [f64; N] {
    samples.sort_by(f64::total_cmp);
    shares.map(|share| samples[((samples.len() - 1) as f64 * share).round() as usize])
}
