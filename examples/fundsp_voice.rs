//! A few lines of fundsp become an instrument, which plays the tune of the default piece. The file
//! that is named, or `glass.wav`, gets the result.

use lifesynth::fundsp::prelude32::*;
use lifesynth::{Graph, Piece, RenderOptions, render};

/// A struck glass: FM that mellows as it rings. Its inputs are the first four of a [`Graph`].
fn glass() -> impl AudioUnit {
    let (hertz, strength) = (
        || map(|note: &Frame<f32, U4>| note[0]),
        || map(|note: &Frame<f32, U4>| 6.0 * note[2] * note[3]),
    );
    let modulator = (hertz() * 3.0) >> sine();
    let depth = hertz() ^ strength();
    let swing = (depth >> (pass() * pass())) * envelope(|seconds| (-3.0 * seconds).exp());
    let frequency = hertz() & ((modulator ^ swing) >> (pass() * pass()));
    let ring = envelope(|seconds| 1.5 * (-1.2 * seconds).exp());
    (frequency >> sine()) * ring
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).unwrap_or_else(|| "glass.wav".to_owned());
    let mut options = RenderOptions::default();
    options.voices.insert("tune".to_owned(), Graph::new(glass)?);
    render(&Piece::preset("garden")?, &path, &options)?;
    println!("wrote {path}");
    Ok(())
}
