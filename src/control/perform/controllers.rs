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
use super::transport::usual_request;
use super::{Device, Input, LearnedMapping, Mode, Parameters, Setup, Target};
use crate::midi::{Message, PortName};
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
    /// Whether a MIDI clock comes from it, or goes to its device.
    has_clock: bool,
    parameters: Parameters,
    keyboard: Keyboard,
    surface: Option<Surface>,
}

/// The last message, and what came of it.
#[derive(Debug)]
struct Monitor {
    port: PortId,
    input: Input,
    /// Indices of bindings, each with the way that its knob has yet to be turned.
    bindings: Vec<(usize, Option<&'static str>)>,
}

#[derive(Debug)]
pub struct Controllers {
    bindings: Vec<Binding>,
    zones: Vec<Zone>,
    clocked: Vec<PortName>,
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
            clocked: setup.clocked.clone(),
            ports: Vec::new(),
            learners: VecDeque::new(),
            monitor: None,
        }
    }

    /// Starts to listen to a port, which is a known `device` or else a keyboard with knobs.
    pub fn connect(&mut self, id: PortId, name: &str, device: Option<Arc<Device>>) {
        let (keyboard, surface) = (Keyboard::default(), device.map(Surface::new));
        let has_clock = self.clocked.iter().any(|port| {
            let (PortName::System(part) | PortName::Virtual(part) | PortName::Jack(part)) = port;
            is_on_port(&Some(part.clone()), name)
        });
        let (name, parameters) = (name.to_owned(), Parameters::default());
        self.ports.push(ControllerPort { id, name, has_clock, parameters, keyboard, surface });
    }

    /// Lets go of the keys, buttons and wheels of a port that has gone.
    pub fn disconnect(&mut self, id: PortId, reply: &mut Reply) {
        for port in self.ports.extract_if(.., |port| port.id == id) {
            port.keyboard.abandon(&mut reply.requests);
            port.surface.into_iter().for_each(|surface| surface.abandon(&mut reply.requests));
            self.bindings
                .iter_mut()
                .filter(|it| is_on_port(&it.mapping.port, &port.name))
                .for_each(|binding| binding.abandon(&mut reply.requests));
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
        input: impl Into<Input>,
        now: Duration,
        snapshot: &Snapshot,
        reply: &mut Reply,
    ) {
        self.conclude(now, reply);
        let Some(port) = self.ports.iter_mut().find(|port| port.id == id) else { return };
        // Data entry counts as its parameter, except to a mapping that names its own controller.
        let part = input.into();
        let input = port.parameters.follow(part).unwrap_or(part);
        let is_pressure =
            matches!(input, Input::Message(Message::Pressure { .. } | Message::KeyPressure { .. }));
        // Pads that sense pressure send it whenever they are touched.
        let is_stray = is_pressure && port.surface.is_some();
        let learner = self.learners.front_mut().filter(|_| !is_stray);
        let is_learnt = learner.is_some_and(|learner| learner.hear(&port.name, input, now));

        let requests = &mut reply.requests;
        let mut bindings = Vec::new();
        for (index, binding) in self.bindings.iter_mut().enumerate().filter(|_| !is_learnt) {
            if let Some(heard) =
                [input, part].into_iter().find(|it| binding.mapping.hears(&port.name, *it))
            {
                bindings.push((index, binding.receive(heard, now, snapshot, requests)));
            }
        }
        // A key that was pressed before it was mapped still needs its release.
        let is_release = match port.surface {
            Some(_) => matches!(input, Input::Message(Message::NoteOff { .. })),
            None => lets_go(input),
        };
        match (&mut port.surface, input) {
            _ if (is_learnt || !bindings.is_empty()) && !is_release => {}
            _ if input.channel().is_none() => requests.extend(usual_request(input, port.has_clock)),
            (Some(surface), _) => surface.receive([input, part], now, snapshot, requests),
            (None, Input::Message(Message::Program { program: scene @ ..MOST_SCENES, .. })) => {
                requests.push(Command::RecallScene(scene + 1).into());
            }
            (None, _) => {
                let scale = &snapshot.piece.music.scale;
                port.keyboard.receive((&self.zones, &port.name), input, scale, now, requests);
            }
        }
        if !is_stray || !bindings.is_empty() {
            self.monitor = Some(Monitor { port: id, input, bindings });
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
        let Monitor { port, input, bindings } = self.monitor.take()?;
        let port = self.ports.iter().find(|it| it.id == port)?;
        let effects = bindings.into_iter().filter_map(|(index, way)| {
            let advice = way.map(|way| format!(" (turn {way} to pick it up)")).unwrap_or_default();
            Some(format!(" → {}{advice}", self.bindings.get(index)?.mapping.target))
        });
        // ALSA's names repeat the device's after a colon.
        let name = port.name.trim_start_matches("jack:").split(':').next().unwrap_or_default();
        let channel = input.channel().map(|it| format!(", channel {}", it + 1)).unwrap_or_default();
        // A narrow window cuts the end off, so the least useful words come last.
        Some(format!("{}{} · {name}{channel}", describe_move(input), effects.collect::<String>()))
    }

    fn prompt(&self, reply: &mut Reply) {
        reply.notices.extend(self.learning().map(|target| format!("move a control for {target}")));
    }

    fn conclude(&mut self, now: Duration, reply: &mut Reply) {
        let Some(learned) = self.learners.front().and_then(|it| it.learned(now)) else { return };
        self.learners.pop_front();
        self.monitor = None;
        let mut learnt = learned.0.clone();
        // A wheel that is mapped from now on would never bring its track back to rest.
        self.ports.iter_mut().for_each(|port| port.keyboard.rest_wheels(&mut reply.requests));
        for mut earlier in self.bindings.extract_if(.., |it| learned.replaces(&it.mapping)) {
            earlier.abandon(&mut reply.requests);
            if earlier.mapping.target == learnt.target {
                (learnt.range, learnt.curve) = (earlier.mapping.range, earlier.mapping.curve);
                // Holding is part of what such a button does, and cannot be told from its messages.
                if learned.keeps_mode_of(&earlier.mapping) {
                    learnt.mode = earlier.mapping.mode;
                }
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
