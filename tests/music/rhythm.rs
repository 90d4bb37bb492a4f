//! When notes fall.

use lifesynth::EventKind;

use crate::support::*;

/// One cell under every step.
fn steady(changes: &str, ticks: u64) -> Vec<Played> {
    play(&drawn(&["OOOO"], &format!("freeze=true; {changes}")), ticks)
}

#[test]
fn rates_may_be_dotted_or_triplets() {
    assert_eq!(starts(&steady("track.1.rate=1/8.", 3 * BEAT)), [0, 720, 1440, 2160]);
    assert_eq!(starts(&steady("track.1.rate=1/8t", BEAT)), [0, 320, 640]);
    assert_eq!(starts(&steady("track.1.rate=2 bars; meter=7/8", 3 * BAR)), [0, 6720]);
}

#[test]
fn a_rhythm_gates_and_accents() {
    assert_eq!(starts(&steady("track.1.rhythm=3 in 8", 8 * BEAT)), [0, 3 * BEAT, 6 * BEAT]);
    let notes = steady("track.1.rhythm=Xx", 2 * BEAT);
    assert_eq!((notes[0].velocity, notes[1].velocity), (116, 100));
}

#[test]
fn chance_thins_by_its_share() {
    let count = steady("track.1.chance=0.3", 2000 * BEAT).len();
    assert!((540..660).contains(&count), "{count}");
}

#[test]
fn swing_delays_every_second_step() {
    assert_eq!(
        starts(&steady("track.1.rate=1/8; track.1.swing=0.6667", 2 * BEAT)),
        [0, 640, 960, 1600]
    );
}

#[test]
fn humanising_is_slight() {
    let notes = steady("track.1.humanize=1", 64 * BEAT);
    assert!(notes.iter().all(|note| note.start % BEAT <= 38 && note.velocity.abs_diff(100) <= 12));
    assert!(
        notes.iter().any(|note| note.start % BEAT > 20)
            && notes.iter().any(|note| note.velocity < 95)
    );
}

#[test]
fn a_strum_rises_and_a_crowded_cell_ratchets() {
    let strummed = play(&drawn(&["O", "O", "O"], "track.1.strum=0.5"), BEAT);
    assert_eq!(
        (starts(&strummed), pitches(&strummed)),
        (vec![0, 120, 240], vec![48.0, 50.0, 52.0])
    );

    // The corner has three neighbours, and the cell beside it five.
    let piece = drawn(&["OOO", "OOO"], "track.1.ratchet=3; track.1.pick=lowest");
    assert_eq!(starts(&play(&piece, 2 * BEAT)), [0, 960, 1280, 1600]);
}

#[test]
fn beats_follow_the_time_signature() {
    let mut player = Player::new(&piece("plain", "meter=6/8"));
    let beats = player.to(4 * BEAT).events.iter().filter_map(|event| match event.kind {
        EventKind::Beat { bar, beat } => Some((event.tick.0, bar, beat)),
        _ => None,
    });
    assert_eq!(beats.collect::<Vec<_>>(), [(0, 0, 0), (1440, 0, 1), (2880, 1, 0)]);
}

#[test]
fn density_runs_from_near_silence_to_full() {
    for garden in [first_release("garden", "arc=none"), piece("garden", "arc=none")] {
        let at = |density| changed(garden.clone(), &format!("density={density}"));
        let counts = [0.0, 0.2, 0.35, 0.5, 0.75, 1.0].map(|it| play(&at(it), 64 * BAR).len());
        assert!(counts.is_sorted_by(|fewer, more| fewer < more), "{counts:?}");
        assert!((1..counts[3] / 5).contains(&counts[0]), "{counts:?}");
        assert!(counts[5] > counts[3] * 3 / 2, "{counts:?}");
    }
}
