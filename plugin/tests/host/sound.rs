//! The audio outputs.

use lifesynth_plugin::TRACKS_ID;

use crate::daw::{Daw, Mode, Setup, USUAL};
use crate::{groove, piece};

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

#[test]
fn a_bounce_is_the_sound_of_render_a_latency_later() {
    let piece = piece("groove", &[("bpm", "240"), ("length", "2 bars")]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("piece.wav");
    lifesynth::render(&piece, &path, &Default::default()).unwrap();
    let mut file = hound::WavReader::open(path).unwrap();
    let (rate, full) =
        (file.spec().sample_rate.into(), (1 << (file.spec().bits_per_sample - 1)) as f32);
    let left = file.samples::<i32>().step_by(2).map(|sample| sample.unwrap() as f32 / full);

    let mut daw =
        Daw::with(Setup { rate, block: 333, mode: Mode::Offline, ..USUAL }, &piece.to_toml());
    daw.bpm = 240.0;
    daw.pass(0.0, 8.0);
    let heard = &daw.audio[0][daw.latency as usize..][..daw.frames(8.0) as usize];
    let difference: Vec<f32> =
        heard.iter().zip(left).map(|(heard, wanted)| heard - wanted).collect();
    assert!(peak(heard) > 0.1 && peak(&difference) < 1e-3, "{}", peak(&difference));
}

#[test]
fn the_tracks_outputs_add_up_to_the_mix_in_time() {
    let quiet = piece("waltz", &[("master.level", "-12"), ("tape", "0")]).to_toml();
    let mut daw = Daw::with(Setup { id: TRACKS_ID, rate: 22_050.0, block: 100, ..USUAL }, &quiet);
    daw.pass(0.0, 4.0);
    let (mix, stems): (_, Vec<_>) = (&daw.audio[0], daw.audio[2..].iter().step_by(2).collect());
    assert!(peak(stems[0]) > 0.0 && peak(stems[17]) > 0.0 && peak(stems[15]) == 0.0);
    // Differences from frame to frame leave out what the master's DC filter changes.
    let sum = |frame: usize| stems.iter().map(|stem| stem[frame]).sum::<f32>() * 10_f32.powf(-0.6);
    let miss = |late: usize| {
        let miss = |at: usize| (mix[at] - mix[at - 1]) - (sum(at - late) - sum(at - late - 1));
        peak(&(2..mix.len()).map(miss).collect::<Vec<_>>())
    };
    assert!(miss(0) < miss(1) / 10.0, "{} {}", miss(0), miss(1));
}

#[test]
fn after_a_reset_it_sounds_as_a_new_instance_does() {
    let mut fresh = Daw::with(USUAL, &groove());
    fresh.pass(0.0, 4.0);
    let mut used = Daw::with(USUAL, &groove());
    used.pass(9.0, 3.0);
    used.reset();
    used.audio[0].clear();
    used.pass(0.0, 4.0);
    assert!(peak(&fresh.audio[0]) > 0.1 && used.audio[0] == fresh.audio[0]);
}
