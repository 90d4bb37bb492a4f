//! Nothing that a player or the sequencer does makes a click.
//!
//! A click is a burst of treble. The notes here are low and dark, so that it has nothing to hide
//! behind.

use lifesynth::unstable::piece::{MasterSound, TrackSound, Voice};
use lifesynth::unstable::protocol::EventKind;
use lifesynth::unstable::synth::{POLYPHONY, Stem};

use crate::measure::{above, peak};
use crate::score::{Audio, KNOBS, PITCHED, Score, dry, frame, pure, turned};

/// The treble that counts as a click, in decibels against the sound's peak.
const CLICK: f64 = -60.0;
/// When the event under test comes: on no boundary of a block or a control period.
pub const EVENT: f64 = 0.5003;
const LENGTH: f64 = 0.8;

/// The level of a click in the 100 ms after `at`: 12 ms with a peak above 6 kHz that is louder than
/// [`CLICK`], and than twice any of the sound's own in the 12 ms before and after.
pub fn click(audio: &Audio, at: f64) -> Option<f64> {
    assert!(peak(audio) > -50.0, "there is no sound to click");
    let treble = above(audio, 6000.0);
    let highest = |from: f64| peak(&treble.part(from, from + 0.012));
    let starts = (0..20).map(|step| at - 0.001 + 0.005 * f64::from(step));
    let bursts =
        starts.filter(|&at| highest(at) > highest(at - 0.012).max(highest(at + 0.012)) + 6.0);
    bursts.map(|at| highest(at) - peak(audio)).find(|&level| level > CLICK)
}

#[track_caller]
pub fn assert_smooth(what: &str, score: &Score) {
    assert_eq!(click(&score.render(LENGTH), EVENT), None, "{what} clicks");
}

fn dark(voice: Voice) -> TrackSound {
    TrackSound { brightness: 0.0, attack: 0.0, ..dry(voice) }
}

fn held(sound: TrackSound) -> Score {
    Score::new(sound).note(0.0, 2.0, 50.0)
}

#[test]
fn the_measure_catches_a_hard_cut_a_step_in_level_and_a_short_ramp() {
    let whole = held(pure()).render(LENGTH);
    let at = frame(EVENT, whole.rate);
    let gains: [fn(usize) -> f32; 3] =
        [|_| 0.0, |_| 0.95, |after| (1.0 - after as f32 / 48.0).max(0.0)];
    for gain in gains {
        let mut audio = whole.clone();
        (0..).zip(&mut audio.left[at..]).for_each(|(after, sample)| *sample *= gain(after));
        assert!(click(&audio, EVENT).is_some());
    }
    assert_eq!(click(&whole, EVENT), None);
}

#[test]
fn notes_start_and_end_smoothly_at_the_shortest_times() {
    for &voice in PITCHED {
        let starting = |length| Score::new(dark(voice)).note(EVENT, length, 50.0);
        assert_smooth(&format!("{voice:?} starting"), &starting(1.0));
        assert_smooth(&format!("{voice:?} of no length"), &starting(0.0));
        let ending =
            Score::new(TrackSound { decay: 0.0, ..dark(voice) }).note(0.4, EVENT - 0.4, 50.0);
        assert_smooth(&format!("{voice:?} ending"), &ending);
        assert_smooth(&format!("{voice:?} repeated"), &held(dark(voice)).note(EVENT, 1.0, 50.0));
        assert_smooth(&format!("{voice:?} legato"), &held(dark(voice)).note(EVENT, 1.0, 43.0));
    }
}

#[test]
fn a_stolen_note_fades() {
    for &voice in PITCHED {
        // The others are louder, and on a track of their own.
        let mut score = held(dark(voice)).track(0.0, 1, TrackSound { level: 12.0, ..pure() });
        for index in 0..POLYPHONY {
            score = score.play(1, EVENT, 2.0, 40.0 + index as f64 * 0.1, 127);
        }
        let stem = score.stem(Stem::Track(0), LENGTH);
        assert!(peak(&stem.part(EVENT + 0.01, LENGTH)) < -200.0, "{voice:?} was not stolen");
        assert_eq!(click(&stem, EVENT), None, "{voice:?}");
    }
}

#[test]
fn a_voice_knob_may_jump_from_end_to_end() {
    for &voice in PITCHED {
        for knob in KNOBS {
            for (from, to) in [(0.0, 1.0), (1.0, 0.0)] {
                let (from, to) = (turned(dark(voice), knob, from), turned(dark(voice), knob, to));
                let score = held(from).track(EVENT, 0, to);
                assert_smooth(&format!("{voice:?} {} to {to:?}", knob.0), &score);
            }
        }
    }
}

#[test]
fn a_mix_knob_may_jump_from_end_to_end() {
    let centre = pure();
    let ends = [
        [TrackSound { level: -60.0, ..centre }, TrackSound { level: 12.0, ..centre }],
        [TrackSound { pan: -1.0, ..centre }, TrackSound { pan: 1.0, ..centre }],
        [centre, TrackSound { reverb: 1.0, ..centre }],
        [centre, TrackSound { delay: 1.0, ..centre }],
    ];
    let quick = MasterSound { delay_time: 0.125, ..MasterSound::default() };
    for [low, high] in ends {
        for (from, to) in [(low, high), (high, low)] {
            assert_smooth(&format!("{to:?}"), &held(from).master(0.0, quick).track(EVENT, 0, to));
        }
    }
}

#[test]
fn a_master_knob_or_the_tempo_may_jump() {
    let usual = MasterSound { delay_time: 0.125, ..MasterSound::default() };
    let ends: [fn(MasterSound, f32) -> MasterSound; 9] = [
        |usual, end| MasterSound { level: -60.0 + 72.0 * end, ..usual },
        |usual, end| MasterSound { filter: 2.0 * end - 1.0, ..usual },
        |usual, end| MasterSound { delay_time: 0.125 + 0.4 * end, ..usual },
        |usual, end| MasterSound { delay_feedback: end, ..usual },
        |usual, end| MasterSound { delay_tone: end, ..usual },
        |usual, end| MasterSound { reverb_decay: 0.3 + 29.7 * end, ..usual },
        |usual, end| MasterSound { reverb_tone: end, ..usual },
        |usual, end| MasterSound { reverb_shimmer: end, ..usual },
        |usual, end| MasterSound { reverb_freeze: end > 0.5, ..usual },
    ];
    let wet = held(TrackSound { delay: 1.0, reverb: 1.0, ..pure() });
    for end in ends {
        for (from, to) in [(end(usual, 0.0), end(usual, 1.0)), (end(usual, 1.0), end(usual, 0.0))] {
            assert_smooth(&format!("{to:?}"), &wet.clone().master(0.0, from).master(EVENT, to));
        }
    }
    for tempo in [1.0, 119.0, 600.0] {
        let score = wet.clone().master(0.0, usual).event(EVENT, EventKind::Tempo(tempo));
        assert_smooth(&format!("a jump to {tempo} BPM"), &score);
    }
}

#[test]
fn a_scene_change_and_a_panic_are_smooth() {
    let usual = MasterSound { delay_time: 0.125, ..MasterSound::default() };
    for (index, &voice) in PITCHED.iter().enumerate() {
        let before = held(TrackSound { delay: 0.5, reverb: 0.5, ..dark(voice) }).master(0.0, usual);
        let next =
            TrackSound { level: 6.0, pan: 0.7, ..dark(PITCHED[(index + 1) % PITCHED.len()]) };
        let master = MasterSound { filter: -0.3, reverb_decay: 20.0, delay_time: 0.3, ..usual };
        let changed =
            before.clone().track(EVENT, 0, next).master(EVENT, master).note(EVENT, 1.0, 45.0);
        assert_smooth(&format!("a scene change from {voice:?}"), &changed);

        let stopped = before.event(EVENT, EventKind::Panic);
        assert_smooth(&format!("a panic of {voice:?}"), &stopped);
        assert_smooth(&format!("{voice:?} during a panic"), &stopped.note(EVENT + 0.01, 1.0, 45.0));
    }
}

#[test]
fn the_limiter_takes_a_sudden_chord_smoothly() {
    let mut score = held(pure()).track(0.0, 1, TrackSound { level: 12.0, ..pure() });
    for key in [36.0, 43.0, 48.0, 52.0, 55.0] {
        score = score.play(1, EVENT, 1.0, key, 127);
    }
    assert_smooth("the limiter", &score);
}
