//! A checksum inside a stem, by which a later render knows that the file is its own to replace.
//!
//! It covers the names of the stem and its mix, and every other byte of the file. So a stem that
//! has been edited, tagged or renamed counts as the user's.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::CrcWriter;

use super::format::Container;

/// Names the WAV chunk or FLAC application block that holds the checksum. Players skip it.
pub(super) const ID: [u8; 4] = *b"lfsy";
/// The bytes of the checksum.
pub(super) const LENGTH: usize = 4;
/// In FLAC it follows the signature, the stream info, and its own block's header and id.
const FLAC_OFFSET: u64 = 4 + 38 + 4 + 4;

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

    /// Seals a finished file. A FLAC file must have been written with room for it.
    pub fn apply(&self, file: &mut File) -> io::Result<()> {
        if self.container == Container::Wav {
            file.seek(SeekFrom::End(0))?;
            file.write_all([ID, (LENGTH as u32).to_le_bytes(), [0; LENGTH]].as_flattened())?;
            // The RIFF header counts the bytes that follow its own eight.
            let size = u32::try_from(file.stream_position()? - 8).map_err(io::Error::other)?;
            file.seek(SeekFrom::Start(4))?;
            file.write_all(&size.to_le_bytes())?;
        }
        let (_, due) = self.checksums(file)?;
        let offset = self.offset(file)?;
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(&due)
    }

    /// Whether the file at `path` was sealed with this, and has not changed since.
    pub fn is_on(&self, path: &Path) -> bool {
        let checksums = File::open(path).and_then(|mut file| self.checksums(&mut file));
        checksums.is_ok_and(|(held, due)| held == due)
    }

    fn offset(&self, file: &File) -> io::Result<u64> {
        Ok(match self.container {
            Container::Wav => file.metadata()?.len().saturating_sub(LENGTH as u64),
            Container::Flac => FLAC_OFFSET,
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
