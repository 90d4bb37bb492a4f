//! A whole performance, from the first note to the last message.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crossbeam_channel::bounded;

use super::console::Console;
use super::{Instrument, Signals, window};
use crate::protocol::{Command, Request};
use crate::view::WindowSettings;

const REFRESH: Duration = Duration::from_millis(50);
/// Time for the note-offs to leave before the process is suspended.
const RELEASING: Duration = Duration::from_millis(100);
/// How long the window may take to close. Its thread may be stuck on a display that has gone.
const CLOSING: Duration = Duration::from_secs(2);

/// The performance did not end as it should.
#[derive(Debug, thiserror::Error)]
#[error("stopped by a fault in the program; every note was released")]
pub struct Panicked;

/// Plays until the piece ends or the user quits, with the window on this thread if there are
/// settings for one. `companions` are dropped after the last event.
pub fn run(
    mut instrument: Instrument,
    signals: &Signals,
    companions: impl Send + 'static,
    window: Option<&WindowSettings>,
) -> Result<(), Panicked> {
    let ends = instrument.ends().clone();
    let has_window = Arc::new(AtomicBool::new(window.is_some()));
    instrument.begin();

    // The terminal may block, so it gets a thread that the music's end does not wait for.
    let (printing, printed) = bounded::<()>(0);
    let (finishing, finished) = bounded::<()>(0);
    thread::spawn({
        let (ends, has_window) = (ends.clone(), has_window.clone());
        move || {
            let (mut console, _printing) = (Console::new(&ends), printing);
            while finished.recv_timeout(REFRESH).is_err_and(|error| error.is_timeout()) {
                console.print_messages(&ends);
                console.print_seed(&ends);
                console.show_status(&ends, has_window.load(Ordering::Relaxed));
            }
            ends.notices
                .faults()
                .summary()
                .into_iter()
                .for_each(|summary| ends.notices.warn(summary));
            console.print_messages(&ends);
        }
    });

    let (window_open, window_closed) = bounded::<()>(0);
    let supervisor = thread::spawn({
        let (ends, signals) = (ends.clone(), signals.clone());
        move || {
            while !ends.state.is_quitting() {
                ends.requests.send_time_of_day();
                signals.suspend_if_asked(|| {
                    ends.requests.send(Command::Panic);
                    thread::sleep(RELEASING);
                });
                thread::sleep(REFRESH / 2);
            }
            drop((instrument, companions, finishing));
            let _ = printed.recv_timeout(CLOSING);
            if window_closed.recv_timeout(CLOSING).is_err_and(|error| error.is_timeout()) {
                std::process::exit(signals.has_panicked().into());
            }
        }
    });

    if let Some(settings) = window {
        // A panic here must not end the process before the notes are released.
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            window::run(&ends, settings)
        })) {
            Ok(Err(error)) => ends.notices.say(format!("{error}; playing on")),
            _ => ends.requests.send(Request::Quit),
        }
        has_window.store(false, Ordering::Relaxed);
    }
    drop(window_open);
    match supervisor.join() {
        Ok(()) if !signals.has_panicked() => Ok(()),
        _ => Err(Panicked),
    }
}
