//! Knows the ports of this process, so that it never listens to itself.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Listener, Sink};

/// Parts of the names of ports that return whatever is sent to them.
const LOOPBACKS: [&str; 3] = ["midi through", "loopmidi", "loopbe"];
/// System exclusive under the number for non-commercial use, which instruments ignore.
const PROBE: &[u8] = b"\xf0\x7dlifesynth\xf7";
const ECHO_TIME: Duration = Duration::from_millis(50);

static CLAIMED: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn claimed() -> MutexGuard<'static, Vec<String>> {
    CLAIMED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Marks a port as ours until it is dropped: a virtual one by its id, a loopback by its name.
#[derive(Debug)]
pub struct Claim(String);

impl Claim {
    pub fn new(id: String) -> Self {
        claimed().push(id.clone());
        Self(id)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut claimed = claimed();
        if let Some(index) = claimed.iter().position(|id| *id == self.0) {
            claimed.swap_remove(index);
        }
    }
}

pub fn is_claimed(id: &str) -> bool {
    claimed().iter().any(|claimed| claimed == id)
}

pub fn has_loopback_name(name: &str) -> bool {
    // macOS translates all of "IAC Driver" but the first word.
    let mut words = name.split(|letter: char| !letter.is_ascii_alphabetic());
    words.any(|word| word == "IAC") || LOOPBACKS.iter().any(|it| name.to_lowercase().contains(it))
}

/// Whether a port's id on Windows leaves open that it is a loopback, to which users give any name.
pub fn may_be_software(id: &str) -> bool {
    !id.to_lowercase().contains("usb#")
}

/// Whether what is sent to an output comes back on the input that `listen` opens.
pub fn echoes<T>(output: &mut impl Sink, listen: impl FnOnce(Listener) -> Option<T>) -> bool {
    let (heard, echo) = crossbeam_channel::bounded(1);
    let input = listen(Box::new(move |bytes| {
        if bytes == PROBE {
            let _ = heard.try_send(());
        }
    }));
    input.is_some() && output.send(PROBE) && echo.recv_timeout(ECHO_TIME).is_ok()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn a_loopback_is_known_by_its_name_in_any_language() {
        for name in
            ["IAC-Treiber Bus 1", "Gestionnaire IAC Bus 1", "IACドライバ バス1", "loopMIDI Port"]
        {
            assert!(has_loopback_name(name), "{name}");
        }
        assert!(!has_loopback_name("MANIAC MIDI 1"));
    }

    /// Answers each message on its input.
    struct Port(fn(&[u8]) -> &[u8], Arc<Mutex<Option<Listener>>>);

    impl Sink for Port {
        fn send(&mut self, bytes: &[u8]) -> bool {
            self.1.lock().unwrap().iter_mut().for_each(|listener| listener(self.0(bytes)));
            true
        }
    }

    #[test]
    fn a_renamed_loopback_is_known_by_its_echo() {
        let is_loopback = |answer| {
            let input = Arc::<Mutex<Option<Listener>>>::default();
            echoes(&mut Port(answer, input.clone()), |it| Some(input.lock().unwrap().replace(it)))
        };
        assert!(is_loopback(|sent| sent));
        assert!(!is_loopback(|_| &[0xf8]), "a network port that sends clock");
    }
}
