//! Every MIDI input at once: decides whether a message is learnt, mapped, a pad or a key.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::binding::Binding;
use super::control::describe_move;
use super::keyboard::{Keyboard, Zone, lets_go};
use super::learn::Learner;
use super::mapping::is_on_port;
use super::surface::Surface;
use super::{Device, LearnedMapping, Mode, Setup, Target};
use crate::midi::Message;
use crate::piece::MOST_SCENES;
use crate::protocol::{Command, Request, Snapshot};

/// Identifies a connection.
pub type PortId = usize;

/// What the controllers ask for. The caller empties the lists as it acts on them.
#[derive(Debug, Clone, Default)]
pub struct Reply {
    pub requests: Vec<Request>,
    /// Mappings for the studio file.
    pub learned: Vec<LearnedMapping>,
    /// Messages to show.
    pub notices: Vec<String>,
}

#[derive(Debug)]
struct ControllerPort {
    id: PortId,
    name: String,
    keyboard: Keyboard,
    surface: Option<Surface>,
}

/// The last message, and what came of it.
#[derive(Debug)]
struct Monitor {
    port: PortId,
    message: Message,
    /// Indices of bindings, each with the way that its knob has yet to be turned.
    bindings: Vec<(usize, Option<&'static str>)>,
}

#[derive(Debug)]
pub struct Controllers {
    bindings: Vec<Binding>,
    zones: Vec<Zone>,
    ports: Vec<ControllerPort>,
    /// The first is being learnt, and the others wait their turn.
    learners: VecDeque<Learner>,
    monitor: Option<Monitor>,
}

impl Controllers {
    pub fn new(setup: &Setup) -> Self {
        Self {
            bindings: setup.mappings.iter().cloned().map(Binding::new).collect(),
            zones: setup.zones.clone(),
            ports: Vec::new(),
            learners: VecDeque::new(),
            monitor: None,
        }
    }

    /// Starts to listen to a port, which is a known `device` or else a keyboard with knobs.
    pub fn connect(&mut self, id: PortId, name: &str, device: Option<Arc<Device>>) {
        let (keyboard, surface) = (Keyboard::default(), device.map(Surface::new));
        self.ports.push(ControllerPort { id, name: name.to_owned(), keyboard, surface });
    }

    /// Ends the notes of a port that has gone.
    pub fn disconnect(&mut self, id: PortId, reply: &mut Reply) {
        for port in self.ports.extract_if(.., |port| port.id == id) {
            port.keyboard.abandon(&mut reply.requests);
            self.bindings
                .iter_mut()
                .filter(|it| is_on_port(&it.mapping.port, &port.name))
                .for_each(Binding::forget);
        }
    }

    /// Learns each of `targets` in turn, in place of whatever was being learnt.
    pub fn learn(&mut self, targets: impl IntoIterator<Item = Target>, reply: &mut Reply) {
        self.learners = targets.into_iter().map(Learner::new).collect();
        self.prompt(reply);
    }

    pub fn learning(&self) -> Option<&Target> {
        self.learners.front().map(|learner| &learner.target)
    }

    pub fn receive(
        &mut self,
        id: PortId,
        message: Message,
        now: Duration,
        snapshot: &Snapshot,
        reply: &mut Reply,
    ) {
        self.conclude(now, reply);
        let Some(port) = self.ports.iter_mut().find(|port| port.id == id) else { return };
        let is_pressure = matches!(message, Message::Pressure { .. } | Message::KeyPressure { .. });
        // Pads that sense pressure send it whenever they are touched.
        let is_stray = is_pressure && port.surface.is_some();
        let learner = self.learners.front_mut().filter(|_| !is_stray);
        let is_learnt = learner.is_some_and(|learner| learner.hear(&port.name, message, now));

        let requests = &mut reply.requests;
        let hearing = self.bindings.iter_mut().enumerate();
        let bindings: Vec<_> = hearing
            .filter(|(_, binding)| !is_learnt && binding.mapping.hears(&port.name, message))
            .map(|(index, binding)| (index, binding.receive(message, now, snapshot, requests)))
            .collect();
        // A key that was pressed before it was mapped still needs its release.
        let is_release = match port.surface {
            Some(_) => matches!(message, Message::NoteOff { .. }),
            None => lets_go(message),
        };
        match (&mut port.surface, message) {
            _ if (is_learnt || !bindings.is_empty()) && !is_release => {}
            (Some(surface), _) => surface.receive(message, now, snapshot, requests),
            (None, Message::Program { program: scene @ ..MOST_SCENES, .. }) => {
                requests.push(Command::RecallScene(scene + 1).into());
            }
            (None, _) => port.keyboard.receive((&self.zones, &port.name), message, now, requests),
        }
        if !is_stray || !bindings.is_empty() {
            self.monitor = Some(Monitor { port: id, message, bindings });
        }
    }

    /// Finishes chords, long presses and learning when their time is up. Call it every few
    /// milliseconds.
    pub fn tend(&mut self, now: Duration, reply: &mut Reply) {
        self.conclude(now, reply);
        for port in &mut self.ports {
            port.keyboard.tend(now, &mut reply.requests);
            port.surface.iter_mut().for_each(|surface| surface.tend(now, &mut reply.requests));
        }
    }

    /// The messages that bring a port's lights up to date, as far as its rate allows in one
    /// [`LIGHTS_INTERVAL`](super::LIGHTS_INTERVAL).
    pub fn lights(&mut self, id: PortId, now: Duration, snapshot: &Snapshot) -> Vec<[u8; 3]> {
        let port = self.ports.iter_mut().find(|port| port.id == id);
        let surface = port.and_then(|port| port.surface.as_mut());
        surface.map(|surface| surface.lights(now, snapshot)).unwrap_or_default()
    }

    /// The last message in words, if one has come since this was last asked.
    pub fn take_monitor(&mut self) -> Option<String> {
        let Monitor { port, message, bindings } = self.monitor.take()?;
        let port = self.ports.iter().find(|it| it.id == port)?;
        let effects = bindings.into_iter().filter_map(|(index, way)| {
            let advice = way.map(|way| format!(" (turn {way} to pick it up)")).unwrap_or_default();
            Some(format!(" → {}{advice}", self.bindings.get(index)?.mapping.target))
        });
        // ALSA's names repeat the device's after a colon.
        let name = port.name.trim_start_matches("jack:").split(':').next().unwrap_or_default();
        let channel =
            message.channel().map(|it| format!(", channel {}", it + 1)).unwrap_or_default();
        // A narrow window cuts the end off, so the least useful words come last.
        Some(format!("{}{} · {name}{channel}", describe_move(message), effects.collect::<String>()))
    }

    fn prompt(&self, reply: &mut Reply) {
        reply.notices.extend(self.learning().map(|target| format!("move a control for {target}")));
    }

    fn conclude(&mut self, now: Duration, reply: &mut Reply) {
        let Some(learned) = self.learners.front().and_then(|it| it.learned(now)) else { return };
        self.learners.pop_front();
        self.monitor = None;
        let mut learnt = learned.0.clone();
        for earlier in self.bindings.extract_if(.., |it| learned.replaces(&it.mapping)) {
            if earlier.mapping.target == learnt.target {
                (learnt.range, learnt.curve) = (earlier.mapping.range, earlier.mapping.curve);
            }
        }
        let (port, control) = (learnt.port.clone().unwrap_or_default(), learnt.control);
        let kind = match learnt.mode {
            Mode::Auto => String::new(),
            mode => format!(" ({mode})"),
        };
        let channel = learnt.channel;
        if learnt.target != Target::Nothing {
            self.bindings.push(Binding::new(learnt));
        }
        let mappings = self.bindings.iter().map(|binding| &binding.mapping);
        let targets = mappings
            .filter(|it| it.control == control && it.channel == channel && it.names(&port))
            .map(|mapping| mapping.target.to_string())
            .reduce(|first, second| format!("{first} and {second}"));
        reply.notices.push(match targets {
            Some(targets) => format!("{control}{kind} of {port} now drives {targets}"),
            None => format!("{control} of {port} is no longer mapped"),
        });
        reply.learned.push(learned);
        self.prompt(reply);
    }
}
