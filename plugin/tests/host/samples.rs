//! Pieces that play recordings.

use std::path::Path;
use std::time::Duration;

use lifesynth::Command;

use crate::automation::key;
use crate::daw::{CONFIG, Daw, Mode, Setup, USUAL};

/// A second of a square wave, which no built-in voice resembles.
fn record(path: &Path) {
    let (channels, sample_format) = (1, hound::SampleFormat::Int);
    let spec = hound::WavSpec { channels, sample_rate: 8000, bits_per_sample: 16, sample_format };
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut file = hound::WavWriter::create(path, spec).unwrap();
    (0..8000).for_each(|at| file.write_sample([9000_i16, -9000][at / 16 % 2]).unwrap());
    file.finalize().unwrap();
}

fn playing(sample: &str) -> String {
    format!("pattern = 'pulsar'\n[[track]]\nvoice = 'sampler'\nsample = '{sample}'\n")
}

fn sound(daw: &mut Daw) -> Vec<f32> {
    daw.reset();
    daw.audio[0].clear();
    daw.pass(0.0, 4.0);
    daw.audio[0].clone()
}

#[test]
fn a_projects_sample_sounds_from_the_first_note_and_a_missing_one_keeps_its_name() {
    let state = playing("sounds/square.wav");
    let mut without = Daw::with(USUAL, &state);
    let messages = without.instance.view().unwrap().1.messages;
    assert!(messages.iter().any(|it| it.is_error && it.text.contains("square.wav")));
    let (stand_in, saved) = (sound(&mut without), without.save());
    assert!(saved.contains("sounds/square.wav") && !saved.contains("presets"), "{saved}");

    record(&CONFIG.join("presets/sounds/square.wav"));
    let bounced = sound(&mut Daw::with(Setup { mode: Mode::Offline, ..USUAL }, &state));
    assert!(bounced != stand_in && bounced.iter().any(|sample| sample.abs() > 0.02));
    assert!(without.load(saved.as_bytes()));
    assert!(sound(&mut without) == bounced, "it is found once it is there");
}

#[test]
fn a_sample_that_is_named_in_the_editor_is_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("square.wav").to_string_lossy().into_owned();
    record(path.as_ref());
    let wanted = sound(&mut Daw::with(USUAL, &playing(&path)));
    let mut daw = Daw::with(USUAL, &playing("absent.wav"));
    daw.instance.ask(Command::Set(key("track.1.sample"), path.into()));
    let is_heard = |_| {
        std::thread::sleep(Duration::from_millis(100));
        sound(&mut daw) == wanted
    };
    assert!((0..100).any(is_heard));
}
