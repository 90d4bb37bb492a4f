//! The computer's keys and mouse: input in, requests out.

mod actions;
mod input;
mod mouse;
mod panel;

pub use input::{Button, Input, Keycap, Keystroke};
use mouse::Drag;

use crate::life::Size;
use crate::protocol::{Request, Snapshot, Status};
use crate::view::{Drawing, Side, ViewState, WindowAction, WindowSettings};

/// What an input calls for, beyond a change in the view.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    Ask(Request),
    /// Put this text on the clipboard.
    Copy(String),
    /// Read the clipboard, and answer with [`Input::Pasted`].
    Paste,
    Say(String),
    Warn(String),
}

/// Turns keys and the mouse into requests and changes of view.
#[derive(Debug, Default)]
pub struct WindowInput {
    view: ViewState,
    /// The pointer's last pixel, which a drag needs even outside the window.
    pixel: (f32, f32),
    drag: Option<Drag>,
    /// The tempo last asked for. The snapshot lags behind quick presses.
    asked_tempo: Option<actions::AskedTempo>,
    /// Whether MIDI learn waits for a control to move.
    is_learning: bool,
}

/// The handling of one input, against what the player saw when they gave it.
struct Handler<'a> {
    state: &'a mut WindowInput,
    snapshot: &'a Snapshot,
    drawing: &'a Drawing,
    effects: Vec<Effect>,
}

impl WindowInput {
    pub fn new(settings: WindowSettings) -> Self {
        Self { view: ViewState::new(settings), ..Self::default() }
    }

    pub fn view(&self) -> &ViewState {
        &self.view
    }

    /// Drops a selected track, page or cell that the piece no longer has.
    pub fn follow(&mut self, snapshot: &Snapshot, status: &Status) {
        self.is_learning = status.learning.is_some();
        let (view, Size { width, height }) = (&mut self.view, snapshot.board.size());
        view.track = view.track.min(snapshot.tracks.len().saturating_sub(1));
        view.cursor = view.cursor.filter(|(x, y)| *x < width && *y < height);
        if view.side == Side::Settings && view.selected_key(&snapshot.piece).is_none() {
            view.panel = Default::default();
        }
    }

    /// `drawing` is the picture that the player was looking at.
    pub fn handle(&mut self, input: Input, snapshot: &Snapshot, drawing: &Drawing) -> Vec<Effect> {
        let mut handler = Handler { state: self, snapshot, drawing, effects: Vec::new() };
        match input {
            Input::Key(keystroke) => handler.key(keystroke),
            Input::Move(x, y) => handler.move_pointer((x, y)),
            Input::Leave => handler.leave(),
            Input::Press(button) => handler.press(button),
            Input::Release(button) => handler.release(button),
            Input::Wheel(notches) => handler.wheel(notches),
            Input::Pasted(text) => handler.pasted(&text),
        }
        handler.effects
    }
}

impl Handler<'_> {
    fn ask(&mut self, request: impl Into<Request>) {
        self.effects.push(Effect::Ask(request.into()));
    }

    fn say(&mut self, text: impl ToString) {
        self.effects.push(Effect::Say(text.to_string()));
    }

    fn warn(&mut self, text: impl ToString) {
        self.effects.push(Effect::Warn(text.to_string()));
    }

    fn key(&mut self, keystroke: Keystroke) {
        if self.panel_key(keystroke) {
            return;
        }
        let action = WindowAction::of_key(&keystroke.to_string());
        if let Some(action) =
            action.filter(|action| !keystroke.repeated || actions::repeats(action))
        {
            self.act(action);
        }
    }
}
