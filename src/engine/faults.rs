//! Counts what went wrong in real time.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::text::plural;

/// Shared by every real-time thread, and read for the status line and at exit.
#[derive(Debug, Default)]
pub struct Faults {
    /// Times that the audio device ran dry.
    pub dropouts: Counter,
    /// Notes that started after their moment.
    pub late: Counter,
    /// Notes left out because a queue was full or their moment was long past.
    pub dropped: Counter,
    /// Times that the thread of a MIDI output panicked and was started again.
    pub restarts: Counter,
}

#[derive(Debug, Default)]
pub struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, count: u64) {
        self.0.fetch_add(count, Ordering::Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

impl Faults {
    pub fn total(&self) -> u64 {
        self.dropouts.get() + self.late.get() + self.dropped.get() + self.restarts.get()
    }

    /// Such as "1 dropout, 3 late notes"; `None` if all went well.
    pub fn summary(&self) -> Option<String> {
        let counts = [
            (&self.dropouts, "dropout"),
            (&self.late, "late note"),
            (&self.dropped, "dropped note"),
            (&self.restarts, "restarted MIDI output"),
        ];
        let worded = counts.into_iter().filter_map(|(counter, what)| match counter.get() {
            0 => None,
            count => Some(plural(count, what)),
        });
        worded.reduce(|first, second| format!("{first}, {second}"))
    }
}
