//! The scheduler's side of the MIDI outputs: notes and clock, each stamped for its port.

use std::sync::Arc;

use crossbeam_channel::Receiver;

use super::Timeline;
use super::clocked_devices::ClockedDevices;
use crate::devices::Faults;
use crate::devices::midi::Sender;
use crate::midi::{AT_ONCE, ClockOut, Message, Post, Routed, Router};
use crate::music::Tick;
use crate::protocol::Event;

/// Seconds by which Start, Continue and their like precede a pulse, so that it finds them done.
pub const TRANSPORT_LEAD: f64 = 0.001;

/// How a port is reached.
pub enum Carrier {
    System(Sender),
    /// By its index among JACK's.
    Jack(usize),
}

pub struct OutputPort {
    carrier: Carrier,
    /// With its offset in seconds.
    clock: Option<(ClockOut, f64)>,
    /// Whether a message found no room, so that a note may be left on.
    has_overflowed: bool,
}

impl OutputPort {
    /// It gets clock if it has a `clock_offset`, in seconds.
    pub fn new(carrier: Carrier, clock_offset: Option<f64>) -> Self {
        let clock = clock_offset.map(|offset| (ClockOut::default(), offset));
        Self { carrier, clock, has_overflowed: false }
    }

    fn post(&mut self, post: Post, devices: &mut ClockedDevices) -> bool {
        let is_taken = match &self.carrier {
            Carrier::System(sender) => sender.post(post),
            Carrier::Jack(index) => devices.post(*index, post),
        };
        self.has_overflowed |= !is_taken;
        is_taken
    }

    fn send(
        &mut self,
        seconds: Option<f64>,
        message: Message,
        devices: &mut ClockedDevices,
    ) -> bool {
        let time = seconds.map_or(AT_ONCE, |seconds| match self.carrier {
            Carrier::System(_) => devices.nanoseconds_of(seconds),
            Carrier::Jack(_) => devices.outlet_frame(seconds),
        });
        self.post(Post::At(time, message), devices)
    }
}

pub struct MidiOut {
    pub router: Router,
    /// The router's ports, then those that get only clock.
    ports: Vec<OutputPort>,
    /// A port's index, and whether it has been found or lost.
    changes: Receiver<(usize, bool)>,
    routed: Vec<Routed>,
    faults: Arc<Faults>,
}

impl MidiOut {
    pub fn new(
        router: Router,
        ports: Vec<OutputPort>,
        changes: Receiver<(usize, bool)>,
        faults: Arc<Faults>,
    ) -> Self {
        Self { router, ports, changes, routed: Vec::new(), faults }
    }

    pub fn has_ports(&self) -> bool {
        !self.ports.is_empty()
    }

    pub fn advance_to(&mut self, end: Tick, timeline: &Timeline, devices: &mut ClockedDevices) {
        self.run_clocks(timeline, devices, |clock, out| clock.advance_to(end, out));
        self.router.advance_to(end, &mut self.routed);
        self.send_routed(Some(timeline), devices);
    }

    /// An event that `is_prompt` does not wait for its tick.
    pub fn handle(
        &mut self,
        event: &Event,
        timeline: &Timeline,
        is_prompt: bool,
        devices: &mut ClockedDevices,
    ) {
        self.run_clocks(timeline, devices, |clock, out| clock.handle(event, out));
        self.router.handle(event, &mut self.routed);
        self.send_routed((!is_prompt).then_some(timeline), devices);
    }

    pub fn post_to_all(&mut self, post: Post, devices: &mut ClockedDevices) {
        for port in &mut self.ports {
            port.post(post, devices);
        }
    }

    /// Sets right the ports that have gone, come back or been blocked.
    pub fn tend(&mut self, devices: &mut ClockedDevices) {
        while let Ok((index, is_found)) = self.changes.try_recv() {
            self.reset(index, if is_found { Post::Found } else { Post::Lost }, devices);
        }
        for index in 0..self.ports.len() {
            if std::mem::take(&mut self.ports[index].has_overflowed) {
                self.reset(index, Post::Release, devices);
            }
        }
    }

    fn reset(&mut self, index: usize, post: Post, devices: &mut ClockedDevices) {
        let Some(port) = self.ports.get_mut(index) else { return };
        if port.post(post, devices) && post != Post::Lost {
            port.clock.iter_mut().for_each(|(clock, _)| clock.reconnect());
            self.router.reconnect(index, &mut self.routed);
            self.send_routed(None, devices);
        }
    }

    fn run_clocks(
        &mut self,
        timeline: &Timeline,
        devices: &mut ClockedDevices,
        run: impl Fn(&mut ClockOut, &mut Vec<(Tick, Message)>),
    ) {
        let mut messages = Vec::new();
        for port in &mut self.ports {
            let Some((clock, offset)) = &mut port.clock else { continue };
            let offset = *offset;
            run(clock, &mut messages);
            for (tick, message) in messages.drain(..) {
                let lead = if message == Message::Pulse { 0.0 } else { TRANSPORT_LEAD };
                port.send(Some(timeline.seconds_at(tick) + offset - lead), message, devices);
            }
        }
    }

    fn send_routed(&mut self, timeline: Option<&Timeline>, devices: &mut ClockedDevices) {
        for Routed { tick, port, offset, message, .. } in self.routed.drain(..) {
            let seconds = timeline.map(|timeline| timeline.seconds_at(tick) + offset);
            let is_sent =
                self.ports.get_mut(port).is_some_and(|it| it.send(seconds, message, devices));
            self.faults.dropped.add((!is_sent && matches!(message, Message::NoteOn { .. })).into());
        }
    }
}
