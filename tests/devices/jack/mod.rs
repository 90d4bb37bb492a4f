//! The program against a real JACK server and real peers.

mod faults;
mod rewiring;
mod tap;
mod window;

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use jack::{Client, ClientOptions};
use lifesynth::unstable::app::{self, Demands, Instrument, Signals};
use lifesynth::unstable::devices::midi::{Output, open_input};
use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::midi::Message;
use tap::Tap;

use crate::music::{held, keys, onsets, piece, score};
use crate::program::*;

/// Long periods give the scheduler 170 ms of horizon.
const PERIOD: usize = 4096;
const SHORT_NOTES: &str = "track.1.length=0.3";

fn with_jack(body: fn()) {
    with_rigs("with-jack", body);
}

/// One at a time, since clients of one name share a socket even across servers.
fn with_rigs(names: &str, body: fn()) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    under_rig(names, &[("RIG_FRAMES", &PERIOD.to_string())], body);
}

fn patchbay() -> Client {
    Client::new("patchbay", ClientOptions::NO_START_SERVER).unwrap().0
}

fn connect(from: &str, to: &str) {
    let patchbay = patchbay();
    wait_for(from, || patchbay.connect_ports_by_name(from, to).is_ok());
}

/// Checks notes against the score, at so many frames a beat from `start`, to within `tolerance`.
#[track_caller]
fn assert_on_beats(notes: &[(usize, u8)], beats: u64, start: usize, beat: f64, tolerance: f64) {
    let score = score(beats);
    assert_eq!(notes.len(), score.len(), "{notes:?}");
    for ((frame, key), (number, wanted)) in notes.iter().zip(score) {
        let error = *frame as f64 - start as f64 - number as f64 * beat;
        // Under another's clock, the first step is released by its pulse.
        let is_on_time =
            error.abs() <= tolerance || (number == 0 && tolerance > 1.0 && error > 0.0);
        assert!(*key == wanted && is_on_time, "beat {number}: key {key}, {error} frames off");
    }
}

#[test]
#[ignore = "needs jackd"]
fn sound_notes_and_clock_share_their_frames() {
    with_jack(|| {
        let tap = Tap::start();
        let (_file, studio) =
            studio("[[destination]]\nname = 'early'\nport = 'jack:tap:second'\noffset = -50");
        let options =
            "--bars 2 --bpm 133 --audio jack:tap --midi-out jack:first --clock-out jack:first";
        on_piece("play", &[SHORT_NOTES], options).exits_with(0);

        let (beat, pulses, sound) = (48_000.0 * 60.0 / 133.0, tap.pulses(0), tap.sound());
        assert_eq!(pulses.len(), 8 * 24);
        for (number, frame) in pulses.iter().enumerate() {
            assert_eq!(frame - pulses[0], (number as f64 * beat / 24.0).round() as usize);
        }
        assert_on_beats(&tap.notes(0), 8, pulses[0], beat, 0.5);
        assert!(held(&tap.messages(0)).is_empty());
        // The first sample of a sine may be zero, and each chord takes a few to pass the threshold.
        let first_sample = sound.iter().position(|sample| *sample != 0.0).unwrap();
        assert!((pulses[0]..=pulses[0] + 1).contains(&first_sample), "{first_sample} {pulses:?}");
        let lags: Vec<_> =
            onsets(&sound).iter().zip(pulses.iter().step_by(24)).map(|(a, b)| a - b).collect();
        assert!(lags.len() == 8 && lags.iter().all(|lag| *lag < 48), "{lags:?}");

        drop(tap);
        let tap = Tap::start();
        let options = format!("--bars 1 --no-audio --clock-out jack:first {studio}");
        on_piece("play", &["track.1.destination=early"], &options).exits_with(0);
        assert_on_beats(&tap.notes(1), 4, tap.pulses(0)[0] - 2400, 24_000.0, 0.5);
    });
}

#[test]
#[ignore = "needs jackd and fluidsynth"]
fn fluidsynth_sounds_our_notes() {
    with_jack(|| {
        let tap = Tap::start();
        let font = "/usr/share/sounds/sf2/TimGM6mb.sf2";
        let _synth = Process::run(&format!("fluidsynth -a jack -m jack -r 48000 -R 0 -C 0 {font}"));
        connect("fluidsynth-midi:left", "tap:sound");
        wait_for("its input", || {
            !patchbay().ports(Some("fluid.*midi_00"), None, jack::PortFlags::empty()).is_empty()
        });
        // A woodblock, which is silent again before the next beat.
        let settings = [SHORT_NOTES, "track.1.program=116"];
        on_piece("play", &settings, "--bars 1 --bpm 60 --no-audio --midi-out jack:fluid")
            .exits_with(0);
        let beats = onsets(&tap.sound());
        assert_eq!(beats.len(), 4, "{beats:?}");
        assert!(beats.windows(2).all(|it| (it[1] - it[0]).abs_diff(48_000) <= PERIOD), "{beats:?}");
    });
}

#[test]
#[ignore = "needs jackd and jack_midi_clock"]
fn we_follow_jack_midi_clock_and_stop_when_it_vanishes() {
    with_jack(|| {
        let (tap, leader) = (Tap::start(), Process::run("jack_midi_clock -b 100 -B"));
        connect("jack_midi_clock:mclk_out", "tap:second");
        let options = "--no-audio --clock-in jack:mclk_out --midi-out jack:first";
        let mut follower = on_piece("play", &[], options);
        follower.wait_to_say("no display");
        let settled = tap.frames() + 48_000;
        wait_for("a second", || tap.frames() > settled);
        assert_eq!(tap.notes(0), []);
        patchbay().transport().start().unwrap();
        wait_for("ten beats", || tap.pulses(1).len() > 24 * 10);
        leader.signal(libc::SIGTERM);
        follower.wait_to_say("the MIDI clock has vanished");
        wait_for("every note to end", || held(&tap.messages(0)).is_empty());

        let notes = tap.notes(0);
        assert_on_beats(&notes[..score(10).len()], 10, tap.pulses(1)[0], 28_800.0, 2.0);
        follower.quit(libc::SIGINT);
    });
}

#[test]
#[ignore = "needs jackd"]
fn a_second_lifesynth_follows_the_first_bar_for_bar() {
    with_jack(|| {
        let tap = Tap::start();
        let options = "--no-audio --clock-in jack:virtual --midi-out jack:second --bars 5";
        let mut follower = on_piece("play", &[], options);
        follower.wait_to_say("no display");
        let options =
            "--no-audio --clock-out jack:clock_in --midi-out jack:first --bars 5 --bpm 150";
        on_piece("play", &[], options).exits_with(0);
        let start = tap.notes(0)[0].0;
        assert_on_beats(&tap.notes(0), 20, start, 19_200.0, 0.5);
        assert_on_beats(&tap.notes(1), 20, start, 19_200.0, 1.01);
        wait_for("every note to end", || held(&tap.messages(1)).is_empty());
    });
}

#[test]
#[ignore = "needs jackd"]
fn a_port_or_server_that_returns_is_played_to_again() {
    with_jack(|| {
        let tap = Tap::start();
        let mut program = on_piece("play", &["track.1.length=4"], "--midi-out jack:first");
        wait_for("a note", || !tap.notes(0).is_empty());
        let stranded = held(&tap.messages(0));
        drop(tap);
        program.wait_to_say("lost MIDI output jack:tap:first");
        let tap = Tap::start();
        wait_for("a note", || !tap.notes(0).is_empty());
        let released =
            |&(channel, key)| tap.messages(0).contains(&Message::NoteOff { channel, key });
        wait_for("the stranded notes to end", || stranded.iter().all(released));

        drop(tap);
        signal_the_rigs_server(libc::SIGTERM);
        program.wait_to_say("lost audio device jack");
        let name = std::env::var("JACK_DEFAULT_SERVER").unwrap();
        // JACK counts a server as active until its process has been reaped.
        let process = format!("/proc/{}", std::env::var("RIG_SERVER_PID").unwrap());
        wait_for("the server to end", || !std::path::Path::new(&process).exists());
        let mut server = Process::run(&format!("jackd -n {name} --sync -d dummy -r 44100 -p 4096"));
        program.wait_to_say("found audio device jack at 44100 Hz");
        let tap = Tap::start();
        connect("lifesynth:out_left", "tap:sound");
        wait_for("notes and sound", || {
            !tap.notes(0).is_empty() && !onsets(&tap.sound()).is_empty()
        });
        program.quit(libc::SIGTERM);
        assert!(held(&tap.messages(0)).is_empty());
        drop(tap);
        server.quit(libc::SIGTERM);
    });
}

#[test]
#[ignore = "needs jackd"]
fn single_ports_carry_a_test_note_out_and_any_message_in_but_never_our_own() {
    with_jack(|| {
        let tap = Tap::start();
        Process::start(&mut lifesynth("test-note --midi-out jack:first --note A4")).exits_with(0);
        assert_eq!((keys(&tap.messages(0)), tap.messages(0).len()), (vec![69], 2));
        let said = Process::start(&mut lifesynth("test-note --midi-out jack:tap")).exits_with(1);
        assert!(
            said.contains("more than one JACK MIDI output:\n  tap:first\n  tap:second"),
            "{said}"
        );

        let _ours = Output::open(&"jack:virtual".parse().unwrap()).unwrap();
        assert!(open_input(&"jack:lifesynth".parse().unwrap(), Box::new(|_| {})).is_err());
        let _peer = Process::run("jack_midiseq peer 24000 0 61 8000");
        connect("peer:out", "tap:second");
        let (sender, received) = mpsc::channel();
        let listener = Box::new(move |bytes: &[u8]| drop(sender.send(bytes.to_vec())));
        let _input = open_input(&"jack:peer".parse().unwrap(), listener).unwrap();
        assert_eq!(received.recv_timeout(Duration::from_secs(60)).unwrap()[1], 61);
    });
}

#[test]
#[ignore = "needs jackd"]
fn a_port_is_pointed_out_when_its_prefix_is_missing_and_connects_once_it_is_mapped() {
    with_jack(|| {
        let (_tap, _keys) = (Tap::start(), Process::run("jack_midiseq keys 24000 0 61 8000"));
        connect("keys:out", "tap:second");
        for (call, port) in [
            ("--midi-in keys:out", "keys:out"),
            ("monitor keys:out", "keys:out"),
            ("--midi-out tap:first", "tap:first"),
            ("test-note --midi-out tap:first", "tap:first"),
        ] {
            let said = Process::start(&mut lifesynth(call)).exits_with(1);
            assert!(said.contains(&format!("did you mean `jack:{port}`?")), "{call}: {said}");
        }
        Process::start(&mut lifesynth("monitor")).wait_to_say("watching jack:keys:out");

        let (_file, studio) =
            studio("map = [{ port = 'jack:keys:out', control = 'note 61', target = 'quit' }]");
        assert!(
            on_piece("play", &[], &studio).exits_with(0).contains("listening to jack:keys:out")
        );
    });
}

#[test]
#[ignore = "needs jackd"]
fn a_side_threads_panic_stops_no_note_and_the_schedulers_releases_them_all() {
    with_jack(|| {
        let tap = Tap::start();
        let studio = Studio::from_text("audio.on = false\nmidi.out = 'jack:first'").unwrap();
        let piece = piece(&["track.1.length=32"]);
        let instrument = Instrument::open(&piece, &studio, &Demands::default()).unwrap();
        let signals = Signals::catch(&instrument.ends().requests).unwrap();
        let state = instrument.ends().state.clone();
        let performance = std::thread::spawn(move || app::run(instrument, &signals, (), None));
        wait_for("a note", || !tap.notes(0).is_empty());
        state.panic_in("console");
        wait_for("a warning", || {
            state.status().messages.iter().any(|it| it.text.contains("console"))
        });
        let so_far = tap.notes(0).len();
        wait_for("more notes", || tap.notes(0).len() > so_far);
        state.panic_in("scheduler");
        assert!(performance.join().unwrap().is_err());
        assert!(held(&tap.messages(0)).is_empty());
    });
}
