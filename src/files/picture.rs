//! The window's view as a PNG file, drawn with no display.

use std::io;
use std::path::Path;

use tiny_skia::{IntSize, Pixmap};

use super::{Draft, FileError};
use crate::protocol::{Snapshot, Status};
use crate::view::{LONGEST_SIDE, Painter, ViewState, WindowSettings, compose};

/// Draws a snapshot as the window would.
pub fn write(path: &Path, snapshot: &Snapshot, settings: &WindowSettings) -> Result<(), FileError> {
    let (width, height) =
        settings.size.map_or_else(|| settings.first_size(), |size| (size.width, size.height));
    let Some(size) = IntSize::from_wh(width, height).filter(|_| width.max(height) <= LONGEST_SIDE)
    else {
        let problem =
            format!("a picture's sides are 1 to {LONGEST_SIDE} pixels, not {width}x{height}");
        return Err(FileError::invalid(path, problem));
    };
    let mut painter = Painter::default();
    painter.paint(&compose(
        snapshot,
        &Status::default(),
        &ViewState::new(*settings),
        (width, height),
    ));
    let bytes = painter.pixels().iter().flat_map(|pixel| (pixel << 8 | 0xff).to_be_bytes());
    let png = Pixmap::from_vec(bytes.collect(), size).and_then(|picture| picture.encode_png().ok());
    let png =
        png.ok_or_else(|| FileError::write(path, io::Error::other("it cannot be encoded")))?;
    Draft::write(path, &png)
}
