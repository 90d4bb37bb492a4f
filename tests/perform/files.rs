//! Saving, live editing, recovery and recording, in the real program.

use std::fs;
use std::net::UdpSocket;
use std::time::Duration;

use lifesynth::unstable::control::perform::osc::decode;
use lifesynth::unstable::files::take::Take;
use lifesynth::{EventKind, Piece};
use rosc::OscType::{Float, Int};

use crate::program::wait_for;
use crate::stage::*;

#[test]
fn a_preset_is_edited_broken_mended_and_saved_while_it_plays() {
    let mut stage = Stage::start(room(), "", "mine.toml --bpm 500");
    stage.send("/cell", &[Int(1), Int(1), Int(1)]);
    stage.send("/store-scene", &[Int(3)]);
    stage.edit("pick = 'all'", "pick = 'all'\nvoice = 'bel'");
    stage.program.wait_to_say("line 11: track.1.voice: unknown voice `bel`; did you mean `bell`?");
    stage.wait_for_bars(2);
    stage.send("/save", &[]);
    stage.program.wait_to_say("saved config/presets/mine-");
    assert!(fs::read_to_string(stage.path("mine.toml")).unwrap().contains("'bel'"));
    stage.program.quit(libc::SIGINT);

    stage.edit("voice = 'bel'", "voice = 'sine'");
    fs::remove_file(stage.path("set.take")).unwrap();
    let mut stage = Stage::start(stage.folder, "", "mine.toml --bpm 500");
    stage.send("/cell", &[Int(1), Int(1), Int(1)]);
    stage.send("/store-scene", &[Int(3)]);
    stage.edit("600", "200");
    stage.edit("sine", "bell");
    stage.wait_for_event(
        "the edit",
        |it| matches!(it, EventKind::NoteOn(note) if note.voice.to_string() == "bell"),
    );
    stage.send("/save", &[]);
    stage.program.wait_to_say("saved mine.toml");
    stage.wait_for_bars(5);
    let said = stage.program.quit(libc::SIGINT);
    assert!(!said.split_once("saved mine.toml").unwrap().1.contains("reloaded"), "{said}");
    assert!(!said.contains("unsaved"), "{said}");

    let (saved, text) =
        (stage.preset("mine.toml"), fs::read_to_string(stage.path("mine.toml")).unwrap());
    assert!(
        text.starts_with("# My piece.\nbpm = 500 # as fast as it goes")
            && text.contains("number = 3"),
        "{text}"
    );
    assert_eq!(lifesynth::Sequencer::new(&saved).snapshot().board.population(), 9);
}

#[test]
fn a_built_in_preset_is_saved_under_a_new_name_and_browsing_keeps_the_seed() {
    let folder = room();
    fs::create_dir_all(folder.path().join("config/presets")).unwrap();
    fs::write(folder.path().join("config/presets/plain-7.toml"), "broken").unwrap();
    let mut stage = Stage::start(folder, "", "plain --seed 7 --bpm 600");
    stage.send("/set/density", &[Float(0.7)]);
    stage.send("/save", &[]);
    assert_eq!(value(&stage.preset("config/presets/plain-7-2.toml"), "density"), "0.7");
    assert_eq!(fs::read(stage.path("config/presets/plain-7.toml")).unwrap(), b"broken");

    stage.wait_for_bars(6);
    stage.send("/save-bars", &[]);
    stage.program.wait_to_say("kept config/presets/plain-7-kept-1.mid");
    let kept = keys_in(&stage.path("config/presets/plain-7-kept-1.mid"));
    let mut resumed = stage.preset("config/presets/plain-7-kept-1.toml");
    resumed.set("length", "64").unwrap();
    lifesynth::render(&resumed, stage.path("resumed.mid"), &Default::default()).unwrap();
    assert!(!kept.is_empty() && keys_in(&stage.path("resumed.mid")).starts_with(&kept));

    stage.send("/previous-preset", &[]);
    stage.program.wait_to_say("plain-7.toml: line 1");
    stage.program.wait_to_say(&format!("{}, seed 7", Piece::preset_names().last().unwrap()));
}

#[test]
fn a_crash_leaves_the_take_and_the_unsaved_changes() {
    let stage = Stage::start(room(), "", "mine.toml --seed 5");
    stage.send("/set/space", &[Float(0.9)]);
    stage.wait_for_bars(3);
    let is_marker = |file: fs::DirEntry| {
        file.file_name().to_string_lossy().starts_with(".playing")
            && file.metadata().unwrap().len() > 0
    };
    let files = || stage.path("config/recovered").read_dir().into_iter().flatten().flatten();
    wait_for("the marker", || files().any(is_marker));
    let so_far = Take::open(&stage.path("set.take")).unwrap().notes;
    stage.program.signal(libc::SIGKILL);
    let Stage { folder, program, .. } = stage;
    drop(program);
    let first_take = fs::read(folder.path().join("set.take")).unwrap();

    let mut stage = Stage::start(folder, "", "mine.toml --seed 5");
    stage.program.wait_to_say("the last run left unsaved changes in config/recovered/mine-5.toml");
    assert_eq!(value(&stage.preset("config/recovered/mine-5.toml"), "space"), "0.9");
    stage.send("/set/space", &[Float(0.1)]);
    stage.preset("config/recovered/mine-5-2.toml");
    let said = stage.program.quit(libc::SIGTERM);
    assert!(
        said.contains("recording to set-2.take") && said.contains("unsaved changes are kept"),
        "{said}"
    );
    assert_eq!(fs::read(stage.path("set.take")).unwrap(), first_take);
    assert!(so_far >= 4 && Take::open(&stage.path("set.take")).unwrap().notes >= so_far);
}

#[test]
fn a_file_that_cannot_grow_ends_the_take_and_not_the_music() {
    let visuals = UdpSocket::bind("127.0.0.1:0").unwrap();
    visuals.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let options = format!("mine.toml --osc-out {}", visuals.local_addr().unwrap().port());
    let mut stage = Stage::start(room(), "ulimit -f 6;", &options);
    stage.program.wait_to_say("the take ends here, and the music goes on");
    stage.send_bytes(b"not OSC");
    stage.send_bytes(b"/set\0\0\0\0,f\0\0");
    stage.send("/cell", &[Int(2), Int(1), Int(1)]);
    let mut packet = [0; 256];
    let mut messages = std::iter::repeat_with(|| {
        let length = visuals.recv(&mut packet).unwrap();
        decode(&packet[..length]).unwrap().remove(0)
    });
    assert_eq!(messages.find(|it| it.addr == "/lifesynth/beat").unwrap().args, [Int(1), Int(1)]);
    let drawn =
        messages.take(5000).find(|it| it.args.ends_with(&[Int(2), Int(1)]) && it.args.len() == 5);
    assert_eq!(drawn.unwrap().args[..2], [Int(1), Float(48.0)]);
    assert!(stage.program.quit(libc::SIGINT).contains("malformed OSC packets dropped: 2"));
    assert!(Take::open(&stage.path("set.take")).unwrap().notes > 0);
}

#[test]
fn wrong_options_are_refused_before_a_take_is_made() {
    let (folder, taken) = (room(), UdpSocket::bind("127.0.0.1:0").unwrap());
    for (option, status, reason) in [
        ("--learn densty".to_owned(), 2, "did you mean `density`"),
        ("--osc 70000".to_owned(), 2, "is not a port"),
        (format!("--osc {}", taken.local_addr().unwrap().port()), 1, "for OSC"),
        ("--midi-in no-such-port".to_owned(), 1, "no MIDI input matches"),
    ] {
        let arguments = format!("--no-audio --no-window --record set.take {option}");
        let said = run_in(folder.path(), "", &arguments).exits_with(status);
        assert!(said.contains(reason) && !folder.path().join("set.take").exists(), "{said}");
    }
}

#[test]
fn an_endless_piece_that_is_ended_can_be_started_again() {
    let mut stage = Stage::start(room(), "", "mine.toml");
    stage.send("/end", &[]);
    stage.wait_for_event("the end", |kind| *kind == EventKind::End);
    // Longer than a piece with a length takes to quit.
    std::thread::sleep(Duration::from_millis(500));
    stage.send("/start", &[]);
    stage.wait_for_bars(2);
    stage.program.quit(libc::SIGINT);
}

#[test]
fn what_cannot_be_heard_is_told() {
    let mut stage = Stage::start(room(), "", "mine.toml --seed 5");
    stage.send("/store-scene/2", &[]);
    stage.send("/undo", &[]);
    stage.program.wait_to_say("undo took back a stored scene");
    stage.send("/set/seed", &[Int(77)]);
    stage.program.wait_to_say("mine, seed 77");
    stage.send("/preset/plain", &[]);
    stage.program.wait_to_say("unsaved changes are kept in config/recovered/mine-");
}
