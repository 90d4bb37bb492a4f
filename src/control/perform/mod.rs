//! Controllers: MIDI learn, keyboards, pad grids and OSC. Callers pass in the time.

mod action;
mod binding;
mod control;
mod controllers;
mod input;
mod keyboard;
mod learn;
mod mapping;
pub mod osc;
mod outlet;
mod setup;
mod surface;
mod tap;
mod target;
mod throttle;
mod transport;
mod wheels;

pub use action::{ACTIONS, NamedAction, name_of};
pub use control::{Control, describe};
pub use controllers::{Controllers, PortId, Reply};
pub use input::{Input, Mmc, Parameters};
pub use keyboard::{GATHERING, Zone};
pub use learn::LearnedMapping;
pub use mapping::{Keys as MappingKeys, Mapping, Mode};
pub use setup::Setup;
pub use surface::{Device, LIGHTS_INTERVAL};
pub use tap::Taps;
pub use target::Target;
pub use throttle::Throttle;
