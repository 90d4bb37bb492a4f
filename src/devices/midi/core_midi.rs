//! The clients through which ports are listed on macOS.

use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use midir::{InitError, MidiInput, MidiOutput};
use objc2_core_foundation::CFRunLoop;

use super::scan::LINK_CLIENT;

/// A run loop returns at once while it has nothing to listen to.
const PAUSE: Duration = Duration::from_millis(100);

/// They are kept, since a client is never disposed of. CoreMIDI tells of ports that come and go on
/// the run loop of the thread that made the first client, so call this before making any other.
pub fn clients() -> Result<&'static Mutex<(MidiInput, MidiOutput)>, InitError> {
    static CLIENTS: OnceLock<Option<Mutex<(MidiInput, MidiOutput)>>> = OnceLock::new();
    let start = || {
        let (made, clients) = crossbeam_channel::bounded(1);
        let listen = move || {
            let _ =
                made.send(MidiInput::new(LINK_CLIENT).ok().zip(MidiOutput::new(LINK_CLIENT).ok()));
            loop {
                CFRunLoop::run();
                thread::sleep(PAUSE);
            }
        };
        thread::Builder::new().name("coremidi".to_owned()).spawn(listen).ok()?;
        clients.recv().ok()?.map(Mutex::new)
    };
    CLIENTS.get_or_init(start).as_ref().ok_or(InitError)
}
