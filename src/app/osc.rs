//! The threads that take OSC in and send it out.

use std::io;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, TryRecvError};

use super::ServiceError;
use super::controllers::ControllerInput;
use crate::app::{Ends, Notices, TimedEvent, side_thread};
use crate::control::perform::osc::{Broadcast, Endpoint, decode, interpret};
use crate::devices::threads::Worker;
use crate::devices::udp::{UdpInput, UdpOutput};
use crate::protocol::EventKind;

/// The least time between two complaints, however many packets deserve one.
const COMPLAINTS: Duration = Duration::from_millis(500);
/// A send is tried so many times while the link is busy, with this pause between tries.
const TRIES: u32 = 50;
const BUSY_PAUSE: Duration = Duration::from_millis(1);
/// No event is computed further ahead. A later deadline comes from a clock that has been reset.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

/// Opens the address of the command line, which must work, or else that of the studio file.
pub fn open<T>(
    notices: &Notices,
    demanded: Option<Endpoint>,
    usual: Option<Endpoint>,
    open: fn(Endpoint) -> io::Result<T>,
) -> Result<Option<T>, ServiceError> {
    let open = |address| open(address).map_err(|cause| ServiceError::Socket { address, cause });
    match demanded.or(usual).map(open).transpose() {
        Err(error) if demanded.is_none() => {
            notices.warn(error);
            Ok(None)
        }
        opened => opened,
    }
}

pub struct OscListener {
    input: UdpInput,
    address: Endpoint,
}

impl OscListener {
    pub fn open(address: Endpoint) -> io::Result<Self> {
        let input = UdpInput::open(address.0)?;
        Ok(Self { address: Endpoint(input.address()?), input })
    }

    /// Listens until `stopped` closes.
    pub fn start(
        mut self,
        ends: &Ends,
        inbox: Sender<ControllerInput>,
        stopped: Receiver<()>,
    ) -> Worker {
        let is_open = !self.address.0.ip().is_loopback();
        let caution = if is_open { ", from anyone who can reach it" } else { "" };
        ends.notices.say(format!("taking OSC on {}{caution}", self.address));
        let (ends, mut complained, mut malformed) = (ends.clone(), None::<Instant>, 0_u64);
        side_thread::spawn("OSC in", &ends.notices.clone(), move || {
            let mut complain = |problem: String| {
                if complained.is_none_or(|last| last.elapsed() >= COMPLAINTS) {
                    complained = Some(Instant::now());
                    ends.notices.warn(problem);
                }
            };
            while stopped.try_recv() != Err(TryRecvError::Disconnected) {
                let Some(packet) = self.input.receive() else { continue };
                let Some(messages) = decode(packet) else {
                    malformed += 1;
                    if malformed == 1 {
                        ends.notices.warn("dropped a packet that is not OSC; any more are counted");
                    }
                    continue;
                };
                let snapshot = ends.state.snapshot();
                for message in messages {
                    match interpret(&message, &snapshot) {
                        Ok(requests) => drop(inbox.send(ControllerInput::Requests(requests))),
                        Err(problem) => complain(problem.to_string()),
                    }
                }
            }
            if malformed > 0 {
                ends.notices.warn(format!("malformed OSC packets dropped: {malformed}"));
            }
        })
    }
}

pub struct OscSender(UdpOutput, Endpoint);

impl OscSender {
    pub fn open(address: Endpoint) -> io::Result<Self> {
        Ok(Self(UdpOutput::open(address.0)?, address))
    }

    /// Sends each event as it is heard, until the last.
    pub fn start(self, ends: &Ends) -> Worker {
        let (events, Ends { state, notices, .. }) = (ends.state.subscribe("OSC out"), ends.clone());
        let (mut broadcast, mut has_warned) = (Broadcast::default(), false);
        // The board's height, and the tick for which it was read.
        let (mut rows, mut read_at) = (0, None);
        side_thread::spawn("OSC out", &ends.notices, move || {
            for TimedEvent { event, deadline, .. } in &events {
                thread::sleep(deadline.saturating_duration_since(Instant::now()).min(LONGEST_WAIT));
                if matches!(event.kind, EventKind::NoteOn(_)) && read_at != Some(event.tick) {
                    (rows, read_at) = (state.snapshot().board.size().height, Some(event.tick));
                }
                let sent = broadcast.packet(&event, rows).map(|packet| self.send(&packet));
                if let Some(Err(cause)) = sent
                    && !std::mem::replace(&mut has_warned, true)
                {
                    notices.warn(format!("cannot send OSC to {}: {cause}; still trying", self.1));
                }
            }
        })
    }

    /// Waits a little for a busy link, since a lost note-off would leave its note on.
    fn send(&self, packet: &[u8]) -> io::Result<()> {
        for _ in 1..TRIES {
            match self.0.send(packet) {
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {
                    thread::sleep(BUSY_PAUSE)
                }
                sent => return sent,
            }
        }
        self.0.send(packet)
    }
}
