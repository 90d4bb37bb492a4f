//! Data that only the program reads, as one line of text in a preset.

use std::fmt;
use std::io::{BufReader, BufWriter, Read, Write};
use std::str::FromStr;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::text_settings;
use crate::text::Invalid;

/// Bytes of JSON, which bound the memory that a small file can claim.
const MOST_BYTES: u64 = 64 << 20;

text_settings!(Packed);

/// JSON, compressed with zlib and written in base64. Its checksum has been verified.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Packed(Arc<[u8]>);

impl Packed {
    /// `None` if it would be too large to read again.
    pub fn new(data: &impl Serialize) -> Option<Self> {
        let mut out = BufWriter::new(ZlibEncoder::new(Vec::new(), Compression::default()));
        serde_json::to_writer(&mut out, data).ok()?;
        out.flush().ok()?;
        let encoder = out.into_inner().ok().filter(|it| it.total_in() <= MOST_BYTES)?;
        Some(Self(encoder.finish().ok()?.into()))
    }

    /// `None` if it holds data of another kind.
    pub fn unpack<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_reader(BufReader::new(ZlibDecoder::new(&*self.0))).ok()
    }
}

impl FromStr for Packed {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let is_whole = |bytes: &Vec<u8>| {
            let mut json = ZlibDecoder::new(&bytes[..]).take(MOST_BYTES + 1);
            std::io::copy(&mut json, &mut std::io::sink())
                .is_ok_and(|it| (1..=MOST_BYTES).contains(&it))
        };
        let bytes = BASE64_STANDARD.decode(String::from_iter(text.split_whitespace()));
        bytes.ok().filter(is_whole).map(|bytes| Self(bytes.into())).ok_or_else(|| {
            Invalid::because("this is damaged; without it the piece opens from `resume.cells`")
        })
    }
}

impl fmt::Display for Packed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&BASE64_STANDARD.encode(&self.0))
    }
}
