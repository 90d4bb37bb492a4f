//! Finds what the mouse has done by comparing its state from one update to the next.

use minifb::MouseButton;

use crate::control::window::{Button, Input};

const BUTTONS: [(MouseButton, Button); 3] = [
    (MouseButton::Left, Button::Left),
    (MouseButton::Middle, Button::Middle),
    (MouseButton::Right, Button::Right),
];
/// What minifb reports for one notch of a wheel.
const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 1.0 };

#[derive(Default)]
pub(super) struct PolledMouse {
    place: Option<(f32, f32)>,
    is_down: [bool; BUTTONS.len()],
    /// The part of a notch that a touchpad has scrolled so far.
    scrolled: f32,
}

impl PolledMouse {
    /// Call after each update of the window, with the pointer's `place`.
    pub fn read(
        &mut self,
        window: &minifb::Window,
        place: Option<(f32, f32)>,
        inputs: &mut Vec<Input>,
    ) {
        if std::mem::replace(&mut self.place, place) != place {
            inputs.extend(place.map(|(x, y)| Input::Move(x, y)));
        }
        for ((theirs, ours), was_down) in BUTTONS.into_iter().zip(&mut self.is_down) {
            match (std::mem::replace(was_down, window.get_mouse_down(theirs)), *was_down) {
                (false, true) => inputs.push(Input::Press(ours)),
                (true, false) => inputs.push(Input::Release(ours)),
                _ => {}
            }
        }
        self.scrolled += window.get_scroll_wheel().map_or(0.0, |(_, up)| up / NOTCH);
        if self.scrolled.abs() >= 1.0 {
            inputs.push(Input::Wheel(self.scrolled as i32));
            self.scrolled = self.scrolled.fract();
        }
    }
}
