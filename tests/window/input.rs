//! Playing with keys and mouse, against a real sequencer.

use lifesynth::unstable::control::window::{Button, Effect, Input, Keycap, Keystroke};
use lifesynth::unstable::life::Pattern;
use lifesynth::unstable::piece::{Key, Value};
use lifesynth::unstable::protocol::{Command, Learnable, Request};
use lifesynth::unstable::view::{HitTarget, Page, Point, Side, WindowSettings};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::player::{Player, piece};

fn key(text: &str) -> Key {
    text.parse().unwrap()
}

/// Opens the panel and walks to a parameter with keys alone.
fn walk_to(player: &mut Player, wanted: Key) {
    let selected =
        |player: &Player| player.input.view().selected_key(&player.snapshot().piece).unwrap();
    let is_on_page = |player: &Player| {
        let piece = player.snapshot().piece;
        player.input.view().page(&piece).unwrap().keys(&piece).contains(&wanted)
    };
    if player.input.view().side != Side::Settings {
        player.key(Keycap::Tab);
    }
    for _ in 0..100 {
        match selected(player) {
            key if key == wanted => return,
            key if key.track().zip(wanted.track()).is_some_and(|(at, to)| at != to) => {
                player.type_text("j")
            }
            _ if is_on_page(player) => player.key(Keycap::Down),
            _ => player.key(Keycap::PageDown),
        }
    }
    panic!("{wanted} cannot be reached");
}

#[test]
fn a_fast_stroke_has_no_gaps_and_is_one_step_of_undo() {
    let mut player = Player::empty(&[]);
    player.drag(Button::Left, &[player.cell(1, 2), player.cell(14, 7)]);
    let mut cells = player.live_cells();
    cells.sort();
    assert_eq!((cells.len(), cells[0], cells[13]), (14, (1, 2), (14, 7)));
    assert!(cells.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1 && pair[1].1 - pair[0].1 <= 1));

    player.control('z');
    assert_eq!(player.live_cells(), []);
    player.control('y');
    assert_eq!(player.live_cells().len(), 14);
}

#[test]
fn a_stroke_from_a_live_cell_erases_and_may_leave_the_window() {
    let mut player = Player::empty(&[]);
    let far = Point { x: 1e9, y: player.cell(0, 4).y };
    player.drag(Button::Left, &[player.cell(10, 4), far]);
    assert_eq!(player.live_cells(), (10..16).map(|x| (x, 4)).collect::<Vec<_>>());
    player.drag(Button::Left, &[player.cell(11, 4), player.cell(13, 4)]);
    player.drag(Button::Right, &[player.cell(15, 0), player.cell(15, 9)]);
    assert_eq!(player.live_cells(), [(10, 4), (14, 4)]);
}

#[test]
fn keys_alone_draw() {
    let mut player = Player::empty(&[]);
    for keycap in [Keycap::Enter, Keycap::Right, Keycap::Up, Keycap::Enter] {
        player.key(keycap);
    }
    assert_eq!(player.live_cells(), [(9, 7), (8, 8)]);
}

#[test]
fn a_turned_pattern_is_stamped_where_its_ghost_is_even_across_an_edge() {
    let mut player = Player::empty(&[]);
    let bare = player.pixels();
    player.input(Input::Pasted("x = 3, y = 2\n3o$o!".to_owned()));
    player.type_text("r");
    let corner = player.cell(0, 0);
    player.input(Input::Move(corner.x, corner.y));
    let with_ghost = player.pixels();
    let cells = (0..16).flat_map(|y| (0..16).map(move |x| (x, y)));
    let ghost: Vec<_> = cells
        .filter(|(x, y)| {
            let middle = player.cell(*x, *y);
            let index = middle.y as usize * player.size.0 as usize + middle.x as usize;
            with_ghost[index] != bare[index]
        })
        .collect();
    assert_eq!(ghost, [(0, 0), (0, 1), (0, 15), (15, 15)]);

    player.drag(Button::Left, &[corner]);
    assert_eq!(player.live_cells(), ghost);
}

#[test]
fn the_board_is_copied_as_rle_and_other_text_is_refused() {
    let mut player = Player::empty(&[("pattern", "glider")]);
    player.control('c');
    let Some(Effect::Copy(text)) = player.effects.pop() else { panic!("nothing was copied") };
    assert_eq!(Pattern::parse(text.as_bytes()).unwrap(), player.snapshot().board.to_pattern());

    for (text, complaint) in
        [("milk, eggs", "no pattern"), ("3b!", "empty"), ("o300bo!", "256x256")]
    {
        player.input(Input::Pasted(text.to_owned()));
        let warned = player.effects.pop();
        assert!(
            matches!(&warned, Some(Effect::Warn(text)) if text.contains(complaint)),
            "{warned:?}"
        );
        assert_eq!(player.input.view().held, None);
    }
}

#[test]
fn dragging_the_infinite_plane_carries_its_cells_along() {
    let mut player = Player::empty(&[("edges", "infinite")]);
    player.drag(Button::Left, &[player.cell(3, 3)]);
    player.drag(Button::Middle, &[player.cell(3, 3), player.cell(5, 4), player.cell(8, 5)]);
    assert_eq!(player.live_cells(), [(8, 5)]);
    assert!(player.shows("infinite at -5, -2"));
}

#[test]
fn keys_reach_every_setting_and_keep_it_in_view() {
    let mut player = Player::new(&piece("garden", &[]), WindowSettings::default());
    let piece = player.snapshot().piece;
    let applies =
        |key: &Key| !key.section().is_memory() && Page::of(*key).keys(&piece).contains(key);
    for key in piece.keys().into_iter().filter(applies) {
        walk_to(&mut player, key);
        player.place_of(&HitTarget::Line(key));
    }
}

#[test]
fn a_typed_value_is_set_and_a_wrong_one_is_shown_as_an_error() {
    let mut player = Player::empty(&[]);
    walk_to(&mut player, key("scale"));
    for typed in ["dorian", "lydain"] {
        player.key(Keycap::Enter);
        player.type_text(typed);
        player.key(Keycap::Enter);
        assert_eq!(player.value("scale"), "dorian".into());
    }
    assert!(player.shows("did you mean `lydian`?"));
    assert_eq!(player.effects.len(), 2, "letters in a field are no shortcuts");
}

#[test]
fn controls_move_from_where_they_stand() {
    let mut player = Player::empty(&[]);
    let knob = player.place_of(&HitTarget::Knob(key("space")));
    player.drag(Button::Left, &[knob]);
    assert_eq!(player.value("space"), Value::Number(0.5));
    player.drag(Button::Left, &[knob, Point { y: knob.y - 50.0, ..knob }]);
    assert_eq!(player.value("space"), Value::Number(0.75));

    walk_to(&mut player, key("space"));
    let line = player.place_of(&HitTarget::Line(key("space")));
    player.drag(Button::Left, &[line, Point { x: line.x - 100.0, ..line }]);
    assert_eq!(player.value("space"), Value::Number(0.25));
    player.key(Keycap::Right);
    assert_eq!(player.value("space"), Value::Number(0.26));
}

#[test]
fn quick_tempo_presses_add_up_before_any_is_heard() {
    let mut player = Player::empty(&[]);
    let (snapshot, drawing) = (player.snapshot(), player.drawing());
    let mut press =
        || player.input.handle(Input::Key(Keycap::Char('+').into()), &snapshot, &drawing);
    let (_, _, third) = (press(), press(), press());
    assert_eq!(third, [Effect::Ask(Command::Set(key("bpm"), 123.0.into()).into())]);
}

#[test]
fn holding_space_does_not_flutter_the_transport() {
    let mut player = Player::empty(&[]);
    player.type_text(" ");
    player.input(Input::Key(Keystroke { repeated: true, ..Keycap::Char(' ').into() }));
    assert!(player.snapshot().playing);
}

#[test]
fn learn_names_what_is_chosen_next_instead_of_doing_it() {
    let learn = |name| Effect::Ask(Request::Learn(Some(Learnable::Param(key(name)))));
    let mut player = Player::empty(&[]);
    player.type_text("lnlm");
    player.type_text("l");
    player.click(&HitTarget::Knob(key("echo")));
    walk_to(&mut player, key("bpm"));
    player.type_text("l");
    let reseed = Effect::Ask(Request::Learn(Some(Learnable::Action("reseed".to_owned()))));
    assert_eq!(player.effects, [reseed, learn("track.1.mute"), learn("echo"), learn("bpm")]);
}

fn any_input() -> impl Strategy<Value = Input> {
    use Keycap::*;
    let named =
        vec![Left, Right, Up, Down, PageUp, PageDown, Enter, Tab, Escape, Backspace, Function(2)];
    let keycap =
        prop_oneof![prop::char::range(' ', '~').prop_map(Char), prop::sample::select(named)];
    let button =
        || prop::sample::select(vec![Button::Left, Button::Left, Button::Middle, Button::Right]);
    prop_oneof![
        4 => (keycap, prop::bool::weighted(0.2), prop::bool::weighted(0.1))
            .prop_map(|(keycap, shift, control)| Input::Key(Keystroke { shift, control, ..keycap.into() })),
        3 => (-50.0..1250.0_f32, -50.0..700.0_f32).prop_map(|(x, y)| Input::Move(x, y)),
        2 => button().prop_map(Input::Press),
        1 => button().prop_map(Input::Release),
        1 => (-3..3).prop_map(Input::Wheel),
        1 => "[bo$!0-9é\n]{0,8}".prop_map(Input::Pasted),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_input_leaves_strokes_paired_and_selections_valid(inputs in prop::collection::vec(any_input(), 300)) {
        let mut player = Player::new(&piece("garden", &[]), WindowSettings::default());
        for input in inputs {
            player.input(input);
            player.wait(60);
            prop_assert!(player.input.view().track < player.snapshot().tracks.len());
        }
        let mut is_drawing = false;
        for effect in player.effects {
            match effect {
                Effect::Ask(Request::Command(Command::BeginStroke)) => prop_assert!(!std::mem::replace(&mut is_drawing, true)),
                Effect::Ask(Request::Command(Command::EndStroke)) => prop_assert!(std::mem::take(&mut is_drawing)),
                _ => {}
            }
        }
    }
}

#[test]
fn a_bar_back_and_forward_count_from_the_bar_that_a_saved_piece_opens_at() {
    let mut player = Player::empty(&[("resume.bar", "100")]);
    let mut bar_after = |shift| {
        player.input(Input::Key(Keystroke { shift, ..Keycap::Char('b').into() }));
        player.snapshot().position.bar + 1
    };
    assert_eq!([true, true, false, false, false].map(&mut bar_after), [101, 102, 101, 100, 100]);
}
