//! Scenes, songs, kept bars and saved pieces.

use std::sync::Arc;

use lifesynth::{Command, EventKind, Piece, Tick};

use crate::support::*;

#[test]
fn a_scene_comes_back_on_the_bar_with_its_cells_and_a_glide() {
    let mut player = Player::new(&piece("plain", ""));
    player
        .send(Command::StoreScene(1))
        .to(10)
        .set("root", "E3")
        .set("track.1.pan", "1")
        .set("master.level", "-6");
    player.send(Command::Reseed).to(5 * BAR + 10).send(Command::RecallScene(1)).to(10 * BAR);
    assert_eq!(
        stretch(&player.notes(), 6 * BAR, 4 * BAR),
        stretch(&play(&piece("plain", ""), 4 * BAR), 0, 4 * BAR)
    );
    assert_eq!(["track.1.pan", "master.level"].map(|key| player.get(key)), ["0", "-6"]);

    let pan_at = |tick: u64| {
        player.events.iter().rev().find_map(|event| match event.kind {
            EventKind::TrackSound { sound, .. } if event.tick <= Tick(tick) => Some(sound.pan),
            _ => None,
        })
    };
    assert_eq!([6 * BAR, 6 * BAR + 2 * BEAT, 7 * BAR].map(pan_at), [1.0, 0.5, 0.0].map(Some));
}

#[test]
fn recall_can_keep_cells_tempo_key_and_mix() {
    let mut player = Player::new(&piece(
        "plain",
        "recall.cells=false; recall.tempo=false; recall.key=false; recall.mix=false",
    ));
    player.send(Command::StoreScene(2)).send(Command::Clear);
    player
        .set("bpm", "90")
        .set("root", "E3")
        .set("track.1.level", "-20")
        .set("track.1.voice", "bell");
    player.to(10).send(Command::RecallScene(2)).to(2 * BAR);
    assert_eq!(
        ["bpm", "root", "track.1.level", "track.1.voice"].map(|key| player.get(key)),
        ["90", "E3", "-20", "sine"]
    );
    assert_eq!(player.board().population(), 0);
}

#[test]
fn a_song_chains_scenes_and_can_be_sought() {
    let text = Piece::preset("plain")
        .unwrap()
        .to_toml()
        .replace("repeat = 0", "repeat = 0\nfill = 1\nfreeze = true\nsong = '1:2 2:1'");
    let song = Piece::from_toml(&format!("{text}\n[[scene]]\nroot = 'D3'\n[[scene]]\nroot = 'G3'"))
        .unwrap();
    let notes = play(&song, 6 * BAR);
    assert_eq!(
        [0, 1, 2, 3, 4, 5].map(|bar| stretch(&notes, bar * BAR, 1)[0].2),
        [50.0, 50.0, 55.0, 50.0, 50.0, 55.0]
    );

    let mut player = Player::new(&song);
    player.to(6 * BAR).send(Command::Locate(Tick(4 * BAR))).to(8 * BAR);
    assert_eq!(stretch(&player.notes(), 6 * BAR, 2 * BAR), stretch(&notes, 4 * BAR, 2 * BAR));
}

#[test]
fn another_preset_starts_on_the_bar_and_an_edit_keeps_the_world() {
    let mut player = Player::new(&piece("garden", ""));
    player.to(BAR + 10).send(Command::Load(Arc::new(piece("plain", "")))).to(7 * BAR + 10);
    player
        .send(revision(&piece("plain", ""), &piece("plain", "root=D3; pattern=block")))
        .to(12 * BAR);
    let notes = player.notes();
    assert!(notes.iter().filter(|note| note.start < 2 * BAR).all(|note| note.end <= 2 * BAR));
    assert_eq!(
        stretch(&notes, 2 * BAR, 6 * BAR),
        stretch(&play(&piece("plain", ""), 6 * BAR), 0, 6 * BAR)
    );
    assert_eq!(
        stretch(&notes, 8 * BAR, 4 * BAR),
        stretch(&play(&piece("plain", "root=D3"), 10 * BAR), 6 * BAR, 4 * BAR)
    );
}

#[test]
fn a_kept_loop_repeats_what_was_heard_and_the_piece_then_goes_on() {
    let perform = |keeps: bool| {
        let mut player = Player::new(&piece("groove", "keep=2"));
        player
            .to(6 * BAR + 10)
            .set("transpose", "3")
            .to(7 * BAR + 50)
            .set("track.kick.mute", "true");
        player.to(7 * BAR + 2000).set("track.kick.mute", "false");
        if keeps {
            player.send(Command::ToggleLoop).to(13 * BAR + 10).send(Command::ToggleLoop);
        }
        player.to(20 * BAR).notes()
    };
    let (kept, unkept) = (perform(true), perform(false));
    for turn in [8, 10, 12] {
        assert_eq!(
            stretch(&kept, turn * BAR, 2 * BAR),
            stretch(&unkept, 6 * BAR, 2 * BAR),
            "bar {turn}"
        );
    }
    assert_eq!(stretch(&kept, 14 * BAR, 6 * BAR), stretch(&unkept, 8 * BAR, 6 * BAR));
}

#[test]
fn the_last_bars_are_kept_with_a_piece_that_resumes_there() {
    let mut player = Player::new(&piece("plain", "keep=64; generation=1 bar; gardener=gentle"));
    assert!(player.to(10).sequencer.excerpt().is_none());
    let excerpt = player.to(100 * BAR + 500).sequencer.excerpt().unwrap();
    let (heard, kept) = (stretch(&player.notes(), 36 * BAR, 64 * BAR), paired(&excerpt.events));
    assert_eq!((stretch(&kept, 0, 99 * BAR), excerpt.length), (heard.clone(), Tick(64 * BAR)));
    assert!(kept.iter().all(|note| note.end <= 64 * BAR));

    let reopened = Piece::from_toml(&excerpt.piece.to_toml()).unwrap();
    assert_eq!(stretch(&play(&reopened, 64 * BAR), 0, 64 * BAR), heard);
}

#[test]
fn a_scene_without_cells_stays_one_when_it_is_saved() {
    let piece =
        Piece::from_toml("[[place]]\npattern = 'pulsar'\n[[scene]]\nsize = '8x8'\nfreeze = true")
            .unwrap();
    let saved = Player::new(&piece).sequencer.saved().to_toml();
    let boards = [piece, Piece::from_toml(&saved).unwrap()].map(|piece| {
        let mut player = Player::new(&piece);
        player.to(5 * BAR + 1).send(Command::RecallScene(1)).to(7 * BAR).board().to_pattern()
    });
    assert!(boards[0].population() > 0 && boards[0] == boards[1]);
}

#[test]
fn a_board_can_shrink_after_a_scene_has_filled_it() {
    let mut player = Player::new(&piece("plain", "quantize=now"));
    player.send(Command::StoreScene(1)).send(Command::RecallScene(1)).to(10).set("size", "8x8");
    assert_eq!(player.board().size().to_string(), "8x8");
}

#[test]
fn a_song_restarts_with_its_first_cells_and_keeps_its_scene_through_an_edit() {
    let song = Piece::from_toml(
        "song = '1:4 2:4'\n[[scene]]\nbpm = 90\n[[scene]]\nbpm = 70\npattern = 'block'",
    )
    .unwrap();
    let mut player = Player::new(&song);
    player.to(4 * BAR + 1).send(revision(&song, &song)).to(6 * BAR);
    assert_eq!(player.get("bpm"), "70");
    let notes = player.send(Command::Restart).to(10 * BAR).notes();
    assert_eq!(stretch(&notes, 6 * BAR, 4 * BAR), stretch(&notes, 0, 4 * BAR));
}

#[test]
fn a_loaded_presets_length_does_not_end_the_performance() {
    let mut player = Player::new(&piece("plain", ""));
    player.to(5 * BAR).send(Command::Load(Arc::new(piece("plain", "length=2")))).to(9 * BAR);
    assert!(player.sequencer.is_playing());
}
