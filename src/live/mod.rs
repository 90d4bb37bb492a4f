//! The threads and their wiring.
//!
//! ```text
//! Handle -> conductor: Player -> Outputs -+-> Rack -> audio callback, JACK callback
//!               ^                         +-> a sender thread for each MIDI port
//!           clock input                   +-> subscribers and snapshots
//! ```
//!
//! A keeper thread for each device and port opens it again whenever it is lost.

mod conductor;
mod console;
mod frame_fit;
mod handle;
mod instrument;
mod keeper;
mod master_clock;
mod midi_out;
mod outputs;
pub mod perform;
mod player;
mod rack;
pub mod show;
mod signals;
mod synth_out;
mod tail;
mod time_of_day;
mod timeline;
pub mod wall;
pub mod window;
mod wiring;

pub use console::status_line;
pub use frame_fit::FrameFit;
pub use handle::{Handle, TimedEvent};
pub use instrument::{Demands, Instrument};
pub use keeper::{Keeper, Wanted};
pub use master_clock::MasterClock;
pub use perform::fresh_seed;
pub use player::{Audience, Player};
pub use signals::{Signals, quit_on_signals};
pub use timeline::Timeline;
