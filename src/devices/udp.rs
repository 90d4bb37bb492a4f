//! The UDP sockets that carry OSC and the LED wall's frames.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

/// No UDP packet is longer, so none is cut short and mistaken for another.
const LONGEST_DATAGRAM: usize = 1 << 16;
/// The longest that [`UdpInput::receive`] waits.
const PATIENCE: Duration = Duration::from_millis(100);

pub struct UdpInput {
    socket: UdpSocket,
    buffer: Vec<u8>,
}

impl UdpInput {
    pub fn open(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        Ok(Self { socket, buffer: vec![0; LONGEST_DATAGRAM] })
    }

    /// Where it listens, with the port that the system chose if port 0 was asked for.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// The next packet, if one comes soon.
    pub fn receive(&mut self) -> Option<&[u8]> {
        let length = self.socket.recv(&mut self.buffer).ok()?;
        self.buffer.get(..length)
    }
}

pub struct UdpOutput {
    socket: UdpSocket,
    receiver: SocketAddr,
}

impl UdpOutput {
    pub fn open(receiver: SocketAddr) -> io::Result<Self> {
        let local: IpAddr = match receiver.ip() {
            loopback if loopback.is_loopback() => loopback,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((local, 0))?;
        // A link that cannot keep up fails a send; it never holds the thread.
        socket.set_nonblocking(true)?;
        Ok(Self { socket, receiver })
    }

    /// Nothing tells whether anyone receives it.
    pub fn send(&self, packet: &[u8]) -> io::Result<()> {
        self.socket.send_to(packet, self.receiver).map(drop)
    }
}
