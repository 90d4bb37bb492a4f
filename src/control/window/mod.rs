//! The computer's keys and mouse: input in, requests out.

mod actions;
mod input;
mod menu;
mod mouse;
mod panel;

pub use input::{Button, Input, Keycap, Keystroke};
use mouse::Drag;

use crate::life::Size;
use crate::piece::Piece;
use crate::protocol::{Request, Snapshot, Status};
use crate::view::{Drawing, Page, Panel, Point, Side, ViewState, WindowAction, WindowSettings};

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
    /// As the player last saw it.
    status: Status,
    /// The page of a track or other item that has been asked for, to turn to once it is there.
    awaited: Option<Page>,
}

/// The handling of one input, against what the player saw when they gave it.
struct Handler<'a> {
    state: &'a mut WindowInput,
    snapshot: &'a Snapshot,
    drawing: &'a Drawing,
    effects: Vec<Effect>,
    /// Where a menu would open, if a click is being handled.
    anchor: Option<Point>,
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
        let mut newest = status.studio.fields.iter().rev().filter_map(|field| field.key.item);
        let is_new =
            |item: &_| self.status.studio.fields.iter().all(|it| it.key.item != Some(*item));
        if matches!(self.view.side, Side::Devices(_)) && status.studio != self.status.studio {
            self.view.open_item = newest.find(is_new).or(self.view.open_item);
        }
        self.status = status.clone();
        match self.awaited.take_if(|page| page.item < snapshot.piece.count(page.section)) {
            Some(page) if page.section.list() == Some("track") => self.view.track = page.item,
            Some(page) => self.show_page(page, &snapshot.piece),
            None => {}
        }
        let (view, Size { width, height }) = (&mut self.view, snapshot.board.size());
        view.track = view.track.min(snapshot.tracks.len().saturating_sub(1));
        view.cursor = view.cursor.filter(|(x, y)| *x < width && *y < height);
        if view.side == Side::Settings && view.selected_key(&snapshot.piece).is_none() {
            let page = view.panel.page.min(view.pages(&snapshot.piece).len().saturating_sub(1));
            view.panel = Panel { page, ..Panel::default() };
        }
    }

    fn show_page(&mut self, wanted: Page, piece: &Piece) {
        let view = &mut self.view;
        let page = view.pages(piece).iter().position(|page| *page == wanted).unwrap_or_default();
        (view.panel, view.scroll) = (Panel { page, ..Panel::default() }, 0);
    }

    /// Takes the settings of a studio file that has been edited.
    pub fn set_settings(&mut self, settings: WindowSettings) {
        self.view.settings = settings;
    }

    /// `drawing` is the picture that the player was looking at.
    pub fn handle(&mut self, input: Input, snapshot: &Snapshot, drawing: &Drawing) -> Vec<Effect> {
        let mut handler =
            Handler { state: self, snapshot, drawing, effects: Vec::new(), anchor: None };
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
        if self.menu_key(keystroke) || self.panel_key(keystroke) {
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
