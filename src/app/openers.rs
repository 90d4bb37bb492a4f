//! The functions with which a reconnector opens a device or a port, each time that it must.

use std::sync::Arc;

use crossbeam_channel::Sender;

use crate::devices::audio::{Stream, hosts};
use crate::devices::jack::{self, Patchbay, Plan};
use crate::devices::midi::{self, Output};
use crate::devices::{Attachment, Connection, DeviceError};
use crate::engine::Faults;
use crate::files::studio::AudioSettings;
use crate::midi::PortName;

type Opened = Result<(Box<dyn Connection>, Attachment), DeviceError>;

/// Tries each host in turn, and then stays with the one that worked: taking the sound card while
/// its server restarts would lock that server out.
pub fn audio_opener(
    audio: &AudioSettings,
    is_on_jack: bool,
    patchbay: Patchbay,
    faults: &Arc<Faults>,
) -> impl FnMut() -> Opened + use<> {
    let mut candidates = match &audio.device {
        _ if is_on_jack => vec![jack::HOST.to_owned()],
        Some(named) => vec![named.host.clone()],
        None => [hosts(), vec![jack::HOST.to_owned()]].concat(),
    };
    let (buffer, faults) = (audio.buffer, faults.clone());
    let plan = Plan {
        has_audio: true,
        audio_to: audio.device.as_ref().and_then(|named| named.device.clone()),
        first_channel: usize::from(audio.channel) - 1,
        track_outputs: audio.track_outputs.into(),
    };
    let open = move |host: &str| -> Opened {
        if host == jack::HOST {
            let unused = Some(patchbay.clone()).filter(|it| !it.is_open());
            return unused.unwrap_or_default().open(&plan, &faults);
        }
        let part = plan.audio_to.as_deref();
        let (stream, attachment) = Stream::open(host, part, buffer, plan.first_channel, &faults)?;
        Ok((Box::new(stream), attachment))
    };
    move || {
        if let [only] = candidates.as_slice() {
            return open(only);
        }
        let first = candidates.iter().find_map(|host| Some((host.clone(), open(host).ok()?)));
        let (host, opened) = first.ok_or(DeviceError::Absent("no audio device".into()))?;
        candidates = vec![host];
        Ok(opened)
    }
}

/// Opens a device, and passes its attachment to the scheduler.
pub fn attach(
    mut open: impl FnMut() -> Opened,
    arrivals: Sender<Attachment>,
) -> impl FnMut() -> Result<Box<dyn Connection>, DeviceError> {
    move || {
        let (connection, attachment) = open()?;
        let _ = arrivals.send(attachment);
        Ok(connection)
    }
}

/// Opens a port, and passes it to the thread that sends to it.
pub fn plug(
    name: PortName,
    sender: midi::Sender,
) -> impl FnMut() -> Result<Box<dyn Connection>, DeviceError> {
    move || {
        // Windows may not open a port again while its lost connection is held.
        sender.unplug();
        let (sink, connection) = Output::open(&name)?.split();
        let blocked = || DeviceError::Absent(format!("{name} is blocked"));
        sender.plug(sink).then_some(connection).ok_or_else(blocked)
    }
}
