//! What must hold for any bytes that a parser is given. The fuzzer in `fuzz/` shares this module.
//!
//! Each check goes on to use what it has read, and panics if a promise is broken.

mod life;
mod messages;
mod piece;
mod room;
mod sample;
mod set_list;
mod song;
mod stage;
mod take;

use std::error::Error;

/// Characters in the longest message that a person could be expected to read.
const LONGEST_MESSAGE: usize = 2000;

/// An error is a refusal of the input, which is no fault.
type Verdict = Result<(), Box<dyn Error>>;

pub struct Target {
    pub name: &'static str,
    check: fn(&[u8]) -> Verdict,
}

pub const TARGETS: &[Target] = &[
    Target { name: "pattern", check: life::pattern },
    Target { name: "rule", check: life::rule },
    Target { name: "tuning", check: piece::tuning },
    Target { name: "preset", check: piece::preset },
    Target { name: "set", check: piece::set },
    Target { name: "sound", check: sample::sound },
    Target { name: "font", check: sample::font },
    Target { name: "set-list", check: set_list::set_list },
    Target { name: "take", check: take::take },
    Target { name: "cells", check: song::cells },
    Target { name: "studio", check: room::studio },
    Target { name: "controller", check: room::controller },
    Target { name: "midi", check: messages::midi },
    Target { name: "osc", check: messages::osc },
    Target { name: "address", check: messages::address },
];

impl Target {
    /// Checks one input, and gives the message with which it is refused, if it is.
    pub fn run(&self, bytes: &[u8]) -> Result<(), String> {
        (self.check)(bytes).map_err(|error| error.to_string()).inspect_err(|it| fit_to_show(it))
    }
}

fn fit_to_show(text: &str) {
    assert!(!text.contains(char::is_control), "{text:?}");
    assert!(text.chars().count() <= LONGEST_MESSAGE, "{text}");
}
