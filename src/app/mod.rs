//! The running program: its threads, signals and window loop.
//!
//! `docs/architecture.md` has a table of the threads and what each owns.

mod clocked_devices;
mod console;
mod controllers;
mod ends;
mod file_worker;
mod instrument;
mod merge;
mod midi_out;
mod osc;
mod outputs;
mod reconnector;
mod recovery;
mod run;
mod saving;
mod scheduler_thread;
mod services;
mod shelf;
mod signals;
mod synth_out;
mod take_recorder;
pub mod wall;
pub mod window;
mod wiring;

pub use console::status_line;
pub use controllers::read_device;
pub use ends::{Ends, Notices, Requests, State, TimedEvent};
pub use instrument::{Demands, Instrument};
pub use merge::merge;
pub use run::{Panicked, run};
pub use services::{ServiceError, ServiceOptions, Services};
pub use shelf::fresh_seed;
pub use signals::{Signals, quit_on_signals};
