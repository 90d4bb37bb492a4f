//! Writes an Ogg Opus file that decodes to exactly the frames that it was meant to hold.

use std::fs::File;
use std::io::{self, BufWriter};

use opus_pure::{
    Application, MAX_PACKET_BYTES, OggOpusWriter, OpusEncoder, OpusHead, OpusTags, Signal,
};

use super::metadata::{Metadata, SOFTWARE};

pub(super) const SAMPLE_RATE: u32 = 48_000;
/// Frames on each side of a loop or an album's track that are encoded and never played. With them
/// the encoder's 3 Hz high-pass has settled by the first frame, and the last does not lead into
/// silence.
pub(super) const MARGIN: u64 = 24_000;
/// Bits a second, on average. Bells and pure tones need more than most music.
const BIT_RATE: i32 = 160_000;
/// The same within so many frames of either end. The codec's errors differ on the two sides of a
/// join, and must be too small to click.
const JOIN_BIT_RATE: i32 = 510_000;
const JOIN: u64 = 2880;
/// 20 ms.
const PACKET_FRAMES: usize = 960;

pub(super) struct OpusWriter {
    pages: OggOpusWriter<BufWriter<File>>,
    encoder: OpusEncoder,
    /// Samples that do not yet fill a packet.
    waiting: Vec<f32>,
    packet: Vec<u8>,
    /// The frames taken, and the end of the sound, as the stream counts: with the encoder's delay.
    taken: u64,
    end: u64,
    /// The first frame that is played.
    start: u64,
}

impl OpusWriter {
    /// Players skip the first `lead_in` frames, and stop at most `frames` later.
    pub fn new(file: File, metadata: &Metadata, lead_in: u64, frames: u64) -> io::Result<Self> {
        let mut encoder =
            OpusEncoder::new(SAMPLE_RATE as i32, 2, Application::Audio).map_err(from_opus)?;
        encoder.signal_type = Some(Signal::Music);
        let mut head = OpusHead::for_encoder(&encoder, SAMPLE_RATE);
        let delay = u64::from(head.pre_skip);
        head.pre_skip += lead_in.min(MARGIN) as u16;
        let start = u64::from(head.pre_skip);
        let mut tags = OpusTags::new();
        (tags.vendor, tags.comments) = (SOFTWARE.to_owned(), metadata.vorbis_comments(SAMPLE_RATE));
        let pages =
            OggOpusWriter::with_tags(BufWriter::new(file), head, tags).map_err(from_opus)?;
        let (waiting, packet) = (Vec::new(), vec![0; MAX_PACKET_BYTES]);
        Ok(Self { pages, encoder, waiting, packet, taken: delay, end: start + frames, start })
    }

    /// Appends interleaved samples.
    pub fn write(&mut self, samples: &[f32]) -> io::Result<()> {
        self.taken += samples.len() as u64 / 2;
        self.waiting.extend_from_slice(samples);
        while self.waiting.len() >= 2 * PACKET_FRAMES && self.frames_left() > 0 {
            self.write_packet()?;
        }
        Ok(())
    }

    /// Pushes the last of the sound through the encoder with silence.
    pub fn finish(mut self) -> io::Result<()> {
        self.end = self.end.min(self.taken);
        while self.frames_left() > 0 {
            self.waiting.resize(self.waiting.len().max(2 * PACKET_FRAMES), 0.0);
            self.write_packet()?;
        }
        self.pages.finish().map(drop).map_err(from_opus)
    }

    fn frames_left(&self) -> u64 {
        self.end.saturating_sub(self.pages.granule() as u64)
    }

    fn write_packet(&mut self) -> io::Result<()> {
        let middle = self.pages.granule() as u64 + PACKET_FRAMES as u64 / 2;
        let is_at_join = middle.abs_diff(self.start).min(middle.abs_diff(self.end)) < JOIN;
        self.encoder.bitrate_bps = if is_at_join { JOIN_BIT_RATE } else { BIT_RATE };
        let samples = &self.waiting[..2 * PACKET_FRAMES];
        let length =
            self.encoder.encode(samples, PACKET_FRAMES, &mut self.packet).map_err(from_opus)?;
        self.waiting.drain(..2 * PACKET_FRAMES);
        let frames = self.frames_left().min(PACKET_FRAMES as u64) as u32;
        self.pages.write_packet_with_duration(&self.packet[..length], frames).map_err(from_opus)
    }
}

pub(super) fn from_opus(error: opus_pure::Error) -> io::Error {
    match error {
        opus_pure::Error::Io(cause) => cause,
        other => io::Error::other(other),
    }
}
