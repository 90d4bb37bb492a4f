//! The table of keys, against the window's input, the help card and the manual.

use std::collections::HashSet;

use lifesynth::unstable::control::window::{Effect, Input, Keycap, Keystroke};
use lifesynth::unstable::view::{SHORTCUTS, Shortcut};

use crate::player::Player;

fn shortcuts() -> impl Iterator<Item = &'static Shortcut> {
    SHORTCUTS.iter().flat_map(|(_, shortcuts)| *shortcuts)
}

fn every_keystroke() -> impl Iterator<Item = Keystroke> {
    use Keycap::*;
    let named = [Left, Right, Up, Down, PageUp, PageDown, Home, Enter, Tab, Escape];
    let keycaps = (' '..='~').map(Char).chain((1..=12).map(Function)).chain(named);
    keycaps.flat_map(|keycap| {
        [(false, false), (true, false), (false, true), (true, true)]
            .map(|(shift, control)| Keystroke { shift, control, ..keycap.into() })
    })
}

#[test]
fn every_listed_key_can_be_pressed_and_is_not_refused() {
    let mut seen = HashSet::new();
    for (name, _) in shortcuts().flat_map(|shortcut| shortcut.keys) {
        assert!(seen.insert(name), "{name} is bound twice");
        let keystroke = every_keystroke().find(|keystroke| keystroke.to_string() == *name);
        let mut player = Player::empty(&[("edges", "infinite")]);
        player.input(Input::Key(keystroke.unwrap_or_else(|| panic!("no key is called {name}"))));
        let warned = player.effects.iter().find(|effect| matches!(effect, Effect::Warn(_)));
        assert_eq!(warned, None, "{name}");
    }
}

#[test]
fn the_help_card_shows_every_key_in_a_small_window_too() {
    for size in [(1200, 620), (760, 460), (1920, 1080), (700, 900)] {
        let mut player = Player::empty(&[]);
        player.size = size;
        player.type_text("?");
        for shortcut in shortcuts() {
            let line = shortcut.label() + shortcut.help;
            assert!(player.shows(&line), "{line} at {size:?}");
        }
    }
}

#[test]
fn the_manual_lists_every_key() {
    let manual = include_str!("../../docs/window.md");
    let rows = SHORTCUTS.iter().flat_map(|(title, shortcuts)| {
        shortcuts.iter().enumerate().map(move |(index, shortcut)| {
            let title = if index == 0 { format!("{title} ") } else { String::new() };
            format!("| {title}| `{}` | {} |", shortcut.label(), shortcut.help)
        })
    });
    let table = rows.collect::<Vec<_>>().join("\n");
    assert!(manual.replace('\r', "").contains(&table), "docs/window.md should hold:\n{table}");
}
