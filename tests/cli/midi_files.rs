//! What a DAW finds in a MIDI file beside the notes.

use std::fs::{self, File};

use lifesynth::unstable::files::take::TakeWriter;
use lifesynth::{Command, Piece, Sequencer, Tick};
use midly::{MetaMessage, Smf, TrackEventKind};

use crate::support::Desk;

const BAR: u32 = 3840;

/// The key signatures and markers that `render` writes, each after its bar.
fn signs(desk: &Desk, arguments: &str) -> Vec<String> {
    desk.output(&format!("render {arguments} -o signs.mid"));
    let bytes = fs::read(desk.path("signs.mid")).unwrap();
    let (mut tick, mut signs) = (0, Vec::new());
    for event in &Smf::parse(&bytes).unwrap().tracks[0] {
        tick += event.delta.as_int();
        let sign = match event.kind {
            TrackEventKind::Meta(MetaMessage::KeySignature(sharps, is_minor)) => {
                format!("{sharps:+} {}", if is_minor { "minor" } else { "major" })
            }
            TrackEventKind::Meta(MetaMessage::Marker(text)) => str::from_utf8(text).unwrap().into(),
            _ => continue,
        };
        signs.push(format!("{}: {sign}", f64::from(tick) / f64::from(BAR) + 1.0));
    }
    signs
}

#[test]
fn a_key_has_the_signature_that_a_musician_would_write() {
    let desk = Desk::new();
    for (root, scale, signature) in [
        ("C", "major", "+0 major"),
        ("Eb", "major", "-3 major"),
        ("F#", "major", "+6 major"),
        ("C#", "major", "-5 major"),
        ("G#", "minor", "+5 minor"),
        ("Eb", "minor", "-6 minor"),
        ("D", "dorian", "+0 minor"),
        ("F", "lydian", "+0 major"),
        ("B", "locrian", "+0 minor"),
        ("A", "melodic-minor", "+0 minor"),
        ("E", "minor-pentatonic", "+1 minor"),
        ("D", "chromatic", "+2 major"),
        ("G", "just-major", "+1 major"),
        ("C", "major --set transpose=2 --set concert-pitch=415 --set chords=Ab", "+2 major"),
    ] {
        let signs = signs(&desk, &format!("plain --bars 1 --root {root} --scale {scale}"));
        assert_eq!(signs[0], format!("1: {signature}"), "{root} {scale}");
    }
}

#[test]
fn scenes_phrases_and_changes_of_key_are_marked() {
    let desk = Desk::new();
    let scenes = "[[scene]]\nbpm = 90\n[[scene]]\nroot = 'G3'";
    desk.write("suite.toml", format!("song = '1:4 2:2 2:2'\nphrase = 2\nrepeat = 0\n{scenes}"));
    assert_eq!(
        signs(&desk, "suite.toml --bars 8"),
        [
            "1: +0 major",
            "1: suite, scene 1, phrase 1",
            "3: phrase 2",
            "5: +1 major",
            "5: scene 2, phrase 3",
            "7: scene 2, phrase 4"
        ]
    );
    assert_eq!(
        signs(&desk, "suite.toml --bars 8 --from-bar 6"),
        ["1: +1 major", "1: suite", "2: scene 2, phrase 4"]
    );
}

#[test]
fn a_take_keeps_them_and_its_concert_pitch() {
    let desk = Desk::new();
    let named = |preset, text| {
        desk.write(preset, text);
        lifesynth::load(desk.path(preset)).unwrap()
    };
    let first: Piece = named("first.toml", "form = 'AB'\nphrase = 1\nconcert-pitch = 392");
    let second = named("second.toml", "root = 'D3'\nscale = 'minor'");
    let (mut sequencer, mut events) = (Sequencer::new(&first), Vec::new());
    sequencer.advance_to(Tick::from_beats(7), &mut events);
    sequencer.apply(Command::Load(second.into())).unwrap();
    sequencer.advance_to(Tick::from_beats(12), &mut events);
    let mut take = TakeWriter::new(File::create(desk.path("a.take")).unwrap(), "set").unwrap();
    events.iter().for_each(|event| take.write(event, event.tick.beats() / 2.0).unwrap());

    assert_eq!(
        signs(&desk, "a.take"),
        ["1: +0 major", "1: first, phrase A", "2: phrase B", "3: -1 minor", "3: second, phrase A"]
    );
    // 392 Hz is a tone down, to within a cent.
    let keys = |arguments| {
        let notes = desk.notes(arguments).into_iter().filter(|(tick, ..)| *tick < 2 * BAR);
        notes.map(|(.., key)| key).collect::<Vec<_>>()
    };
    let lowered: Vec<u8> =
        keys("first.toml --set concert-pitch=440").iter().map(|it| it - 2).collect();
    assert!(!lowered.is_empty() && keys("a.take") == lowered);
}
