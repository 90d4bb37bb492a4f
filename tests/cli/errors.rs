//! Bad input: a message that names the cause, the right status, and no file.

use crate::support::Desk;

#[test]
fn a_mistake_is_named_and_leaves_the_earlier_file_alone() {
    let desk = Desk::new();
    desk.write("out.wav", "earlier");
    desk.write("typo.toml", "version = 1\n\n[[track]]\nvoise = \"pad\"\n");
    desk.write("needs.toml", "scale = \"broken.scl\"\n");
    desk.write("broken.scl", "!\nbroken\n1\nfifth\n");
    desk.write("broken.rle", "x = 3, y = 3\nbo$2b?o!\n");
    desk.write("glider.rle", "bo$2bo$3o!\n");
    desk.write("empty.toml", "");
    desk.write("huge.toml", "#".repeat(1 << 20) + "\n");
    let before = desk.files();
    for (arguments, status, cause) in [
        ("gardn", 2, "did you mean `garden`?"),
        ("absent.toml", 1, "cannot read absent.toml"),
        ("typo.toml", 1, "typo.toml: line 4: unknown key `voise`; did you mean `voice`?"),
        ("needs.toml", 1, "needs.toml: line 1: scale: broken.scl: line 4: `fifth` is not a pitch"),
        ("empty.toml", 1, "empty.toml: this file has no settings"),
        ("huge.toml", 1, "larger than the limit of 1 MB"),
        ("glider.rle", 2, "play it with --pattern glider.rle"),
        ("--pattern broken.rle", 1, "broken.rle: line 2, column 6"),
        ("--pattern glidr", 2, "did you mean `glider`?"),
        ("--pattern pulsar --size 8x8", 2, "it is 13x13 and the board is 8x8"),
        ("--bpm 0", 2, "--bpm: `0` is not a number from 1 to 600 BPM"),
        ("--bpm nan", 2, "`nan` is not a number"),
        ("--bpm -5", 2, "`-5` is not a number"),
        ("--size 300x3", 2, "256x256"),
        ("--rule B9/S23", 2, "--rule:"),
        ("--root H2", 2, "`H2` is not a note"),
        ("--voice kazoo", 2, "choose from sine, analog"),
        ("--set density", 2, "write KEY=VALUE"),
        ("--set track.tunes.level=0", 2, "did you mean `tune`?"),
        ("--set tune.level=0", 2, "did you mean `track.tune.level`?"),
        ("--set track.1.rows=9-40", 2, "off the board"),
        ("--bars 0", 2, "is not a length"),
        ("--duration forever", 2, "is not a length"),
        ("--bars 8 --from-bar 9", 2, "no bar 9"),
        ("--sample-rate 8000", 2, "22050"),
        ("--duration 8h", 1, "FLAC"),
    ] {
        let output = desk.run(&format!("render {arguments} -o out.wav"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains(cause), "{arguments}: {message}");
        assert_eq!(
            (output.status.code(), output.stdout.len()),
            (Some(status), 0),
            "{arguments}: {message}"
        );
    }
    assert_eq!(desk.run("render -o out.mp3").status.code(), Some(2));
    assert_eq!(desk.run("render -o absent/out.mid").status.code(), Some(1));
    assert_eq!(desk.run("render --bpm 2 -o slow.mid").status.code(), Some(1));
    assert_eq!(
        (desk.files(), std::fs::read(desk.path("out.wav")).unwrap()),
        (before, b"earlier".into())
    );
}

#[test]
fn a_song_shown_with_every_key_keeps_its_scenes() {
    let desk = Desk::new();
    desk.write("song.toml", "song = '1:1 2:1'\n[[scene]]\n[[scene]]\nroot = 'G3'");
    desk.write("all.toml", desk.output("show song.toml --all"));
    assert_eq!(desk.notes("all.toml --bars 4"), desk.notes("song.toml --bars 4"));
}

#[test]
fn check_reads_every_kind_of_file_and_goes_on_after_a_bad_one() {
    let desk = Desk::new();
    desk.write("piece.toml", desk.output("show waltz"));
    desk.write("room.toml", "[[destination]]\nname = 'bass'\nport = 'Minilogue'\n");
    desk.write("fifths.scl", "fifths\n2\n3/2\n2/1\n");
    desk.write("glider.cells", ".O\n..O\nOOO\n");
    desk.write("bad.toml", "bpm = 0");
    let output = desk.run("check piece.toml bad.toml room.toml fifths.scl glider.cells");
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "piece.toml: a preset with 4 tracks on a board of 32x21\nroom.toml: a studio with 1 destination and 0 mappings\n\
         fifths.scl: a scale of 2 notes\nglider.cells: a pattern of 5 cells, 3x3, under B3/S23\n"
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains("bad.toml: line 1: bpm"));
    assert_eq!(output.status.code(), Some(1));
}
