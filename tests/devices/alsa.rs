//! The program against a real ALSA kernel, with `aseqdump` as the synth. That may mean booting an
//! emulated machine, so all the checks share one test.

use std::sync::{Arc, Mutex};

use lifesynth::unstable::app::{Demands, Instrument};
use lifesynth::unstable::devices::midi::{self, Output};
use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::midi::Message;
use lifesynth::unstable::protocol::Command;

use crate::music::{held, keys, onsets, piece, score};
use crate::program::*;

const LONG_NOTES: &str = "track.1.length=4";

#[test]
#[ignore = "needs an ALSA sequencer, or QEMU"]
fn against_a_real_kernel() {
    under_rig("with-alsa", &[("RIG_TIMEOUT", "900")], || {
        let checks: [(&str, fn()); 8] = [
            ("render", the_notes_are_those_that_render_writes),
            ("signals", each_signal_releases_every_note),
            ("two ports", two_ports_play_at_once_and_one_is_killed_and_restarted_mid_note),
            ("panic", a_panic_in_the_scheduler_releases_every_note),
            ("follow", a_second_lifesynth_follows_through_a_virtual_port),
            ("own ports", we_never_listen_to_our_own_output),
            ("test note", a_test_note_reaches_its_destination),
            ("audio", a_sound_card_plays),
        ];
        for (name, check) in checks {
            println!("checking: {name}");
            check();
        }
    });
}

/// `aseqdump`, on a port of its own.
struct Dump(Process);

impl Dump {
    fn start() -> Self {
        let dump = Self(Process::run("stdbuf -oL aseqdump"));
        wait_for("aseqdump", || dump.text().contains("Source"));
        dump
    }

    fn text(&self) -> String {
        String::from_utf8(self.0.output()).unwrap()
    }

    fn messages(&self) -> Vec<Message> {
        let parse = |line: &str| {
            let numbers: Vec<u8> =
                line.split([' ', ',', '\n']).filter_map(|it| it.parse().ok()).collect();
            Some(match numbers[..] {
                _ if !line.ends_with('\n') => return None,
                [channel, key, velocity] if line.contains("Note on") => {
                    Message::NoteOn { channel, key, velocity }
                }
                [channel, key, ..] if line.contains("Note off") => {
                    Message::NoteOff { channel, key }
                }
                [channel, program] if line.contains("Program") => {
                    Message::Program { channel, program }
                }
                _ if line.contains("Start") => Message::Start,
                _ if line.contains("Stop") => Message::Stop,
                _ if line.contains("Clock") => Message::Pulse,
                _ => return None,
            })
        };
        self.text().split_inclusive('\n').filter_map(parse).collect()
    }

    fn wait_for_a_note(&self) {
        wait_for("a note", || !held(&self.messages()).is_empty());
    }

    fn wait_for_silence(&self) {
        wait_for("every note to end", || held(&self.messages()).is_empty());
    }
}

fn the_notes_are_those_that_render_writes() {
    let mut render = on_piece("render", &[], "--bars 5 -o piece.mid");
    render.exits_with(0);
    let bytes = std::fs::read(&render.files()[0]).unwrap();
    let events = midly::Smf::parse(&bytes).unwrap().tracks.concat().into_iter();
    let written = events.filter_map(|event| {
        let mut bytes = Vec::new();
        event.kind.as_live_event()?.write_std(&mut bytes).unwrap();
        Message::parse(&bytes).filter(|message| !matches!(message, Message::Program { .. }))
    });
    let written: Vec<Message> = written.collect();
    assert_eq!(keys(&written).len(), score(20).len());

    let dump = Dump::start();
    on_piece("play", &[], "--bars 5 --bpm 300 --no-audio --midi-out ASEQ").exits_with(0);
    wait_for("the last note", || dump.messages().len() >= written.len());
    assert_eq!(dump.messages(), written);
}

fn each_signal_releases_every_note() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let dump = Dump::start();
        let options = "--bpm 20 --no-audio --midi-out aseqdump --clock-out aseqdump";
        let mut program = on_piece("play", &[LONG_NOTES], options);
        dump.wait_for_a_note();
        program.quit(signal);
        dump.wait_for_silence();
        wait_for("a Stop", || dump.messages().contains(&Message::Stop));
        assert_eq!(dump.messages()[..2], [Message::Start, Message::Pulse]);
    }
}

fn two_ports_play_at_once_and_one_is_killed_and_restarted_mid_note() {
    let (_file, studio) = studio(
        "[[destination]]\nname = 'near'\nport = 'near'\nchannel = 5\n\
         [[destination]]\nname = 'far'\nport = 'aseqdump'\nchannel = 9",
    );
    let preset = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    let track = |name| format!("[[track]]\nlength = 4\nprogram = 7\ndestination = '{name}'\n");
    std::fs::write(&preset, format!("bpm = 60\n{}{}", track("near"), track("far"))).unwrap();
    // Every `aseqdump` has the same name, so the other port is one of our own.
    let received = Arc::new(Mutex::new(Vec::new()));
    let near = || received.lock().unwrap().clone();
    let listener = {
        let received = received.clone();
        move |bytes: &[u8]| received.lock().unwrap().extend(Message::parse(bytes))
    };
    let _near = midi::open_input(&"virtual:near".parse().unwrap(), Box::new(listener)).unwrap();
    let far = Dump::start();
    let options = format!("{} --seed 1 --no-audio {studio}", preset.path().display());
    let mut program = Process::start(&mut lifesynth(&options));
    far.wait_for_a_note();

    // Restarted at once, it gets its old address, and only the lost subscription shows.
    let stranded = held(&far.messages());
    drop(far);
    let far = Dump::start();
    program.wait_to_say("lost MIDI output aseqdump");
    let played = keys(&near()).len();
    let is_released = |&(channel, key)| far.messages().contains(&Message::NoteOff { channel, key });
    wait_for("the stranded notes to end", || stranded.iter().all(is_released));
    far.wait_for_a_note();
    wait_for("the other port to play on", || keys(&near()).len() > played);
    program.quit(libc::SIGINT);
    wait_for("every note to end", || held(&near()).is_empty() && held(&far.messages()).is_empty());
    for (messages, channel) in [(near(), 4), (far.messages(), 8)] {
        assert!(messages.contains(&Message::Program { channel, program: 6 }));
        assert!(messages.iter().all(|message| message.channel() == Some(channel)));
    }
}

fn a_panic_in_the_scheduler_releases_every_note() {
    let dump = Dump::start();
    let studio = Studio::from_text("audio.on = false\nmidi.out = 'aseqdump'").unwrap();
    let piece = piece(&[LONG_NOTES, "bpm=20"]);
    let mut instrument = Instrument::open(&piece, &studio, &Demands::default()).unwrap();
    let ends = instrument.ends().clone();
    instrument.begin();
    dump.wait_for_a_note();
    ends.requests.send(Command::Panic);
    dump.wait_for_silence();
    wait_for("All Sound Off", || dump.text().matches("controller 120").count() == 16);

    dump.wait_for_a_note();
    ends.state.panic_in("scheduler");
    wait_for("the instrument to quit", || ends.state.is_quitting());
    drop(instrument);
    dump.wait_for_silence();
}

fn a_second_lifesynth_follows_through_a_virtual_port() {
    let dump = Dump::start();
    let (_file, studio) = studio("clock.lost = 'run'");
    let options = format!("--no-audio --clock-in virtual:follower --midi-out aseqdump {studio}");
    let mut follower = on_piece("play", &[], &options);
    follower.wait_to_say("no display");
    on_piece("play", &[], "--no-audio --clock-out follower --bars 2").exits_with(0);
    follower.quit(libc::SIGINT);
    let wanted: Vec<u8> = score(8).into_iter().map(|(_, key)| key).collect();
    assert!(keys(&dump.messages()).starts_with(&wanted), "{}", dump.text());
    dump.wait_for_silence();
}

fn we_never_listen_to_our_own_output() {
    let has = |part: &str| midi::inputs().iter().any(|name| name.contains(part));
    assert!(has("Midi Through"));
    let _ours = ["virtual:echo", "through"].map(|it| Output::open(&it.parse().unwrap()).unwrap());
    assert!(!has("echo") && !has("Midi Through") && !has("lifesynth"), "{:?}", midi::inputs());

    let mut list = Process::start(&mut lifesynth("list devices"));
    list.exits_with(0);
    assert!(String::from_utf8(list.output()).unwrap().lines().any(|line| line.starts_with("echo")));
    let said = on_piece("play", &[], "--no-audio --midi-out nowhere").exits_with(1);
    assert!(said.contains("There are:\n  Midi Through:Midi Through Port-0\n"), "{said}");
}

fn a_test_note_reaches_its_destination() {
    let dump = Dump::start();
    let (_file, studio) = studio("[[destination]]\nname = 'bass'\nport = 'aseqdump'\nchannel = 3");
    Process::start(&mut lifesynth(&format!("test-note bass {studio}"))).exits_with(0);
    let (channel, key) = (2, 60);
    let wanted =
        [Message::NoteOn { channel, key, velocity: 100 }, Message::NoteOff { channel, key }];
    wait_for("the note", || dump.messages() == wanted);
}

/// The recorder opens the loopback first, so that the program must take its format.
fn a_sound_card_plays() {
    if !std::path::Path::new("/proc/asound/Loopback").exists() {
        panic!("this check needs the snd-aloop module");
    }
    let recorder =
        Process::run("arecord -q -D hw:Loopback,1 -t raw -f S16_LE -r 22050 -c 1 -B 2000000");
    let status = || std::fs::read_to_string("/proc/asound/Loopback/pcm1c/sub0/status").unwrap();
    wait_for("the recorder", || status().contains("RUNNING"));
    let options = "--audio alsa:hw:CARD=Loopback,DEV=0 --buffer 8192 --bpm 60";
    // It plays until four beats have arrived, since a slow emulator loses some in dropouts.
    let mut program = on_piece("play", &["track.1.length=0.3"], options);
    program.wait_to_say("at 22050 Hz");
    wait_for("four beats", || {
        let bytes = recorder.output();
        let samples =
            bytes.as_chunks().0.iter().map(|it| f32::from(i16::from_le_bytes(*it)) / 32768.0);
        onsets(&samples.collect::<Vec<_>>()).len() >= 4
    });
    program.quit(libc::SIGINT);
}
