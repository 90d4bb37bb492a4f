//! Numbers and drums as people type them.

use lifesynth::Piece;

/// The value as it is saved, or the error.
fn read(key: &str, typed: &str) -> String {
    let mut piece = Piece::preset("plain").unwrap();
    match piece.set(key, typed) {
        Ok(()) => piece.get(piece.key(key).unwrap()).to_string(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_decimal_comma_is_read() {
    for (key, typed, meant) in [
        ("bpm", "92,5", "92.5"),
        ("master.level", "-3,25 dB", "-3.25"),
        ("density", "0,125", "0.125"),
        ("length", "1,5 min", "90s"),
        ("length", "2:30,5", "150.5s"),
        ("scale", "0 2 3,5 7 9", "0 2 3.5 7 9"),
        ("scale", "0, 2, 3,5, 7", "0 2 3.5 7"),
        ("scale", "1,5;3,5;7", "1.5 3.5 7"),
        ("scale", "scala 9/8 701,955 2/1", "scala 9/8 701.955 2/1"),
        ("keymap", "0 0 127 60 69 432,5 0", "0 0 127 60 69 432.5 0"),
    ] {
        assert_eq!(read(key, typed), meant);
    }
}

#[test]
fn other_commas_keep_their_meaning() {
    for (key, typed, meant) in [
        ("scale", "0,2,3,5,7", "0 2 3 5 7"),
        ("scale", "0,2,3.5, 7,9", "0 2 3.5 7 9"),
        ("scale", "0, 2, 4", "0 2 4"),
        ("scale", "5,7", "5 7"),
        ("scale", "scala 9/8,3/2 2/1", "scala 9/8 3/2 2/1"),
        ("about", "1,000 gliders", "1,000 gliders"),
    ] {
        assert_eq!(read(key, typed), meant);
    }
}

#[test]
fn a_comma_that_could_mean_two_things_is_named_as_the_cause() {
    let cases = [("bpm", "1,000"), ("length", "1,500"), ("scale", "0 1.5 3,5"), ("scale", "0,2 4")];
    for (key, typed) in cases {
        assert!(read(key, typed).contains("may mark decimals"), "{}", read(key, typed));
    }
    let error = Piece::from_toml("bpm = 92,5").unwrap_err().to_string();
    assert!(error.contains("decimal point"), "{error}");
}

#[test]
fn every_general_midi_drum_has_a_name_that_reads_back() {
    for key in 35..=81 {
        let name = read("track.1.kit", &key.to_string());
        assert!(name.starts_with(char::is_alphabetic), "{key}");
        let kit: lifesynth::unstable::music::Kit = name.parse().unwrap();
        assert_eq!(kit.keys(), [key], "{name}");
    }
    for (typed, keys) in [
        ("cabasa claves side-stick china", "69 75 37 52"),
        ("Side Stick, Closed Hi Hat, ride bell, Hi Wood Block", "37 42 53 76"),
        ("maracas bongos timbales splash vibraslap", "70 60 65 55 58"),
        ("crash 2 crash-2", "49 2 57"),
    ] {
        assert_eq!(read("track.1.kit", typed), read("track.1.kit", keys));
        assert!(!read("track.1.kit", typed).contains("unknown"));
    }
}
