//! Tags, loops, the parts of a take, and video.

use std::fs::{self, File};
use std::process::Command;

use flac_codec::metadata::{BlockList, VorbisComment};
use id3::TagLike;
use lifesynth::unstable::files::take::{Replay, Take, TakeWriter};
use lifesynth::unstable::music::TempoMap;
use lifesynth::{Piece, Sequencer, Tick};
use midly::{MetaMessage, MidiMessage, Smf, TrackEventKind};
use serde_json::{Value as Json, json};

use crate::support::Desk;

const BAR: u32 = 3840;
/// Half a second of sound.
const BRIEF: &str = "plain --bars 1 --bpm 480 --fade-out 0s";
const AWKWARD: &str = "Étude = \"一\" $(rm *) 'x'\n\\ %s; -y";

pub fn comments(desk: &Desk, name: &str) -> Vec<String> {
    BlockList::open(desk.path(name)).unwrap().get::<VorbisComment>().unwrap().fields.clone()
}

fn render_tagged(desk: &Desk, name: &str) {
    let mut command = desk.command();
    command.arg("render").args(BRIEF.split(' ')).args(["-o", name]);
    for tag in [&format!("Title={AWKWARD}"), "artist=Ada", "track=3", "comment=", "mood=calm"] {
        command.args(["--tag", tag]);
    }
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn probe(desk: &Desk, name: &str) -> Json {
    let mut command = Command::new("ffprobe");
    command.args("-v warning -of json -show_format -show_streams -show_chapters".split(' '));
    let output = command.arg(desk.path(name)).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn by_default_a_file_has_its_title_and_the_command_that_plays_it_again() {
    let desk = Desk::new();
    desk.output(&format!("render {BRIEF} --set density=0.7 --seed random -o a.flac"));
    let comments = comments(&desk, "a.flac");
    assert!(comments.contains(&"TITLE=plain".to_owned()), "{comments:?}");
    let again = comments.iter().find_map(|it| it.strip_prefix("COMMENT=lifesynth play ")).unwrap();
    desk.output(&format!("render {again} --fade-out 0s -o b.flac"));
    assert!(fs::read(desk.path("a.flac")).unwrap() == fs::read(desk.path("b.flac")).unwrap());
}

#[test]
fn any_text_in_a_tag_is_stored_as_it_is() {
    let desk = Desk::new();
    ["a.flac", "a.wav"].iter().for_each(|name| render_tagged(&desk, name));
    let title = format!("TITLE={AWKWARD}");
    assert_eq!(
        comments(&desk, "a.flac")[..4],
        [&title, "ARTIST=Ada", "TRACKNUMBER=3", "MOOD=calm"]
    );
    let wav = id3::Tag::read_from_path(desk.path("a.wav")).unwrap();
    assert_eq!((wav.title(), wav.track(), wav.comments().count()), (Some(AWKWARD), Some(3), 0));
    assert_eq!(hound::WavReader::open(desk.path("a.wav")).unwrap().duration(), 24_000);
}

#[test]
fn an_option_that_does_not_suit_the_file_is_refused() {
    let desk = Desk::new();
    for (arguments, cause) in [
        ("--tag title -o a.wav", "KEY=VALUE"),
        ("--tag título=x -o a.wav", "ASCII"),
        ("--tag artist=x -o a.mid", "--tag is for .wav, .flac, .opus, .mp4"),
        ("--loudness 16 -o a.wav", "such as -16"),
        ("--loudness -16 -o a.mid", "--loudness is for"),
        ("--loop --fade-out 1s -o a.wav", "cannot be used with"),
        ("--loop -o a.png", "--loop is for"),
        ("--depth 24 -o a.opus", "--depth is for .wav, .flac files"),
        ("--sample-rate 44100 -o a.opus", "always at 48000 Hz"),
        ("--stems -o a.mp4", "--stems is for"),
        ("--picture-size 641x360 -o a.mp4", "must be even"),
    ] {
        let output = desk.run(&format!("render {arguments}"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(cause), "{arguments}: {message}");
    }
    assert!(desk.files().is_empty());
}

#[test]
fn a_loop_has_no_ending_and_its_last_bar_leads_back() {
    let desk = Desk::new();
    let bass = "[[track]]\nrate = '1 bar'\npick = 'lowest'\nfollows = 'root'\nreach = 8\nrows = 1";
    let piece = "root = 'C3'\nscale = 'major'\nfill = 1\nfreeze = true\narc = 8\nbpm = 120";
    desk.write("a.toml", format!("{piece}\nchords = 'I vi IV V'\nchord-length = '1 bar'\n{bass}"));
    let roots = |options: &str| -> Vec<u8> {
        desk.notes(&format!("a.toml {options}")).iter().map(|note| note.2 % 12).collect()
    };
    assert_eq!(roots("--bars 4"), [0, 9, 7, 0]);
    assert_eq!(roots("--bars 4 --loop"), [0, 9, 5, 7]);
    assert_eq!(roots("--bars 6 --loop"), [0, 9, 5, 7, 0, 7]);
    assert_eq!(roots("--bars 1 --loop"), [0]);
    assert_eq!(roots("--bars 3 --from-bar 2 --loop"), [9, 5]);
    assert_eq!(roots("--duration 8.7s --loop"), [0, 9, 5, 7]);

    // Whole phrases of the board's own chords come round as they are.
    let endless = desk.notes("garden --set arc=none --bars 9");
    let eight: Vec<_> = endless.into_iter().filter(|note| note.0 < 8 * BAR).collect();
    assert_eq!(desk.notes("garden --set arc=none --bars 8 --loop"), eight);
}

/// Half a second each of three pieces on one track. The first has a note that outlasts it.
fn three_pieces(has_markers: bool) -> String {
    let mut lines = vec![json!({"lifesynth-take": 1, "title": "dawn"})];
    let pieces = [("dawn", "tune", "sine"), ("noon", "lead", "sine"), ("dusk", "", "keys")];
    for (id, (piece, name, voice)) in (0..).zip(pieces) {
        let (tick, set) = (960 * id, json!({"voice": voice, "decay": 0, "reverb": 0}));
        lines.push(json!({"tick": tick, "event": "sound", "track": 1, "set": set}));
        lines.push(json!({"tick": tick, "event": "route", "track": 1, "set": {"name": name}}));
        lines.extend(has_markers.then(|| json!({"tick": tick, "event": "marker", "text": piece})));
        lines.push(json!({"tick": tick, "event": "note", "id": id, "track": 1, "pitch": 60 + id,
                          "velocity": 90, "voice": voice, "pan": 0, "cell": [id, 1]}));
        lines.extend((id > 0).then(|| json!({"tick": tick + 10, "event": "off", "id": id - 1})));
    }
    lines.push(json!({"tick": 2880, "event": "end"}));
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn each_piece_of_a_take_has_its_own_stems_and_a_mark() {
    let desk = Desk::new();
    for (take, stems) in
        [("new", ["dawn-tune", "noon-lead", "dusk-keys"]), ("old", ["tune", "lead", "keys"])]
    {
        desk.write("set.take", three_pieces(take == "new"));
        desk.output(&format!("render set.take --stems --fade-out 0s -o {take}.wav"));
        for (index, stem) in stems.iter().enumerate() {
            let stem = hound::WavReader::open(desk.path(&format!("{take}-{stem}.wav"))).unwrap();
            let samples: Vec<i16> = stem.into_samples().map(Result::unwrap).collect();
            let thirds =
                samples.chunks(48_000).map(|third| third[..40_000].iter().any(|it| *it != 0));
            assert!(thirds.eq((0..3).map(|third| third == index)), "{take} {index}");
        }
    }
    desk.write("set.take", three_pieces(true));
    desk.output("render set.take --fade-out 0s -o set.flac");
    let last = ["CHAPTER003=00:00:01.000".to_owned(), "CHAPTER003NAME=dusk".to_owned()];
    assert!(comments(&desk, "set.flac").ends_with(&last));
}

#[test]
fn each_piece_of_a_take_has_its_own_midi_tracks_with_their_programs_and_whole_notes() {
    let desk = Desk::new();
    desk.write("set.take", three_pieces(true));
    desk.output("render set.take -o set.mid");
    let bytes = fs::read(desk.path("set.mid")).unwrap();
    let word = |event: &midly::TrackEvent| match event.kind {
        TrackEventKind::Meta(MetaMessage::TrackName(text) | MetaMessage::Marker(text)) => {
            Some(String::from_utf8_lossy(text).into_owned())
        }
        TrackEventKind::Midi { message, .. } => Some(match message {
            MidiMessage::ProgramChange { program } => format!("program {program}"),
            MidiMessage::NoteOn { key, .. } => format!("+{key}"),
            MidiMessage::NoteOff { key, .. } => format!("-{key}"),
            other => format!("{other:?}"),
        }),
        _ => None,
    };
    let words = |track: &midly::Track| track.iter().filter_map(word).collect::<Vec<_>>().join(", ");
    assert_eq!(
        Smf::parse(&bytes).unwrap().tracks.iter().map(words).collect::<Vec<_>>(),
        [
            "dawn, dawn, noon, dusk",
            "dawn: tune, program 79, +60, -60",
            "noon: lead, program 79, +61, -61",
            "dusk: keys, program 4, +62, -62"
        ]
    );
}

#[test]
fn a_take_gives_back_what_the_window_showed() {
    let desk = Desk::new();
    for preset in ["garden", "glider-gun", "brain", "groove"] {
        let (mut sequencer, mut shown) =
            (Sequencer::new(&Piece::preset(preset).unwrap()), Vec::new());
        let (tempo, file) = (TempoMap::new(sequencer.bpm()), File::create(desk.path("a.take")));
        let mut writer = TakeWriter::new(file.unwrap(), preset).unwrap();
        for tick in (121..20_000).step_by(240).map(Tick) {
            let mut events = Vec::new();
            sequencer.advance_to(tick, &mut events);
            events.iter().for_each(|it| writer.write(it, tempo.seconds_at(it.tick)).unwrap());
            shown.push(sequencer.snapshot());
            writer.write_view(&sequencer.snapshot(), tick).unwrap();
        }
        let mut replay = Replay::open(&Take::open(&desk.path("a.take")).unwrap()).unwrap();
        for shown in &shown[..shown.len() - 1] {
            let replayed = replay.snapshot_at(tempo.seconds_at(shown.tick)).unwrap();
            let [replayed, shown] = [&replayed, shown].map(|it| {
                let cells = (it.board.viewport().live_cells(), it.board.generation());
                let tracks = it.tracks.iter().map(|track| {
                    (track.name.clone(), track.column, track.region, track.ride, track.rows.clone())
                });
                let sounding = it.notes.iter().filter(|heard| heard.end.is_none());
                let lit: Vec<_> = sounding.map(|heard| heard.note.cell).collect();
                (cells, tracks.collect::<Vec<_>>(), lit, it.position, it.chord.clone(), it.phrase)
            });
            assert_eq!(replayed, shown, "{preset}");
        }
    }
}

#[test]
fn without_ffmpeg_the_error_says_how_to_get_it() {
    let desk = Desk::new();
    desk.write("a.mp4", "earlier");
    let output = desk.command().env("PATH", "").args(["render", "-o", "a.mp4"]).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("needs ffmpeg") && message.contains("apt install"), "{message}");
    assert_eq!((output.status.code(), desk.files()), (Some(1), vec!["a.mp4".to_owned()]));
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_that_fails_is_quoted_and_leaves_the_earlier_file() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::new();
    desk.write("a.mp4", "earlier");
    let script =
        "#!/bin/sh\ncase $* in *-encoders) echo ' libx264 ';; *) echo no room >&2; exit 1;; esac";
    desk.write("ffmpeg", script);
    fs::set_permissions(desk.path("ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = desk.command();
    command.env("PATH", desk.path("")).arg("render").args(BRIEF.split(' '));
    let output = command.args(["--picture-size", "320x200", "-o", "a.mp4"]).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("cannot write a.mp4: ffmpeg failed: no room"), "{message}");
    assert_eq!(fs::read(desk.path("a.mp4")).unwrap(), b"earlier");
    assert_eq!(desk.files(), ["a.mp4", "ffmpeg"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffprobe_reads_the_tags_of_every_format_and_the_marks_of_a_take() {
    let desk = Desk::new();
    desk.write("set.take", three_pieces(true));
    for name in ["a.wav", "a.flac", "a.opus", "a.mp4"] {
        render_tagged(&desk, name);
        let found = probe(&desk, name);
        let all = [&found["format"]["tags"], &found["streams"][0]["tags"]];
        let mut tags = all.into_iter().filter_map(Json::as_object).flatten();
        assert!(
            tags.any(|(key, it)| key.eq_ignore_ascii_case("title") && it == AWKWARD),
            "{found}"
        );

        desk.output(&format!("render set.take --fade-out 0s --picture-size 64x64 -o {name}"));
        let last = &probe(&desk, name)["chapters"][2];
        assert_eq!(
            (&last["start_time"], &last["tags"]["title"]),
            (&json!("1.000000"), &json!("dusk"))
        );
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_cell_lights_up_in_the_frame_in_which_its_note_starts() {
    let desk = Desk::new();
    let piece = "plain --pattern block --size 4x4 --bpm 120 --bars 1 --fade-out 0s";
    desk.output(&format!("render {piece} --stage --picture-size 96x96 --output=-a:b.mp4"));
    let decoded = |format: &str| {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-i"]).arg(desk.path("-a:b.mp4"));
        ffmpeg.args(format.split(' ')).arg("-").output().unwrap().stdout
    };
    let (pixels, samples) = (decoded("-f rawvideo -pix_fmt rgb24"), decoded("-f s16le -ac 1"));
    let is_coloured = |pixel: &&[u8]| pixel[0].abs_diff(pixel[2]) > 60;
    let colour: Vec<usize> =
        pixels.chunks(3 * 96 * 96).map(|it| it.chunks(3).filter(is_coloured).count()).collect();
    let seen = colour.iter().position(|count| *count > colour[0] + 400);
    let heard = samples.as_chunks().0.iter().position(|it| i16::from_le_bytes(*it).abs() > 100);
    assert_eq!((colour.len(), seen, heard.map(|frame| frame / 1600)), (60, Some(15), Some(15)));
}
