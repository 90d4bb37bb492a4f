//! Sends messages to the MIDI output ports, each with its time in the unit of its port.

use crossbeam_channel::Receiver;

use super::clocked_devices::ClockedDevices;
use crate::devices::midi::Sender;
use crate::engine::TRANSPORT_LEAD;
use crate::midi::{AT_ONCE, Destination, Message, PortName, Post};

#[derive(Clone)]
pub enum OutputPort {
    System(Sender),
    /// By its index among JACK's.
    Jack(usize),
}

/// The open ports, with what each is sent.
pub struct Outputs {
    pub midi: MidiOut,
    pub destinations: Vec<Destination>,
    /// For each port: its offset in seconds, if it gets clock.
    pub clock_offsets: Vec<Option<f64>>,
}

impl Outputs {
    /// Seconds by which the earliest port is sent to ahead of the sound.
    pub fn lead(&self) -> f64 {
        let earliest = self.destinations.iter().fold(0.0, |earliest, it| it.offset.min(earliest));
        TRANSPORT_LEAD - earliest / 1000.0
    }
}

struct Port {
    name: PortName,
    port: OutputPort,
    /// Whether it has been found or lost.
    changes: Receiver<bool>,
    /// Whether a message has found no room in its queue, so that a note may be left on.
    has_overflowed: bool,
}

pub struct MidiOut {
    ports: Vec<Port>,
}

impl MidiOut {
    pub fn new(ports: impl Iterator<Item = (PortName, OutputPort, Receiver<bool>)>) -> Self {
        let port = |(name, port, changes)| Port { name, port, changes, has_overflowed: false };
        Self { ports: ports.map(port).collect() }
    }

    pub fn index_of(&self, name: &PortName) -> Option<usize> {
        self.ports.iter().position(|port| port.name == *name)
    }

    /// Trades ports with `other`, ends the notes of those that are left behind, and gives the
    /// old index of each new one.
    pub fn swap(&mut self, other: &mut Self, devices: &mut ClockedDevices) -> Vec<Option<usize>> {
        for index in 0..self.ports.len() {
            match other.index_of(&self.ports[index].name) {
                Some(kept) => other.ports[kept].has_overflowed = self.ports[index].has_overflowed,
                None => drop(self.post(index, Post::Release, devices)),
            }
        }
        std::mem::swap(self, other);
        self.ports.iter().map(|port| other.index_of(&port.name)).collect()
    }

    pub fn has_ports(&self) -> bool {
        !self.ports.is_empty()
    }

    /// Sends at `seconds`, or with `None` at once. Says whether there was room.
    pub fn send(
        &mut self,
        index: usize,
        seconds: Option<f64>,
        message: Message,
        devices: &mut ClockedDevices,
    ) -> bool {
        let time = seconds.map_or(AT_ONCE, |seconds| match self.ports.get(index) {
            Some(Port { port: OutputPort::Jack(_), .. }) => devices.outlet_frame(seconds),
            _ => devices.nanoseconds_of(seconds),
        });
        self.post(index, Post::At(time, message), devices)
    }

    pub fn post_to_all(&mut self, post: Post, devices: &mut ClockedDevices) {
        for index in 0..self.ports.len() {
            self.post(index, post, devices);
        }
    }

    /// Ends the notes of ports that have come back or overflowed, and gives those ports.
    pub fn tend(&mut self, devices: &mut ClockedDevices) -> Vec<usize> {
        let mut reset = Vec::new();
        for index in 0..self.ports.len() {
            while let Ok(is_found) = self.ports[index].changes.try_recv() {
                let post = if is_found { Post::Found } else { Post::Lost };
                reset.extend((self.post(index, post, devices) && is_found).then_some(index));
            }
            if std::mem::take(&mut self.ports[index].has_overflowed)
                && self.post(index, Post::Release, devices)
            {
                reset.push(index);
            }
        }
        reset
    }

    fn post(&mut self, index: usize, post: Post, devices: &mut ClockedDevices) -> bool {
        let Some(Port { port, has_overflowed, .. }) = self.ports.get_mut(index) else {
            return false;
        };
        let is_taken = match port {
            OutputPort::System(sender) => sender.post(post),
            OutputPort::Jack(outlet) => devices.post(*outlet, post),
        };
        *has_overflowed |= !is_taken;
        is_taken
    }
}
