//! What a newcomer types first.

use crate::support::Desk;

#[test]
fn a_near_miss_is_told_what_would_work() {
    let desk = Desk::new();
    desk.write("mine.toml", "bpm = 90");
    desk.write("set.take", "{\"lifesynth-take\":1}\n");
    desk.output("render plain --bars 1 -o plain.mid");
    for (call, wanted) in [
        ("rendr garden", "unknown command `rendr`; did you mean `render`?"),
        ("rendr garden -o a.wav", "did you mean `render`?"),
        ("monitr", "did you mean `monitor`?"),
        ("devices", "`lifesynth list devices`"),
        ("list", "presets|patterns"),
        ("mine", "did you mean `mine.toml`?"),
        ("set.take", "set.take is a take, not a preset"),
        ("plain.mid", "plain.mid is a rendered file, not a preset"),
        ("--tempo 90", "did you mean --bpm?"),
        ("render --length 1h -o a.wav", "did you mean --duration?"),
        ("garden --density 0.7", "write --set density=VALUE"),
        ("garden -o a.wav", "`lifesynth render`"),
        ("--set density 0.7", "write KEY=VALUE"),
        ("plain --bmp 90", "--bpm"),
    ] {
        let output = desk.run(call);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(wanted), "{call}: {said}");
    }
}

#[test]
fn a_piece_with_cells_and_a_mistake_is_not_taken_for_a_pattern() {
    let desk = Desk::new();
    desk.write("saved.toml", "bpm = fast\npattern = '''\nx = 3, y = 1\n3o!\n'''\n");
    assert!(String::from_utf8_lossy(&desk.run("saved.toml").stderr).contains("saved.toml: line 1"));
}

#[test]
fn a_random_seed_is_new_each_time_and_is_printed() {
    let desk = Desk::new();
    desk.write("mine.toml", "seed = 5");
    let seed = |options: &str| {
        let output = desk.run(&format!("show mine.toml {options}"));
        let seed =
            lifesynth::Piece::from_toml(&String::from_utf8_lossy(&output.stdout)).unwrap().seed();
        assert_eq!(String::from_utf8_lossy(&output.stderr), format!("mine, seed {seed}\n"));
        seed
    };
    let seeds = ["--seed random", "--seed Random", "--set seed=random"].map(seed);
    assert!(seeds[0] != seeds[1] || seeds[1] != seeds[2], "{seeds:?}");
}
