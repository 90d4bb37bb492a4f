//! Sends messages to the MIDI output ports, each with its time in the unit of its port.

use crossbeam_channel::Receiver;

use super::clocked_devices::ClockedDevices;
use crate::devices::midi::Sender;
use crate::midi::{AT_ONCE, Message, Post};

pub enum OutputPort {
    System(Sender),
    /// By its index among JACK's.
    Jack(usize),
}

pub struct MidiOut {
    /// Each with whether a message has found no room in its queue, so that a note may be left on.
    ports: Vec<(OutputPort, bool)>,
    /// A port's index, and whether it has been found or lost.
    changes: Receiver<(usize, bool)>,
}

impl MidiOut {
    pub fn new(ports: Vec<OutputPort>, changes: Receiver<(usize, bool)>) -> Self {
        Self { ports: ports.into_iter().map(|port| (port, false)).collect(), changes }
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
            Some((OutputPort::Jack(_), _)) => devices.outlet_frame(seconds),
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
        while let Ok((index, is_found)) = self.changes.try_recv() {
            let is_taken =
                self.post(index, if is_found { Post::Found } else { Post::Lost }, devices);
            reset.extend((is_taken && is_found).then_some(index));
        }
        for index in 0..self.ports.len() {
            if std::mem::take(&mut self.ports[index].1) && self.post(index, Post::Release, devices)
            {
                reset.push(index);
            }
        }
        reset
    }

    fn post(&mut self, index: usize, post: Post, devices: &mut ClockedDevices) -> bool {
        let Some((port, has_overflowed)) = self.ports.get_mut(index) else { return false };
        let is_taken = match port {
            OutputPort::System(sender) => sender.post(post),
            OutputPort::Jack(outlet) => devices.post(*outlet, post),
        };
        *has_overflowed |= !is_taken;
        is_taken
    }
}
