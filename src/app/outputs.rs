//! Carries what the engine dispatches to the audio device, the MIDI ports and the subscribers.

use super::Notices;
use super::clocked_devices::ClockedDevices;
use super::midi_out::MidiOut;
use super::subscribers::Subscribers;
use super::synth_out::SynthOut;
use crate::engine::{Outputs, StampedEvent};
use crate::midi::{Message, Post};
use crate::protocol::EventKind;

pub struct LiveOutputs {
    pub devices: ClockedDevices,
    pub midi: MidiOut,
    pub subscribers: Subscribers,
    synth: SynthOut,
    notices: Notices,
}

impl LiveOutputs {
    pub fn new(devices: ClockedDevices, midi: MidiOut, notices: Notices) -> Self {
        let (subscribers, synth) = (Subscribers::new(notices.clone()), SynthOut::default());
        Self { devices, midi, subscribers, synth, notices }
    }

    /// Looks after devices and ports that have come or gone. Gives the ports that need their set-up.
    pub fn tend(&mut self) -> Vec<usize> {
        self.subscribers.tend();
        self.synth.update_new_device(&mut self.devices);
        self.midi.tend(&mut self.devices)
    }

    pub fn post_to_all_ports(&mut self, post: Post) {
        self.midi.post_to_all(post, &mut self.devices);
    }
}

impl Outputs for LiveOutputs {
    fn send_to_synth(&mut self, seconds: Option<f64>, kind: &EventKind) {
        self.synth.send(seconds, kind, &mut self.devices);
    }

    fn set_ringing_out(&mut self, is_on: bool, seconds: f64) {
        self.synth.set_ringing_out(is_on, seconds, &mut self.devices);
    }

    fn send_to_port(&mut self, port: usize, seconds: Option<f64>, message: Message) {
        let is_sent = self.midi.send(port, seconds, message, &mut self.devices);
        let is_dropped = !is_sent && matches!(message, Message::NoteOn { .. });
        self.notices.faults().dropped.add(is_dropped.into());
    }

    fn publish(&mut self, stamped: &StampedEvent) {
        let deadline = self.devices.instant_of(stamped.seconds);
        self.subscribers.send(&stamped.event, stamped.seconds, deadline);
    }

    fn cancel(&mut self) {
        self.devices.feed().into_iter().for_each(|feed| feed.cancel());
        self.post_to_all_ports(Post::Cancel);
    }

    fn silence_ports(&mut self) {
        self.post_to_all_ports(Post::Silence);
    }

    fn warn(&mut self, problem: &str) {
        self.notices.warn(problem);
    }
}
