//! Files written for an earlier release keep their notes.
//!
//! `first_release/` holds that release's presets, as a user would have copied them. `notes.txt`
//! has, for 200 bars of each under two seeds, the count and hash of the notes in the MIDI file that
//! its program rendered. `tests/promises/v2` has the same for the second release, over 96 bars.
//! These files never change.

use std::path::Path;

use lifesynth::render;
use midly::{MidiMessage, Smf, TrackEventKind};

use crate::support::first_release;

/// The tick, key and velocity of each note-on, and with velocity 0 of each note-off, in order.
fn notes_in(file: &[u8]) -> Vec<[u64; 3]> {
    let mut notes = Vec::new();
    for track in Smf::parse(file).unwrap().tracks {
        let mut tick = 0;
        for event in track {
            tick += u64::from(event.delta.as_int());
            let TrackEventKind::Midi { message, .. } = event.kind else { continue };
            match message {
                MidiMessage::NoteOn { key, vel } => {
                    notes.push([tick, key.as_int().into(), vel.as_int().into()]);
                }
                MidiMessage::NoteOff { key, .. } => notes.push([tick, key.as_int().into(), 0]),
                _ => {}
            }
        }
    }
    notes.sort_unstable();
    notes
}

fn count_and_hash(path: &Path) -> String {
    let notes = notes_in(&std::fs::read(path).unwrap());
    let stir = |hash: u64, number: &u64| hash.wrapping_mul(1_000_003).wrapping_add(*number);
    format!("{} {:016x}", notes.len() / 2, notes.iter().flatten().fold(0, stir))
}

#[test]
fn every_preset_of_the_first_release_plays_the_notes_that_it_did() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("piece.mid");
    let lines: Vec<&str> = include_str!("first_release/notes.txt").lines().collect();
    assert_eq!(lines.len(), 30);
    for line in lines {
        let [name, seed, ..] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let piece = first_release(name, &format!("seed={seed}; length=200"));
        render(&piece, &path, &Default::default()).unwrap();
        assert_eq!(format!("{name} {seed} {}", count_and_hash(&path)), line);
    }
}

#[cfg(feature = "app")]
#[test]
fn the_presets_saved_piece_and_set_list_of_the_second_release_play_the_notes_that_they_did() {
    let (folder, frozen) = (tempfile::tempdir().unwrap(), Path::new("tests/promises/v2"));
    let path = folder.path().join("piece.mid");
    let lines = std::fs::read_to_string(frozen.join("notes.txt")).unwrap();
    assert_eq!(lines.lines().count(), 24);
    for line in lines.lines() {
        let (command, kept) = line.split_once(": ").unwrap();
        let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_lifesynth"));
        program.current_dir(frozen).env("LIFESYNTH_CONFIG", folder.path());
        let output = program.args(command.split(' ')).arg("-o").arg(&path).output().unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
        assert_eq!(count_and_hash(&path), kept, "{command}");
    }
}
