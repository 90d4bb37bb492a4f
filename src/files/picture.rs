//! The window's view as a PNG file, drawn with no display.

use std::io;
use std::path::Path;

use tiny_skia::{IntSize, Pixmap};

use super::{Draft, FileError};
use crate::protocol::{Snapshot, Status};
use crate::view::{Painter, ViewState, WindowSettings, compose};

/// Draws a snapshot as the window would.
pub fn write(path: &Path, snapshot: &Snapshot, settings: &WindowSettings) -> Result<(), FileError> {
    let (width, height) = settings.first_size();
    let mut painter = Painter::default();
    painter.paint(&compose(
        snapshot,
        &Status::default(),
        &ViewState::new(*settings),
        (width, height),
    ));
    let bytes = painter.pixels().iter().flat_map(|pixel| (pixel << 8 | 0xff).to_be_bytes());
    let picture =
        IntSize::from_wh(width, height).and_then(|size| Pixmap::from_vec(bytes.collect(), size));
    let png = picture.and_then(|picture| picture.encode_png().ok());
    let png =
        png.ok_or_else(|| FileError::write(path, io::Error::other("it cannot be encoded")))?;
    Draft::write(path, &png)
}
