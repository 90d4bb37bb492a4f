//! Clicks, drags and the wheel.

use super::actions::stamp;
use super::{Button, Handler};
use crate::piece::{Arrangement, Key, Kind, Region};
use crate::protocol::{Command, Request};
use crate::view::{Handle, HitTarget, Point, Rect, Topic, WindowAction};

/// Layout units of dragging that turn a knob through its whole range.
const TRAVEL: f32 = 200.0;
/// The same for each beat a minute of the tempo.
const TEMPO_TRAVEL: f32 = 3.0;
/// A press that moves less than this is a click.
const SLACK: f32 = 3.0;
/// Notches of a knob, and lines of a list, for a notch of the wheel.
const WHEEL: i32 = 2;

#[derive(Debug, Clone, Copy)]
pub(super) struct Drag {
    button: Button,
    gesture: Gesture,
}

#[derive(Debug, Clone, Copy)]
enum Gesture {
    /// `last` is a column and row, which may be off the board.
    Stroke {
        alive: bool,
        last: (i32, i32),
    },
    Pan {
        last: (i32, i32),
    },
    Turn(Grip),
    /// `region` is the selected track's as it was at `from`.
    Reframe {
        handle: Handle,
        from: Point,
        region: Region,
    },
}

/// A drag of a parameter. The value moves from where it was, and never jumps to the pointer.
#[derive(Debug, Clone, Copy)]
struct Grip {
    key: Key,
    from: Point,
    /// The knob's position and the tempo when it began.
    position: f64,
    bpm: f64,
    is_sideways: bool,
    has_moved: bool,
    /// Whether it began on a value, which a click opens.
    opens: bool,
}

impl Handler<'_> {
    fn point(&self) -> Point {
        self.drawing.point_at(self.state.pixel)
    }

    fn place(&self) -> (i32, i32) {
        self.drawing.grid.place_at(self.point())
    }

    fn target(&self) -> Option<HitTarget> {
        self.drawing.hit_at(self.point()).map(|hit| hit.target.clone())
    }

    pub(super) fn leave(&mut self) {
        if self.state.view.pointer.take().is_some() && self.state.view.held.is_none() {
            self.state.view.cursor = None;
        }
    }

    pub(super) fn move_pointer(&mut self, pixel: (f32, f32)) {
        self.state.pixel = pixel;
        let place = self.place();
        let Some(Drag { button, gesture }) = self.state.drag else { return self.hover() };
        let gesture = match gesture {
            Gesture::Stroke { alive, last } => {
                line(last, place).for_each(|place| self.set_cell(place, alive));
                self.hover();
                Gesture::Stroke { alive, last: place }
            }
            Gesture::Pan { last } => {
                if place != last {
                    self.ask(Command::Pan(last.0 - place.0, last.1 - place.1));
                }
                Gesture::Pan { last: place }
            }
            Gesture::Turn(grip) => Gesture::Turn(self.turn(grip)),
            Gesture::Reframe { handle, from, region } => {
                let (point, grid) = (self.point(), self.drawing.grid);
                let cells = |distance: f32| (distance / grid.pitch).round() as i32;
                let moved = (cells(point.x - from.x), cells(point.y - from.y));
                self.state.view.dragged_region = Some(handle.dragged(region, moved, grid.size));
                gesture
            }
        };
        self.state.drag = Some(Drag { button, gesture });
    }

    fn hover(&mut self) {
        let cell = self
            .drawing
            .grid
            .on_board(self.place())
            .filter(|_| self.target() == Some(HitTarget::Board));
        let view = &mut self.state.view;
        view.pointer = Some(self.state.pixel);
        // The held pattern's preview stays on the board while the pointer chooses another.
        view.cursor = cell.or(view.cursor.filter(|_| view.held.is_some()));
    }

    fn set_cell(&mut self, place: (i32, i32), alive: bool) {
        if let Some((x, y)) = self.drawing.grid.on_board(place) {
            self.ask(Command::SetCell { x, y, alive });
        }
    }

    fn turn(&mut self, mut grip: Grip) -> Grip {
        let point = self.point();
        let distance = if grip.is_sideways { point.x - grip.from.x } else { grip.from.y - point.y };
        grip.has_moved |= distance.abs() >= SLACK;
        match grip.key.param().kind {
            _ if !grip.has_moved => {}
            Kind::Text => {}
            Kind::Number { min, max, .. } if grip.key == Key::BPM => {
                let bpm = (grip.bpm + f64::from(distance / TEMPO_TRAVEL)).round();
                self.ask(Command::Set(grip.key, bpm.clamp(min, max).into()));
            }
            _ => {
                let position = grip.position + f64::from(distance / TRAVEL);
                self.ask(Command::Turn(grip.key, position.clamp(0.0, 1.0)));
            }
        }
        grip
    }

    pub(super) fn press(&mut self, button: Button) {
        // A release can be missed when it happens in another window.
        self.end_drag();
        self.state.view.panel.typed = None;
        let Some(target) = self.target() else { return };
        self.anchor_below_pointer();
        let gesture = match (target, button) {
            (HitTarget::Entry(action), Button::Left) => return self.choose(&action),
            (HitTarget::Strip(track), Button::Left) => {
                return self.act(&WindowAction::SelectTrack(track));
            }
            (HitTarget::Strip(track), Button::Right) => return self.open_menu(Topic::Track(track)),
            (HitTarget::Fader(key), Button::Left) => self.grip(key, true, false),
            (HitTarget::Handle(handle), Button::Left) => {
                let track = self.snapshot.tracks.get(self.state.view.track);
                track.map(|it| Gesture::Reframe { handle, from: self.point(), region: it.region })
            }
            (HitTarget::Board, _) => self.press_board(button),
            (HitTarget::Knob(key), Button::Left) => self.grip(key, false, false),
            (ref target @ (HitTarget::Line(key) | HitTarget::Value(key)), Button::Left) => {
                self.select_line(key);
                self.grip(key, true, matches!(target, HitTarget::Value(_)))
            }
            (HitTarget::Button(action), Button::Left) => return self.act(&action),
            (HitTarget::Scene(scene), Button::Left) => {
                return self.request(Command::RecallScene(scene));
            }
            (HitTarget::Scene(scene), Button::Right) => {
                return self.request(Command::StoreScene(scene));
            }
            _ => None,
        };
        self.state.drag = gesture.map(|gesture| Drag { button, gesture });
    }

    fn anchor_below_pointer(&mut self) {
        let point = self.point();
        let below = |area: Rect| Point { x: area.x, y: area.bottom() + 4.0 };
        self.anchor = self.drawing.hit_at(point).map(|hit| below(hit.area));
    }

    fn grip(&mut self, key: Key, is_sideways: bool, opens: bool) -> Option<Gesture> {
        if self.state.view.choosing {
            self.learn_key(key);
            return None;
        }
        let (piece, from) = (&self.snapshot.piece, self.point());
        let (position, bpm) = (piece.position(key).unwrap_or_default(), piece.music.bpm);
        Some(Gesture::Turn(Grip { key, from, position, bpm, is_sideways, has_moved: false, opens }))
    }

    fn press_board(&mut self, button: Button) -> Option<Gesture> {
        let (board, last) = (&self.snapshot.board, self.place());
        let (x, y) = self.drawing.grid.on_board(last)?;
        match (button, &self.state.view.held) {
            (Button::Middle, _) if board.can_pan() => {
                return Some(Gesture::Pan { last });
            }
            (Button::Middle, _) => self.pan(0, 0),
            (Button::Left, Some(held)) => self.ask(stamp(held, (x, y))),
            (Button::Right, Some(_)) => self.act(&WindowAction::Back),
            (_, None) => {
                let alive = button == Button::Left && !board.is_alive(x, y);
                self.ask(Command::BeginStroke);
                self.set_cell(last, alive);
                return Some(Gesture::Stroke { alive, last });
            }
        }
        None
    }

    pub(super) fn release(&mut self, button: Button) {
        if self.state.drag.is_some_and(|drag| drag.button == button) {
            self.end_drag();
            self.hover();
        }
    }

    fn end_drag(&mut self) {
        match self.state.drag.take().map(|drag| drag.gesture) {
            Some(Gesture::Stroke { .. }) => self.ask(Command::EndStroke),
            Some(Gesture::Turn(grip)) if grip.opens && !grip.has_moved => {
                self.anchor_below_pointer();
                self.open_value(grip.key);
            }
            Some(Gesture::Reframe { region: before, .. }) => {
                let view = &mut self.state.view;
                if let Some(region) = view.dragged_region.take().filter(|it| *it != before) {
                    let change = Arrangement::SetRegion(view.track, region);
                    self.ask(Command::Arrange(change));
                }
            }
            _ => {}
        }
    }

    pub(super) fn wheel(&mut self, notches: i32) {
        if self.state.view.menu.is_some() {
            return self.scroll_menu(notches.saturating_mul(-WHEEL));
        }
        let point = self.point();
        let mut hits = self.drawing.hits().iter();
        if hits.any(|hit| hit.target == HitTarget::List && hit.area.contains(point)) {
            return self.scroll(notches.saturating_mul(-WHEEL));
        }
        match self.target() {
            Some(HitTarget::Knob(Key::BPM)) => self.change_tempo(notches),
            Some(HitTarget::Knob(key) | HitTarget::Fader(key)) => {
                self.nudge(key, notches.saturating_mul(WHEEL))
            }
            Some(HitTarget::Board) if self.state.view.held.is_some() => {
                self.act(&WindowAction::BrowsePatterns(-notches.signum()))
            }
            Some(
                HitTarget::Board
                | HitTarget::Button(WindowAction::Ask(Request::Command(Command::SelectLayer(_)))),
            ) if self.snapshot.board.layer_index().is_some() => {
                self.act(&WindowAction::BrowseLayers(-notches.signum()))
            }
            Some(HitTarget::Board) if self.snapshot.board.can_pan() => {
                let at = self.drawing.grid.on_board(self.place());
                self.ask(Command::Zoom { steps: -notches.signum(), at });
            }
            _ => {}
        }
    }

    fn scroll(&mut self, lines: i32) {
        let view = &mut self.state.view;
        let last = self.drawing.list_length.saturating_sub(self.drawing.list_room);
        view.scroll = view.scroll.min(last).saturating_add_signed(lines as isize).min(last);
    }
}

/// The places after `from` on the way to `to`, each touching the one before.
fn line(from: (i32, i32), to: (i32, i32)) -> impl Iterator<Item = (i32, i32)> {
    let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs());
    (1..=steps).map(move |step| {
        let along =
            |from: i32, to: i32| from + (((to - from) * step) as f32 / steps as f32).round() as i32;
        (along(from.0, to.0), along(from.1, to.1))
    })
}
