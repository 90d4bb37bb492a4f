//! The running program: its threads, signals and window loop.
//!
//! `docs/architecture.md` has a table of the threads and what each owns.

mod clocked_devices;
mod console;
mod controllers;
mod ends;
mod file_worker;
mod frame_fit;
mod instrument;
mod master_clock;
mod merge;
mod midi_out;
mod osc;
mod outputs;
mod player;
mod reconnector;
mod recovery;
mod run;
mod saving;
mod scheduler_thread;
mod services;
mod shelf;
mod signals;
mod synth_out;
mod tail;
mod take_recorder;
mod time_of_day;
mod timeline;
pub mod wall;
pub mod window;
mod wiring;

pub use console::status_line;
pub use controllers::read_device;
pub use ends::{Ends, Notices, Requests, State, TimedEvent};
pub use frame_fit::FrameFit;
pub use instrument::{Demands, Instrument};
pub use master_clock::MasterClock;
pub use merge::merge;
pub use player::{EventSink, Player};
pub use run::{Panicked, run};
pub use services::{ServiceError, ServiceOptions, Services};
pub use shelf::fresh_seed;
pub use signals::{Signals, quit_on_signals};
pub use timeline::Timeline;
