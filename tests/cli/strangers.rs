//! What a file from a stranger cannot do.

use std::os::unix::fs::symlink;

use lifesynth::Piece;

use crate::support::Desk;

/// Clears the screen, starts a command in eight bits, and reverses the text that follows.
const COMMANDS: [char; 3] = ['\u{1b}', '\u{9b}', '\u{202e}'];

fn all_that_it_prints(desk: &Desk, arguments: &str) -> String {
    let output = desk.run(arguments);
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

#[test]
fn a_preset_has_no_key_for_a_file_to_write_a_device_or_an_address() {
    for line in
        ["osc.in = 9000", "osc.out = 9000", "wall.address = 'a'", "midi.out = 'a'", "record = 'a'"]
    {
        let error = Piece::from_toml(line).unwrap_err().to_string();
        assert!(error.contains("unknown key"), "{error}");
    }
    let desk = Desk::new();
    desk.write("in/odd.toml", "[[track]]\nname = '../../up'\nvoice = 'sine'");
    desk.output("render in/odd.toml --duration 0.1 --fade-out 0.1 --stems -o in/mix.wav");
    assert_eq!(desk.files(), ["in"]);
}

#[test]
fn a_preset_waits_for_no_pipe_and_shows_no_other_file() {
    let desk = Desk::new();
    desk.write("diary", "#Life 1.06\nsecret 1\n");
    desk.write("numbers", "12 34\n");
    desk.write("shared.rle", "3o!");
    desk.write("in/notes.txt", "#Life 1.06\nsecret 1\n");
    desk.write("in/blinker.txt", "3o!");
    for link in ["in/link.scl", "in/link.rle"] {
        symlink("../diary", desk.path(link)).unwrap();
    }
    let mut mkfifo = std::process::Command::new("mkfifo");
    assert!(mkfifo.arg(desk.path("in/pipe.rle")).status().unwrap().success());
    for (line, answer) in [
        ("pattern = '../shared.rle'", "a preset with"),
        ("pattern = 'blinker.txt'", "a preset with"),
        ("pattern = '-'", "only the command line"),
        ("pattern = 'pipe.rle'", "not a file"),
        ("pattern = '/dev/zero'", "not a file"),
        (r"pattern = '\\host.invalid\share\a.rle'", "network path"),
        (r"pattern = '\\host.invalid\c$\a!'", "network path"),
        ("scale = '//host.invalid/share/a.scl'", "network path"),
        ("pattern = '../diary'", "outside the preset's folder"),
        ("pattern = '../numbers'", "outside the preset's folder"),
        ("pattern = 'link.rle'", "outside the preset's folder"),
        ("scale = 'link.scl'", "outside the preset's folder"),
        ("pattern = 'notes.txt'", "`lifesynth check` on it"),
    ] {
        desk.write("in/odd.toml", line);
        let printed = all_that_it_prints(&desk, "check in/odd.toml");
        assert!(printed.contains(answer) && !printed.contains("secret"), "{line}: {printed}");
    }
}

#[test]
fn a_file_that_a_preset_names_many_times_is_read_once() {
    let desk = Desk::new();
    desk.write("cut.rle", "x = 3, y = 9\n3o");
    desk.write("many.toml", "place = [{ pattern = 'cut.rle' }, { pattern = './cut.rle' }]");
    assert_eq!(all_that_it_prints(&desk, "check many.toml").matches("cut short").count(), 1);
}

#[test]
fn control_characters_in_any_key_or_value_do_not_reach_the_terminal() {
    let desk = Desk::new();
    let odd = r#""a\u001b[2J\u009b\u202e""#;
    let keys = Piece::reference().into_iter().map(|described| described.name);
    for key in keys.chain([odd.to_owned()]) {
        let line = match key.split_once(".N.") {
            Some((list, key)) => format!("[[{list}]]\n{key} = {odd}"),
            None => format!("{key} = {odd}"),
        };
        desk.write("config/presets/odd.toml", &line);
        let mut printed = all_that_it_prints(&desk, "render odd --bars 1 -o a.mid");
        if printed.contains("wrote") {
            for arguments in ["list presets", "list presets --json", "show odd", "show odd --all"] {
                printed += &desk.output(arguments).replace(COMMANDS[2], "");
            }
        }
        assert!(!printed.contains(COMMANDS), "{line}: {printed:?}");
    }
}

#[test]
fn control_characters_in_the_name_of_a_file_do_not_reach_the_terminal() {
    let desk = Desk::new();
    let odd = String::from_iter(COMMANDS);
    desk.write(&format!("{odd}.toml"), "bpm = 90");
    desk.write(&format!("{odd}-bad.toml"), "bpm = 0");
    desk.write(&format!("{odd}.rle"), "x = 3, y = 9\n3o");
    desk.write(&format!("{odd}-bad.rle"), "x = 3, y = 1, rule = B3/S23:T2,2\n3o!");
    desk.write(&format!("{odd}.take"), "");
    desk.write(&format!("config/presets/{odd}.toml"), "bpm = 0");
    for arguments in [
        "check NAME.toml NAME-bad.toml NAME.rle NAME.take NAME.scl",
        "render NAME.toml --bars 1 --pattern NAME.rle -o NAME.mid",
        "render NAME.rle -o a.mid",
        "render NAME -o a.mid",
        "render -o NAME.mp3",
        "evolve NAME-bad.rle -g 1",
        "evolve glider -g 1 -o NAME/a.rle",
        "identify NAME",
        "list presets",
    ] {
        let printed = all_that_it_prints(&desk, &arguments.replace("NAME", &odd));
        assert!(
            printed.contains('\u{fffd}') && !printed.contains(COMMANDS),
            "{arguments}: {printed:?}"
        );
    }
}
