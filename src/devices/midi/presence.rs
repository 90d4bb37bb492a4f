//! Checks whether a MIDI connection is still there, since no system reports its end.

use std::sync::atomic::{AtomicU32, Ordering};

use super::scan::Found;
use crate::devices::{Connection, DeviceKind};

/// Watches the connection to one of the system's ports.
#[derive(Debug)]
pub struct Presence {
    pub(super) port: Found,
    kind: DeviceKind,
    /// The name of our end, which no other port has.
    pub(super) our_end: String,
}

impl Presence {
    pub(super) fn new(port: Found, kind: DeviceKind) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(1);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        Self { port, kind, our_end: format!("lifesynth {}.{number}", std::process::id()) }
    }

    /// A restarted program gets its old address back, so the subscription itself is checked.
    #[cfg(target_os = "linux")]
    fn is_connected(&self) -> Option<bool> {
        use alsa::seq::{PortSubscribeIter, QuerySubsType, Seq};

        crate::devices::quiet::silence_alsa();
        let sequencer = Seq::open(None, None, true).ok()?;
        let is_input = self.kind == DeviceKind::MidiIn;
        let direction = if is_input { QuerySubsType::READ } else { QuerySubsType::WRITE };
        let mut links = PortSubscribeIter::new(&sequencer, self.port.id.parse().ok()?, direction);
        Some(links.any(|link| {
            let end = sequencer.get_any_port_info(match is_input {
                true => link.get_dest(),
                false => link.get_sender(),
            });
            end.is_ok_and(|end| end.get_name() == Ok(&self.our_end))
        }))
    }

    #[cfg(not(target_os = "linux"))]
    fn is_connected(&self) -> Option<bool> {
        let ports = super::scan::scan(self.kind).ok()?;
        Some(ports.iter().any(|port| self.port.is(&port.system_name, &port.id)))
    }
}

impl Connection for Presence {
    fn name(&self) -> String {
        self.port.name.clone()
    }

    fn is_alive(&mut self) -> bool {
        self.is_connected().unwrap_or(false)
    }
}
