//! Set lists.

use std::sync::Arc;

use lifesynth::Command;
use lifesynth::unstable::files::set::{SetFile, SetPlayer};
use lifesynth::unstable::protocol::Next;
use lifesynth::unstable::setlist::{SetEdit, SetList};
use lifesynth::unstable::text::decode;

use super::stage::{BEAT, Stage};
use super::{Verdict, fit_to_show};

/// Its pieces are built-in ones, since any file would be this machine's.
pub fn set_list(bytes: &[u8]) -> Verdict {
    let list = Arc::new(SetList::read(&decode(bytes), "fuzzed")?);
    survives_editing(&list);
    let names_a_file = |(key, _): &(String, _)| {
        ["pattern", "scale", "keymap", "sample", "bed"]
            .iter()
            .any(|it| key.to_lowercase().contains(it))
    };
    if list.entries.iter().flat_map(|entry| &entry.changes).chain(&list.shared).any(names_a_file) {
        return Ok(());
    }
    let mut player =
        SetPlayer::new(SetFile { list, path: None, config: None }, Vec::new(), 1, None);
    let first = player.read_next();
    player.take_warnings().iter().for_each(|warning| fit_to_show(warning));
    let mut turn = Arc::new(first.ok_or("no piece can be played")?.turn);
    let mut stage = Stage::new(&turn.piece);
    stage.ask(Command::BeginSet(turn.clone()));
    for _ in 0..2 {
        fit_to_show(turn.piece.name());
        player.note_playing(Some(turn.serial));
        let Some(next) = player.read_next() else { break };
        turn = next.turn.into();
        stage.ask(Command::Queue { after: None, next: Next::Piece(turn.clone()) });
        stage.ask(Command::NextPiece);
        stage.play(13 * BEAT);
    }
    stage.finish();
    Ok(())
}

/// An edit is refused, or leaves the other entries as they were.
fn survives_editing(list: &SetList) {
    let presets =
        |list: &SetList| list.entries.iter().map(|it| it.preset.clone()).collect::<Vec<_>>();
    let mut expected = presets(list);
    expected.rotate_left(1);
    match list.edited(&SetEdit::Move(0, usize::MAX)) {
        Ok(moved) => assert_eq!(presets(&moved), expected),
        Err(refusal) => fit_to_show(&refusal.to_string()),
    }
    let (key, value) = ("title".to_owned(), "a \"b\"\n[[piece]]".to_owned());
    if let Ok(titled) = list.edited(&SetEdit::Set { entry: Some(0), key, value }) {
        assert_eq!(presets(&titled), presets(list));
    }
}
