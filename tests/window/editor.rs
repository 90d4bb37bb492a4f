//! The editor, driven as any window would drive it.

use std::time::Duration;

use lifesynth::unstable::control::Editor;
use lifesynth::unstable::control::window::{Effect, Input, Keycap};
use lifesynth::unstable::protocol::{Snapshot, Status};
use lifesynth::unstable::view::WindowSettings;
use lifesynth::{Command, Piece, Sequencer};

const SIZE: (u32, u32) = (400, 300);

fn stopped(preset: &str) -> Snapshot {
    Snapshot { playing: false, ..Sequencer::new(&Piece::preset(preset).unwrap()).snapshot() }
}

#[test]
fn a_still_picture_is_sent_once_and_looked_at_less_often_until_a_key_is_pressed() {
    let (snapshot, status) = (stopped("plain"), Status::default());
    let mut editor = Editor::new(WindowSettings::default(), &snapshot, &status);
    let mut now = Duration::ZERO;
    for index in 0..70 {
        now = editor.next_frame_due();
        assert_eq!(editor.frame(&snapshot, &status, SIZE, now).changes.is_empty(), index > 0);
    }
    assert_eq!((editor.next_frame_due() - now).as_millis(), 100);

    let effects = editor.handle(Input::Key(Keycap::Char(' ').into()), &snapshot, now);
    assert_eq!(effects, [Effect::Ask(Command::StartOrStop.into())]);
    assert_eq!((editor.next_frame_due() - now).as_millis(), 16);

    editor.uncover();
    let frame = editor.frame(&snapshot, &status, SIZE, now);
    assert_eq!((frame.picture.size(), frame.changes), (SIZE, vec![frame.picture.bounds()]));
}

#[test]
fn the_window_is_told_of_a_new_title_and_of_the_stage() {
    let (settings, status) =
        (WindowSettings { stage: true, ..Default::default() }, Status::default());
    let mut editor = Editor::new(settings, &stopped("plain"), &status);
    assert_eq!(editor.title(), "plain - lifesynth");
    let frame = editor.frame(&stopped("plain"), &status, SIZE, Duration::ZERO);
    assert_eq!((frame.title, frame.full_screen, frame.shows_pointer), (None, Some(true), true));
    let frame = editor.frame(&stopped("waltz"), &status, SIZE, Duration::from_secs(3));
    let expected = (Some("waltz - lifesynth"), None, false);
    assert_eq!((frame.title, frame.full_screen, frame.shows_pointer), expected);
}
