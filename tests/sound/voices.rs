//! Each voice has its character, and answers to the player.

use lifesynth::unstable::music::Pitch;
use lifesynth::unstable::piece::{TrackSound, Voice};
use lifesynth::unstable::protocol::{EventKind, Note, NoteId};
use lifesynth::unstable::synth::Stem;

use crate::measure::{Spectrum, above, channel_level, correlation, difference, hertz, level, peak};
use crate::score::{Audio, KNOBS, PITCHED, Score, VOICES, dry, pure, turned};

/// A note that shows a voice well: a tom, or C4.
fn usual_key(voice: Voice) -> f64 {
    if voice == Voice::Drums { 48.0 } else { 60.0 }
}

fn one_note(sound: TrackSound, velocity: u8) -> Audio {
    Score::new(sound).play(0, 0.0, 1.0, usual_key(sound.voice), velocity).render(1.5)
}

/// The share of a sound that lies above 900 Hz, in decibels.
fn treble(audio: &Audio) -> f64 {
    level(&above(audio, 900.0)) - level(audio)
}

/// `sine` is a pure tone, whatever is played, until its brightness passes a half.
fn lively(voice: Voice) -> TrackSound {
    TrackSound { brightness: if voice == Voice::Sine { 0.8 } else { 0.5 }, ..dry(voice) }
}

#[test]
fn every_knob_changes_every_voice() {
    for voice in VOICES {
        for knob in KNOBS {
            let [low, high] = [0.0, 1.0].map(|end| one_note(turned(lively(voice), knob, end), 90));
            let change = level(&difference(&low, &high)) - level(&low);
            assert!(change > -20.0, "{voice:?} {}: {change:.1} dB", knob.0);
        }
    }
}

#[test]
fn brightness_and_velocity_brighten() {
    for voice in VOICES {
        let [dark, bright] =
            [0.0, 1.0].map(|brightness| one_note(TrackSound { brightness, ..dry(voice) }, 90));
        assert!(treble(&bright) > treble(&dark) + 3.0, "{voice:?}");
        let [soft, hard] = [35, 127].map(|velocity| one_note(lively(voice), velocity));
        assert!(treble(&hard) > treble(&soft) + 2.0, "{voice:?}");
        assert!(level(&hard) > level(&soft) + 12.0, "{voice:?}");
    }
}

#[test]
fn a_repeated_note_differs_but_keeps_its_weight() {
    for voice in VOICES.into_iter().filter(|&voice| voice != Voice::Sine) {
        let mut score = Score::new(dry(voice));
        for at in (0..6).map(f64::from) {
            score = score.note(at, 0.7, usual_key(voice)).event(at + 0.8, EventKind::Panic);
        }
        let audio = score.render(6.0);
        let notes: Vec<_> = (0..6).map(f64::from).map(|at| audio.part(at, at + 0.7)).collect();
        let mut most = f64::MIN;
        for pair in notes.windows(2) {
            most = most.max(level(&difference(&pair[0], &pair[1])) - level(&pair[0]));
            assert!((level(&pair[0]) - level(&pair[1])).abs() < 2.5, "{voice:?} is uneven");
        }
        assert!(most > -35.0, "{voice:?} repeats itself to {most:.1} dB");
    }
}

#[test]
fn the_upper_partials_of_a_struck_note_die_first() {
    for voice in [Voice::Pluck, Voice::Keys, Voice::Bell, Voice::Mallet, Voice::Piano] {
        let audio = one_note(dry(voice), 110);
        assert!(treble(&audio.part(0.0, 0.1)) > treble(&audio.part(0.5, 1.0)) + 5.0, "{voice:?}");
        assert!(level(&audio.part(0.0, 0.1)) > level(&audio.part(0.9, 1.0)) + 6.0, "{voice:?}");
    }
}

#[test]
fn colour_picks_the_instrument_of_a_bell_or_bar() {
    for (voice, colour, ratio) in [
        (Voice::Bell, 0.0, 6.267),
        (Voice::Bell, 0.5, 3.0),
        (Voice::Bell, 1.0, 1.2),
        (Voice::Mallet, 0.0, 3.0),
        (Voice::Mallet, 0.5, 4.0),
        (Voice::Mallet, 1.0, 2.756),
    ] {
        let audio = one_note(TrackSound { colour, brightness: 0.8, ..dry(voice) }, 90);
        let spectrum = Spectrum::of(&audio.part(0.0, 0.25));
        let partial = spectrum.level_at(ratio * hertz(60.0)) - spectrum.level_at(hertz(60.0));
        assert!(partial > -25.0, "{voice:?} at colour {colour}: {partial:.1} dB");
    }
}

#[test]
fn the_pad_is_wide_and_safe_in_mono() {
    for key in [36.0, 60.0, 84.0] {
        let audio = Score::new(dry(Voice::Pad)).note(0.0, 8.0, key).render(8.0);
        let correlation = correlation(&audio.left, &audio.right);
        assert!((0.3..0.92).contains(&correlation), "key {key}: {correlation:.2}");
    }
}

#[test]
fn the_bass_plays_one_note_and_glides_to_the_next() {
    let line = |motion| {
        let score = Score::new(TrackSound { motion, brightness: 0.0, ..dry(Voice::Bass) });
        score.note(0.0, 2.0, 55.0).note(0.5, 1.5, 62.0).render(2.0)
    };
    let pitch = |audio: &Audio, at| Spectrum::of(&audio.part(at, at + 0.1)).centroid(150.0, 350.0);
    let (stepped, glided) = (line(0.0), line(1.0));
    assert!((pitch(&stepped, 0.51) - hertz(62.0)).abs() < 1.0);
    assert!((hertz(56.0)..hertz(61.0)).contains(&pitch(&glided, 0.51)));
    assert!((pitch(&glided, 1.5) - hertz(62.0)).abs() < 1.0);
    let after = Spectrum::of(&stepped.part(0.6, 1.1));
    assert!(after.level_at(hertz(55.0)) < after.level_at(hertz(62.0)) - 60.0);
    assert!(level(&glided.part(0.495, 0.515)) > level(&glided.part(0.4, 0.48)) - 2.0, "it dips");

    for chord in [[43.0, 50.0], [50.0, 43.0]] {
        let score = Score::new(dry(Voice::Bass)).note(0.0, 1.0, chord[0]).note(0.0, 1.0, chord[1]);
        let spectrum = Spectrum::of(&score.render(0.8).part(0.3, 0.8));
        assert!(spectrum.level_at(hertz(50.0)) < spectrum.level_at(hertz(43.0)) - 60.0);
    }
}

#[test]
fn the_bass_returns_to_a_key_that_is_still_held() {
    let bass = || Score::new(TrackSound { motion: 0.0, brightness: 0.0, ..dry(Voice::Bass) });
    let pitch = |audio: &Audio, at| Spectrum::of(&audio.part(at, at + 0.1)).centroid(150.0, 350.0);
    let trill = bass().note(0.0, 1.5, 55.0).note(0.2, 0.8, 59.0).note(0.4, 0.2, 62.0).render(2.5);
    for (at, key) in [(0.45, 62.0), (0.8, 59.0), (1.3, 55.0)] {
        assert!((pitch(&trill, at) - hertz(key)).abs() < 1.0, "at {at} s");
    }
    assert!(level(&trill.part(0.995, 1.015)) > level(&trill.part(0.9, 0.98)) - 2.0, "it dips");
    assert!(peak(&trill.part(2.4, 2.5)) < -90.0, "it hangs");

    // Keys that come up together leave the last note's tail, in whichever order they are told.
    let on = |id, key| EventKind::NoteOn(Note::new(NoteId(id), 0, Voice::Bass, Pitch(key), 90));
    let both = bass().event(0.0, on(1, 55.0)).event(0.25, on(2, 62.0));
    let lifted = |ids: [u64; 2]| {
        let lift = |score: Score, id| score.event(0.5, EventKind::NoteOff(NoteId(id)));
        ids.into_iter().fold(both.clone(), lift).render(1.0)
    };
    assert!(lifted([1, 2]) == lifted([2, 1]));

    let silenced = both.event(0.4, EventKind::Panic).note(0.5, 0.1, 50.0).render(1.5);
    assert!(peak(&silenced.part(1.4, 1.5)) < -90.0, "a key outlives a panic");
}

#[test]
fn every_key_of_the_kit_has_a_sound_of_its_own_that_ends() {
    let hit = |key: u8| Score::new(dry(Voice::Drums)).note(0.0, 0.01, key.into());
    let hits: Vec<_> = (35..=81).map(|key| (key, hit(key).render(0.25))).collect();
    for (index, (key, audio)) in hits.iter().enumerate() {
        assert!((-26.0..-3.0).contains(&peak(audio)), "key {key} peaks at {:.1} dB", peak(audio));
        for (other, earlier) in &hits[..index] {
            assert!(level(&difference(audio, earlier)) > level(audio) - 15.0, "{key} is {other}");
        }
    }
    for key in [0, 34, 82, 127] {
        assert!(peak(&hit(key).render(0.1)) > -30.0, "key {key} is silent");
    }
    assert!(peak(&hit(49).render(5.0).part(4.9, 5.0)) < -120.0);

    let centre = |key: u8| Spectrum::of(&hit(key).render(0.1)).centroid(0.0, 24_000.0);
    assert!(centre(36) < 100.0 && centre(42) > 6000.0);
    assert!([41, 43, 45, 47, 48, 50].map(centre).is_sorted(), "the toms rise");
}

#[test]
fn a_closed_hat_chokes_an_open_one() {
    let open = Score::new(dry(Voice::Drums)).note(0.0, 0.05, 46.0);
    let after = |score: Score| level(&score.render(0.4).part(0.3, 0.4));
    assert!(after(open.clone().note(0.1, 0.05, 42.0)) < after(open) - 30.0);
}

#[test]
fn drums_sound_alike_at_every_sample_rate() {
    for key in [36.0, 38.0, 39.0, 46.0, 49.0] {
        let score = Score::new(dry(Voice::Drums)).note(0.0, 0.1, key);
        let [usual, high] = [44_100, 192_000].map(|rate| level(&score.render_at(rate, 0.3)));
        assert!((usual - high).abs() < 1.5, "key {key}: {usual:.1} and {high:.1} dB");
    }
}

#[test]
fn a_change_of_voice_lets_old_notes_ring_as_they_were() {
    for &voice in PITCHED {
        let score = Score::new(dry(voice)).note(0.0, 0.4, 60.0);
        let other = if voice == Voice::Sine { Voice::Pad } else { Voice::Sine };
        let next = TrackSound { level: -30.0, brightness: 1.0, decay: 0.0, pan: 1.0, ..dry(other) };
        assert!(score.render(0.8) == score.track(0.2, 0, next).render(0.8), "{voice:?}");
    }
}

#[test]
fn a_track_sounds_the_same_whatever_the_others_play() {
    for voice in VOICES {
        let alone = Score::new(dry(voice)).note(0.1, 0.3, 50.0).note(0.2, 0.3, 57.0);
        let together = alone.clone().track(0.0, 5, dry(voice)).play(5, 0.0, 1.0, 50.0, 100);
        assert!(alone.stem(Stem::Track(0), 0.6) == together.stem(Stem::Track(0), 0.6), "{voice:?}");
    }
}

#[test]
fn spread_places_a_note_by_its_cell() {
    let lean = |spread| {
        let mut note = Note::new(NoteId(1), 0, Voice::Sine, Pitch(69.0), 90);
        note.pan = 0.5;
        let score = Score::new(TrackSound { spread, ..pure() }).event(0.0, EventKind::NoteOn(note));
        let audio = score.render(0.1);
        channel_level(&audio.right) - channel_level(&audio.left)
    };
    assert!(lean(0.0).abs() < 0.01);
    // Half way to the right is 67.5 degrees, whose tangent is 7.66 dB.
    assert!((lean(1.0) - 7.66).abs() < 0.01);
}

#[test]
fn the_piano_has_stretched_partials_two_decays_and_a_pedal() {
    let piano = TrackSound { brightness: 1.0, motion: 0.0, ..dry(Voice::Piano) };
    let audio = Score::new(piano).note(0.0, 6.0, 60.0).render(6.0);
    let tenth =
        Spectrum::of(&audio.part(0.05, 0.55)).centroid(9.6 * hertz(60.0), 10.6 * hertz(60.0));
    let stretch = 1200.0 * (tenth / (10.0 * hertz(60.0))).log2();
    assert!((20.0..40.0).contains(&stretch), "{stretch} cents");
    let [first, second, fifth, sixth] =
        [0.1, 1.1, 4.1, 5.1].map(|at| level(&audio.part(at, at + 0.2)));
    assert!(first - second > 1.8 * (fifth - sixth), "{first} {second} {fifth} {sixth}");

    let after = |decay| {
        level(
            &Score::new(TrackSound { decay, ..piano })
                .note(0.0, 0.2, 60.0)
                .render(1.0)
                .part(0.8, 1.0),
        )
    };
    assert!(after(0.9) > after(0.5) + 40.0);
}

#[test]
fn the_choir_sings_vowels_that_move() {
    let sung = |colour, motion| {
        Score::new(TrackSound { colour, motion, ..dry(Voice::Choir) })
            .note(0.0, 12.0, 45.0)
            .render(12.0)
    };
    // The second formant of "ah" against that of "ee".
    let openness = |audio: &Audio, at: f64| {
        let spectrum = Spectrum::of(&audio.part(at, at + 0.5));
        spectrum.level(950.0, 1250.0) - spectrum.level(1800.0, 2300.0)
    };
    assert!(openness(&sung(0.5, 0.0), 1.0) > 10.0 && openness(&sung(1.0, 0.0), 1.0) < -5.0);
    let moving = sung(0.6, 1.0);
    let all = (1..12).map(|at| openness(&moving, at.into()));
    assert!(all.clone().fold(f64::MIN, f64::max) > all.fold(f64::MAX, f64::min) + 15.0);
}

#[test]
fn noise_is_wind_near_its_note_then_drops_of_rain_then_waves() {
    let weather = |colour, motion| {
        Score::new(TrackSound { colour, motion, ..dry(Voice::Noise) })
            .note(0.0, 14.0, 69.0)
            .render(14.0)
    };
    let wind = Spectrum::of(&weather(0.0, 0.0).part(1.0, 3.0));
    assert!(wind.level(330.0, 550.0) > wind.level(0.0, 20_000.0) - 2.0);
    let crest = |audio: Audio| peak(&audio) - level(&audio);
    assert!(crest(weather(0.5, 0.0)) > crest(weather(1.0, 0.0)) + 3.0);
    let surf = weather(1.0, 1.0);
    let levels = (1..13).map(|at| level(&surf.part(at.into(), f64::from(at) + 0.5)));
    assert!(levels.clone().fold(f64::MIN, f64::max) > levels.fold(f64::MAX, f64::min) + 12.0);
    let [usual, high] = [44_100, 192_000].map(|rate| {
        level(&Score::new(dry(Voice::Noise)).note(0.0, 2.0, 60.0).render_at(rate, 2.0))
    });
    assert!((usual - high).abs() < 1.5, "{usual:.1} and {high:.1} dB");
}
