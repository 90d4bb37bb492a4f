//! Finds audio devices by host and name.

use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{Device, Host, HostId};

#[cfg(target_os = "linux")]
use super::pulse;
use crate::devices::list::numbered;
use crate::devices::{DeviceError, DeviceKind, jack, quiet};
use crate::midi::{Mismatch, match_name};
use crate::text::{printable, unknown_name};

/// The names of the hosts in order of preference. A sound server comes before its sound card.
pub fn hosts() -> Vec<String> {
    let mut names: Vec<String> = cpal::ALL_HOSTS.iter().map(|host| host_name(*host)).collect();
    names.retain(|name| name != jack::HOST);
    #[cfg(target_os = "linux")]
    names.insert(0, pulse::HOST.to_owned());
    names
}

/// Every output, as `HOST:DEVICE`.
pub fn list() -> Vec<String> {
    let of_host = |host: String| {
        let names: Vec<String> = match host.as_str() {
            #[cfg(target_os = "linux")]
            pulse::HOST => pulse::Server::connect().map(|mut it| it.list()).unwrap_or_default(),
            _ => open_host(&host).map(|it| names_of(&outputs(&it))).unwrap_or_default(),
        };
        names.into_iter().map(move |name| format!("{host}:{name}"))
    };
    hosts().into_iter().flat_map(of_host).collect()
}

/// Adds a list of the outputs to an error. Listing probes each one, so a retry does not call this.
pub fn with_choices(error: DeviceError) -> DeviceError {
    let DeviceError::Absent(problem) = error else { return error };
    DeviceError::absent_among(&problem, &[list(), jack::list(DeviceKind::Audio)].concat())
}

/// The error for a host that has no such output, or is not running.
pub(super) fn absent(host: &str, part: Option<&str>) -> DeviceError {
    let typed = part.map_or_else(|| host.to_owned(), |part| format!("{host}:{part}"));
    DeviceError::Absent(format!("no audio output matches `{typed}`"))
}

/// Of outputs with these names and descriptions, the index of the one that holds `part`.
pub(super) fn choose(
    part: &str,
    labels: impl Iterator<Item = (String, String)>,
) -> Result<Option<usize>, DeviceError> {
    let (names, descriptions): (Vec<_>, Vec<_>) = labels.unzip();
    let found = match match_name(part, &names) {
        Err(Mismatch::Absent(_)) => match_name(part, &descriptions),
        found => found,
    };
    match found {
        Ok(index) => Ok(Some(index)),
        Err(Mismatch::Absent(_)) => Ok(None),
        Err(ambiguous) => Err(DeviceError::mismatch("audio output", part, ambiguous)),
    }
}

/// The output of one of cpal's hosts whose name or description holds `part`, or else its default.
pub(super) fn find(host: &str, part: Option<&str>) -> Result<Device, DeviceError> {
    let absent = || absent(host, part);
    let opened = open_host(host).map_err(|error| match error {
        DeviceError::Absent(_) => absent(),
        refused => refused,
    })?;
    let Some(part) = part else { return opened.default_output_device().ok_or_else(absent) };
    let mut devices = outputs(&opened);
    match choose(part, names_of(&devices).into_iter().zip(devices.iter().map(description)))? {
        Some(index) => Ok(devices.swap_remove(index)),
        // ALSA opens more names than it lists, such as `hw:1,0`.
        None => {
            let id = format!("{host}:{part}").parse().ok();
            id.and_then(|id| opened.device_by_id(&id)).ok_or_else(absent)
        }
    }
}

/// Only Linux has ids that can be read and typed.
pub(super) fn device_name(device: &Device) -> String {
    if cfg!(target_os = "linux") { id(device) } else { printable(&description(device)) }
}

fn names_of(devices: &[Device]) -> Vec<String> {
    numbered(devices.iter().map(device_name))
}

fn id(device: &Device) -> String {
    printable(&device.id().map(|id| id.id().to_owned()).unwrap_or_default())
}

fn description(device: &Device) -> String {
    device.description().map(|description| description.name().to_owned()).unwrap_or_default()
}

fn host_name(host: HostId) -> String {
    host.name().to_lowercase()
}

fn open_host(name: &str) -> Result<Host, DeviceError> {
    quiet::silence_alsa();
    let known = cpal::ALL_HOSTS.iter().find(|host| host_name(**host) == name).ok_or_else(|| {
        let all = hosts().into_iter().chain([jack::HOST.to_owned()]);
        DeviceError::Refused(unknown_name("audio host", name, all))
    })?;
    cpal::host_from_id(*known).map_err(|cause| DeviceError::unopened(name, cause))
}

fn outputs(host: &Host) -> Vec<Device> {
    host.output_devices().map(Iterator::collect).unwrap_or_default()
}
