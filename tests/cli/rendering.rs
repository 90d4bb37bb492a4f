//! `render` and the options that it shares with `play`.

use std::io::Write;
use std::process::Stdio;

use crate::support::Desk;

const BAR: u32 = 3840;

#[test]
fn options_are_shorthand_for_keys() {
    let desk = Desk::new();
    let block = desk.notes("plain --pattern block --size 4x4 --root D4 --scale minor --bars 1");
    assert_eq!(block, [(960, 1, 64), (960, 1, 65), (1920, 1, 64), (1920, 1, 65)]);
    assert_eq!(block, desk.notes("plain --set pattern=block --set size=4x4 --set root=D4 --set scale=minor --set length=1"));
}

#[test]
fn the_seed_comes_from_the_option_then_the_file_and_is_otherwise_fixed() {
    let desk = Desk::new();
    desk.write("seven.toml", desk.output("show plain --seed 7"));
    assert_eq!(desk.notes("plain"), desk.notes("plain"));
    assert_ne!(desk.notes("plain"), desk.notes("seven.toml"));
    assert_eq!(desk.notes("seven.toml"), desk.notes("plain --seed 7"));
    assert_eq!(
        desk.notes("seven.toml --seed 18446744073709551615"),
        desk.notes("plain --seed 18446744073709551615")
    );
}

#[test]
fn a_render_has_32_bars_unless_it_is_given_a_length() {
    let desk = Desk::new();
    let last_bar = |arguments: &str| desk.notes(arguments).last().unwrap().0 / BAR + 1;
    assert_eq!(
        ["garden", "garden --bars 5", "garden --bpm 120 --duration 1m"].map(last_bar),
        [32, 5, 30]
    );
}

#[test]
fn from_bar_gives_that_part_of_the_whole() {
    let desk = Desk::new();
    for preset in ["garden", "clock"] {
        let whole = desk.notes(&format!("{preset} --bars 80"));
        let part = whole
            .iter()
            .filter_map(|(tick, channel, key)| Some((tick.checked_sub(56 * BAR)?, *channel, *key)));
        assert_eq!(
            desk.notes(&format!("{preset} --bars 80 --from-bar 57")),
            part.collect::<Vec<_>>()
        );
    }
}

#[test]
fn the_clock_renders_from_the_time_given() {
    let desk = Desk::new();
    assert_eq!(desk.notes("clock"), desk.notes("clock --time 12:00"));
    assert_ne!(desk.notes("clock"), desk.notes("clock --time 21:47"));
}

#[test]
fn a_pattern_from_standard_input_grows_the_board_and_says_so() {
    let desk = Desk::new();
    let mut command = desk.command();
    command
        .args(["show", "plain", "--pattern", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"x = 20, y = 1, rule = B36/S23\n20o!").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "the pattern is 20x1, so the board grows to 24x16\n"
    );
    let shown = String::from_utf8_lossy(&output.stdout);
    assert!(shown.contains("size = \"24x16\"") && shown.contains("rule = \"B36/S23\""), "{shown}");
}

#[test]
fn audio_lasts_as_long_as_the_piece_when_the_tempo_moves() {
    let desk = Desk::new();
    desk.write("sway.toml", "[[modulate]]\ntarget = 'bpm'\namount = 0.1\nperiod = '3 bars'");
    desk.output("render sway.toml --duration 10s --fade-out 1s -o sway.wav");
    let frames = hound::WavReader::open(desk.path("sway.wav")).unwrap().duration();
    assert!(frames.abs_diff(480_000) < 50, "{frames}");
}

#[test]
fn a_song_counts_real_bars_and_takes_the_options() {
    let desk = Desk::new();
    let track = "[[track]]\nrate = '1 bar'\npick = 'lowest'\nfollows = 'root'\nreach = 8";
    desk.write("song.toml", format!("song = '1:3 2:3'\n{track}\nrows = 1\n[[scene]]\nfill = 1\nfreeze = true\n[[scene]]\nmeter = '2/4'\nfill = 1\nfreeze = true"));
    let starts = [0, 2, 4, 6, 7, 8].map(|half_bars| (half_bars * BAR / 2, 1, 50));
    assert_eq!(desk.notes("song.toml --bars 6 --root D3"), starts);
    assert_eq!(desk.notes("song.toml --bars 6 --from-bar 5"), [(0, 1, 48), (BAR / 2, 1, 48)]);
}

#[test]
fn a_users_preset_with_a_built_in_name_is_pointed_out() {
    let desk = Desk::new();
    desk.write("config/presets/Waltz.toml", "bpm = 33");
    let output = desk.run("show waltz");
    assert!(!String::from_utf8_lossy(&output.stdout).contains("bpm = 33"));
    assert!(String::from_utf8_lossy(&output.stderr).trim_end().ends_with("Waltz.toml"));
}
