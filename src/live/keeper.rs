//! Keeps a device or port open: notices its loss, says so once, and opens it again.

use std::time::Duration;

use crossbeam_channel::{RecvTimeoutError, Sender, bounded};

use super::Handle;
use crate::devices::threads::Worker;
use crate::devices::{Connection, DeviceError};
use crate::protocol::Link;

/// How often an open connection is checked, and a missing one is looked for.
const CHECK: Duration = Duration::from_millis(250);
const RETRY: Duration = Duration::from_millis(500);

/// What is wanted, and how much.
#[derive(Debug, Clone)]
pub struct Wanted {
    /// Such as "MIDI output".
    pub kind: &'static str,
    /// As it was typed; empty for whichever there is.
    pub name: String,
    /// Whether its absence at the start is an error.
    pub is_required: bool,
}

/// Closes the connection when dropped.
pub struct Keeper {
    _stop: Sender<()>,
    _worker: Worker,
}

impl Keeper {
    /// Opens the connection now if it can, and from then on whenever it is missing. `report` hears
    /// of the first state before this returns, and then of each change.
    pub fn start<C: Connection>(
        handle: &Handle,
        wanted: Wanted,
        mut open: impl FnMut() -> Result<C, DeviceError> + Send + 'static,
        mut report: impl FnMut(Link) + Send + 'static,
    ) -> Result<Self, DeviceError> {
        let Wanted { kind, name, is_required } = wanted;
        let mut connection = match open() {
            Ok(connection) => Some(connection),
            Err(DeviceError::Absent(_)) if !is_required => None,
            Err(error) => return Err(error),
        };
        match (&connection, name.as_str()) {
            (Some(_), _) => {}
            (None, "") => handle.say(format!("no {kind}; playing on until one appears")),
            (None, _) => handle.say(format!("no {kind} `{name}`; playing on until it appears")),
        }
        let waiting = Link::Waiting(if name.is_empty() { format!("no {kind}") } else { name });
        report(connection.as_ref().map_or(waiting.clone(), |open| Link::Working(open.name())));

        let (handle, (stop, stopped)) = (handle.clone(), bounded(0));
        let mut refusal = None;
        let worker = Worker::spawn("keeper", move || {
            let pause = |connection: &Option<C>| if connection.is_some() { CHECK } else { RETRY };
            while stopped.recv_timeout(pause(&connection)) == Err(RecvTimeoutError::Timeout) {
                let lost = connection.take_if(|it| !it.is_alive()).map(|lost| {
                    report(waiting.clone());
                    lost.name()
                });
                let opened = connection.is_none().then(&mut open);
                match (lost, &opened) {
                    // As after Ctrl-Z, which cpal's PulseAudio client does not survive.
                    (Some(lost), Some(Ok(_))) => {
                        handle.warn(format!("lost {kind} {lost} for a moment"))
                    }
                    (Some(lost), _) => {
                        handle.warn(format!("lost {kind} {lost}; playing on until it is back"));
                    }
                    (None, Some(Ok(found))) => handle.say(format!("found {kind} {}", found.name())),
                    (None, _) => {}
                }
                match opened {
                    Some(Ok(found)) => report(Link::Working(connection.insert(found).name())),
                    Some(Err(DeviceError::Refused(why))) if refusal.as_ref() != Some(&why) => {
                        handle.warn(refusal.insert(why));
                    }
                    _ => {}
                }
            }
        });
        Ok(Self { _stop: stop, _worker: worker })
    }
}
