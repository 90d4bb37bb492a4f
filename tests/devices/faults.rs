//! Listeners that fall behind, and threads that panic.

use std::collections::BTreeSet;
use std::net::UdpSocket;

use lifesynth::unstable::app::{self, Ends, Instrument, ServiceOptions, Services, Signals};
use lifesynth::unstable::control::perform::osc::decode;
use lifesynth::unstable::devices::threads::restart_on_panic;
use lifesynth::unstable::files::take::{Take, TakeWriter};
use lifesynth::unstable::protocol::{Learnable, Request};
use lifesynth::{Command, EventKind, Piece};

use crate::instrument::{PATIENCE, silent, wait_until};
use crate::music::piece;

fn has_said(ends: &Ends, text: &str) -> bool {
    ends.state.status().messages.iter().any(|message| message.text.contains(text))
}

/// Thousands of notes a second.
fn dense() -> Piece {
    let cells = format!("pattern=x = 32, y = 48\n{}!", "32o$".repeat(48));
    piece(&["size=32x48", &cells, "freeze=true", "bpm=600", "track.1.rate=1/32"])
}

#[test]
fn a_listener_that_falls_behind_is_named_and_catches_up_with_whole_notes_and_every_setting() {
    let piece = dense();
    let (mut instrument, ends) = silent(&piece);
    let events = ends.state.subscribe("the take");
    instrument.begin();
    wait_until(|| has_said(&ends, "the take is behind") && ends.notices.faults().dropped.get() > 0);
    ends.requests.send(Command::Set(piece.key("track.1.pan").unwrap(), 0.75.into()));
    let missed = ends.state.sequencer().unwrap().now();

    let mut heard = Vec::new();
    while heard.last().is_none_or(|it: &app::TimedEvent| {
        !(it.event.tick > missed && matches!(it.event.kind, EventKind::NoteOn(_)))
    }) {
        heard.push(events.recv_timeout(PATIENCE).unwrap());
    }
    let has_pan = |it: &app::TimedEvent| matches!(it.event.kind, EventKind::TrackSound { sound, .. } if sound.pan == 0.75);
    assert!(heard.iter().any(has_pan));
    drop(instrument);
    heard.extend(events);

    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = TakeWriter::new(std::io::BufWriter::new(file.as_file()), "dense").unwrap();
    let (mut sounding, mut notes) = (BTreeSet::new(), 0);
    for timed in &heard {
        writer.write(&timed.event, timed.seconds).unwrap();
        match timed.event.kind {
            EventKind::NoteOn(note) => notes += u64::from(sounding.insert(note.id)),
            EventKind::NoteOff(id) => assert!(sounding.remove(&id)),
            _ => {}
        }
    }
    drop(writer);
    assert!(sounding.is_empty());
    assert_eq!(Take::open(file.path()).unwrap().notes, notes);
}

/// Runs the program's threads in this process, with OSC sent to the socket that it gives.
fn with_services(instrument: &Instrument) -> (Services, UdpSocket) {
    let visuals = UdpSocket::bind("127.0.0.1:0").unwrap();
    visuals.set_read_timeout(Some(PATIENCE)).unwrap();
    let osc_out = Some(visuals.local_addr().unwrap().to_string().parse().unwrap());
    let options = ServiceOptions { osc_out, ..Default::default() };
    (Services::start(instrument, &options).unwrap(), visuals)
}

/// Runs the calling test again in a process with an empty config folder, where it runs `body`.
fn with_own_config(body: fn()) {
    const INSIDE: &str = "LIFESYNTH_TEST_CONFIG";
    if std::env::var_os(INSIDE).is_some() {
        return body();
    }
    let folder = tempfile::tempdir().unwrap();
    let mut test = std::process::Command::new(std::env::current_exe().unwrap());
    test.args([std::thread::current().name().unwrap(), "--exact"]);
    let output = test.env(INSIDE, "1").env("LIFESYNTH_CONFIG", folder.path()).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && text.contains("1 passed"), "{text}");
}

#[test]
fn a_side_thread_that_panics_is_named_and_restarted_and_the_music_goes_on() {
    with_own_config(|| {
        let (instrument, ends) = silent(&piece(&["bpm=600"]));
        let (services, visuals) = with_services(&instrument);
        let running =
            std::thread::spawn(move || app::run(instrument, &Signals::default(), services, None));
        for thread in ["OSC out", "controllers", "console"] {
            ends.state.panic_in(thread);
            wait_until(|| has_said(&ends, &format!("restarted the {thread} thread")));
        }

        // Both threads work again: OSC tells of a later bar, and the controller loop answers.
        let (bar, mut packet) = (ends.state.snapshot().position.bar as i32 + 1, [0; 256]);
        wait_until(|| {
            let length = visuals.recv(&mut packet).unwrap();
            let message = decode(&packet[..length]).unwrap().remove(0);
            message.addr == "/lifesynth/beat" && message.args[0].clone().int() > Some(bar)
        });
        let learn = Learnable::Action("stop".into());
        ends.requests.send(Request::Learn(Some(learn)));
        wait_until(|| ends.state.status().learning.is_some());
        ends.requests.send(Request::Quit);
        assert!(running.join().unwrap().is_ok());
    });
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Xvfb"]
fn a_window_that_panics_opens_again_and_one_that_keeps_panicking_leaves_the_music_playing() {
    crate::program::under_rig("with-display", &[], || {
        let (instrument, ends) = silent(&piece(&["bpm=600"]));
        let running = std::thread::spawn(move || {
            app::run(instrument, &Signals::default(), (), Some(&Default::default()))
        });
        ends.state.panic_in("window");
        wait_until(|| has_said(&ends, "restarted the window thread"));
        wait_until(|| {
            ends.state.panic_in("window");
            has_said(&ends, "the window stays closed; playing on")
        });
        let bar = ends.state.snapshot().position.bar;
        wait_until(|| ends.state.snapshot().position.bar > bar);
        ends.requests.send(Request::Quit);
        assert!(running.join().unwrap().is_ok());
    });
}

#[test]
fn a_panic_of_the_scheduler_ends_every_note_and_the_run_and_leaves_its_state_to_be_saved() {
    let (instrument, ends) = silent(&piece(&["track.1.length=32"]));
    let events = ends.state.subscribe("the test");
    let running = std::thread::spawn(move || app::run(instrument, &Signals::default(), (), None));
    wait_until(|| !ends.state.snapshot().notes.is_empty());
    ends.state.panic_in("scheduler");
    assert!(running.join().unwrap().is_err());
    assert!(ends.state.sequencer().unwrap().now().0 > 0);
    let kinds: Vec<EventKind> = events.iter().map(|timed| timed.event.kind).collect();
    let started = kinds.iter().filter(|kind| matches!(kind, EventKind::NoteOn(_))).count();
    let ended = kinds.iter().filter(|kind| matches!(kind, EventKind::NoteOff(_))).count();
    assert!(started > 0 && started == ended);
}

#[test]
fn work_that_always_panics_is_given_up() {
    let mut restarts = 0;
    let result: Option<()> = restart_on_panic(|| restarts += 1, || panic!("a fault, on purpose"));
    assert!(result.is_none() && restarts > 0);
}
