//! The sound server appears after the start, and is then killed and restarted again and again.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::peer::{Peer, Received, note_ons, stuck_notes};
use crate::program::{Room, metronome};
use crate::pulse::{self, Ear};
use crate::{Targets, extremes, stalls};

const OUTAGES: usize = 10;
const BPM: u64 = 480;
const BEAT_SECONDS: f64 = 60.0 / BPM as f64;
/// How long after a stall the fits of both servers' clocks have taken it in.
const AFTERMATH: Duration = Duration::from_millis(750);

pub fn report(targets: &mut Targets) {
    let (room, peer, stalls) = (Room::small(), Peer::start(), stalls::watch());
    fs::write(room.path("metronome.toml"), metronome(BPM)).unwrap();
    let playing = room.play("metronome.toml --audio pulseaudio --wait --midi-out jack:peer:in");
    let mut returns = Vec::new();
    for round in 0..=OUTAGES {
        // Uneven, so that the server comes at every phase of the search for it.
        sleep(Duration::from_millis(1500 + round as u64 * 137 % 500));
        let _server = pulse::serve(&room, [48_000, 44_100, 96_000][round % 3]);
        let served = Instant::now();
        returns.push((Ear::open(&room).hear() - served).as_secs_f64());
        sleep(Duration::from_secs(3));
    }
    sleep(Duration::from_secs(1));
    let losses = playing.quit().matches("lost audio device").count();

    let (received, rate) = (peer.received(), peer.rate);
    let (beats, stalls) = (Vec::from_iter(note_ons(&received)), Vec::from_iter(stalls.try_iter()));
    let undisturbed = beats
        .windows(2)
        .filter(|pair| !stalls.iter().any(|it| it.explains(pair[1].0.at, AFTERMATH)));
    let length = |pair: &[(Received, u8)]| (pair[1].0.frame - pair[0].0.frame) as f64 / rate;
    let errors: Vec<f64> =
        undisturbed.map(|pair| (length(pair) - BEAT_SECONDS).abs() * 1000.0).collect();
    let judged = errors.len();
    let (worst_step, (soonest, latest)) = (extremes(errors).1, extremes(returns[1..].to_vec()));
    println!("\nA server that appears after the start is heard after {:.2} s", returns[0]);
    println!("{OUTAGES} restarts at other rates: heard after {soonest:.2} to {latest:.2} s");
    println!(
        "Of {} MIDI beats meanwhile, {judged} were clear of the machine's stalls",
        beats.len()
    );
    println!("The worst of those was {worst_step:.1} ms off its length");
    targets.check(latest.max(returns[0]) < 2.0, "sound within two seconds of its server");
    targets.check(losses == OUTAGES + 1, "one message for each loss of the server");
    targets.check(
        worst_step < 10.0 && 2 * judged > beats.len(),
        "MIDI keeps time to 10 ms through an outage",
    );
    targets.check(stuck_notes(&received) == 0, "no stuck note after outages");
}
