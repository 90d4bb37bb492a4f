//! The window's loop. It only reads snapshots and sends requests, so nothing that happens to it
//! can touch the timing of the music.

use std::time::Instant;

use super::Ends;
use super::side_thread::keep_running;
use crate::control::Editor;
use crate::control::window::{Effect, Input};
use crate::devices::clipboard::Clipboard;
pub use crate::devices::window::WindowError;
use crate::devices::window::{Window, density, guarded};
use crate::view::{SCALES, WindowSettings};

/// Whether a window is likely to open.
pub fn display_available() -> bool {
    let is_named = std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty());
    is_named || cfg!(any(windows, target_os = "macos"))
}

/// Shows the window until it is closed or the instrument quits. Call it on the main thread.
/// After an error the music can go on without it.
pub fn run(ends: &Ends, settings: &WindowSettings) -> Result<(), WindowError> {
    if !display_available() {
        return Err(WindowError::Unavailable("there is no display".to_owned()));
    }
    let (ends, settings) = (ends.clone(), for_this_screen(*settings));
    guarded(move || {
        let show = || WindowLoop::open(ends.clone(), settings)?.run();
        keep_running("window", &ends.notices, show)
            .unwrap_or_else(|| Err(WindowError::Unavailable("the window stays closed".to_owned())))
    })
}

fn for_this_screen(settings: WindowSettings) -> WindowSettings {
    WindowSettings { scale: (settings.scale * density()).clamp(SCALES.0, SCALES.1), ..settings }
}

struct WindowLoop {
    ends: Ends,
    window: Window,
    editor: Editor,
    clipboard: Clipboard,
    opened: Instant,
}

impl WindowLoop {
    fn open(ends: Ends, settings: WindowSettings) -> Result<Self, WindowError> {
        let editor = Editor::new(settings, &ends.state.snapshot(), &ends.state.status());
        let mut window = Window::open(editor.title(), settings.first_size(), settings.stage)?;
        if settings.left.is_some() || settings.top.is_some() {
            window.place(settings.left.unwrap_or(0), settings.top.unwrap_or(0));
        }
        Ok(Self { ends, window, editor, clipboard: Clipboard::default(), opened: Instant::now() })
    }

    fn run(mut self) -> Result<(), WindowError> {
        while !self.ends.state.is_quitting() {
            let due = self.opened + self.editor.next_frame_due();
            let happened = self.window.wait(due.saturating_duration_since(Instant::now()));
            happened.inputs.into_iter().for_each(|input| self.take(input));
            if happened.closed {
                break;
            }
            if happened.uncovered {
                self.editor.uncover();
            }
            if Instant::now() >= due {
                self.draw()?;
            }
        }
        Ok(())
    }

    fn take(&mut self, input: Input) {
        for effect in self.editor.handle(input, &self.ends.state.snapshot(), self.opened.elapsed())
        {
            match effect {
                Effect::Ask(request) => self.ends.requests.send(request),
                Effect::Say(text) => self.ends.notices.say(text),
                Effect::Warn(text) => self.ends.notices.warn(text),
                Effect::Copy(text) => match self.clipboard.write(&text) {
                    Ok(()) => self.ends.notices.say("copied"),
                    Err(error) => self.ends.notices.warn(error),
                },
                Effect::Paste => match self.clipboard.read() {
                    Ok(text) => self.take(Input::Pasted(text)),
                    Err(error) => self.ends.notices.warn(error),
                },
            }
        }
    }

    fn draw(&mut self) -> Result<(), WindowError> {
        let (snapshot, status) = (self.ends.state.snapshot(), self.ends.state.status());
        self.ends
            .notices
            .take_window_settings()
            .into_iter()
            .for_each(|it| self.editor.set_settings(for_this_screen(it)));
        let frame =
            self.editor.frame(&snapshot, &status, self.window.size(), self.opened.elapsed());
        if let Some(title) = frame.title {
            self.window.set_title(title);
        }
        self.window.show_pointer(frame.shows_pointer);
        if !frame.changes.is_empty() {
            self.window.show(frame.picture, &frame.changes)?;
        }
        // This can make Windows draw the last picture shown, which must not have been freed.
        if let Some(is_full) = frame.full_screen {
            self.window.set_full_screen(is_full);
        }
        Ok(())
    }
}
