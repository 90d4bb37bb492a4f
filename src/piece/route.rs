//! The parameters that say where a track's notes go.

use std::fmt;
use std::str::FromStr;

use super::{Param, Source, choice, settings, text_settings};
use crate::text::{Invalid, unknown_name};

/// Controllers above this are channel modes, such as All Notes Off.
pub const LAST_CONTROLLER: u8 = 119;
/// The longest list of values, which is as long as the longest rhythm.
const MOST_STEPS: usize = 256;

settings! {
    /// A track's name and its way out as MIDI.
    pub struct TrackRoute {
        /// What the window, stems and MIDI files call the track, and its name in keys.
        name "name": String = String::new(), Param::text().local();
        /// A destination that the studio file names.
        destination "destination": Option<String> = None, Param::text().or("none").local();
        /// Who plays the notes. With auto: the destination if there is one, else synth and MIDI.
        output "output": Output = Output::Auto, Output::PARAM;
        /// MIDI channel. Without one: the destination's, else 10 for drums, else the track's number.
        channel "channel": Option<u8> = None, Param::whole(1, 16).or("auto");
        /// Sends one MIDI note at a time, for a monophonic synth.
        mono "mono": Mono = Mono::Off, Mono::PARAM;
        /// MIDI bank to select: 128 times CC 0, plus CC 32. In a SoundFont, 128 has the drums.
        bank "bank": Option<u16> = None, Param::whole(0, 16383).or("none");
        /// MIDI program to select, or that of a SoundFont.
        program "program": Option<u8> = None, Param::whole(1, 128).or("none");
        /// MIDI controllers, each set to a number, a source, a trait of each note's cell or a list
        /// by step: "7=100, 1=population, 74=row, 71=20 90 50".
        controllers "cc": Option<Controllers> = None, Param::text().or("none").local();
    }
}

choice! {
    /// Who plays a track's notes.
    pub enum Output "output" {
        /// The track's destination if it names one, and otherwise both.
        Auto "auto",
        /// The built-in voice alone.
        Synth "synth",
        /// MIDI alone.
        Midi "midi",
        /// The built-in voice and MIDI.
        Both "both",
    }
}

choice! {
    /// How a track hands over from one MIDI note to the next.
    pub enum Mono "mono mode" {
        /// Notes may sound together.
        Off "off",
        /// The old note ends before the new one starts.
        Retrigger "retrigger",
        /// The new note starts before the old one ends, so that the synth glides.
        Legato "legato",
    }
}

choice! {
    /// What a MIDI controller can tell of each note's cell.
    pub enum CellTrait "trait" {
        /// Its row, from the bottom of the track's rows to the top.
        Row "row",
        /// Its column, from the left of the track's columns to the right.
        Column "column",
        /// Its age, up to eight generations.
        Age "age",
        /// Its live neighbours, up to eight.
        Neighbours "neighbours",
    }
}

/// What a MIDI controller is set to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ControllerValue {
    Fixed(u8),
    Moving(Source),
    /// Before each note, from its cell.
    Cell(CellTrait),
    /// Before each note, by its step. The list repeats.
    Steps(Vec<u8>),
}

/// Controller numbers with their values, written `7=100, 74=population`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Controllers(pub Vec<(u8, ControllerValue)>);

text_settings!(Controllers);

impl Controllers {
    /// Whether any of them is set before each note.
    pub fn has_any_for_notes(&self) -> bool {
        let mut values = self.0.iter().map(|(_, value)| value);
        values.any(|it| matches!(it, ControllerValue::Cell(_) | ControllerValue::Steps(_)))
    }
}

impl FromStr for Controllers {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let mut controllers: Vec<(u8, ControllerValue)> = Vec::new();
        for entry in text.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            let (number, value) = read_controller(entry)?;
            if controllers.iter().any(|(earlier, _)| *earlier == number) {
                return Err(Invalid::because(format!("controller {number} is set twice")));
            }
            controllers.push((number, value));
        }
        Ok(Self(controllers))
    }
}

fn read_controller(entry: &str) -> Result<(u8, ControllerValue), Invalid> {
    let (number, value) = entry.split_once('=').ok_or_else(|| {
        Invalid::is_not(entry, "a controller with its value, such as 7=100 or 74=population")
    })?;
    let (number, value) = (number.trim(), value.trim());
    let Ok(number @ ..=LAST_CONTROLLER) = number.parse() else {
        return Err(Invalid::is_not(number, format!("a controller from 0 to {LAST_CONTROLLER}")));
    };
    Ok((number, read_value(value)?))
}

fn read_value(text: &str) -> Result<ControllerValue, Invalid> {
    if text.starts_with(char::is_alphabetic) {
        let sources = Source::ALL.iter().map(|source| source.name());
        let names = sources.chain(CellTrait::ALL.iter().map(|it| it.name()));
        let named = text.parse().map(ControllerValue::Moving);
        let named = named.or_else(|_| text.parse().map(ControllerValue::Cell));
        return named.map_err(|_| Invalid(unknown_name("source", text, names)));
    }
    let values =
        text.split_whitespace().map(|it| it.parse::<u8>().ok().filter(|value| *value < 128));
    match values.collect::<Option<Vec<u8>>>() {
        Some(values) if values.len() == 1 => Ok(ControllerValue::Fixed(values[0])),
        Some(values) if (2..=MOST_STEPS).contains(&values.len()) => {
            Ok(ControllerValue::Steps(values))
        }
        _ => Err(Invalid::is_not(
            text,
            format!(
                "a value from 0 to 127, a list of up to {MOST_STEPS}, or a source such as population"
            ),
        )),
    }
}

impl fmt::Display for Controllers {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let entries = self.0.iter().map(|(number, value)| match value {
            ControllerValue::Fixed(fixed) => format!("{number}={fixed}"),
            ControllerValue::Moving(source) => format!("{number}={source}"),
            ControllerValue::Cell(cell_trait) => format!("{number}={cell_trait}"),
            ControllerValue::Steps(values) => {
                let values: Vec<String> = values.iter().map(u8::to_string).collect();
                format!("{number}={}", values.join(" "))
            }
        });
        out.write_str(&entries.collect::<Vec<_>>().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controllers_read_back_and_bad_ones_say_why() {
        let read: Controllers = " 7 = 100,74=Population, 1=Row, 71=1  2 3,".parse().unwrap();
        assert_eq!(read.to_string(), "7=100, 74=population, 1=row, 71=1 2 3");
        for (text, reason) in [
            ("7", "such as 7=100"),
            ("123=0", "from 0 to 119"),
            ("7=128", "from 0 to 127"),
            ("7=-1", "from 0 to 127"),
            ("7=birth", "did you mean `births`"),
            ("7=neighbors", "did you mean `neighbours`"),
            ("7=1 2 128", "from 0 to 127"),
            ("7=", "from 0 to 127"),
            ("7=1, 7=2", "set twice"),
        ] {
            let error = text.parse::<Controllers>().unwrap_err().to_string();
            assert!(error.contains(reason), "{text}: {error}");
        }
    }
}
