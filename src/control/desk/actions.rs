//! Carries out what a key or a button means.

use std::sync::Arc;

use super::{Effect, Turn};
use crate::control::perform::name_of;
use crate::life::{Edges, LIBRARY, MAX_BOARD_SIDE, Pattern, Size};
use crate::music::{BEAT, Tick};
use crate::piece::{Key, Kind};
use crate::protocol::{Command, Learnable, Request};
use crate::view::{Action, Colouring, Hand, SCALES, Side, Theme};

const ZOOM_STEP: f32 = 0.25;

#[derive(Debug, Clone, Copy)]
pub(super) struct AskedTempo {
    bpm: f64,
    /// Until this tick, the snapshot may not show it yet.
    until: Tick,
}

/// Whether holding an action's key down does it again.
pub(super) fn repeats(action: &Action) -> bool {
    use Command::{Redo, Shift, Step, Undo};
    matches!(
        action,
        Action::Hurry(_)
            | Action::MoveCursor(..)
            | Action::Pan(..)
            | Action::BrowsePatterns(_)
            | Action::Ask(Request::Command(Shift(..) | Step | Undo | Redo))
    )
}

/// A place in a list that is so many further on, round and round.
pub(super) fn browse(index: usize, places: i32, length: usize) -> usize {
    (index as i64 + i64::from(places)).checked_rem_euclid(length as i64).unwrap_or(0) as usize
}

impl Turn<'_> {
    pub(super) fn act(&mut self, action: &Action) {
        let (view, snapshot) = (&mut self.desk.view, self.snapshot);
        let track = |given: &Option<usize>| given.unwrap_or(view.track) + 1;
        match action {
            Action::Ask(request) => self.request(request.clone()),
            Action::Nudge(key, notches) => self.command(key, |key| Command::Nudge(key, *notches)),
            Action::Hurry(beats) => self.hurry(*beats),
            Action::SkipBars(bars) => {
                let bar = snapshot.position.bar.saturating_add_signed(*bars);
                self.request(Command::Locate(Tick(bar.saturating_mul(snapshot.meter.bar()))));
            }
            Action::Freeze => self.command("freeze", Command::Toggle),
            Action::Mute(given) => {
                let key = format!("track.{}.mute", track(given));
                self.command(&key, Command::Toggle);
            }
            Action::Solo(given) => {
                let key = format!("track.{}.solo", track(given));
                self.command(&key, Command::Toggle);
            }
            Action::SelectTrack(index) if *index < snapshot.tracks.len() => view.track = *index,
            Action::SelectTrack(_) => {}
            Action::BrowseTracks(places) => {
                view.track = browse(view.track, *places, snapshot.tracks.len())
            }
            Action::MoveCursor(right, down) => self.move_cursor(*right, *down),
            Action::Press => self.press_cursor(),
            Action::TakePattern(entry) => self.take_pattern(*entry),
            Action::BrowsePatterns(places) => {
                let entry = match view.hand.as_ref().and_then(|hand| hand.entry) {
                    Some(entry) => browse(entry, *places, LIBRARY.len()),
                    None => LIBRARY.iter().position(|entry| entry.name == "glider").unwrap_or(0),
                };
                self.take_pattern(entry);
            }
            Action::Orient(orientation) => match &mut view.hand {
                Some(hand) => hand.pattern = Arc::new(hand.pattern.oriented(*orientation)),
                None => self.request(Command::Orient(*orientation)),
            },
            Action::Pan(right, down) => self.pan(*right, *down),
            Action::Copy => self.effects.push(Effect::Copy(snapshot.board.to_pattern().to_rle())),
            Action::Paste => self.effects.push(Effect::Paste),
            Action::Back => self.back(),
            Action::ShowSide(side) => self.show_side(*side),
            Action::TogglePanel if view.side == Side::Settings => self.show_side(Side::Tracks),
            Action::TogglePanel => {
                view.settings.stage = false;
                self.show_side(Side::Settings);
            }
            Action::BrowsePages(pages) => self.browse_pages(*pages),
            Action::Learn => self.learn(),
            Action::Help => view.help ^= true,
            Action::ToggleStage => {
                view.settings.stage ^= true;
                self.show_side(Side::Tracks);
            }
            Action::ToggleTheme => {
                let is_dark = view.settings.theme == Theme::Dark;
                view.settings.theme = if is_dark { Theme::Light } else { Theme::Dark };
            }
            Action::ToggleColouring => {
                let by_age = view.settings.colouring == Colouring::Age;
                view.settings.colouring = if by_age { Colouring::Creature } else { Colouring::Age };
            }
            Action::ToggleCalm => {
                view.settings.calm ^= true;
                let said =
                    if view.settings.calm { "calm: nothing flashes" } else { "notes flash again" };
                self.say(said);
            }
            Action::Zoom(steps) => {
                let scale = view.settings.scale + ZOOM_STEP * *steps as f32;
                view.settings.scale = scale.clamp(SCALES.0, SCALES.1);
            }
        }
    }

    /// Sends a request; or, while MIDI learn waits to be told what to map, names it.
    pub(super) fn request(&mut self, request: impl Into<Request>) {
        let request = request.into();
        if !std::mem::take(&mut self.desk.view.choosing) {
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
        self.desk.view.choosing = false;
        match key.param().kind {
            Kind::Text => self.warn(format!("`{key}` is typed, so no control can set it")),
            _ => self.ask(Request::Learn(Some(Learnable::Param(key)))),
        }
    }

    fn learn(&mut self) {
        let view = &mut self.desk.view;
        match view.selected_key(&self.snapshot.piece).filter(|_| view.side == Side::Settings) {
            Some(key) => self.learn_key(key),
            None => view.choosing ^= true,
        }
    }

    fn command(&mut self, key: &str, command: impl FnOnce(Key) -> Command) {
        match key.parse() {
            Ok(key) => self.request(command(key)),
            Err(error) => self.warn(error),
        }
    }

    pub(super) fn hurry(&mut self, beats: i32) {
        let Ok(key) = "bpm".parse::<Key>() else { return };
        let Kind::Number { min, max, .. } = key.param().kind else { return };
        let asked = self.desk.asked_tempo.filter(|asked| self.snapshot.tick < asked.until);
        let bpm = asked.map_or(self.snapshot.piece.music.bpm, |asked| asked.bpm);
        let bpm = (bpm.round() + f64::from(beats)).clamp(min, max);
        let half_second = (bpm / 120.0 * BEAT as f64) as u64;
        self.desk.asked_tempo = Some(AskedTempo { bpm, until: self.snapshot.tick + half_second });
        self.request(Command::Set(key, bpm.into()));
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
        self.desk.view.cursor = Some(self.desk.view.cursor.map_or(self.middle(), moved));
    }

    fn press_cursor(&mut self) {
        let (x, y) = self.desk.view.cursor.unwrap_or(self.middle());
        self.desk.view.cursor = Some((x, y));
        match &self.desk.view.hand {
            Some(hand) => self.ask(stamp(hand, (x, y))),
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
        self.desk.view.hand = Some(Hand { pattern: Arc::new(pattern), entry });
        self.desk.view.cursor = self.desk.view.cursor.or(Some(self.middle()));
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
        match self.snapshot.board.edges() {
            Edges::Infinite => self.request(Command::Pan(right, down)),
            _ => self.say("only an infinite plane can be panned: set `edges` in the settings"),
        }
    }

    pub(super) fn show_side(&mut self, side: Side) {
        let view = &mut self.desk.view;
        if view.side == Side::Patterns && side != Side::Patterns {
            view.hand = None;
        }
        if std::mem::replace(&mut view.side, side) != side {
            view.panel.typed = None;
            view.scroll = if side == Side::Settings { view.panel.line } else { 0 };
        }
    }

    /// Scrolls the list at the side no further than shows a line.
    pub(super) fn scroll_to(&mut self, line: usize) {
        let highest = (line + 1).saturating_sub(self.drawing.list_room.max(1));
        self.desk.view.scroll = self.desk.view.scroll.clamp(highest, line);
    }

    fn back(&mut self) {
        let view = &mut self.desk.view;
        if self.desk.is_learning {
            self.ask(Request::Learn(None));
        } else if view.help || view.choosing {
            (view.help, view.choosing) = (false, false);
        } else if view.hand.is_some() || view.side != Side::Tracks {
            view.hand = None;
            self.show_side(Side::Tracks);
        } else {
            (view.cursor, view.settings.stage) = (None, false);
        }
    }
}

pub(super) fn stamp(hand: &Hand, cell: (u32, u32)) -> Command {
    Command::Stamp { pattern: hand.pattern.clone(), at: Some(hand.corner_at(cell)) }
}
