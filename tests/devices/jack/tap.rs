//! A JACK client that records one audio port and two MIDI ports, all on one count of frames.

use std::any::Any;
use std::sync::{Arc, Mutex};

use jack::contrib::ClosureProcessHandler;
use jack::{AudioIn, Client, ClientOptions, Control, MidiIn, ProcessScope};
use lifesynth::unstable::midi::Message;

#[derive(Default)]
struct Recording {
    sound: Vec<f32>,
    midi: [Vec<(usize, Message)>; 2],
}

/// Its ports are `tap:sound`, `tap:first` and `tap:second`.
pub struct Tap {
    recording: Arc<Mutex<Recording>>,
    _client: Box<dyn Any>,
}

impl Tap {
    pub fn start() -> Self {
        let (client, _) = Client::new("tap", ClientOptions::NO_START_SERVER).unwrap();
        let sound = client.register_port("sound", AudioIn::default()).unwrap();
        let ports =
            ["first", "second"].map(|it| client.register_port(it, MidiIn::default()).unwrap());
        let recording = Arc::<Mutex<Recording>>::default();
        let shared = recording.clone();
        // The rig's server waits for its clients, so this one may lock and allocate.
        let process = ClosureProcessHandler::new(move |_: &Client, scope: &ProcessScope| {
            let Recording { sound: samples, midi } = &mut *shared.lock().unwrap();
            for (port, messages) in ports.iter().zip(midi) {
                let parsed =
                    port.iter(scope).map(|it| (it.time, Message::parse(it.bytes).unwrap()));
                messages.extend(parsed.map(|(time, it)| (samples.len() + time as usize, it)));
            }
            samples.extend(sound.as_slice(scope));
            Control::Continue
        });
        Self { recording, _client: Box::new(client.activate_async((), process).unwrap()) }
    }

    pub fn sound(&self) -> Vec<f32> {
        self.recording.lock().unwrap().sound.clone()
    }

    pub fn frames(&self) -> usize {
        self.recording.lock().unwrap().sound.len()
    }

    pub fn timed(&self, port: usize) -> Vec<(usize, Message)> {
        self.recording.lock().unwrap().midi[port].clone()
    }

    pub fn messages(&self, port: usize) -> Vec<Message> {
        self.timed(port).into_iter().map(|(_, message)| message).collect()
    }

    /// The frame and key of each note-on.
    pub fn notes(&self, port: usize) -> Vec<(usize, u8)> {
        let note = |(frame, message)| match message {
            Message::NoteOn { key, .. } => Some((frame, key)),
            _ => None,
        };
        self.timed(port).into_iter().filter_map(note).collect()
    }

    /// The frames of the clock pulses from the first Start to the next Stop.
    pub fn pulses(&self, port: usize) -> Vec<usize> {
        let started = self.timed(port).into_iter().skip_while(|(_, it)| *it != Message::Start);
        let running = started.take_while(|(_, it)| *it != Message::Stop);
        running.filter(|(_, it)| *it == Message::Pulse).map(|(frame, _)| frame).collect()
    }
}
