//! Reads a SoundFont 2 file.

use std::io::{BufReader, Read, Seek, SeekFrom};

use soundfont::raw::RawSoundFontData;

use super::riff::{Chunk, bytes_at};
use super::store::Refusal;
use super::zones;
use crate::files::MEGABYTE;
use crate::sample::Recording;

/// The format's own 16-bit counts keep every chunk but the samples under this.
const LARGEST_TABLE: u64 = 4 * MEGABYTE;
const COMPRESSED: &str =
    "it is a compressed SoundFont (SF3); export it as SF2, which Polyphone can do";

/// Reads every program, if the samples fit in `room` bytes.
pub fn read(file: impl Read + Seek, room: u64) -> Result<Recording, Refusal> {
    let mut file = BufReader::new(file);
    check_chunks(&mut file)?;
    let font = RawSoundFontData::load(&mut file)?;
    if font.hydra.sample_headers.iter().any(|it| it.sample_type.is_vorbis()) {
        return Err(Refusal::Broken(COMPRESSED.to_owned()));
    }
    let empty = || Refusal::Broken("it holds no sound".to_owned());
    let samples = font.sample_data.smpl.ok_or_else(empty)?;
    let (frames, mut pcm) = (samples.len as usize / 2, Vec::new());
    if u64::from(samples.len) > room || pcm.try_reserve_exact(frames).is_err() {
        return Err(Refusal::TooLarge);
    }
    let programs = zones::programs(&font.hydra, frames)?;
    if programs.is_empty() {
        return Err(empty());
    }
    file.seek(SeekFrom::Start(samples.offset))?;
    let mut buffer = vec![0; MEGABYTE as usize];
    while pcm.len() < frames {
        let bytes = &mut buffer[..(2 * (frames - pcm.len())).min(MEGABYTE as usize)];
        file.read_exact(bytes)?;
        pcm.extend(bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes));
    }
    Ok(Recording::font(pcm, programs))
}

/// The parser panics at a file of another shape, and allocates whatever a chunk claims to hold.
fn check_chunks(file: &mut (impl Read + Seek)) -> Result<(), Refusal> {
    let refuse = |problem: &str| Err(Refusal::Broken(problem.to_owned()));
    if !matches!(bytes_at::<12>(file, 0), Ok([b'R', b'I', b'F', b'F', .., b's', b'f', b'b', b'k']))
    {
        return refuse("it is not a SoundFont");
    }
    let (whole, length) = (Chunk::at(file, 0)?, file.seek(SeekFrom::End(0))?);
    // Some editors count the first eight bytes too.
    if whole.body.end > length + 8 {
        return refuse(&format!("it is cut short, at {length} of its {} bytes", whole.body.end));
    }
    // Before the rest is walked, since SF3 files do not pad their chunks.
    let version = Chunk::at(file, 12)?.list(file)?.1.into_iter().find(|it| it.name == *b"ifil");
    if version.is_some_and(|it| matches!(bytes_at(file, it.body.start), Ok([3, 0]))) {
        return refuse(COMPRESSED);
    }
    for list in whole.list(file)?.1 {
        let (kind, chunks) = list.list(file)?;
        let most = if kind == *b"sdta" { length } else { LARGEST_TABLE };
        let fits = |it: &Chunk| it.body.end <= length && it.body.end - it.body.start <= most;
        if list.name != *b"LIST" || !chunks.iter().all(fits) {
            return refuse("it is damaged (its chunks do not fit together)");
        }
    }
    Ok(())
}
