//! Writes a WAV file. hound writes the sound, and the chunks that it does not know follow that.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};

use hound::{SampleFormat, WavSpec};
use id3::TagLike;
use id3::frame::{Comment, ExtendedText};

use super::Tags;
use super::format::{Depth, Format};
use super::metadata::{Mark, Metadata, SOFTWARE};
use super::quantiser::Samples;

const BUFFER_BYTES: usize = 1 << 16;
const MIDDLE_C: u32 = 60;

/// The tags that RIFF's own list has ids for. Some programs read only that, and some only ID3.
const INFO_IDS: [(&str, [u8; 4]); 9] = [
    ("title", *b"INAM"),
    ("artist", *b"IART"),
    ("album", *b"IPRD"),
    ("tracknumber", *b"ITRK"),
    ("date", *b"ICRD"),
    ("genre", *b"IGNR"),
    ("copyright", *b"ICOP"),
    ("comment", *b"ICMT"),
    ("encoder", *b"ISFT"),
];
const ID3_IDS: [(&str, &str); 14] = [
    ("title", "TIT2"),
    ("artist", "TPE1"),
    ("album", "TALB"),
    ("albumartist", "TPE2"),
    ("tracknumber", "TRCK"),
    ("discnumber", "TPOS"),
    ("date", "TDRC"),
    ("genre", "TCON"),
    ("composer", "TCOM"),
    ("copyright", "TCOP"),
    ("publisher", "TPUB"),
    ("isrc", "TSRC"),
    ("bpm", "TBPM"),
    ("encoder", "TSSE"),
];

pub(super) struct WavWriter {
    sound: hound::WavWriter<BufWriter<File>>,
    file: File,
    chunks: Vec<u8>,
}

impl WavWriter {
    pub fn new(file: File, format: Format, metadata: &Metadata) -> io::Result<Self> {
        let Format { depth, sample_rate, .. } = format;
        let sample_format =
            if depth == Depth::Float { SampleFormat::Float } else { SampleFormat::Int };
        let spec =
            WavSpec { channels: 2, sample_rate, bits_per_sample: depth.bits(), sample_format };
        let buffered = BufWriter::with_capacity(BUFFER_BYTES, file.try_clone()?);
        let sound = hound::WavWriter::new(buffered, spec).map_err(from_hound)?;
        Ok(Self { sound, file, chunks: chunks(metadata, sample_rate)? })
    }

    pub fn write(&mut self, samples: Samples) -> io::Result<()> {
        let sound = &mut self.sound;
        let written = match samples {
            Samples::Integers(samples) if sound.spec().bits_per_sample == 16 => {
                let mut block = sound.get_i16_writer(samples.len() as u32);
                samples.iter().for_each(|sample| block.write_sample(*sample));
                block.flush()
            }
            Samples::Integers(samples) => samples.iter().try_for_each(|it| sound.write_sample(*it)),
            Samples::Floats(samples) => samples.iter().try_for_each(|it| sound.write_sample(*it)),
        };
        written.map_err(from_hound)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.sound.finalize().map_err(from_hound)?;
        append(&mut self.file, &self.chunks)
    }
}

/// Adds chunks to the end of a whole file.
pub(super) fn append(file: &mut File, chunks: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::End(0))?;
    file.write_all(chunks)?;
    // The RIFF header counts the bytes that follow its own eight.
    let size = u32::try_from(file.stream_position()? - 8)
        .map_err(|_| io::Error::other("with its tags it passes 4 GiB; write FLAC instead"))?;
    file.seek(SeekFrom::Start(4))?;
    file.write_all(&size.to_le_bytes())
}

/// An id, a length and the body, padded to an even size.
pub(super) fn chunk(id: [u8; 4], body: &[u8]) -> Vec<u8> {
    [&id, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn chunks(metadata: &Metadata, sample_rate: u32) -> io::Result<Vec<u8>> {
    let tags = metadata.tags.clone().or("encoder", SOFTWARE);
    let looped = metadata.loop_frames.map(|frames| sampler_chunk(frames, sample_rate));
    let marks = cue_chunks(&metadata.marks);
    Ok([looped.unwrap_or_default(), marks, info_chunk(&tags), id3_chunk(&tags)?].concat())
}

fn info_chunk(tags: &Tags) -> Vec<u8> {
    let entries = INFO_IDS
        .iter()
        .filter_map(|(name, id)| Some(chunk(*id, format!("{}\0", tags.joined(name)?).as_bytes())));
    chunk(*b"LIST", &b"INFO".iter().copied().chain(entries.flatten()).collect::<Vec<_>>())
}

fn id3_chunk(tags: &Tags) -> io::Result<Vec<u8>> {
    let (mut id3, mut bytes) = (id3::Tag::new(), Vec::new());
    for (name, _) in tags.iter() {
        let text = tags.joined(name).unwrap_or_default();
        match ID3_IDS.iter().find(|(known, _)| *known == name) {
            Some((_, id)) => id3.set_text(id, text),
            None if name == "comment" => {
                id3.add_frame(Comment { lang: "eng".into(), description: String::new(), text });
            }
            None => {
                id3.add_frame(ExtendedText { description: name.to_ascii_uppercase(), value: text });
            }
        }
    }
    id3.write_to(&mut bytes, id3::Version::Id3v24).map_err(io::Error::other)?;
    Ok(chunk(*b"id3 ", &bytes))
}

/// The points, and then their labels. Editors show them as markers.
fn cue_chunks(marks: &[Mark]) -> Vec<u8> {
    if marks.is_empty() {
        return Vec::new();
    }
    let (mut points, mut labels) = (words(&[marks.len() as u32]), b"adtl".to_vec());
    for (id, Mark { frame, text }) in (1..).zip(marks) {
        let frame = *frame as u32;
        points.extend(words(&[id, frame, u32::from_le_bytes(*b"data"), 0, 0, frame]));
        labels.extend(chunk(*b"labl", &[&words(&[id]), text.as_bytes(), &[0]].concat()));
    }
    [chunk(*b"cue ", &points), chunk(*b"LIST", &labels)].concat()
}

/// One endless forward loop over the whole file. Its end is the last frame that is played.
fn sampler_chunk(frames: u64, sample_rate: u32) -> Vec<u8> {
    let (frame_nanoseconds, loops) = (1_000_000_000 / sample_rate, 1);
    let header = [0, 0, frame_nanoseconds, MIDDLE_C, 0, 0, 0, loops, 0];
    let whole = [0, 0, 0, frames.saturating_sub(1) as u32, 0, 0];
    chunk(*b"smpl", &[words(&header), words(&whole)].concat())
}

fn from_hound(error: hound::Error) -> io::Error {
    match error {
        hound::Error::IoError(cause) => cause,
        other => io::Error::other(other),
    }
}
