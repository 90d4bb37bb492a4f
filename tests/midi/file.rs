use lifesynth::unstable::files::FileError;
use lifesynth::unstable::files::midi::MidiExport;
use lifesynth::unstable::files::take::{Take, TakeWriter};
use lifesynth::unstable::music::{Pitch, Tick};
use lifesynth::unstable::piece::{Output, Source, TrackRoute, TrackSound, Voice};
use lifesynth::unstable::protocol::{Event, EventKind, Note, NoteId, NoteTraits, TrackControl};
use midly::{Format, MetaMessage, MidiMessage, Smf, Timing, TrackEventKind};

use crate::bench::*;
use crate::controls::moved;

fn export(events: Vec<(u64, EventKind)>, end: u64) -> Result<Vec<u8>, FileError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("piece.mid");
    let write = || {
        let mut export = MidiExport::create(&path, "title")?;
        for (tick, kind) in events {
            export.handle(&Event::new(Tick(tick), kind))?;
        }
        export.finish(Tick(end)).map(drop)
    };
    let written = write();
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), usize::from(written.is_ok()));
    written.map(|()| std::fs::read(&path).unwrap())
}

/// Each track in words, with ticks from the start.
fn read(bytes: &[u8]) -> Vec<String> {
    let file = Smf::parse(bytes).unwrap();
    assert_eq!(file.header.format, Format::Parallel);
    assert_eq!(file.header.timing, Timing::Metrical(960.into()));
    let word = |kind: TrackEventKind| match kind {
        TrackEventKind::Meta(meta) => match meta {
            MetaMessage::TrackName(name) => String::from_utf8_lossy(name).into_owned(),
            MetaMessage::Tempo(tempo) => format!("{tempo} us"),
            MetaMessage::TimeSignature(count, unit, click, _) => {
                format!("{count}/2^{unit} by {click}")
            }
            MetaMessage::EndOfTrack => "end".into(),
            _ => "text".into(),
        },
        TrackEventKind::Midi { channel, message } => match message {
            MidiMessage::NoteOn { key, .. } => format!("+{key}@{}", channel.as_int() + 1),
            MidiMessage::NoteOff { key, .. } => format!("-{key}"),
            MidiMessage::ProgramChange { program } => format!("program {}", program.as_int() + 1),
            MidiMessage::Controller { controller, value } => format!("cc {controller}={value}"),
            MidiMessage::PitchBend { bend } => format!("bend {}", bend.as_int()),
            other => panic!("{other:?}"),
        },
        other => panic!("{other:?}"),
    };
    let track = |events: &midly::Track| {
        let worded = events.iter().scan(0, |tick, event| {
            *tick += u64::from(event.delta.as_int());
            Some(format!("{tick} {}", word(event.kind)))
        });
        worded.collect::<Vec<_>>().join(", ")
    };
    file.tracks.iter().map(track).collect()
}

#[test]
fn a_file_has_tempo_meter_names_programs_and_controllers_wherever_its_tracks_go_live() {
    let lead = TrackRoute {
        name: "lead".into(),
        output: Output::Synth,
        program: Some(81),
        controllers: Some("7=90, 74=wave".parse().unwrap()),
        ..TrackRoute::default()
    };
    let events = vec![
        (0, EventKind::Tempo(120.0)),
        (0, EventKind::Meter("6/8".parse().unwrap())),
        (0, EventKind::TrackSound { track: 0, sound: TrackSound::default() }),
        (0, route(0, lead)),
        (0, drums(1)),
        (0, route(1, TrackRoute { destination: Some("kit".into()), ..TrackRoute::default() })),
        (0, on(1, 0, 60)),
        (0, on(2, 1, 36)),
        (200, off(2)),
        (500, EventKind::Signal { source: Source::Wave, value: 1.0 }),
        (960, EventKind::Tempo(60.0)),
        (20_000, off(1)),
    ];
    assert_eq!(
        read(&export(events, 30_000).unwrap()),
        [
            "0 title, 0 500000 us, 0 6/2^3 by 36, 960 1000000 us, 30000 end",
            "0 lead, 0 program 81, 0 cc 7=90, 0 +60@1, 500 cc 74=127, 20000 -60, 30000 end",
            "0 drums, 0 +36@10, 200 -36, 30000 end",
        ]
    );
}

#[test]
fn a_track_that_turns_to_drums_does_not_take_its_program_to_their_channel() {
    let keys = EventKind::TrackSound { track: 0, sound: TrackSound::default() };
    let with = |program| route(0, TrackRoute { program, ..TrackRoute::default() });
    for (first, later) in [(None, None), (Some(5), Some(with(None)))] {
        let mut events = vec![(0, keys.clone()), (0, with(first)), (10, drums(0))];
        events.extend(later.map(|route| (10, route)));
        events.extend([(10, on(1, 0, 36)), (20, off(1))]);
        let tracks = ["0 keys, 0 program 5, 20 end", "0 drums, 10 +36@10, 20 -36, 20 end"];
        assert_eq!(read(&export(events, 20).unwrap())[1..], tracks);
    }
}

#[test]
fn a_pitch_between_the_keys_is_bent_in_a_declared_range() {
    let mut events = vec![(0, EventKind::Microtonal(true)), (0, route(0, TrackRoute::default()))];
    events.extend([(0, on(1, 0, 60.25)), (10, off(1))]);
    let track = read(&export(events, 10).unwrap()).remove(1);
    assert!(
        track.contains("cc 100=0, 0 cc 6=2") && track.contains("bend 1024, 0 +60@1"),
        "{track}"
    );
}

#[test]
fn a_later_track_releases_a_shared_key_before_an_earlier_one_strikes_it() {
    let shared = || TrackRoute { channel: Some(1), ..TrackRoute::default() };
    let mut events = vec![(0, route(0, shared())), (0, route(1, shared())), (0, on(1, 1, 60))];
    events.extend([(100, on(2, 0, 60)), (150, off(1)), (200, off(2))]);
    assert_eq!(
        read(&export(events, 200).unwrap())[1..],
        ["0 track, 100 +60@1, 200 -60, 200 end", "0 track, 0 +60@1, 99 -60, 200 end"]
    );
}

#[test]
fn a_silence_longer_than_one_delta_keeps_its_length() {
    assert_eq!(
        read(&export(Vec::new(), 300_000_000).unwrap()),
        ["0 title, 268435455 text, 300000000 end"]
    );
}

#[test]
fn a_tempo_that_the_format_cannot_hold_is_refused_and_leaves_no_file() {
    assert!(export(vec![(0, EventKind::Tempo(4.0))], 0).is_ok());
    let error = export(vec![(0, EventKind::Tempo(3.9))], 0).unwrap_err().to_string();
    assert!(error.contains("piece.mid") && error.contains("from 4 BPM"), "{error}");
}

#[test]
fn a_take_and_its_file_keep_wheels_knobs_and_the_controllers_of_notes() {
    let mut note = Note::new(NoteId(1), 0, Voice::Keys, Pitch(60.0), 100);
    note.traits = Some(NoteTraits { row: 90, column: 0, age: 0, neighbours: 0, step: 3 });
    let controllers = Some("74=row, 71=5 6".parse().unwrap());
    let events = vec![
        (0, route(0, TrackRoute { controllers, ..Default::default() })),
        (0, EventKind::NoteOn(note)),
        (10, moved(TrackControl::Bend, 0)),
        (20, moved(TrackControl::Nrpn(1), 2)),
        (30, off(1)),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("set.take");
    let mut writer = TakeWriter::new(std::fs::File::create(&path).unwrap(), "set").unwrap();
    for (tick, kind) in &events {
        writer.write(&Event::new(Tick(*tick), kind.clone()), 0.0).unwrap();
    }
    let kept = Take::open(&path).unwrap().events().unwrap().map(Result::unwrap);
    let kept: Vec<_> = kept.map(|event| (event.tick.0, event.kind)).collect();
    assert_eq!(kept, events);
    assert_eq!(
        read(&export(kept, 40).unwrap())[1],
        "0 track, 0 cc 74=90, 0 cc 71=6, 0 +60@1, 10 bend -8192, 20 cc 99=0, 20 cc 98=1, \
         20 cc 6=0, 20 cc 38=2, 30 -60, 40 bend 0, 40 end"
    );
}
