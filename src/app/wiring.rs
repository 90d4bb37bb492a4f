//! Opens the devices and ports that a studio names, and connects them to the scheduler.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::midi_out::{MidiOut, OutputPort};
use super::reconnector::{Reconnector, Wanted};
use super::{Demands, Notices};
use crate::devices::audio::{Stream, hosts, with_choices};
use crate::devices::jack::{self, Patchbay, Plan, Socket};
use crate::devices::midi::{self, Output};
use crate::devices::{Attachment, Connection, DeviceError};
use crate::files::studio::Studio;
use crate::midi::{Message, PortName};
use crate::protocol::{Link, Status};

/// Clock messages that may wait for the scheduler: seconds of the fastest clock.
const CLOCK_MESSAGES: usize = 1024;

pub struct Wiring<'a> {
    pub studio: &'a Studio,
    pub demands: &'a Demands,
    pub notices: &'a Notices,
    pub epoch: Instant,
    pub patchbay: Patchbay,
    pub reconnectors: Vec<Reconnector>,
}

impl Wiring<'_> {
    /// Opens the audio device and the JACK client, which are one if the sound goes through JACK.
    pub fn open_devices(&mut self) -> Result<Receiver<Attachment>, DeviceError> {
        let (arrivals, arrived) = unbounded();
        let is_jack = |port: &&PortName| matches!(port, PortName::Jack(_));
        let mut plan = Plan {
            outlets: self.studio.output_ports().iter().filter(is_jack).count(),
            has_inlet: self.studio.clock.input.iter().any(|port| is_jack(&port)),
            ..Plan::default()
        };
        let has_jack_midi = plan.outlets > 0 || plan.has_inlet;
        let is_jack_required = self.demands.ports.iter().any(|port| is_jack(&port));
        let audio = &self.studio.audio;
        let named = audio.device.as_ref();
        plan.has_audio = audio.is_on
            && named
                .map_or_else(|| has_jack_midi && jack::is_running(), |it| it.host == jack::HOST);
        plan.audio_to = named.and_then(|named| named.device.clone());

        let wanted = Wanted::Audio(named.map(ToString::to_string).unwrap_or_default());
        let show = self.status_setter(|status, link| status.audio = link);
        if plan.has_audio {
            self.keep(
                wanted,
                self.demands.audio || is_jack_required,
                attach(self.jack_opener(plan), arrivals),
                show,
            )?;
            return Ok(arrived);
        }
        if audio.is_on {
            let open = attach(self.audio_opener(), arrivals.clone());
            self.keep(wanted, self.demands.audio, open, show).map_err(with_choices)?;
        }
        if has_jack_midi {
            let open = attach(self.jack_opener(plan), arrivals);
            self.keep(Wanted::JackServer, is_jack_required, open, drop)?;
        }
        Ok(arrived)
    }

    pub fn open_midi_out(&mut self) -> Result<MidiOut, DeviceError> {
        let (changes, changed) = unbounded();
        let names = self.studio.output_ports();
        let links = Arc::new(Mutex::new(vec![Link::Off; names.len()]));
        let mut ports = Vec::new();
        let mut jack_outlets = 0;
        for (index, name) in names.into_iter().enumerate() {
            let (changes, links) = (changes.clone(), links.clone());
            let show = self.status_setter(|status, link| status.midi = link);
            let report = move |link: Link| {
                let _ = changes.send((index, matches!(link, Link::Working(_))));
                let mut links = links.lock().unwrap_or_else(PoisonError::into_inner);
                links[index] = link;
                show(summary(&links));
            };
            let (wanted, is_required) =
                (Wanted::MidiOut(name.clone()), self.demands.ports.contains(&name));
            let port = if let PortName::Jack(part) = name {
                let (patchbay, socket) = (self.patchbay.clone(), Socket::Outlet(jack_outlets));
                self.keep(wanted, is_required, move || patchbay.connect(socket, &part), report)?;
                jack_outlets += 1;
                OutputPort::Jack(jack_outlets - 1)
            } else {
                let sender = midi::Sender::start(self.epoch, self.notices.faults().clone());
                self.keep(wanted, is_required, plug(name, sender.clone()), report)?;
                OutputPort::System(sender)
            };
            ports.push(port);
        }
        Ok(MidiOut::new(ports, changed))
    }

    /// JACK's clock comes through its attachment instead of the channel.
    pub fn open_clock_in(&mut self) -> Result<Receiver<(Instant, Message)>, DeviceError> {
        let (messages, received) = bounded(CLOCK_MESSAGES);
        let Some(name) = self.studio.clock.input.clone() else { return Ok(received) };
        let (wanted, is_required) =
            (Wanted::ClockIn(name.clone()), self.demands.ports.contains(&name));
        let patchbay = self.patchbay.clone();
        let open = move || match &name {
            PortName::Jack(part) => patchbay.connect(Socket::Inlet, part),
            name => {
                let messages = messages.clone();
                let listener = move |bytes: &[u8]| {
                    if let Some(message) = Message::parse(bytes).filter(|it| it.channel().is_none())
                    {
                        let _ = messages.try_send((Instant::now(), message));
                    }
                };
                midi::open_input(name, Box::new(listener))
            }
        };
        self.keep(
            wanted,
            is_required,
            open,
            self.status_setter(|status, link| status.clock = link),
        )?;
        Ok(received)
    }

    fn keep(
        &mut self,
        wanted: Wanted,
        is_required: bool,
        open: impl FnMut() -> Result<Box<dyn Connection>, DeviceError> + Send + 'static,
        report: impl FnMut(Link) + Send + 'static,
    ) -> Result<(), DeviceError> {
        self.reconnectors.push(Reconnector::start(
            self.notices,
            wanted,
            is_required,
            open,
            report,
        )?);
        Ok(())
    }

    fn status_setter(&self, show: fn(&mut Status, Link)) -> impl Fn(Link) + use<> {
        let notices = self.notices.clone();
        move |link| notices.update_status(|status| show(status, link))
    }

    fn jack_opener(&self, plan: Plan) -> impl FnMut() -> Opened + use<> {
        let (patchbay, faults) = (self.patchbay.clone(), self.notices.faults().clone());
        move || patchbay.open(&plan, &faults)
    }

    /// Tries each host in turn, and then stays with the one that worked: taking the sound card
    /// while its server restarts would lock that server out.
    fn audio_opener(&self) -> impl FnMut() -> Opened + use<> {
        let (named, buffer) = (self.studio.audio.device.clone(), self.studio.audio.buffer);
        let mut candidates = match &named {
            Some(named) => vec![named.host.clone()],
            None => [hosts(), vec![jack::HOST.to_owned()]].concat(),
        };
        let (part, faults) = (named.and_then(|named| named.device), self.notices.faults().clone());
        let open = move |host: &str| -> Opened {
            if host == jack::HOST {
                let plan = Plan { has_audio: true, ..Plan::default() };
                return Patchbay::default().open(&plan, &faults);
            }
            let (stream, attachment) = Stream::open(host, part.as_deref(), buffer, &faults)?;
            Ok((Box::new(stream), attachment))
        };
        move || {
            if let [only] = candidates.as_slice() {
                return open(only);
            }
            let first = candidates.iter().find_map(|host| Some((host.clone(), open(host).ok()?)));
            let (host, opened) = first.ok_or(DeviceError::Absent("no audio device".into()))?;
            candidates = vec![host];
            Ok(opened)
        }
    }
}

type Opened = Result<(Box<dyn Connection>, Attachment), DeviceError>;

/// Opens a device, and passes its attachment to the scheduler.
fn attach(
    mut open: impl FnMut() -> Opened,
    arrivals: Sender<Attachment>,
) -> impl FnMut() -> Result<Box<dyn Connection>, DeviceError> {
    move || {
        let (connection, attachment) = open()?;
        let _ = arrivals.send(attachment);
        Ok(connection)
    }
}

/// Opens a port, and passes it to the thread that sends to it.
fn plug(
    name: PortName,
    sender: midi::Sender,
) -> impl FnMut() -> Result<Box<dyn Connection>, DeviceError> {
    move || {
        let (sink, connection) = Output::open(&name)?.split();
        let blocked = || DeviceError::Absent(format!("{name} is blocked"));
        sender.plug(sink).then_some(connection).ok_or_else(blocked)
    }
}

/// The ports that are missing if any is, and otherwise all of them.
fn summary(links: &[Link]) -> Link {
    let (mut working, mut waiting) = (Vec::new(), Vec::new());
    for link in links {
        match link {
            Link::Working(name) => working.push(name.as_str()),
            Link::Waiting(name) => waiting.push(name.as_str()),
            Link::Off => {}
        }
    }
    match waiting.is_empty() {
        true => Link::Working(working.join(", ")),
        false => Link::Waiting(waiting.join(", ")),
    }
}
