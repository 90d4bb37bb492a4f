//! Scheduling and rendering, for the live program and for `render` alike. It has no thread, clock,
//! file or device: whoever runs it says what time it is.
//!
//! ```text
//! commands, TransportSource -> Scheduler -> Dispatcher -+-> Feed -> Renderer -> samples
//!                                                       +-> MIDI messages
//!                                                       +-> events with their times
//! ```

mod dispatcher;
mod faults;
mod feed;
mod forerunner;
mod frame_fit;
#[cfg(feature = "unstable")]
pub mod host;
mod jump;
#[cfg_attr(not(feature = "link"), allow(dead_code, reason = "nothing gives it readings"))]
mod link_clock;
mod master_clock;
mod midi_clock;
mod recorder;
mod renderer;
mod ring_out;
mod scheduler;
mod sink;
mod standing;
mod time_of_day;
mod timeline;
mod transport;

pub use dispatcher::{Dispatcher, Outputs, TRANSPORT_LEAD};
pub use faults::Faults;
pub use feed::{Feed, RendererEvent};
pub use forerunner::{Forerunner, Passage};
pub use frame_fit::FrameFit;
pub use link_clock::LinkClock;
#[cfg(any(feature = "link", feature = "unstable"))]
pub use link_clock::{LinkChange, LinkReading};
pub use master_clock::MasterClock;
pub use midi_clock::MidiClock;
pub use recorder::{AudioSink, Fades, Recorder, StemAudio};
pub use renderer::Renderer;
pub use ring_out::{LONGEST_TAIL, SHORTEST_FADE};
pub use scheduler::Scheduler;
pub use sink::{EventSink, StampedEvent};
pub use standing::Standing;
pub use timeline::Timeline;
pub use transport::TransportSource;
