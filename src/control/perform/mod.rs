//! Controllers: MIDI learn, keyboards, pad grids and OSC. Time is given to them, never read.

mod action;
mod binding;
mod control;
mod controllers;
mod keyboard;
mod learn;
mod mapping;
pub mod osc;
mod setup;
mod surface;
mod tap;
mod target;
mod throttle;

pub use action::{ACTIONS, Action, name_of};
pub use control::{Control, describe};
pub use controllers::{Controllers, PortId, Reply};
pub use learn::Lesson;
pub use mapping::{Mapping, Mode};
pub use setup::Setup;
pub use surface::{Device, LIGHTS_INTERVAL};
pub use tap::Taps;
pub use target::Target;
pub use throttle::Throttle;
