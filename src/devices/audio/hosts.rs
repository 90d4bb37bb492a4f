//! Finds audio devices by host and name.

use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{Device, Host, HostId};

use crate::devices::{DeviceError, DeviceKind, jack, quiet};
use crate::midi::{Mismatch, match_name};
use crate::text::{printable, unknown_name};

/// The names of cpal's hosts in order of preference. A sound server comes before its sound card.
pub fn hosts() -> Vec<String> {
    let mut names: Vec<String> = cpal::ALL_HOSTS.iter().map(|host| host_name(*host)).collect();
    names.retain(|name| name != jack::HOST);
    names.sort_by_key(|name| name == "alsa");
    names
}

/// Every output, as `HOST:DEVICE`.
pub fn list() -> Vec<String> {
    let of_host = |name: String| {
        let devices = open_host(&name).map(|host| outputs(&host)).unwrap_or_default();
        devices.into_iter().map(move |device| format!("{name}:{}", device_name(&device)))
    };
    hosts().into_iter().flat_map(of_host).collect()
}

/// Adds a list of the outputs to an error. Listing probes each one, so a retry does not call this.
pub fn with_choices(error: DeviceError) -> DeviceError {
    let DeviceError::Absent(problem) = error else { return error };
    DeviceError::absent_among(&problem, &[list(), jack::list(DeviceKind::Audio)].concat())
}

/// The output of a host whose name or description holds `part`, or else its default one.
pub(super) fn find(host: &str, part: Option<&str>) -> Result<Device, DeviceError> {
    let typed = part.map_or_else(|| host.to_owned(), |part| format!("{host}:{part}"));
    let absent = || DeviceError::Absent(format!("no audio output matches `{typed}`"));
    let opened = open_host(host).map_err(|error| match error {
        DeviceError::Absent(_) => absent(),
        refused => refused,
    })?;
    let Some(part) = part else { return opened.default_output_device().ok_or_else(absent) };
    let mut devices = outputs(&opened);
    let names: Vec<String> = devices.iter().map(device_name).collect();
    let descriptions: Vec<String> = devices.iter().map(description).collect();
    let found = match match_name(part, &names) {
        Err(Mismatch::Absent(_)) => match_name(part, &descriptions),
        found => found,
    };
    match found {
        Ok(index) => Ok(devices.swap_remove(index)),
        // ALSA opens more names than it lists, such as `hw:1,0`.
        Err(Mismatch::Absent(_)) => {
            typed.parse().ok().and_then(|id| opened.device_by_id(&id)).ok_or_else(absent)
        }
        Err(ambiguous) => Err(DeviceError::mismatch("audio output", part, ambiguous)),
    }
}

pub(super) fn device_name(device: &Device) -> String {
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
    #[cfg(target_os = "linux")]
    if name == "pulseaudio" && cpal::available_hosts().contains(known) {
        let _ = make_pulse_cookie();
    }
    cpal::host_from_id(*known).map_err(|cause| DeviceError::unopened(name, cause))
}

/// A PulseAudio server turns away a client without a cookie, even where any cookie would do.
/// libpulse makes a random one when there is none; cpal's client does not, so we do.
#[cfg(target_os = "linux")]
fn make_pulse_cookie() -> std::io::Result<()> {
    use std::fs::{self, File};
    use std::io::{self, Read, Write};
    use std::os::unix::fs::OpenOptionsExt;

    let home = std::env::home_dir().ok_or(io::ErrorKind::NotFound)?;
    let folder = home.join(".config/pulse");
    let named = std::env::var_os("PULSE_COOKIE").map(Into::into);
    let mut places = named.into_iter().chain([folder.join("cookie"), home.join(".pulse-cookie")]);
    if places.any(|place| place.exists()) {
        return Ok(());
    }
    let mut cookie = [0; 256];
    File::open("/dev/urandom")?.read_exact(&mut cookie)?;
    fs::create_dir_all(&folder)?;
    let mut private = File::options();
    private.write(true).create_new(true).mode(0o600).open(folder.join("cookie"))?.write_all(&cookie)
}

fn outputs(host: &Host) -> Vec<Device> {
    host.output_devices().map(Iterator::collect).unwrap_or_default()
}
