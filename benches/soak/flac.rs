//! Reads a file that is too long to hold.

use std::path::Path;

use flac_codec::decode::{FlacSampleReader, Metadata};

/// Gives `take` one block of interleaved samples after another.
pub fn read(path: &Path, mut take: impl FnMut(&[f32])) {
    let mut reader = FlacSampleReader::open(path).unwrap();
    let full_scale = (1 << (reader.bits_per_sample() - 1)) as f32;
    loop {
        let block = reader.fill_buf().unwrap();
        let samples: Vec<f32> = block.iter().map(|it| *it as f32 / full_scale).collect();
        if samples.is_empty() {
            return;
        }
        reader.consume(samples.len());
        take(&samples);
    }
}
