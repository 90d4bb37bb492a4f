//! The delay, the reverb and the master filter.

use lifesynth::unstable::piece::{MasterSound, TrackSound, Voice};
use lifesynth::unstable::protocol::EventKind;
use lifesynth::unstable::synth::Stem;

use crate::measure::{
    Spectrum, above, channel_level, correlation, difference, hertz, level, loudness, peak,
};
use crate::score::{Audio, RATE, Score, dry, frame, moderate_line, pure};

fn usual() -> MasterSound {
    MasterSound::default()
}

/// A short burst of noise into the reverb.
fn burst(master: MasterSound) -> Score {
    let sound = TrackSound { reverb: 1.0, decay: 0.0, ..dry(Voice::Drums) };
    Score::new(sound).master(0.0, master).note(0.0, 0.1, 39.0)
}

/// A short tone into the delay.
fn blip(master: MasterSound) -> Score {
    Score::new(TrackSound { delay: 1.0, ..pure() }).master(0.0, master)
}

/// The seconds that a band takes to fall by 60 dB, from its fall between two windows.
fn decay_time(audio: &Audio, band: (f64, f64), from: f64, window: f64) -> f64 {
    let level = |at| Spectrum::of(&audio.part(at, at + window)).level(band.0, band.1);
    60.0 * window / (level(from) - level(from + window))
}

#[test]
fn echoes_come_on_the_beat_and_cross_sides() {
    for (tempo, beats, seconds) in [(120.0, 0.75, 0.375), (90.0, 0.5, 1.0 / 3.0), (20.0, 4.0, 6.0)]
    {
        let score = blip(MasterSound { delay_time: beats, ..usual() });
        let score = score.event(0.0, EventKind::Tempo(tempo)).note(0.0, 0.05, 72.0);
        let audio = score.stem(Stem::Delay, 3.0 * seconds);
        let first = audio.left.iter().position(|&sample| sample != 0.0);
        assert_eq!(first, Some(frame(seconds, RATE)), "{beats} beats at {tempo} BPM");
        let (one, two) =
            (audio.part(seconds, 2.0 * seconds), audio.part(2.0 * seconds, 3.0 * seconds));
        assert!(channel_level(&one.left) > channel_level(&one.right) + 6.0);
        assert!(channel_level(&two.right) > channel_level(&two.left) + 6.0);
        assert!(level(&two) < level(&one) - 3.0);
    }
}

#[test]
fn a_tempo_change_retimes_the_echoes_without_bending_or_losing_them() {
    let master = MasterSound { delay_time: 1.0, delay_feedback: 0.9, ..usual() };
    let ringing = blip(master).note(0.0, 0.5, 69.0).event(1.2, EventKind::Tempo(100.0));
    let audio = ringing.stem(Stem::Delay, 3.0);
    assert!(level(&audio.part(2.0, 3.0)) > level(&audio.part(0.5, 1.0)) - 8.0);
    let change = Spectrum::of(&audio.part(1.1, 1.4));
    assert!((change.centroid(200.0, 900.0) - 440.0).abs() < 8.0);

    let later = blip(master).note(0.0, 0.0, -12.0).event(0.1, EventKind::Tempo(100.0));
    let echo = difference(
        &later.clone().note(0.5, 0.1, 69.0).stem(Stem::Delay, 1.5),
        &later.stem(Stem::Delay, 1.5),
    );
    assert_eq!(echo.left.iter().position(|&sample| sample != 0.0), Some(frame(1.1, RATE)));
}

#[test]
fn echoes_darken_by_the_tone() {
    let treble = |delay_tone, echo: f64| {
        let master = MasterSound { delay_tone, delay_time: 0.5, delay_feedback: 0.8, ..usual() };
        let sound = TrackSound { delay: 1.0, decay: 0.0, ..dry(Voice::Drums) };
        let audio =
            Score::new(sound).master(0.0, master).note(0.0, 0.1, 38.0).stem(Stem::Delay, 1.5);
        let audio = audio.part(0.25 * echo, 0.25 * (echo + 1.0));
        level(&above(&audio, 4000.0)) - level(&audio)
    };
    assert!(treble(0.5, 4.0) < treble(0.5, 1.0) - 6.0);
    assert!(treble(0.0, 1.0) < treble(1.0, 1.0) - 10.0);
}

#[test]
fn the_reverb_decays_in_the_time_that_it_is_set_to() {
    for seconds in [0.5_f64, 1.5, 4.0, 30.0] {
        let window = (0.25 * seconds).clamp(0.15, 4.0);
        let master = MasterSound { reverb_decay: seconds as f32, reverb_tone: 0.8, ..usual() };
        let tail = burst(master).stem(Stem::Reverb, 0.3 + 2.0 * window);
        let measured = decay_time(&tail, (300.0, 1200.0), 0.3, window);
        assert!((measured / seconds - 1.0).abs() < 0.2, "{seconds} s measures {measured:.2} s");
    }
}

#[test]
fn decay_and_tone_move_while_the_tail_rings() {
    let long = MasterSound { reverb_decay: 20.0, reverb_tone: 1.0, ..usual() };
    let after = |master| burst(long).master(0.5, master).stem(Stem::Reverb, 2.0);
    let (middle, treble) = ((300.0, 700.0), (3000.0, 5000.0));
    let shortened = after(MasterSound { reverb_decay: 2.0, ..long });
    assert!((decay_time(&shortened, middle, 1.0, 0.5) - 2.0).abs() < 0.4);
    let darkened = after(MasterSound { reverb_tone: 0.0, ..long });
    assert!(decay_time(&darkened, treble, 1.0, 0.5) < 2.5);
    assert!(decay_time(&after(long), treble, 1.0, 0.5) > 10.0);
}

/// How far any frequency from 200 Hz to 4 kHz stands above those within 50 Hz of it, in decibels,
/// on average from 4 to 12 seconds.
fn tallest_resonance(audio: &Audio) -> f64 {
    let starts = (8..24).map(|half| f64::from(half) / 2.0);
    let spectra: Vec<_> = starts.map(|at| Spectrum::of(&audio.part(at, at + 0.5))).collect();
    let prominence = |bin: usize| {
        let share = |spectrum: &Spectrum| {
            let near = spectrum.amplitudes[bin - 25..bin + 25].iter().map(|x| x * x).sum::<f64>();
            spectrum.amplitudes[bin].powi(2) / (near / 50.0)
        };
        spectra.iter().map(share).sum::<f64>() / spectra.len() as f64
    };
    10.0 * (100..2000).map(prominence).fold(0.0, f64::max).log10()
}

#[test]
fn the_tail_has_no_metallic_ring() {
    let master = MasterSound { reverb_decay: 30.0, reverb_tone: 1.0, ..usual() };
    // A side stick is nearly an impulse, so its spectrum has no fine structure of its own.
    let stick = TrackSound { reverb: 1.0, decay: 0.0, ..dry(Voice::Drums) };
    let audio = Score::new(stick).master(0.0, master).note(0.0, 0.1, 37.0).stem(Stem::Reverb, 12.0);

    // A metallic ring is a frequency that stands above its neighbours, more than in noise.
    let random = |index| fundsp::math::rnd1(index) as f32 - 0.5;
    let left: Vec<f32> = (0..audio.left.len() as u64).map(random).collect();
    let noise = tallest_resonance(&Audio { right: left.clone(), left, rate: RATE });
    let tallest = tallest_resonance(&audio);
    println!("tallest resonance: {tallest:.1} dB; of noise, {noise:.1} dB");
    assert!(tallest < noise + 2.5);
}

#[test]
fn the_tail_is_dense_and_wide_and_has_no_flutter() {
    let master = MasterSound { reverb_decay: 30.0, reverb_tone: 1.0, ..usual() };
    let audio = burst(master).stem(Stem::Reverb, 6.0);

    // Separate echoes would make it spikier than noise, whose kurtosis is 3.
    let early = &audio.part(0.15, 0.3).left;
    let moment =
        |power| early.iter().map(|&x| f64::from(x).powi(power)).sum::<f64>() / early.len() as f64;
    assert!(moment(4) / moment(2).powi(2) < 3.6);

    // A flutter is a tail that resembles itself a moment later.
    let late = &audio.part(4.0, 4.5).left;
    let likeness = |lag: usize| correlation(&late[..12_000], &late[lag..lag + 12_000]).abs();
    assert!((240..12_000).step_by(3).map(likeness).fold(0.0, f64::max) < 0.25);

    assert!((0.15..0.4).contains(&correlation(&audio.left, &audio.right)));
    assert!((channel_level(&audio.left) - channel_level(&audio.right)).abs() < 0.5);
}

#[test]
fn a_full_send_is_about_as_loud_as_the_dry_sound() {
    let line = moderate_line(TrackSound { reverb: 1.0, delay: 0.0, ..dry(Voice::Pluck) });
    for reverb_decay in [0.3, 1.0, 4.0, 30.0] {
        let wet = line.clone().master(0.0, MasterSound { reverb_decay, ..usual() });
        let loudness = loudness(&wet.stem(Stem::Reverb, 8.0));
        assert!((loudness + 20.0).abs() < 3.0, "at {reverb_decay} s: {loudness:.1} LUFS");
    }
    let echoes =
        moderate_line(TrackSound { delay: 1.0, ..dry(Voice::Pluck) }).stem(Stem::Delay, 8.0);
    assert!((loudness(&echoes) + 20.0).abs() < 3.0);
}

#[test]
fn a_freeze_holds_the_tail_and_lets_nothing_in() {
    let frozen = burst(usual()).master(0.3, MasterSound { reverb_freeze: true, ..usual() });
    let audio = frozen.clone().master(62.0, usual()).stem(Stem::Reverb, 67.0);
    assert!((level(&audio.part(2.0, 6.0)) - level(&audio.part(58.0, 62.0))).abs() < 0.3);
    assert!(level(&audio.part(66.0, 67.0)) < level(&audio.part(58.0, 62.0)) - 50.0);
    assert!(frozen.note(2.0, 0.1, 38.0).stem(Stem::Reverb, 3.0) == audio.part(0.0, 3.0));
}

#[test]
fn shimmer_adds_the_octave() {
    let octave = |reverb_shimmer| {
        let score = Score::new(TrackSound { reverb: 1.0, ..pure() }).note(0.0, 1.0, 69.0);
        let score = score.master(0.0, MasterSound { reverb_shimmer, ..usual() });
        let spectrum = Spectrum::of(&score.stem(Stem::Reverb, 3.0).part(1.0, 3.0));
        (spectrum.level_at(hertz(81.0)) - spectrum.level_at(hertz(69.0)), spectrum.mean_near(880.0))
    };
    assert!(octave(0.0).0 < -50.0);
    let (level, pitch) = octave(0.7);
    assert!(level > -9.0 && (pitch - 880.0).abs() < 5.0, "{level:.1} dB at {pitch:.1} Hz");
}

#[test]
fn the_longest_settings_still_die_away() {
    let most = MasterSound {
        delay_time: 0.125,
        delay_feedback: 1.0,
        delay_tone: 1.0,
        reverb_decay: 30.0,
        reverb_tone: 1.0,
        reverb_shimmer: 1.0,
        ..usual()
    };
    for rate in [8000, 48_000] {
        let sound = TrackSound { delay: 1.0, reverb: 1.0, ..dry(Voice::Analog) };
        let audio = Score::new(sound).master(0.0, most).note(0.0, 3.0, 48.0).render_at(rate, 50.0);
        assert!(
            level(&audio.part(49.0, 50.0)) < level(&audio.part(4.0, 5.0)) - 40.0,
            "at {rate} Hz"
        );
    }
}

#[test]
fn a_panic_empties_everything_even_a_frozen_reverb() {
    let master = MasterSound { delay_feedback: 1.0, reverb_freeze: true, ..usual() };
    let sound = TrackSound { delay: 1.0, reverb: 1.0, ..dry(Voice::Bell) };
    let score = Score::new(sound).note(0.0, 9.0, 72.0).master(0.5, master);
    let score = score.event(1.0, EventKind::Panic);
    let audio = score.render(3.0);
    assert!(peak(&audio.part(0.9, 1.0)) > -30.0);
    assert!(peak(&audio.part(1.06, 3.0)) < -80.0);

    // A longer delay time must not reach back to what was there before.
    let longer = score.master(1.2, MasterSound { delay_time: 2.0, ..master });
    assert!(peak(&longer.render(3.0).part(1.06, 3.0)) < -80.0);
}

#[test]
fn the_filter_cuts_treble_to_the_left_and_bass_to_the_right() {
    let chord = Score::new(pure()).note(0.0, 2.0, 36.0).note(0.0, 2.0, 108.0);
    let at = |filter| chord.clone().master(0.0, MasterSound { filter, ..usual() });
    let tones = |score: Score| {
        let spectrum = Spectrum::of(&score.render(1.5).part(1.0, 1.5));
        [36.0, 108.0].map(|key| spectrum.level_at(hertz(key)))
    };
    let [bass, treble] = tones(at(0.0));
    let [kept, cut] = tones(at(-0.6));
    assert!((kept - bass).abs() < 0.5 && cut < treble - 45.0);
    let [cut, kept] = tones(at(0.6));
    assert!((kept - treble).abs() < 0.5 && cut < bass - 45.0);

    let reopened = at(-0.6).master(0.1, usual()).render(1.5);
    assert!(peak(&difference(&reopened, &chord.render(1.5)).part(1.0, 1.5)) < -130.0);
}
