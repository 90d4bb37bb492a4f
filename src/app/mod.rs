//! The running program: its threads, signals and window loop.
//!
//! `docs/architecture.md` has a table of the threads and what each owns.

mod clocked_devices;
mod console;
mod controllers;
mod ends;
mod fades;
pub mod failure_window;
mod file_watcher;
mod file_worker;
mod foreseer;
mod instrument;
#[cfg(feature = "link")]
mod link;
mod midi_out;
mod openers;
mod osc;
mod outputs;
mod reconnector;
mod run;
mod scheduler_thread;
mod services;
mod side_thread;
mod signals;
mod studio_worker;
mod subscribers;
mod synth_out;
mod takes;
mod terminal_key;
pub mod wall;
pub mod window;
mod wiring;

pub use console::status_line;
pub use controllers::read_device;
pub use ends::{Ends, Notices, Requests, State};
pub use fades::LiveFades;
pub use instrument::{Demands, Instrument};
pub use run::{Panicked, run};
pub use services::{ServiceError, ServiceOptions, Services, unknown_presets};
pub use signals::{Signals, quit_on_signals};
pub use subscribers::TimedEvent;
pub use terminal_key::is_listening;
