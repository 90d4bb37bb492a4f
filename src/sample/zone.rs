//! A stretch of a recording, with the notes that it answers and how it plays them. The settings and
//! their units are those of the SoundFont 2 format.

use std::ops::{Index, IndexMut, Range, RangeInclusive};

use soundfont::raw::{
    ControllerPalette, GeneralPalette, ModulatorSource, ModulatorTransform, SourceType,
};
pub use soundfont::raw::{GeneratorType as Generator, Modulator};

const GENERATORS: usize = Generator::EndOper as usize + 1;

/// A value for each generator.
#[derive(Debug, Clone, Copy)]
pub struct Generators(pub [f32; GENERATORS]);

impl Generators {
    pub const ZERO: Self = Self([0.0; GENERATORS]);
    /// In timecents: a millisecond, which stands for no time at all.
    const INSTANT: f32 = -12_000.0;
    /// In cents above MIDI's lowest key: 20 kHz.
    pub const OPEN: f32 = 13_500.0;

    /// A time in timecents, as seconds.
    pub fn seconds(timecents: f32) -> f32 {
        if timecents <= Self::INSTANT { 0.0 } else { (timecents.min(8000.0) / 1200.0).exp2() }
    }

    /// A frequency in cents above MIDI's lowest key, as hertz.
    #[inline]
    pub fn hertz(cents: f32) -> f32 {
        8.176 * (cents / 1200.0).exp2()
    }
}

impl Default for Generators {
    fn default() -> Self {
        use Generator::*;
        let mut values = Self::ZERO;
        let lfos = [DelayModLFO, DelayVibLFO];
        let modulation = [DelayModEnv, AttackModEnv, HoldModEnv, DecayModEnv, ReleaseModEnv];
        let volume = [DelayVolEnv, AttackVolEnv, HoldVolEnv, DecayVolEnv, ReleaseVolEnv];
        for time in lfos.into_iter().chain(modulation).chain(volume) {
            values[time] = Self::INSTANT;
        }
        (values[Keynum], values[Velocity], values[OverridingRootKey]) = (-1.0, -1.0, -1.0);
        (values[InitialFilterFc], values[ScaleTuning]) = (Self::OPEN, 100.0);
        values
    }
}

impl Index<Generator> for Generators {
    type Output = f32;

    fn index(&self, generator: Generator) -> &f32 {
        &self.0[generator as usize]
    }
}

impl IndexMut<Generator> for Generators {
    fn index_mut(&mut self, generator: Generator) -> &mut f32 {
        &mut self.0[generator as usize]
    }
}

/// Frames of one channel of a recording.
#[derive(Debug, Clone, Default)]
pub struct Wave {
    pub channel: usize,
    pub frames: Range<usize>,
    /// What repeats while the note lasts, counted from the first of `frames`. It lies within them.
    pub repeat: Option<Range<usize>>,
    /// Frames a second.
    pub rate: f32,
}

#[derive(Debug, Clone)]
pub struct Zone {
    pub keys: RangeInclusive<u8>,
    pub velocities: RangeInclusive<u8>,
    pub wave: Wave,
    /// The pitch that it was recorded at, as a MIDI note number.
    pub root: f32,
    pub generators: Generators,
    pub modulators: Vec<Modulator>,
}

impl Zone {
    /// Its generators for one note, with what its modulators add.
    pub fn generators_for(&self, key: u8, velocity: u8) -> Generators {
        let mut values = self.generators;
        let fixed = |generator, played: u8| match self.generators[generator] {
            ..0.0 => f32::from(played),
            fixed => fixed.min(127.0),
        };
        let (key, velocity) = (fixed(Generator::Keynum, key), fixed(Generator::Velocity, velocity));
        for modulator in &self.modulators {
            let [one, other] =
                [modulator.src, modulator.amt_src].map(|it| sense(&it, key, velocity));
            let change = f32::from(modulator.amount) * one * other;
            let is_absolute = modulator.transform == ModulatorTransform::Absolute;
            values[modulator.dest] += if is_absolute { change.abs() } else { change };
        }
        values
    }

    /// The semitones by which a key plays it above its own speed, if `root` plays it at that.
    pub fn transposition(generators: &Generators, key: f32, root: f32) -> f32 {
        let key =
            if generators[Generator::Keynum] < 0.0 { key } else { generators[Generator::Keynum] };
        let cents =
            (key - root) * generators[Generator::ScaleTuning] + generators[Generator::FineTune];
        generators[Generator::CoarseTune] + cents / 100.0
    }

    /// Whether a modulator depends on the note alone. The others follow controllers, whose work is
    /// done by a track's own knobs and wheels.
    pub fn obeys(modulator: &Modulator) -> bool {
        use {ControllerPalette::General, GeneralPalette::*};
        let sources = (modulator.src.controller_palette, modulator.amt_src.controller_palette);
        matches!(
            sources,
            (
                General(NoteOnVelocity | NoteOnKeyNumber),
                General(NoteOnVelocity | NoteOnKeyNumber | NoController)
            )
        )
    }
}

/// The value of a modulator's source, from -1 to 1.
fn sense(source: &ModulatorSource, key: f32, velocity: f32) -> f32 {
    let position = match source.controller_palette {
        ControllerPalette::General(GeneralPalette::NoteOnVelocity) => velocity / 127.0,
        ControllerPalette::General(GeneralPalette::NoteOnKeyNumber) => key / 127.0,
        _ => return 1.0,
    };
    let position = if source.is_negative() { 1.0 - position } else { position };
    // On a scale of 96 dB, this makes amplitude go with the square of the position.
    let concave = |position: f32| (-40.0 / 96.0 * (1.0 - position).log10()).min(1.0);
    let curve = |position: f32| match source.ty {
        SourceType::Concave => concave(position),
        SourceType::Convex => 1.0 - concave(1.0 - position),
        _ => position,
    };
    let centred = 2.0 * position - 1.0;
    match (source.is_switch(), source.is_bipolar()) {
        (true, true) => centred.signum(),
        (true, false) => centred.signum().max(0.0),
        (false, true) => curve(centred.abs()).copysign(centred),
        (false, false) => curve(position),
    }
}
