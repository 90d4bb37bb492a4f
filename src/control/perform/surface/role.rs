//! What a device's button does.

use std::str::FromStr;

use crate::control::perform::NamedAction;
use crate::control::perform::action::direction;
use crate::protocol::{Command, Request};
use crate::text::{Invalid, same_name};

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

#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    Action(NamedAction),
    /// A tap recalls the scene, and a long press stores it.
    Scene(u8),
    /// Moves the pads over the board by a page, to the right and up.
    Page((i32, i32)),
    /// Turns the pads into a page of controls, or back into cells.
    Controls,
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
