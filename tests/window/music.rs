//! What is heard is seen.

use lifesynth::unstable::control::window::{Input, Keycap};
use lifesynth::unstable::music::BEAT;
use lifesynth::unstable::protocol::{Command, Link, Mark, MarkKind, Message};
use lifesynth::unstable::view::{
    Colour, Form, HitTarget, Palette, Theme, WindowAction, WindowSettings, compose,
};

use crate::player::{Player, piece};

/// `plain` with one cell, which sounds as C3 on the third beat.
fn one_cell(settings: WindowSettings) -> Player {
    let mut player = Player::new(&piece("plain", &[("fill", "0")]), settings);
    player.command(Command::SetCell { x: 2, y: 15, alive: true });
    player
}

/// The colour of that cell, beside the name that is written on it.
fn colour(player: &Player) -> [u8; 3] {
    let middle = player.cell(2, 15);
    Colour::hex(
        player.pixels()[(middle.y as usize - 9) * player.size.0 as usize + middle.x as usize],
    )
    .channels()
}

fn distance(first: [u8; 3], second: [u8; 3]) -> u8 {
    (0..3).map(|index| first[index].abs_diff(second[index])).max().unwrap()
}

#[test]
fn a_cell_has_its_tracks_colour_while_its_note_sounds_and_not_before() {
    let (mut player, palette) = (one_cell(WindowSettings::default()), Palette::of(Theme::Dark));
    player.wait(2 * BEAT - 10);
    assert_eq!(colour(&player), palette.newborn.channels());
    player.wait(BEAT * 8 / 10);
    assert!(distance(colour(&player), palette.track(0).channels()) < 16);
    player.wait_beats(3);
    assert_eq!(colour(&player), palette.newborn.channels());
}

#[test]
fn in_the_calm_setting_no_frame_jumps() {
    let largest_jump = |calm| {
        let mut player = one_cell(WindowSettings { calm, ..WindowSettings::default() });
        player.wait(2 * BEAT - 100);
        // A frame is 32 ticks at 120 BPM.
        let frames: Vec<_> = (0..60).map(|_| (player.wait(32), colour(&player)).1).collect();
        frames.windows(2).map(|pair| distance(pair[0], pair[1])).max().unwrap()
    };
    assert!(largest_jump(false) > 80);
    assert!((1..12).contains(&largest_jump(true)));
}

#[test]
fn rows_are_named_after_the_notes_that_they_play_now() {
    let mut player = Player::empty(&[]);
    assert!(player.shows("C3 D3 E3 F3 G3 A3 B3 C4"));
    player.command(Command::Set("scale".parse().unwrap(), "minor".into()));
    assert!(player.shows("C3 D3 Eb3 F3 G3 Ab3 Bb3 C4"));
}

#[test]
fn the_header_tells_where_the_piece_stands() {
    let changes = [("bpm", "97"), ("seed", "42"), ("chords", "I vi")];
    let mut player = Player::new(&piece("plain", &changes), WindowSettings::default());
    player.wait_beats(21);
    for words in
        ["plain", "seed 42", "tempo 97", "key C major", "chord Am", "bar 6", "generation 1"]
    {
        assert!(player.shows(words), "{words} in {}", player.text());
    }
}

#[test]
fn an_action_shows_as_waiting_until_its_bar() {
    let mut player =
        Player::new(&piece("plain", &[("quantize", "bar")]), WindowSettings::default());
    player.wait_beats(1);
    player.type_text("C");
    assert!(player.shows("waiting: clear"));
    player.wait_beats(4);
    assert!(!player.shows("waiting"));
}

#[test]
fn a_setting_is_marked_in_the_panel_while_it_waits() {
    let mut player = Player::new(&piece("plain", &[]), WindowSettings::default());
    player.wait(100);
    player.key(Keycap::Tab);
    player.command(Command::Set("scale".parse().unwrap(), "minor".into()));
    assert!(player.shows("scale …") && player.shows("waiting: scale minor"), "{}", player.text());
    player.wait_beats(1);
    assert!(!player.shows("scale …"));
}

#[test]
fn faults_show_beside_the_output_that_is_on_but_not_on_the_stage() {
    let diamond = |player: &Player| {
        player.drawing().shapes().iter().find(|it| it.form == Form::Diamond).map(|it| it.area)
    };
    let working = || Link::Working("box".to_owned());
    for (audio, name) in [(working(), "audio"), (Link::Off, "MIDI")] {
        let mut player = Player::empty(&[]);
        (player.status.audio, player.status.midi) = (audio, working());
        assert_eq!(diamond(&player), None);
        player.status.faults = Some("2 dropouts".to_owned());
        assert!(player.shows("2 dropouts"));
        let lamp = diamond(&player).unwrap();
        player.input(Input::Move(lamp.right as f32, lamp.bottom as f32));
        assert!(player.shows(&format!("{name}: box; 2 dropouts so far")));
        player.type_text("v");
        assert_eq!((diamond(&player), &*player.text()), (None, ""));
    }
}

#[test]
fn a_held_chord_is_marked_until_it_is_let_go() {
    let mut player = Player::empty(&[("chords", "I")]);
    player.command(Command::HoldChord(vec![57, 60, 64]));
    assert!(player.shows("held chord Am"));
    player.click(&HitTarget::Button(WindowAction::Ask(Command::FollowChords.into())));
    assert!(player.shows("chord C") && !player.shows("held"));
}

#[test]
fn a_strip_names_its_destination_where_there_is_midi_to_reach_it() {
    let mut player = Player::empty(&[("track.1.destination", "moog")]);
    assert!(player.shows("sine · 1/4") && !player.shows("moog"));
    player.status.midi = Link::Working("box".to_owned());
    assert!(player.shows("→ moog · 1/4"));
}

#[test]
fn the_footer_has_room_for_what_a_knob_is_doing() {
    let mut player = Player::new(&piece("plain", &[]), WindowSettings::default());
    let words = "cc 7 = 40 → density (turn up to pick it up)";
    player.status.monitor = Some(format!("{words} · KeyStep 37, channel 1"));
    assert!(player.shows(words) && player.shows("0.50 density"));
}

#[test]
fn the_gardeners_cells_are_ringed() {
    let player = Player::empty(&[]);
    let mut snapshot = player.snapshot();
    snapshot.marks.push(Mark { tick: snapshot.tick, kind: MarkKind::Planted, cells: vec![(4, 5)] });
    let drawing = compose(&snapshot, &player.status, player.input.view(), player.size);
    let ring =
        drawing.shapes().iter().find(|shape| shape.colour == Palette::of(Theme::Dark).gardener);
    let (area, cell) = (ring.unwrap().area, drawing.grid.cell(4, 5));
    assert_eq!((area.left, area.bottom), (cell.x as i32, cell.bottom() as i32));
}

#[test]
fn an_error_shows_beside_the_prompt_of_midi_learn() {
    let mut player = Player::empty(&[]);
    player.status.learning = Some("echo".to_owned());
    for (text, is_error) in [("no controller", true), ("waiting for a knob", false)] {
        player.status.messages.push(Message { text: text.to_owned(), is_error, age: 0.0 });
    }
    assert!(player.shows("map it to echo") && player.shows("no controller"));
}

#[test]
fn an_error_stays_longer_than_a_confirmation() {
    let mut player = Player::empty(&[]);
    let message = |text: &str, is_error, age| Message { text: text.to_owned(), is_error, age };
    player.status.messages = vec![
        message("ancient", true, 60.0),
        message("disk full", true, 6.0),
        message("saved", false, 6.0),
        message("copied", false, 1.0),
    ];
    assert_eq!(
        ["ancient", "disk full", "saved", "copied"].map(|text| player.shows(text)),
        [false, true, false, true]
    );
}
