//! Clocks that drift apart, simulated for an hour and for a day.

use lifesynth::unstable::engine::{FrameFit, MasterClock, Timeline};
use lifesynth::unstable::music::Tick;

use crate::bench::noise;

const RATE: u32 = 48_000;

/// The worst milliseconds between a MIDI deadline and its audio frame being heard, over an hour.
fn worst_drift(parts_per_million: f64, buffer: u32) -> f64 {
    let heard = |frame: i64| 7.0 + frame as f64 / f64::from(RATE) * (1.0 + parts_per_million / 1e6);
    let (mut fit, mut clock, mut jitter) = (FrameFit::new(RATE), MasterClock::default(), noise(3));
    let mut worst: f64 = 0.0;
    for (run, frame) in (0..3600 * i64::from(RATE)).step_by(buffer as usize).enumerate() {
        // Reports scatter by half a millisecond, and one in fifty is very late.
        let error = if run % 50 == 7 { 0.03 } else { 0.0005 * jitter() };
        fit.observe(frame as u64, buffer, heard(frame) + error);
        if fit.is_locked() {
            clock.follow(Some((1, &fit)));
            let seconds = clock.seconds_at(heard(frame)) + 0.03;
            let error = clock.time_of(seconds) - heard(clock.frame_of(seconds, 1, &fit));
            worst = worst.max(error.abs() * 1000.0);
        }
    }
    worst
}

#[test]
fn midi_stays_within_a_millisecond_of_audio_whose_clock_is_100_ppm_off() {
    for (parts_per_million, buffer) in [(100.0, 128), (-100.0, 512), (100.0, 2048)] {
        let worst = worst_drift(parts_per_million, buffer);
        println!("{parts_per_million} ppm, {buffer} frames: {worst:.3} ms");
        assert!(worst < 1.0, "{worst} ms");
    }
}

fn locked(rate: u32, first_heard: f64) -> FrameFit {
    let mut fit = FrameFit::new(rate);
    for frame in (0..u64::from(rate)).step_by(256) {
        fit.observe(frame, 256, first_heard + frame as f64 / f64::from(rate));
    }
    fit
}

#[test]
fn a_change_of_master_makes_no_jump() {
    let mut clock = MasterClock::default();
    clock.hold_back(1.25);
    let (first, second) = (locked(48_000, 3.000_01), locked(44_100, 9.876_54));
    for master in [Some((1, &first)), None, Some((2, &second))] {
        clock.follow(master);
        assert!((clock.time_of(10.0) - 11.25).abs() < 1.0 / 44_100.0);
    }
}

#[test]
fn a_beat_is_on_its_exact_frame_after_a_day_however_the_fit_has_moved() {
    let (mut clock, timeline) = (MasterClock::default(), Timeline::new(Tick(0), 0.0, 133.0));
    let (first, later) = (locked(44_100, 0.3), locked(44_100, 8.94));
    clock.follow(Some((1, &first)));
    let start = clock.frame_of(0.0, 1, &first);
    clock.follow(Some((1, &later)));
    let day = timeline.seconds_at(Tick::from_beats(133 * 60 * 24));
    assert_eq!(clock.frame_of(day, 1, &later) - start, 44_100 * 86_400);
}

#[test]
fn sweeping_the_tempo_for_an_hour_adds_no_drift() {
    // Each pair of changes lasts exactly 1/36 + 1/48 s, which no float can hold.
    let mut timeline = Timeline::new(Tick(0), 0.0, 90.0);
    let pairs = 75_000;
    for pulse in 0..2 * pairs {
        timeline.set_bpm(Tick(40 * pulse), if pulse % 2 == 0 { 90.0 } else { 120.0 });
    }
    let exact = (7 * pairs) as f64 / 144.0;
    assert!((timeline.seconds_at(Tick(80 * pairs)) - exact).abs() < 1e-6);
}
