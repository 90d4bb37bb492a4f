//! A mapping with the state of its control, which turns messages into requests.

use std::time::Duration;

use super::control::Reading;
use super::outlet::Outlet;
use super::target::Address;
use super::{Control, Input, Mapping, Mode, NamedAction, Target};
use crate::piece::{Key, Kind};
use crate::protocol::{Command, Request, Snapshot};

/// How near a knob must come to a value to pick it up: two and a half steps of a controller.
const NEAR: f64 = 0.02;
/// For this long after a move, the snapshot may not show it yet.
pub const LAG: Duration = Duration::from_millis(300);
/// The share of a synth's control that one click of an endless encoder moves it.
const CLICK: f64 = 1.0 / 127.0;

/// Where a control last put a parameter.
#[derive(Debug, Clone, Copy)]
struct Grip {
    key: Key,
    position: f64,
    time: Duration,
}

#[derive(Debug, Clone)]
pub struct Binding {
    pub mapping: Mapping,
    last: Option<Reading>,
    grips: Vec<Grip>,
    /// Where it last put a synth's control.
    sent: Option<f64>,
    /// What takes back the button, wheel or pedal that it holds now.
    releases: Vec<Request>,
}

impl Binding {
    pub fn new(mapping: Mapping) -> Self {
        Self { mapping, last: None, grips: Vec::new(), sent: None, releases: Vec::new() }
    }

    /// Lets go of what the control holds, and forgets where it stands, since it has been unplugged
    /// or taken away.
    pub fn abandon(&mut self, requests: &mut Vec<Request>) {
        requests.append(&mut self.releases);
        self.last = None;
    }

    /// Takes a message of its control. If the knob has yet to pick its parameter up, says which
    /// way to turn.
    pub fn receive(
        &mut self,
        input: Input,
        now: Duration,
        snapshot: &Snapshot,
        requests: &mut Vec<Request>,
    ) -> Option<&'static str> {
        let reading = self.mapping.control.read(input, self.last.map(|last| last.position));
        let before = self.last.replace(reading);
        // Some buttons send the same value at each press, and nothing at its release.
        let repeats = match self.mapping.control {
            Control::Note(_) => true,
            Control::Cc(_) => before == Some(reading),
            control => !control.has_release(),
        };
        let is_press = reading.is_down && (repeats || !before.is_some_and(|it| it.is_down));
        let gesture = Gesture { reading, before, is_press, now };
        match self.mapping.target.clone() {
            Target::Param(address) => return self.turn(&address, gesture, snapshot, requests),
            Target::Action(action) if !action.misses(&snapshot.piece) => {
                requests.extend(self.press(action, gesture));
            }
            Target::Send(outlet) => self.send(&outlet, gesture, snapshot, requests),
            Target::Action(_) | Target::Nothing => {}
        }
        None
    }

    fn press(&mut self, action: NamedAction, gesture: Gesture) -> Option<Request> {
        if self.mapping.effective_mode() != Mode::Momentary {
            return gesture.is_press.then_some(action.request);
        }
        let is_down = gesture.reading.is_down;
        self.releases = action.held(false).filter(|_| is_down).into_iter().collect();
        action.held(is_down).filter(|_| gesture.before.is_none_or(|it| it.is_down != is_down))
    }

    /// Moves a synth's control. Nothing tells where that stands, so a knob takes over at once.
    fn send(
        &mut self,
        outlet: &Outlet,
        gesture: Gesture,
        snapshot: &Snapshot,
        requests: &mut Vec<Request>,
    ) {
        let (mapping, (from, to)) = (&self.mapping, self.mapping.range);
        let mode = mapping.effective_mode();
        let position = match (gesture.clicks(mode), mode) {
            (Some(clicks), _) => {
                let moved = f64::from(clicks) * CLICK * (to - from).signum();
                mapping.within_range(self.sent.unwrap_or(from.midpoint(to)) + moved)
            }
            (_, Mode::Momentary) if gesture.reading.is_down => to,
            (_, Mode::Toggle) if !gesture.is_press => return,
            (_, Mode::Toggle) if self.sent != Some(to) => to,
            (_, Mode::Momentary | Mode::Toggle) => from,
            _ => mapping.shape(gesture.reading.position),
        };
        self.sent = Some(position);
        requests.extend(outlet.moved_to(position, &snapshot.piece));
        let is_held = mode == Mode::Momentary && gesture.reading.is_down;
        let rest = outlet.rest().or(is_held.then_some(from));
        self.releases = rest.map(|it| outlet.moved_to(it, &snapshot.piece)).unwrap_or_default();
    }

    fn turn(
        &mut self,
        address: &Address,
        gesture: Gesture,
        snapshot: &Snapshot,
        requests: &mut Vec<Request>,
    ) -> Option<&'static str> {
        let (mut advice, keys) = (None, address.keys(&snapshot.piece));
        if self.mapping.mode == Mode::Momentary {
            let held = keys.iter().filter(|_| gesture.reading.is_down);
            self.releases =
                held.map(|key| Command::Turn(*key, self.mapping.range.0).into()).collect();
        }
        for key in keys {
            let is_switch = matches!(key.param().kind, Kind::Toggle);
            if is_switch && self.mapping.effective_mode() == Mode::Toggle {
                requests.extend(gesture.is_press.then_some(Command::Toggle(key).into()));
                continue;
            }
            match self.position(key, gesture, snapshot) {
                Move::To(position) => {
                    self.grips.retain(|grip| grip.key != key);
                    self.grips.push(Grip { key, position, time: gesture.now });
                    requests.push(Command::Turn(key, position).into());
                }
                Move::Wait(way) => advice = Some(way),
                Move::Stay => {}
            }
        }
        advice
    }

    fn position(&self, key: Key, gesture: Gesture, snapshot: &Snapshot) -> Move {
        let (mapping, (from, to)) = (&self.mapping, self.mapping.range);
        let gripped = self.gripped(key, gesture.now, snapshot);
        let present = || gripped.or_else(|| snapshot.piece.position(key));
        let mode = mapping.effective_mode();
        if let Some(clicks) = gesture.clicks(mode) {
            let param = key.param();
            let span = if param.is_continuous() { to - from } else { (to - from).signum() };
            let moved = present().unwrap_or(from) + f64::from(clicks) * param.notch() * span;
            return Move::To(mapping.within_range(moved));
        }
        match mode {
            Mode::Momentary => Move::To(if gesture.reading.is_down { to } else { from }),
            Mode::Toggle if gesture.is_press => {
                let is_on = present().is_some_and(|at| (at - to).abs() < (at - from).abs());
                Move::To(if is_on { from } else { to })
            }
            Mode::Toggle => Move::Stay,
            Mode::Pickup if gripped.is_none() => self.pick_up(key, present(), gesture),
            _ => Move::To(mapping.shape(gesture.reading.position)),
        }
    }

    /// Where this control has put the parameter, while the snapshot cannot be trusted to show it.
    fn gripped(&self, key: Key, now: Duration, snapshot: &Snapshot) -> Option<f64> {
        let grip = self.grips.iter().find(|grip| grip.key == key)?;
        (now.saturating_sub(grip.time) < LAG || snapshot.is_pending(key)).then_some(grip.position)
    }

    fn pick_up(&self, key: Key, present: Option<f64>, gesture: Gesture) -> Move {
        let (mapping, param) = (&self.mapping, key.param());
        let position = mapping.shape(gesture.reading.position);
        let Some(present) = present.map(|at| mapping.within_range(at)) else {
            return Move::To(position);
        };
        let before = gesture.before.map_or(position, |before| mapping.shape(before.position));
        let span = mapping.range.1 - mapping.range.0;
        let near =
            (NEAR * span.abs()).max(if param.is_continuous() { 0.0 } else { param.notch() / 2.0 });
        if (before.min(position) - near..=before.max(position) + near).contains(&present) {
            Move::To(position)
        } else {
            Move::Wait(if (present > position) == (span > 0.0) { "up" } else { "down" })
        }
    }
}

#[derive(Debug, Clone, Copy)]
struct Gesture {
    reading: Reading,
    before: Option<Reading>,
    is_press: bool,
    now: Duration,
}

impl Gesture {
    fn clicks(&self, mode: Mode) -> Option<i32> {
        self.reading.clicks.or(mode.clicks(self.reading.byte))
    }
}

enum Move {
    To(f64),
    /// The knob must first be turned this way.
    Wait(&'static str),
    Stay,
}
