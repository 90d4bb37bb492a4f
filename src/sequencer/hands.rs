//! What a player's hands hold: wheels and pedals, and values that last while a button is down.

use super::{CommandError, Sequencer};
use crate::piece::{Key, Value};
use crate::protocol::{Command, EventKind, TrackControl};

/// Buttons that can hold one parameter at once. With more, the oldest counts as released.
const MOST_BUTTONS: usize = 16;

/// A parameter that buttons hold.
#[derive(Debug, Clone)]
struct HeldValue {
    key: Key,
    /// What it goes back to.
    earlier: Value,
    /// The value of each button that is down. The last one counts.
    buttons: Vec<Value>,
}

#[derive(Debug, Clone, Default)]
pub struct Hands {
    /// The controls that are off their rest, each with its track.
    moved: Vec<(u8, TrackControl)>,
    values: Vec<HeldValue>,
}

impl Sequencer {
    /// Passes a movement on. A track that the piece lacks only has its controls put back.
    pub(super) fn move_control(&mut self, track: u8, control: TrackControl, value: u16) {
        let is_there = usize::from(track) < self.piece().tracks.len();
        let is_off_rest = control.is_off_rest(value);
        if !is_there && (is_off_rest || !self.hands.moved.contains(&(track, control))) {
            return;
        }
        self.hands.moved.retain(|moved| *moved != (track, control));
        self.hands.moved.extend(is_off_rest.then_some((track, control)));
        self.sound(EventKind::Control { track, control, value });
    }

    /// Puts every wheel and pedal back.
    pub(super) fn rest_controls(&mut self) {
        for (track, control) in std::mem::take(&mut self.hands.moved) {
            self.sound(EventKind::Control { track, control, value: control.rest().unwrap_or(0) });
        }
    }

    /// The change, if any, that the press or release of a momentary button comes to.
    pub(super) fn momentary(
        &mut self,
        key: Key,
        value: &Value,
        is_down: bool,
    ) -> Result<Option<Command>, CommandError> {
        // As the piece spells them, so that they can be compared.
        let value = self.piece().changed(key, value)?.get(key);
        let present = match self.pending.value_of(key) {
            Some(waiting) => self.piece().changed(key, waiting)?.get(key),
            None => self.piece().get(key),
        };
        let held = self.hands.values.extract_if(.., |held| held.key == key).last();
        // If a scene, another piece or a knob has moved it meanwhile, that value stays.
        let mut held = held
            .filter(|held| held.buttons.last() == Some(&present))
            .unwrap_or_else(|| HeldValue { key, earlier: present.clone(), buttons: Vec::new() });
        let released = match is_down {
            true => (held.buttons.len() == MOST_BUTTONS).then_some(0),
            false => held.buttons.iter().position(|button| *button == value),
        };
        if let Some(index) = released {
            held.buttons.remove(index);
        }
        held.buttons.extend(is_down.then_some(value));
        let wanted = held.buttons.last().unwrap_or(&held.earlier).clone();
        self.hands.values.extend((!held.buttons.is_empty()).then_some(held));
        Ok((wanted != present).then_some(Command::Set(key, wanted)))
    }
}
