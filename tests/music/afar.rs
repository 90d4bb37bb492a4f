//! Pieces whose world is seen from afar: saved, sought, undone, and stepped by another thread.

use lifesynth::unstable::life::{Foresight, Steps};
use lifesynth::{Command, Piece, Tick};

use crate::support::*;

/// Four billion gliders.
fn vast() -> Piece {
    let nodes = (5..=20).map(|it| format!("{it}{}\n", format!(" {}", it - 3).repeat(4)));
    let cells = format!("[M2]\n.*$..*$***$\n4 1 0 0 0\n{}", nodes.collect::<String>());
    let mut piece = piece("any-pattern", "zoom=auto; size=16x16");
    piece.set("pattern", cells).unwrap();
    piece
}

fn pieces() -> [Piece; 4] {
    let small =
        |changes| piece("any-pattern", &format!("size=16x16; pattern=r-pentomino; {changes}"));
    [
        small("repeat=0.6; phrase=2; track.2.hears=oscillators"),
        small("zoom=3; stride=5; edges=wrap; fill=0.3"),
        small("zoom=2; stride=2; rule=star-wars; fill=0.3"),
        vast(),
    ]
}

#[test]
fn a_saved_piece_goes_on_note_for_note_and_a_jump_lands_where_playing_would() {
    for piece in pieces() {
        let mut player = Player::new(&piece);
        let saved = Piece::from_toml(&player.to(5 * BAR).sequencer.saved().to_toml()).unwrap();
        let onwards = stretch(&player.to(9 * BAR).notes(), 6 * BAR, 3 * BAR);
        assert!(onwards.len() > 10 && player.board().is_afar());
        assert_eq!(stretch(&play(&saved, 4 * BAR), BAR, 3 * BAR), onwards);

        let mut jumper = Player::new(&piece);
        jumper.send(Command::Locate(Tick(9 * BAR)));
        assert!(jumper.board().to_scene() == player.board().to_scene());
    }
}

#[test]
fn edits_are_undone_and_a_scene_keeps_the_whole_world() {
    for piece in pieces() {
        let mut player = Player::new(&piece);
        let world = player.to(2 * BAR).send(Command::Stop).board().to_scene();
        player.send(Command::StoreScene(1)).send(Command::Clear);
        assert_eq!(player.board().to_scene().population(), 0);
        assert!(player.send(Command::Undo).board().to_scene() == world);
        player.send(Command::Clear).send(Command::RecallScene(1));
        assert_eq!(player.board().to_scene().population(), world.population());
    }
}

#[test]
fn zooming_out_and_in_again_keeps_the_cells_and_their_place() {
    let mut player = Player::new(&piece("glider-gun", ""));
    let before = player.to(3 * BAR).send(Command::Stop).board();
    let zoom = |steps| Command::Zoom { steps, at: None };
    assert_eq!(player.send(zoom(2)).board().zoom(), 4);
    let after = player.send(zoom(-2)).board();
    assert!(!after.is_afar() && after.to_pattern() == before.to_pattern());
    assert_eq!(after.generation(), before.generation());

    let refusal = Player::new(&piece("plain", "")).sequencer.apply(zoom(1)).unwrap_err();
    assert!(refusal.to_string().contains("infinite `edges`"));

    let mut player = Player::new(&vast());
    let fitted = player.board().zoom();
    player.send(Command::Pan(1, 0));
    assert_eq!([player.get("zoom"), player.get("stride")], [fitted.to_string(), "fit".into()]);
    assert_eq!(player.send(zoom(-60)).board().to_scene().population(), 5 << 32);
}

#[test]
fn steps_from_elsewhere_give_the_same_notes_and_without_them_the_music_plays_on() {
    let [piece, ..] = pieces();
    let (mut player, mut foresight) = (Player::new(&piece), Foresight::default());
    for beat in 1..=48 {
        foresight.aim(player.sequencer.distant_boards());
        while foresight.work(|| None) {}
        player.sequencer.supply(foresight.steps());
        player.to(beat * BEAT);
    }
    assert_eq!((player.notes(), player.sequencer.late_steps()), (play(&piece, 12 * BAR), 0));

    let mut starved = Player::new(&piece);
    starved.sequencer.supply(&Steps::default());
    assert!(starved.to(2 * BAR).notes().len() > 4);
    assert_eq!((starved.board().generation(), starved.sequencer.late_steps()), (0, 7));
    assert!(!(0..100).any(|_| starved.sequencer.prepare_jump(Tick(4 * BAR))), "a jump waits");
}

#[test]
fn a_world_that_cannot_be_is_refused_with_what_to_give() {
    let refusal =
        |mut piece: Piece, key, value: &str| piece.set(key, value).unwrap_err().to_string();
    assert!(refusal(piece("plain", ""), "zoom", "2048").contains("give infinite edges"));
    assert!(refusal(piece("plain", ""), "stride", "5000").contains("needs infinite edges"));
    assert!(refusal(piece("plain", ""), "zoom", "0").contains("is not fit, auto, or a whole"));
    assert!(refusal(vast(), "rule", "brians-brain").contains("a rule of two states"));
}
