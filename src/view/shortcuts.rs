//! Every key, once. Input handling, the help card and the manual all read this table.

use super::WindowAction::{self, *};
use super::{DevicePage, Side, Topic};
use crate::life::Orientation;
use crate::piece::Key;
use crate::protocol::{Command, Request, SetRequest, StudioRequest};

/// A line of the help card.
#[derive(Debug)]
pub struct Shortcut {
    pub help: &'static str,
    /// Keys are named as a `Keystroke` prints: `k`, `K`, `space`, `ctrl+z`, `shift+←`.
    pub keys: &'static [(&'static str, WindowAction)],
}

macro_rules! shortcuts {
    ($($title:literal { $($help:literal: $($key:literal => $action:expr),+;)+ })+) => {
        /// The shortcuts, under their headings.
        pub static SHORTCUTS: &[(&str, &[Shortcut])] =
            &[$(($title, &[$(Shortcut { help: $help, keys: &[$(($key, $action)),+] }),+])),+];
    };
}

const fn send(command: Command) -> WindowAction {
    Ask(Request::Command(command))
}

const fn zoom(steps: i32) -> WindowAction {
    send(Command::Zoom { steps, at: None })
}

const fn recall(scene: u8) -> WindowAction {
    send(Command::RecallScene(scene))
}

const fn store(scene: u8) -> WindowAction {
    send(Command::StoreScene(scene))
}

shortcuts! {
    "Play" {
        "start or stop": "space" => send(Command::StartOrStop);
        "previous, next preset":
            "," => Ask(Request::BrowsePresets(-1)), "." => Ask(Request::BrowsePresets(1));
        "set list: show, back, on":
            "L" => ShowSide(Side::Set),
            "<" => Ask(Request::Set(SetRequest::Previous)), ">" => send(Command::NextPiece);
        "new seed": "n" => send(Command::Reseed);
        "back to the first bar": "home" => send(Command::Restart);
        "top of a saved piece": "shift+home" => send(Command::FromTop);
        "a bar back, forward": "b" => SkipBars(-1), "B" => SkipBars(1);
        "end the piece": "E" => send(Command::End);
        "silence every note": "!" => send(Command::Panic);
        "quit": "ctrl+q" => Ask(Request::Quit);
    }
    "Music" {
        "slower, faster": "-" => ChangeTempo(-1), "+" => ChangeTempo(1);
        "tap the tempo": "t" => Ask(Request::TapTempo);
        "root up, down": "o" => Nudge(Key::ROOT, 1), "O" => Nudge(Key::ROOT, -1);
        "next, previous scale": "a" => Nudge(Key::SCALE, 1), "A" => Nudge(Key::SCALE, -1);
        "fill; temp on, off": "F" => send(Command::Fill(None)), "X" => send(Command::ToggleTemp);
        "let a held chord go": "h" => send(Command::FollowChords);
    }
    "Tracks" {
        "select a track":
            "1" => SelectTrack(0), "2" => SelectTrack(1), "3" => SelectTrack(2),
            "4" => SelectTrack(3), "5" => SelectTrack(4), "6" => SelectTrack(5),
            "7" => SelectTrack(6), "8" => SelectTrack(7), "9" => SelectTrack(8);
        "next, previous track": "j" => BrowseTracks(1), "J" => BrowseTracks(-1);
        "add a track, edit it": "T" => Open(Topic::AddTrack), "e" => TrackMenu;
        "mute, solo, hold": "m" => Mute(None), "s" => Solo(None), "H" => Hold(None);
    }
    "Draw" {
        "move the cursor":
            "←" => MoveCursor(-1, 0), "→" => MoveCursor(1, 0),
            "↑" => MoveCursor(0, -1), "↓" => MoveCursor(0, 1);
        "flip a cell, or stamp": "enter" => Press;
        "next, previous pattern": "p" => BrowsePatterns(1), "P" => BrowsePatterns(-1);
        "rotate pattern or board": "r" => Orient(Orientation::CLOCKWISE);
        "mirror it, flip it":
            "x" => Orient(Orientation::MIRRORED), "y" => Orient(Orientation::FLIPPED);
        "put down, close, cancel": "esc" => Back;
        "undo, redo": "ctrl+z" => send(Command::Undo), "ctrl+y" => send(Command::Redo);
        "copy board, paste RLE": "ctrl+c" => Copy, "ctrl+v" => Paste;
    }
    "Life" {
        "freeze the world": "f" => Freeze;
        "one generation on": "g" => send(Command::Step);
        "clear the board": "C" => send(Command::Clear);
        "next, previous rule": "u" => Nudge(Key::RULE, 1), "U" => Nudge(Key::RULE, -1);
        "shift the cells":
            "shift+←" => send(Command::Shift(-1, 0)), "shift+→" => send(Command::Shift(1, 0)),
            "shift+↑" => send(Command::Shift(0, -1)), "shift+↓" => send(Command::Shift(0, 1));
        "zoom out, in, to fit": "[" => zoom(1), "]" => zoom(-1), "0" => Fit;
        "previous, next 3D layer": "{" => BrowseLayers(-1), "}" => BrowseLayers(1);
        "pan over the world":
            "ctrl+←" => Pan(-4, 0), "ctrl+→" => Pan(4, 0),
            "ctrl+↑" => Pan(0, -4), "ctrl+↓" => Pan(0, 4);
    }
    "Keep" {
        "keep that: loop, let go": "k" => send(Command::ToggleLoop);
        "save last bars as MIDI": "K" => Ask(Request::SaveLastBars);
        "keep the whole piece": "*" => Ask(Request::KeepPiece);
        "start or end a take": "R" => Ask(Request::Studio(StudioRequest::Record));
        "new piece, open one": "ctrl+n" => Ask(Request::NewPiece), "ctrl+o" => Open(Topic::Pieces);
        "save, save as": "ctrl+s" => Save, "ctrl+S" => Open(Topic::SaveAs);
        "recall a scene":
            "F1" => recall(1), "F2" => recall(2), "F3" => recall(3), "F4" => recall(4),
            "F5" => recall(5), "F6" => recall(6), "F7" => recall(7), "F8" => recall(8);
        "store a scene":
            "shift+F1" => store(1), "shift+F2" => store(2), "shift+F3" => store(3),
            "shift+F4" => store(4), "shift+F5" => store(5), "shift+F6" => store(6),
            "shift+F7" => store(7), "shift+F8" => store(8);
    }
    "Settings" {
        "open or close them": "tab" => TogglePanel;
        "previous, next page": "pgup" => BrowsePages(-1), "pgdn" => BrowsePages(1);
        "find a setting": "/" => Open(Topic::Find);
        "devices": "i" => ShowSide(Side::Devices(DevicePage::Audio));
        "MIDI learn": "l" => Learn;
    }
    "Window" {
        "stage view": "v" => ToggleStage;
        "dark or light": "d" => ToggleTheme;
        "show age or creatures": "c" => ToggleColouring;
        "calm, without flashes": "w" => ToggleCalm;
        "smaller, larger": "ctrl+-" => Zoom(-1), "ctrl++" => Zoom(1);
        "these keys": "?" => Help;
    }
}

/// Keys that are usual in other programs, each with the key that it stands for here.
const ALIASES: &[(&str, &str)] =
    &[("=", "+"), ("ctrl+=", "ctrl++"), ("ctrl+Z", "ctrl+y"), ("z", "ctrl+z"), ("Z", "ctrl+y")];

fn bindings() -> impl Iterator<Item = &'static (&'static str, WindowAction)> {
    SHORTCUTS.iter().flat_map(|(_, shortcuts)| *shortcuts).flat_map(|shortcut| shortcut.keys)
}

impl WindowAction {
    /// What a key does.
    pub fn of_key(key: &str) -> Option<&'static Self> {
        let key = ALIASES.iter().find(|(alias, _)| *alias == key).map_or(key, |(_, key)| key);
        bindings().find(|(name, _)| *name == key).map(|(_, action)| action)
    }

    /// The key that does this.
    pub fn key(&self) -> Option<&'static str> {
        bindings().find(|(_, action)| action == self).map(|(name, _)| *name)
    }
}

impl Shortcut {
    /// Its keys in short: `, .`, `ctrl+z/y`, `shift+F1…F8`.
    pub fn label(&self) -> String {
        let first = self.keys.first().map_or("", |(name, _)| name);
        let modifier = ["ctrl+", "shift+"].into_iter().find(|prefix| first.starts_with(prefix));
        let modifier = modifier.unwrap_or_default();
        let names = self.keys.iter().map(|(name, _)| name.strip_prefix(modifier).unwrap_or(name));
        match names.collect::<Vec<_>>().as_slice() {
            ["←", "→", "↑", "↓"] => format!("{modifier}arrows"),
            [first, _, _, .., last] => format!("{modifier}{first}…{last}"),
            names => {
                format!("{modifier}{}", names.join(if modifier.is_empty() { " " } else { "/" }))
            }
        }
    }
}
