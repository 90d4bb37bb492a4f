//! The voices answer a player's bend, mod wheel and pressure.

use lifesynth::unstable::piece::{TrackSound, Voice};
use lifesynth::unstable::protocol::{EventKind, TrackControl};

use crate::measure::{Spectrum, hertz, level};
use crate::score::{Audio, PITCHED, RATE, Score, dry};

/// A held C5, with a control of `track` moved after it has begun.
fn moved(voice: Voice, track: u8, control: TrackControl, value: u16) -> Audio {
    let key = if voice == Voice::Drums { 45.0 } else { 72.0 };
    let score =
        Score::new(TrackSound { motion: 0.0, attack: 0.0, ..dry(voice) }).note(0.0, 2.0, key);
    score
        .event(0.02, EventKind::Control { track, control, value })
        .render_at(RATE, 0.6)
        .part(0.2, 0.6)
}

fn untouched(voice: Voice) -> Audio {
    moved(voice, 1, TrackControl::Bend, 0)
}

#[test]
fn a_sounding_note_bends_by_two_semitones_either_way() {
    for &voice in PITCHED {
        for (value, key) in [(0, 70.0), (12288, 73.0), (16383, 74.0)] {
            let spectrum = Spectrum::of(&moved(voice, 0, TrackControl::Bend, value));
            let cents = 1200.0 * (spectrum.mean_near(hertz(key)) / hertz(key)).log2();
            let share = spectrum.level_at(hertz(key)) - spectrum.level(0.0, 20_000.0);
            assert!(cents.abs() < 3.0 && share > -14.0, "{voice:?}: {cents} cents, {share} dB");
        }
        assert!(moved(voice, 0, TrackControl::Bend, 8192) == untouched(voice), "{voice:?}");
    }
    let pitch = |audio: &Audio| Spectrum::of(audio).centroid(40.0, 400.0);
    let ratio =
        pitch(&moved(Voice::Drums, 0, TrackControl::Bend, 16383)) / pitch(&untouched(Voice::Drums));
    assert!((1.08..1.16).contains(&ratio), "a tom rises by {ratio}");
}

#[test]
fn the_mod_wheel_adds_vibrato() {
    for &voice in PITCHED {
        // Half a semitone at 5.5 Hz moves most of the fundamental into sidebands.
        let spread = |audio: &Audio| {
            let (spectrum, note) = (Spectrum::of(audio), hertz(72.0));
            spectrum.level(note + 10.0, note + 25.0) - spectrum.level(note - 25.0, note + 25.0)
        };
        let (with, without) =
            (spread(&moved(voice, 0, TrackControl::MOD_WHEEL, 127)), spread(&untouched(voice)));
        assert!(with > -12.0 && with > without + 10.0, "{voice:?}: {with} and {without} dB");
    }
}

#[test]
fn pressure_swells_a_note_and_that_of_another_key_does_not() {
    for &voice in PITCHED {
        let plain = untouched(voice);
        for control in [TrackControl::Pressure, TrackControl::KeyPressure(72)] {
            let rise = level(&moved(voice, 0, control, 127)) - level(&plain);
            assert!((1.0..7.0).contains(&rise), "{voice:?}: {rise} dB");
        }
        assert!(moved(voice, 0, TrackControl::KeyPressure(60), 127) == plain, "{voice:?}");
    }
    let brightness = |audio: &Audio| Spectrum::of(audio).centroid(20.0, 20_000.0);
    let pressed = moved(Voice::Analog, 0, TrackControl::Pressure, 127);
    assert!(brightness(&pressed) > 1.05 * brightness(&untouched(Voice::Analog)));
}
