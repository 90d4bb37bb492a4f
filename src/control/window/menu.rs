//! Opens menus, and takes their keys.

use super::actions::browse;
use super::{Effect, Handler, Keycap, Keystroke};
use crate::piece::{Arrangement, Key, Kind, MOST_TRACKS, Section};
use crate::protocol::{Request, StudioRequest};
use crate::view::{Entry, Menu, Page, Panel, Side, Topic, WindowAction};

/// Entries that Page Up and Page Down pass.
const PAGE: usize = 8;

impl Handler<'_> {
    fn entries(&self) -> Vec<Entry> {
        let (view, status) = (&self.state.view, &self.state.status);
        view.menu.as_ref().map_or_else(Vec::new, |it| it.entries(self.snapshot, status, view.track))
    }

    pub(super) fn open_menu(&mut self, topic: Topic) {
        match topic {
            Topic::Pieces | Topic::Sets | Topic::AddToSet => self.ask(Request::ListPieces),
            Topic::SendTrack(_) | Topic::AddDestination => self.list_ports(),
            Topic::Track(track) => self.state.view.track = track,
            _ => {}
        }
        let view = &mut self.state.view;
        (view.menu, view.help, view.settings.stage) =
            (Some(Menu::new(topic, self.anchor)), false, false);
        let line = self.entries().iter().position(|entry| entry.is_current).unwrap_or(0);
        if let Some(menu) = &mut self.state.view.menu {
            (menu.line, menu.scroll) = (line, line.saturating_sub(PAGE));
        }
    }

    pub(super) fn list_ports(&mut self) {
        self.ask(Request::Studio(StudioRequest::ListPorts));
    }

    /// Closes the menu and does what an entry says. A menu that it opens takes the same place.
    pub(super) fn choose(&mut self, action: &WindowAction) {
        self.anchor = self.state.view.menu.take().and_then(|menu| menu.anchor);
        self.act(action);
    }

    /// Tells whether a menu has taken a keystroke.
    pub(super) fn menu_key(&mut self, keystroke: Keystroke) -> bool {
        let (entries, room) = (self.entries(), self.drawing.menu_room.max(1));
        let Some(menu) = &mut self.state.view.menu else { return false };
        match keystroke.keycap {
            _ if keystroke.to_string() == "ctrl+v" => self.effects.push(Effect::Paste),
            _ if keystroke.control => {
                self.state.view.menu = None;
                return false;
            }
            Keycap::Char(letter) => return self.type_text(&letter.to_string()),
            Keycap::Backspace => {
                menu.typed.pop();
                menu.line = 0;
            }
            Keycap::Up => menu.line = browse(menu.line, -1, entries.len()),
            Keycap::Down => menu.line = browse(menu.line, 1, entries.len()),
            Keycap::PageUp => menu.line = menu.line.saturating_sub(PAGE),
            Keycap::PageDown => menu.line = (menu.line + PAGE).min(entries.len().saturating_sub(1)),
            Keycap::Escape => self.state.view.menu = None,
            Keycap::Enter if !keystroke.repeated => {
                if let Some(entry) = entries.get(menu.line) {
                    let other = entry.other.as_ref().filter(|_| keystroke.shift);
                    self.choose(other.map_or(&entry.action, |(_, action)| action));
                }
                return true;
            }
            _ => {}
        }
        if let Some(menu) = &mut self.state.view.menu {
            menu.scroll = menu.scroll.clamp((menu.line + 1).saturating_sub(room), menu.line);
        }
        true
    }

    pub(super) fn scroll_menu(&mut self, lines: i32) {
        let last = self.entries().len().saturating_sub(self.drawing.menu_room);
        if let Some(menu) = &mut self.state.view.menu {
            menu.scroll = menu.scroll.min(last).saturating_add_signed(lines as isize).min(last);
        }
    }

    /// The list that a parameter's value is chosen from, if it has one.
    pub(super) fn topic_of(key: Key) -> Option<Topic> {
        match key.param().kind {
            _ if key.of_item(0) == Key::TRACK_DESTINATION => Some(Topic::SendTrack(key.item())),
            Kind::Named(_) => Some(Topic::Choice(key)),
            _ => None,
        }
    }

    pub(super) fn show_page(&mut self, page: Page) {
        self.show_side(Side::Settings);
        self.state.show_page(page, &self.snapshot.piece);
    }

    pub(super) fn show_setting(&mut self, key: Key) {
        self.show_page(Page::of(key));
        self.select_line(key);
        let Panel { line, .. } = self.state.view.panel;
        self.state.view.scroll = line.saturating_sub(2);
    }

    /// Has the view turn to whatever a change adds or moves.
    pub(super) fn expect(&mut self, change: &Arrangement) {
        let next = |section| Some(Page { section, item: self.snapshot.piece.count(section) });
        self.state.awaited = match *change {
            Arrangement::AddTrack(_) | Arrangement::CopyTrack(_) => {
                next(Section::Play).filter(|page| page.item < MOST_TRACKS)
            }
            Arrangement::MoveTrack(_, item) => Some(Page { section: Section::Play, item }),
            Arrangement::AddModulation(_) => next(Section::Modulate),
            Arrangement::AddPlace(_) => next(Section::Place),
            _ => None,
        };
    }
}
