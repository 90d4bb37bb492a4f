//! The picture is a pure function of its inputs, and fits at any size.

use ab_glyph::{Font, FontRef};
use lifesynth::unstable::control::window::{Input, Keycap};
use lifesynth::unstable::piece::Piece;
use lifesynth::unstable::protocol::{Command, Link, Message};
use lifesynth::unstable::view::{Drawing, Form, Painter, Pixels, WindowSettings};

use crate::player::{Player, piece};

fn sixteen_tracks() -> Piece {
    let track = "[[track]]\nname = \"a name far too long for a strip\"\n";
    Piece::from_toml(&format!("version = 1\nsize = \"256x256\"\n{}", track.repeat(16))).unwrap()
}

/// Calls `check` with the tracks, each page of settings and the patterns on show.
fn on_every_side(player: &mut Player, mut check: impl FnMut(&Player)) {
    check(player);
    player.key(Keycap::Tab);
    for _ in player.input.view().pages(&player.snapshot().piece) {
        check(player);
        player.key(Keycap::PageDown);
    }
    player.type_text("p");
    check(player);
    player.key(Keycap::Escape);
    player.type_text("L");
    check(player);
    player.type_text("i");
    check(player);
    player.key(Keycap::Escape);
}

pub fn assert_legible(drawing: &Drawing, context: &str) {
    let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).unwrap();
    let whole =
        Pixels { left: 0, top: 0, right: drawing.size().0 as i32, bottom: drawing.size().1 as i32 };
    let mut earlier: Vec<(char, Pixels)> = Vec::new();
    for shape in drawing.shapes() {
        let Form::Letter(letter) = shape.form else { continue };
        // Lines may share the blank room above and below their letters.
        let blank = shape.area.height() / 6;
        let ink =
            Pixels { top: shape.area.top + blank, bottom: shape.area.bottom - blank, ..shape.area };
        assert_ne!(font.glyph_id(letter).0, 0, "{context}: the font lacks {letter}");
        assert_eq!(ink.within(whole), ink, "{context}: {letter} is clipped");
        let under = earlier.iter().find(|(_, other)| !other.within(ink).is_empty());
        assert_eq!(under, None, "{context}: {letter} is written over another letter");
        earlier.push((letter, ink));
    }
}

#[test]
fn no_text_is_clipped_or_overlaps_at_any_size_or_scale() {
    let presets = Piece::preset_names().map(|name| piece(name, &[]));
    for piece in presets.chain([piece("plain", &[("size", "8x8")]), sixteen_tracks()]) {
        for (size, scale) in [
            ((1200, 620), 1.0),
            ((420, 300), 1.0),
            ((700, 1000), 0.75),
            ((1250, 775), 1.25),
            ((1920, 1080), 4.0),
        ] {
            let mut player =
                Player::new(&piece, WindowSettings { scale, ..WindowSettings::default() });
            player.size = size;
            player.status.audio = Link::Waiting("gone".to_owned());
            player.wait(9000);
            let context = format!("{} at {size:?}, scale {scale}", piece.name());
            on_every_side(&mut player, |player| assert_legible(&player.drawing(), &context));
        }
    }
}

#[test]
fn extreme_sizes_paint_and_keep_the_board_inside_the_window() {
    let boards = ["1x1", "256x1", "1x256"].map(|size| piece("plain", &[("size", size)]));
    for piece in boards.into_iter().chain([sixteen_tracks()]) {
        let mut player = Player::new(&piece, WindowSettings::default());
        player.status.messages.push(Message { text: "é".repeat(5000), is_error: true, age: 0.0 });
        player.wait(100);
        for size in [(1, 1), (2, 3000), (3000, 2), (339, 239), (340, 240), (3840, 2160)] {
            player.size = size;
            for keys in ["", "p", "?", "?v", "v"] {
                player.type_text(keys);
                assert_eq!(player.pixels().len(), (size.0 * size.1) as usize);
                let board = player.drawing().grid.area;
                let is_inside =
                    board.right() <= size.0 as f32 + 0.5 && board.bottom() <= size.1 as f32 + 0.5;
                assert!(board.x >= 0.0 && board.y >= 0.0 && is_inside, "{board:?} in {size:?}");
            }
        }
    }
}

#[test]
fn a_tiny_board_in_a_huge_window_is_little_to_paint() {
    let lone = piece("plain", &[("size", "1x1"), ("fill", "1"), ("freeze", "true")]);
    let mut player = Player::new(&lone, WindowSettings::default());
    player.size = (3840, 2160);
    player.wait(100);
    player.input(Input::Pasted(format!("{}!", "256o$".repeat(256))));
    let drawing = player.drawing();
    assert!(drawing.shapes().iter().any(|shape| shape.form == Form::Glow), "a note sounds");
    let areas = drawing.shapes().iter().map(|it| it.area.width() as u64 * it.area.height() as u64);
    assert!(areas.sum::<u64>() < 6 * 3840 * 2160);
    assert_eq!(player.pixels().len(), 3840 * 2160);
}

#[test]
fn sending_only_what_changed_gives_the_same_pixels_as_painting_afresh() {
    let mut player = Player::new(&piece("garden", &[]), WindowSettings::default());
    let (mut painter, mut screen) = (Painter::default(), Vec::new());
    for (frame, key) in "11p1r1c1d1?1?1v1v1w1".chars().cycle().take(120).enumerate() {
        player.wait(97);
        player.type_text(&key.to_string());
        player.input(Input::Move((frame * 37 % 1200) as f32, (frame * 23 % 620) as f32));
        player.size = if frame % 50 < 40 { (1200, 620) } else { (811, 503) };
        let (changes, width) = (painter.paint(&player.drawing()), player.size.0 as usize);
        screen.resize(painter.pixels().len(), 0);
        for area in changes {
            for y in area.top as usize..area.bottom as usize {
                let row = y * width + area.left as usize..y * width + area.right as usize;
                screen[row.clone()].copy_from_slice(&painter.pixels()[row]);
            }
        }
        assert!(screen == player.pixels(), "frame {frame}");
    }
}

#[test]
fn a_stopped_piece_comes_to_rest_and_then_needs_no_painting() {
    let mut player = Player::new(&piece("garden", &[]), WindowSettings::default());
    let mut painter = Painter::default();
    player.wait_beats(9);
    painter.paint(&player.drawing());
    player.wait(30);
    assert!(!painter.paint(&player.drawing()).is_empty(), "it moves while it plays");
    player.command(Command::Stop);
    player.wait_beats(5);
    painter.paint(&player.drawing());
    player.wait_beats(1);
    assert_eq!(painter.paint(&player.drawing()), []);
}

#[test]
fn the_stage_shows_no_words() {
    let mut player = Player::new(&piece("garden", &[]), WindowSettings::default());
    player.status.messages.push(Message { text: "oops".to_owned(), is_error: true, age: 0.0 });
    player.wait_beats(9);
    assert!(player.shows("oops"));
    player.type_text("v");
    assert_eq!(player.text(), "");
}
