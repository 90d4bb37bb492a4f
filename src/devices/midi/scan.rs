//! Lists the system's MIDI ports, by names that stay the same when they are plugged in again.

#[cfg(not(target_os = "macos"))]
use midir::{MidiInput, MidiOutput};

use super::own::is_claimed;
use crate::devices::list::numbered;
use crate::devices::{DeviceError, DeviceKind, quiet};
use crate::midi::match_name;
use crate::text::printable;

/// The client name under which lifesynth connects to other ports. Its own ports are not listed.
pub const LINK_CLIENT: &str = "lifesynth link";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub name: String,
    /// Good until it is unplugged. On Windows it is the device's, and so its ports share it.
    pub id: String,
    pub system_name: String,
}

impl Found {
    /// Whether this is the port that the system lists so.
    pub fn is(&self, system_name: &str, id: &str) -> bool {
        self.id == id && self.system_name == system_name
    }
}

/// The ports that take MIDI, without our own. Each name is exact, as a `PortName::System`.
pub fn outputs() -> Vec<String> {
    scan(DeviceKind::MidiOut).unwrap_or_default().into_iter().map(|port| port.name).collect()
}

/// The ports that give MIDI, without our own. Each name is exact, as a `PortName::System`.
pub fn inputs() -> Vec<String> {
    scan(DeviceKind::MidiIn).unwrap_or_default().into_iter().map(|port| port.name).collect()
}

/// Whether the system lets a program make ports of its own.
pub fn has_virtual_ports() -> bool {
    cfg!(unix) && scan(DeviceKind::MidiOut).is_ok()
}

pub fn find(kind: DeviceKind, part: &str) -> Result<Found, DeviceError> {
    let mut ports = scan(kind).map_err(|_| no_midi(&format!("no {kind} matches `{part}`")))?;
    let names: Vec<&str> = ports.iter().map(|port| port.name.as_str()).collect();
    // ALSA's tools show an address, and other programs a name that ends with one.
    let by_address = || ports.iter().position(|port| part.rsplit(' ').next() == Some(&port.id));
    let is_alsa = cfg!(target_os = "linux");
    let found = match_name(part, &names).or_else(|no| by_address().filter(|_| is_alsa).ok_or(no));
    let index =
        found.map_err(|mismatch| DeviceError::mismatch(&kind.to_string(), part, mismatch))?;
    Ok(ports.swap_remove(index))
}

/// Adds to a failure's message that the system has no MIDI at all.
pub fn no_midi(failure: &str) -> DeviceError {
    let reason =
        if cfg!(target_os = "linux") { " (no ALSA sequencer at /dev/snd/seq)" } else { "" };
    DeviceError::Absent(format!("{failure}: there are none, as the system has no MIDI{reason}"))
}

pub fn scan(kind: DeviceKind) -> Result<Vec<Found>, midir::InitError> {
    let mut ports = tidy(listed(kind)?);
    ports.retain(|port| !is_claimed(&port.id));
    ports.retain(|port| !(kind == DeviceKind::MidiIn && is_claimed(&port.name)));
    Ok(ports)
}

/// The name and id of each port, as the system gives them.
fn listed(kind: DeviceKind) -> Result<Vec<(String, String)>, midir::InitError> {
    quiet::silence_alsa();
    #[cfg(target_os = "macos")]
    let (input, output) = &*super::shared::lock(super::core_midi::clients()?);
    Ok(if kind == DeviceKind::MidiIn {
        #[cfg(not(target_os = "macos"))]
        let input = MidiInput::new(LINK_CLIENT)?;
        let ports = input.ports().into_iter();
        ports.filter_map(|port| Some((input.port_name(&port).ok()?, port.id()))).collect()
    } else {
        #[cfg(not(target_os = "macos"))]
        let output = MidiOutput::new(LINK_CLIENT)?;
        let ports = output.ports().into_iter();
        ports.filter_map(|port| Some((output.port_name(&port).ok()?, port.id()))).collect()
    })
}

/// Drops ALSA's address and a client's name that its port repeats, and numbers equal names.
fn tidy(mut ports: Vec<(String, String)>) -> Vec<Found> {
    ports.retain(|(name, _)| !name.starts_with(LINK_CLIENT));
    let names = numbered(ports.iter().map(|(name, id)| {
        let name = name.strip_suffix(&format!(" {id}")).unwrap_or(name).trim();
        let repeated = name.split_once(':').filter(|(client, port)| client == port);
        printable(repeated.map_or(name, |(client, _)| client))
    }));
    let found = |(name, (system_name, id))| Found { name, id, system_name };
    names.into_iter().zip(ports).map(found).collect()
}

#[cfg(test)]
mod tests {
    use super::tidy;

    #[test]
    fn names_lose_what_changes_between_pluggings() {
        let raw = [
            ("UM-ONE:UM-ONE MIDI 1 24:0", "24:0"),
            ("lifesynth link:7.1 130:0", "130:0"),
            ("UM-ONE:UM-ONE MIDI 1 28:0", "28:0"),
            ("aseqdump:aseqdump 128:0", "128:0"),
            ("IAC Driver Bus 1", "-81723"),
        ];
        let tidied = tidy(raw.map(|(name, id)| (name.to_owned(), id.to_owned())).into());
        assert_eq!(
            tidied.into_iter().map(|port| port.name).collect::<Vec<_>>(),
            ["UM-ONE:UM-ONE MIDI 1", "UM-ONE:UM-ONE MIDI 1 #2", "aseqdump", "IAC Driver Bus 1"]
        );
    }

    #[test]
    fn ports_that_share_an_id_or_a_name_are_told_apart() {
        let raw = [
            ("LPX MIDI", r"\\?\usb#vid_1235&pid_0103#1"),
            ("MIDIIN2 (LPX MIDI)", r"\\?\usb#vid_1235&pid_0103#1"),
            ("MIDIIN2 (LPX MIDI)", r"\\?\usb#vid_1235&pid_0103#2"),
        ];
        let tidied = tidy(raw.map(|(name, id)| (name.to_owned(), id.to_owned())).into());
        let places = tidied.iter().map(|port| raw.iter().position(|(name, id)| port.is(name, id)));
        assert_eq!(Vec::from_iter(places), [Some(0), Some(1), Some(2)]);
    }
}
