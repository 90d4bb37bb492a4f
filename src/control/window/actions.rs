//! Carries out what a key or a button means.

use std::sync::Arc;

use super::{Effect, Handler};
use crate::control::perform::name_of;
use crate::life::{LIBRARY, MAX_BOARD_SIDE, Pattern, Size};
use crate::music::{BEAT, Tick};
use crate::piece::{Key, Kind};
use crate::protocol::{Command, Learnable, Request};
use crate::view::{Colouring, HeldPattern, SCALES, Side, Theme, Topic, WindowAction};

const ZOOM_STEP: f32 = 0.25;

#[derive(Debug, Clone, Copy)]
pub(super) struct AskedTempo {
    bpm: f64,
    /// Until this tick, the snapshot may not show it yet.
    until: Tick,
}

/// Whether holding an action's key down does it again.
pub(super) fn repeats(action: &WindowAction) -> bool {
    use Command::{Redo, Shift, Step, Undo};
    matches!(
        action,
        WindowAction::ChangeTempo(_)
            | WindowAction::MoveCursor(..)
            | WindowAction::Pan(..)
            | WindowAction::BrowseLayers(_)
            | WindowAction::BrowsePatterns(_)
            | WindowAction::Ask(Request::Command(Shift(..) | Step | Undo | Redo))
    )
}

/// The index that is `places` further on in a list, wrapping at its ends.
pub(super) fn browse(index: usize, places: i32, length: usize) -> usize {
    (index as i64 + i64::from(places)).checked_rem_euclid(length as i64).unwrap_or(0) as usize
}

impl Handler<'_> {
    pub(super) fn act(&mut self, action: &WindowAction) {
        let (view, snapshot) = (&mut self.state.view, self.snapshot);
        let selected = view.track;
        let track = |given: &Option<usize>| given.unwrap_or(selected);
        let toggle = |key: Key, given| Command::Toggle(key.of_item(track(given)));
        match action {
            _ if self.state.status.is_hosted && action.belongs_to_host() => {
                self.say("the host has the transport, the arrangement and the devices")
            }
            WindowAction::Ask(request) => self.request(request.clone()),
            WindowAction::Nudge(key, notches) => self.request(Command::Nudge(*key, *notches)),
            WindowAction::ChangeTempo(beats) => self.change_tempo(*beats),
            WindowAction::SkipBars(bars) => {
                let bar = snapshot.position.bar.saturating_add_signed(*bars);
                self.request(Command::Locate(snapshot.place_of_bar(bar)));
            }
            WindowAction::Freeze => self.request(Command::Toggle(Key::FREEZE)),
            WindowAction::Mute(given) => self.request(toggle(Key::TRACK_MUTE, given)),
            WindowAction::Solo(given) => self.request(toggle(Key::TRACK_SOLO, given)),
            WindowAction::Hold(given) => self.request(toggle(Key::TRACK_HOLD, given)),
            WindowAction::SelectTrack(index) if *index < snapshot.tracks.len() => {
                self.select_track(*index)
            }
            WindowAction::SelectTrack(_) => {}
            WindowAction::BrowseTracks(places) => {
                let track = browse(view.track, *places, snapshot.tracks.len());
                self.select_track(track);
            }
            WindowAction::BrowseLayers(places) => {
                match snapshot.board.layer_index().zip(snapshot.board.dimensions().depth) {
                    Some((layer, depth)) => {
                        let layer = browse(layer as usize, *places, depth as usize);
                        self.request(Command::SelectLayer(layer as u32));
                    }
                    None => self.say("only a 3D world has layers"),
                }
            }
            WindowAction::MoveCursor(right, down) => self.move_cursor(*right, *down),
            WindowAction::Press => self.press_cursor(),
            WindowAction::TakePattern(entry) => self.take_pattern(*entry),
            WindowAction::BrowsePatterns(places) => {
                let entry = match view.held.as_ref().and_then(|held| held.entry) {
                    Some(entry) => browse(entry, *places, LIBRARY.len()),
                    None => LIBRARY.iter().position(|entry| entry.name == "glider").unwrap_or(0),
                };
                self.take_pattern(entry);
            }
            WindowAction::Orient(orientation) => match &mut view.held {
                Some(held) => held.pattern = Arc::new(held.pattern.oriented(*orientation)),
                None => self.request(Command::Orient(*orientation)),
            },
            WindowAction::Pan(right, down) => self.pan(*right, *down),
            WindowAction::Fit if snapshot.board.can_pan() => {
                self.request(Command::Set(Key::ZOOM, "fit".into()))
            }
            WindowAction::Fit => self.say("a bounded board shows all of its world already"),
            WindowAction::Copy => {
                self.effects.push(Effect::Copy(snapshot.board.to_pattern().to_rle()))
            }
            WindowAction::ShowPage(page) => self.show_page(*page),
            WindowAction::ShowSetting(key) => self.show_setting(*key),
            WindowAction::Open(topic) => self.open_menu(*topic),
            WindowAction::TrackMenu => {
                let topic = Topic::Track(view.track);
                self.open_menu(topic);
            }
            WindowAction::Save => {
                match view.choosing || self.state.status.document(snapshot).has_file {
                    true => self.request(Request::Save),
                    false => self.open_menu(Topic::SaveAs),
                }
            }
            WindowAction::EditRhythm(edit) => {
                let key = Key::TRACK_RHYTHM.of_item(view.track);
                if let Some(rhythm) = edit.applied(snapshot, view.track) {
                    self.request(Command::Set(key, rhythm.into()));
                }
            }
            WindowAction::ToggleItem(item) => {
                view.open_item = Some(*item).filter(|item| view.open_item != Some(*item));
            }
            WindowAction::CopyFolder => {
                let folder = self.state.status.last_take.as_deref().and_then(|take| take.parent());
                self.effects.extend(folder.map(|it| Effect::Copy(it.display().to_string())));
            }
            WindowAction::CopyReplay => {
                let command = self.state.status.set.as_ref().and_then(|set| set.replay.clone());
                self.effects.extend(command.map(Effect::Copy));
            }
            WindowAction::Paste => self.effects.push(Effect::Paste),
            WindowAction::Back => self.back(),
            WindowAction::ShowSide(side) => self.show_side(*side),
            WindowAction::TogglePanel if view.side == Side::Settings => {
                self.show_side(Side::Tracks)
            }
            WindowAction::TogglePanel => {
                view.settings.stage = false;
                self.show_side(Side::Settings);
            }
            WindowAction::BrowsePages(pages) => self.browse_pages(*pages),
            WindowAction::Learn => self.learn(),
            WindowAction::Help => view.help ^= true,
            WindowAction::ToggleStage => {
                view.settings.stage ^= true;
                self.show_side(Side::Tracks);
            }
            WindowAction::ToggleTheme => {
                let is_dark = view.settings.theme == Theme::Dark;
                view.settings.theme = if is_dark { Theme::Light } else { Theme::Dark };
            }
            WindowAction::ToggleColouring => {
                let by_age = view.settings.colouring == Colouring::Age;
                view.settings.colouring = if by_age { Colouring::Creature } else { Colouring::Age };
            }
            WindowAction::ToggleCalm => {
                view.settings.calm ^= true;
                let said =
                    if view.settings.calm { "calm: nothing flashes" } else { "notes flash again" };
                self.say(said);
            }
            WindowAction::Zoom(steps) => {
                let scale = view.settings.scale + ZOOM_STEP * *steps as f32;
                view.settings.scale = scale.clamp(SCALES.0, SCALES.1);
            }
        }
    }

    /// Sends a request. While MIDI learn waits for a target, makes the request that target instead.
    pub(super) fn request(&mut self, request: impl Into<Request>) {
        let request = request.into();
        if !std::mem::take(&mut self.state.view.choosing) {
            if let Request::Command(Command::Arrange(change)) = &request {
                self.expect(change);
            }
            return self.ask(request);
        }
        match request {
            Request::Command(Command::Set(key, _) | Command::Toggle(key)) => self.learn_key(key),
            _ => match name_of(&request) {
                Some(name) => self.ask(Request::Learn(Some(Learnable::Action(name)))),
                None => self.warn("a control cannot be mapped to that"),
            },
        }
    }

    pub(super) fn learn_key(&mut self, key: Key) {
        self.state.view.choosing = false;
        match key.param().kind {
            Kind::Text => self.warn(format!("`{key}` is typed, so no control can set it")),
            _ => self.ask(Request::Learn(Some(Learnable::Param(key)))),
        }
    }

    fn learn(&mut self) {
        let view = &mut self.state.view;
        match view.selected_key(&self.snapshot.piece).filter(|_| view.side == Side::Settings) {
            Some(key) => self.learn_key(key),
            None => {
                view.choosing ^= true;
                if matches!(view.side, Side::Devices(_)) {
                    self.show_side(Side::Tracks);
                }
            }
        }
    }

    pub(super) fn change_tempo(&mut self, beats: i32) {
        let Kind::Number { min, max, .. } = Key::BPM.param().kind else { return };
        let asked = self.state.asked_tempo.filter(|asked| self.snapshot.tick < asked.until);
        let bpm = asked.map_or(self.snapshot.piece.music.bpm, |asked| asked.bpm);
        let bpm = (bpm.round() + f64::from(beats)).clamp(min, max);
        let half_second = (bpm / 120.0 * BEAT as f64) as u64;
        self.state.asked_tempo = Some(AskedTempo { bpm, until: self.snapshot.tick + half_second });
        self.request(Command::Set(Key::BPM, bpm.into()));
    }

    /// In 3D, the board turns to the track's layer.
    fn select_track(&mut self, track: usize) {
        self.state.view.track = track;
        if !self.snapshot.is_on_board(track) {
            self.ask(Command::SelectLayer(self.snapshot.piece.layer_of(track)));
        }
    }

    fn middle(&self) -> (u32, u32) {
        let Size { width, height } = self.snapshot.board.size();
        (width / 2, height / 2)
    }

    fn move_cursor(&mut self, right: i32, down: i32) {
        let Size { width, height } = self.snapshot.board.size();
        let moved = |(x, y): (u32, u32)| {
            (
                browse(x as usize, right, width as usize) as u32,
                browse(y as usize, down, height as usize) as u32,
            )
        };
        self.state.view.cursor = Some(self.state.view.cursor.map_or(self.middle(), moved));
    }

    fn press_cursor(&mut self) {
        let (x, y) = self.state.view.cursor.unwrap_or(self.middle());
        self.state.view.cursor = Some((x, y));
        match &self.state.view.held {
            Some(held) => self.ask(stamp(held, (x, y))),
            None => self.ask(Command::SetCell { x, y, alive: !self.snapshot.board.is_alive(x, y) }),
        }
    }

    fn take_pattern(&mut self, entry: usize) {
        let Some(named) = LIBRARY.get(entry) else { return };
        self.show_side(Side::Patterns);
        self.take_up(named.pattern(), Some(entry));
        self.scroll_to(entry);
    }

    fn take_up(&mut self, pattern: Pattern, entry: Option<usize>) {
        self.state.view.held = Some(HeldPattern { pattern: Arc::new(pattern), entry });
        self.state.view.cursor = self.state.view.cursor.or(Some(self.middle()));
    }

    pub(super) fn pasted(&mut self, text: &str) {
        if self.type_text(text) {
            return;
        }
        let largest = Size { width: MAX_BOARD_SIDE, height: MAX_BOARD_SIDE };
        let board = &self.snapshot.board;
        // A pattern in a rule that cannot be played is still a shape that can be stamped.
        let parsed = Pattern::parse(text.as_bytes())
            .or_else(|_| Pattern::parse_with_rule(text.as_bytes(), board.rule()));
        match parsed.map(|pattern| pattern.trimmed()) {
            Err(error) => self.warn(format!("the clipboard holds no pattern: {error}")),
            Ok(pattern) if pattern.population() == 0 => {
                self.warn("the pattern on the clipboard is empty")
            }
            Ok(pattern) if !largest.holds(pattern.size()) => self.warn(format!(
                "the pattern on the clipboard is {}, and the largest board is {largest}",
                pattern.size()
            )),
            Ok(pattern) => {
                if let Some(rule) = pattern.rule().filter(|rule| *rule != board.rule()) {
                    self.say(format!(
                        "that pattern is for {rule}, and the board runs {}",
                        board.rule()
                    ));
                }
                self.take_up(pattern, None);
            }
        }
    }

    pub(super) fn pan(&mut self, right: i32, down: i32) {
        match self.snapshot.board.can_pan() {
            true => self.request(Command::Pan(right, down)),
            false => self.say("only an infinite plane can be panned: set `edges` in the settings"),
        }
    }

    pub(super) fn show_side(&mut self, side: Side) {
        self.state.view.settings.stage &= side != Side::Set;
        if matches!(side, Side::Devices(_)) {
            self.state.view.settings.stage = false;
            self.list_ports();
        }
        let view = &mut self.state.view;
        if view.side == Side::Patterns && side != Side::Patterns {
            view.held = None;
        }
        if std::mem::replace(&mut view.side, side) != side {
            view.panel.typed = None;
            view.scroll = if side == Side::Settings { view.panel.line } else { 0 };
        }
    }

    /// Scrolls the list at the side just far enough to show `line`.
    pub(super) fn scroll_to(&mut self, line: usize) {
        let highest = (line + 1).saturating_sub(self.drawing.list_room.max(1));
        self.state.view.scroll = self.state.view.scroll.clamp(highest, line);
    }

    fn back(&mut self) {
        let view = &mut self.state.view;
        if view.menu.is_some() {
            view.menu = None;
        } else if self.state.status.learning.is_some() {
            self.ask(Request::Learn(None));
        } else if view.help || view.choosing {
            (view.help, view.choosing) = (false, false);
        } else if view.held.is_some() || view.side != Side::Tracks {
            view.held = None;
            self.show_side(Side::Tracks);
        } else {
            (view.cursor, view.settings.stage) = (None, false);
        }
    }
}

pub(super) fn stamp(held: &HeldPattern, cell: (u32, u32)) -> Command {
    Command::Stamp { pattern: held.pattern.clone(), at: Some(held.corner_at(cell)) }
}
