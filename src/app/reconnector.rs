//! Keeps a device or port open: notices its loss, says so once, and opens it again.

use std::time::Duration;

use crossbeam_channel::{RecvTimeoutError, Sender, bounded};

use super::{Notices, side_thread};
use crate::devices::midi::jack_advice;
use crate::devices::threads::Worker;
use crate::devices::{Connection, DeviceError, DeviceKind};
use crate::midi::PortName;
use crate::protocol::Link;

/// How often an open connection is checked, and a missing one is looked for.
const CHECK: Duration = Duration::from_millis(250);
const RETRY: Duration = Duration::from_millis(500);

/// What is kept open.
#[derive(Debug, Clone)]
pub enum Wanted {
    /// As it was typed; empty for whichever there is.
    Audio(String),
    JackServer,
    MidiOut(PortName),
    MidiIn(PortName),
    ClockIn(PortName),
}

impl Wanted {
    /// Its kind, its name, and what happens while it is missing.
    fn words(&self) -> (&'static str, String, &'static str) {
        match self {
            Self::Audio(name) => ("audio device", name.clone(), "playing on"),
            Self::JackServer => ("JACK server", String::new(), "playing on"),
            Self::MidiOut(name) => ("MIDI output", name.to_string(), "playing on"),
            Self::MidiIn(name) => ("MIDI input", name.to_string(), "playing on"),
            Self::ClockIn(name) => ("clock input", name.to_string(), "waiting"),
        }
    }

    fn advice(&self) -> String {
        match self {
            Self::MidiOut(name) => jack_advice(name, DeviceKind::MidiOut),
            Self::MidiIn(name) | Self::ClockIn(name) => jack_advice(name, DeviceKind::MidiIn),
            Self::Audio(_) | Self::JackServer => String::new(),
        }
    }
}

/// Closes the connection when dropped.
pub struct Reconnector {
    _stop: Sender<()>,
    _worker: Worker,
}

impl Reconnector {
    /// Opens the connection now, which must work if it `is_required`, and from then on whenever it
    /// is missing. `report` hears of the first state before this returns, and then of each change.
    pub fn start<C: Connection>(
        notices: &Notices,
        wanted: Wanted,
        is_required: bool,
        mut open: impl FnMut() -> Result<C, DeviceError> + Send + 'static,
        mut report: impl FnMut(Link) + Send + 'static,
    ) -> Result<Self, DeviceError> {
        let (kind, name, meanwhile) = wanted.words();
        let mut refusal = None;
        let mut connection = match open() {
            Ok(connection) => Some(connection),
            Err(DeviceError::Busy(why)) if !is_required => {
                notices.warn(format!("{}; {meanwhile} until it opens", refusal.insert(why)));
                None
            }
            Err(DeviceError::Absent(_)) if !is_required => None,
            Err(error) => return Err(error.with_advice(&wanted.advice())),
        };
        match name.as_str() {
            _ if connection.is_some() || refusal.is_some() => {}
            "" => notices.say(format!("no {kind}; {meanwhile} until one appears")),
            _ => notices.say(format!(
                "no {kind} `{name}`; {meanwhile} until it appears{}",
                wanted.advice()
            )),
        }
        let waiting = Link::Waiting(if name.is_empty() { format!("no {kind}") } else { name });
        report(connection.as_ref().map_or(waiting.clone(), |open| Link::Working(open.name())));

        let (notices, (stop, stopped)) = (notices.clone(), bounded(0));
        let worker = side_thread::spawn("reconnector", &notices.clone(), move || {
            let pause = |connection: &Option<C>| if connection.is_some() { CHECK } else { RETRY };
            while stopped.recv_timeout(pause(&connection)) == Err(RecvTimeoutError::Timeout) {
                let lost = connection.take_if(|it| !it.is_alive()).map(|lost| {
                    report(waiting.clone());
                    lost.name()
                });
                let opened = connection.is_none().then(&mut open);
                match (lost, &opened) {
                    (Some(lost), Some(Ok(_))) => {
                        notices.warn(format!("lost {kind} {lost} for a moment"))
                    }
                    (Some(lost), _) => {
                        notices.warn(format!("lost {kind} {lost}; {meanwhile} until it is back"));
                    }
                    (None, Some(Ok(found))) => {
                        notices.say(format!("found {kind} {}", found.name()))
                    }
                    (None, _) => {}
                }
                match opened {
                    Some(Ok(found)) => report(Link::Working(connection.insert(found).name())),
                    Some(Err(DeviceError::Refused(why) | DeviceError::Busy(why)))
                        if refusal.as_ref() != Some(&why) =>
                    {
                        notices.warn(refusal.insert(why));
                    }
                    _ => {}
                }
            }
        });
        Ok(Self { _stop: stop, _worker: worker })
    }
}
