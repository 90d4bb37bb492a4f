//! MIDI without ports: messages, routing, tuning by bends, and clock in both directions.

pub mod cc;
mod channels;
mod clock_out;
mod destination;
mod drum_map;
mod follower;
mod keys_down;
mod laps;
mod message;
mod outbox;
mod port_name;
mod pulse_filter;
mod router;
mod thinner;
mod wire;

pub use clock_out::{ClockOut, PULSE, SIXTEENTH};
pub use destination::{Destination, Tuning};
pub use drum_map::DrumMap;
pub use follower::{ClockSettings, Cue, Follow, Follower, Loss};
pub use message::{BEND_CENTRE, Message};
pub use outbox::{AT_ONCE, Outbox, Post};
pub use port_name::{Mismatch, PortName, match_name};
pub use router::{Routed, Router};
