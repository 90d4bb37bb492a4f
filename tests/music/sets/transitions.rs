//! How one piece leads into the next.

use lifesynth::Command;
use lifesynth::unstable::files::lineup::{Lineup, Part};
use lifesynth::unstable::midi::{Destination, Message, Router};

use super::*;

/// Eight bars of `dawn`, and then this piece.
fn into(piece: &str) -> Run {
    Run::start(&list("length = 16", &["dawn; length = 8", piece]))
}

fn tempos(run: &Run) -> Vec<(u64, f64)> {
    let tempo = |event: &lifesynth::Event| match event.kind {
        EventKind::Tempo(bpm) => Some((event.tick.0, bpm)),
        _ => None,
    };
    run.player.events.iter().filter_map(tempo).collect()
}

/// The pitch classes of a bar.
fn classes(run: &Run, bar: u64, track: u8) -> Vec<u8> {
    let notes = stretch(&run.player.notes(), bar * BAR, BAR);
    let mut classes: Vec<u8> =
        notes.iter().filter(|it| it.1 == track).map(|it| it.2 as u8 % 12).collect();
    classes.sort_unstable();
    classes.dedup();
    classes
}

#[test]
fn the_tempo_glides_through_a_blend_jumps_at_a_cut_or_is_kept() {
    let glide = tempos(into("noon; transition = 'blend 4 bars'").to(14 * BAR));
    assert!(glide.windows(2).all(|it| (0.0..1.5).contains(&(it[1].1 - it[0].1))), "{glide:?}");
    assert_eq!((glide[1].0 / BAR, glide.last()), (8, Some(&(12 * BAR, 140.0))));
    assert_eq!(
        tempos(into("noon; transition = 'cut'").to(14 * BAR)),
        [(0, 100.0), (8 * BAR, 140.0)]
    );
    assert_eq!(tempos(into("noon; carry = 'tempo'").to(14 * BAR)), [(0, 100.0)]);
}

#[test]
fn the_key_moves_by_a_shared_chord_and_the_new_dominant_or_is_kept() {
    let chords = |piece: &str| {
        let mut run = into(piece);
        [5, 6, 7, 8].map(|bar| run.to(bar * BAR + 5).player.sequencer.snapshot().chord)
    };
    assert_eq!(chords("noon"), ["F", "Em", "A", "D"]);
    assert_eq!(chords("noon; carry = 'key'"), ["F", "C", "F", "C"]);
}

#[test]
fn in_a_blend_tracks_hand_over_one_by_one_in_the_new_key_with_no_gap() {
    let mut run = into("noon; transition = 'blend 8 bars'");
    run.to(20 * BAR);
    let (mut lineup, mut heard) = (Lineup::new("gig"), Vec::<(Part, u64)>::new());
    for event in &run.player.events {
        lineup.handle(event);
        if let EventKind::NoteOn(note) = event.kind {
            let part = lineup.part(note.track).unwrap();
            if heard.iter().all(|(known, _)| *known != part) {
                heard.push((part, event.tick.0 / BAR));
            }
        }
    }
    let names = Part::names(heard.iter().map(|(part, _)| part));
    assert_eq!(names, ["dawn: tune", "dawn: bass", "noon: bass", "noon: tune"]);
    assert_eq!([heard[2].1, heard[3].1], [10, 12]);
    for (bar, track) in (8..20).flat_map(|bar| [(bar, 0), (bar, 1)]) {
        let classes = classes(&run, bar, track);
        let is_in_d = classes.iter().all(|it| [2, 4, 6, 7, 9, 11, 1].contains(it));
        assert!(is_in_d && !classes.is_empty(), "bar {bar}: {classes:?}");
    }
}

#[test]
fn a_pause_closes_on_the_tonic_and_rests() {
    let mut run = into("noon; transition = 'pause 2 bars'");
    assert_eq!(run.to(12 * BAR).story(), "dawn 0, noon 10");
    assert!(classes(&run, 7, 1).contains(&0));
    assert!(run.player.notes().iter().all(|note| note.end <= 8 * BAR || note.start >= 10 * BAR));
}

#[test]
fn a_held_track_carries_over_in_the_new_key_until_it_is_let_go() {
    let mut run = into("noon; transition = 'cut'");
    run.to(6 * BAR).player.set("track.bass.hold", "true");
    run.to(12 * BAR);
    let notes = run.player.notes();
    let line = |bar: u64, track: u8, rise: f64| {
        let notes = stretch(&notes, bar * BAR, 2 * BAR).into_iter().filter(|it| it.1 == track);
        notes.map(|it| (it.0, it.2 + rise)).collect::<Vec<_>>()
    };
    assert!(!line(6, 1, 2.0).is_empty());
    assert_eq!([line(8, 2, 0.0), line(10, 2, 0.0)], [line(6, 1, 2.0), line(6, 1, 2.0)]);
    assert_eq!(run.player.get("track.3.name"), "old bass");
    assert!(!run.player.sequencer.saved().to_toml().contains("old bass"));
    run.player.set("track.3.hold", "false");
    assert_eq!(run.to(14 * BAR).player.sequencer.snapshot().tracks.len(), 2);
}

#[test]
fn a_carried_world_starts_from_the_cells_that_were_left() {
    for (carry, is_carried) in [("world", true), ("nothing", false)] {
        let mut run = into(&format!("noon; carry = '{carry}'"));
        run.player.send(Command::SetCell { x: 3, y: 7, alive: true });
        assert_eq!(run.to(9 * BAR).player.board().is_alive(3, 7), is_carried);
    }
}

#[test]
fn the_master_filter_stays_where_a_hand_left_it() {
    let mut run = into("noon; master.filter = 0.2");
    assert_eq!(run.to(9 * BAR).player.get("master.filter"), "0.2");
    let mut run = into("noon; master.filter = 0.2; master.level = -2");
    run.player.set("master.filter", "-0.6").set("master.level", "-5");
    run.to(9 * BAR);
    assert_eq!([run.player.get("master.filter"), run.player.get("master.level")], ["-0.6", "-7"]);
}

#[test]
fn an_outside_synth_gets_its_new_program_between_its_old_part_and_its_new() {
    let old = "dawn; length = 8; track.tune.channel = 5; track.tune.program = 11";
    let new = "noon; track.bass.channel = 5; track.bass.program = 22";
    let mut run = Run::start(&list("transition = 'blend 8 bars'", &[old, new]));
    run.to(18 * BAR);
    let (mut router, mut routed) = (Router::new(&[Destination::default()]), Vec::new());
    run.player.events.iter().for_each(|event| router.handle(event, &mut routed));
    routed.retain(|it| it.message.channel() == Some(4));
    let change =
        routed.iter().position(|it| matches!(it.message, Message::Program { program: 21, .. }));
    let (before, after) = routed.split_at(change.unwrap());
    let count = |is_on: bool| {
        let kinds = before.iter().filter_map(|it| match it.message {
            Message::NoteOn { .. } => Some(true),
            Message::NoteOff { .. } => Some(false),
            _ => None,
        });
        kinds.filter(|it| *it == is_on).count()
    };
    assert_eq!(count(true), count(false));
    assert!(count(true) > 10, "{before:?}");
    let first = after.iter().find(|it| matches!(it.message, Message::NoteOn { .. })).unwrap();
    assert_eq!((first.track, first.tick - after[0].tick), (1, BEAT));
}
