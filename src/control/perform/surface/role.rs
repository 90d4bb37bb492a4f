//! What a device's button does.

use std::str::FromStr;

use crate::control::perform::NamedAction;
use crate::control::perform::action::{counted, direction};
use crate::piece::MOST_TRACKS;
use crate::protocol::{Command, Request};
use crate::text::{Invalid, same_name};
use crate::view::RhythmEdit;

/// The page of controls for a grid whose file has none, from the top row down.
pub const USUAL_PAGE: [&str; 8] = [
    "mute 1, mute 2, mute 3, mute 4, mute 5, mute 6, mute 7, mute 8",
    "solo 1, solo 2, solo 3, solo 4, solo 5, solo 6, solo 7, solo 8",
    "scene 9, scene 10, scene 11, scene 12, scene 13, scene 14, scene 15, scene 16",
    "stamp block, stamp blinker, stamp toad, stamp pulsar, stamp glider, stamp lwss, \
     stamp r-pentomino, stamp acorn",
    "shift left, shift right, shift up, shift down, rotate, mirror, step, freeze",
    "previous rule, next rule, previous scale, next scale, previous root, next root, \
     follow-chords, reseed",
    "previous-preset, next-preset, previous keep, next keep, undo, redo, tap, end",
    "start, stop, restart, panic, loop, save-bars, save, clear",
];

/// The step page for a grid whose file has none.
pub const USUAL_STEPS: [&str; 8] = [
    "select 1, select 2, select 3, select 4, select 5, select 6, select 7, select 8",
    "mute 1, mute 2, mute 3, mute 4, mute 5, mute 6, mute 7, mute 8",
    "hold 1, hold 2, hold 3, hold 4, hold 5, hold 6, hold 7, hold 8",
    "rhythm 1, rhythm 2, rhythm 3, rhythm 4, rhythm 5, rhythm 6, rhythm 7, rhythm 8",
    "rhythm 9, rhythm 10, rhythm 11, rhythm 12, rhythm 13, rhythm 14, rhythm 15, rhythm 16",
    "rhythm 17, rhythm 18, rhythm 19, rhythm 20, rhythm 21, rhythm 22, rhythm 23, rhythm 24",
    "rhythm 25, rhythm 26, rhythm 27, rhythm 28, rhythm 29, rhythm 30, rhythm 31, rhythm 32",
    "fill, temp, rhythm shorter, rhythm longer, rhythm fewer, rhythm more, rhythm earlier, \
     rhythm later",
];

const RHYTHM_EDITS: [(&str, RhythmEdit); 6] = [
    ("shorter", RhythmEdit::Steps(-1)),
    ("longer", RhythmEdit::Steps(1)),
    ("fewer", RhythmEdit::Pulses(-1)),
    ("more", RhythmEdit::Pulses(1)),
    ("earlier", RhythmEdit::Rotate(-1)),
    ("later", RhythmEdit::Rotate(1)),
];
/// Steps in the longest rhythm.
const MOST_STEPS: u64 = 256;

#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    Action(NamedAction),
    /// A tap recalls the scene, and a long press stores it.
    Scene(u8),
    /// Moves the pads over the board by a page, to the right and up. While the pads are buttons,
    /// right and down go towards the step page, and left and up towards the set list's.
    Page((i32, i32)),
    /// Turns the pads into a page of controls, or back into cells.
    Controls,
    /// The same for the step page.
    Steps,
    /// Chooses the track of the step page, from zero.
    Select(usize),
    /// Changes that track's rhythm.
    Rhythm(RhythmEdit),
    Nothing,
}

impl Role {
    /// What its release asks for, if it lasts while it is held.
    pub fn when_let_go(&self) -> Option<Request> {
        match self {
            Self::Action(action) if action.lasts_while_held() => action.held(false),
            _ => None,
        }
    }

    /// What a long press asks for.
    pub fn when_held(&self) -> Option<Request> {
        match self {
            Self::Scene(number) => Some(Command::StoreScene(*number).into()),
            Self::Action(NamedAction { request, .. }) => {
                let is_drastic = matches!(
                    request,
                    Request::Quit | Request::Command(Command::Clear | Command::End)
                );
                is_drastic.then(|| request.clone())
            }
            _ => None,
        }
    }
}

impl FromStr for Role {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.trim().split_once(' ') {
            _ if same_name(text, "controls") => Ok(Self::Controls),
            _ if same_name(text, "steps") => Ok(Self::Steps),
            Some((first, track)) if same_name(first, "select") => {
                Ok(Self::Select(counted(track, "track", MOST_TRACKS as u64)? as usize - 1))
            }
            Some((first, word)) if same_name(first, "rhythm") => {
                let named = RHYTHM_EDITS.iter().find(|(name, _)| same_name(name, word));
                let step =
                    || Ok(RhythmEdit::Cycle(counted(word, "step", MOST_STEPS)? as usize - 1));
                named.map_or_else(step, |(_, edit)| Ok(*edit)).map(Self::Rhythm)
            }
            _ if same_name(text, "nothing") => Ok(Self::Nothing),
            Some((first, way)) if same_name(first, "page") => {
                direction(way).map(|(right, down)| Self::Page((right, -down)))
            }
            _ => text.parse().map(|action: NamedAction| match action.request {
                Request::Command(Command::RecallScene(number)) => Self::Scene(number),
                _ => Self::Action(action),
            }),
        }
    }
}
