//! The thread that mirrors the board on an LED wall.

use std::io;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

use super::side_thread::keep_running;
use super::{Ends, State};
use crate::devices::led_wall::LedWall;
use crate::text::printable;
use crate::view::{WallSettings, light_wall};

/// 40 frames a second, which a controller on Wi-Fi can take.
const FRAME: Duration = Duration::from_millis(25);
/// A still picture is sent this often, since WLED goes back to its own after 2.5 s of silence.
const KEEP_ALIVE: Duration = Duration::from_millis(500);
const RETRY: Duration = Duration::from_secs(2);
/// The longest wait for the wall to go dark. Its thread may be stuck looking up a name.
const LAST_FRAME: Duration = Duration::from_millis(300);

/// Keep it until the instrument has quit: dropping it then lets the wall go dark before the
/// process ends.
#[must_use]
pub struct Wall {
    state: State,
    /// Closes when the wall's thread ends.
    ended: Receiver<()>,
}

impl Drop for Wall {
    fn drop(&mut self) {
        if self.state.is_quitting() {
            let _ = self.ended.recv_timeout(LAST_FRAME);
        }
    }
}

/// Starts the thread if the wall has an address. It ends when the instrument quits.
pub fn start(ends: &Ends, settings: &WallSettings) -> Wall {
    let (running, ended) = crossbeam_channel::bounded(0);
    if let Some(address) = settings.address.clone() {
        let (ends, settings) = (ends.clone(), settings.clone());
        thread::spawn(move || {
            keep_running("LED wall", &ends.notices, || mirror(&ends, &address, &settings));
            drop(running);
        });
    }
    Wall { state: ends.state.clone(), ended }
}

fn mirror(ends: &Ends, address: &str, settings: &WallSettings) {
    let mut has_warned = false;
    while !ends.state.is_quitting() {
        let Err(cause) = LedWall::open(address).and_then(|wall| send_frames(ends, wall, settings))
        else {
            return;
        };
        if !std::mem::replace(&mut has_warned, true) {
            let address = printable(address);
            ends.notices
                .warn(format!("cannot reach the LED wall at `{address}`: {cause}; still trying"));
        }
        thread::sleep(RETRY);
    }
}

fn send_frames(ends: &Ends, mut wall: LedWall, settings: &WallSettings) -> io::Result<()> {
    let (mut shown, mut sent) = (Vec::new(), Instant::now());
    while !ends.state.is_quitting() {
        let frame = light_wall(&ends.state.snapshot(), settings);
        if frame != shown || sent.elapsed() >= KEEP_ALIVE {
            match wall.show(&frame) {
                Ok(()) => (shown, sent) = (frame, Instant::now()),
                // The link is busy, and the next frame will do instead.
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
                Err(cause) => return Err(cause),
            }
        }
        thread::sleep(FRAME);
    }
    wall.show(&vec![0; shown.len()])
}
