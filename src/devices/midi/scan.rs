//! Lists the system's MIDI ports, by names that stay the same when they are plugged in again.

use midir::{MidiInput, MidiOutput};

use super::own::is_claimed;
use crate::devices::{DeviceError, DeviceKind, quiet};
use crate::midi::match_name;
use crate::text::printable;

/// The client name under which lifesynth connects to other ports. Its own ports are not listed.
pub const LINK_CLIENT: &str = "lifesynth link";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub name: String,
    /// The system's own name for it, good until it is unplugged.
    pub id: String,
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
    quiet::silence_alsa();
    let raw: Vec<(Option<String>, String)> = if kind == DeviceKind::MidiIn {
        let client = MidiInput::new(LINK_CLIENT)?;
        client.ports().iter().map(|port| (client.port_name(port).ok(), port.id())).collect()
    } else {
        let client = MidiOutput::new(LINK_CLIENT)?;
        client.ports().iter().map(|port| (client.port_name(port).ok(), port.id())).collect()
    };
    let mut ports = tidy(raw.into_iter().filter_map(|(name, id)| Some((name?, id))));
    ports.retain(|port| !is_claimed(&port.id));
    ports.retain(|port| !(kind == DeviceKind::MidiIn && is_claimed(&port.name)));
    Ok(ports)
}

/// Drops ALSA's address and a client's name that its port repeats, and numbers equal names.
fn tidy(ports: impl Iterator<Item = (String, String)>) -> Vec<Found> {
    let mut stems: Vec<String> = Vec::new();
    let others = ports.filter(|(name, _)| !name.starts_with(LINK_CLIENT));
    let tidied = others.map(|(name, id)| {
        let name = name.strip_suffix(&format!(" {id}")).unwrap_or(&name).trim();
        let repeated = name.split_once(':').filter(|(client, port)| client == port);
        let stem = printable(repeated.map_or(name, |(client, _)| client));
        stems.push(stem.clone());
        match stems.iter().filter(|earlier| **earlier == stem).count() {
            1 => Found { name: stem, id },
            number => Found { name: format!("{stem} #{number}"), id },
        }
    });
    tidied.collect()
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
        let tidied = tidy(raw.into_iter().map(|(name, id)| (name.to_owned(), id.to_owned())));
        assert_eq!(
            tidied.into_iter().map(|port| port.name).collect::<Vec<_>>(),
            ["UM-ONE:UM-ONE MIDI 1", "UM-ONE:UM-ONE MIDI 1 #2", "aseqdump", "IAC Driver Bus 1"]
        );
    }
}
