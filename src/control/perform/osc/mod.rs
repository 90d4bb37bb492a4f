//! OSC: where it is taken and sent, and what its packets mean.

mod broadcast;
mod pattern;
mod receive;

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::str::FromStr;

pub use broadcast::Broadcast;
pub use receive::{decode, interpret};

use crate::piece::{Param, settings, text_settings};
use crate::text::Invalid;

/// `[ADDRESS:]PORT`, on this machine unless an address is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Endpoint(pub SocketAddr);

text_settings!(Endpoint);

impl FromStr for Endpoint {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let port = text.trim().trim_start_matches("localhost:").parse();
        let local = port.map(|port| SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), port));
        local.or_else(|_| text.trim().parse()).map(Self).map_err(|_| {
            Invalid::is_not(text, "a port, or an IP address with a port: 9000 or 192.168.1.5:9000")
        })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

settings! {
    /// A studio's `[osc]`.
    pub struct OscSettings {
        /// Where commands are taken.
        listen "in": Option<Endpoint> = None, Param::text().or("off");
        /// Where notes and beats are sent.
        send "out": Option<Endpoint> = None, Param::text().or("off");
    }
}
