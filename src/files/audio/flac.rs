//! Writes a stereo FLAC stream in constant memory, by putting a header and checksum of our own
//! around the blocks of flac-codec's stream writer.
//!
//! The crate's whole-file writers keep a record of every block, even with no seek table. Over eight
//! hours at 48 kHz that measured 10 MB for each file and stem, where a whole render needs 18 MB.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use flac_codec::encode::{FlacStreamWriter, Options};
use flac_codec::metadata::{
    Application, Block, Padding, SeekPoint, SeekTable, Streaminfo, VorbisComment, write_blocks,
};

use super::format::Format;
use super::metadata::{Metadata, SOFTWARE};
use super::seal;

const CHANNELS: u8 = 2;
/// Frames in a block: the reference encoder's choice.
const BLOCK_FRAMES: u16 = 4096;
const BLOCK_SAMPLES: usize = BLOCK_FRAMES as usize * CHANNELS as usize;
/// Seconds between seek points, unless that would make more than so many.
const SEEK_SECONDS: u64 = 10;
const MOST_SEEK_POINTS: u64 = 4096;
const SEEK_POINT_BYTES: usize = 18;
/// Bytes left free in the header, so that a tag editor need not rewrite the whole file.
const PADDING: usize = 4096;

/// Bytes that the stream writer puts in and its owner takes out, to write them in one call.
#[derive(Clone, Default)]
struct Encoded(Arc<Mutex<Vec<u8>>>);

impl Encoded {
    fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Encoded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A FLAC file being written.
pub(super) struct FlacWriter {
    file: File,
    blocks: FlacStreamWriter<Encoded>,
    encoded: Encoded,
    sample_rate: u32,
    bits: u32,
    /// Whether the header has room for a seal.
    is_stem: bool,
    /// Samples that do not yet fill a block.
    waiting: Vec<i32>,
    samples: u64,
    /// Of the samples, by which a decoder checks the whole file.
    checksum: md5::Context,
    comments: Vec<String>,
    /// Blocks written, and their bytes.
    written: (u64, u64),
    seek_points: Vec<SeekPoint>,
    /// Blocks from one seek point to the next, and the points that the header has room for.
    seek_spacing: u64,
    seek_room: usize,
}

impl FlacWriter {
    /// Starts a file of at most so many `frames`.
    pub fn new(
        file: File,
        format: Format,
        metadata: &Metadata,
        frames: u64,
        is_stem: bool,
    ) -> io::Result<Self> {
        let (sample_rate, bits) = (format.sample_rate, format.depth.bits().into());
        let seek_frames = (SEEK_SECONDS * u64::from(sample_rate)).max(frames / MOST_SEEK_POINTS);
        let seek_spacing = seek_frames.div_ceil(BLOCK_FRAMES.into());
        let encoded = Encoded::default();
        let blocks = FlacStreamWriter::new(encoded.clone(), Options::default());
        let mut writer = Self {
            file,
            blocks,
            encoded,
            sample_rate,
            bits,
            is_stem,
            waiting: Vec::new(),
            samples: 0,
            checksum: md5::Context::new(),
            comments: metadata.vorbis_comments(sample_rate),
            written: (0, 0),
            seek_points: Vec::new(),
            seek_spacing,
            seek_room: frames.div_ceil(seek_spacing * u64::from(BLOCK_FRAMES)) as usize,
        };
        writer.write_header()?;
        Ok(writer)
    }

    /// Appends interleaved samples.
    pub fn write(&mut self, mut samples: &[i32]) -> io::Result<()> {
        self.samples += samples.len() as u64;
        while !samples.is_empty() {
            let (now, later) =
                samples.split_at(samples.len().min(BLOCK_SAMPLES - self.waiting.len()));
            self.waiting.extend_from_slice(now);
            if self.waiting.len() == BLOCK_SAMPLES {
                self.write_block()?;
            }
            samples = later;
        }
        Ok(())
    }

    /// Writes the last block, and puts the length and the seek points into the header.
    pub fn finish(mut self) -> io::Result<()> {
        if !self.waiting.is_empty() {
            self.write_block()?;
        }
        self.file.rewind()?;
        self.write_header()
    }

    fn write_block(&mut self) -> io::Result<()> {
        let block = self.blocks.write(self.sample_rate, CHANNELS, self.bits, &self.waiting);
        block.map_err(io::Error::other)?;
        let mut bytes = self.encoded.bytes();
        self.file.write_all(&bytes)?;
        let (block, byte_offset) = self.written;
        if block.is_multiple_of(self.seek_spacing) && self.seek_points.len() < self.seek_room {
            self.seek_points.push(SeekPoint::Defined {
                sample_offset: block * u64::from(BLOCK_FRAMES),
                byte_offset,
                frame_samples: (self.waiting.len() / usize::from(CHANNELS)) as u16,
            });
        }
        self.written = (block + 1, byte_offset + bytes.len() as u64);
        bytes.clear();

        for sample in self.waiting.drain(..) {
            bytes.extend_from_slice(&sample.to_le_bytes()[..self.bits as usize / 8]);
        }
        self.checksum.consume(&*bytes);
        bytes.clear();
        Ok(())
    }

    fn write_header(&mut self) -> io::Result<()> {
        let info = Streaminfo {
            minimum_block_size: BLOCK_FRAMES,
            maximum_block_size: BLOCK_FRAMES,
            minimum_frame_size: None,
            maximum_frame_size: None,
            sample_rate: self.sample_rate,
            channels: const { NonZero::new(CHANNELS).expect("there are two") },
            bits_per_sample: self.bits.try_into().map_err(|_| io::ErrorKind::InvalidInput)?,
            total_samples: NonZero::new(self.samples / u64::from(CHANNELS)),
            md5: Some(self.checksum.clone().finalize().0),
        };
        let room = Application { id: u32::from_be_bytes(seal::ID), data: vec![0; seal::LENGTH] };
        let points = self.seek_points.clone().try_into().map_err(io::Error::other)?;
        let comments =
            VorbisComment { vendor_string: SOFTWARE.to_owned(), fields: self.comments.clone() };
        // The room for points that were never reached is padding, so the header keeps its size.
        let unused = (self.seek_room - self.seek_points.len()) * SEEK_POINT_BYTES;
        let padding = Padding { size: (PADDING + unused).try_into().map_err(io::Error::other)? };
        let blocks = std::iter::once(Block::from(info))
            .chain(self.is_stem.then(|| room.into()))
            .chain([SeekTable { points }.into(), comments.into(), padding.into()]);
        let mut header = Vec::new();
        write_blocks(&mut header, blocks).map_err(io::Error::other)?;
        self.file.write_all(&header)
    }
}
