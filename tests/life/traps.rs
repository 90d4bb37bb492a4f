//! A pattern that would be silent, cut off or destroyed is never so without a word.

use crate::support::*;

/// What is said while `pattern` is rendered, and the notes that come of it.
fn render(preset: &str, pattern: &str, options: &[&str]) -> (String, usize) {
    let folder = tempfile::tempdir().expect("a folder");
    let path = folder.path().join("out.mid");
    let call = [
        "render",
        preset,
        "--pattern",
        pattern,
        "--bars",
        "16",
        "-o",
        path.to_str().expect("UTF-8"),
    ];
    let (status, _, messages) = lifesynth(&[&call, options].concat(), b"");
    assert_eq!(status, 0, "{messages}");
    let file = std::fs::read(path).expect("a file");
    let tracks = midly::Smf::parse(&file).expect("MIDI").tracks;
    let is_note = |event: &&midly::TrackEvent| {
        matches!(
            event.kind,
            midly::TrackEventKind::Midi { message: midly::MidiMessage::NoteOn { .. }, .. }
        )
    };
    (messages, tracks.iter().flatten().filter(is_note).count())
}

#[test]
fn each_trap_is_named_with_its_cure_and_one_preset_has_none() {
    let traps: [(&str, &str, &[&str]); 3] = [
        ("3o900b3o!", "shows an empty part", &["--set", "zoom=fit"]),
        ("3o80$3o!", "rows lie above MIDI 127", &["--set", "track.1.range=C2-C7"]),
        ("gosper-glider-gun", "has period 30, but this 40x16 board", &["--edges", "infinite"]),
    ];
    for (pattern, warning, cure) in traps {
        let (messages, _) = render("plain", pattern, &[]);
        assert!(messages.contains(warning) && messages.contains(&cure.join(" ")), "{messages}");
        for (messages, notes) in
            [render("plain", pattern, cure), render("any-pattern", pattern, &[])]
        {
            assert!(!messages.contains("warning") && notes > 0, "{pattern}: {messages}");
        }
    }
    for harmless in ["glider", "pulsar", "r-pentomino"] {
        assert!(!render("plain", harmless, &[]).0.contains("warning"), "{harmless}");
    }
}

#[test]
fn a_pattern_too_large_to_list_is_fitted_unasked() {
    let (messages, notes) = render("plain", &(crate::hashlife::tiled("***$", 20)), &[]);
    assert!(messages.contains("from afar") && notes > 0, "{messages}");
}
