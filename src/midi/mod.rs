//! MIDI without ports: messages, routing, tuning by bends, and clock in both directions.

mod channels;
mod destination;
mod ledger;
mod message;
mod port_name;
mod router;
mod thinner;

pub use destination::{Destination, Tuning};
pub use message::Message;
pub use port_name::{Mismatch, PortName, match_name};
pub use router::{Routed, Router};
