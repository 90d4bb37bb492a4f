//! Walks the chunks of a RIFF file, for what the decoders of WAV and SoundFont files do not tell.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

/// No real list has as many chunks.
const MOST_CHUNKS: usize = 1000;

pub struct Chunk {
    pub name: [u8; 4],
    /// The bytes that it claims to hold.
    pub body: Range<u64>,
}

impl Chunk {
    pub fn at(file: &mut (impl Read + Seek), offset: u64) -> io::Result<Self> {
        let [a, b, c, d, length @ ..] = bytes_at::<8>(file, offset)?;
        let start = offset + 8;
        Ok(Self { name: [a, b, c, d], body: start..start + u64::from(u32::from_le_bytes(length)) })
    }

    /// The kind of list that it is, and the chunks in that.
    pub fn list(&self, file: &mut (impl Read + Seek)) -> io::Result<([u8; 4], Vec<Self>)> {
        let (mut offset, mut chunks) = (self.body.start + 4, Vec::new());
        while offset + 4 < self.body.end {
            if chunks.len() == MOST_CHUNKS {
                return Err(io::Error::other("too many chunks"));
            }
            let chunk = Self::at(file, offset)?;
            offset = chunk.body.end + (chunk.body.end - chunk.body.start) % 2;
            chunks.push(chunk);
        }
        Ok((bytes_at(file, self.body.start)?, chunks))
    }
}

pub fn bytes_at<const COUNT: usize>(
    file: &mut (impl Read + Seek),
    offset: u64,
) -> io::Result<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}
