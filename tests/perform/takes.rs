//! Writing and reading takes.

use lifesynth::unstable::files::take::{Take, TakeWriter, create_take, is_take};
use lifesynth::{Command, Event, EventKind, Piece, Sequencer, Tick};
use tempfile::NamedTempFile;

/// A take in format 1, which every later release must read.
const FIRST_FORMAT: &str = r#"{"lifesynth-take":1,"written-by":"0.1.0","title":"first"}
{"tick":0,"event":"tempo","bpm":60.0}
{"tick":0,"event":"meter","meter":"3/4"}
{"tick":0,"event":"microtonal","on":true}
{"tick":0,"event":"master","set":{"reverb.decay":6.0,"reverb.freeze":false}}
{"tick":0,"event":"sound","set":{"level":-3.0,"voice":"bell"},"track":1}
{"tick":0,"event":"route","set":{"cc":"74=births","channel":null,"name":""},"track":1}
{"tick":0,"event":"play","place":0}
{"tick":0,"event":"beat","bar":1,"beat":1}
{"tick":0,"event":"signal","source":"births","value":0.5}
{"tick":0,"event":"note","cell":[3,4],"id":1,"pan":0.5,"pitch":60.5,"track":1,"velocity":82,"voice":"bell"}
{"tick":960,"event":"off","id":1}
{"tick":960,"event":"tempo","bpm":120.0}
{"tick":1920,"event":"panic"}
{"tick":1920,"event":"stop","place":1920}
{"tick":1920,"event":"end"}
"#;

fn open(bytes: &[u8]) -> Result<(Take, Vec<Event>), String> {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let take = Take::open(file.path()).map_err(|error| error.to_string())?;
    assert!(is_take(file.path()));
    let events = take.events().unwrap().map(Result::unwrap).collect();
    Ok((take, events))
}

fn journal(events: &[Event], seconds_a_tick: f64) -> Vec<u8> {
    let mut writer = TakeWriter::new(Vec::new(), "title").unwrap();
    events.iter().for_each(|it| writer.write(it, it.tick.0 as f64 * seconds_a_tick).unwrap());
    writer.out().clone()
}

fn played(piece: &Piece, beats: u64) -> Vec<Event> {
    let (mut sequencer, mut events) = (Sequencer::new(piece), Vec::new());
    for command in [Command::Panic, Command::Stop] {
        sequencer.advance_to(sequencer.now() + beats * 480, &mut events);
        sequencer.apply(command).unwrap();
    }
    sequencer.advance_to(sequencer.now(), &mut events);
    events
}

/// An event's text with its numbers apart, since settings are written to four decimals.
fn parts(event: &Event) -> (String, Vec<f64>) {
    let text = format!("{event:?}");
    let words = text.split([' ', ',', '(', ')']);
    let numbers = words.clone().filter_map(|word| word.parse().ok()).collect();
    (words.filter(|word| word.parse::<f64>().is_err()).collect(), numbers)
}

#[test]
fn every_preset_reads_back_as_it_was_played_with_its_macros_anywhere() {
    for (name, knob) in Piece::preset_names().flat_map(|name| [0.0, 0.5, 1.0].map(|it| (name, it)))
    {
        let mut piece = Piece::preset(name).unwrap();
        for key in ["brightness", "space", "echo", "sustain", "motion", "force"] {
            piece.set(key, knob).unwrap();
        }
        let events = played(&piece, 32);
        let bpm = Sequencer::new(&piece).bpm();
        let (_, read) = open(&journal(&events, 60.0 / bpm / 960.0)).unwrap();
        assert_eq!(read.len(), events.len(), "{name}");
        for ((words, numbers), (wanted, exact)) in
            read.iter().map(parts).zip(events.iter().map(parts))
        {
            let is_near =
                numbers.iter().zip(&exact).all(|(read, exact)| (read - exact).abs() < 1e-4);
            assert!(words == wanted && is_near, "{name}, {knob}: {wanted} {numbers:?} {exact:?}");
        }
    }
}

#[test]
fn the_first_format_opens_whole_as_any_editor_saves_it() {
    let edited = format!("\u{feff}{}\r\n", FIRST_FORMAT.replace('\n', "\r\n"));
    for text in [FIRST_FORMAT, FIRST_FORMAT.trim_end(), &edited] {
        let (take, events) = open(text.as_bytes()).unwrap();
        assert_eq!((&*take.title, take.has_views, take.is_cut), ("first", false, false));
        assert_eq!((take.notes, take.end, take.seconds, events.len()), (1, Tick(1920), 1.5, 15));
        assert!(
            matches!(events[9].kind, EventKind::NoteOn(it) if it.pitch.0 == 60.5 && it.cell == Some((3, 4)))
        );
    }
}

#[test]
fn a_take_cut_at_any_byte_opens_with_every_note_ended() {
    for length in FIRST_FORMAT.find('\n').unwrap()..FIRST_FORMAT.len() {
        let (take, events) = open(&FIRST_FORMAT.as_bytes()[..length]).unwrap();
        let ends = events.iter().filter(|it| matches!(it.kind, EventKind::NoteOff(_)));
        assert_eq!(ends.count() as u64, take.notes);
    }
}

#[test]
fn a_take_keeps_the_time_of_a_clock_whose_tempo_was_only_estimated() {
    let events = played(&Piece::preset("plain").unwrap(), 2000);
    let (take, _) = open(&journal(&events, 0.501 / 960.0)).unwrap();
    assert!((take.seconds - 2000.0 * 0.501).abs() < 0.003, "{}", take.seconds);
}

#[test]
fn a_damaged_take_names_its_line() {
    for (from, to, reason) in [
        ("take\":1", "take\":2", "format 2, from a newer lifesynth"),
        ("lifesynth-take", "other", "not a take"),
        ("60.0", "0", "line 2: bpm: `0` is not a number from 1 to 600"),
        ("\"level\"", "\"levle\"", "line 6: unknown key `levle`"),
        ("\"track\":1,", "\"track\":17,", "line 11: track"),
        ("60.5", "1e99", "line 11: pitch"),
        ("\"off\",", "\"off\"", "line 12: this is not JSON"),
        ("1920,\"event\":\"panic", "5,\"event\":\"panic", "line 14: tick 5 comes after"),
        ("1920,\"event\":\"end", "99999999999999,\"event\":\"end", "limit of 365 days"),
    ] {
        let error = open(FIRST_FORMAT.replacen(from, to, 1).as_bytes()).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_take_is_never_made_under_the_name_of_audio_midi_or_a_preset() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["set.wav", "set.FLAC", "set.mid", "set.toml", "set.mp3"] {
        let refusal = create_take(&folder.path().join(name)).unwrap_err().to_string();
        assert!(refusal.contains(name) && refusal.contains("set.take"), "{refusal}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    for name in ["set.take", "set", "set.jsonl"] {
        assert_eq!(create_take(&folder.path().join(name)).unwrap().1, folder.path().join(name));
    }
}
