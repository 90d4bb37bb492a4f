//! What holds under any settings and any commands.

use std::sync::Arc;

use lifesynth::unstable::life::Orientation;
use lifesynth::unstable::music::{Dice, Scale};
use lifesynth::unstable::piece::Section;
use lifesynth::{Command, EventKind, Key, Pattern, Piece, Tick};

use crate::support::*;

fn one_of<T: Clone>(choices: &[T], dice: Dice) -> T {
    choices[dice.below(choices.len() as u32) as usize].clone()
}

fn any_preset(dice: Dice) -> Piece {
    Piece::preset(one_of(&Piece::preset_names().collect::<Vec<_>>(), dice)).unwrap()
}

/// Any key that a knob can turn, but for those that would only make the test slow.
fn any_key(piece: &Piece, dice: Dice) -> Key {
    let mut keys = piece.keys();
    keys.retain(|key| {
        let name = key.param().key;
        let is_afar = ["machine", "any-pattern"].contains(&piece.name());
        let is_slow = ["size", "zoom", "stride"].contains(&name) || is_afar && name == "rule";
        key.param().value_at(0.0).is_some() && !is_slow && !key.section().is_memory()
    });
    one_of(&keys, dice)
}

fn any_position(dice: Dice) -> f64 {
    (dice.about("position").unit() * 1.2 - 0.1).clamp(0.0, 1.0)
}

fn any_piece(dice: Dice) -> Piece {
    let mut piece = any_preset(dice);
    for roll in (0..60).map(|number| dice.with(number)) {
        let key = any_key(&piece, roll);
        if key.section() != Section::Modulate {
            // Some are refused, such as a pattern that the board has no room for.
            let _ = piece.set(&key.to_string(), key.param().value_at(any_position(roll)).unwrap());
        }
    }
    piece
}

#[test]
fn every_note_is_in_scale_and_range_has_its_cell_and_ends() {
    let mut count = 0;
    for case in 0..150 {
        let mut piece = any_piece(Dice::new(case));
        piece.set("chords", one_of(&["none", "wander", "I IV7 vi V9"], Dice::new(case))).unwrap();
        piece.set("length", "10 bars").unwrap();
        // These three act on notes that have been decided.
        let mut piece = changed(piece, "concert-pitch=440; transpose-steps=0; track.*.hold=false");
        // Without these a note starts on its step, where its cell can be looked at.
        for (key, value) in [
            ("motion", 0.0),
            ("track.*.swing", 0.0),
            ("track.*.strum", 0.0),
            ("track.*.ratchet", 1.0),
        ] {
            piece.set(key, value).unwrap();
        }
        let notes = play(&piece, 100 * BAR);
        let mut player = Player::new(&piece);
        let number = |text: String| text.parse::<lifesynth::Pitch>().unwrap().0;
        let transpose: f64 = player.get("transpose").parse().unwrap();
        let (root, scale) =
            (number(player.get("root")) + transpose, player.get("scale").parse::<Scale>().unwrap());
        for note in &notes {
            let snapshot = player.to(note.start + 1).sequencer.snapshot();
            let setting = |key: &str| player.get(&format!("track.{}.{key}", note.track + 1));
            let (x, y) = note.cell.unwrap();
            let cell = snapshot.board.cell(x, y);
            // A snapshot knows the deaths of the shown layer alone.
            let is_in_its_layer = !snapshot.is_on_board(note.track.into()) && {
                let layer = |z| snapshot.board.cells_in_layer(z).any(|it| it == (x, y));
                setting("hears") == "dying"
                    || setting("layer").parse().map_or((0..100).any(layer), |it: u32| layer(it - 1))
            };
            assert!(
                cell.is_alive()
                    || is_in_its_layer
                    || setting("hears") == "dying" && (cell.died || cell.state > 1),
                "case {case}: {note:?}"
            );
            assert!(snapshot.tracks[usize::from(note.track)].region.contains(x, y), "case {case}");
            assert!(
                note.start < note.end && note.end < u64::MAX && (1..=127).contains(&note.velocity),
                "case {case}"
            );
            if setting("voice") != "drums" {
                let in_scale = (-200..200)
                    .any(|degree| (root + scale.semitones(degree) - note.pitch).abs() < 1e-6);
                assert!(in_scale && (0.0..=127.0).contains(&note.pitch), "case {case}: {note:?}");
                if let Some((low, high)) = setting("range").split_once('-') {
                    let range = number(low.into()) - 1e-6..number(high.into()) + 1e-6;
                    assert!(range.contains(&(note.pitch - transpose)), "case {case}: {note:?}");
                }
            }
        }
        count += notes.len();
    }
    assert!(count > 10_000, "{count}");
}

fn any_command(player: &Player, dice: Dice) -> Command {
    let (key, small) = (any_key(player.sequencer.piece(), dice.with(1)), |purpose, count| {
        dice.about(purpose).below(count)
    });
    let (track, note) = (small("track", 6) as u8, 40 + small("key", 6) as u8);
    match dice.below(48) {
        0 => Command::Stop,
        1..=3 => Command::Start,
        4 => Command::Restart,
        5 => Command::Locate(Tick(small("place", 40_000).into())),
        6 => Command::End,
        7 => Command::Panic,
        8 => Command::Clear,
        9 => Command::Reseed,
        10 => Command::Step,
        11 => Command::Load(Arc::new(any_preset(dice.with(2)))),
        12 => revision(&any_preset(dice.with(2)), &any_preset(dice.with(3))),
        13 => Command::StoreScene(small("scene", 3) as u8),
        14 => Command::RecallScene(small("scene", 3) as u8),
        15 => Command::ToggleLoop,
        16 => Command::Undo,
        17 => Command::Redo,
        18 => Command::HoldChord(
            (0..small("keys", 5)).map(|key| dice.with(key.into()).below(128) as u8).collect(),
        ),
        19 => Command::FollowChords,
        20 => Command::Plant { track, key: note, glider: dice.with(3).chance(0.5) },
        21 | 22 => Command::Play { track, key: note, velocity: small("velocity", 3) as u8 * 60 },
        23 => Command::SetCell { x: small("x", 20), y: small("y", 20), alive: true },
        24 => Command::Orient(Orientation { quarter_turns: 1, mirrored: true }),
        25 => Command::Shift(-3, 700),
        26 => Command::Pan(5, -5),
        27 => Command::Stamp {
            pattern: Arc::new(Pattern::named("pulsar").unwrap()),
            at: Some((-4, 9)),
        },
        28 => Command::Set(
            "size".parse().unwrap(),
            one_of(&["1x1", "8x8", "33x17", "48x28"], dice.with(4)).into(),
        ),
        29 => Command::Toggle(
            format!("track.{}.{}", track + 1, one_of(&["mute", "solo"], dice.with(5)))
                .parse()
                .unwrap(),
        ),
        30 => Command::Turn("meter".parse().unwrap(), any_position(dice)),
        31 => Command::Time { hour: 12, minute: 34 },
        32 => Command::Nudge(key, -2),
        33 | 34 => Command::Fill(one_of(&[None, Some(true), Some(false)], dice.with(6))),
        35..=37 => Command::ToggleTemp,
        38 | 39 => Command::Toggle(format!("track.{}.hold", track + 1).parse().unwrap()),
        40 => Command::Turn("transpose-steps".parse().unwrap(), any_position(dice)),
        _ => Command::Turn(key, any_position(dice)),
    }
}

#[test]
fn no_command_leaves_a_note_on_and_the_same_commands_give_the_same_events() {
    let perform = |case: u64| {
        let mut player = Player::new(&any_preset(Dice::new(case)));
        for roll in (0..250).map(|number| Dice::new(case).with(number)) {
            let _ = player.sequencer.apply(any_command(&player, roll));
            let wait = one_of(&[0, 1, 77, BEAT, 3000], roll.about("wait"));
            let snapshot = player.to(player.sequencer.now().0 + wait).sequencer.snapshot();
            assert!(
                snapshot
                    .tracks
                    .iter()
                    .all(|track| track.region.contains(track.column, track.region.top))
            );
            if roll.about("save").chance(0.02) {
                let saved = player.sequencer.saved().to_toml();
                assert_eq!(Piece::from_toml(&saved).unwrap().to_toml(), saved, "case {case}");
                player.sequencer.excerpt().inspect(|excerpt| _ = paired(&excerpt.events));
            }
        }
        let now = player.sequencer.now().0;
        player.send(Command::Stop).to(now);
        assert!(player.notes().iter().all(|note| note.end <= now), "case {case}");
        player.events
    };
    let mut notes = 0;
    for case in 0..60 {
        let events = perform(case);
        assert!(case >= 10 || events == perform(case), "case {case}");
        notes += events.iter().filter(|event| matches!(event.kind, EventKind::NoteOn(_))).count();
    }
    assert!(notes > 10_000, "{notes}");
}

#[test]
fn any_piece_reads_back_from_its_text() {
    for case in 0..100 {
        let piece = any_piece(Dice::new(case));
        let reread = Piece::from_toml(&piece.to_toml()).unwrap();
        for key in piece.keys() {
            assert_eq!(reread.get(key), piece.get(key), "case {case}: {key}");
        }
    }
}
