//! Chords as lead sheets and textbooks write them.

use lifesynth::Pitch;
use lifesynth::unstable::music::{Chord, Dice, Harmony, Meter, Progression, Scale, Span, Tones};

use crate::support::*;

fn in_c_major(chord: &Chord) -> Harmony {
    Harmony::new(Pitch(48.0), &Scale::major(), chord, 0)
}

fn classes(notes: &str) -> Vec<u8> {
    let mut keys: Vec<u8> =
        notes.split(' ').map(|note| note.parse::<Pitch>().unwrap().key() % 12).collect();
    keys.sort_unstable();
    keys
}

/// The name of the chord on each of the first `beats`, in C major.
fn by_beat(text: &str, meter: &str, beats: u64) -> String {
    let (progression, meter): (Progression, Meter) =
        (text.parse().unwrap(), meter.parse().unwrap());
    assert_eq!(progression.to_string().parse().as_ref(), Ok(&progression), "{text}");
    let name = |beat| {
        let index = progression.index_at(beat * BEAT, meter, Span::BEAT);
        in_c_major(&progression.chord(index, Dice::new(0), |_| true)).chord_name()
    };
    (0..beats).map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn symbols_have_their_notes_and_bass() {
    // The bass, then the chord.
    for (symbols, bass, notes) in [
        ("C/E I63 I/E (C/E)", "E", "C E G"),
        ("Am7/G A-7/g vi42 Ami7/G", "G", "A C E G"),
        ("C/D", "D", "C E G"),
        ("G/H G/B V6/3", "B", "G B D"),
        ("V/V", "D", "D F# A"),
        ("V7/ii V7/V/V", "A", "A C# E G"),
        ("V65/V", "F#", "D F# A C"),
        ("V/bVII", "F", "F A C"),
        ("vii°7/V viio7/V", "F#", "F# A C Eb"),
        ("vii/V", "F#", "F# A C"),
        ("ii7/IV", "G", "G Bb D F"),
        ("bVII B♭ Ais", "Bb", "Bb D F"),
        ("bvi7", "Ab", "Ab B Eb Gb"),
        ("bm Hm h-moll", "B", "B D F#"),
        ("H7", "B", "B D# F# A"),
        ("Fism7", "F#", "F# A C# E"),
        ("Esus", "E", "E A B"),
        ("Es7 Eb7", "Eb", "Eb G Bb Db"),
        ("C6/9 C69 C6add9 C6(9) I6/9", "C", "C E G A D"),
        ("Cm6/9 C-69", "C", "C Eb G A D"),
        ("C6/9/E", "E", "C E G A D"),
        ("Dm11 Dmin11 D-11 ii11", "D", "D F A C E G"),
        ("C11 C9sus C9sus4 Csus9", "C", "C G Bb D F"),
        ("C13 C9(13) C¹³", "C", "C E G Bb D A"),
        ("Cm13", "C", "C Eb G Bb D F A"),
        ("C7b9 C7♭9 C7(b9) C7-9 C7/b9 C7addb9", "C", "C E G Bb Db"),
        ("C13b9", "C", "C E G Bb Db A"),
        ("C7#9 C7+9", "C", "C E G Bb D#"),
        ("C7(b9,#11) C7b9#11", "C", "C E G Bb Db F#"),
        ("C7alt Calt", "C", "C E Bb Db D# Ab"),
        ("C7#5 C+7 C7+ Caug7 C7+5 C7aug", "C", "C E G# Bb"),
        ("Cm7(b5) C-7b5 Cm7-5 CØ7 i7b5", "C", "C Eb Gb Bb"),
        ("CMaj7 CMAJ7 C△7 C△ C∆ C^7 CMA7 Cj7 C7M Cmaj⁷ C(maj7)", "C", "C E G B"),
        ("Cmaj7#11 C△#11", "C", "C E G B F#"),
        ("Cmaj13", "C", "C E G B D A"),
        ("Cm(maj7) Cm/maj7 C-△7 CmMaj7 Cminmaj7", "C", "C Eb G B"),
        ("Cº7 CDim7", "C", "C Eb Gb A"),
        ("C2 Cadd2 C(9) C(add9) CMadd9", "C", "C D E G"),
        ("Cm(add9) Cmadd2", "C", "C D Eb G"),
        ("C7sus2", "C", "C D G Bb"),
        ("C7(no3) C7omit3", "C", "C G Bb"),
    ] {
        for symbol in symbols.split(' ') {
            let harmony = in_c_major(&symbol.parse().unwrap());
            let has =
                |tones| (0..12).filter(|key| harmony.has(tones, Pitch((*key).into()))).collect();
            let found: (Vec<u8>, Vec<u8>) = (has(Tones::Bass), has(Tones::Chord));
            assert_eq!(found, (classes(bass), classes(notes)), "{symbol}");
        }
    }
}

#[test]
fn a_symbol_that_is_not_understood_is_refused_and_no_other_chord_is_suggested() {
    for text in ["VIII", "Cmaj8", "Cm77x", "C7b", "C/", "C/X", "C/V", "C7(b9", "Cadd", "Cmm", "X"] {
        let error = text.parse::<Progression>().unwrap_err().to_string();
        assert!(error.starts_with("unknown chord") && !error.contains("did you mean"), "{error}");
    }
    assert!("wandr".parse::<Progression>().unwrap_err().to_string().ends_with("`wander`?"));
    for text in ["", "|", "% C", "| C | %% |", &format!("| {} |", "C ".repeat(17))] {
        assert!(text.parse::<Progression>().is_err(), "{text}");
    }
}

#[test]
fn a_list_may_be_divided_in_any_usual_way() {
    for (text, names) in [
        ("I-vi-IV-V", "C Am F G"),
        ("I - vi, IV–V", "C Am F G"),
        ("C- C-7 C7- bVII-", "Cm Cm7 C7 Bbm"),
        ("C7-b9 C7-9 %", "C7 B9 C7-9 C7-9"),
        ("C7 (b9, #11) (G7) N.C. ii11", "C7(b9,#11) G7 N.C. Dm11"),
        ("B H7 Em Bb", "Bb B7 Em Bb"),
        ("B B7 Em Bb", "B B7 Em Bb"),
    ] {
        assert_eq!(by_beat(text, "4/4", 4), names, "{text}");
    }
}

#[test]
fn bar_lines_mean_bars() {
    for (text, meter, names) in [
        ("| C | F G | Am |", "4/4", "C C C C F F G G Am Am Am Am C"),
        ("C|F G Am", "4/4", "C C C C F F G Am C"),
        ("| C / / G |\n| % ||", "4/4", "C C C G C C C G C"),
        ("| C G | F |", "3/4", "C C G F F F C"),
        ("| C | F G | %% | Am |", "2/4", "C C F G C C F G Am Am C"),
        ("Am |: C | F :|: G :| Em", "1/4", "Am C F C F G G Em Am"),
        ("| C Dm Em F | G |", "2/4", "C Em G G C"),
        ("| C G |", "7/8", "C C G G C"),
    ] {
        assert_eq!(by_beat(text, meter, names.split(' ').count() as u64), names, "{text}");
    }
}

#[test]
fn a_root_track_plays_the_slash_bass_within_the_bar_and_rests_without_a_chord() {
    let chords = "freeze=true; chords=| C/E | F G/B | N.C. |; chord-length=2 bars";
    let notes = |follows: &str| {
        let changes = format!("{chords}; track.1.rate=1/2; track.1.follows={follows}");
        let notes = play(&drawn(&["O"], &changes), 4 * BAR);
        notes.iter().map(|note| (2 * note.start / BAR, note.pitch as u8)).collect::<Vec<_>>()
    };
    assert_eq!(notes("root"), [(0, 52), (1, 52), (2, 53), (3, 59), (6, 52), (7, 52)]);
    assert_eq!(notes("chord"), [(0, 48), (1, 48), (2, 48), (3, 50), (6, 48), (7, 48)]);
    assert_eq!(notes("scale").len(), 8);
}
