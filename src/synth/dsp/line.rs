//! A delay line that is read and written a block at a time.

use super::BLOCK;

/// The longest read: a block, and the neighbours that interpolation needs.
const MIRRORED: usize = BLOCK + 8;
const HALF: usize = BLOCK / 2;

/// A ring of samples. Its start is mirrored past its end, so that every read is one slice.
#[derive(Clone, Debug)]
pub struct Line {
    samples: Vec<f32>,
    length: usize,
    head: usize,
}

impl Line {
    /// A silent line that can be read up to `longest` frames back.
    pub fn new(longest: usize) -> Self {
        let length = longest + 2 * MIRRORED;
        // Writing the zeros maps their pages now, and not in the audio callback.
        let mut samples = vec![1.0; length + MIRRORED];
        std::hint::black_box(&mut samples).fill(0.0);
        Self { samples, length, head: 0 }
    }

    /// `frames` samples, the first of which lies `back` frames before the next to be written.
    #[inline(always)]
    pub fn read(&self, back: usize, frames: usize) -> &[f32] {
        let start = if back <= self.head { self.head } else { self.head + self.length } - back;
        &self.samples[start..start + frames]
    }

    /// Appends at most a block.
    #[inline(always)]
    pub fn write(&mut self, block: &[f32]) {
        let end = self.head + block.len();
        // A length that is known here is copied in place, without a call to `memcpy`.
        match block.as_chunks::<HALF>() {
            ([first, second], []) => {
                let target = self.samples[self.head..end].as_chunks_mut().0;
                (target[0], target[1]) = (*first, *second);
            }
            _ => self.samples[self.head..end].copy_from_slice(block),
        }
        if self.head < MIRRORED {
            self.samples.copy_within(self.head..end.min(MIRRORED), self.length + self.head);
        }
        if end >= self.length {
            self.samples.copy_within(self.length..end, 0);
            self.head = end - self.length;
        } else {
            self.head = end;
        }
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.samples.fill(0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_give_what_was_written_across_every_wrap() {
        let mut line = Line::new(100);
        let mut written = 0;
        for size in (1..=BLOCK).cycle().take(1000) {
            let block: Vec<f32> = (written..written + size).map(|n| n as f32).collect();
            line.write(&block);
            written += size;
            for back in [MIRRORED, 100].into_iter().filter(|&back| back <= written) {
                let expected = (written - back..).take(MIRRORED).map(|n| n as f32);
                assert!(line.read(back, MIRRORED).iter().copied().eq(expected));
            }
        }
    }
}
