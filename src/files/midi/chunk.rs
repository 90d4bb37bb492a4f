//! One track of a standard MIDI file, kept on disk until its length is known.
//!
//! midly writes only whole files, from events that are all in memory, at 32 bytes each. To keep
//! memory flat, each event is encoded as a file of its own and the two headers are left off.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use midly::num::{u15, u28};
use midly::{Format, Header, MetaMessage, Timing, TrackEvent, TrackEventKind};

use crate::music::{BEAT, Tick};

const HEADER: Header =
    Header { format: Format::Parallel, timing: Timing::Metrical(u15::new(BEAT as u16)) };
const FILE_HEADER_BYTES: usize = 14;
/// `MTrk` and a length.
const TRACK_HEADER_BYTES: usize = 8;
/// The longest wait that one event can carry.
const LONGEST_DELTA: u64 = 0x0FFF_FFFF;

#[derive(Debug)]
pub struct Chunk {
    events: BufWriter<File>,
    last: Tick,
    encoded: Vec<u8>,
}

impl Chunk {
    /// The events wait in `folder`, since the system's temporary one may be held in memory.
    pub fn new(name: &str, folder: &Path) -> io::Result<Self> {
        let events = BufWriter::new(tempfile::tempfile_in(folder)?);
        let mut chunk = Self { events, last: Tick(0), encoded: Vec::new() };
        chunk.push_meta(Tick(0), MetaMessage::TrackName(name.as_bytes()))?;
        Ok(chunk)
    }

    /// Adds an event at `tick`, or with the one before it if that is later.
    pub fn push(&mut self, tick: Tick, kind: TrackEventKind) -> io::Result<()> {
        while tick - self.last > LONGEST_DELTA {
            self.push_meta(self.last + LONGEST_DELTA, MetaMessage::Text(&[]))?;
        }
        let event = TrackEvent { delta: u28::new((tick - self.last) as u32), kind };
        self.last = self.last.max(tick);
        self.encoded.clear();
        midly::write_std(&HEADER, [[&event]], &mut self.encoded)?;
        self.events.write_all(&self.encoded[FILE_HEADER_BYTES + TRACK_HEADER_BYTES..])
    }

    pub fn push_meta(&mut self, tick: Tick, meta: MetaMessage) -> io::Result<()> {
        self.push(tick, TrackEventKind::Meta(meta))
    }

    /// Ends the track at `end`, and copies it to `out`.
    fn finish(mut self, end: Tick, out: &mut impl Write) -> io::Result<()> {
        self.push_meta(end, MetaMessage::EndOfTrack)?;
        let mut events = self.events.into_inner()?;
        let length = u32::try_from(events.stream_position()?)
            .map_err(|_| io::Error::other("a track is longer than the format's 4 GB"))?;
        out.write_all([*b"MTrk", length.to_be_bytes()].as_flattened())?;
        events.rewind()?;
        io::copy(&mut events, out).map(drop)
    }
}

/// Writes the whole file, with every track ending at `end`.
pub fn assemble(chunks: Vec<Chunk>, end: Tick, file: File) -> io::Result<()> {
    let (mut out, mut empty) = (BufWriter::new(file), Vec::new());
    midly::write_std(&HEADER, chunks.iter().map(|_| &[]), &mut empty)?;
    out.write_all(&empty[..FILE_HEADER_BYTES])?;
    chunks.into_iter().try_for_each(|chunk| chunk.finish(end, &mut out))?;
    out.flush()
}
