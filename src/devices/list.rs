//! Every device and port, by the name that the options take.

use std::fmt;

use super::{audio, jack, midi};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeviceKind {
    Audio,
    MidiOut,
    MidiIn,
}

impl fmt::Display for DeviceKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Audio => "audio output",
            Self::MidiOut => "MIDI output",
            Self::MidiIn => "MIDI input",
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DeviceEntry {
    pub name: String,
    pub kind: DeviceKind,
}

/// Tells equal names apart: the second gains ` #2`.
pub(super) fn numbered(names: impl Iterator<Item = String>) -> Vec<String> {
    let names = Vec::from_iter(names);
    let number = |(at, name): (usize, &String)| match names[..at]
        .iter()
        .filter(|earlier| *earlier == name)
        .count()
    {
        0 => name.clone(),
        earlier => format!("{name} #{}", earlier + 1),
    };
    names.iter().enumerate().map(number).collect()
}

/// Audio outputs, then MIDI outputs, then MIDI inputs.
pub fn list() -> Vec<DeviceEntry> {
    let with_jack = |mut names: Vec<String>, kind| {
        names.extend(jack::list(kind));
        names.into_iter().map(move |name| DeviceEntry { name, kind })
    };
    with_jack(audio::list(), DeviceKind::Audio)
        .chain(with_jack(midi::outputs(), DeviceKind::MidiOut))
        .chain(with_jack(midi::inputs(), DeviceKind::MidiIn))
        .collect()
}
