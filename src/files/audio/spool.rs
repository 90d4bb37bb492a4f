//! Holds a whole render on disk, for work that needs its end before its start can be written.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// The most frames that are read at once.
pub(super) const CHUNK: usize = 8192;
const FRAME_BYTES: usize = 8;

/// Frames of two floats, in a file that has no name.
pub(super) struct Spool {
    file: BufWriter<File>,
    frames: u64,
    is_loop: bool,
    bytes: Vec<u8>,
}

impl Spool {
    /// It waits in `folder`, since the system's temporary one may be held in memory.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let file = BufWriter::new(tempfile::tempfile_in(folder)?);
        Ok(Self { file, frames: 0, is_loop: false, bytes: Vec::new() })
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn is_loop(&self) -> bool {
        self.is_loop
    }

    /// Appends frames. All are written before any is read.
    pub fn write(&mut self, left: &[f32], right: &[f32]) -> io::Result<()> {
        self.frames += left.len() as u64;
        self.put(left, right)
    }

    /// Makes it a loop of so many frames. What lies past them is added to the start, as often as it
    /// goes round, just as each earlier lap would still be ringing.
    pub fn wrap(&mut self, frames: u64) -> io::Result<()> {
        let (frames, mut tail) = (frames.max(1), [[0.0; CHUNK]; 2]);
        let (mut head, mut from) = (tail, frames);
        while from < self.frames {
            let to = from % frames;
            let length = (self.frames - from).min(frames - to).min(CHUNK as u64) as usize;
            for (first, [left, right]) in [(from, &mut tail), (to, &mut head)] {
                self.get(first, &mut left[..length], &mut right[..length])?;
            }
            let pairs = head.as_flattened_mut().iter_mut().zip(tail.as_flattened());
            pairs.for_each(|(head, tail)| *head += tail);
            self.file.seek(SeekFrom::Start(to * FRAME_BYTES as u64))?;
            self.put(&head[0][..length], &head[1][..length])?;
            from += length as u64;
        }
        (self.frames, self.is_loop) = (frames.min(self.frames), true);
        Ok(())
    }

    /// Fills both channels from frame `first` on. Outside its frames a loop repeats, and anything
    /// else is silent.
    pub fn read(&mut self, first: i64, left: &mut [f32], right: &mut [f32]) -> io::Result<()> {
        let (frames, mut done) = (self.frames as i64, 0);
        while done < left.len() {
            let (at, room) = (first + done as i64, (left.len() - done) as i64);
            let at = if self.is_loop && frames > 0 { at.rem_euclid(frames) } else { at };
            let next = [0, frames].into_iter().find(|edge| *edge > at);
            let part = done..done + next.map_or(room, |edge| room.min(edge - at)) as usize;
            done = part.end;
            let (left, right) = (&mut left[part.clone()], &mut right[part]);
            if (0..frames).contains(&at) {
                self.get(at as u64, left, right)?;
            } else {
                left.fill(0.0);
                right.fill(0.0);
            }
        }
        Ok(())
    }

    fn put(&mut self, left: &[f32], right: &[f32]) -> io::Result<()> {
        self.bytes.resize(left.len() * FRAME_BYTES, 0);
        let frames = self.bytes.as_chunks_mut().0.as_chunks_mut().0;
        for (frame, (left, right)) in frames.iter_mut().zip(left.iter().zip(right)) {
            *frame = [left.to_ne_bytes(), right.to_ne_bytes()];
        }
        self.file.write_all(&self.bytes)
    }

    fn get(&mut self, first: u64, left: &mut [f32], right: &mut [f32]) -> io::Result<()> {
        // Seeking also writes out what is buffered.
        self.file.seek(SeekFrom::Start(first * FRAME_BYTES as u64))?;
        self.bytes.resize(left.len() * FRAME_BYTES, 0);
        self.file.get_mut().read_exact(&mut self.bytes)?;
        let frames = self.bytes.as_chunks().0.as_chunks().0;
        for (frame, (left, right)) in frames.iter().zip(left.iter_mut().zip(right)) {
            [*left, *right] = frame.map(f32::from_ne_bytes);
        }
        Ok(())
    }
}
