//! Tuning to another A than 440 Hz.

use lifesynth::unstable::protocol::Row;
use lifesynth::{EventKind, Pitch};

use crate::support::*;

fn hertz(player: &Player) -> Vec<f64> {
    player.notes().iter().map(|note| (Pitch(note.pitch).hertz() * 1e3).round() / 1e3).collect()
}

#[test]
fn notes_sound_at_that_pitch_and_keep_their_names() {
    for pitch in [440.0, 432.0, 415.0] {
        let changes = format!("freeze=true; root=A4; concert-pitch={pitch}");
        let mut player = Player::new(&drawn(&["O"], &changes));
        assert_eq!(hertz(player.to(BEAT)), [pitch]);
        assert!(player.events.iter().any(|it| it.kind == EventKind::Microtonal(pitch != 440.0)));

        let snapshot = player.sequencer.snapshot();
        assert_eq!((&*snapshot.key, snapshot.notes[0].note.pitch), ("A major", Pitch(69.0)));
        assert_eq!(snapshot.tracks[0].rows, [Row::Pitched { pitch: Pitch(69.0), in_chord: true }]);

        let kept = player.to(BAR + 1).sequencer.excerpt().unwrap();
        assert_eq!(pitches(&paired(&kept.events)), pitches(&player.notes()[..4]));
    }
}

#[test]
fn nothing_else_about_the_music_changes_and_drums_stay_on_their_keys() {
    let [usual, low] =
        [440, 415].map(|it| play(&piece("groove", &format!("concert-pitch={it}")), 16 * BAR));
    assert_eq!(usual.len(), low.len());
    let mut moves = std::collections::BTreeSet::new();
    for (usual, low) in usual.iter().zip(low) {
        assert_eq!(Played { pitch: usual.pitch, ..low }, *usual);
        moves.insert((100.0 * (low.pitch - usual.pitch)).round() as i32);
    }
    assert_eq!(Vec::from_iter(moves), [-101, 0]);
}

#[test]
fn a_live_change_strikes_long_notes_again_and_a_keymap_keeps_its_own_frequency() {
    let mut player = Player::new(&drawn(&["O"], "freeze=true; root=A4; track.1.rate=2 bars"));
    assert_eq!(hertz(player.to(BAR).set("concert-pitch", "432").to(2 * BAR)), [440.0, 432.0]);
    assert_eq!([player.notes()[0].end, player.notes()[1].start], [BAR; 2]);

    let mapped = "root=A4; scale=chromatic; keymap=0 0 127 60 69 430 0; concert-pitch=432";
    assert_eq!(hertz(Player::new(&drawn(&["O"], mapped)).to(BEAT)), [430.0]);
}
