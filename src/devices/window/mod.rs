//! The window itself: pixels out, keys and mouse in.

mod keyboard;
#[cfg(target_os = "macos")]
mod macos;
mod polled;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

use std::time::Duration;

use keyboard::Keyboard;
use minifb::{MouseMode, ScaleMode, WindowOptions};
use polled::PolledMouse;
#[cfg(windows)]
pub use windows::density;
#[cfg(target_os = "linux")]
pub use x11::guarded;

use crate::control::window::{Button, Input};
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

/// What the scale must be multiplied by. macOS enlarges by itself, and X11 does not tell.
#[cfg(not(windows))]
pub fn density() -> f32 {
    1.0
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
    #[cfg(target_os = "macos")]
    cocoa: macos::Cocoa,
    #[cfg(windows)]
    full_screen: windows::FullScreen,
    window: minifb::Window,
    keyboard: Keyboard,
    mouse: PolledMouse,
    /// What the left button stood for when it last went down.
    left_button: Button,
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
            // Only this drops the title bar there. On X11 it would also fix the size.
            none: borderless && cfg!(windows),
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
            #[cfg(target_os = "macos")]
            cocoa: macos::Cocoa::new(&window).ok_or(WindowError::Lost)?,
            #[cfg(windows)]
            full_screen: windows::FullScreen::default(),
            window,
            keyboard,
            mouse: PolledMouse::default(),
            left_button: Button::Left,
            happened: Happened::default(),
            shows_pointer: true,
        })
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        #[cfg(target_os = "macos")]
        let (width, height) = self.cocoa.size();
        #[cfg(not(target_os = "macos"))]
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

    /// Fills the screen or stops doing so.
    pub fn set_full_screen(&mut self, _is_full: bool) {
        #[cfg(target_os = "linux")]
        if let Some(x11) = &self.x11 {
            x11.set_full_screen(_is_full);
        }
        #[cfg(target_os = "macos")]
        self.cocoa.set_full_screen(_is_full);
        #[cfg(windows)]
        self.full_screen.set(&self.window, _is_full);
    }

    /// Shows a picture, which differs from the last one only in some areas.
    pub fn show(&mut self, painter: &Painter, _changes: &[Pixels]) -> Result<(), WindowError> {
        #[cfg(target_os = "linux")]
        if self.x11.as_ref().is_some_and(|x11| x11.show(painter, _changes)) {
            return Ok(());
        }
        let (width, height) = painter.size();
        let (width, height) = (width as usize, height as usize);
        let shown = self.update(|it| it.update_with_buffer(painter.pixels(), width, height));
        shown.map_err(|_| WindowError::Lost)
    }

    /// Waits no longer than `longest`, and gives what has happened, which may be nothing.
    pub fn wait(&mut self, longest: Duration) -> Happened {
        if self.happened.inputs.is_empty() {
            self.pause(longest);
        }
        if !self.happened.closed {
            self.update(minifb::Window::update);
        }
        let holds_alt = self.keyboard.holds_alt();
        alt_as_middle(&mut self.happened.inputs, holds_alt, &mut self.left_button);
        std::mem::take(&mut self.happened)
    }

    fn pause(&mut self, longest: Duration) {
        #[cfg(target_os = "linux")]
        if let Some(x11) = &self.x11 {
            return x11.wait(longest, &mut self.happened);
        }
        let is_under_pointer = self.window.get_unscaled_mouse_pos(MouseMode::Discard).is_some();
        let is_watched = is_under_pointer && self.has_focus();
        std::thread::sleep(longest.min(if is_watched { POLL } else { IDLE_POLL }));
    }

    fn has_focus(&mut self) -> bool {
        #[cfg(target_os = "macos")]
        return self.cocoa.has_focus();
        #[cfg(not(target_os = "macos"))]
        self.window.is_active()
    }

    /// Runs one of minifb's updates, and takes what it brought.
    fn update<T>(&mut self, update: impl FnOnce(&mut minifb::Window) -> T) -> T {
        // minifb draws outside any pool, so what each frame leaves would never be freed.
        #[cfg(target_os = "macos")]
        let result = objc2::rc::autoreleasepool(|_| update(&mut self.window));
        #[cfg(not(target_os = "macos"))]
        let result = update(&mut self.window);
        self.collect();
        result
    }

    fn collect(&mut self) {
        self.happened.closed |= !self.window.is_open() || self.keyboard.asks_to_close();
        self.happened.inputs.extend(self.keyboard.take().into_iter().map(Input::Key));
        let has_focus = self.has_focus();
        self.keyboard.set_focus(has_focus);
        #[cfg(target_os = "linux")]
        if self.x11.is_some() {
            return;
        }
        #[cfg(target_os = "macos")]
        let pointer = {
            self.happened.closed |= self.cocoa.is_asked_to_quit();
            Some(self.cocoa.pointer())
        };
        #[cfg(not(target_os = "macos"))]
        let pointer = self.window.get_unscaled_mouse_pos(MouseMode::Pass);
        self.mouse.read(&self.window, pointer, &mut self.happened.inputs);
    }
}

/// With Alt, the left button stands for the middle one until it is let go. Touchpads have no
/// middle button, and on macOS minifb reports none.
fn alt_as_middle(inputs: &mut [Input], holds_alt: bool, left: &mut Button) {
    for input in inputs {
        if *input == Input::Press(Button::Left) {
            *left = if holds_alt { Button::Middle } else { Button::Left };
        }
        if let Input::Press(button @ Button::Left) | Input::Release(button @ Button::Left) = input {
            *button = *left;
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_that_starts_with_alt_pans_until_its_end() {
        let mut left = Button::Left;
        let mut take = |input, holds_alt| {
            let mut inputs = [input];
            alt_as_middle(&mut inputs, holds_alt, &mut left);
            inputs
        };
        assert_eq!(take(Input::Press(Button::Left), true), [Input::Press(Button::Middle)]);
        assert_eq!(take(Input::Release(Button::Left), false), [Input::Release(Button::Middle)]);
        assert_eq!(take(Input::Press(Button::Left), false), [Input::Press(Button::Left)]);
        assert_eq!(take(Input::Release(Button::Left), true), [Input::Release(Button::Left)]);
    }
}
