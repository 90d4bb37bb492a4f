//! Reads whole files, up to a limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::FileError;
use crate::text::decode;

/// Bytes in the megabyte of our limits.
pub const MEGABYTE: u64 = 1 << 20;

/// Reads `source` to its end, and refuses it past `megabytes`. Errors call it `name`.
pub fn read_bytes(source: impl Read, name: &Path, megabytes: u64) -> Result<Vec<u8>, FileError> {
    super::Sources::note(name);
    let limit = megabytes * MEGABYTE;
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| FileError::read(name, cause))?;
    if bytes.len() as u64 > limit {
        return Err(FileError::TooLarge { path: name.to_owned(), megabytes });
    }
    Ok(bytes)
}

/// Reads a preset, studio or tuning: text of at most 1 MB in any usual encoding.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let file = File::open(path).map_err(|cause| FileError::read(path, cause))?;
    Ok(decode(&read_bytes(file, path, 1)?))
}

/// On Windows, merely asking after `\\host\share` or `\??\UNC\host` logs in to that host.
pub fn is_network_path(text: &str) -> bool {
    matches!(text.as_bytes(), [b'/' | b'\\', b'/' | b'\\' | b'?', ..])
}
