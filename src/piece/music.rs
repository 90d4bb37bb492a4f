//! The parameters of time and harmony, and the eight macros.

use super::{Effect, FileKind, Param, Piece, names, settings, text_settings};
use crate::music::{
    Chord, Harmony, Keymap, Meter, Pitch, PitchRange, Progression, SCALES, Scale, Span,
};

text_settings!(Meter, Pitch, Scale, Keymap, Progression, Span);

const METERS: &[&str] = &["2/4", "3/4", "4/4", "5/4", "6/8", "7/8", "9/8", "12/8"];
const PROGRESSIONS: &[&str] =
    &["I", "I IV", "I vi IV V", "I V vi IV", "i VII VI VII", "wander", "life"];

settings! {
    /// Tempo, key and chords.
    pub struct MusicSettings {
        /// A line about the piece, for lists.
        about "about": String = String::new(), Param::text().local();
        /// Decides the soup and every other roll of the dice.
        seed "seed": Option<u64> = None,
            Param::typed("a whole number").or("random").waits().effect(Effect::Replants);
        /// Tempo, in quarter notes a minute.
        bpm "bpm": f64 = 120.0, Param::logarithmic(1.0, 600.0).unit("BPM").offerable();
        /// Time signature.
        meter "meter": Meter = Meter::COMMON, Param::named(|| names(METERS)).offerable();
        /// The key's note. Its octave places the tracks that have no `range`.
        root "root": Pitch = Pitch(48.0),
            Param::named(|| names((36..=72).map(|key| Pitch(key.into())))).waits().offerable();
        /// A name, a Scala `.scl` file, semitones from the root ("0 2 4 7 9") or steps
        /// ("2 2 3 2 3").
        scale "scale": Scale = Scale::major(),
            Param::named(|| names(SCALES.iter().map(|scale| scale.name))).waits()
                .or_file(FileKind::Scale).offerable();
        /// A Scala `.kbm` file, which chooses degrees of the scale and sets its frequency.
        keymap "keymap": Option<Keymap> = None,
            Param::text().or("none").waits().or_file(FileKind::Keymap);
        /// The frequency of A4. A `keymap` has its own, which wins. Drums are not affected.
        concert_pitch "concert-pitch": f64 = 440.0, Param::number(380.0, 500.0).unit("Hz").waits();
        /// Moves every pitch, and the tracks' ranges with it.
        transpose "transpose": i32 = 0, Param::whole(-24, 24).unit("semitones").waits();
        /// Moves every pitch along the scale, so that the music stays in key.
        transpose_steps "transpose-steps": i32 = 0, Param::whole(-14, 14).unit("steps").waits();
        /// Numerals ("I vi IV V7"), names ("Am F C/E G7"), "wander", or "life" for the board's
        /// choice. Bar lines mark bars.
        chords "chords": Option<Progression> = None,
            Param::named(|| names(PROGRESSIONS)).or("none").waits();
        /// How long each chord lasts, unless the chords have bar lines.
        chord_length "chord-length": Span = Span::Bars(1), Param::named(|| names(Span::NAMES));
        /// With `chords = "life"`: how readily a new letter of the form moves to a related key.
        key_change "key-change": f32 = 0.0, Param::amount();
        /// Leaves out notes that would start within a tone of a sounding one, or a third in the
        /// bass.
        avoid_clashes "avoid-clashes": bool = true, Param::toggle();
    }
}

settings! {
    /// The eight knobs of every piece. Apart from `repeat`, each leaves it as written at 0.5.
    #[derive(Copy)]
    pub struct Macros {
        /// From near silence to a note on every step that has a cell.
        density "density": f32 = 0.5, Param::amount();
        /// From always new (0), through the form with variations (0.5), to a locked loop (1).
        repeat "repeat": f32 = 0.5, Param::amount();
        /// From dark to bright, in every voice.
        brightness "brightness": f32 = 0.5, Param::amount();
        /// From dry and near to a long wash of reverb.
        space "space": f32 = 0.5, Param::amount();
        /// From no delay to long trails of echoes.
        echo "echo": f32 = 0.5, Param::amount();
        /// From short, dry notes to long ones that ring.
        sustain "sustain": f32 = 0.5, Param::amount();
        /// From steady to drifting, loose and wide.
        motion "motion": f32 = 0.5, Param::amount();
        /// From a soft touch with slow attacks to a hard one.
        force "force": f32 = 0.5, Param::amount();
    }
}

impl Piece {
    /// A chord in this piece's scale and tuning, on any root.
    pub(crate) fn harmony(&self, root: Pitch, chord: &Chord) -> Harmony {
        let music = &self.music;
        let mapped = music.keymap.as_ref().and_then(|keymap| keymap.apply(&music.scale, root).ok());
        let (root, scale) = mapped.unwrap_or_else(|| (root, music.scale.clone()));
        Harmony::new(root, &scale, chord, music.transpose)
    }

    /// The semitones by which `concert-pitch` moves notes as they leave the sequencer.
    pub(crate) fn detuning(&self) -> f64 {
        match self.music.keymap {
            Some(_) => 0.0,
            None => 12.0 * libm::log2(self.music.concert_pitch / 440.0),
        }
    }

    pub(crate) fn transposed(&self, range: PitchRange) -> PitchRange {
        let moved = |pitch: Pitch| Pitch(pitch.0 + f64::from(self.music.transpose));
        PitchRange { low: moved(range.low), high: moved(range.high) }
    }
}
