//! Thins a flood of knob movements to the latest value of each knob.

use std::time::Duration;

use crate::piece::Key;
use crate::protocol::{Command, Request, TrackControl};

/// The least time between two values of a knob. The first after a rest does not wait.
const INTERVAL: Duration = Duration::from_millis(5);
/// The least time for each message that knobs send on to synths: twice what a DIN cable takes.
const MESSAGE_TIME: Duration = Duration::from_millis(2);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Knob {
    Param(Key),
    Synth(u8, TrackControl),
}

impl Knob {
    fn of(request: &Request) -> Option<Self> {
        match *request {
            Request::Command(Command::Turn(key, _) | Command::Set(key, _)) => {
                key.param().is_continuous().then_some(Self::Param(key))
            }
            Request::Command(Command::Control { track, control, .. }) => {
                Some(Self::Synth(track, control))
            }
            _ => None,
        }
    }

    /// The MIDI messages that one of its values takes.
    fn messages(self) -> u32 {
        match self {
            Self::Param(_) => 0,
            Self::Synth(_, TrackControl::Nrpn(_)) => 4,
            Self::Synth(..) => 1,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Throttle {
    /// At most one for each knob.
    waiting: Vec<(Knob, Request)>,
    next: Duration,
}

impl Throttle {
    /// Passes on `requests` in order, but holds back knobs that have only just been passed on.
    pub fn pass(
        &mut self,
        requests: impl IntoIterator<Item = Request>,
        now: Duration,
        mut send: impl FnMut(Request),
    ) {
        for request in requests {
            match Knob::of(&request) {
                Some(knob) => {
                    self.waiting.retain(|(earlier, _)| *earlier != knob);
                    self.waiting.push((knob, request));
                }
                // A scene that is stored now must hold the knobs that were turned before.
                None => {
                    self.waiting.drain(..).for_each(|(_, knob)| send(knob));
                    send(request);
                }
            }
        }
        if now >= self.next && !self.waiting.is_empty() {
            let messages: u32 = self.waiting.iter().map(|(knob, _)| knob.messages()).sum();
            self.next = now + INTERVAL.max(MESSAGE_TIME * messages);
            self.waiting.drain(..).for_each(|(_, knob)| send(knob));
        }
    }
}
