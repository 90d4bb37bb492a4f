//! Joins minifb's two callbacks, for keys and for characters, into keystrokes.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use minifb::{InputCallback, Key};

use crate::control::window::{Keycap, Keystroke};

/// macOS reports arrows and function keys as characters of this private block too.
const PRIVATE_CHARACTERS: std::ops::RangeInclusive<char> = '\u{e000}'..='\u{f8ff}';

/// Shared with minifb, which calls it during an update. Unlike polling, it misses no quick tap.
#[derive(Clone, Default)]
pub(super) struct Keyboard(Rc<RefCell<Keys>>);

#[derive(Default)]
struct Keys {
    has_focus: bool,
    held: Vec<Key>,
    /// The key whose character comes next, and whether it is repeating.
    last: Option<(Key, bool)>,
    typed: Vec<Keystroke>,
    asks_to_close: bool,
}

impl Keyboard {
    pub fn take(&self) -> Vec<Keystroke> {
        std::mem::take(&mut self.0.borrow_mut().typed)
    }

    /// Whether Alt+F4 was pressed on Windows, where minifb keeps it from the system.
    pub fn asks_to_close(&self) -> bool {
        self.0.borrow().asks_to_close
    }

    pub fn holds_alt(&self) -> bool {
        self.keys().holds(&[Key::LeftAlt, Key::RightAlt])
    }

    fn keys(&self) -> RefMut<'_, Keys> {
        #[cfg(windows)]
        if !cfg!(test) {
            return RefMut::map(self.0.borrow_mut(), |keys| {
                keys.with_alt(super::windows::holds_alt())
            });
        }
        self.0.borrow_mut()
    }

    /// Keys that are let go in another window are never reported to this one.
    pub fn set_focus(&self, has_focus: bool) {
        let keys = &mut *self.0.borrow_mut();
        if std::mem::replace(&mut keys.has_focus, has_focus) && !has_focus {
            keys.held.clear();
        }
    }
}

impl Keys {
    /// minifb never reports Alt on Windows. There either Alt key with Control is AltGr.
    #[cfg(any(windows, test))]
    fn with_alt(&mut self, is_down: bool) -> &mut Self {
        self.held.retain(|key| ![Key::LeftAlt, Key::RightAlt].contains(key));
        let types = self.holds(&[Key::LeftCtrl, Key::RightCtrl]);
        self.held.extend(is_down.then_some(if types { Key::RightAlt } else { Key::LeftAlt }));
        self
    }

    fn holds(&self, keys: &[Key]) -> bool {
        self.held.iter().any(|key| keys.contains(key))
    }

    fn holds_control(&self) -> bool {
        // Windows reports AltGr, which types characters, as Control with Alt.
        self.holds(&[Key::LeftCtrl, Key::RightCtrl]) && !self.holds(&[Key::RightAlt])
            || cfg!(target_os = "macos") && self.holds(&[Key::LeftSuper, Key::RightSuper])
    }

    fn keystroke(&self, keycap: Keycap, repeated: bool) -> Keystroke {
        let shift = self.holds(&[Key::LeftShift, Key::RightShift]);
        Keystroke { keycap, shift, control: self.holds_control(), repeated, latin: None }
    }
}

impl InputCallback for Keyboard {
    fn set_key_state(&mut self, key: Key, is_down: bool) {
        let keys = &mut *self.keys();
        let repeated = keys.held.contains(&key);
        keys.held.retain(|held| *held != key);
        keys.last = is_down.then_some((key, repeated));
        if !is_down {
            return;
        }
        keys.held.push(key);
        keys.asks_to_close |= cfg!(windows) && key == Key::F4 && keys.holds(&[Key::LeftAlt]);
        // Windows types nothing for Control with these keys.
        let sign = match key {
            Key::Minus | Key::NumPadMinus => Some(Keycap::Char('-')),
            Key::Equal | Key::NumPadPlus => Some(Keycap::Char('+')),
            _ => None,
        };
        let keycap = named(key).or(sign.filter(|_| cfg!(windows) && keys.holds_control()));
        // Alt with Tab, and the like, belong to the desktop.
        if let Some(keycap) = keycap.filter(|_| !keys.holds(&[Key::LeftAlt])) {
            keys.typed.push(keys.keystroke(keycap, repeated));
        }
    }

    fn add_char(&mut self, code: u32) {
        let keys = &mut *self.keys();
        let (key, repeated) = keys.last.take().unwrap_or((Key::Unknown, false));
        // X11 and Windows turn Control with a letter into a control code.
        let code =
            if keys.holds_control() && (1..=26).contains(&code) { code + 0x60 } else { code };
        let is_text = |typed: &char| !typed.is_control() && !PRIVATE_CHARACTERS.contains(typed);
        let Some(typed) =
            char::from_u32(code).filter(|typed| is_text(typed) && named(key).is_none())
        else {
            return;
        };
        let latin = letter(key)
            .or(under_cyrillic(typed))
            .filter(|_| typed.is_alphabetic() && !typed.is_ascii());
        keys.typed.push(Keystroke { latin, ..keys.keystroke(Keycap::Char(typed), repeated) });
    }
}

fn letter(key: Key) -> Option<char> {
    (Key::A..=Key::Z).contains(&key).then(|| char::from(b'a' + (key as u8 - Key::A as u8)))
}

/// X11 names a key after its first layout, and so gives no name at all when that is Cyrillic.
fn under_cyrillic(typed: char) -> Option<char> {
    let mut keys = "йцукенгшщзфыівапролдячсмить".chars().zip("qwertyuiopassdfghjklzxcvbnm".chars());
    keys.find(|(cyrillic, _)| typed.to_lowercase().eq([*cyrillic])).map(|(_, latin)| latin)
}

fn named(key: Key) -> Option<Keycap> {
    Some(match key {
        Key::Left => Keycap::Left,
        Key::Right => Keycap::Right,
        Key::Up => Keycap::Up,
        Key::Down => Keycap::Down,
        Key::PageUp => Keycap::PageUp,
        Key::PageDown => Keycap::PageDown,
        Key::Home => Keycap::Home,
        Key::Enter | Key::NumPadEnter => Keycap::Enter,
        Key::Tab => Keycap::Tab,
        Key::Escape => Keycap::Escape,
        Key::Backspace | Key::Delete => Keycap::Backspace,
        _ if (Key::F1..=Key::F12).contains(&key) => Keycap::Function(key as u8 - Key::F1 as u8 + 1),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Holds some keys, the last of which types `code`, and gives the names of the keystrokes.
    fn press(keys: &[Key], code: char) -> Vec<String> {
        let mut keyboard = Keyboard::default();
        keys.iter().for_each(|key| keyboard.set_key_state(*key, true));
        keyboard.add_char(code.into());
        keyboard.take().iter().map(Keystroke::to_string).collect()
    }

    #[test]
    fn a_key_means_what_it_types() {
        assert_eq!(press(&[Key::LeftShift, Key::Minus], '?'), ["?"], "German");
        assert_eq!(press(&[Key::LeftCtrl, Key::Y], '\u{1a}'), ["ctrl+z"], "German, on Windows");
        assert_eq!(press(&[Key::LeftCtrl, Key::RightAlt, Key::Key3], '#'), ["#"], "AltGr");
        assert_eq!(press(&[Key::N], 'т'), ["n"], "Russian");
        assert_eq!(press(&[Key::LeftShift], 'Ь'), ["M"], "Russian, on X11");
        assert_eq!(press(&[Key::C], 'C'), ["c"], "Caps Lock");
    }

    #[test]
    fn the_alt_that_windows_reports_is_altgr_only_with_control() {
        let mut keyboard = Keyboard::default();
        keyboard.keys().with_alt(true);
        keyboard.set_key_state(Key::F4, true);
        assert_eq!(keyboard.take(), [], "no scene is recalled");
        keyboard.set_key_state(Key::LeftCtrl, true);
        keyboard.keys().with_alt(true);
        keyboard.add_char('['.into());
        keyboard.keys().with_alt(false);
        keyboard.add_char(0x13);
        assert_eq!(
            Vec::from_iter(keyboard.take().iter().map(Keystroke::to_string)),
            ["[", "ctrl+s"]
        );
    }

    #[test]
    fn a_named_key_is_reported_once() {
        assert_eq!(press(&[Key::LeftCtrl, Key::Enter], '\r'), ["ctrl+enter"]);
        assert_eq!(press(&[Key::LeftShift, Key::Left], '\u{f702}'), ["shift+←"]);
    }
}
