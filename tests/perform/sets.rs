//! A set list on stage: pads and OSC reach its pieces.

use std::fs;
use std::sync::Arc;

use lifesynth::unstable::protocol::{Next, Request, SetRequest};
use lifesynth::unstable::setlist::{EntrySettings, Turn};
use lifesynth::{Command, EventKind};
use rosc::OscType::Int;

use crate::desk::Desk;
use crate::pads::{MINI, all_lights, tap};
use crate::stage::{Stage, room, value};

#[test]
fn a_grid_has_a_pad_for_each_piece() {
    let mut desk = Desk::new("", MINI);
    let (piece, settings) = (Arc::new(desk.sequencer.piece().clone()), EntrySettings::default());
    let first = Turn { serial: 1, entry: 0, entries: 3, piece, settings };
    let next = Next::Piece(Turn { serial: 2, entry: 1, ..first.clone() }.into());
    desk.sequencer.apply(Command::BeginSet(first.into())).unwrap();
    desk.sequencer.apply(Command::Queue { after: None, next }).unwrap();
    // Controls, and the left arrow.
    [95, 93].into_iter().for_each(|button| drop(tap(&mut desk, 0xB0, button)));
    let lights = all_lights(&mut desk);
    let colour = |pad| lights.iter().rfind(|it| it[..2] == [0x90, pad]).unwrap()[2];
    assert_eq!([81, 82, 83, 84].map(colour), [21, 9, 1, 0]);
    assert_eq!(tap(&mut desk, 0x90, 71), [Request::Set(SetRequest::Play(8))]);
}

#[test]
fn osc_moves_through_a_list_which_follows_its_file_and_marks_the_take() {
    let folder = room();
    let entry = |title| format!("[[piece]]\npreset = 'mine'\ntitle = '{title}'\nseed = 4\n");
    let text = format!("advance = 'cue'\n{}", ["One", "Two", "Three"].map(entry).concat());
    fs::write(folder.path().join("gig.toml"), &text).unwrap();
    let mut stage = Stage::start(folder, "", "gig.toml");
    stage.program.wait_to_say("now One: lifesynth play mine.toml --seed 4");
    stage.send("/piece", &[Int(3)]);
    stage.program.wait_to_say("now Three");
    fs::write(stage.path("gig.toml"), text.replace("Two", "Deux")).unwrap();
    stage.program.wait_to_say("reloaded gig.toml");
    stage.send("/previous-piece", &[]);
    stage.program.wait_to_say("now Deux");
    stage.send("/keep-piece", &[]);
    assert_eq!(value(&stage.preset("config/presets/Deux-4.toml"), "bpm"), "600");
    stage.send("/next-piece", &[]);
    stage.wait_for_bars(6);
    stage.program.quit(libc::SIGINT);
    let markers = stage.events().into_iter().filter_map(|event| match event.kind {
        EventKind::Marker(text) if !text.starts_with("phrase") => Some(text.to_string()),
        _ => None,
    });
    assert_eq!(markers.collect::<Vec<_>>(), ["One", "Three", "Deux", "Three"]);
}
