//! One track of a standard MIDI file, kept on disk until its length is known.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use crate::music::Tick;

/// The longest wait that one event can carry.
const LONGEST_DELTA: u64 = 0x0FFF_FFFF;
const META: u8 = 0xFF;
const TEXT: u8 = 0x01;
const TRACK_NAME: u8 = 0x03;
const END_OF_TRACK: u8 = 0x2F;

#[derive(Debug)]
pub struct Chunk {
    name: String,
    events: BufWriter<File>,
    last: Tick,
}

impl Chunk {
    /// The events wait in `folder`, since the system's temporary one may be held in memory.
    pub fn new(name: &str, folder: &Path) -> io::Result<Self> {
        let events = BufWriter::new(tempfile::tempfile_in(folder)?);
        Ok(Self { name: name.to_owned(), events, last: Tick(0) })
    }

    /// Adds an event at `tick`, or with the one before it if that is later.
    pub fn push(&mut self, tick: Tick, bytes: &[u8]) -> io::Result<()> {
        while tick - self.last > LONGEST_DELTA {
            self.push_meta(self.last + LONGEST_DELTA, TEXT, &[])?;
        }
        write_quantity(tick - self.last, &mut self.events)?;
        self.last = self.last.max(tick);
        self.events.write_all(bytes)
    }

    pub fn push_meta(&mut self, tick: Tick, kind: u8, data: &[u8]) -> io::Result<()> {
        self.push(tick, &meta(kind, data)?)
    }

    /// Ends the track at `end`, and copies it to `out`.
    pub fn finish(mut self, end: Tick, out: &mut impl Write) -> io::Result<()> {
        self.push_meta(end, END_OF_TRACK, &[])?;
        let mut events = self.events.into_inner()?;
        let name = [&[0], &meta(TRACK_NAME, self.name.as_bytes())?[..]].concat();
        let length = u32::try_from(events.stream_position()? + name.len() as u64)
            .map_err(|_| io::Error::other("a track is longer than the format's 4 GB"))?;
        out.write_all(&[b"MTrk", &length.to_be_bytes()[..], &name].concat())?;
        events.rewind()?;
        io::copy(&mut events, out).map(drop)
    }
}

fn meta(kind: u8, data: &[u8]) -> io::Result<Vec<u8>> {
    let mut bytes = vec![META, kind];
    write_quantity(data.len() as u64, &mut bytes)?;
    bytes.extend(data);
    Ok(bytes)
}

/// Writes seven bits a byte, highest first, with the top bit set on all but the last.
fn write_quantity(value: u64, out: &mut impl Write) -> io::Result<()> {
    for shift in [21, 14, 7].into_iter().filter(|shift| value >> shift != 0) {
        out.write_all(&[(value >> shift) as u8 | 0x80])?;
    }
    out.write_all(&[value as u8 & 0x7F])
}
