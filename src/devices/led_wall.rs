//! Sends frames to an LED controller as DDP over UDP, as WLED takes it.

use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

use super::udp::UdpOutput;

const DDP_PORT: u16 = 4048;
/// The data in one packet: 480 LEDs, which fit an Ethernet frame.
const MOST_DATA: usize = 1440;
const VERSION_1: u8 = 0x40;
/// Set on a frame's last packet, which makes the receiver show it.
const PUSH: u8 = 0x01;
/// Red, green and blue, eight bits each.
const RGB_24: u8 = 0x0b;
const DEFAULT_DISPLAY: u8 = 1;

pub struct LedWall {
    output: UdpOutput,
    /// From 1 to 15; zero would mean that packets are not numbered.
    sequence: u8,
}

impl LedWall {
    /// Takes `HOST` or `HOST:PORT`. Looking up a name can take seconds.
    pub fn open(address: &str) -> io::Result<Self> {
        Ok(Self { output: UdpOutput::open(resolve(address.trim())?)?, sequence: 0 })
    }

    /// Sends red, green and blue for each LED. Nothing tells whether anyone receives them.
    pub fn show(&mut self, frame: &[u8]) -> io::Result<()> {
        for (index, data) in frame.chunks(MOST_DATA).enumerate() {
            let offset = index * MOST_DATA;
            let flags =
                if offset + data.len() == frame.len() { VERSION_1 | PUSH } else { VERSION_1 };
            self.sequence = self.sequence % 15 + 1;
            let head = [flags, self.sequence, RGB_24, DEFAULT_DISPLAY];
            let (offset, length) =
                ((offset as u32).to_be_bytes(), (data.len() as u16).to_be_bytes());
            self.output.send(&[&head[..], &offset, &length, data].concat())?;
        }
        Ok(())
    }
}

fn resolve(address: &str) -> io::Result<SocketAddr> {
    let found = match address.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(host) => return Ok((host, DDP_PORT).into()),
        Err(_) if address.contains(':') => address.to_socket_addrs()?,
        Err(_) => (address, DDP_PORT).to_socket_addrs()?,
    };
    // Most LED controllers listen on IPv4 alone.
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| io::Error::other("the name has no address"))
}

#[cfg(test)]
mod tests {
    use super::resolve;

    #[test]
    fn the_port_may_be_left_out() {
        let resolved = |address| resolve(address).map(|found| found.to_string()).ok();
        assert_eq!(resolved("127.0.0.1").as_deref(), Some("127.0.0.1:4048"));
        assert_eq!(resolved("127.0.0.1:5000").as_deref(), Some("127.0.0.1:5000"));
        assert_eq!(resolved("[::1]").as_deref(), Some("[::1]:4048"));
        assert_eq!(resolved("127.0.0.1:wall"), None);
    }
}
