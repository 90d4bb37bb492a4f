//! A control of a track's synth, as the target of a mapping: `send bass cc 74`.

use std::fmt;
use std::str::FromStr;

use super::target::Address;
use crate::piece::{Param, Piece, Setting};
use crate::protocol::{Command, Request, TrackControl};
use crate::text::{Invalid, printable, same_name};

const VERB: &str = "send";

#[derive(Debug, Clone, PartialEq)]
pub struct Outlet {
    /// A number, a name or `*`.
    track: String,
    /// A key of that track, by which a piece finds it.
    address: Address,
    control: TrackControl,
}

impl Outlet {
    /// Whether a target is meant as one.
    pub fn is_meant_by(text: &str) -> bool {
        text.split_whitespace().next().is_some_and(|first| same_name(first, VERB))
    }

    /// The requests that put it at a position from 0 to 1; none if the piece lacks the track.
    pub fn moved_to(&self, position: f64, piece: &Piece) -> Vec<Request> {
        let (control, value) = (self.control, self.control.value_at(position));
        let tracks = self.address.keys(piece).into_iter().filter_map(|key| key.track());
        tracks.map(|track| Command::Control { track, control, value }.into()).collect()
    }

    /// The position of a value as it is typed.
    pub fn position_of(&self, text: &str) -> Result<f64, Invalid> {
        let most = self.control.most();
        Ok(f64::read(&Param::whole(0, most.into()).check(&text.into())?)? / f64::from(most))
    }

    /// The position that it goes back to when its control is unplugged, if it has one.
    pub fn rest(&self) -> Option<f64> {
        Some(f64::from(self.control.rest()?) / f64::from(self.control.most()))
    }
}

impl FromStr for Outlet {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let words: Vec<&str> = text.split_whitespace().collect();
        // A track's name may have several words, so the control is found from the end.
        let is_numbered =
            words.last().is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
        let start = words.len().saturating_sub(1 + usize::from(is_numbered));
        if start < 2 {
            return Err(Invalid::is_not(text, "of the form `send TRACK cc 74`"));
        }
        let track = printable(&words[1..start].join(" "));
        let address = format!("track.{track}.mute").parse()?;
        Ok(Self { track, address, control: words[start..].join(" ").parse()? })
    }
}

impl fmt::Display for Outlet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{VERB} {} {}", self.track, self.control)
    }
}
