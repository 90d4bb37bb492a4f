//! Unpacks gzip, once it is known to be within the limit.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;

use super::{MAX_BYTES, PatternError};

/// Gives anything that is not gzip back as it is.
pub fn unpacked(bytes: &[u8]) -> Result<Cow<'_, [u8]>, PatternError> {
    if !bytes.starts_with(&[0x1F, 0x8B]) {
        return Ok(Cow::Borrowed(bytes));
    }
    let damaged = |cause: io::Error| PatternError::Gzip(cause.to_string());
    // The length in the trailer may lie, so a first pass measures, keeping nothing.
    let mut measured = MultiGzDecoder::new(bytes).take(MAX_BYTES + 1);
    let length = io::copy(&mut measured, &mut io::sink()).map_err(damaged)?;
    if length > MAX_BYTES {
        return Err(PatternError::TooManyBytes);
    }
    let mut unpacked = Vec::with_capacity(length as usize);
    MultiGzDecoder::new(bytes).read_to_end(&mut unpacked).map_err(damaged)?;
    Ok(Cow::Owned(unpacked))
}
