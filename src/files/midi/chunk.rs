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
    pub fn new(folder: &Path) -> io::Result<Self> {
        let events = BufWriter::new(tempfile::tempfile_in(folder)?);
        Ok(Self { events, last: Tick(0), encoded: Vec::new() })
    }

    /// Adds an event at `tick`, or with the one before it if that is later.
    pub fn push(&mut self, tick: Tick, kind: TrackEventKind) -> io::Result<()> {
        while tick - self.last > LONGEST_DELTA {
            self.push_meta(self.last + LONGEST_DELTA, MetaMessage::Text(&[]))?;
        }
        let delta = tick - self.last;
        self.last = self.last.max(tick);
        self.events.write_all(encode(delta, kind, &mut self.encoded)?)
    }

    pub fn push_meta(&mut self, tick: Tick, meta: MetaMessage) -> io::Result<()> {
        self.push(tick, TrackEventKind::Meta(meta))
    }

    /// Ends the track at `end`, and copies it to `out` under a name.
    fn finish(mut self, name: &str, end: Tick, out: &mut impl Write) -> io::Result<()> {
        self.push_meta(end, MetaMessage::EndOfTrack)?;
        let mut events = self.events.into_inner()?;
        let name = TrackEventKind::Meta(MetaMessage::TrackName(name.as_bytes()));
        let name = encode(0, name, &mut self.encoded)?;
        let length = u32::try_from(name.len() as u64 + events.stream_position()?)
            .map_err(|_| io::Error::other("a track is longer than the format's 4 GB"))?;
        out.write_all([*b"MTrk", length.to_be_bytes()].as_flattened())?;
        out.write_all(name)?;
        events.rewind()?;
        io::copy(&mut events, out).map(drop)
    }
}

/// The bytes of an event that comes `delta` ticks after the last.
fn encode<'a>(delta: u64, kind: TrackEventKind, room: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
    room.clear();
    midly::write_std(&HEADER, [[&TrackEvent { delta: u28::new(delta as u32), kind }]], &mut *room)?;
    Ok(&room[FILE_HEADER_BYTES + TRACK_HEADER_BYTES..])
}

/// Writes the whole file from named tracks, which all end at `end`.
pub fn assemble(chunks: Vec<(String, Chunk)>, end: Tick, file: File) -> io::Result<()> {
    let (mut out, mut empty) = (BufWriter::new(file), Vec::new());
    midly::write_std(&HEADER, chunks.iter().map(|_| &[]), &mut empty)?;
    out.write_all(&empty[..FILE_HEADER_BYTES])?;
    chunks.into_iter().try_for_each(|(name, chunk)| chunk.finish(&name, end, &mut out))?;
    out.flush()
}
