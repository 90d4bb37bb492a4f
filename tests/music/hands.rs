//! Holding a track, fills, temporary changes, long waits, and transposing in key.

use lifesynth::{Command, Piece, Tick};

use crate::support::*;

fn of_track(notes: &[Played], track: u8, from: u64, ticks: u64) -> Vec<(u64, u8, f64, u8)> {
    stretch(notes, from, ticks).into_iter().filter(|note| note.1 == track).collect()
}

/// In `techno`, whose 24 sixteenths are rounded up to two bars.
const ACID: u8 = 4;
const SWEEP: u64 = 2 * BAR;

#[test]
fn a_held_track_repeats_its_last_sweep_through_clear_reseed_saving_and_restart() {
    let mut player = Player::new(&piece("techno", ""));
    let from = 13 * BAR + BEAT;
    player.to(from - 100).set("track.acid.hold", "true").to(from + SWEEP);
    assert!(player.sequencer.snapshot().tracks[4].held.len() >= 3);
    player.send(Command::Clear).to(from + 3 * SWEEP).send(Command::Reseed).to(from + 8 * SWEEP);

    let notes = player.notes();
    let sweep = of_track(&notes, ACID, from - SWEEP, SWEEP);
    assert!(sweep.len() >= 8);
    assert!((0..8).all(|turn| of_track(&notes, ACID, from + turn * SWEEP, SWEEP) == sweep));
    let others = |turn: u64| stretch(&notes, from + turn * SWEEP, SWEEP).len() - sweep.len();
    assert!(others(2) == 0 && others(5) > 0, "the rest follow the board");

    let saved = Piece::from_toml(&player.sequencer.saved().to_toml()).unwrap();
    assert_eq!(of_track(&play(&saved, 5 * BAR), ACID, BEAT + SWEEP, SWEEP), sweep);

    let now = from + 8 * SWEEP;
    player.send(Command::Locate(Tick(BAR + BEAT))).to(now + SWEEP);
    assert_eq!(of_track(&player.notes(), ACID, now, SWEEP), sweep);
    player.set("track.acid.hold", "false").to(now + 2 * SWEEP);
    assert_ne!(of_track(&player.notes(), ACID, now + SWEEP, SWEEP), sweep);
}

#[test]
fn a_track_held_from_the_start_repeats_its_first_sweep_and_follows_transposition() {
    let mut player = Player::new(&piece("plain", "track.1.hold=true"));
    let notes = player.to(12 * BAR).set("transpose", "3").to(16 * BAR).notes();
    let first = stretch(&notes, 0, 4 * BAR);
    assert_eq!(first, stretch(&play(&piece("plain", ""), 4 * BAR), 0, 4 * BAR));
    assert_eq!(stretch(&notes, 8 * BAR, 4 * BAR), first);
    let raised: Vec<_> = first.iter().map(|it| (it.0, it.1, it.2 + 3.0, it.3)).collect();
    assert_eq!(stretch(&notes, 12 * BAR, 4 * BAR), raised);
}

#[test]
fn a_held_drone_sounds_on() {
    let drone = drawn(&["OOOO"], "freeze=true; track.1.tie=true; phrase=64");
    let mut player = Player::new(&drone);
    player.to(3 * BAR).set("track.1.hold", "true").send(Command::Clear).to(9 * BAR);
    let notes = player.notes();
    let sounds = |tick: u64| notes.iter().any(|note| (note.start..note.end).contains(&tick));
    assert!((0..9 * BAR).step_by(100).all(sounds), "{notes:?}");
}

#[test]
fn density_builds_and_thins_the_grooves_and_leaves_their_kicks() {
    for name in ["groove", "techno"] {
        let notes =
            [0.1, 0.5, 0.9].map(|it| play(&piece(name, &format!("density={it}")), 64 * BAR));
        let [thin, usual, full] = notes.each_ref().map(|all| of_track(all, 0, 0, 64 * BAR));
        assert!(usual.len() > 128 && thin == usual && usual == full, "{name}");
        let [thin, usual, full] = notes.map(|all| all.len());
        assert!(5 * thin < 4 * usual && 5 * usual < 4 * full, "{name}: {thin} {usual} {full}");
    }
}

#[test]
fn a_fill_is_heard_in_every_preset_even_on_an_empty_board_and_changes_nothing_after() {
    for name in Piece::preset_names() {
        for is_cleared in [false, true] {
            let mut plain = Player::new(&piece(name, "quantize=now"));
            let bar = plain.sequencer.snapshot().meter.bar();
            plain.to(2 * bar + bar / 2 - 10);
            if is_cleared {
                plain.send(Command::Clear);
            }
            let filled = plain.clone().send(Command::Fill(None)).to(6 * bar).notes();
            let plain = plain.to(6 * bar).notes();
            let starts = |notes: &[Played]| {
                let mut starts: Vec<u64> =
                    stretch(notes, 2 * bar, bar).iter().map(|it| it.0).collect();
                starts.dedup();
                starts.len()
            };
            assert!(starts(&filled) >= starts(&plain) + 4, "{name}");
            assert_eq!(
                stretch(&filled, 3 * bar + 1, 2 * bar),
                stretch(&plain, 3 * bar + 1, 2 * bar)
            );
        }
    }
}

#[test]
fn a_fill_lasts_while_its_button_is_down_and_a_tap_fills_the_bar() {
    let last_strike = |held: u64| {
        let mut player = Player::new(&drawn(&["...."], ""));
        player.to(BEAT).send(Command::Fill(Some(true))).to(BEAT + held);
        assert!(player.sequencer.snapshot().is_filling);
        let notes = player.send(Command::Fill(Some(false))).to(4 * BAR).notes();
        assert!(notes.iter().all(|note| note.end < 4 * BAR));
        notes.last().unwrap().start
    };
    assert_eq!(
        [last_strike(50), last_strike(4 * BEAT + 50)],
        [BAR - BEAT / 8, 6 * BEAT - BEAT / 4]
    );

    let mut groove = Player::new(&piece("groove", ""));
    let notes = groove.to(BAR + BEAT).send(Command::Fill(None)).to(3 * BAR).notes();
    assert_eq!(of_track(&notes, 7, 2 * BAR, BAR), [(0, 7, 49.0, 110)], "a cymbal ends it");
}

#[test]
fn letting_temp_go_gives_the_music_that_would_have_come() {
    for name in ["garden", "techno", "loops"] {
        let mut plain = Player::new(&piece(name, ""));
        plain.to(3 * BAR).set("space", "0.8").to(5 * BAR + 77);
        let mut wild = plain.clone();
        wild.send(Command::Temp(true)).set("density", "1").set("scale", "phrygian");
        wild.set("track.1.mute", "true").send(Command::Reseed).to(6 * BAR + 5);
        wild.send(Command::StoreScene(2)).send(Command::Loop(true)).to(9 * BAR + 500);
        assert_eq!(wild.sequencer.saved().get("density".parse().unwrap()), 0.5.into());
        wild.send(Command::Clear).send(Command::Temp(false)).to(20 * BAR);
        plain.to(20 * BAR);

        let heard = |player: &Player, from| stretch(&player.notes(), from, 10 * BAR);
        assert_ne!(heard(&wild, 5 * BAR), heard(&plain, 5 * BAR));
        assert_eq!(heard(&wild, 9 * BAR + 501), heard(&plain, 9 * BAR + 501), "{name}");
        wild.send(Command::RecallScene(2)).to(21 * BAR);
        assert_eq!(wild.get("scale"), "phrygian", "a stored scene is kept");
        wild.send(Command::Undo).send(Command::Undo);
        assert_eq!(wild.get("space"), "0.5", "undo knows nothing of what was taken back");
    }
}

#[test]
fn a_temporary_change_of_sound_disturbs_no_note_and_an_armed_change_survives() {
    let mut plain = Player::new(&piece("garden", "quantize=2 bars"));
    plain.to(BAR).set("root", "C3");
    let mut wild = plain.clone();
    wild.send(Command::Temp(true)).set("track.2.level", "-30").to(3 * BAR + 9);
    wild.send(Command::Temp(false));
    assert_eq!(wild.to(8 * BAR).notes(), plain.to(8 * BAR).notes());
    assert_eq!([wild.get("root"), wild.get("track.2.level")], ["C3", "-8.5"]);
}

#[test]
fn a_change_waits_for_the_phrase_or_any_length_with_a_countdown() {
    for (quantize, action, scene) in [
        ("phrase", 7 * BAR, 7 * BAR),
        ("4 bars", 8 * BAR, 8 * BAR),
        ("1/2t", 4 * BAR + 1280, 5 * BAR),
    ] {
        let mut player = Player::new(&piece("plain", &format!("form=A3B4; quantize={quantize}")));
        player.send(Command::StoreScene(1)).to(4 * BAR + 10);
        for (command, due) in [(Command::Clear, action), (Command::RecallScene(1), scene)] {
            let mut player = player.clone();
            let waiting = |player: &Player| player.sequencer.snapshot().pending.len();
            assert_eq!(player.send(command).sequencer.snapshot().pending_ticks, due - 4 * BAR - 10);
            assert_eq!(
                [waiting(player.to(due)), waiting(player.to(due + 1))],
                [1, 0],
                "{quantize}"
            );
        }
    }
    assert!(
        piece("plain", "").set("quantize", "frase").unwrap_err().to_string().contains("phrase")
    );
}

#[test]
fn transposing_by_steps_stays_in_key_and_moves_long_notes_at_once() {
    let triad = ["O", ".", "O", ".", "O"];
    let mut player = Player::new(&drawn(
        &triad,
        "freeze=true; scale=major; chords=I; track.1.tie=true; track.1.rate=1 bar",
    ));
    player.to(BEAT - 5).set("transpose-steps", "1").to(2 * BEAT);
    assert_eq!(player.sequencer.snapshot().chord, "Dm");
    let notes = player.set("transpose-steps", "-2").to(3 * BEAT).notes();
    assert_eq!(pitches(&notes), [48.0, 52.0, 55.0, 50.0, 53.0, 57.0, 45.0, 48.0, 52.0]);
    assert!(notes[..6].iter().all(|note| note.end == note.start + BEAT));
}
