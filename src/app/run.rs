//! A whole performance, from the first note to the last message.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, bounded};

use super::console::Console;
use super::side_thread::{self, keep_running};
use super::terminal_key::was_enter_pressed;
use super::{Ends, Instrument, Signals, window};
use crate::protocol::{Command, Request};
use crate::view::WindowSettings;

const REFRESH: Duration = Duration::from_millis(50);
/// Time for the note-offs to leave before the process is suspended.
const RELEASING: Duration = Duration::from_millis(100);
/// How long the window may take to close. Its thread may be stuck on a display that has gone.
const CLOSING: Duration = Duration::from_secs(2);

/// The scheduler panicked.
#[derive(Debug, thiserror::Error)]
#[error("stopped by a fault in the program; every note was released")]
pub struct Panicked;

/// Plays until the piece ends or the user quits, with the window on this thread if there are
/// settings for one. `services` are dropped after the last event.
pub fn run(
    mut instrument: Instrument,
    signals: &Signals,
    services: impl Send + 'static,
    window: Option<&WindowSettings>,
) -> Result<(), Panicked> {
    let ends = instrument.ends().clone();
    let has_window = Arc::new(AtomicBool::new(window.is_some()));
    instrument.begin();

    // The terminal may block, so it gets a thread that the music's end does not wait for.
    let (running, stopped) = bounded::<()>(0);
    let console = side_thread::spawn("console", &ends.notices, {
        let (ends, has_window) = (ends.clone(), has_window.clone());
        move || print_until(&stopped, &ends, &has_window)
    });

    let (window_open, window_closed) = bounded::<()>(0);
    let supervisor = thread::spawn({
        let (ends, signals) = (ends.clone(), signals.clone());
        move || {
            while keep_running("supervisor", &ends.notices, || supervise(&ends, &signals)).is_none()
            {
            }
            drop((instrument, services, running, console));
            if window_closed.recv_timeout(CLOSING).is_err_and(|error| error.is_timeout()) {
                std::process::exit(ends.state.has_panicked().into());
            }
        }
    });

    if let Some(settings) = window {
        match window::run(&ends, settings) {
            Ok(()) => ends.requests.send(Request::Quit),
            Err(error) => ends.notices.say(format!("{error}; playing on")),
        }
        has_window.store(false, Ordering::Relaxed);
    }
    drop(window_open);
    match supervisor.join() {
        Ok(()) if !ends.state.has_panicked() => Ok(()),
        _ => Err(Panicked),
    }
}

/// Passes on the time of day and Ctrl-Z until the instrument quits.
fn supervise(ends: &Ends, signals: &Signals) {
    while !ends.state.is_quitting() {
        ends.requests.send_time_of_day();
        signals.suspend_if_asked(|| {
            ends.requests.send(Command::Panic);
            thread::sleep(RELEASING);
        });
        thread::sleep(REFRESH / 2);
    }
}

/// Keeps the terminal up to date until `stopped` closes.
fn print_until(stopped: &Receiver<()>, ends: &Ends, has_window: &AtomicBool) {
    let mut console = Console::new(ends);
    while stopped.recv_timeout(REFRESH).is_err_and(|error| error.is_timeout()) {
        console.print_messages(ends);
        console.print_seed(ends);
        if ends.state.snapshot().set.is_some() && was_enter_pressed() {
            ends.requests.send(Request::KeepPiece);
        }
        console.show_status(ends, has_window.load(Ordering::Relaxed));
    }
    if let Some(summary) = ends.notices.faults().summary() {
        ends.notices.warn(summary);
    }
    console.print_messages(ends);
}
