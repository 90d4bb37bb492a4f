//! The page of the set list.

use std::sync::Arc;

use lifesynth::unstable::control::window::{Effect, Keycap};
use lifesynth::unstable::protocol::{Request, SetRequest, SetStatus};
use lifesynth::unstable::setlist::{SetEdit, SetList};
use lifesynth::unstable::view::{HitTarget, Topic, WindowAction};

use crate::layout::assert_legible;
use crate::player::Player;

const REPLAY: &str = "lifesynth play garden --seed 5 --bars 104";

fn on_the_radio() -> Player {
    let mut player = Player::empty(&[]);
    player.status.set = Some(Arc::new(SetStatus {
        list: SetList::built_in("radio").unwrap().into(),
        playing: Some(0),
        next: Some(3),
        faults: vec![None, Some("it has no preset".into())],
        replay: Some(REPLAY.into()),
        can_undo: true,
    }));
    player.wait(1);
    player.type_text("L");
    player
}

#[test]
fn it_shows_the_list_and_what_comes_next_at_any_size() {
    let mut player = on_the_radio();
    assert!(
        ["next gliders", "! broken", "104 bars · blend 8 bars", REPLAY]
            .iter()
            .all(|it| player.shows(it))
    );
    for size in [(1200, 620), (800, 480), (640, 400), (2400, 1300)] {
        player.size = size;
        assert_legible(&player.drawing(), &format!("{size:?}"));
    }
}

#[test]
fn clicks_play_change_and_move_its_pieces() {
    let mut player = on_the_radio();
    let entry = HitTarget::Button(WindowAction::Open(Topic::SetEntry(2)));
    player.click(&HitTarget::Button(WindowAction::Ask(Request::Set(SetRequest::Play(2)))));
    for typed in [&["move up"][..], &["transition", "pause 3s"], &["settings", "bpm = 70"]] {
        player.click(&entry);
        for text in typed {
            player.type_text(text);
            player.key(Keycap::Enter);
        }
    }
    player.click(&HitTarget::Button(WindowAction::CopyReplay));
    let set = |key: &str, value: &str| SetEdit::Set {
        entry: Some(2),
        key: key.into(),
        value: value.into(),
    };
    let edits = [SetEdit::Move(2, 1), set("transition", "pause 3s"), set("bpm", "70")];
    let requests = [SetRequest::Play(2)].into_iter().chain(edits.map(SetRequest::Edit));
    let expected =
        requests.map(|it| Effect::Ask(Request::Set(it))).chain([Effect::Copy(REPLAY.into())]);
    assert_eq!(player.effects, expected.collect::<Vec<_>>());
}
