//! A JACK client that stands for a synth on `peer:in`, and for a controller on `peer:out`.

use std::any::Any;
use std::collections::HashSet;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, unbounded};
use jack::contrib::ClosureProcessHandler;
use jack::{Client, ClientOptions, Control, MidiIn, MidiOut, ProcessScope, RawMidi};
use lifesynth::unstable::midi::Message;

#[derive(Debug, Clone, Copy)]
pub struct Received {
    pub frame: i64,
    pub at: Instant,
    pub message: Message,
}

pub struct Peer {
    pub rate: f64,
    pub controller: Sender<Message>,
    received: Receiver<Received>,
    _client: Box<dyn Any>,
}

impl Peer {
    pub fn start() -> Self {
        let opened = Client::new("peer", ClientOptions::NO_START_SERVER);
        let (client, _) = opened.expect("run this under scripts/rig/with-jack");
        let input = client.register_port("in", MidiIn::default()).unwrap();
        let mut output = client.register_port("out", MidiOut::default()).unwrap();
        let ((controller, to_send), (synth, received)) = (unbounded::<Message>(), unbounded());
        let (rate, mut first) = (client.sample_rate().into(), 0);
        // The rig's server waits for its clients, so this one may allocate.
        let process = ClosureProcessHandler::new(move |_: &Client, scope: &ProcessScope| {
            for RawMidi { time, bytes } in input.iter(scope) {
                let (frame, message) = (first + i64::from(time), Message::parse(bytes).unwrap());
                let _ = synth.send(Received { frame, at: Instant::now(), message });
            }
            let mut writer = output.writer(scope);
            for message in to_send.try_iter() {
                writer.write(&RawMidi { time: 0, bytes: message.encode(&mut [0; 3]) }).unwrap();
            }
            first += i64::from(scope.n_frames());
            Control::Continue
        });
        let client = Box::new(client.activate_async((), process).unwrap());
        Self { rate, controller, received, _client: client }
    }

    /// What has come since the last call.
    pub fn received(&self) -> Vec<Received> {
        self.received.try_iter().collect()
    }
}

/// Each note-on, with its key.
pub fn note_ons(received: &[Received]) -> impl Iterator<Item = (Received, u8)> {
    received.iter().filter_map(|it| match it.message {
        Message::NoteOn { key, .. } => Some((*it, key)),
        _ => None,
    })
}

/// Keys left down on a synth that heeds only note-offs.
pub fn stuck_notes(received: &[Received]) -> usize {
    let mut down = HashSet::new();
    for Received { message, .. } in received {
        match *message {
            Message::NoteOn { channel, key, .. } => down.insert((channel, key)),
            Message::NoteOff { channel, key } => down.remove(&(channel, key)),
            _ => false,
        };
    }
    down.len()
}
