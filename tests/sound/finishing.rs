//! Loops, loudness, Opus, albums, and stems that pass from piece to piece.

use std::fs::File;
use std::path::Path;

use flac_codec::decode::FlacSampleReader;
use flac_codec::metadata::{BlockList, SeekTable, VorbisComment};
use lifesynth::unstable::files::audio::{
    AlbumTrack, AudioOptions, Depth, Handover, Mark, Stems, Tags, read_loudness,
};
use lifesynth::unstable::piece::{MasterSound, TrackSound, Voice};
use opus_pure::{MAX_PACKET_SAMPLES, OggOpusReader, Trim};
use tempfile::tempdir;

use crate::clicks::click;
use crate::files::{duet, export, exported, names, options, read, start, stems};
use crate::measure::{difference, level, loudness, peak, true_peak};
use crate::score::{Audio, RATE, Score, dry, frame, pure};

/// Its sound and its comments.
fn read_opus(path: &Path) -> (Audio, Vec<String>) {
    let mut reader = OggOpusReader::new(File::open(path).expect("a file")).expect("Opus");
    let mut decoder = reader.head().decoder(RATE as i32).expect("a decoder");
    let mut trim = Trim::new(reader.head(), RATE as i32, 2).expect("stereo");
    let (mut block, mut samples) = (vec![0.0; 2 * MAX_PACKET_SAMPLES], Vec::new());
    for packet in reader.packets().map(|packet| packet.expect("a packet")) {
        let frames = decoder.decode(&packet.data, MAX_PACKET_SAMPLES, &mut block).expect("sound");
        samples.extend_from_slice(trim.keep(&packet, &block[..2 * frames]));
    }
    let (left, right) = samples.chunks(2).map(|frame| (frame[0], frame[1])).unzip();
    (Audio { left, right, rate: RATE }, reader.tags().comments.clone())
}

fn read_any(path: &Path) -> Audio {
    if path.extension().is_some_and(|it| it == "opus") { read_opus(path).0 } else { read(path).0 }
}

fn joined(parts: &[Audio]) -> Audio {
    let side = |of: fn(&Audio) -> &Vec<f32>| parts.iter().flat_map(of).copied().collect();
    Audio { left: side(|it| &it.left), right: side(|it| &it.right), rate: RATE }
}

/// Low notes that are still loud when a second ends, and ring on for longer than that.
fn ringing() -> Score {
    let room = MasterSound { reverb_decay: 2.0, ..MasterSound::default() };
    let score = Score::new(TrackSound { reverb: 0.5, decay: 0.7, ..pure() }).master(0.0, room);
    score.note(0.0, 0.4, 50.0).note(0.5, 0.5, 53.3)
}

fn looped(depth: Depth) -> AudioOptions {
    AudioOptions { is_loop: true, ..options(1.0, depth) }
}

#[test]
fn a_loop_is_exactly_as_long_as_asked_and_holds_every_lap_of_its_tail() {
    let whole = exported(&ringing(), options(1.0, Depth::Float));
    let lap = exported(&ringing(), looped(Depth::Float));
    assert!(whole.left.len() > 3 * lap.left.len() && lap.left.len() == frame(1.0, RATE));
    for (index, sample) in lap.left.iter().enumerate() {
        let sum: f32 = whole.left.iter().skip(index).step_by(lap.left.len()).sum();
        assert!((sample - sum).abs() < 1e-6, "{index}");
    }
    // The same second without its tail does click.
    let cut = whole.part(0.0, 1.0);
    assert!(click(&joined(&[cut.clone(), cut]), 0.98).is_some());
}

#[test]
fn a_loops_seam_has_no_click_in_any_format_even_under_the_limiter() {
    let folder = tempdir().unwrap();
    for (name, loudness) in
        [("a.wav", None), ("a.flac", Some(-7.0)), ("a.opus", None), ("b.opus", Some(-9.0))]
    {
        let options = AudioOptions { loudness, ..looped(Depth::Int24) };
        let lap = read_any(&export(&ringing(), &folder.path().join(name), options)[0]);
        assert_eq!(lap.left.len(), frame(1.0, RATE), "{name}");
        assert_eq!(click(&joined(&[lap.clone(), lap]), 0.98), None, "{name}");
    }
}

#[test]
fn a_loops_stems_loop_too_and_every_file_says_where() {
    let folder = tempdir().unwrap();
    let options = AudioOptions { stems: stems(&["lead"]), ..looped(Depth::Float) };
    let paths = export(&ringing(), &folder.path().join("a.wav"), options);
    let mix = read(&paths[0]).0;
    let rest = paths[1..].iter().fold(mix.clone(), |rest, stem| difference(&rest, &read(stem).0));
    assert!(level(&rest) < level(&mix) - 25.0);
    for bytes in paths.iter().map(|path| std::fs::read(path).unwrap()) {
        let chunk = &bytes[68 + 8 * mix.left.len()..];
        let word = |index: usize| u32::from_le_bytes(chunk.as_chunks().0[2 + index]);
        assert_eq!((&chunk[..4], word(7), word(11), word(12)), (&b"smpl"[..], 1, 0, 47_999));
    }
    let opus = export(&ringing(), &folder.path().join("a.opus"), looped(Depth::Int16));
    assert!(read_opus(&opus[0]).1.ends_with(&["LOOPSTART=0".into(), "LOOPLENGTH=48000".into()]));
}

#[test]
fn a_loudness_is_reached_under_the_ceiling_with_nothing_moved() {
    let (folder, plain) = (tempdir().unwrap(), exported(&duet(), options(1.0, Depth::Float)));
    for (name, wanted) in [("a.wav", -40.0), ("a.flac", -16.0), ("a.wav", -8.0), ("a.opus", -10.0)]
    {
        let options = AudioOptions { loudness: Some(wanted), ..options(1.0, Depth::Int24) };
        let audio = read_any(&export(&duet(), &folder.path().join(name), options)[0]);
        assert!((loudness(&audio) - wanted).abs() < 0.25, "{name}: {}", loudness(&audio));
        assert!(true_peak(&audio) < -1.0, "{name}: {}", true_peak(&audio));
        assert_eq!(audio.left.len(), plain.left.len());
        if wanted == -40.0 {
            let gain = 10_f32.powf((level(&audio) - level(&plain)) as f32 / 20.0);
            assert!(
                audio.left.iter().zip(&plain.left).all(|(it, was)| (it - was * gain).abs() < 1e-6)
            );
        }
    }
}

#[test]
fn a_loudness_out_of_reach_is_explained_and_leaves_nothing() {
    let folder = tempdir().unwrap();
    let tick = Score::new(dry(Voice::Drums)).note(0.5, 0.1, 75.0);
    for (score, words) in [(Score::default(), "it is silent"), (tick, "the nearest is -")] {
        let options = AudioOptions { loudness: Some(-5.0), ..options(1.0, Depth::Int16) };
        let refusal = start(&score, &folder.path().join("a.wav"), options).finish(&|_| true);
        let refusal = refusal.unwrap_err().to_string();
        assert!(refusal.contains("cannot reach -5 LUFS") && refusal.contains(words), "{refusal}");
    }
    assert!(names(folder.path()).is_empty());
    for text in ["-16", " -16 LUFS", "−16,0lufs"] {
        assert_eq!(read_loudness(text).ok(), Some(-16.0), "{text}");
    }
    assert!(["16", "0", "-99", "nan", ""].iter().all(|text| read_loudness(text).is_err()));
}

#[test]
fn opus_is_in_step_and_ends_on_any_frame() {
    let (folder, score) = (tempdir().unwrap(), ringing());
    for frames in [1, 648, 649, 960, 24_000] {
        let options = AudioOptions { frames, fade_out: Some(0.0), ..options(0.0, Depth::Float) };
        let audio = read_any(&export(&score, &folder.path().join("a.opus"), options.clone())[0]);
        assert_eq!(audio.left.len() as u64, frames);
        let wanted = exported(&score, options);
        assert!(frames < 1000 || level(&difference(&audio, &wanted)) < level(&wanted) - 30.0);
    }
}

#[test]
fn a_fade_out_of_no_length_ends_with_the_piece_and_does_not_click() {
    let options = AudioOptions { fade_out: Some(0.0), ..options(1.0, Depth::Float) };
    let audio = exported(&ringing(), options);
    assert_eq!(audio.left.len(), frame(1.0, RATE));
    assert!(audio.part(0.0, 0.98) == ringing().render(1.0).part(0.0, 0.98));
    assert_eq!(click(&joined(&[audio, Audio::silent(RATE, 9600)]), 0.98), None);
}

#[test]
fn an_albums_tracks_join_into_the_mix_and_have_their_own_tags() {
    let folder = tempdir().unwrap();
    for extension in ["wav", "flac", "opus"] {
        let path = |name: &str| folder.path().join(format!("{name}.{extension}"));
        let track = |(number, start): (usize, f64)| AlbumTrack {
            path: path(&number.to_string()),
            start,
            tags: Tags::default().or("title", format!("part {number}")).or("tracknumber", number),
        };
        let tags = Tags::default().or("title", "all").or("album", "Ash");
        let whole = AudioOptions { tags, fade_out: Some(0.1), ..options(1.0, Depth::Int16) };
        let album = (1..).zip([0.0, 0.3, 0.31, 0.7]).map(track).collect();
        let paths = export(&ringing(), &path("none"), AudioOptions { album, ..whole.clone() });
        let tracks: Vec<Audio> = paths.iter().map(|path| read_any(path)).collect();
        let lengths: Vec<usize> = tracks.iter().map(|track| track.left.len()).collect();
        assert_eq!((lengths, path("none").exists()), (vec![14_400, 480, 18_720, 14_400], false));
        if extension == "opus" {
            assert_eq!([0.28, 0.68].map(|at| click(&joined(&tracks), at)), [None; 2]);
            assert_eq!(read_opus(&paths[1]).1[..3], ["TITLE=part 2", "TRACKNUMBER=2", "ALBUM=Ash"]);
        } else {
            assert!(joined(&tracks) == read_any(&export(&ringing(), &path("mix"), whole)[0]));
        }
    }
}

#[test]
fn flac_has_seek_points_that_lead_to_their_frames_and_chapters_for_its_marks() {
    let folder = tempdir().unwrap();
    let marks = [(0, "garden"), (275_625, "scene 2")];
    let marks = marks.map(|(frame, text)| Mark { frame, text: text.into() }).to_vec();
    let options =
        AudioOptions { sample_rate: 22_050, frames: 500_000, marks, ..options(0.0, Depth::Int16) };
    let score = Score::new(pure()).note(20.0, 1.0, 60.0);
    let path = export(&score, &folder.path().join("a.flac"), options).remove(0);
    let blocks = BlockList::open(&path).unwrap();
    let points = blocks.get::<SeekTable>().unwrap().points.iter();
    let frames: Vec<_> = points.map(|point| point.sample_offset()).collect();
    assert_eq!(frames, [0, 221_184, 442_368].map(Some));
    let (mut reader, mut samples) = (FlacSampleReader::open(&path).unwrap(), Vec::new());
    reader.seek(450_000).unwrap();
    reader.read_to_end(&mut samples).unwrap();
    let left = samples.iter().step_by(2).map(|sample| *sample as f32 / 32_768.0);
    assert!(left.eq(read(&path).0.left[450_000..].iter().copied()));
    let comments = blocks.get::<VorbisComment>().unwrap();
    let chapter = ["CHAPTER002", "CHAPTER002NAME"].map(|name| comments.get(name));
    assert_eq!(chapter, [Some("00:00:12.500"), Some("scene 2")]);
}

#[test]
fn a_track_that_passes_to_another_stem_is_smooth_in_both_and_whole_in_their_sum() {
    let folder = tempdir().unwrap();
    let score = Score::new(pure()).note(0.0, 1.0, 50.0).note(0.5, 0.5, 57.0);
    let handovers = [(0, 0), (24_000, 1)].map(|(frame, stem)| Handover { frame, track: 0, stem });
    let two = Stems {
        names: vec!["old".into(), "new".into()],
        handovers: handovers.to_vec(),
        has_bed: false,
    };
    let [whole, shared] = [stems(&["both"]), Some(two)].map(|stems| {
        let options = AudioOptions { stems, ..options(1.0, Depth::Float) };
        let paths = export(&score, &folder.path().join("a.wav"), options);
        [1, 2].map(|index| read(&paths[index]).0)
    });
    let [old, new] = &shared;
    assert!(peak(&difference(&difference(&whole[0], old), new)) < -130.0);
    assert!(old.part(0.5, 1.0).samples().chain(new.part(0.0, 0.47).samples()).all(|it| it == 0.0));
    assert_eq!([click(old, 0.45), click(new, 0.45)], [None; 2]);
}

#[test]
fn an_opus_stem_is_replaced_by_the_next_render_unless_it_was_changed() {
    let folder = tempdir().unwrap();
    let options = AudioOptions { stems: stems(&["lead"]), ..options(0.0, Depth::Int16) };
    let render = || export(&Score::default(), &folder.path().join("a.opus"), options.clone());
    let first = render();
    assert_eq!(render(), first);
    std::fs::copy(&first[2], &first[1]).unwrap();
    assert!(render()[1].ends_with("a-lead-2.opus"));
}
