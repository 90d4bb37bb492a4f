//! Making a piece and choosing devices with the mouse and menus, against a real sequencer.

use std::sync::Arc;

use lifesynth::unstable::control::window::{Button, Effect, Input, Keycap, Keystroke};
use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::piece::{Section, Value};
use lifesynth::unstable::protocol::{
    Link, ListedPiece, PieceSource, Ports, Request, StudioEdit, StudioKey, StudioList,
};
use lifesynth::unstable::view::{
    DevicePage, Handle, HitTarget, Page, Point, RhythmEdit, Side, Topic, WindowAction,
};

use crate::player::Player;

impl Player {
    /// Takes the entry of the open menu that some typed text finds.
    fn choose(&mut self, typed: &str) {
        self.type_text(typed);
        self.key(Keycap::Enter);
    }

    fn press(&mut self, action: WindowAction) {
        self.click(&HitTarget::Button(action));
    }

    fn names(&self) -> Vec<String> {
        self.snapshot().tracks.into_iter().map(|track| track.name).collect()
    }

    fn asked(&mut self) -> Request {
        let Some(Effect::Ask(request)) = self.effects.pop() else { panic!("nothing was asked") };
        request
    }
}

#[test]
fn tracks_are_added_renamed_copied_moved_and_removed_and_all_is_undone() {
    let mut player = Player::empty(&[]);
    player.press(WindowAction::Open(Topic::AddTrack));
    player.choose("bass");
    assert_eq!(player.input.view().track, 1, "the new track is selected");
    for (entry, names) in [
        ("copy", &["sine", "bass", "bass 2"][..]),
        ("move up", &["sine", "bass 2", "bass"]),
        ("remove", &["sine", "bass"]),
    ] {
        player.type_text("e");
        player.choose(entry);
        assert_eq!(player.names(), names);
    }
    player.drag(Button::Right, &[player.place_of(&HitTarget::Strip(0))]);
    player.choose("rename");
    player.choose("Top line");
    assert_eq!(player.names(), ["Top line", "bass"]);
    (0..5).for_each(|_| player.control('z'));
    assert_eq!(player.snapshot().piece, Player::empty(&[]).snapshot().piece);
}

#[test]
fn a_region_is_resized_and_moved_within_the_board_and_a_fader_sets_the_level() {
    let mut player = Player::empty(&[]);
    let drag = |player: &mut Player, handle, (right, down): (f32, f32)| {
        let (from, pitch) =
            (player.place_of(&HitTarget::Handle(handle)), player.drawing().grid.pitch);
        player.drag(
            Button::Left,
            &[from, Point { x: from.x + right * pitch, y: from.y + down * pitch }],
        );
        ["track.1.columns", "track.1.rows"].map(|key| player.value(key).to_string())
    };
    let corner = Handle::Corner { is_right: true, is_low: true };
    assert_eq!(drag(&mut player, corner, (-8.0, -12.0)), ["1-8", "13-16"]);
    assert_eq!(drag(&mut player, Handle::Grip, (99.0, 2.0)), ["9-16", "11-14"]);
    assert_eq!(drag(&mut player, corner, (-99.0, -99.0)), ["9-9", "14-14"]);
    (0..3).for_each(|_| player.control('z'));
    assert_eq!((player.value("track.1.rows"), player.live_cells()), (Value::Unset, vec![]));

    let fader = player.place_of(&HitTarget::Fader("track.1.level".parse().unwrap()));
    player.drag(Button::Left, &[fader, Point { x: fader.x - 25.0, ..fader }]);
    assert_eq!(player.value("track.1.level"), Value::Number(-18.0));
}

#[test]
fn the_step_editor_spreads_rotates_and_accents() {
    let mut player = Player::empty(&[("track.1.rhythm", "2 in 8")]);
    for (edit, rhythm) in [
        (RhythmEdit::Pulses(1), "3 in 8"),
        (RhythmEdit::Rotate(-1), "3 in 8 +7"),
        (RhythmEdit::Rotate(1), "3 in 8"),
        (RhythmEdit::Cycle(0), "X..x ..x."),
        (RhythmEdit::Cycle(1), "Xx.x ..x."),
        (RhythmEdit::Rotate(1), ".Xx. x..x"),
        (RhythmEdit::Steps(-1), ".Xx. x.."),
        (RhythmEdit::Cycle(1), "..x. x.."),
    ] {
        player.press(WindowAction::EditRhythm(edit));
        assert_eq!(player.value("track.1.rhythm"), rhythm.into(), "{edit:?}");
    }
}

#[test]
fn a_setting_is_found_by_typing_and_one_that_does_not_apply_is_hidden() {
    let mut player = Player::empty(&[]);
    let has_kit = |player: &Player| {
        let keys = Page { section: Section::Play, item: 0 }.keys(&player.snapshot().piece);
        keys.iter().any(|key| key.param().key == "kit")
    };
    assert!(!has_kit(&player));
    player.type_text("/");
    player.choose("voi");
    player.key(Keycap::Enter);
    assert!(player.shows("An FM electric piano"), "the choices are listed");
    player.choose("dru");
    assert!(has_kit(&player));
}

#[test]
fn modulations_and_placed_patterns_come_and_go() {
    let mut player = Player::empty(&[]);
    player.key(Keycap::Tab);
    player.press(WindowAction::Open(Topic::AddModulation));
    player.choose("brightness");
    assert_eq!(player.value("modulate.1.target"), "track.1.brightness".into());
    assert!(player.shows("Modulation 1") && player.shows("remove"));
    player.type_text("/");
    player.choose("edges");
    player.press(WindowAction::Open(Topic::AddPlace));
    player.choose("glider");
    assert_eq!(player.live_cells().len(), 5);
    player.control('z');
    assert_eq!((player.live_cells().len(), player.value("place.1.pattern")), (0, Value::Unset));
}

#[test]
fn saving_asks_for_a_name_and_the_list_finds_a_piece() {
    let mut player = Player::empty(&[]);
    assert!(!player.shows("unsaved"));
    player.type_text("+");
    assert!(player.shows("unsaved"));
    player.control('s');
    player.choose("Night bus");
    assert_eq!(player.asked(), Request::SaveAs("Night bus".into()));

    let source = PieceSource::File("night.toml".into());
    let (name, about) = ("Night bus".into(), String::new());
    let listed =
        ListedPiece { name, about, source: source.clone(), is_recovered: false, resumes: true };
    player.status.pieces = [listed].into();
    player.wait(1);
    player.control('o');
    player.type_text("ni");
    player.input(Input::Key(Keystroke { shift: true, ..Keycap::Enter.into() }));
    assert_eq!(player.asked(), Request::OpenPiece { source, from_top: true });
}

#[test]
fn a_track_is_sent_to_a_port_and_a_destination_is_edited() {
    let mut player = Player::empty(&[]);
    let studio = Studio::from_text("[[destination]]\nname = 'moog'\nport = 'UM-ONE'\n").unwrap();
    player.status.studio = Arc::new(studio.view());
    player.status.ports = Arc::new(Ports { outputs: vec!["Volca".into()], ..Ports::default() });
    player.wait(1);
    for typed in ["moog", "volca"] {
        player.type_text("e");
        player.choose("send");
        player.choose(typed);
    }
    assert_eq!(player.value("track.1.destination"), "moog".into());
    let added = StudioEdit::AddDestination { port: "Volca".into(), track: Some(0) };
    assert_eq!(player.asked(), Request::EditStudio(added));

    let item = (StudioList::Destination, 0);
    let key = StudioKey { item: Some(item), name: "channel" };
    player.press(WindowAction::ShowSide(Side::Devices(DevicePage::MidiOut)));
    player.press(WindowAction::ToggleItem(item));
    player.press(WindowAction::Open(Topic::Studio(key)));
    player.choose("1");
    assert_eq!(player.asked(), Request::EditStudio(StudioEdit::Set(key, "1".into())));
}

#[test]
fn the_clock_lamp_tells_of_clock_that_is_sent() {
    let mut player = Player::empty(&[]);
    player.status.clock_out = Link::Working("TR-8".into());
    let lamp = WindowAction::ShowSide(Side::Devices(DevicePage::Clock));
    let Point { x, y } = player.place_of(&HitTarget::Button(lamp));
    player.input(Input::Move(x, y));
    assert!(player.shows("clock: sent to TR-8"));
}
