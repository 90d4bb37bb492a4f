//! How people name a MIDI port, and which port they mean.

use std::fmt;
use std::str::FromStr;

use crate::piece::text_settings;
use crate::text::{Invalid, printable};

/// What other programs see a virtual port as, unless it is given a name.
const VIRTUAL_NAME: &str = "lifesynth";

/// A MIDI port as it is typed: `minilogue`, `virtual[:NAME]` or `jack:NAME`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PortName {
    /// Part of the name of one of the system's ports.
    System(String),
    /// A port of our own, to which other programs connect.
    Virtual(String),
    /// Part of a JACK `client:port`.
    Jack(String),
}

text_settings!(PortName);

impl PortName {
    /// Whether others connect to it, so that we never learn when a synth starts to listen.
    pub fn is_virtual(&self) -> bool {
        match self {
            Self::System(_) => false,
            Self::Virtual(_) => true,
            Self::Jack(name) => name.eq_ignore_ascii_case("virtual"),
        }
    }
}

impl FromStr for PortName {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = text.trim();
        let (prefix, rest) = text.split_once(':').unwrap_or((text, ""));
        let rest = rest.trim().to_owned();
        let is_printable = printable(text) == text;
        match prefix.to_lowercase().as_str() {
            "virtual" if is_printable && rest.is_empty() => Ok(Self::Virtual(VIRTUAL_NAME.into())),
            "virtual" if is_printable => Ok(Self::Virtual(rest)),
            "jack" if is_printable && !rest.is_empty() => Ok(Self::Jack(rest)),
            name if is_printable && !text.is_empty() && name != "jack" => {
                Ok(Self::System(text.to_owned()))
            }
            _ => Err(Invalid::is_not(
                text,
                "a MIDI port: part of its name, virtual, virtual:NAME or jack:NAME",
            )),
        }
    }
}

impl fmt::Display for PortName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::System(name) => name.fmt(out),
            Self::Virtual(name) if name == VIRTUAL_NAME => "virtual".fmt(out),
            Self::Virtual(name) => write!(out, "virtual:{name}"),
            Self::Jack(name) => write!(out, "jack:{name}"),
        }
    }
}

/// Why a typed name picks no one port or device.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mismatch {
    /// Nothing matches. These are all that there are.
    Absent(Vec<String>),
    /// These all match.
    Ambiguous(Vec<String>),
}

/// The index of the one name that holds `part`, whatever its case. An exact match wins.
pub fn match_name(part: &str, names: &[impl AsRef<str>]) -> Result<usize, Mismatch> {
    let part = part.to_lowercase();
    let lowered = |index: &usize| names[*index].as_ref().to_lowercase();
    let matches: Vec<usize> = (0..names.len()).filter(|at| lowered(at).contains(&part)).collect();
    let shown = |index: usize| printable(names[index].as_ref());
    match (matches.iter().find(|index| lowered(index) == part), matches.as_slice()) {
        (Some(&only), _) | (None, &[only]) => Ok(only),
        (None, []) => Err(Mismatch::Absent((0..names.len()).map(shown).collect())),
        (None, _) => Err(Mismatch::Ambiguous(matches.into_iter().map(shown).collect())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_back() {
        for text in ["UM-ONE:MIDI 1", "virtual", "virtual:Life", "jack:fluidsynth:midi_00"] {
            assert_eq!(text.parse::<PortName>().unwrap().to_string(), text);
        }
        assert_eq!("Virtual Raw".parse(), Ok(PortName::System("Virtual Raw".into())));
        for text in ["", " ", "jack", "jack:", "virtual:a\0b"] {
            assert!(text.parse::<PortName>().is_err(), "{text:?}");
        }
    }

    #[test]
    fn an_exact_match_wins_and_two_partial_ones_are_listed() {
        let names = ["Synth 2", "Synth", "Drums"];
        assert_eq!(match_name("synth", &names), Ok(1));
        assert_eq!(match_name("RUM", &names), Ok(2));
        let both = vec!["Synth 2".into(), "Synth".into()];
        assert_eq!(match_name("syn", &names), Err(Mismatch::Ambiguous(both)));
        assert!(matches!(match_name("x", &names), Err(Mismatch::Absent(all)) if all.len() == 3));
    }
}
