//! What the keyboard and mouse do, in terms that belong to no window system.

use std::fmt;

#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    Key(Keystroke),
    /// The pointer is at this pixel, which may lie outside the window.
    Move(f32, f32),
    /// The pointer has left the window.
    Leave,
    Press(Button),
    Release(Button),
    /// Notches of the wheel; positive is away from the hand.
    Wheel(i32),
    /// The clipboard's text, in answer to [`Effect::Paste`](super::Effect::Paste).
    Pasted(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

/// A key is known by the character that it types, so that it is where its label is on any layout.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keycap {
    Char(char),
    Function(u8),
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    Home,
    Enter,
    Tab,
    Escape,
    Backspace,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Keystroke {
    pub keycap: Keycap,
    pub shift: bool,
    /// Control, or Command on a Mac.
    pub control: bool,
    /// Whether it comes from holding the key down.
    pub repeated: bool,
    /// The Latin letter on the same key, when it types another alphabet.
    pub latin: Option<char>,
}

impl From<Keycap> for Keystroke {
    fn from(keycap: Keycap) -> Self {
        Self { keycap, shift: false, control: false, repeated: false, latin: None }
    }
}

/// The key's name in the table of shortcuts.
impl fmt::Display for Keystroke {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.control {
            out.write_str("ctrl+")?;
        }
        if self.shift && !matches!(self.keycap, Keycap::Char(_)) {
            out.write_str("shift+")?;
        }
        out.write_str(match self.keycap {
            Keycap::Char(' ') => "space",
            // Shift alone picks the capital, so that Caps Lock cannot turn `c` into "clear".
            Keycap::Char(typed) => {
                let typed = self.latin.unwrap_or(typed).to_ascii_lowercase();
                return if self.shift { typed.to_ascii_uppercase() } else { typed }.fmt(out);
            }
            Keycap::Function(number) => return write!(out, "F{number}"),
            Keycap::Left => "←",
            Keycap::Right => "→",
            Keycap::Up => "↑",
            Keycap::Down => "↓",
            Keycap::PageUp => "pgup",
            Keycap::PageDown => "pgdn",
            Keycap::Home => "home",
            Keycap::Enter => "enter",
            Keycap::Tab => "tab",
            Keycap::Escape => "esc",
            Keycap::Backspace => "backspace",
        })
    }
}
