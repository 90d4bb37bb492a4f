//! What else can go wrong around a performance, with a JACK client as the synth that listens.

use std::fs::File;
use std::io::Read;
use std::os::fd::FromRawFd;
use std::process::Command;
use std::time::Duration;

use super::{PERIOD, Tap, with_jack, with_rigs};
use crate::music::{held, score, settings};
use crate::program::*;

/// Frames in a beat of the tests' piece.
const BEAT: usize = 24_000;

/// Waits for so many more beats, and checks that no note since the start was lost or doubled.
#[track_caller]
fn assert_plays_on(tap: &Tap, beats: usize) {
    let wanted = score((chords(tap).len() + beats) as u64);
    wait_for("more notes", || tap.notes(0).len() >= wanted.len());
    let notes = tap.notes(0);
    assert!(notes.iter().zip(wanted).all(|(heard, wanted)| heard.1 == wanted.1), "{notes:?}");
}

/// The frames at which notes began.
fn chords(tap: &Tap) -> Vec<usize> {
    tap.notes(0).chunk_by(|a, b| a.0 == b.0).map(|chord| chord[0].0).collect()
}

#[test]
#[ignore = "needs jackd"]
fn a_suspended_process_resumes_where_it_was_and_ctrl_z_releases_its_notes() {
    with_jack(|| {
        let tap = Tap::start();
        let mut program = on_piece("play", &[], "--midi-out jack:first");
        assert_plays_on(&tap, 1);
        program.signal(libc::SIGSTOP);
        std::thread::sleep(Duration::from_secs(10));
        program.signal(libc::SIGCONT);
        assert_plays_on(&tap, 5);
        let beats = chords(&tap);
        assert!(beats.windows(2).all(|it| it[1] - it[0] >= BEAT - 2 * PERIOD), "{beats:?}");

        program.signal(libc::SIGTSTP);
        wait_for("it to be suspended", || program.is_suspended());
        wait_for("every note to end", || held(&tap.messages(0)).is_empty());
        program.signal(libc::SIGCONT);
        program.quit(libc::SIGINT);
    });
}

#[test]
#[ignore = "needs jackd and pulseaudio"]
fn midi_plays_on_when_the_sound_server_is_killed() {
    with_rigs("with-jack with-pulse", || {
        let tap = Tap::start();
        let options = "--audio pulseaudio --buffer 4096 --midi-out jack:first";
        let mut program = on_piece("play", &[], options);
        assert_plays_on(&tap, 2);
        signal_the_rigs_server(libc::SIGKILL);
        program.wait_to_say("lost audio device");
        assert_plays_on(&tap, 3);
        let _server = crate::pulse::server(44_100);
        program.wait_to_say("found audio device");
        assert_plays_on(&tap, 3);
        assert_eq!(program.quit(libc::SIGINT).matches("lost").count(), 1);
        assert!(held(&tap.messages(0)).is_empty());
    });
}

#[test]
#[ignore = "needs jackd and Xvfb"]
fn midi_plays_on_when_the_display_is_lost_and_no_note_hangs() {
    with_rigs("with-jack with-display", || {
        let tap = Tap::start();
        let mut command = lifesynth("plain --seed 1 --midi-out jack:first");
        command.args(settings(&[]).iter().flat_map(|setting| ["--set", setting]));
        let mut program = Process::start(command.env("DISPLAY", std::env::var("DISPLAY").unwrap()));
        Process::run("xdotool search --sync --name lifesynth").exits_with(0);
        assert_plays_on(&tap, 1);
        signal_the_rigs_server(libc::SIGTERM);
        program.wait_to_say("display was lost");
        assert_plays_on(&tap, 3);
        program.quit(libc::SIGTERM);
        assert!(held(&tap.messages(0)).is_empty());
    });
}

/// Plays with a new terminal as the controlling one, and gives that terminal's far end.
fn in_a_terminal(shell: &str, more: &[&str]) -> (Process, File) {
    // SAFETY: the name fits the buffer, and the `File` becomes the descriptor's only owner.
    let (mut terminal, name) = unsafe {
        let far_end = libc::posix_openpt(libc::O_RDWR | libc::O_NOCTTY | libc::O_CLOEXEC);
        let mut name = [0; 64];
        assert!(libc::unlockpt(far_end) == 0);
        assert!(libc::ptsname_r(far_end, name.as_mut_ptr(), name.len()) == 0);
        (File::from_raw_fd(far_end), std::ffi::CStr::from_ptr(name.as_ptr()).to_owned())
    };
    let script = format!(r#"{shell} exec setsid --ctty "$@" <>{name:?} >&0 2>&0"#);
    let mut command = Command::new("sh");
    command.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_lifesynth")]).env("TERM", "xterm");
    command.args("plain --seed 1 --no-window --midi-out jack:first".split(' '));
    command.args(settings(more).iter().flat_map(|setting| ["--set", setting]));
    let program = Process::start(&mut command);
    let (mut shown, mut buffer) = (String::new(), [0; 4096]);
    wait_for("the status line", || {
        let length = terminal.read(&mut buffer).unwrap_or(0);
        shown += &String::from_utf8_lossy(&buffer[..length]);
        shown.contains("bar 1.2")
    });
    (program, terminal)
}

#[test]
#[ignore = "needs jackd"]
fn closing_the_terminal_releases_every_note_unless_it_is_to_be_outlived() {
    with_jack(|| {
        let tap = Tap::start();
        let (mut program, terminal) = in_a_terminal("", &["track.1.length=32"]);
        wait_for("a note", || !held(&tap.messages(0)).is_empty());
        drop(terminal);
        program.exits_with(0);
        assert!(held(&tap.messages(0)).is_empty());

        drop(tap);
        let tap = Tap::start();
        let (mut program, terminal) = in_a_terminal("trap '' HUP;", &[]);
        drop(terminal);
        assert_plays_on(&tap, 4);
        program.quit(libc::SIGTERM);
        assert!(held(&tap.messages(0)).is_empty());
    });
}
