//! Keeps open the devices and ports that a studio names, and changes them while the music plays.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::ends::SchedulerJob;
use super::midi_out::{MidiOut, OutputPort, Outputs};
use super::openers::{attach, audio_opener, plug};
use super::reconnector::{Reconnector, Wanted};
use super::{Demands, Ends};
use crate::devices::audio::with_choices;
use crate::devices::jack::{self, Patchbay, Plan, Socket};
use crate::devices::{Attachment, DeviceError, midi};
use crate::files::studio::Studio;
use crate::midi::{Message, PortName};
use crate::protocol::{Link, Status};

/// Clock messages that may wait for the scheduler: seconds of the fastest clock.
const CLOCK_MESSAGES: usize = 1024;
/// The longest wait for the scheduler to take new ports, and the time that the last note-offs then
/// get to leave the old ones.
const HANDOVER: Duration = Duration::from_secs(2);
const DRAINING: Duration = Duration::from_millis(100);

/// The scheduler's ends of what a [`Wiring`] opens.
pub struct Wires {
    pub arrivals: Receiver<Attachment>,
    /// From one of the system's ports. JACK's come through its device.
    pub clock_messages: Receiver<(Instant, Message)>,
    pub outputs: Outputs,
}

struct OpenPort {
    name: PortName,
    port: OutputPort,
    changes: Receiver<bool>,
    _reconnector: Reconnector,
}

/// Each open output, with whether it gets notes and clock, for the lamps.
type Links = Arc<Mutex<Vec<(PortName, Link, [bool; 2])>>>;

/// Its fields close in order, so that ports close before the JACK client that carries them.
pub struct Wiring {
    clock_in: Option<Reconnector>,
    ports: Vec<OpenPort>,
    /// A JACK client for MIDI alone.
    jack: Option<Reconnector>,
    audio: Option<Reconnector>,
    /// Whether the audio's reconnector keeps the patchbay's client open.
    is_audio_on_jack: bool,
    /// What is wired now.
    studio: Studio,
    ends: Ends,
    epoch: Instant,
    patchbay: Patchbay,
    links: Links,
    arrivals: Sender<Attachment>,
    clock_messages: Sender<(Instant, Message)>,
}

fn is_jack(port: &PortName) -> bool {
    matches!(port, PortName::Jack(_))
}

fn has_jack_midi(studio: &Studio) -> bool {
    studio.output_ports().iter().chain(&studio.clock.input).any(is_jack)
}

fn plays_through_jack(studio: &Studio) -> bool {
    let by_itself = || has_jack_midi(studio) && jack::is_running();
    studio.audio.is_on
        && studio.audio.device.as_ref().map_or_else(by_itself, |it| it.host == jack::HOST)
}

impl Wiring {
    pub fn open(
        studio: &Studio,
        demands: &Demands,
        ends: &Ends,
        epoch: Instant,
    ) -> Result<(Self, Wires), DeviceError> {
        let ((arrivals, arrived), (clock_messages, received)) =
            (unbounded(), bounded(CLOCK_MESSAGES));
        let (clock_in, ports, jack, audio, is_audio_on_jack, patchbay, links) = Default::default();
        let mut wiring = Self {
            clock_in,
            ports,
            jack,
            audio,
            is_audio_on_jack,
            studio: studio.clone(),
            ends: ends.clone(),
            epoch,
            patchbay,
            links,
            arrivals,
            clock_messages,
        };
        let is_jack_required = demands.ports.iter().any(is_jack);
        let outlets = studio.output_ports().into_iter().filter(is_jack).count();
        wiring.provide(outlets, studio.clock.input.as_ref().is_some_and(is_jack))?;
        wiring
            .open_audio(studio, demands.audio || is_jack_required && plays_through_jack(studio))?;
        wiring.keep_jack_for(studio, is_jack_required)?;
        wiring.open_ports(studio, demands)?;
        wiring.clock_in = wiring.open_clock_in(studio, demands)?;
        let outputs = wiring.outputs();
        Ok((wiring, Wires { arrivals: arrived, clock_messages: received, outputs }))
    }

    /// Changes to another studio. If something that is new cannot be opened, the old plays on. A
    /// missing port is waited for unless `demands` has it.
    pub fn change(&mut self, studio: &Studio, demands: &Demands) -> Result<(), DeviceError> {
        let before = self.studio.clone();
        let opened = self.open_new(studio, &before, demands);
        if opened.is_ok() {
            self.studio = studio.clone();
        }
        let wanted = self.studio.output_ports();
        let gone: Vec<_> = self.ports.extract_if(.., |it| !wanted.contains(&it.name)).collect();
        let outputs = self.outputs();
        if (before.wired(), &before.clock_out) != (self.studio.wired(), &self.studio.clock_out) {
            let (done, old) = bounded(1);
            self.ends.requests.send_job(SchedulerJob::Rewire(Box::new(outputs), done));
            let _old = old.recv_timeout(HANDOVER);
            std::thread::sleep(if gone.is_empty() { Duration::ZERO } else { DRAINING });
        }
        for OpenPort { port, _reconnector: reconnector, .. } in gone {
            drop(reconnector);
            if let OutputPort::Jack(outlet) = port {
                self.patchbay.disconnect(Socket::Outlet(outlet));
            }
        }
        if before.clock != self.studio.clock {
            self.ends.requests.send_job(SchedulerJob::Follow(self.studio.clock.clone()));
        }
        opened
    }

    fn open_new(
        &mut self,
        studio: &Studio,
        before: &Studio,
        demands: &Demands,
    ) -> Result<(), DeviceError> {
        self.keep_jack_for(studio, demands.ports.iter().any(is_jack))?;
        self.open_ports(studio, demands)?;
        if studio.audio != before.audio {
            self.change_audio(studio, before)?;
        }
        if studio.clock.input != before.clock.input {
            // JACK has one port for it, so the old leader goes first.
            self.clock_in = None;
            self.patchbay.disconnect(Socket::Inlet);
            self.ends.notices.update_status(|status| status.clock = Link::Off);
            match self.open_clock_in(studio, demands) {
                Ok(opened) => self.clock_in = opened,
                Err(error) => {
                    self.clock_in = self.open_clock_in(before, &Demands::default())?;
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    /// Opens the new device before it closes the old, unless they are one and the same.
    fn change_audio(&mut self, studio: &Studio, before: &Studio) -> Result<(), DeviceError> {
        let needs_our_client = plays_through_jack(studio) && self.patchbay.is_open();
        let closes_audio =
            needs_our_client && self.jack.is_none() || studio.audio.device == before.audio.device;
        self.jack.take_if(|_| needs_our_client);
        self.audio.take_if(|_| closes_audio);
        let opened = self.open_audio(studio, true);
        if opened.is_err() && closes_audio {
            self.open_audio(before, false)?;
        }
        self.keep_jack_for(if opened.is_ok() { studio } else { before }, false)?;
        opened
    }

    fn open_audio(&mut self, studio: &Studio, is_required: bool) -> Result<(), DeviceError> {
        let (audio, notices) = (&studio.audio, &self.ends.notices);
        let wanted =
            Wanted::Audio(audio.device.as_ref().map(ToString::to_string).unwrap_or_default());
        let show = self.status_setter(|status, link| status.audio = link);
        let is_on_jack = plays_through_jack(studio);
        // JACK is the last choice, and may then carry MIDI too, unless another client is to.
        let patchbay = Some(self.patchbay.clone()).filter(|_| is_on_jack || !has_jack_midi(studio));
        let open = audio_opener(audio, is_on_jack, patchbay.unwrap_or_default(), notices.faults());
        let open = attach(open, self.arrivals.clone());
        self.audio = match audio.is_on {
            true => {
                let started = Reconnector::start(notices, wanted, is_required, open, show);
                Some(
                    started
                        .map_err(|error| if is_on_jack { error } else { with_choices(error) })?,
                )
            }
            false => {
                show(Link::Off);
                None
            }
        };
        self.is_audio_on_jack = is_on_jack;
        Ok(())
    }

    /// Opens a client for JACK's MIDI ports, if there are any and no client carries them.
    fn keep_jack_for(&mut self, studio: &Studio, is_required: bool) -> Result<(), DeviceError> {
        let is_carried = self.is_audio_on_jack || self.jack.is_some() || self.patchbay.is_open();
        if has_jack_midi(studio) && !is_carried {
            let (patchbay, notices) = (self.patchbay.clone(), &self.ends.notices);
            let faults = notices.faults().clone();
            let open =
                attach(move || patchbay.open(&Plan::default(), &faults), self.arrivals.clone());
            self.jack =
                Some(Reconnector::start(notices, Wanted::JackServer, is_required, open, drop)?);
        }
        Ok(())
    }

    /// Has JACK's client carry at least these MIDI ports.
    fn provide(&self, outlets: usize, has_inlet: bool) -> Result<(), DeviceError> {
        if let Some(added) = self.patchbay.provide(outlets, has_inlet)? {
            self.ends.requests.send_job(SchedulerJob::AddJackPorts(added));
        }
        Ok(())
    }

    /// Opens those of a studio's outputs that are not open.
    fn open_ports(&mut self, studio: &Studio, demands: &Demands) -> Result<(), DeviceError> {
        for name in studio.output_ports() {
            if self.ports.iter().all(|open| open.name != name) {
                let opened = self.open_port(&name, demands.ports.contains(&name))?;
                self.ports.push(opened);
            }
        }
        Ok(())
    }

    fn open_port(&self, name: &PortName, is_required: bool) -> Result<OpenPort, DeviceError> {
        let ((changed, changes), notices) = (unbounded(), &self.ends.notices);
        let (links, own, lamps) = (self.links.clone(), name.clone(), notices.clone());
        lock(&links).push((name.clone(), Link::Off, [false; 2]));
        let report = move |link: Link| {
            let _ = changed.send(matches!(link, Link::Working(_)));
            let mut links = lock(&links);
            links.iter_mut().filter(|it| it.0 == own).for_each(|it| it.1 = link.clone());
            lamps.update_status(|status| show_links(&links, status));
        };
        let wanted = Wanted::MidiOut(name.clone());
        let (port, _reconnector) = if let PortName::Jack(part) = name.clone() {
            let is_used = |at: &usize| {
                self.ports.iter().any(|it| matches!(it.port, OutputPort::Jack(used) if used == *at))
            };
            let outlet = (0..self.ports.len()).find(|at| !is_used(at)).unwrap_or(self.ports.len());
            self.provide(outlet + 1, false)?;
            let patchbay = self.patchbay.clone();
            let open = move || patchbay.connect(Socket::Outlet(outlet), &part);
            (
                OutputPort::Jack(outlet),
                Reconnector::start(notices, wanted, is_required, open, report)?,
            )
        } else {
            let sender = midi::Sender::start(self.epoch, notices.faults().clone());
            let open = plug(name.clone(), sender.clone());
            (
                OutputPort::System(sender),
                Reconnector::start(notices, wanted, is_required, open, report)?,
            )
        };
        Ok(OpenPort { name: name.clone(), port, changes, _reconnector })
    }

    /// The open ports as the scheduler takes them. It also brings the lamps up to date.
    fn outputs(&self) -> Outputs {
        let (studio, names) = (&self.studio, self.studio.output_ports());
        let (destinations, mut links) = (studio.wired(), lock(&self.links));
        links.retain(|(name, ..)| names.contains(name));
        for (name, _, uses) in links.iter_mut() {
            let gets_notes = destinations.iter().any(|it| it.port.as_ref() == Some(name));
            *uses = [gets_notes, studio.clock_offset(name).is_some()];
        }
        self.ends.notices.update_status(|status| show_links(&links, status));
        let open = names.iter().filter_map(|name| self.ports.iter().find(|it| it.name == *name));
        Outputs {
            midi: MidiOut::new(
                open.map(|it| (it.name.clone(), it.port.clone(), it.changes.clone())),
            ),
            clock_offsets: names.iter().map(|port| studio.clock_offset(port)).collect(),
            destinations,
        }
    }

    /// JACK's clock comes through its attachment instead of the channel.
    fn open_clock_in(
        &self,
        studio: &Studio,
        demands: &Demands,
    ) -> Result<Option<Reconnector>, DeviceError> {
        let Some(name) = studio.clock.input.clone() else { return Ok(None) };
        self.provide(0, is_jack(&name))?;
        let (wanted, is_required) = (Wanted::ClockIn(name.clone()), demands.ports.contains(&name));
        let (patchbay, messages) = (self.patchbay.clone(), self.clock_messages.clone());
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
        let show = self.status_setter(|status, link| status.clock = link);
        Reconnector::start(&self.ends.notices, wanted, is_required, open, show).map(Some)
    }

    fn status_setter(&self, show: fn(&mut Status, Link)) -> impl Fn(Link) + use<> {
        let notices = self.ends.notices.clone();
        move |link| notices.update_status(|status| show(status, link))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn show_links(links: &[(PortName, Link, [bool; 2])], status: &mut Status) {
    let used_for = |job: usize| summary(links.iter().filter(|it| it.2[job]).map(|it| &it.1));
    (status.midi, status.clock_out) = (used_for(0), used_for(1));
}

/// The ports that are missing if any is, and otherwise all of them.
fn summary<'a>(links: impl Iterator<Item = &'a Link>) -> Link {
    let (mut working, mut waiting) = (Vec::new(), Vec::new());
    for link in links {
        match link {
            Link::Working(name) => working.push(name.as_str()),
            Link::Waiting(name) => waiting.push(name.as_str()),
            Link::Off => {}
        }
    }
    match (working.is_empty(), waiting.is_empty()) {
        (true, true) => Link::Off,
        (false, true) => Link::Working(working.join(", ")),
        (_, false) => Link::Waiting(waiting.join(", ")),
    }
}
