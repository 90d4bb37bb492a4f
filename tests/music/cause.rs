//! Life is audible: what the cells do, the notes do.

use crate::support::*;

#[test]
fn a_block_holds_a_pitch() {
    let changes = "generation=step; track.1.pick=lowest; track.1.reach=8; track.1.tie=true; track.1.hears=still";
    let notes = play(&piece("plain", &format!("pattern=block; phrase=8; {changes}")), 8 * BAR);
    let held: Vec<_> = notes.iter().map(|note| (note.start, note.end, note.pitch)).collect();
    assert_eq!(held, [(0, u64::MAX, 60.0)]);
}

#[test]
fn a_blinker_alternates() {
    let notes = play(&drawn(&["...", "OOO", "..."], ""), 12 * BEAT);
    let sweep = |number: u64| stretch(&notes, number * 3 * BEAT, 3 * BEAT);
    assert_eq!(sweep(0), [0, BEAT, 2 * BEAT].map(|start| (start, 0, 50.0, 100)));
    assert_eq!(sweep(1), [48.0, 50.0, 52.0].map(|pitch| (BEAT, 0, pitch, 100)));
    assert_eq!((sweep(2), sweep(3)), (sweep(0), sweep(1)));
}

#[test]
fn a_glider_climbs() {
    let mut rows = ["................"; 16];
    rows[13..].copy_from_slice(&["OOO.............", "..O.............", ".O.............."]);
    let changes = "generation=beat; track.1.rate=1 bar; track.1.reach=8; track.1.pick=highest; track.1.hears=spaceships; track.1.strict=true";
    let line = pitches(&play(&drawn(&rows, changes), 10 * BAR));
    assert_eq!(line.len(), 10);
    assert!(line.is_sorted() && line[9] - line[0] >= 12.0, "{line:?}");
}

const BLOCK_AND_BLINKER: &[&str] =
    &["OO.......", "OO.......", ".........", ".....OOO.", "........."];

fn columns_heard(changes: &str) -> Vec<u32> {
    // The second sweep, in which the blinker stands upright.
    let notes = play(&drawn(BLOCK_AND_BLINKER, changes), 18 * BEAT);
    notes.iter().filter(|note| note.start >= 9 * BEAT).map(|note| note.cell.unwrap().0).collect()
}

#[test]
fn a_strict_track_hears_only_its_kind_of_cell() {
    for (kind, columns) in [
        ("alive", &[0, 0, 1, 1, 6, 6, 6][..]),
        ("newborn", &[6, 6]),
        ("dying", &[5, 7]),
        ("survivors", &[0, 0, 1, 1, 6]),
        ("still", &[0, 0, 1, 1]),
        ("oscillators", &[6, 6, 6]),
        ("spaceships", &[]),
        ("chaos", &[]),
    ] {
        assert_eq!(
            columns_heard(&format!("track.1.strict=true; track.1.hears={kind}")),
            columns,
            "{kind}"
        );
    }
}

#[test]
fn a_preference_falls_back_to_any_live_cell() {
    assert_eq!(columns_heard("track.1.hears=newborn"), [0, 0, 1, 1, 6, 6]);
}

#[test]
fn each_pick_takes_its_cells() {
    let column = ["O", ".", "O", ".", "O"];
    let line = |changes: &str| {
        pitches(&play(&drawn(&column, &format!("freeze=true; {changes}")), 6 * BEAT))
    };
    assert_eq!(line("track.1.pick=lowest"), [48.0; 6]);
    assert_eq!(line("track.1.pick=highest; track.1.notes=2")[..2], [52.0, 55.0]);
    assert_eq!(line("track.1.pick=arpeggio"), [48.0, 52.0, 55.0, 52.0, 48.0, 52.0]);
    let random = line("track.1.pick=random");
    assert!(random.len() == 6 && random.iter().any(|pitch| *pitch != random[0]));
}

#[test]
fn directions_move_the_playhead() {
    let columns = |direction: &str| -> Vec<u32> {
        let piece = drawn(
            &["OOOOO"],
            &format!("freeze=true; track.1.columns=2-4; track.1.direction={direction}"),
        );
        play(&piece, 8 * BEAT).iter().map(|note| note.cell.unwrap().0).collect()
    };
    assert_eq!(columns("forward"), [1, 2, 3, 1, 2, 3, 1, 2]);
    assert_eq!(columns("backward"), [3, 2, 1, 3, 2, 1, 3, 2]);
    assert_eq!(columns("pendulum"), [1, 2, 3, 3, 2, 1, 1, 2]);
    let walk = columns("walk");
    assert!(walk.windows(2).all(|pair| pair[0] != pair[1]) && walk != columns("forward"));
}

#[test]
fn crowded_cells_are_louder_and_old_ones_longer() {
    let rows = ["O..OO", "...OO"];
    let notes = play(&drawn(&rows, "freeze=true; track.1.dynamics=1; track.1.rate=1 bar"), 4 * BAR);
    assert!(notes[0].velocity + 20 < notes[1].velocity);

    let ageing = drawn(&["OO", "OO"], "track.1.ageing=1; track.1.length=0.2");
    let lengths: Vec<u64> =
        play(&ageing, 20 * BEAT).iter().map(|note| note.end - note.start).collect();
    assert!(lengths.is_sorted() && lengths[lengths.len() - 1] == 4 * lengths[0], "{lengths:?}");
}

#[test]
fn drum_rows_share_the_kit() {
    let piece =
        drawn(&["O...", ".O..", "..O.", "...O"], "track.1.voice=drums; track.1.kit=kick hat");
    assert_eq!(pitches(&play(&piece, 4 * BEAT)), [42.0, 42.0, 36.0, 36.0]);
}

#[test]
fn the_world_steps_at_its_own_rate() {
    for (pace, generations) in
        [("step", 63), ("beat", 31), ("sweep", 3), ("2 bars", 3), ("1/8t", 95)]
    {
        let mut player =
            Player::new(&piece("plain", &format!("track.1.rate=1/8; generation={pace}")));
        assert_eq!(player.to(8 * BAR).board().generation(), generations, "{pace}");
    }
}

#[test]
fn bare_and_odd_boards_play_or_rest() {
    let count = |changes: &str| play(&piece("garden", changes), 16 * BAR).len();
    assert_eq!(count("fill=0; gardener=off"), 0);
    for changes in [
        "fill=0",
        "fill=1",
        "track.*.rows=3",
        "scale=0",
        "size=1x1; fill=1; freeze=true",
        "size=256x256",
    ] {
        assert!(count(changes) > 0, "{changes}");
    }
}
