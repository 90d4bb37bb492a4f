//! Every preset against the targets of `docs/music.md`. `LIFESYNTH_SEEDS` sets how many seeds.

use std::collections::HashSet;

use ebur128::{EbuR128, Mode};
use lifesynth::{EventKind, Piece, RenderOptions, render};

use crate::figures::{Figures, repeats_and_steps};
use crate::support::*;

const BARS: u64 = 1024;

fn presets_but(left_out: &'static [&str]) -> impl Iterator<Item = &'static str> {
    Piece::preset_names().filter(|name| !left_out.contains(name))
}

fn range(values: impl Iterator<Item = f64> + Clone) -> String {
    format!(
        "{:.2} to {:.2}",
        values.clone().fold(f64::MAX, f64::min),
        values.fold(f64::MIN, f64::max)
    )
}

/// Checks one performance, and gives its figures.
fn audition(name: &str, seed: u64) -> Figures {
    let mut player = Player::new(&piece(name, &format!("seed={seed}; length={BARS}")));
    let first = player.sequencer.snapshot();
    let (bar, mut boards) = (first.meter.bar(), Vec::new());
    for number in 0..=BARS {
        boards.push(player.to(number * bar + 1).board().fingerprint());
    }
    let fewest_boards =
        boards.chunks_exact(64).map(|it| it.iter().collect::<HashSet<_>>().len()).min();
    // That gun comes round every two bars, which is its point.
    assert!(
        fewest_boards >= Some(12) || name == "singing-gun",
        "{name}, seed {seed}: the board stands still"
    );

    let (notes, mut pitched) = (player.notes(), Vec::new());
    assert!(notes.iter().all(|note| note.end <= BARS * bar), "{name}, seed {seed}: a note hangs");
    for track in 0..first.tracks.len() as u8 {
        let setting = |key: &str| player.get(&format!("track.{}.{key}", track + 1));
        let own: Vec<Played> = notes.iter().filter(|note| note.track == track).copied().collect();
        // A tied note may have begun in an earlier quarter.
        let quarter = |tick: u64| tick * 4 / (BARS * bar + 1);
        let quarters: HashSet<u64> =
            own.iter().flat_map(|it| quarter(it.start)..=quarter(it.end)).collect();
        assert_eq!(quarters.len(), 4, "{name}, seed {seed}: {} falls silent", setting("name"));
        if ["song", "waltz", "music-box"].contains(&&*setting("style")) {
            let (repeats, steps) = repeats_and_steps(&pitches(&own));
            assert!(
                repeats <= 0.3 && steps >= 0.4,
                "{name}, seed {seed}, {}: {repeats}, {steps}",
                setting("name")
            );
        }
        pitched
            .extend(own.into_iter().filter(|_| !["drums", "noise"].contains(&&*setting("voice"))));
    }
    pitched.sort_by_key(|note| note.start);
    let figures = Figures::of(&pitched, bar);
    let is_lively = figures.longest_stale_bars <= 32 && figures.longest_rest_bars <= 4.0;
    assert!(
        figures.clash <= 0.1 && is_lively && figures.velocity_spread >= 6.0,
        "{name}, seed {seed}: {figures:?}"
    );
    figures
}

#[test]
fn every_preset_meets_the_music_figures() {
    let mut echoing = Vec::new();
    for name in presets_but(&["plain", "clock"]) {
        let all: Vec<Figures> = seeds(3).map(|seed| audition(name, seed)).collect();
        let span = |of: fn(&Figures) -> f64| range(all.iter().map(of));
        let (clash, echo, stale) =
            (span(|it| it.clash), span(|it| it.echo), span(|it| it.longest_stale_bars as f64));
        println!("{name}: clash {clash}, echo {echo}, longest stale {stale}");
        echoing.push(all.iter().all(|figures| (0.2..=0.9).contains(&figures.echo)));
    }
    let (default, others) = echoing.split_first().unwrap();
    assert!(
        *default
            && others.len() >= 11
            && 2 * others.iter().filter(|it| **it).count() >= others.len()
    );
}

/// Loudness in LUFS, true peak in dB, and stereo correlation.
fn measure(piece: &Piece) -> [f64; 3] {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("preset.wav");
    render(piece, &path, &RenderOptions::default()).unwrap();
    let samples: Vec<i16> =
        hound::WavReader::open(&path).unwrap().into_samples().map(Result::unwrap).collect();
    let mut meter = EbuR128::new(2, 48_000, Mode::I | Mode::TRUE_PEAK).unwrap();
    meter.add_frames_i16(&samples).unwrap();
    let peak = meter.true_peak(0).unwrap().max(meter.true_peak(1).unwrap());
    let product = |a: usize, b: usize| {
        samples.chunks(2).map(|it| f64::from(it[a]) * f64::from(it[b])).sum::<f64>()
    };
    [
        meter.loudness_global().unwrap(),
        20.0 * peak.log10(),
        product(0, 1) / (product(0, 0) * product(1, 1)).sqrt(),
    ]
}

#[test]
fn every_preset_meets_the_sound_figures() {
    let mut faults = Vec::new();
    for name in presets_but(&["plain"]) {
        let all: Vec<[f64; 3]> = seeds(2)
            .map(|seed| measure(&piece(name, &format!("seed={seed}; length=60s"))))
            .collect();
        let [loudness, peak, correlation] =
            [0, 1, 2].map(|index| range(all.iter().map(|it| it[index])));
        let report =
            format!("{name}: {loudness} LUFS, true peak {peak} dB, correlation {correlation}");
        println!("{report}");
        let passes = |[loudness, peak, correlation]: &[f64; 3]| {
            (-20.0..=-14.0).contains(loudness)
                && *peak <= -1.0
                && (0.2..=0.95).contains(correlation)
        };
        faults.extend((!all.iter().all(passes)).then_some(report));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_macro_is_worth_turning_in_every_preset() {
    for name in presets_but(&["plain", "clock"]) {
        for knob in
            ["density", "repeat", "brightness", "space", "echo", "sustain", "motion", "force"]
        {
            let heard = |position: f64| {
                let mut player = Player::new(&piece(name, &format!("{knob}={position}")));
                player.to(if knob == "repeat" { 48 } else { 12 } * BAR).events.retain(|event| {
                    matches!(event.kind, EventKind::NoteOn(_) | EventKind::TrackSound { .. })
                });
                player.events
            };
            let [low, middle, high] = [0.0, 0.5, 1.0].map(heard);
            assert!(low != high && middle != high, "{knob} in {name}");
        }
    }
}
