//! What a player does in the editor.

use std::sync::Arc;

use lifesynth::unstable::life::Orientation;
use lifesynth::unstable::protocol::{PieceSource, Request};
use lifesynth::{Command, Pattern};

use crate::automation::key;
use crate::daw::{CONFIG, Daw, USUAL};
use crate::{ALL, assert_alike, groove, piece, starts};

#[test]
fn cells_drawn_during_a_pass_stay_at_their_place_in_the_song_and_in_the_project() {
    let glider = Arc::new(Pattern::named("glider").unwrap());
    let edits = [
        Command::Clear,
        Command::Stamp { pattern: glider.clone(), at: Some((-1, 3)) },
        Command::Stamp { pattern: glider, at: None },
        Command::SetCell { x: 9, y: 2, alive: true },
        Command::Shift(2, -1),
        Command::Orient(Orientation::MIRRORED),
        Command::Step,
    ];
    let mut daw = Daw::with(USUAL, &groove());
    daw.is_playing = true;
    daw.run(9001);
    for edit in edits {
        daw.instance.ask(edit);
        daw.run(1777);
    }
    daw.run(daw.frames(16.0) - daw.frame);
    daw.stop();
    let heard = starts(&daw.messages, ALL);
    assert_ne!(heard, starts(&Daw::with(USUAL, &groove()).pass(0.0, 16.0), ALL));
    assert_alike(&starts(&daw.pass(0.0, 16.0), ALL), &heard, 0);

    let mut reopened = Daw::with(USUAL, &daw.save());
    let later = starts(&daw.messages, daw.frames(8.0)..daw.frames(16.0));
    assert_alike(&starts(&reopened.pass(8.0, 8.0), ALL), &later, 0);
    assert_alike(&starts(&reopened.pass(0.0, 16.0), ALL), &heard, 0);
}

#[test]
fn a_cell_drawn_on_a_frozen_board_is_there_on_every_pass() {
    let state = piece("plain", &[("freeze", "true"), ("fill", "0"), ("size", "4x4")]).to_toml();
    let mut daw = Daw::with(USUAL, &state);
    (daw.looped, daw.beat, daw.is_playing) = (Some((8.0, 12.0)), 8.0, true);
    daw.run(daw.frames(2.5));
    daw.instance.ask(Command::SetCell { x: 1, y: 3, alive: true });
    daw.run(daw.frames(9.5));
    let frames: Vec<i64> = starts(&daw.messages, ALL).iter().map(|it| it.0).collect();
    assert_eq!(frames, [daw.frames(5.0), daw.frames(9.0)]);
}

#[test]
fn undo_outlasts_jumps_and_takes_back_a_stroke_as_one() {
    let mut daw = Daw::with(USUAL, &groove());
    let (before, notes) = (daw.save(), starts(&daw.pass(0.0, 8.0), ALL));
    daw.instance.ask(Command::Reseed);
    assert_ne!(starts(&daw.pass(0.0, 8.0), ALL), notes);
    daw.instance.ask(Command::BeginStroke);
    (0..5).for_each(|x| daw.instance.ask(Command::SetCell { x, y: 1, alive: true }));
    daw.instance.ask(Command::EndStroke);
    let drawn = daw.save();
    (0..2).for_each(|_| daw.instance.ask(Command::Undo));
    assert_eq!(daw.save(), before);
    assert_alike(&starts(&daw.pass(0.0, 8.0), ALL), &notes, 0);
    (0..2).for_each(|_| daw.instance.ask(Command::Redo));
    assert_eq!(daw.save(), drawn);
}

#[test]
fn the_transport_and_the_tempo_are_left_to_the_host() {
    let mut daw = Daw::with(USUAL, &groove());
    let before = daw.save();
    daw.bpm = 93.0;
    daw.instance.ask(Command::Start);
    daw.instance.ask(Command::Set(key("bpm"), 60.0.into()));
    daw.run(4000);
    let (snapshot, status) = daw.instance.view().unwrap();
    assert_eq!(snapshot.piece.get(key("bpm")), 93.0.into());
    assert!(status.is_hosted && status.messages.iter().all(|it| it.text.contains("host")));
    assert_eq!((status.messages.len(), starts(&daw.messages, ALL)), (2, Vec::new()));
    assert_eq!(daw.save(), before);
}

#[test]
fn a_set_list_is_refused() {
    let mut daw = Daw::with(USUAL, &groove());
    let before = daw.save();
    daw.instance.ask(Request::OpenPreset("radio".into()));
    assert!(daw.instance.view().unwrap().1.messages.iter().any(|it| it.text.contains("set list")));
    assert_eq!(daw.save(), before);
}

#[test]
fn a_piece_that_is_come_back_to_is_as_it_was_left() {
    let mut daw = Daw::with(USUAL, &groove());
    daw.pass(0.0, 1.0);
    daw.instance.ask(Command::Set(key("density"), 0.9.into()));
    daw.instance.ask(Command::Clear);
    let left = daw.save();
    daw.instance.ask(Request::BrowsePresets(-1));
    assert_ne!(daw.value(0), 0.9);
    daw.instance.ask(Request::BrowsePresets(1));
    assert_eq!(daw.save(), left);
}

#[test]
fn a_piece_saved_in_one_instance_is_listed_and_opened_in_another() {
    let mut first = Daw::with(USUAL, &groove());
    first.instance.ask(Request::SaveAs("my groove".into()));
    let path = CONFIG.join("presets/my groove.toml");

    let mut second = Daw::new(USUAL);
    second.instance.ask(Request::ListPieces);
    let source = PieceSource::File(path);
    assert!(second.instance.view().unwrap().1.pieces.iter().any(|it| it.source == source));
    second.instance.ask(Request::OpenPiece { source, from_top: false });
    assert_alike(&starts(&second.pass(4.0, 8.0), ALL), &starts(&first.pass(4.0, 8.0), ALL), 0);
    for daw in [&mut first, &mut second] {
        assert!(daw.save().contains("name = \"my groove\""));
    }
    assert_eq!(second.value(101), first.value(101));
    assert!(!CONFIG.join("recovered").exists());
}
