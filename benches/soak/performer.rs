//! Random commands by OSC, from a MIDI controller and at the window's keyboard.

use std::net::UdpSocket;
use std::process::Command;

use crossbeam_channel::Sender;
use lifesynth::Piece;
use lifesynth::unstable::midi::Message;
use lifesynth::unstable::music::Dice;
use rosc::{OscMessage, OscPacket, OscType};

/// The studio file's mappings: four knobs, and keys that are played above the usual chords.
pub const STUDIO: &str = "map = [
    { control = 'cc 20', target = 'density', from = 0.3, to = 1, mode = 'jump' },
    { control = 'cc 21', target = 'repeat', mode = 'jump' },
    { control = 'cc 22', target = 'track.*.brightness', mode = 'jump' },
    { control = 'cc 23', target = 'bpm', from = 60, to = 200, mode = 'jump' },
]
keyboard = [{ keys = 'C2-B4', mode = 'chord' }, { keys = 'C5-C7', mode = 'play' }]";

/// `start` is there several times, so that it mostly plays.
const ACTIONS: &str = "start start start start stop restart panic freeze step clear reseed reseed \
    stamp/glider stamp/pulsar stamp/acorn shift/left shift/up pan/right rotate mirror mute/1 \
    mute/2 solo/1 next/rule next/scale next/root previous/root follow-chords undo redo loop \
    scene/1 scene/2 scene/3 store-scene/1 store-scene/2 store-scene/3 save-bars save \
    next-piece next-piece previous-piece piece/1 piece/3 preset/groove fill hold/1";
const KEYS: &str =
    "n greater b B o O a A h j m Left Up Return p r x Escape ctrl+z g k c Tab question";
/// The tempo has a knob of its own, and the others are for typing or for large patterns.
const LEFT_ALONE: [&str; 5] = ["bpm", "length", "song", "zoom", "stride"];

pub struct Performer {
    socket: UdpSocket,
    controller: Sender<Message>,
    /// The address of each parameter that a knob can set, with `N` for its track.
    knobs: Vec<String>,
    down: Vec<u8>,
    pub gestures: u64,
}

impl Performer {
    pub fn new(port: u16, controller: Sender<Message>) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.connect(("127.0.0.1", port)).unwrap();
        let described = Piece::reference().into_iter().filter(|it| {
            let has_knob = it.param.remote && it.param.value_at(0.0).is_some();
            has_knob && !it.section.is_memory() && !LEFT_ALONE.contains(&it.name.as_str())
        });
        let knobs = described.map(|it| format!("knob/{}", it.name.replace('.', "/"))).collect();
        Self { socket, controller, knobs, down: Vec::new(), gestures: 0 }
    }

    pub fn ask(&self, address: &str, args: Vec<OscType>) {
        let packet = OscPacket::Message(OscMessage { addr: format!("/{address}"), args });
        self.socket.send(&rosc::encoder::encode(&packet).unwrap()).unwrap();
    }

    /// Makes the next gesture of a sequence that is the same in every run.
    pub fn gesture(&mut self) {
        self.gestures += 1;
        let dice = Dice::new(self.gestures);
        let roll = |purpose: &str, count: usize| dice.about(purpose).below(count as u32) as usize;
        let pick = |words: &'static str| {
            let words: Vec<&str> = words.split_whitespace().collect();
            words[roll("word", words.len())]
        };
        let channel = 0;
        match roll("kind", 20) {
            0..=3 => self.ask(pick(ACTIONS), Vec::new()),
            4..=8 => {
                let track = (1 + roll("track", 4)).to_string();
                let address = self.knobs[roll("knob", self.knobs.len())].replace('N', &track);
                self.ask(&address, vec![(dice.unit() as f32).into()]);
            }
            9..=10 => {
                let cell = [1 + roll("x", 16), 1 + roll("y", 16), 1];
                self.ask("cell", cell.map(|it| (it as i32).into()).to_vec());
            }
            11..=14 => {
                let (controller, from) = (20 + roll("knob", 4) as u8, roll("from", 108) as u8);
                (from..from + 20)
                    .for_each(|value| self.send(Message::Control { channel, controller, value }));
            }
            15..=16 => {
                self.let_go();
                let root = 40 + roll("root", 48) as u8;
                self.down = vec![root, root + 3 + roll("third", 2) as u8, root + 7];
                for &key in &self.down {
                    self.send(Message::NoteOn { channel, key, velocity: 90 });
                }
            }
            17..=18 => self.let_go(),
            _ => {
                let words =
                    ["search", "--name", "lifesynth", "windowfocus", "key", "--window", "0"];
                assert!(
                    Command::new("xdotool").args(words).arg(pick(KEYS)).status().unwrap().success()
                );
            }
        }
    }

    pub fn let_go(&mut self) {
        for key in std::mem::take(&mut self.down) {
            self.send(Message::NoteOff { channel: 0, key });
        }
    }

    fn send(&self, message: Message) {
        self.controller.send(message).unwrap();
    }
}
