//! The recording under a piece.

use lifesynth::Tick;
use lifesynth::fundsp::math::rnd1;
use lifesynth::unstable::piece::Bed;
use lifesynth::unstable::protocol::{EventKind, Transport};
use lifesynth::unstable::sample::Sample;

use crate::clicks::{EVENT, assert_smooth, click};
use crate::measure::{Spectrum, level, peak};
use crate::recordings::{loaded, mono, sine};
use crate::score::Score;

fn bed(sample: Option<&Sample>, level: f32) -> EventKind {
    EventKind::Bed(Bed { sample: sample.cloned(), level })
}

/// It ends on a crest, and so clicks if it is simply repeated.
fn hum(hertz: f64) -> Sample {
    loaded(vec![mono(sine(hertz, 1.2 + 0.25 / hertz))])
}

#[test]
fn it_goes_round_at_one_level_whatever_its_own_and_without_a_click() {
    for gain in [0.01, 1.0] {
        let noise = (0..66_000).map(|frame| gain * (rnd1(frame) as f32 - 0.5)).collect();
        let audio =
            Score::default().event(0.0, bed(Some(&loaded(vec![mono(noise)])), 0.0)).render(6.0);
        for at in (20..59).map(|tenth| f64::from(tenth) / 10.0) {
            assert!((level(&audio.part(at, at + 0.1)) + 35.5).abs() < 0.7, "at {at} s");
        }
    }
    let audio = Score::default().event(0.0, bed(Some(&hum(100.0)), 0.0)).render(4.0);
    assert!((1..38).all(|tenth| click(&audio, f64::from(tenth) / 10.0).is_none()));
    assert!((Spectrum::of(&audio).centroid(0.0, 20_000.0) - 100.0).abs() < 0.5);
}

#[test]
fn it_follows_the_transport_its_level_and_a_change_of_file_smoothly() {
    let (low, high) = (hum(100.0), hum(250.0));
    let playing = Score::default().event(0.0, bed(Some(&low), 0.0));
    let stop = EventKind::Transport(Transport::Stopped { at: Tick(0) });
    let later = |event: EventKind| {
        let score = playing.clone().event(EVENT, event.clone());
        assert_smooth(&format!("{event:?}"), &score);
        score.render(4.0).part(3.0, 4.0)
    };
    assert!(peak(&later(stop.clone())) < -120.0 && peak(&later(bed(None, 0.0))) < -120.0);
    let usual = level(&playing.render(4.0).part(3.0, 4.0));
    assert!((level(&later(bed(Some(&low), 12.0))) - usual - 12.0).abs() < 0.01);
    assert!(
        (Spectrum::of(&later(bed(Some(&high), 0.0))).centroid(0.0, 20_000.0) - 250.0).abs() < 1.0
    );
    assert!(
        level(&later(EventKind::Panic)) > usual - 4.0,
        "the piece plays on, and so does its bed"
    );

    let resumed = playing
        .event(0.1, stop)
        .event(2.0, EventKind::Transport(Transport::Playing { from: Tick(0) }));
    assert!(level(&resumed.render(4.0).part(3.5, 4.0)) > usual - 4.0);
}
