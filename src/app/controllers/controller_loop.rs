//! The thread that takes every controller's input, and does MIDI learn and tap tempo.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, TryRecvError};

use super::lights::Lights;
use crate::app::Ends;
use crate::app::studio_worker::StudioJob;
use crate::control::perform::{
    Controllers, Device, Input, LIGHTS_INTERVAL, PortId, Reply, Setup, Taps, Target, Throttle,
};
use crate::devices::threads::{Worker, receive_until};
use crate::piece::Key;
use crate::protocol::{Command, Learnable, Request, Snapshot};

/// The longest sleep while a controller is in use. It bounds the delay of a chord or of a knob's
/// last value.
const TURN: Duration = Duration::from_millis(4);
/// The longest sleep once no controller has been used for [`IDLE_AFTER`].
const IDLE_TURN: Duration = Duration::from_millis(10);
const IDLE_AFTER: Duration = Duration::from_secs(1);
/// How long a port shows as active after a message.
const ACTIVE: Duration = Duration::from_millis(200);
const INPUTS_IN_A_TURN: usize = 256;

pub enum ControllerInput {
    Plugged(PortId, String),
    Unplugged(PortId),
    Midi(PortId, Input, Instant),
    /// From OSC. They are throttled like those of a knob.
    Requests(Vec<Request>),
    Learn(Option<Learnable>),
    Tap(Instant),
    /// The studio has other mappings or zones.
    Setup(Setup),
}

struct ControllerPort {
    id: PortId,
    name: String,
    /// False for a second connection to the same port, which is ignored while the first lasts.
    is_heard: bool,
    lights: Option<Lights>,
    last_message: Option<Instant>,
}

pub struct ControllerLoop {
    ends: Ends,
    epoch: Instant,
    controllers: Controllers,
    devices: Vec<Arc<Device>>,
    ports: Vec<ControllerPort>,
    /// The light threads of unplugged devices, until they have sent their last messages.
    leaving: Vec<Worker>,
    reply: Reply,
    throttle: Throttle,
    taps: Taps,
    shown: Instant,
}

impl ControllerLoop {
    pub fn new(ends: &Ends, setup: &Setup, devices: Vec<Arc<Device>>, learn: &[Target]) -> Self {
        let (mut controllers, mut reply) = (Controllers::new(setup), Reply::default());
        controllers.learn(learn.iter().cloned(), &mut reply);
        Self {
            ends: ends.clone(),
            epoch: Instant::now(),
            controllers,
            devices,
            ports: Vec::new(),
            leaving: Vec::new(),
            reply,
            throttle: Throttle::default(),
            taps: Taps::default(),
            shown: Instant::now(),
        }
    }

    /// Works until `stopped` closes.
    pub fn run(&mut self, inbox: &Receiver<ControllerInput>, stopped: &Receiver<()>) {
        let mut used = Instant::now();
        loop {
            let is_last = stopped.try_recv() == Err(TryRecvError::Disconnected);
            let turn = if used.elapsed() < IDLE_AFTER { TURN } else { IDLE_TURN };
            let first = receive_until(inbox, Instant::now() + turn);
            let snapshot = self.ends.state.snapshot();
            for input in first.into_iter().chain(inbox.try_iter().take(INPUTS_IN_A_TURN)) {
                self.take(input, &snapshot);
                used = Instant::now();
            }
            let now = self.epoch.elapsed();
            self.controllers.tend(now, &mut self.reply);
            self.pass_on(now);
            if is_last {
                return;
            }
            self.show(now, &snapshot);
        }
    }

    fn take(&mut self, input: ControllerInput, snapshot: &Snapshot) {
        match input {
            ControllerInput::Plugged(id, name) => {
                self.ports.push(ControllerPort {
                    id,
                    name,
                    is_heard: false,
                    lights: None,
                    last_message: None,
                });
                self.choose_connections();
            }
            ControllerInput::Unplugged(id) => {
                let gone = self.ports.extract_if(.., |port| port.id == id);
                self.leaving.retain(|worker| !worker.is_finished());
                self.leaving.extend(gone.filter_map(|port| Some(port.lights?.close())));
                self.controllers.disconnect(id, &mut self.reply);
                self.choose_connections();
            }
            ControllerInput::Midi(id, input, came) => {
                self.ports
                    .iter_mut()
                    .filter(|it| it.id == id)
                    .for_each(|it| it.last_message = Some(came));
                let came = came.saturating_duration_since(self.epoch);
                self.controllers.receive(id, input, came, snapshot, &mut self.reply);
            }
            ControllerInput::Requests(requests) => self.reply.requests.extend(requests),
            ControllerInput::Learn(wanted) => self.learn(wanted.as_ref()),
            ControllerInput::Setup(setup) => self.set_up(&setup),
            ControllerInput::Tap(came) => {
                let bpm = self.taps.tap(came.saturating_duration_since(self.epoch));
                if let Some(bpm) = bpm {
                    self.ends.requests.send(Command::Set(Key::BPM, bpm.into()));
                }
            }
        }
    }

    /// Lets go of every key, and starts again with other mappings and zones.
    fn set_up(&mut self, setup: &Setup) {
        let mut before = std::mem::replace(&mut self.controllers, Controllers::new(setup));
        for port in self.ports.iter().filter(|port| port.is_heard) {
            before.disconnect(port.id, &mut self.reply);
            let device = self.devices.iter().find(|device| device.has_port(&port.name)).cloned();
            self.controllers.connect(port.id, &port.name, device);
        }
    }

    /// Listens to the first connection to each port. A port has two if the user named it and the
    /// scan also recognised it.
    fn choose_connections(&mut self) {
        for index in 0..self.ports.len() {
            let (earlier, rest) = self.ports.split_at_mut(index);
            let port = &mut rest[0];
            if port.is_heard
                || self.ends.state.is_quitting()
                || earlier.iter().any(|earlier| earlier.name == port.name)
            {
                continue;
            }
            let device = self.devices.iter().find(|device| device.has_port(&port.name)).cloned();
            self.ends.notices.say(match &device {
                Some(device) => format!("using {} on {}", device.name(), port.name),
                None => format!("listening to {}", port.name),
            });
            port.is_heard = true;
            port.lights =
                device.clone().map(|device| Lights::start(device, &port.name, &self.ends.notices));
            self.controllers.connect(port.id, &port.name, device);
        }
    }

    fn pass_on(&mut self, now: Duration) {
        let Reply { requests, learned, notices } = std::mem::take(&mut self.reply);
        self.throttle.pass(requests, now, |request| self.ends.requests.send(request));
        notices.into_iter().for_each(|notice| self.ends.notices.say(notice));
        learned
            .into_iter()
            .for_each(|learned| self.ends.requests.send_studio_job(StudioJob::Write(learned)));
    }

    fn learn(&mut self, wanted: Option<&Learnable>) {
        match wanted.map(Target::try_from).transpose() {
            Ok(target) => {
                if target.is_some() && self.ports.is_empty() {
                    self.ends
                        .notices
                        .warn("no controller is connected; switch its port on under MIDI in, or name it with --midi-in");
                }
                self.controllers.learn(target, &mut self.reply);
            }
            Err(problem) => self.ends.notices.warn(problem),
        }
    }

    fn show(&mut self, now: Duration, snapshot: &Snapshot) {
        if self.shown.elapsed() < LIGHTS_INTERVAL {
            return;
        }
        self.shown = Instant::now();
        for port in &self.ports {
            if let Some(lights) = &port.lights {
                lights.update(|| self.controllers.lights(port.id, now, snapshot));
            }
        }
        let learning = self.controllers.learning().map(ToString::to_string);
        let monitor = self.controllers.take_monitor();
        self.ends.notices.update_status(|status| {
            let is_active =
                |port: &ControllerPort| port.last_message.is_some_and(|it| it.elapsed() < ACTIVE);
            let heard = self.ports.iter().filter(|port| port.is_heard);
            status.inputs = heard.map(|port| (port.name.clone(), is_active(port))).collect();
            status.learning = learning;
            status.monitor = monitor.or(status.monitor.take());
        });
    }
}
