//! A scripted set against the real program, with simulated controllers on real ports.

use std::fs;
use std::sync::{Arc, Mutex};

use lifesynth::EventKind;
use lifesynth::unstable::devices::midi::{Input, Output, open_input};
use lifesynth::unstable::midi::Message;

use crate::music::{held, keys};
use crate::program::{Process, under_rig, wait_for};
use crate::stage::*;

pub const LAUNCHPAD: &str = "Launchpad X LPX MIDI In";
const PROGRAMMER_MODE: [u8; 9] = [0xF0, 0, 0x20, 0x29, 2, 0x0C, 0x0E, 1, 0xF7];
const OWN_MODE: [u8; 9] = [0xF0, 0, 0x20, 0x29, 2, 0x0C, 0x0E, 0, 0xF7];

type Log = Arc<Mutex<Vec<Vec<u8>>>>;
type Cable = Box<dyn FnMut(&[u8])>;

/// A device with a port each way.
pub struct Simulated {
    pub send: Cable,
    received: Log,
}

impl Simulated {
    fn on_alsa(name: &str) -> Self {
        let (port, received) = (format!("virtual:{name}").parse().unwrap(), Log::default());
        let log = received.clone();
        let listener = move |bytes: &[u8]| log.lock().unwrap().push(bytes.to_vec());
        let input: Input = open_input(&port, Box::new(listener)).unwrap();
        let mut ends = (Output::open(&port).unwrap(), input);
        Self {
            send: Box::new(move |bytes| {
                let (output, _open) = &mut ends;
                assert!(output.send(bytes))
            }),
            received,
        }
    }

    #[cfg(feature = "jack")]
    pub fn on_jack(name: &str) -> Self {
        use jack::{Client, ClientOptions, Control, MidiIn, MidiOut, ProcessScope, RawMidi};
        let (client, _) = Client::new(name, ClientOptions::NO_START_SERVER).unwrap();
        let input = client.register_port("in", MidiIn::default()).unwrap();
        let mut output = client.register_port("out", MidiOut::default()).unwrap();
        let (received, (sender, outgoing)) =
            (Log::default(), std::sync::mpsc::channel::<Vec<u8>>());
        let log = received.clone();
        // The rig's server waits for its clients, so this one may lock and allocate.
        let process = move |_: &Client, scope: &ProcessScope| {
            log.lock().unwrap().extend(input.iter(scope).map(|it| it.bytes.to_vec()));
            let mut writer = output.writer(scope);
            for bytes in outgoing.try_iter().take(2000) {
                writer.write(&RawMidi { time: 0, bytes: &bytes }).unwrap();
            }
            Control::Continue
        };
        let process = jack::contrib::ClosureProcessHandler::new(process);
        let client = client.activate_async((), process).unwrap();
        let send = move |bytes: &[u8]| {
            let _open = &client;
            sender.send(bytes.to_vec()).unwrap();
        };
        Self { send: Box::new(send), received }
    }

    pub fn play(&mut self, messages: &[[u8; 3]]) {
        messages.iter().for_each(|bytes| (self.send)(bytes));
    }

    fn log(&self) -> Vec<Vec<u8>> {
        self.received.lock().unwrap().clone()
    }

    fn messages(&self) -> Vec<Message> {
        self.log().iter().filter_map(|bytes| Message::parse(bytes)).collect()
    }

    #[track_caller]
    pub fn wait_to_get(&self, bytes: &[u8]) {
        wait_for(&format!("{bytes:02X?}"), || self.log().iter().any(|it| it == bytes));
    }
}

fn sounds(stage: &Stage, key: u8) {
    stage.wait_for_event(
        "a note",
        |it| matches!(it, EventKind::NoteOn(note) if note.pitch.key() == key),
    );
}

fn perform_a_set(plug: fn(&str) -> Simulated, options: &str) {
    let (synth, mut keyboard, mut pads) = (plug("synth"), plug("keyboard"), plug(LAUNCHPAD));
    let folder = room();
    fs::create_dir(folder.path().join("config")).unwrap();
    let studio = "# The rig.\n[[keyboard]]\nchannel = 2\nmode = 'play'\n";
    fs::write(folder.path().join("config/studio.toml"), studio).unwrap();
    let mut stage = Stage::start(folder, "", &format!("mine.toml --bpm 200 {options}"));
    let oscsend = |stage: &Stage, message: &str| {
        Process::run(&format!("oscsend 127.0.0.1 {} {message}", stage.port)).exits_with(0)
    };

    pads.wait_to_get(&[0xB0, 96, 21]);
    assert_eq!(pads.log()[0], PROGRAMMER_MODE);
    pads.play(&[[0x90, 11, 127], [0x90, 11, 0]]);
    pads.wait_to_get(&[0x90, 11, 2]);
    sounds(&stage, 48);

    oscsend(&stage, "/learn s track.1.pan");
    stage.program.wait_to_say("move a control for track.1.pan");
    keyboard.play(&[[0xB0, 21, 10], [0xB0, 21, 11]]);
    stage.program.wait_to_say("now drives track.1.pan");
    keyboard.play(&[[0xB0, 21, 12], [0xB0, 21, 127]]);
    stage.wait_for_event(
        "the knob",
        |it| matches!(it, EventKind::TrackSound { sound, .. } if sound.pan == 1.0),
    );

    pads.play(&[[0xB0, 89, 127]]);
    pads.wait_to_get(&[0xB0, 89, 3]);
    pads.play(&[[0xB0, 89, 0]]);
    pads.wait_to_get(&[0xB0, 89, 21]);
    oscsend(&stage, "/set/track/1/follows s root");
    keyboard.play(&[
        [0x90, 54, 90],
        [0x90, 58, 90],
        [0x90, 61, 90],
        [0x80, 54, 0],
        [0x80, 58, 0],
        [0x80, 61, 0],
    ]);
    stage.wait_for_event(
        "the chord's root",
        |it| matches!(it, EventKind::NoteOn(note) if note.pitch.key() % 12 == 6),
    );

    oscsend(&stage, "/set/bpm f 150");
    stage.wait_for_event("the tempo", |it| *it == EventKind::Tempo(150.0));
    pads.play(&[[0xB0, 89, 127], [0xB0, 89, 0]]);
    wait_for("the scene", || {
        stage.events().iter().rfind(|it| matches!(it.kind, EventKind::Tempo(_))).unwrap().kind
            == EventKind::Tempo(200.0)
    });

    keyboard.play(&[[0x91, 25, 90]]);
    synth.wait_to_get(&[0x90, 25, 90]);
    drop((keyboard, pads));
    synth.wait_to_get(&[0x80, 25, 64]);
    wait_for("both losses", || stage.program.errors().matches("lost MIDI input").count() >= 2);
    let pads = plug(LAUNCHPAD);
    pads.wait_to_get(&[0x90, 11, 2]);
    assert_eq!(pads.log()[0], PROGRAMMER_MODE);

    stage.edit("pick = 'all'", "pick = 'all'\nvoice = 'bell'");
    stage.wait_for_event(
        "the edit",
        |it| matches!(it, EventKind::NoteOn(note) if note.voice.to_string() == "bell"),
    );
    oscsend(&stage, "/stop");
    pads.wait_to_get(&[0xB0, 96, 1]);
    oscsend(&stage, "/quit");
    stage.program.exits_with(0);
    wait_for("the device to be given back", || pads.log().last().unwrap() == &OWN_MODE);

    let studio = fs::read_to_string(stage.path("config/studio.toml")).unwrap();
    assert!(studio.contains("# The rig.") && studio.contains("control = \"cc 21\""), "{studio}");
    run_in(stage.folder.path(), "", "render set.take -o set.mid").exits_with(0);
    assert_eq!(keys_in(&stage.path("set.mid")), keys(&synth.messages()));
    assert!(held(&synth.messages()).is_empty());
}

#[test]
#[ignore = "needs an ALSA sequencer or QEMU, and oscsend"]
fn a_set_on_alsa_where_the_launchpad_connects_by_itself() {
    under_rig("with-alsa", &[("RIG_TIMEOUT", "600")], || {
        perform_a_set(Simulated::on_alsa, "--midi-in keyboard --midi-out synth");
    });
}

#[cfg(feature = "jack")]
#[test]
#[ignore = "needs jackd and oscsend"]
fn a_set_on_jack() {
    under_rig("with-jack", &[("RIG_FRAMES", "2048")], || {
        let options = "--midi-in jack:keyboard --midi-in jack:launchpad --midi-out jack:synth";
        perform_a_set(Simulated::on_jack, options);
    });
}

#[cfg(feature = "jack")]
#[test]
#[ignore = "needs jackd"]
fn a_flood_of_knobs_is_thinned_and_overflows_no_queue() {
    use std::time::{Duration, Instant};
    const MESSAGES: u32 = 60_000;

    under_rig("with-jack", &[("RIG_FRAMES", "4096")], || {
        let (synth, mut knobs) = (Simulated::on_jack("synth"), Simulated::on_jack("nanoKONTROL2"));
        let options = "mine.toml --bpm 300 --midi-in jack:nano --midi-out jack:synth";
        let mut stage = Stage::start(room(), "", options);
        knobs.wait_to_get(&[0xB0, 41, 127]);
        let start = Instant::now();
        for count in 0..MESSAGES {
            let value = (count / 4 % 254).abs_diff(127) as u8;
            knobs.play(&[[0xB0, [0, 18, 19, 20][count as usize % 4], value]]);
            let due = start + Duration::from_micros(100) * count;
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        knobs.play(&[[0xB0, 0, 127], [0xB0, 0, 0], [0xB0, 42, 127]]);
        knobs.wait_to_get(&[0xB0, 42, 127]);
        let said = stage.program.quit(libc::SIGINT);
        // The program reports any late note. A stall can cause one, so that is shown and not judged.
        println!("{said}");
        assert!(!said.contains("dropped"), "{said}");

        let events = stage.events();
        let levels = events.iter().filter_map(|event| match event.kind {
            EventKind::TrackSound { sound, .. } => Some(sound.level),
            _ => None,
        });
        let levels: Vec<f32> = levels.collect();
        assert!((20..MESSAGES as usize / 10).contains(&levels.len()), "{}", levels.len());
        println!("{MESSAGES} messages gave {} changes of sound", levels.len());
        assert_eq!(levels.last(), Some(&-60.0));
        assert!(keys(&synth.messages()).len() >= 20);
    });
}
