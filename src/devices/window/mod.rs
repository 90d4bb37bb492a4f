//! The window itself: pixels out, keys and mouse in.

mod keyboard;
mod polled;
#[cfg(target_os = "linux")]
mod x11;

use std::time::Duration;

use keyboard::Keyboard;
use minifb::{MouseMode, ScaleMode, WindowOptions};
use polled::PolledMouse;
#[cfg(target_os = "linux")]
pub use x11::guarded;

use crate::control::window::Input;
use crate::view::{Painter, Pixels};

/// Time between looks at a polled mouse that is over the window. A click lasts far longer.
const POLL: Duration = Duration::from_millis(2);
/// The same while it is elsewhere, when only keys can come.
const IDLE_POLL: Duration = Duration::from_millis(16);

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error("{0}")]
    Unavailable(String),
    #[error("the display was lost")]
    Lost,
}

/// Runs the window's work on this thread, which macOS requires to be the main one.
#[cfg(not(target_os = "linux"))]
pub fn guarded(
    work: impl FnOnce() -> Result<(), WindowError> + Send + 'static,
) -> Result<(), WindowError> {
    work()
}

/// What has happened to the window since it was last asked.
#[derive(Debug, Default)]
pub struct Happened {
    pub inputs: Vec<Input>,
    /// Part of it has been exposed and must be drawn again.
    pub uncovered: bool,
    pub closed: bool,
}

/// Open and use it inside [`guarded`].
pub struct Window {
    #[cfg(target_os = "linux")]
    x11: Option<x11::Connection>,
    window: minifb::Window,
    keyboard: Keyboard,
    mouse: PolledMouse,
    happened: Happened,
    shows_pointer: bool,
}

impl Window {
    pub fn open(
        title: &str,
        (width, height): (u32, u32),
        borderless: bool,
    ) -> Result<Self, WindowError> {
        let options = WindowOptions {
            borderless,
            title: !borderless,
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            ..WindowOptions::default()
        };
        let mut window = minifb::Window::new(title, width as usize, height as usize, options)
            .map_err(|error| WindowError::Unavailable(reason(error)))?;
        let keyboard = Keyboard::default();
        window.set_input_callback(Box::new(keyboard.clone()));
        // The caller sets the frame rate.
        window.set_target_fps(0);
        Ok(Self {
            #[cfg(target_os = "linux")]
            x11: x11::Connection::new(&window),
            window,
            keyboard,
            mouse: PolledMouse::default(),
            happened: Happened::default(),
            shows_pointer: true,
        })
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        let (width, height) = self.window.get_size();
        (width as u32, height as u32)
    }

    /// Moves its top left corner to a pixel of the desktop.
    pub fn place(&mut self, left: i32, top: i32) {
        self.window.set_position(left as isize, top as isize);
    }

    pub fn set_title(&mut self, title: &str) {
        self.window.set_title(title);
    }

    pub fn show_pointer(&mut self, is_shown: bool) {
        if std::mem::replace(&mut self.shows_pointer, is_shown) != is_shown {
            self.window.set_cursor_visibility(is_shown);
        }
    }

    /// Fills the screen or stops doing so, on X11. Elsewhere the window keeps its size.
    pub fn set_full_screen(&mut self, _is_full: bool) {
        #[cfg(target_os = "linux")]
        if let Some(x11) = &self.x11 {
            x11.set_full_screen(_is_full);
        }
    }

    /// Shows a picture, which differs from the last one only in some areas.
    pub fn show(&mut self, painter: &Painter, _changes: &[Pixels]) -> Result<(), WindowError> {
        #[cfg(target_os = "linux")]
        if self.x11.as_ref().is_some_and(|x11| x11.show(painter, _changes)) {
            return Ok(());
        }
        let (width, height) = painter.size();
        let shown =
            self.window.update_with_buffer(painter.pixels(), width as usize, height as usize);
        self.collect();
        shown.map_err(|_| WindowError::Lost)
    }

    /// Waits no longer than `longest`, and gives what has happened, which may be nothing.
    pub fn wait(&mut self, longest: Duration) -> Happened {
        if self.happened.inputs.is_empty() {
            self.pause(longest);
        }
        if !self.happened.closed {
            self.window.update();
            self.collect();
        }
        std::mem::take(&mut self.happened)
    }

    fn pause(&mut self, longest: Duration) {
        #[cfg(target_os = "linux")]
        if let Some(x11) = &self.x11 {
            return x11.wait(longest, &mut self.happened);
        }
        let is_under_pointer = self.window.get_unscaled_mouse_pos(MouseMode::Discard).is_some();
        let is_watched = is_under_pointer && self.window.is_active();
        std::thread::sleep(longest.min(if is_watched { POLL } else { IDLE_POLL }));
    }

    /// Takes what the last update brought.
    fn collect(&mut self) {
        self.happened.closed |= !self.window.is_open();
        self.happened.inputs.extend(self.keyboard.take().into_iter().map(Input::Key));
        self.keyboard.set_focus(self.window.is_active());
        #[cfg(target_os = "linux")]
        if self.x11.is_some() {
            return;
        }
        self.mouse.read(&self.window, &mut self.happened.inputs);
    }
}

fn reason(error: minifb::Error) -> String {
    match error {
        minifb::Error::WindowCreate(reason) if reason.contains("XOpenDisplay") => {
            "the display does not answer".to_owned()
        }
        minifb::Error::WindowCreate(reason) => format!("cannot open a window: {reason}"),
        other => other.to_string(),
    }
}
