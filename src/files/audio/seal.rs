//! A checksum inside a stem, by which a later render knows that the file is its own to replace.
//!
//! It covers the names of the stem and its mix, and every other byte of the file. So a stem that
//! has been edited, tagged or renamed counts as the user's.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::CrcWriter;
use opus_pure::{OggOpusReader, OggOpusWriter};

use super::format::Container;
use super::metadata::Metadata;
use super::opus::from_opus;
use super::wav;

/// Names the WAV chunk or FLAC application block that holds the checksum. Players skip it.
pub(super) const ID: [u8; 4] = *b"lfsy";
/// The bytes of the checksum.
pub(super) const LENGTH: usize = 4;
/// In FLAC it follows the signature, the stream info, and its own block's header and id.
const FLAC_OFFSET: u64 = 4 + 38 + 4 + 4;
/// In Opus it is a comment of this name, since the bytes of an Ogg page have a checksum already.
const COMMENT: &str = "LIFESYNTH_STEM";

/// What a stem's checksum starts from.
#[derive(Debug)]
pub(super) struct Seal {
    names: Vec<u8>,
    container: Container,
}

impl Seal {
    pub fn new(mix: &Path, stem: &Path, container: Container) -> Self {
        let names = [mix, stem].map(|path| path.file_name().unwrap_or_default().as_encoded_bytes());
        Self { names: names.join(&b'/'), container }
    }

    /// Adds the comment that a seal of an Opus file replaces.
    pub fn make_room(metadata: &mut Metadata) {
        metadata.tags = std::mem::take(&mut metadata.tags).or(COMMENT, format!("{:08x}", 0));
    }

    /// Seals a finished file. A FLAC or Opus file must have been written with room for it.
    pub fn apply(&self, file: &mut File) -> io::Result<()> {
        match self.container {
            Container::Wav => wav::append(file, &wav::chunk(ID, &[0; LENGTH]))?,
            Container::Flac => {}
            Container::Opus => {
                let header = self.opus_header(file)?;
                file.rewind()?;
                return file.write_all(&header);
            }
        }
        let (_, due) = self.checksums(file)?;
        let offset = self.offset(file)?;
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(&due)
    }

    /// Whether the file at `path` was sealed with this, and has not changed since.
    pub fn is_on(&self, path: &Path) -> bool {
        let is_on = |mut file: File| match self.container {
            Container::Opus => {
                let due = self.opus_header(&mut file)?;
                let mut held = vec![0; due.len()];
                file.rewind().and_then(|()| file.read_exact(&mut held)).map(|()| held == due)
            }
            _ => self.checksums(&mut file).map(|(held, due)| held == due),
        };
        File::open(path).and_then(is_on).unwrap_or(false)
    }

    /// The first pages of an Opus file, with the checksum that its gain, its other comments and its
    /// packets call for.
    fn opus_header(&self, file: &mut File) -> io::Result<Vec<u8>> {
        file.rewind()?;
        let mut reader = OggOpusReader::new(BufReader::new(file)).map_err(from_opus)?;
        let (head, mut tags, serial) =
            (reader.head().clone(), reader.tags().clone(), reader.serial());
        let place = tags.comments.iter().rposition(|comment| comment.starts_with(COMMENT));
        let place = place.ok_or(io::ErrorKind::InvalidData)?;
        tags.comments[place].clear();
        let mut crc = CrcWriter::new(io::sink());
        crc.write_all(&self.names)?;
        write!(crc, "{}\0{}", head.output_gain_q8, tags.comments.join("\0"))?;
        for packet in reader.packets() {
            crc.write_all(&packet.map_err(from_opus)?.data)?;
        }
        tags.comments[place] = format!("{COMMENT}={:08x}", crc.crc().sum());
        let pages =
            OggOpusWriter::with_serial(Vec::new(), head, tags, serial).map_err(from_opus)?;
        Ok(pages.get_ref().cloned().unwrap_or_default())
    }

    fn offset(&self, file: &File) -> io::Result<u64> {
        Ok(match self.container {
            Container::Flac => FLAC_OFFSET,
            _ => file.metadata()?.len().saturating_sub(LENGTH as u64),
        })
    }

    /// The checksum that the file holds, and the one that its other bytes call for.
    fn checksums(&self, file: &mut File) -> io::Result<([u8; LENGTH], [u8; LENGTH])> {
        let (offset, mut held) = (self.offset(file)?, [0; LENGTH]);
        let mut crc = CrcWriter::new(io::sink());
        crc.write_all(&self.names)?;
        file.rewind()?;
        io::copy(&mut Read::take(&mut *file, offset), &mut crc)?;
        file.read_exact(&mut held)?;
        io::copy(file, &mut crc)?;
        Ok((held, crc.crc().sum().to_le_bytes()))
    }
}
