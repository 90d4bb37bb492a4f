//! The keys of the panel of settings, and its field for typing.

use super::actions::browse;
use super::{Effect, Handler, Keycap, Keystroke};
use crate::piece::{Key, Kind, Value};
use crate::protocol::Command;
use crate::view::{Page, Panel, Side};

/// Bytes that can be typed or pasted for one value.
const MOST_TYPED: usize = 4096;
/// Notches that an arrow moves with Shift.
const COARSE: i32 = 10;

impl Handler<'_> {
    /// Tells whether the panel has taken a keystroke.
    pub(super) fn panel_key(&mut self, keystroke: Keystroke) -> bool {
        let view = &self.state.view;
        let is_open = view.side == Side::Settings && !view.help;
        let Some(key) = view.selected_key(&self.snapshot.piece).filter(|_| is_open) else {
            return false;
        };
        if view.panel.typed.is_some() {
            return self.field_key(key, keystroke);
        }
        let notches = if keystroke.shift { COARSE } else { 1 };
        match keystroke.keycap {
            _ if keystroke.control => return false,
            Keycap::Up => self.move_line(key, -1),
            Keycap::Down => self.move_line(key, 1),
            Keycap::Left => self.nudge(key, -notches),
            Keycap::Right => self.nudge(key, notches),
            Keycap::Enter if !keystroke.repeated => self.open_value(key),
            Keycap::Enter => {}
            _ => return false,
        }
        true
    }

    fn field_key(&mut self, key: Key, keystroke: Keystroke) -> bool {
        let typed = &mut self.state.view.panel.typed;
        match keystroke.keycap {
            _ if keystroke.to_string() == "ctrl+v" => self.effects.push(Effect::Paste),
            _ if keystroke.control => return false,
            Keycap::Char(letter) => drop(self.type_text(&letter.to_string())),
            Keycap::Backspace => drop(typed.as_mut().and_then(String::pop)),
            // As in a shell, the right arrow takes up the suggestion, which is the old value.
            Keycap::Right if typed.as_deref() == Some("") => {
                self.type_text(&key.param().show(&self.snapshot.piece.get(key)));
            }
            Keycap::Escape => *typed = None,
            Keycap::Enter if !keystroke.repeated => {
                if let Some(text) = typed.take().filter(|text| !text.is_empty()) {
                    self.ask(Command::Set(key, Value::Text(text.trim().to_owned())));
                }
            }
            _ => {}
        }
        true
    }

    /// Adds to the value being typed, and tells whether there is one.
    pub(super) fn type_text(&mut self, text: &str) -> bool {
        let view = &mut self.state.view;
        let in_menu = view.menu.as_mut().map(|menu| {
            (menu.line, menu.scroll) = (0, 0);
            &mut menu.typed
        });
        let Some(typed) = in_menu.or(view.panel.typed.as_mut()) else { return false };
        if typed.len() + text.len() <= MOST_TYPED {
            typed.extend(text.chars().filter(|letter| !letter.is_control() || *letter == '\n'));
        } else {
            self.warn(format!("a typed value holds at most {MOST_TYPED} bytes"));
        }
        true
    }

    /// Flips a switch, lists a choice, or opens any other value for typing.
    pub(super) fn open_value(&mut self, key: Key) {
        match (key.param().kind, Self::topic_of(key)) {
            (Kind::Toggle, _) => self.ask(Command::Toggle(key)),
            (_, Some(topic)) => self.open_menu(topic),
            _ => self.state.view.panel.typed = Some(String::new()),
        }
    }

    pub(super) fn nudge(&mut self, key: Key, notches: i32) {
        match key.param().kind {
            Kind::Text => self.say(format!("`{key}` is typed: press enter")),
            // A hundredth of the tempo's whole range is far too large a step.
            _ if key == Key::BPM => self.change_tempo(notches),
            _ => self.request(Command::Nudge(key, notches)),
        }
    }

    /// Selects a parameter of the page that is shown.
    pub(super) fn select_line(&mut self, key: Key) {
        let line = Page::of(key).keys(&self.snapshot.piece).iter().position(|other| *other == key);
        self.state.view.panel.line = line.unwrap_or_default();
    }

    fn move_line(&mut self, from: Key, lines: i32) {
        let length = Page::of(from).keys(&self.snapshot.piece).len();
        let line = browse(self.state.view.panel.line, lines, length);
        self.state.view.panel.line = line;
        self.scroll_to(line);
    }

    pub(super) fn browse_pages(&mut self, pages: i32) {
        let view = &mut self.state.view;
        if view.side == Side::Settings {
            let page = browse(view.panel.page, pages, view.pages(&self.snapshot.piece).len());
            (view.panel, view.scroll) = (Panel { page, ..Panel::default() }, 0);
        } else if !view.settings.stage {
            self.show_side(Side::Settings);
        }
    }
}
