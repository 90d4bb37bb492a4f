//! Presets as people type them, and what they are told when they slip.

use lifesynth::{Piece, load};

use crate::support::*;

#[test]
fn spelling_and_encoding_do_not_matter() {
    let tidy = "bpm = 90\nscale = 'dorian'\nroot = 'F#3'\nchords = 'i IV'\nreverb.decay = 2\n[[track]]\nrows = '3-9'\n";
    let typed = "\u{feff}Version = '1'\r\nBPM = 90.0\r\nscale = \"Dorian\"\r\nroot = \"F♯3\"\r\nchords = ['i', 'IV']\r\n\
                 track = [{ rows = [3, 9] }]\r\n[reverb]\r\ndecay = '2 s'\r\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("typed.toml");
    std::fs::write(&path, typed).unwrap();
    let (tidy, typed) = (Piece::from_toml(tidy).unwrap(), load(&path).unwrap());
    assert!(tidy.keys().into_iter().all(|key| tidy.get(key) == typed.get(key)));
    assert_eq!(typed.name(), "typed");
}

#[test]
fn an_error_names_line_key_value_and_remedy() {
    let seventeen_tracks = "[[track]]\n".repeat(17);
    for (text, message) in [
        ("\nbmp = 90", "line 2: unknown key `bmp`; did you mean `bpm`?"),
        ("bpm = 601", "line 1: bpm: `601` is not a number from 1 to 600 BPM"),
        ("bpm = nan", "line 1: bpm: `NaN` is not a number"),
        ("scale = dorian", "line 1: string values must be quoted"),
        ("bpm = 90\nBPM = 91", "line 2: BPM: this is given twice"),
        ("seed = -1", "line 1: seed: `-1` is not a whole number from 0 to"),
        ("[[trak]]", "line 1: unknown key `trak`; did you mean `track`?"),
        ("[[scenes]]", "line 1: scenes: start each one with [[scene]]"),
        ("verson = 1", "line 1: unknown key `verson`; did you mean `version`?"),
        ("scale = 'dorain'", "line 1: scale: unknown scale `dorain`; did you mean `dorian`?"),
        ("```toml\nbpm = 90\n```", "line 1: key with no value, expected `=`, in ````toml`; delete"),
        ("chords = 'I Xm'", "line 1: chords: unknown chord `Xm`"),
        ("voice = 'pad'", "line 1: unknown key `voice`: it belongs to a track"),
        ("[[track]]\nbpm = 90", "line 2: unknown key `bpm`: it belongs to the whole piece"),
        ("[track]\nvoice = 'pad'", "line 2: track.voice: start each one with [[track]]"),
        ("[[tracks]]\nvoice = 'pad'", "line 1: tracks: start each one with [[track]]"),
        (
            "[[track]]\n[[track]]\nrows = '9-17'",
            "line 3: track.2.rows: 9-17 is off the board, which has 16 rows",
        ),
        ("size = '257x1'", "line 1: size: 257x1 is past the limit"),
        (
            "size = '16x16'\npattern = 'gosper-glider-gun'",
            "line 2: pattern: it is 36x9 and the board is 16x16",
        ),
        (
            "[[modulate]]\ntarget = 'scale'",
            "line 2: modulate.1.target: `scale` is not a continuous parameter",
        ),
        ("song = '1:4'", "line 1: song: the piece has no scene 1"),
        ("[[scene]]\ntrack.2.level = 0", "line 2: track.2.level: the piece has 1 under [[track]]"),
        ("version = 2", "line 1: version: this file is in format 2, from a newer lifesynth"),
        ("\"a\\u001b[2J\" = 1", "line 1: unknown key `a\u{fffd}[2J`"),
        (&seventeen_tracks, "line 1: track: there are 17, past the limit of 16"),
    ] {
        let error = Piece::from_toml(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    for (text, advice) in [("scale = “dorian”", "must be straight"), ("bpm =\u{a0}90", "no-break")]
    {
        let error = Piece::from_toml(text).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn a_change_is_saved_however_its_key_was_written() {
    for (text, key) in [
        ("[reverb]\ndecay = 2\n[Reverb]\ntone = 0.1", "reverb.tone"),
        ("[[track]]\n[Track.1]\ncolour = 0.1", "track.1.colour"),
        ("[[track]]\n['track.*']\ncolour = 0.1", "track.1.colour"),
    ] {
        let mut piece = Piece::from_toml(text).unwrap();
        piece.set(key, 0.5).unwrap();
        let saved = Piece::from_toml(&piece.to_toml()).unwrap();
        assert_eq!(saved.get(saved.key(key).unwrap()), 0.5.into(), "{text}");
    }
}

#[test]
fn a_pattern_brings_its_rule_and_world_unless_the_preset_has_its_own() {
    let world = |text: &str| {
        let player = Player::new(&Piece::from_toml(text).unwrap());
        ["rule", "size", "edges"].map(|key| player.get(key)).join(" ")
    };
    let pattern = "pattern = '''x = 3, y = 1, rule = B36/S23:P10,8\n3o!'''";
    assert_eq!(world(pattern), "B36/S23 10x8 dead");
    assert_eq!(world(&format!("rule = 'life'\nedges = 'wrap'\n{pattern}")), "B3/S23 10x8 wrap");
    assert_eq!(world("pattern = 'gosper-glider-gun'"), "B3/S23 40x16 wrap");
    assert_eq!(world("pattern = '300o!'"), "B3/S23 64x16 infinite");
}

#[test]
fn patterns_are_placed_from_the_bottom_left_and_turned() {
    let text = "[[place]]\npattern = 'blinker'\ncolumn = 2\nrow = 1\nrotate = 90\n[[place]]\npattern = 'block'";
    let board = Player::new(&Piece::from_toml(text).unwrap()).board();
    let cells: Vec<_> = board.to_pattern().cells().map(|(x, y, _)| (x, y)).collect();
    assert_eq!(cells, [(7, 7), (8, 7), (7, 8), (8, 8), (1, 13), (1, 14), (1, 15)]);
}

#[test]
fn files_that_a_preset_names_are_read_beside_it_and_saved_into_it() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("fifths.scl", "fifths\n2\n3/2\n2/1\n");
    write("a432.kbm", "0\n0\n127\n48\n48\n216.0\n0\n");
    write("dot.cells", "O\n");
    write(
        "piece.toml",
        "scale = 'fifths.scl' # pure\nkeymap = 'a432.kbm'\npattern = 'dot.cells'\nsize = '1x2'\n[[track]]\npick = 'all'",
    );
    let piece = load(folder.path().join("piece.toml")).unwrap();
    let saved = piece.to_toml();
    assert!(saved.contains("\"scala 3/2 2/1\" # pure"), "{saved}");

    let note = play(&Piece::from_toml(&saved).unwrap(), BEAT)[0];
    assert_eq!(note, play(&piece, BEAT)[0]);
    let expected = if note.cell == Some((0, 1)) { 216.0 } else { 324.0 };
    assert!((lifesynth::Pitch(note.pitch).hertz() - expected).abs() < 1e-6);
}

#[test]
fn the_names_of_lists_may_be_in_any_case() {
    let tidy = "[[track]]\npan = 1\n[[track]]\n[[track]]\npan = -1\n[[scene]]\n[[scene.track]]\n";
    let typed = "[[Track]]\npan = 1\n[[track]]\n[[TRACK]]\npan = -1\n[[Scene]]\n[[scene.Track]]\n";
    let [tidy, typed] = [tidy, typed].map(|text| Piece::from_toml(text).unwrap().to_toml());
    assert_eq!(tidy, typed);
    assert!(Piece::from_toml("Track = [{ pan = 1 }]\nScene = [{ bpm = 80 }]").is_ok());
}

#[test]
fn settings_that_cannot_be_meant_are_pointed_out() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("piece.toml");
    for (text, expected) in [
        ("[[track]]\nrange = 'C4-C#4'", None),
        ("[[track]]\nrange = 'C#4-C#4'", Some("track.1.range: C#4-C#4 has no note of the scale")),
        ("[[track]]\nfollows = 'root'\nrange = 'D2-B2'", Some("has no root of the key")),
        ("population.min = 50\npopulation.max = 20", Some("(50) is above population.max (20)")),
        ("[[scene]]\npopulation.max = 5", Some("so both count as 12 (in scene 1)")),
    ] {
        std::fs::write(&path, text).unwrap();
        let (_, notices) = lifesynth::unstable::files::preset::read(&path).unwrap();
        assert_eq!(notices.len(), expected.iter().len(), "{text}: {notices:?}");
        assert!(notices.iter().all(|it| it.contains(expected.unwrap())), "{notices:?}");
    }
}
