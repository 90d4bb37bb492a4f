//! Presets, single settings and tunings.

use lifesynth::unstable::music::{Keymap, Scale};
use lifesynth::unstable::text::decode;
use lifesynth::{Command, Piece};

use super::stage::{BEAT, Stage, small_piece};
use super::take::survives_a_take;
use super::{Verdict, fit_to_show};

/// Text alone: the files that a preset names would be this machine's.
pub fn preset(bytes: &[u8]) -> Verdict {
    let piece = Piece::from_toml(&decode(bytes))?;
    survives_saving(&piece);
    let mut stage = Stage::new(&piece);
    stage.play(2 * BEAT);
    stage.ask(Command::RecallScene(1));
    stage.play(3 * BEAT);
    survives_saving(&stage.sequencer.saved());
    survives_a_take(&stage.finish());
    Ok(())
}

/// Lines of `KEY=VALUE`, as after `--set`. Each goes to a piece at rest and to one that plays.
pub fn set(bytes: &[u8]) -> Verdict {
    let mut piece = small_piece();
    let (mut stage, mut verdict) = (Stage::new(&piece), Ok(()));
    for (key, value) in str::from_utf8(bytes)?.lines().filter_map(|line| line.split_once('=')) {
        let before = piece.clone();
        if let Err(refusal) = piece.set(key, value) {
            fit_to_show(&refusal.to_string());
            assert!(piece == before, "a refused {key} changed the piece");
            verdict = Err(refusal.into());
        }
        if let Ok(key) = piece.key(key) {
            stage.ask(Command::Set(key, value.into()));
            stage.play(BEAT / 2);
        }
    }
    survives_saving(&piece);
    survives_saving(&stage.sequencer.saved());
    stage.finish();
    Stage::new(&piece).finish();
    verdict
}

/// A `.scl` file, and after a line of `===` a `.kbm` file.
pub fn tuning(bytes: &[u8]) -> Verdict {
    let (text, mut piece) = (decode(bytes), small_piece());
    let mut files = text.split("\n===\n");
    let scale = Scale::from_scala(files.next().unwrap_or_default())?;
    assert_eq!(scale.to_string().parse().as_ref(), Ok(&scale));
    assert!([-1300, -1, 1, 1300].iter().all(|degree| scale.semitones(*degree).is_finite()));
    piece.set("scale", scale.to_string()).unwrap();
    if let Some(keymap) = files.next().map(Keymap::from_scala).transpose()? {
        assert_eq!(keymap.to_string().parse().as_ref(), Ok(&keymap));
        piece.set("keymap", keymap.to_string())?;
    }
    Stage::new(&piece).finish();
    Ok(())
}

/// Saving keeps every setting, of the piece and of its scenes.
fn survives_saving(piece: &Piece) {
    let text = piece.to_toml();
    let reread = Piece::from_toml(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    assert_eq!(reread.keys(), piece.keys(), "{text}");
    for key in piece.keys() {
        assert_eq!(reread.get(key).to_string(), piece.get(key).to_string(), "{key} in\n{text}");
    }
    let scenes = |text: &str| text.split_once("\n[[scene]]").map(|(_, scenes)| scenes.to_owned());
    let values = |text: &str| {
        let mut lines: Vec<String> = scenes(text)?.lines().map(str::to_owned).collect();
        lines.retain(|line| line.contains(" = "));
        lines.sort();
        Some(lines)
    };
    assert_eq!(values(&reread.to_toml()), values(&text));
}
