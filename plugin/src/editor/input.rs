//! The window's keys and mouse, as the editor takes them.

use baseview::{MouseButton, MouseEvent, ScrollDelta};
use keyboard_types::{Key, KeyboardEvent, Modifiers, NamedKey};
use lifesynth::unstable::control::window::{Button, Input, Keycap, Keystroke};

/// Pixels of a touchpad's scrolling that make one notch of a wheel.
const NOTCH: f32 = 24.0;

#[derive(Default)]
pub struct Mouse {
    /// What is left of a notch.
    scrolled: f32,
    /// With Alt, the left button stands for the middle one until it is let go.
    is_left_the_middle: bool,
}

impl Mouse {
    pub fn input_of(&mut self, event: &MouseEvent) -> Option<Input> {
        if let MouseEvent::ButtonPressed { button: MouseButton::Left, modifiers } = event {
            self.is_left_the_middle = modifiers.contains(Modifiers::ALT);
        }
        Some(match event {
            MouseEvent::CursorMoved { position, .. } => {
                Input::Move(position.x as f32, position.y as f32)
            }
            MouseEvent::CursorLeft => Input::Leave,
            MouseEvent::ButtonPressed { button, .. } => Input::Press(self.button(*button)?),
            MouseEvent::ButtonReleased { button, .. } => Input::Release(self.button(*button)?),
            MouseEvent::WheelScrolled { delta, .. } => {
                self.scrolled += match delta {
                    ScrollDelta::Lines { y, .. } => *y,
                    ScrollDelta::Pixels { y, .. } => y / NOTCH,
                };
                let notches = self.scrolled.trunc();
                self.scrolled -= notches;
                Input::Wheel(Some(notches as i32).filter(|notches| *notches != 0)?)
            }
            _ => return None,
        })
    }

    fn button(&self, button: MouseButton) -> Option<Button> {
        match button {
            MouseButton::Left if !self.is_left_the_middle => Some(Button::Left),
            MouseButton::Left | MouseButton::Middle => Some(Button::Middle),
            MouseButton::Right => Some(Button::Right),
            _ => None,
        }
    }
}

pub fn keystroke(event: &KeyboardEvent) -> Option<Keystroke> {
    let holds = |modifiers| event.modifiers.intersects(modifiers);
    let letter = event.code.to_string().strip_prefix("Key").and_then(|it| it.parse::<char>().ok());
    let (keycap, latin) = match &event.key {
        Key::Character(text) => {
            let typed = text.chars().next()?;
            // Control with a letter may type a control code.
            let typed = if typed.is_control() { letter? } else { typed };
            (Keycap::Char(typed), letter.filter(|_| typed.is_alphabetic() && !typed.is_ascii()))
        }
        // Alt with Tab, and the like, belong to the desktop.
        Key::Named(_) if holds(Modifiers::ALT) => return None,
        Key::Named(named) => (named_keycap(*named)?, None),
    };
    // Windows reports AltGr as Control with Alt.
    let control = holds(Modifiers::CONTROL | Modifiers::META) && !holds(Modifiers::ALT);
    Some(Keystroke {
        keycap,
        shift: holds(Modifiers::SHIFT),
        control,
        repeated: event.repeat,
        latin,
    })
}

fn named_keycap(key: NamedKey) -> Option<Keycap> {
    Some(match key {
        NamedKey::ArrowLeft => Keycap::Left,
        NamedKey::ArrowRight => Keycap::Right,
        NamedKey::ArrowUp => Keycap::Up,
        NamedKey::ArrowDown => Keycap::Down,
        NamedKey::PageUp => Keycap::PageUp,
        NamedKey::PageDown => Keycap::PageDown,
        NamedKey::Home => Keycap::Home,
        NamedKey::Enter => Keycap::Enter,
        NamedKey::Tab => Keycap::Tab,
        NamedKey::Escape => Keycap::Escape,
        NamedKey::Backspace | NamedKey::Delete => Keycap::Backspace,
        other => Keycap::Function(other.to_string().strip_prefix('F')?.parse().ok()?),
    })
}
