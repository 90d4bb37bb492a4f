//! Which pitches notes take.

use lifesynth::{Command, EventKind};

use crate::figures::Figures;
use crate::support::*;

const COLUMN: &[&str] = &["O", "O", "O"];

fn chord_at(notes: &[Played], tick: u64) -> Vec<f64> {
    notes.iter().filter(|note| note.start == tick).map(|note| note.pitch).collect()
}

#[test]
fn a_track_follows_the_scale_the_chord_its_root_or_the_pedal() {
    for (follows, second_bar) in [
        ("scale", [48.0, 50.0, 52.0]),
        ("chord", [50.0, 55.0, 59.0]),
        ("root", [55.0, 67.0, 79.0]),
        ("pedal", [48.0, 55.0, 60.0]),
    ] {
        let piece = drawn(COLUMN, &format!("freeze=true; chords=I V; track.1.follows={follows}"));
        assert_eq!(chord_at(&play(&piece, 2 * BAR), BAR), second_bar, "{follows}");
    }
}

#[test]
fn held_notes_give_way_to_a_new_chord() {
    let changes = "freeze=true; chords=I vi; track.1.follows=chord; track.1.rate=2 bars";
    let ends: Vec<_> =
        play(&drawn(COLUMN, changes), 2 * BAR).iter().map(|it| (it.pitch, it.end > BAR)).collect();
    assert_eq!(ends, [(48.0, true), (52.0, true), (55.0, false)]);
}

#[test]
fn clashes_are_avoided_and_more_widely_in_the_bass() {
    let chord = |root: &str| {
        let changes =
            format!("avoid-clashes=true; root={root}; track.1.pick=lowest; track.1.notes=5");
        chord_at(&play(&drawn(&["O"; 5], &changes), BEAT), 0)
    };
    assert_eq!(chord("C4"), [60.0, 64.0, 67.0]);
    assert_eq!(chord("C2"), [36.0, 41.0]);

    let clash = |avoid| {
        let piece = piece(
            "garden",
            &format!("track.*.follows=scale; track.*.range=C3-C5; avoid-clashes={avoid}"),
        );
        Figures::of(&play(&piece, 64 * BAR), BAR).clash
    };
    assert!(clash(true) == 0.0 && clash(false) > 0.2);
}

#[test]
fn a_lead_lands_on_the_chord_on_strong_beats() {
    let notes =
        play(&first_release("garden", "root=C3; chords=I V; track.1.humanize=0"), 128 * BAR);
    let lead = notes.iter().filter(|note| note.track == 0);
    let in_chord = |note: &Played| {
        [[0, 4, 7], [7, 11, 2]][(note.start / BAR % 2) as usize].contains(&(note.pitch as u64 % 12))
    };
    let (strong, weak): (Vec<Played>, Vec<Played>) =
        lead.partition(|note| note.start % (BAR / 2) == 0);
    assert!(strong.len() > 100 && strong.iter().all(in_chord));
    assert!(!weak.iter().all(in_chord));
}

#[test]
fn a_tuning_gives_pitches_between_the_keys() {
    let mut player = Player::new(&drawn(COLUMN, "scale=scala 5/4 3/2 2/1"));
    let cents: Vec<f64> =
        pitches(&player.to(BEAT).notes()).iter().map(|it| (it * 100.0).round()).collect();
    assert_eq!(cents, [4800.0, 5186.0, 5502.0]);
    assert!(player.events.iter().any(|event| event.kind == EventKind::Microtonal(true)));
}

#[test]
fn a_held_chord_takes_over_on_the_beat_until_it_is_let_go() {
    let mut player = Player::new(&drawn(COLUMN, "freeze=true; track.1.follows=chord"));
    player.to(500).send(Command::HoldChord(vec![66, 69, 62]));
    assert_eq!(player.sequencer.snapshot().chord, "");
    player.to(2 * BEAT + 100).send(Command::HoldChord(vec![67]));
    assert_eq!(player.sequencer.snapshot().key, "G major", "slightly late counts at once");
    let notes = player.to(3 * BEAT + 1).send(Command::FollowChords).to(5 * BEAT).notes();
    assert_eq!(chord_at(&notes, BEAT), [50.0, 54.0, 57.0]);
    assert_eq!(chord_at(&notes, 3 * BEAT), [43.0, 47.0, 50.0]);
    assert_eq!(chord_at(&notes, 4 * BEAT), [48.0, 52.0, 55.0]);
}
