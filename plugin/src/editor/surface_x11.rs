//! Puts pixels in a window on X11, through a connection of its own.
//!
//! softbuffer is not used here, since loading it swaps the process's handler of Xlib errors.

use baseview::{HandlerError, WindowContext};
use lifesynth::unstable::view::{Painter, Pixels};
use raw_window_handle::{HandleError, HasWindowHandle, RawWindowHandle};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, Gcontext, ImageFormat, Window};
use x11rb::rust_connection::RustConnection;

/// Pixels in one request, which every server takes.
const MOST_PIXELS: usize = 60_000;
/// The window may have an alpha channel.
const OPAQUE: u32 = 0xFF00_0000;

pub struct Surface {
    connection: RustConnection,
    window: Window,
    context: Gcontext,
    depth: u8,
}

impl Surface {
    pub fn new(window: &WindowContext) -> Result<Self, HandlerError> {
        let window = match window.window_handle()?.as_raw() {
            RawWindowHandle::Xlib(handle) => handle.window as Window,
            RawWindowHandle::Xcb(handle) => handle.window.get(),
            _ => Err(HandleError::NotSupported)?,
        };
        let (connection, _) = RustConnection::connect(None)?;
        let (depth, context) =
            (connection.get_geometry(window)?.reply()?.depth, connection.generate_id()?);
        connection.create_gc(context, window, &Default::default())?.check()?;
        Ok(Self { connection, window, context, depth })
    }

    pub fn show(&mut self, picture: &Painter, changes: &[Pixels]) -> Result<(), HandlerError> {
        let (Self { connection, window, context, depth }, whole) = (&*self, picture.bounds());
        for area in changes.iter().map(|area| area.within(whole)).filter(|area| !area.is_empty()) {
            let width = area.width() as usize;
            let row =
                |y: i32| &picture.pixels()[(y * whole.width() + area.left) as usize..][..width];
            let rows_at_once = MOST_PIXELS / width;
            for top in (area.top..area.bottom).step_by(rows_at_once) {
                let rows = top..area.bottom.min(top + rows_at_once as i32);
                let height = rows.len() as u16;
                let pixels: Vec<_> =
                    rows.flat_map(row).map(|pixel| (pixel | OPAQUE).to_le_bytes()).collect();
                let (format, x, y) = (ImageFormat::Z_PIXMAP, area.left as i16, top as i16);
                let (width, bytes) = (width as u16, pixels.as_flattened());
                // The host may destroy the window at any time.
                connection
                    .put_image(format, *window, *context, width, height, x, y, 0, *depth, bytes)?
                    .ignore_error();
            }
        }
        Ok(connection.flush()?)
    }
}
