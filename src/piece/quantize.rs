//! What a live change waits for.

use std::fmt;
use std::str::FromStr;

use crate::music::{Meter, Span};
use crate::text::{Invalid, same_name, unknown_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantize {
    Now,
    /// The first track's next step.
    Step,
    Beat,
    Bar,
    Phrase,
    /// The next multiple of a length, from the start of the form.
    Every(Span),
}

impl Quantize {
    /// Those that a knob passes through.
    pub(super) const USUAL: [Self; 8] = [
        Self::Now,
        Self::Step,
        Self::Beat,
        Self::Bar,
        Self::Every(Span::Bars(2)),
        Self::Every(Span::Bars(4)),
        Self::Every(Span::Bars(8)),
        Self::Phrase,
    ];

    /// The same wait for something that must come on a bar line.
    pub fn in_bars(self, meter: Meter) -> Self {
        match self {
            Self::Every(span) => {
                Self::Every(Span::Bars(span.ticks(meter).div_ceil(meter.bar()) as u32))
            }
            Self::Phrase => self,
            _ => Self::Bar,
        }
    }
}

impl FromStr for Quantize {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if text.trim_start().starts_with(|first: char| first.is_ascii_digit()) {
            return text.parse().map(Self::Every);
        }
        let names = Self::USUAL.map(|each| each.to_string());
        let found = names.iter().position(|name| same_name(name, text));
        let unknown = || Invalid(unknown_name("quantize", text, names.iter().map(String::as_str)));
        found.map(|at| Self::USUAL[at]).ok_or_else(unknown)
    }
}

impl fmt::Display for Quantize {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Now => out.pad("now"),
            Self::Step => out.pad("step"),
            Self::Beat => out.pad("beat"),
            Self::Bar => out.pad("bar"),
            Self::Phrase => out.pad("phrase"),
            Self::Every(span) => span.fmt(out),
        }
    }
}
