//! MIDI controllers: finding them, reading them and lighting them.

mod catalogue;
mod controller_loop;
mod input_ports;
mod lights;

pub use catalogue::{known_devices, read_device};
pub use controller_loop::{ControllerInput, ControllerLoop};
pub use input_ports::{InputPorts, WantedInputs};
