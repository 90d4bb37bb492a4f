//! Watches for moments in which a core runs nothing of ours, whatever its priority.

use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, unbounded};
use lifesynth::unstable::devices::priority::{Priority, raise_priority};

const NAP: Duration = Duration::from_millis(1);
/// The scheduler's margin beyond two buffers. A shorter stall is no excuse for a late note.
const SHORTEST: Duration = Duration::from_millis(5);

#[derive(Debug, Clone, Copy)]
pub struct Stall {
    pub from: Instant,
    pub to: Instant,
}

impl Stall {
    /// Whether it lasted until at most `within` before `moment`.
    pub fn explains(&self, moment: Instant, within: Duration) -> bool {
        (self.from..self.to + within).contains(&moment)
    }
}

/// Starts a thread on each core, above the scheduler's priority, so that the program's own work
/// does not count as a stall.
pub fn watch() -> Receiver<Stall> {
    let (stalls, seen) = unbounded();
    for core in core_affinity::get_core_ids().unwrap() {
        let stalls = stalls.clone();
        thread::spawn(move || {
            assert!(core_affinity::set_for_current(core) && raise_priority(Priority::Midi));
            let mut from = Instant::now();
            loop {
                sleep(NAP);
                let to = Instant::now();
                if to - from > NAP + SHORTEST && stalls.send(Stall { from, to }).is_err() {
                    return;
                }
                from = to;
            }
        });
    }
    seen
}
