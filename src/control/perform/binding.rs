//! A mapping with the state of its control, which turns messages into requests.

use std::time::Duration;

use super::control::Reading;
use super::target::Address;
use super::{Control, Mapping, Mode, NamedAction, Target};
use crate::midi::Message;
use crate::piece::{Key, Kind};
use crate::protocol::{Command, Request, Snapshot};

/// How near a knob must come to a value to pick it up: two and a half steps of a controller.
const NEAR: f64 = 0.02;
/// For this long after a move, the snapshot may not show it yet.
const LAG: Duration = Duration::from_millis(300);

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
}

impl Binding {
    pub fn new(mapping: Mapping) -> Self {
        Self { mapping, last: None, grips: Vec::new() }
    }

    /// Forgets where the control stands: it may be moved while its device is unplugged.
    pub fn forget(&mut self) {
        self.last = None;
    }

    /// Takes a message of its control. If the knob has yet to pick its parameter up, says which
    /// way to turn.
    pub fn receive(
        &mut self,
        message: Message,
        now: Duration,
        snapshot: &Snapshot,
        requests: &mut Vec<Request>,
    ) -> Option<&'static str> {
        let reading = self.mapping.control.read(message, self.last.map(|last| last.position));
        let before = self.last.replace(reading);
        // Some buttons send the same value at each press, and nothing at its release.
        let repeats = match self.mapping.control {
            Control::Note(_) => true,
            Control::Cc(_) | Control::Program(_) => before == Some(reading),
            _ => false,
        };
        let is_press = reading.is_down && (repeats || !before.is_some_and(|it| it.is_down));
        let gesture = Gesture { reading, before, is_press, now };
        match self.mapping.target.clone() {
            Target::Param(address) => return self.turn(&address, gesture, snapshot, requests),
            Target::Action(action) if !action.misses(&snapshot.piece) => {
                requests.extend(self.press(action, gesture));
            }
            Target::Action(_) | Target::Nothing => {}
        }
        None
    }

    fn press(&self, action: NamedAction, gesture: Gesture) -> Option<Request> {
        match self.mapping.mode {
            Mode::Momentary => action.switched(gesture.reading.is_down),
            _ => gesture.is_press.then_some(action.request),
        }
    }

    fn turn(
        &mut self,
        address: &Address,
        gesture: Gesture,
        snapshot: &Snapshot,
        requests: &mut Vec<Request>,
    ) -> Option<&'static str> {
        let mut advice = None;
        for key in address.keys(&snapshot.piece) {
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
        if let Some(clicks) = mode.clicks(gesture.reading.byte) {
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

enum Move {
    To(f64),
    /// The knob must first be turned this way.
    Wait(&'static str),
    Stay,
}
