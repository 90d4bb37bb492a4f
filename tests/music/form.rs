//! Phrases, arcs, endings, seeking and modulation.

use lifesynth::{Command, EventKind, Piece, Tick};

use crate::support::*;

const PHRASE: u64 = 4 * BAR;
const IN_D: &str = "root=D3; scale=major";

/// For each phrase, the first one whose first `ticks` are the same.
fn likeness(changes: &str, phrases: u64, ticks: u64) -> Vec<u64> {
    let notes = play(&first_release("garden", changes), phrases * PHRASE);
    let heard = |phrase: u64| stretch(&notes, phrase * PHRASE, ticks);
    (0..phrases)
        .map(|phrase| (0..=phrase).find(|earlier| heard(*earlier) == heard(phrase)).unwrap())
        .collect()
}

#[test]
fn repeat_runs_from_always_new_to_a_locked_loop() {
    assert_eq!(likeness("arc=none; repeat=0", 8, BAR), [0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(likeness("arc=none; repeat=0.35", 4, 2 * BAR), [0, 0, 2, 0]);
    assert_eq!(likeness("arc=none; repeat=0.85; form=ABAC", 8, PHRASE), [0, 1, 0, 3, 0, 1, 0, 3]);
    assert_eq!(likeness("repeat=1", 30, PHRASE), [0; 30], "the arc holds still too");
}

#[test]
fn in_between_a_theme_returns_with_another_ending() {
    let (openings, wholes) = (likeness("arc=none", 64, 2 * BAR), likeness("arc=none", 64, PHRASE));
    let returns = || (0..64).filter(|phrase| openings[*phrase] != *phrase as u64);
    let varied = returns().filter(|phrase| wholes[*phrase] == *phrase as u64).count();
    assert!(varied >= 8 && varied + 8 <= returns().count(), "{varied} of {}", returns().count());
}

#[test]
fn tracks_enter_and_rest_with_the_arc() {
    let notes = play(&first_release("garden", ""), 480 * BAR);
    let mut line_ups = std::collections::BTreeSet::new();
    for phrase in 0..120 {
        let heard = stretch(&notes, phrase * PHRASE, PHRASE);
        line_ups.insert([0, 1, 2, 3, 4].map(|track| heard.iter().any(|note| note.1 == track)));
    }
    assert!(
        line_ups.len() >= 3 && line_ups.iter().all(|tracks| tracks[..3] == [true; 3]),
        "{line_ups:?}"
    );
}

fn assert_ends_on_d(player: &Player, last_bar: u64, end: u64) {
    let notes = player.notes();
    let last: Vec<&Played> = notes.iter().filter(|note| note.start >= last_bar).collect();
    assert!(last.iter().all(|note| (note.start, note.end) == (last_bar, end)));
    assert!(last.iter().all(|note| [2.0, 6.0, 9.0].contains(&(note.pitch % 12.0))));
    for tune_or_bass in [0, 2] {
        assert_eq!(last.iter().find(|note| note.track == tune_or_bass).unwrap().pitch % 12.0, 2.0);
    }
    let event = player.events.last().unwrap();
    assert_eq!((event.tick, &event.kind), (Tick(end), &EventKind::End));
}

#[test]
fn a_piece_with_a_length_ends_on_its_tonic() {
    for seed in 1..6 {
        let mut player = Player::new(&piece("garden", &format!("{IN_D}; seed={seed}; length=21")));
        assert_ends_on_d(player.to(30 * BAR), 20 * BAR, 21 * BAR);
    }
    let mut player = Player::new(&piece("garden", &format!("{IN_D}; bpm=120; length=31s")));
    assert_ends_on_d(player.to(30 * BAR), 14 * BAR, 62 * BEAT);
}

#[test]
fn the_arc_fits_the_length() {
    for bars in [32, 120] {
        let notes = play(&piece("garden", &format!("length={bars}")), bars * BAR);
        let glints: Vec<u64> = notes
            .iter()
            .filter(|it| it.track == 4)
            .map(|it| 100 * it.start / (bars * BAR))
            .collect();
        assert!(
            !glints.is_empty() && glints.iter().all(|percent| (20..90).contains(percent)),
            "{glints:?}"
        );
    }
}

#[test]
fn the_end_command_closes_a_piece_live() {
    let mut player = Player::new(&piece("garden", &format!("{IN_D}; arc=none")));
    player.to(5 * BAR + 7).send(Command::End).to(20 * BAR);
    assert_ends_on_d(&player, 7 * BAR, 8 * BAR);
    assert!(!player.sequencer.is_playing());
}

#[test]
fn seeking_gives_the_notes_of_playing_from_the_start() {
    for name in Piece::preset_names() {
        let piece = piece(name, "length=80 bars");
        let bar = Player::new(&piece).sequencer.snapshot().meter.bar();
        let notes = play(&piece, 80 * bar);
        let mut player = Player::new(&piece);
        // Forwards from nothing, back to a checkpoint, and into the middle of a bar.
        for place in [56 * bar, 9 * bar, 30 * bar + 3 * BEAT / 4, 0] {
            let now = player.sequencer.now().0;
            let sought = player.send(Command::Locate(Tick(place))).to(now + 20 * bar).notes();
            assert_eq!(
                stretch(&sought, now, 20 * bar),
                stretch(&notes, place, 20 * bar),
                "{name} from {place}"
            );
        }
    }
}

#[test]
fn seeking_keeps_the_settings() {
    let mut player = Player::new(&piece("plain", ""));
    player
        .to(12 * BAR)
        .set("root", "D3")
        .to(13 * BAR)
        .send(Command::Locate(Tick(8 * BAR)))
        .to(17 * BAR);
    let in_d = play(&piece("plain", "root=D3"), 12 * BAR);
    assert_eq!(stretch(&player.notes(), 13 * BAR, 4 * BAR), stretch(&in_d, 8 * BAR, 4 * BAR));
}

#[test]
fn every_source_moves_its_target_and_not_the_saved_value() {
    for source in ["population", "births", "deaths", "centre-x", "centre-y", "wave", "drift"] {
        let text = format!(
            "generation = 'beat'\n[[modulate]]\nsource = '{source}'\ntarget = 'track.1.pan'\namount = 0.5\nperiod = '2 bars'"
        );
        let mut player = Player::new(&Piece::from_toml(&text).unwrap());
        let pans = player.to(32 * BAR).events.iter().filter_map(|event| match event.kind {
            EventKind::TrackSound { sound, .. } => Some(sound.pan),
            _ => None,
        });
        let pans: Vec<f32> = pans.collect();
        let spread =
            pans.iter().copied().fold(-1.0, f32::max) - pans.iter().copied().fold(1.0, f32::min);
        assert!(spread > 0.3, "{source} moves it by {spread}");
        assert!(pans.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.1), "{source} jumps");
        assert_eq!(player.get("track.1.pan"), "0");
    }
}
