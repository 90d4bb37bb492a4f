//! Keeps the MIDI inputs open: those that were named, and those that are recognised.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, select};

use super::ControllerInput;
use crate::app::ServiceOptions;
use crate::app::reconnector::{Reconnector, Wanted};
use crate::app::{Notices, side_thread};
use crate::control::perform::{Device, Input, Mapping, PortId, Setup};
use crate::devices::threads::Worker;
use crate::devices::{Connection, DeviceError, midi};
use crate::midi::PortName;

const SCAN: Duration = Duration::from_millis(500);
/// How long a port's thread waits for room in the controller loop's inbox before it drops a message.
const PATIENCE: Duration = Duration::from_millis(250);

/// The ports that a studio names, and its mappings, which may name more.
pub type WantedInputs = (Vec<PortName>, Vec<Mapping>);

pub struct InputPorts {
    notices: Notices,
    inbox: Sender<ControllerInput>,
    devices: Vec<Arc<Device>>,
    mappings: Vec<Mapping>,
    kept: Vec<(PortName, Reconnector)>,
}

impl InputPorts {
    pub fn open(
        notices: &Notices,
        options: &ServiceOptions,
        setup: &Setup,
        devices: &[Arc<Device>],
        inbox: &Sender<ControllerInput>,
    ) -> Result<Self, DeviceError> {
        let mut ports = Self {
            notices: notices.clone(),
            inbox: inbox.clone(),
            devices: devices.to_vec(),
            mappings: Vec::new(),
            kept: Vec::new(),
        };
        options.midi_in.iter().try_for_each(|name| ports.keep(name.clone(), !options.wait))?;
        let named = [&options.midi_in[..], &options.studio.midi_in].concat();
        ports.want((named, setup.mappings.clone()));
        Ok(ports)
    }

    /// Opens the ports that are wanted, and closes those that are neither wanted nor recognised.
    fn want(&mut self, (mut named, mappings): WantedInputs) {
        // JACK's ports are not scanned, since each look at them disturbs the server.
        let mapped = mappings.iter().filter_map(|it| it.port.as_ref()?.parse().ok());
        named.extend(mapped.filter(|name| matches!(name, PortName::Jack(_))));
        self.mappings = mappings;
        let mut kept = std::mem::take(&mut self.kept);
        kept.retain(|(name, _)| {
            named.contains(name) || matches!(name, PortName::System(port) if self.recognises(port))
        });
        self.kept = kept;
        for name in named {
            self.keep(name, false).unwrap_or_else(|refusal| self.notices.warn(refusal));
        }
    }

    /// Looks for new controllers until `stopped` closes, and then closes every port.
    pub fn start(mut self, wanted: Receiver<WantedInputs>, stopped: Receiver<()>) -> Worker {
        side_thread::spawn("port scan", &self.notices.clone(), move || {
            loop {
                self.scan();
                select! {
                    recv(wanted) -> wanted => match wanted {
                        Ok(wanted) => self.want(wanted),
                        Err(_) => return stopped.recv().unwrap_or_default(),
                    },
                    recv(stopped) -> _ => return,
                    default(SCAN) => {}
                }
            }
        })
    }

    fn recognises(&self, port: &str) -> bool {
        let is_known = self.devices.iter().any(|device| device.has_port(port));
        is_known || self.mappings.iter().any(|mapping| mapping.names(port))
    }

    fn scan(&mut self) {
        for port in midi::inputs() {
            if self.recognises(&port) {
                let kept = self.keep(PortName::System(port), false);
                kept.unwrap_or_else(|refusal| self.notices.warn(refusal));
            }
        }
    }

    fn keep(&mut self, name: PortName, is_required: bool) -> Result<(), DeviceError> {
        if self.kept.iter().all(|(kept, _)| *kept != name) {
            let wanted = Wanted::MidiIn(name.clone());
            let (port, inbox) = (name.clone(), self.inbox.clone());
            let reconnector = Reconnector::start(
                &self.notices,
                wanted,
                is_required,
                move || InputConnection::open(&port, &inbox),
                drop,
            )?;
            self.kept.push((name, reconnector));
        }
        Ok(())
    }
}

/// One connection, which tells the controller loop of its start and its end.
struct InputConnection {
    id: PortId,
    input: midi::Input,
    inbox: Sender<ControllerInput>,
}

impl InputConnection {
    fn open(name: &PortName, inbox: &Sender<ControllerInput>) -> Result<Self, DeviceError> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let (id, messages) = (COUNT.fetch_add(1, Ordering::Relaxed), inbox.clone());
        let listener = move |bytes: &[u8]| {
            if let Some(message) = Input::parse(bytes) {
                let _ = messages
                    .send_timeout(ControllerInput::Midi(id, message, Instant::now()), PATIENCE);
            }
        };
        let input = midi::open_input(name, Box::new(listener))?;
        let _ = inbox.send_timeout(ControllerInput::Plugged(id, input.name()), PATIENCE);
        Ok(Self { id, input, inbox: inbox.clone() })
    }
}

impl Connection for InputConnection {
    fn name(&self) -> String {
        self.input.name()
    }

    fn is_alive(&mut self) -> bool {
        self.input.is_alive()
    }
}

impl Drop for InputConnection {
    fn drop(&mut self) {
        let _ = self.inbox.send_timeout(ControllerInput::Unplugged(self.id), PATIENCE);
    }
}
