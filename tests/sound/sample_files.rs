//! Reading samples, and naming them in presets and takes.

use std::fs;
use std::path::Path;

use lifesynth::unstable::files::sample;
use lifesynth::unstable::sample::{Generator, Sample};
use lifesynth::{EventKind, Piece, RenderOptions, Sequencer, Tick, load, render};
use tempfile::{TempDir, tempdir};

use crate::files::{names, read};
use crate::measure::{Spectrum, hertz, level};
use crate::recordings::{self, chunk, font, longs, sine, wav};

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn one_program() -> Vec<u8> {
    font(&[(0, 0, &[], &[&[(Generator::SampleID, 0)]])])
}

fn patched(mut bytes: Vec<u8>, name: &[u8], offset: usize, patch: &[u8]) -> Vec<u8> {
    let at = bytes.windows(name.len()).position(|it| it == name).unwrap() + offset;
    bytes[at..at + patch.len()].copy_from_slice(patch);
    bytes
}

#[test]
fn a_file_that_cannot_be_played_is_named_with_the_reason_and_nothing_is_written() {
    let tone = wav(&sine(440.0, 0.5), &[]);
    let huge = patched(
        patched(tone.clone(), b"data", 4, &longs(&[0xf000_0000])),
        b"RIFF",
        4,
        &longs(&[0xf000_0024]),
    );
    // As in real ones, the samples have an odd length and no padding.
    let mut compressed = patched(one_program(), b"ifil", 8, &[3]);
    compressed = patched(compressed, b"smpl", 4, &longs(&[17_639]));
    let list = compressed.windows(4).position(|it| it == b"sdta").unwrap();
    compressed[list - 4] -= 1;
    compressed.remove(list + 12);
    let cases: [(&str, &[u8], &str); 10] = [
        ("text.wav", b"a secret line", "not WAV, FLAC or Ogg"),
        ("empty.flac", b"", "not WAV, FLAC or Ogg"),
        ("none.wav", &wav(&[], &[]), "holds no sound"),
        ("half.wav", &tone[..20_000], "cut short"),
        ("huge.wav", &huge, "limit of 2 GB"),
        ("wave.sf2", &tone, "not a SoundFont"),
        ("half.sf2", &one_program()[..9000], "cut short"),
        ("small.sf3", &compressed, "compressed SoundFont (SF3)"),
        ("table.sf2", &patched(one_program(), b"igen", 4, &longs(&[u32::MAX - 3])), "damaged"),
        ("folder.wav/a", b"", "not a file"),
    ];
    let folder = folder_with(&cases.map(|(name, bytes, _)| (name, bytes)));
    let before = names(folder.path());
    for (name, reason) in cases
        .map(|(name, _, reason)| (name, reason))
        .into_iter()
        .chain([("gone.ogg", "no such file")])
    {
        let (name, mut piece) = (name.trim_end_matches("/a"), Piece::preset("plain").unwrap());
        piece.set("track.1.voice", "sampler").unwrap();
        piece.set("track.1.sample", folder.path().join(name).to_str().unwrap()).unwrap();
        let error = render(&piece, folder.path().join("out.wav"), &RenderOptions::default());
        let error = error.unwrap_err().to_string();
        assert!(
            error.contains(name) && error.contains(reason) && !error.contains("secret"),
            "{error}"
        );
    }
    assert_eq!(names(folder.path()), before);
}

#[test]
fn a_wav_file_gives_its_own_pitch_and_loop_and_is_read_again_when_it_changes() {
    let points = |key| {
        chunk("smpl", &[&longs(&[0, 0, 0, key, 1 << 31, 0, 0, 1, 0, 0, 0, 2205, 4409, 0, 0])])
    };
    let folder = folder_with(&[("a.WAV", &wav(&sine(440.0, 0.2), &points(50)))]);
    let path = folder.path().join("a.WAV");
    let recording = || recordings::read(&path).recordings().unwrap()[0].clone();
    let first = recording();
    assert_eq!(
        (first.pitch, first.programs[0].zones[0].wave.repeat.clone()),
        (Some(50.5), Some(2205..4410))
    );
    assert!(std::sync::Arc::ptr_eq(&first, &recording()), "it is in memory twice");

    fs::write(&path, wav(&sine(220.0, 0.3), &[])).unwrap();
    assert!((recording().pitch.unwrap() - 57.0).abs() < 0.01);
}

#[test]
fn a_preset_plays_its_samples_from_its_own_folder_and_a_render_never_replaces_one() {
    let text = "length = 1\nbed = 'sounds/hum.wav'\nroot = 'A4'\npattern = 'block'\n\
                [[track]]\nvoice = 'sampler'\nsample = 'sounds/a, b.sf2'\nrange = 'A4-A4'\nreach = 99\n";
    let hum = wav(&sine(100.0, 1.0), &[]);
    let folder = folder_with(&[
        ("a.toml", text.as_bytes()),
        ("sounds/a, b.sf2", &one_program()),
        ("sounds/hum.wav", &hum),
    ]);
    let (mut piece, options) =
        (load(folder.path().join("a.toml")).unwrap(), RenderOptions::default());
    let output = folder.path().join("out.wav");
    render(&piece, &output, &options).unwrap();
    let audio = read(&output).0;
    let spectrum = Spectrum::of(&audio.part(0.0, 2.0));
    assert!(spectrum.level_at(hertz(69.0)) > -40.0 && spectrum.level_at(100.0) > -45.0);
    assert!(
        spectrum.level(600.0, 20_000.0) < spectrum.level_at(hertz(69.0)) - 30.0,
        "a stand-in plays"
    );
    let seconds = audio.left.len() as f64 / 48_000.0;
    assert!(
        seconds < 9.0 && level(&audio.part(seconds - 0.05, seconds)) < -80.0,
        "the bed plays on"
    );

    let error = render(&piece, folder.path().join("sounds/hum.wav"), &options).unwrap_err();
    assert!(error.to_string().contains("also an input"), "{error}");
    assert_eq!(fs::read(folder.path().join("sounds/hum.wav")).unwrap(), hum);

    piece.set("track.1.program", 7.0).unwrap();
    let error = render(&piece, &output, &options).unwrap_err().to_string();
    assert!(error.contains("a, b.sf2: it has no program 7"), "{error}");
}

#[test]
fn a_list_makes_a_drum_track_with_a_drum_for_each_file_and_reads_back() {
    let keys = |sample: &str| {
        let piece = Piece::from_toml(&format!(
            "fill = 0.5\n[[track]]\nvoice = 'sampler'\npick = 'all'\nsample = {sample}"
        ))
        .unwrap();
        let key = piece.key("track.1.sample").unwrap();
        let mut copy = Piece::preset("plain").unwrap();
        copy.set("track.1.sample", piece.get(key)).unwrap();
        assert_eq!(Piece::from_toml(&copy.to_toml()).unwrap().get(key), piece.get(key));
        let mut events = Vec::new();
        Sequencer::new(&piece).advance_to(Tick(30_000), &mut events);
        let keys = events.iter().filter_map(|event| match event.kind {
            EventKind::NoteOn(note) => Some(note.pitch.key()),
            _ => None,
        });
        Vec::from_iter(keys.collect::<std::collections::BTreeSet<_>>())
    };
    assert_eq!(keys("['my kick.wav', 'a.wav, b/snare.flac']"), [36, 38]);
    assert_eq!(keys("'1.wav, 2.wav, 3.wav, 4.wav, 5.wav, 6.wav'"), [35, 36, 37, 38, 42, 46]);
    assert_eq!(keys("'gm.sf2'\nbank = 128"), [36, 38, 42, 46]);
    assert!(keys("['a.wav, b/one.wav']").len() > 8);
}

#[test]
fn a_strangers_preset_reaches_no_other_machine_and_no_file_of_another_kind() {
    for (line, reason) in [
        (r"bed = '\\host\share\a.wav'", "network path"),
        ("track.1.sample = ['a.wav', '//host/b.wav']", "network path"),
        ("track.1.sample = '/etc/passwd'", "not a .sf2, .wav, .flac or .ogg file"),
        ("track.1.sample = ['a.wav', '/dev/zero']", "not a .sf2, .wav, .flac or .ogg file"),
        ("bed = 'gm.sf2'", "not one .wav, .flac or .ogg file"),
    ] {
        let error = load(folder_with(&[("a.toml", line.as_bytes())]).path().join("a.toml"));
        assert!(error.unwrap_err().to_string().contains(reason), "{line}");
    }
    let piece = Piece::preset("plain").unwrap();
    assert!(["bed", "track.1.sample"].iter().all(|key| !piece.key(key).unwrap().param().remote));
}

#[test]
fn a_full_path_that_is_gone_is_found_by_its_ending_near_the_file_that_names_it() {
    let folder = folder_with(&[("sounds/a.wav", b""), ("takes/a.wav", b""), ("takes/b.wav", b"")]);
    let takes = folder.path().join("takes");
    let found = |name: &str| sample::locate(&Sample::new([name]), &takes).paths()[0].clone();
    assert_eq!(found("/old/album/sounds/a.wav"), takes.join("../sounds/a.wav"));
    assert_eq!(found("/old/b.wav"), takes.join("b.wav"));
    assert_eq!(found("/old/c.wav"), Path::new("/old/c.wav"));
    assert_eq!(found("lost/b.wav"), takes.join("lost/b.wav"));
}
