//! WAV and FLAC files, stems, fades and tails.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use flac_codec::decode::{FlacSampleReader, Metadata};
use lifesynth::unstable::files::audio::{AudioExport, AudioOptions, Depth, Handover, Stems};
use lifesynth::unstable::piece::{MasterSound, TrackSound, Voice};
use lifesynth::unstable::protocol::EventKind;
use tempfile::tempdir;

use crate::measure::{Spectrum, difference, level, peak};
use crate::score::{Audio, RATE, Score, dry, frame, pure};

/// A stereo WAV or FLAC file, and its bits.
pub fn read(path: &Path) -> (Audio, u32) {
    let scale = |sample: i32, bits: u32| sample as f32 / (1 << (bits - 1)) as f32;
    let (samples, rate, bits): (Vec<f32>, _, _) =
        if path.extension().is_some_and(|kind| kind == "flac") {
            let mut reader = FlacSampleReader::open(path).expect("a FLAC file");
            let (mut samples, bits) = (Vec::new(), reader.bits_per_sample());
            reader.read_to_end(&mut samples).expect("whole blocks");
            assert_eq!(reader.total_samples(), Some(samples.len() as u64 / 2));
            (
                samples.into_iter().map(|sample| scale(sample, bits)).collect(),
                reader.sample_rate(),
                bits,
            )
        } else {
            let reader = hound::WavReader::open(path).expect("a WAV file");
            let (rate, bits) = (reader.spec().sample_rate, reader.spec().bits_per_sample.into());
            let samples: Result<_, _> = match bits {
                32 => reader.into_samples().collect(),
                _ => reader
                    .into_samples()
                    .map(|sample| sample.map(|sample| scale(sample, bits)))
                    .collect(),
            };
            (samples.expect("all its samples"), rate, bits)
        };
    let (left, right) = samples.chunks(2).map(|frame| (frame[0], frame[1])).unzip();
    (Audio { left, right, rate }, bits)
}

/// The names in a folder, in order.
pub fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).expect("a folder").flatten();
    let mut names: Vec<_> =
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

pub fn options(seconds: f64, depth: Depth) -> AudioOptions {
    let frames = frame(seconds, RATE) as u64;
    AudioOptions { sample_rate: RATE, depth, frames, ..AudioOptions::default() }
}

/// A stem for each track.
pub fn stems(names: &[&str]) -> Option<Stems> {
    let handovers = (0..names.len()).map(|track| Handover { frame: 0, track, stem: track });
    let names = names.iter().map(|name| name.to_string()).collect();
    Some(Stems { names, handovers: handovers.collect(), has_bed: false })
}

pub fn start(score: &Score, path: &Path, options: AudioOptions) -> AudioExport {
    let (events, end) = (score.timeline(options.sample_rate), options.frames);
    let mut export = AudioExport::create(path, options).expect("a new file");
    for (at, event) in events.into_iter().filter(|(at, _)| *at as u64 <= end) {
        export.run_to(at as u64).expect("room on the disk");
        export.handle(event);
    }
    export
}

pub fn export(score: &Score, path: &Path, options: AudioOptions) -> Vec<PathBuf> {
    let drafts = start(score, path, options).finish(&|_| true).expect("room on the disk");
    drafts.expect("not cancelled").into_iter().map(|it| it.commit().expect("a name")).collect()
}

pub fn exported(score: &Score, options: AudioOptions) -> Audio {
    let folder = tempdir().expect("a folder");
    read(&export(score, &folder.path().join("piece.wav"), options)[0]).0
}

fn seconds(audio: &Audio) -> f64 {
    audio.left.len() as f64 / f64::from(audio.rate)
}

fn last_sample(audio: &Audio) -> f64 {
    peak(&audio.part(seconds(audio) - 1.0 / f64::from(audio.rate), seconds(audio)))
}

pub fn duet() -> Score {
    let lead = TrackSound { delay: 0.4, reverb: 0.4, ..dry(Voice::Pluck) };
    let room = MasterSound { reverb_decay: 1.0, delay_time: 0.25, ..MasterSound::default() };
    let score = Score::new(lead).master(0.0, room).track(0.0, 1, dry(Voice::Keys));
    score.note(0.1, 0.3, 72.0).play(1, 0.25, 0.5, 67.0, 90)
}

#[test]
fn every_format_holds_the_sound_to_its_last_bit() {
    let (folder, wanted) = (tempdir().unwrap(), duet().render(1.0));
    for (name, depth, bits, error) in [
        ("a.wav", Depth::Float, 32, -250.0),
        ("b.WAV", Depth::Int24, 24, -144.0),
        ("c.wav", Depth::Int16, 16, -86.7),
        ("d.flac", Depth::Int24, 24, -144.0),
        ("e.flac", Depth::Int16, 16, -86.7),
    ] {
        let path = folder.path().join(name);
        assert_eq!(export(&duet(), &path, options(1.0, depth)), std::slice::from_ref(&path));
        let (audio, stored) = read(&path);
        assert_eq!((stored, audio.rate), (bits, RATE));
        assert!(peak(&difference(&audio, &wanted)) < error, "{name}");
        assert!(last_sample(&audio) < -80.0, "{name}");
    }
}

#[test]
fn a_flac_file_may_end_anywhere_in_a_block() {
    let folder = tempdir().unwrap();
    for frames in [1, 2, 15, 4096, 4097, 4099] {
        let options = AudioOptions { frames, fade_out: Some(0.01), ..options(0.0, Depth::Int16) };
        let score = Score::new(pure()).note(0.0, 1.0, 69.0);
        let (audio, _) = read(&export(&score, &folder.path().join("a.flac"), options)[0]);
        assert_eq!(audio.left.len() as u64, frames);
    }
}

#[test]
fn dither_keeps_a_tone_under_the_last_bit_free_of_distortion() {
    let faint = MasterSound { level: -30.0, ..MasterSound::default() };
    let score = Score::new(TrackSound { level: -46.0, ..pure() }).master(0.0, faint);
    let audio = exported(&score.note(0.5, 4.0, 69.0), options(4.5, Depth::Int16));
    assert!(audio.part(0.0, 0.5).samples().all(|sample| sample == 0.0));
    let spectrum = Spectrum::of(&audio.part(0.5, 4.5));
    let around = |hertz: f64| spectrum.level(hertz - 1.0, hertz + 1.0);
    assert!(around(440.0) > -94.0);
    assert!([880.0, 1320.0, 2200.0].into_iter().all(|harmonic| around(harmonic) < -122.0));
}

#[test]
fn a_tail_rings_out_to_minus_90_and_no_longer() {
    let audio = exported(&duet(), options(1.0, Depth::Float));
    let end = seconds(&audio);
    assert!(peak(&duet().render(end + 3.0).part(end - 0.1, end + 3.0)) < -90.0, "it was cut short");
    assert!(peak(&audio.part(end - 1.0, end)) > -90.0, "it ends in a long silence");

    // The gap before a slow echo is not the end.
    let slow = MasterSound { delay_time: 4.0, delay_feedback: 0.0, ..MasterSound::default() };
    let score = Score::new(TrackSound { delay: 1.0, ..pure() }).master(0.0, slow);
    let audio = exported(&score.note(0.0, 0.1, 69.0), options(0.2, Depth::Float));
    assert!(peak(&audio.part(2.0, 2.1)) > -25.0);

    assert!(seconds(&exported(&Score::default(), options(0.0, Depth::Int16))) < 0.3);
}

#[test]
fn an_endless_tail_is_faded_by_40_seconds() {
    let endless = MasterSound { delay_time: 4.0, delay_feedback: 1.0, ..MasterSound::default() };
    let score = Score::new(TrackSound { delay: 1.0, ..pure() }).master(0.0, endless);
    let audio = exported(&score.note(0.0, 2.0, 69.0), options(2.0, Depth::Float));
    assert_eq!(audio.left.len(), frame(42.0, RATE));
    assert!(peak(&audio.part(30.0, 32.0)) > -35.0 && last_sample(&audio) < -80.0);
}

#[test]
fn held_notes_and_a_frozen_reverb_are_let_go_at_the_end() {
    let frozen = MasterSound { reverb_freeze: true, reverb_decay: 1.0, ..MasterSound::default() };
    let score = Score::new(TrackSound { reverb: 1.0, ..pure() }).note(0.0, 100.0, 69.0);
    let audio = exported(&score.master(0.5, frozen), options(1.0, Depth::Float));
    assert!((1.5..4.0).contains(&seconds(&audio)));
}

#[test]
fn fades_shape_both_ends_and_a_fade_out_has_no_tail() {
    let score = Score::new(pure()).note(0.0, 9.0, 69.0);
    let faded = |fade_in, fade_out| {
        let fade_out = Some(fade_out);
        exported(&score, AudioOptions { fade_in, fade_out, ..options(4.0, Depth::Float) })
    };
    let (audio, full) = (faded(1.0, 2.0), score.render(4.0));
    assert_eq!(audio.left.len(), full.left.len());
    let gain = |at: f64| {
        level(&audio.part(at - 0.025, at + 0.025)) - level(&full.part(at - 0.025, at + 0.025))
    };
    assert!((gain(0.5) + 6.0).abs() < 0.1 && (gain(3.0) + 6.0).abs() < 0.1);
    assert!(audio.part(1.0, 1.99) == full.part(1.0, 1.99));
    assert!(last_sample(&audio) < -80.0);
    assert_eq!(faded(1e12, 1e12).left.len(), full.left.len());
}

#[test]
fn stems_line_up_with_the_mix_and_add_up_to_it() {
    let folder = tempdir().unwrap();
    let stems = stems(&["lead", "chords"]);
    let path = folder.path().join("duet.wav");
    let paths =
        export(&duet(), &path, AudioOptions { stems, fade_in: 0.3, ..options(1.0, Depth::Float) });
    assert_eq!(
        names(folder.path()),
        ["duet-chords.wav", "duet-delay.wav", "duet-lead.wav", "duet-reverb.wav", "duet.wav"]
    );
    let mix = read(&paths[0]).0;
    let mut rest = mix.clone();
    for stem in paths[1..].iter().map(|path| read(path).0) {
        assert_eq!(stem.left.len(), mix.left.len());
        assert!(peak(&stem) > -45.0 && last_sample(&stem) < -80.0);
        rest = difference(&rest, &stem);
    }
    // All that is left is the DC blocker's shift of phase.
    assert!(level(&rest) < level(&mix) - 35.0);
    let first = read(&paths[2]).0.left.iter().position(|&sample| sample != 0.0);
    assert_eq!(first, Some(frame(0.25, RATE)));
}

#[test]
fn stems_get_safe_distinct_names_and_spare_a_strangers_file() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.b-bass.flac"), "mine").unwrap();
    let tracks = ["../up", "", "Delay", "bass", "BASS", "höhe: 1/2"];
    let options = AudioOptions { stems: stems(&tracks), ..options(0.0, Depth::Int16) };
    let paths = export(&Score::default(), &folder.path().join("a.b.flac"), options);
    let written: Vec<_> =
        paths.iter().map(|path| path.strip_prefix(folder.path()).unwrap()).collect();
    let stems = ["up", "track2", "Delay", "bass-2", "BASS", "höhe-1-2", "delay-2", "reverb"];
    assert_eq!(written.len(), 9);
    for (path, stem) in written[1..].iter().zip(stems) {
        // Where the file system ignores case, `BASS` is the stranger's name too.
        assert!(path.to_str().unwrap().starts_with(&format!("a.b-{stem}")), "{path:?}");
    }
    assert_eq!(fs::read(folder.path().join("a.b-bass.flac")).unwrap(), b"mine");
}

#[test]
fn rendering_again_replaces_the_stems_with_the_mix() {
    let folder = tempdir().unwrap();
    let options = AudioOptions { stems: stems(&["lead"]), ..options(0.0, Depth::Int16) };
    let render = || export(&Score::default(), &folder.path().join("a.wav"), options.clone());
    assert_eq!(render(), render());
}

#[test]
fn what_a_file_cannot_hold_is_refused_at_the_start() {
    let folder = tempdir().unwrap();
    let refusal = |name: &str, options| {
        AudioExport::create(&folder.path().join(name), options).err().map(|error| error.to_string())
    };
    let hours = |hours: f64, depth| options(hours * 3600.0, depth);
    for (name, options, words) in [
        ("a.wav", hours(6.3, Depth::Int16), "4 GiB, which is 6 h 12 min"),
        ("a.wav", hours(3.2, Depth::Float), ".flac"),
        ("a.wav", AudioOptions { frames: u64::MAX, ..hours(0.0, Depth::Int24) }, "4 GiB"),
        ("a.flac", hours(0.0, Depth::Float), "cannot hold float"),
        ("a.mp3", hours(0.0, Depth::Int16), ".wav, .flac or .opus"),
        (
            "a.wav",
            AudioOptions { sample_rate: 8000, ..hours(0.0, Depth::Int16) },
            "22050 to 192000",
        ),
        (
            "a.flac",
            AudioOptions { sample_rate: 96_001, ..hours(0.0, Depth::Int16) },
            "multiple of 10",
        ),
        ("missing/a.wav", hours(0.0, Depth::Int16), "cannot write"),
    ] {
        let message = refusal(name, options).unwrap_or_default();
        assert!(message.contains(words) && message.contains(name), "{name}: {message}");
    }
    assert_eq!(refusal("a.wav", hours(6.2, Depth::Int16)), None);
    assert_eq!(refusal("a.flac", hours(100.0, Depth::Int24)), None);
    assert!(names(folder.path()).is_empty());
}

#[test]
fn a_dropped_or_cancelled_export_leaves_the_earlier_file_and_nothing_else() {
    let folder = tempdir().unwrap();
    for name in ["a.flac", "a.wav"] {
        let path = folder.path().join(name);
        fs::write(&path, "earlier").unwrap();
        let options = AudioOptions { stems: stems(&["lead"]), ..options(1.0, Depth::Int16) };
        drop(start(&duet(), &path, options.clone()));
        assert!(start(&duet(), &path, options).finish(&|_| false).unwrap().is_none());
        assert_eq!(fs::read(&path).unwrap(), b"earlier");
    }
    assert_eq!(names(folder.path()), ["a.flac", "a.wav"]);
}

#[test]
#[ignore = "needs flac"]
fn the_reference_decoder_reads_our_flac_as_we_wrote_it() {
    let folder = tempdir().unwrap();
    let score = duet().event(0.9, EventKind::Panic);
    for (depth, sample_rate) in
        [(Depth::Int16, 44_100), (Depth::Int24, 192_000), (Depth::Int16, 22_051)]
    {
        // A fade-out fixes the length, here to leave a last block of one frame.
        let options = AudioOptions {
            sample_rate,
            frames: 10 * 4096 + 1,
            fade_out: Some(0.01),
            ..options(0.0, depth)
        };
        let [flac, wav, decoded] =
            ["a.flac", "a.wav", "decoded.wav"].map(|name| folder.path().join(name));
        export(&score, &flac, options.clone());
        export(&score, &wav, options);
        let mut decoder = Command::new("flac");
        decoder.args(["--decode", "--force", "--silent", "--warnings-as-errors", "-o"]);
        assert!(decoder.arg(&decoded).arg(&flac).status().expect("flac runs").success());
        assert!(read(&decoded) == read(&wav));
    }
}
