//! The program on a machine with no sound card, sound server or display.

use crate::program::{Process, lifesynth, studio, wait_for};

/// Hides whatever hardware the machine has.
fn bare(arguments: &str) -> Process {
    let mut command = lifesynth(arguments);
    command.env("ALSA_CONFIG_PATH", "/dev/null").env("JACK_DEFAULT_SERVER", "none");
    for variable in ["XDG_RUNTIME_DIR", "PULSE_RUNTIME_PATH"] {
        command.env(variable, "/nonexistent");
    }
    Process::start(command.env("PULSE_SERVER", "unix:/nonexistent"))
}

#[test]
fn with_no_hardware_it_renders_a_minute_and_says_so_without_library_noise() {
    let mut program = bare("plain");
    let said = program.exits_with(0);
    assert!(said.contains("no audio device and no display"), "{said}");
    assert!(
        said.lines().count() <= 3 && !said.contains("ALSA") && !said.contains("Jack"),
        "{said}"
    );
    let [file] = &program.files()[..] else { panic!("{:?}", program.files()) };
    let sound = hound::WavReader::open(file).unwrap();
    assert!((60..62).contains(&(sound.duration() / sound.spec().sample_rate)));
}

#[test]
fn a_device_or_port_that_is_named_and_absent_is_an_error() {
    for (options, wanted) in [
        ("--audio alsa:nowhere", "no audio output matches `alsa:nowhere`"),
        ("--audio pulse", "no audio output matches `pulseaudio`"),
        ("--audio alsaa --wait", "unknown audio host `alsaa`; did you mean `alsa`?"),
        ("--midi-out nowhere", "no MIDI output matches `nowhere`"),
        ("--clock-out nowhere", "no MIDI output matches `nowhere`"),
        ("--clock-in nowhere", "no MIDI input matches `nowhere`"),
        ("--midi-out jack:nowhere", "JACK"),
        ("--studio nowhere.toml", "cannot read nowhere.toml"),
    ] {
        let mut program = bare(options);
        let said = program.exits_with(1);
        assert!(said.contains(wanted) && !said.contains("ALSA lib"), "{options}: {said}");
        assert_eq!(program.files().len(), 0);
    }
}

#[test]
fn a_wrong_option_is_a_wrong_call() {
    for (options, wanted) in [
        ("--buffer 3", "--buffer: `3` is not a whole number from 16"),
        ("--ui-scale nan", "--ui-scale"),
        ("test-note", "names no destination"),
        ("--midi-out jack:", "is not a MIDI port"),
        ("--audio alsa --no-audio", "cannot be used with"),
    ] {
        let said = bare(options).exits_with(2);
        assert!(said.contains(wanted), "{options}: {said}");
    }
}

#[test]
fn under_wait_it_plays_on_and_each_signal_is_a_clean_exit() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let mut program = bare("--wait --midi-out nowhere");
        program.wait_to_say("no MIDI output `nowhere`; playing on until it appears");
        let said = program.quit(signal);
        assert_eq!(said.matches("no audio device").count(), 1, "{said}");
        assert_eq!(program.files().len(), 0);
    }
}

#[test]
fn a_port_of_the_studio_file_is_waited_for_and_a_piece_with_a_length_ends() {
    let (_file, studio) = studio("[[destination]]\nname = 'bass'\nport = 'moog'");
    let mut program = bare(&format!("--no-window --bars 1 --bpm 600 {studio}"));
    assert!(program.exits_with(0).contains("no MIDI output `moog`"));
    assert_eq!(program.files().len(), 0);
}

#[test]
fn a_render_under_nohup_outlives_its_terminal_and_any_other_ends_cleanly() {
    for (prefix, code, left) in [("nohup", 0, 1), ("env", 1, 0)] {
        let call = "render sleep --duration 3m --sample-rate 22050 -o night.wav";
        let mut render =
            Process::run(&format!("{prefix} {} {call}", env!("CARGO_BIN_EXE_lifesynth")));
        wait_for("a draft", || !render.files().is_empty());
        render.signal(libc::SIGHUP);
        render.exits_with(code);
        assert_eq!(render.files().len(), left);
    }
}

#[test]
fn the_studios_clock_is_waited_for_unless_it_is_turned_off() {
    let (_file, studio) = studio("clock.in = 'daw'");
    let options = format!("--no-audio --bars 1 --bpm 600 {studio}");
    bare(&options).wait_to_say("no clock input `daw`; waiting until it appears");
    assert!(!bare(&format!("{options} --no-clock-in")).exits_with(0).contains("clock"));
}
