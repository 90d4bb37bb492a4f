//! Pieces in three dimensions.

use lifesynth::{Command, Piece};

use crate::support::*;

/// Four tracks that hear every cell of a layer each.
fn ensemble(settings: &str) -> Piece {
    let track = "[[track]]\npick = 'all'\nrate = '1/16'\n".repeat(4);
    Piece::from_toml(&format!(
        "size = '16x8x12'\ngeneration = 'bar'\nrepeat = 0\n{settings}\n{track}"
    ))
    .unwrap()
}

#[test]
fn a_glider_passes_from_track_to_track() {
    let notes = play(&ensemble("pattern = 'glider-3d'\ngardener = 'off'"), 56 * BAR);
    let mut order = Vec::new();
    for note in notes.iter().filter(|note| note.start > 4 * BAR) {
        if !order.iter().rev().take(2).any(|track| *track == note.track) {
            order.push(note.track);
        }
    }
    assert_eq!(order[..5], [2, 3, 0, 1, 2]);
}

#[test]
fn the_chosen_layer_is_drawn_on_and_heard_by_its_track_alone_and_is_saved() {
    let mut player = Player::new(&ensemble("fill = 0\ngardener = 'off'"));
    player.send(Command::SelectLayer(4)).send(Command::SetCell { x: 3, y: 2, alive: true });
    assert_eq!((player.board().layer_index(), player.board().population()), (Some(4), 1));
    let saved = Piece::from_toml(&player.sequencer.saved().to_toml()).unwrap();
    for notes in [player.clone().to(2 * BAR).notes(), play(&saved, 2 * BAR)] {
        let heard: Vec<_> = notes.iter().map(|note| (note.track, note.cell)).collect();
        assert_eq!(heard, [(1, Some((3, 2)))]);
    }
    assert_eq!(player.send(Command::Undo).board().population(), 0);
    assert!(player.sequencer.apply(Command::SelectLayer(12)).is_err());
}

#[test]
fn the_gardener_sows_a_world_that_has_settled() {
    let late_notes = |gardener| {
        let notes = play(&ensemble(&format!("fill = 0\ngardener = '{gardener}'")), 24 * BAR);
        stretch(&notes, 4 * BAR, 20 * BAR).len()
    };
    assert!(late_notes("off") == 0 && late_notes("gentle") > 50);
}

#[test]
fn the_rule_decides_whether_there_are_layers() {
    let mut player = Player::new(&piece("plain", "pattern=block"));
    player.send(Command::Stop).set("rule", "3D5..7/6");
    assert_eq!(
        (player.board().dimensions().to_string(), player.board().population()),
        ("16x16x16".into(), 4)
    );
    player.set("size", "8x8x4").set("rule", "life");
    let saved = Piece::from_toml(&player.sequencer.saved().to_toml()).unwrap();
    for board in [player.board(), Player::new(&saved).board()] {
        assert_eq!((board.dimensions().to_string(), board.population()), ("8x8".into(), 4));
    }
    for (key, value, problem) in [
        ("track.2.layer", "13", "has 12 layers"),
        ("size", "101x8x8", "100 cells a side"),
        ("edges", "infinite", "wrap or dead"),
        ("zoom", "2", "cannot be zoomed"),
    ] {
        assert!(ensemble("").set(key, value).unwrap_err().to_string().contains(problem), "{key}");
    }
}
