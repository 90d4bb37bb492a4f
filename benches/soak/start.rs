//! From the start of the process to its first sound.

use std::time::Instant;

use crate::Targets;
use crate::program::Room;
use crate::pulse::{self, Ear};

const SEEDS: u64 = 20;
const MOST_MILLISECONDS: u128 = 300;

pub fn report(targets: &mut Targets) {
    let delay = |seed| {
        let room = Room::small();
        let _server = pulse::serve(&room, 48_000);
        let (mut ear, started) = (Ear::open(&room), Instant::now());
        let playing = room.play(&format!("--seed {seed}"));
        let delay = (ear.hear() - started).as_millis();
        assert!(!playing.quit().contains("display"), "run this under scripts/rig/with-display");
        delay
    };
    let mut delays: Vec<u128> = (1..=SEEDS).map(delay).collect();
    delays.sort_unstable();
    let (median, longest) = (delays[delays.len() / 2], delays[delays.len() - 1]);
    println!("\nFirst sound, over {SEEDS} seeds: median {median} ms, longest {longest} ms");
    targets.check(longest <= MOST_MILLISECONDS, "first sound within 300 ms");
}
