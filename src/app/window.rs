//! The window's loop. It only reads snapshots and sends requests, so nothing that happens to it
//! can touch the timing of the music.

use std::time::{Duration, Instant};

use super::Ends;
use crate::control::desk::{Desk, Effect, Input};
use crate::devices::clipboard::Clipboard;
pub use crate::devices::window::WindowError;
use crate::devices::window::{Window, guarded};
use crate::text::printable;
use crate::view::{Drawing, Painter, Pixels, WindowSettings, compose};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// The time between looks at a picture that has stood still for [`SETTLED`].
const IDLE_FRAME: Duration = Duration::from_millis(100);
const SETTLED: Duration = Duration::from_secs(1);
/// On stage, the pointer is hidden once it has rested this long.
const POINTER_REST: Duration = Duration::from_secs(2);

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
    let (ends, settings) = (ends.clone(), *settings);
    guarded(move || Showing::open(ends, settings)?.run())
}

struct Showing {
    ends: Ends,
    window: Window,
    desk: Desk,
    clipboard: Clipboard,
    painter: Painter,
    /// What is on the screen.
    drawing: Drawing,
    title: String,
    is_on_stage: bool,
    last_input: Instant,
}

impl Showing {
    fn open(ends: Ends, settings: WindowSettings) -> Result<Self, WindowError> {
        let title = title(&ends);
        let mut window = Window::open(&title, settings.first_size(), settings.stage)?;
        if settings.left.is_some() || settings.top.is_some() {
            window.place(settings.left.unwrap_or(0), settings.top.unwrap_or(0));
        }
        let desk = Desk::new(settings);
        Ok(Self {
            drawing: compose(
                &ends.state.snapshot(),
                &ends.state.status(),
                desk.view(),
                window.size(),
            ),
            ends,
            window,
            desk,
            clipboard: Clipboard::default(),
            painter: Painter::default(),
            title,
            // A stage that is given a size keeps it, where any other fills the screen.
            is_on_stage: settings.stage && settings.size.is_some(),
            last_input: Instant::now(),
        })
    }

    fn run(mut self) -> Result<(), WindowError> {
        let (mut last_frame, mut last_change) = (Instant::now(), Instant::now());
        let mut is_uncovered = true;
        while !self.ends.state.is_quitting() {
            let is_idle = last_change.max(self.last_input).elapsed() > SETTLED;
            let due = last_frame + if is_idle { IDLE_FRAME } else { FRAME };
            let happened = self.window.wait(due.saturating_duration_since(Instant::now()));
            happened.inputs.into_iter().for_each(|input| self.take(input));
            is_uncovered |= happened.uncovered;
            if happened.closed {
                break;
            }
            let now = Instant::now();
            if now < due {
                continue;
            }
            // Counting from when it was due keeps the rate; frames that were missed are dropped.
            last_frame = if now - due < FRAME { due } else { now };
            let mut changes = self.draw();
            if !changes.is_empty() || self.ends.state.snapshot().playing {
                last_change = now;
            }
            if std::mem::take(&mut is_uncovered) {
                changes = vec![self.painter.bounds()];
            }
            if !changes.is_empty() {
                self.window.show(&self.painter, &changes)?;
            }
        }
        Ok(())
    }

    fn take(&mut self, input: Input) {
        self.last_input = Instant::now();
        for effect in self.desk.handle(input, &self.ends.state.snapshot(), &self.drawing) {
            match effect {
                Effect::Ask(request) => self.ends.requests.send(request),
                Effect::Say(text) => self.ends.notices.say(text),
                Effect::Warn(text) => self.ends.notices.warn(text),
                Effect::Copy(text) => match self.clipboard.write(&text) {
                    Ok(()) => self.ends.notices.say("copied the board as RLE"),
                    Err(error) => self.ends.notices.warn(error),
                },
                Effect::Paste => match self.clipboard.read() {
                    Ok(text) => self.take(Input::Pasted(text)),
                    Err(error) => self.ends.notices.warn(error),
                },
            }
        }
    }

    /// Gives the areas of the picture that have changed.
    fn draw(&mut self) -> Vec<Pixels> {
        let (snapshot, title) = (self.ends.state.snapshot(), title(&self.ends));
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let is_on_stage = self.desk.view().settings.stage;
        if std::mem::replace(&mut self.is_on_stage, is_on_stage) != is_on_stage {
            self.window.set_full_screen(is_on_stage);
        }
        let is_resting = is_on_stage && self.last_input.elapsed() > POINTER_REST;
        self.window.show_pointer(!is_resting);
        if is_resting {
            self.desk.handle(Input::Leave, &snapshot, &self.drawing);
        }
        let status = self.ends.state.status();
        self.desk.follow(&snapshot, &status);
        self.drawing = compose(&snapshot, &status, self.desk.view(), self.window.size());
        self.painter.paint(&self.drawing)
    }
}

fn title(ends: &Ends) -> String {
    format!("{} - lifesynth", printable(ends.state.snapshot().piece.name()))
}
