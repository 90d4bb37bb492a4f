//! A change of cells that stays at its place in a host's song.

use std::fmt;
use std::str::FromStr;

use crate::life::{Orientation, Pattern};
use crate::music::Tick;
use crate::protocol::Command;
use crate::text::Invalid;

/// Its text is part of the plug-in's state: the place in ticks, a verb, and the verb's values.
#[derive(Debug, Clone, PartialEq)]
pub struct CellEdit {
    pub(super) place: Tick,
    pub(super) command: Command,
}

impl CellEdit {
    /// Whether a command changes the cells that are heard, and so belongs to its place.
    pub(super) fn takes(command: &Command) -> bool {
        words_of(command).is_some()
    }
}

fn words_of(command: &Command) -> Option<String> {
    Some(match command {
        Command::SetCell { x, y, alive } => format!("cell {x} {y} {}", u8::from(*alive)),
        Command::Clear => "clear".to_owned(),
        Command::Step => "step".to_owned(),
        Command::Shift(across, down) => format!("shift {across} {down}"),
        Command::Pan(across, down) => format!("pan {across} {down}"),
        Command::Zoom { steps, at: Some((x, y)) } => format!("zoom {steps} {x} {y}"),
        Command::Zoom { steps, at: None } => format!("zoom {steps}"),
        Command::Orient(it) => format!("orient {} {}", it.quarter_turns, u8::from(it.mirrored)),
        Command::Stamp { pattern, at: Some((x, y)) } => {
            format!("stamp {x} {y}\n{}", pattern.to_rle())
        }
        Command::Stamp { pattern, at: None } => format!("stamp\n{}", pattern.to_rle()),
        _ => return None,
    })
}

impl fmt::Display for CellEdit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.place.0, words_of(&self.command).unwrap_or_default())
    }
}

impl FromStr for CellEdit {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (line, cells) = text.split_once('\n').unwrap_or((text, ""));
        let read = || {
            let mut words = line.split(' ');
            let (place, verb) = (Tick(words.next()?.parse().ok()?), words.next()?);
            let numbers = words.map(|word| word.parse::<i16>().ok().map(i32::from));
            let stamp = |at| {
                Some(Command::Stamp { pattern: Pattern::parse(cells.as_bytes()).ok()?.into(), at })
            };
            let command = match (verb, &numbers.collect::<Option<Vec<_>>>()?[..]) {
                ("cell", &[x @ (0..), y @ (0..), alive @ 0..=1]) => {
                    Command::SetCell { x: x as u32, y: y as u32, alive: alive == 1 }
                }
                ("clear", []) => Command::Clear,
                ("step", []) => Command::Step,
                ("shift", &[across, down]) => Command::Shift(across, down),
                ("pan", &[across, down]) => Command::Pan(across, down),
                ("zoom", &[steps]) => Command::Zoom { steps, at: None },
                ("zoom", &[steps, x @ (0..), y @ (0..)]) => {
                    Command::Zoom { steps, at: Some((x as u32, y as u32)) }
                }
                ("orient", &[turns @ 0..=3, mirrored @ 0..=1]) => Command::Orient(Orientation {
                    quarter_turns: turns as u8,
                    mirrored: mirrored == 1,
                }),
                ("stamp", &[x, y]) => stamp(Some((x, y)))?,
                ("stamp", []) => stamp(None)?,
                _ => return None,
            };
            Some(Self { place, command })
        };
        read().ok_or_else(|| Invalid::is_not(line, "a change of cells"))
    }
}
