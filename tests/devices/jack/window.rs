//! A musician's whole job, with the real window's keys and a JACK port.

use std::process::Command;

use lifesynth::unstable::midi::Message;
use tempfile::TempDir;

use super::{Tap, connect, with_rigs};
use crate::music::held;
use crate::program::{Process, wait_for};

fn xdotool(arguments: &[&str]) -> String {
    String::from_utf8(Command::new("xdotool").args(arguments).output().unwrap().stdout).unwrap()
}

/// Waits for the window to have a title, and gives it the keyboard.
fn focus(title: &str) {
    let find = || xdotool(&["search", "--onlyvisible", "--name", title]);
    wait_for(title, || !find().is_empty());
    xdotool(&["windowfocus", "--sync", find().trim()]);
}

/// Presses a key that opens a list, and takes the entry that each text finds, slowly enough for
/// the lists to have been filled.
fn choose(key: &str, texts: &[&str]) {
    xdotool(&["key", key]);
    for text in texts {
        xdotool(&["sleep", "1", "type", text]);
        xdotool(&["key", "Return", "sleep", "1"]);
    }
}

/// Each note on the first port with the frames to the next, in hundreds.
fn phrase(tap: &Tap) -> Vec<(Message, usize)> {
    let mut notes = tap.timed(0);
    notes.retain(|(_, message)| matches!(message, Message::NoteOn { .. }));
    notes.windows(2).map(|pair| (pair[0].1, (pair[1].0 - pair[0].0 + 50) / 100)).collect()
}

#[test]
#[ignore = "needs jackd, Xvfb and xdotool"]
fn a_piece_is_built_sent_to_a_port_saved_and_reopened_with_the_same_notes() {
    with_rigs("with-display with-jack", || {
        let (tap, config) = (Tap::start(), TempDir::new().unwrap());
        let start = || {
            // A `Process` would get a config folder of its own, and both runs need the same.
            let (folder, program) = (config.path().display(), env!("CARGO_BIN_EXE_lifesynth"));
            let mut command = Command::new("env");
            command.args([&format!("LIFESYNTH_CONFIG={folder}"), program]);
            Process::start(command.args(["plain", "--seed", "3", "--audio", "jack"]))
        };
        let play_notes = |count: usize| {
            let enough = phrase(&tap).len() + count;
            wait_for("notes", || phrase(&tap).len() >= enough);
        };
        let mut program = start();
        focus("plain");
        xdotool(&["key", "ctrl+n"]);
        focus("untitled");
        choose("T", &["pad"]);
        choose("T", &["bass"]);
        choose("e", &["send", "tap:first"]);
        play_notes(2);
        choose("ctrl+s", &["night bus"]);
        focus("night bus - ");
        play_notes(10);
        xdotool(&["key", "ctrl+q"]);
        program.exits_with(0);
        assert!(held(&tap.messages(0)).is_empty());

        let (first, _program) = (phrase(&tap), start());
        focus("plain");
        // The list of pieces cannot be filled until the music has begun.
        let so_far = tap.frames();
        connect("lifesynth:out_left", "tap:sound");
        wait_for("sound", || tap.sound()[so_far..].iter().any(|it| it.abs() > 0.01));
        choose("ctrl+o", &["night"]);
        play_notes(10);
        let again = &phrase(&tap)[first.len() + 1..][..8];
        assert!(first.windows(8).any(|it| it == again), "{again:?} in {first:?}");
    });
}
