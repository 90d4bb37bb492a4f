//! Saving and loading.

use lifesynth::{Command, Piece};
use lifesynth_plugin::{Project, ProjectError};

use crate::automation::key;
use crate::daw::{Cue, Daw, Setup, USUAL};
use crate::{ALL, assert_alike, groove, starts};

/// An instance with a scene chosen, cells drawn, and values from the host.
fn worked_on() -> Daw {
    let mut daw = Daw::with(USUAL, &groove());
    daw.instance.ask(Command::SetCell { x: 3, y: 3, alive: true });
    daw.pass(0.0, 5.0);
    daw.instance.ask(Command::Set(key("root"), "F3".into()));
    daw.instance.ask(Command::StoreScene(2));
    daw.instance.ask(Command::Set(key("root"), "A3".into()));
    daw.instance.ask(Command::SetCell { x: 5, y: 1, alive: true });
    daw.song = [(8, 2.0), (0, 0.712_345_678_9), (116, -7.0)]
        .map(|(id, it)| (0.0, Cue::Value(id, it)))
        .to_vec();
    daw.pass(0.0, 1.0);
    daw.song.clear();
    daw
}

#[test]
fn a_project_reopens_with_the_same_music_values_and_text() {
    let mut daw = worked_on();
    let state = daw.save();
    let mut reopened = Daw::with(USUAL, &state);
    assert_eq!(reopened.save(), state);
    assert_eq!([8, 0, 116].map(|id| reopened.value(id)), [2.0, 0.712_345_678_9, -7.0]);
    let in_scene = starts(&daw.pass(0.0, 12.0), ALL);
    assert_alike(&starts(&reopened.pass(0.0, 12.0), ALL), &in_scene, 0);

    (daw.song, reopened.song) = (vec![(0.0, Cue::Value(8, 0.0))], vec![(0.0, Cue::Value(8, 0.0))]);
    let without = starts(&daw.pass(0.0, 12.0), ALL);
    assert_alike(&starts(&reopened.pass(0.0, 12.0), ALL), &without, 0);
    assert_ne!(without, in_scene);
    assert!(Piece::from_toml(&state).is_ok(), "a state is a preset");
}

#[test]
fn a_damaged_or_newer_state_is_refused_and_changes_nothing() {
    let mut daw = worked_on();
    let (state, notes) = (daw.save(), starts(&daw.pass(0.0, 4.0), ALL));
    let newer = state.replacen("lifesynth-plugin 1", "lifesynth-plugin 2", 1);
    let refusal = Project::read(newer.as_bytes(), "".as_ref()).err();
    assert!(matches!(refusal, Some(ProjectError::Newer(2))));

    let mut bad = vec![newer.into_bytes(), b"version = 2".to_vec(), vec![0xFF; 4000]];
    for at in (0..60).chain((60..state.len()).step_by(state.len() / 60)) {
        bad.push(state.as_bytes()[..at].to_vec());
        bad.push_mut(state.clone().into_bytes())[at] ^= 1;
    }
    for bytes in bad {
        assert!(!daw.load(&bytes), "{}", String::from_utf8_lossy(&bytes));
    }
    assert_eq!(daw.save(), state);
    assert_alike(&starts(&daw.pass(0.0, 4.0), ALL), &notes, 0);
    assert!(daw.instance.view().unwrap().1.messages.iter().any(|it| it.is_error));
}

#[test]
fn ardour_is_sent_a_states_values_with_the_next_block() {
    let setup = Setup { name: "Ardour (CLAP-as-VST3)", ..USUAL };
    let mut daw = Daw::with(setup, &worked_on().save());
    daw.run(1000);
    assert!(daw.told.len() == 44 && daw.told[8] == "8 = 2", "{:?}", daw.told);
}

/// The two files never change. A new format adds a pair of its own.
#[test]
fn a_state_of_the_first_format_keeps_its_notes() {
    let mut daw = Daw::with(USUAL, include_str!("format-1/state.txt"));
    let line = |(frame, channel, key, velocity)| format!("{frame} {channel} {key} {velocity}\n");
    let notes: String = starts(&daw.pass(0.0, 12.0), ALL).into_iter().map(line).collect();
    assert_eq!(notes, include_str!("format-1/notes.txt"));
    assert_eq!([8, 0, 116].map(|id| daw.value(id)), [2.0, 0.712_345_678_9, -7.0]);
}

/// The checksum stops accidents. This is what lies behind it.
#[test]
fn a_head_that_was_tampered_with_is_refused_or_plays() {
    let state = worked_on().save();
    let lines: Vec<&str> = state.split_inclusive('\n').skip(1).collect();
    let (mut daw, mut opened) = (Daw::new(USUAL), 0);
    let keys = ["name", "scene", "without-scene", "cells", "mappings", "scale", "size", "0", "8"];
    let values = ["-1", "300", "nan", "''", "'../x'", "[1]", "['9 shift 32767 -32768']", "{}"];
    for (key, value) in keys.iter().flat_map(|key| values.map(|value| (key, value))) {
        let head = match key.parse::<u32>() {
            Ok(id) => format!("#: values.{id} = {value}\n"),
            Err(_) => format!("#: {key} = {value}\n"),
        };
        let piece = lines.iter().skip_while(|line| line.starts_with("#:")).copied();
        let rest = head + &piece.collect::<String>();
        if daw.load(format!("# lifesynth-plugin 1 {:x}\n{rest}", md5::compute(&rest)).as_bytes()) {
            assert!(!starts(&daw.pass(0.0, 0.5), ALL).is_empty(), "{key} = {value}");
            let saved = daw.save();
            assert!(daw.load(saved.as_bytes()), "{key} = {value}");
            opened += 1;
        }
    }
    let messages = daw.instance.view().unwrap().1.messages;
    assert!(opened > 10 && messages.iter().all(|it| !it.text.contains("fault")), "{messages:?}");
}

#[test]
fn a_state_survives_the_line_endings_and_marks_of_an_editor() {
    let state = worked_on().save();
    let edited = format!("\u{feff}{}", state.replace('\n', "\r\n"));
    assert_eq!(Daw::with(USUAL, &edited).save(), state);
}
