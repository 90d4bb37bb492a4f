//! lifesynth as a CLAP instrument, and through `clap-wrapper` as a VST3 one.
//!
//! The sequencer allocates, so the audio thread only passes on what the host says, and plays what
//! has been made of it. The host makes up for the delay between the two, which is reported as
//! latency. In an offline bounce the audio thread does the worker's part itself.

mod editor;
mod entry;
mod events;
mod head_start;
mod instance;
mod instrument;
mod main_thread;
mod mappings;
mod outputs;
mod parameters;
mod playout;
mod ports;
mod processor;
mod project;
mod worker;

pub use entry::{Entry, Lifesynth, STEREO_ID, TRACKS_ID};
pub use instance::Instance;
pub use project::{Project, ProjectError};

clack_plugin::clack_export_entry!(Entry);

#[cfg(feature = "vst3")]
clap_wrapper::export_vst3!();
