//! What the sequencer says. Every output (synth, MIDI, take) is driven by these alone.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::TrackControl;
use crate::music::{KeySignature, Meter, Pitch, Tick};
use crate::piece::{
    Bed, CellTrait, ControllerValue, MasterSound, SampleChoice, Source, TrackRoute, TrackSound,
    Voice,
};

/// Something that happens at a tick.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Ticks since the sequencer was made. They never go back, and run on while it is stopped.
    pub tick: Tick,
    /// What happens.
    pub kind: EventKind,
}

impl Event {
    #[doc(hidden)]
    pub fn new(tick: Tick, kind: EventKind) -> Self {
        Self { tick, kind }
    }
}

/// What can happen. Variants that are hidden from these docs are internal, and may change.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// A note starts. Exactly one [`Self::NoteOff`] follows, at a later tick or the same one.
    NoteOn(Note),
    /// A note ends.
    NoteOff(NoteId),
    /// The tempo from now on, in quarter notes a minute.
    Tempo(f64),
    /// The piece has reached its end, and every note has ended.
    End,
    /// The time signature from this bar line on.
    #[doc(hidden)]
    Meter(Meter),
    /// Sent before the first note, and on a change.
    #[doc(hidden)]
    KeySignature(KeySignature),
    /// A piece, scene or phrase starts, with its name. On one tick they come in that order.
    #[doc(hidden)]
    Marker(Arc<str>),
    /// A beat of the bar starts. Both count from zero.
    #[doc(hidden)]
    Beat { bar: u64, beat: u8 },
    #[doc(hidden)]
    Transport(Transport),
    /// Sent for every track before its first note, and on every change.
    #[doc(hidden)]
    TrackSound { track: u8, sound: TrackSound },
    #[doc(hidden)]
    MasterSound(MasterSound),
    /// Sent before the first note of a track that plays a sample, and on every change.
    #[doc(hidden)]
    Sample { track: u8, choice: Option<Arc<SampleChoice>> },
    /// Sent if the piece has a bed, and on every change.
    #[doc(hidden)]
    Bed(Bed),
    /// Sent for every track before its first note, and on every change.
    #[doc(hidden)]
    Route { track: u8, route: Arc<TrackRoute> },
    /// Whether notes may now fall between the keys. Sent before the first note, and on a change.
    #[doc(hidden)]
    Microtonal(bool),
    /// A source has moved to a new 128th of its range, which is 0 to 1.
    #[doc(hidden)]
    Signal { source: Source, value: f32 },
    /// A player has moved a wheel, pedal or knob of a track's synth.
    #[doc(hidden)]
    Control { track: u8, control: TrackControl, value: u16 },
    /// Silence everything now. Note-offs for all sounding notes come first.
    #[doc(hidden)]
    Panic,
}

/// A change in whether, or from where, the piece plays. Places are ticks from its first bar.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    /// This tick is that place in the piece, and it plays on. After a jump, `Stopped` comes first.
    Playing { from: Tick },
    /// The piece stands at this place. Sent again if it is moved while stopped.
    Stopped { at: Tick },
}

/// Tells one note from every other of the same sequencer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NoteId(#[doc(hidden)] pub u64);

/// A note as it starts.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// What its note-off will carry.
    pub id: NoteId,
    /// Its track's index, from zero.
    pub track: u8,
    /// Its pitch; for drums, a General MIDI key.
    pub pitch: Pitch,
    /// From 1 to 127.
    pub velocity: u8,
    /// The column and row, from the top left, of the cell that it comes from. A note played from
    /// a keyboard has none.
    pub cell: Option<(u32, u32)>,
    /// The cell's place from left (-1) to right (1), before the track's spread and pan.
    #[doc(hidden)]
    pub pan: f32,
    #[doc(hidden)]
    pub voice: Voice,
    /// Only on a track whose `cc` takes values from its notes.
    #[doc(hidden)]
    pub traits: Option<NoteTraits>,
}

/// What a note can set MIDI controllers to. All but `step` go from 0 to 127.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct NoteTraits {
    pub row: u8,
    pub column: u8,
    pub age: u8,
    pub neighbours: u8,
    /// Steps of its track before its own, counted as a rhythm counts them.
    pub step: u32,
}

impl NoteTraits {
    /// The value of a controller, if it is one that notes set.
    pub fn value_for(&self, source: &ControllerValue) -> Option<u8> {
        let value = match source {
            ControllerValue::Cell(CellTrait::Row) => self.row,
            ControllerValue::Cell(CellTrait::Column) => self.column,
            ControllerValue::Cell(CellTrait::Age) => self.age,
            ControllerValue::Cell(CellTrait::Neighbours) => self.neighbours,
            ControllerValue::Steps(values) => {
                values[(self.step as usize).checked_rem(values.len())?]
            }
            ControllerValue::Fixed(_) | ControllerValue::Moving(_) => return None,
        };
        Some(value.min(127))
    }
}

impl Note {
    /// A centred note that comes from no cell.
    #[doc(hidden)]
    pub fn new(id: NoteId, track: u8, voice: Voice, pitch: Pitch, velocity: u8) -> Self {
        Self { id, track, pitch, velocity, cell: None, pan: 0.0, voice, traits: None }
    }

    /// The note moved by so many semitones, unless it is a drum. It stays within a semitone of
    /// MIDI's keys, as a take requires.
    pub(crate) fn detuned(self, semitones: f64) -> Self {
        match self.voice {
            Voice::Drums => self,
            _ => Self { pitch: Pitch((self.pitch.0 + semitones).clamp(-1.0, 128.0)), ..self },
        }
    }
}
