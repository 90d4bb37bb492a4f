//! All that a window does, apart from carrying pixels and events.

use std::time::Duration;

use super::window::{Effect, Input, WindowInput};
use crate::protocol::{Snapshot, Status};
use crate::text::printable;
use crate::view::{Drawing, Painter, Pixels, WindowSettings, compose};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// The time between frames once nothing has moved for [`SETTLED`].
const IDLE_FRAME: Duration = Duration::from_millis(100);
const SETTLED: Duration = Duration::from_secs(1);
/// On stage, the pointer is hidden once it has rested this long.
const POINTER_REST: Duration = Duration::from_secs(2);

/// Takes input and snapshots, and gives requests and frames. It reads no clock: each `now` is the
/// time since it was made.
pub struct Editor {
    input: WindowInput,
    painter: Painter,
    /// What is on the screen, and so what a click is aimed at.
    drawing: Drawing,
    title: String,
    is_on_stage: bool,
    is_uncovered: bool,
    last_input: Duration,
    /// When there was last input, a change in the picture, or music playing.
    last_activity: Duration,
    last_frame: Duration,
}

/// What a window should now show.
pub struct Frame<'a> {
    pub picture: &'a Painter,
    /// The areas of the picture that the window lacks; often none.
    pub changes: Vec<Pixels>,
    /// The title, if it has changed.
    pub title: Option<&'a str>,
    /// Whether to fill the screen, if that has changed.
    pub full_screen: Option<bool>,
    pub shows_pointer: bool,
}

impl Editor {
    /// For a window that opens at the [first size](WindowSettings::first_size) of `settings`.
    pub fn new(settings: WindowSettings, snapshot: &Snapshot, status: &Status) -> Self {
        let input = WindowInput::new(settings);
        Self {
            drawing: compose(snapshot, status, input.view(), settings.first_size()),
            input,
            painter: Painter::default(),
            title: title(snapshot, status),
            // A stage that is given a size keeps it. Any other fills the screen at its first frame.
            is_on_stage: settings.stage && settings.size.is_some(),
            is_uncovered: false,
            last_input: Duration::ZERO,
            last_activity: Duration::ZERO,
            last_frame: Duration::ZERO,
        }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    /// Gives the requests, notices and uses of the clipboard that an input calls for.
    pub fn handle(&mut self, input: Input, snapshot: &Snapshot, now: Duration) -> Vec<Effect> {
        (self.last_input, self.last_activity) = (now, now);
        self.input.handle(input, snapshot, &self.drawing)
    }

    /// As the player has changed them since.
    #[cfg(feature = "unstable")]
    pub fn settings(&self) -> WindowSettings {
        self.input.view().settings
    }

    /// Whether keys go into a name or a value.
    #[cfg(feature = "unstable")]
    pub fn is_typing(&self) -> bool {
        self.input.view().menu.is_some() || self.input.view().panel.typed.is_some()
    }

    /// Takes the settings of a studio file that has been edited.
    pub fn set_settings(&mut self, settings: WindowSettings) {
        self.input.set_settings(settings);
    }

    /// Notes that the window has lost its pixels, so that the next frame gives them all.
    pub fn uncover(&mut self) {
        self.is_uncovered = true;
    }

    /// When the next frame is worth drawing.
    pub fn next_frame_due(&self) -> Duration {
        let is_idle = self.last_frame > self.last_activity + SETTLED;
        self.last_frame + if is_idle { IDLE_FRAME } else { FRAME }
    }

    /// Draws for a window that is `size` pixels wide and high.
    pub fn frame(
        &mut self,
        snapshot: &Snapshot,
        status: &Status,
        size: (u32, u32),
        now: Duration,
    ) -> Frame<'_> {
        // Counting from when it was due keeps the rate; frames that were missed are dropped.
        let due = self.next_frame_due();
        self.last_frame = if (due..due + FRAME).contains(&now) { due } else { now };

        let is_on_stage = self.input.view().settings.stage;
        let was_on_stage = std::mem::replace(&mut self.is_on_stage, is_on_stage);
        let is_resting = is_on_stage && now > self.last_input + POINTER_REST;
        if is_resting {
            self.input.handle(Input::Leave, snapshot, &self.drawing);
        }
        self.input.follow(snapshot, status);
        self.drawing = compose(snapshot, status, self.input.view(), size);
        let mut changes = self.painter.paint(&self.drawing);
        if !changes.is_empty() || snapshot.playing {
            self.last_activity = now;
        }
        if std::mem::take(&mut self.is_uncovered) {
            changes = vec![self.painter.bounds()];
        }
        let earlier_title = std::mem::replace(&mut self.title, title(snapshot, status));
        Frame {
            picture: &self.painter,
            changes,
            title: (self.title != earlier_title).then_some(&self.title),
            full_screen: (is_on_stage != was_on_stage).then_some(is_on_stage),
            shows_pointer: !is_resting,
        }
    }
}

fn title(snapshot: &Snapshot, status: &Status) -> String {
    let mark = if status.is_unsaved(snapshot) { "*" } else { "" };
    format!("{}{mark} - lifesynth", printable(snapshot.piece.name()))
}
