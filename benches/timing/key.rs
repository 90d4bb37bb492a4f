//! From a key's command to its first sample at another JACK client.

use std::sync::mpsc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use jack::contrib::ClosureProcessHandler;
use jack::{AudioIn, Client, ClientOptions, Control, ProcessScope};
use lifesynth::unstable::app::{Demands, Instrument};
use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::piece::Piece;
use lifesynth::unstable::protocol::Command;

use crate::quantiles;

const KEYS: u64 = 100;
/// Frames of silence after which a sample is a new note.
const GAP: u32 = 480;

pub fn report() {
    let Ok((client, _)) = Client::new("ear", ClientOptions::NO_START_SERVER) else {
        return println!("\nKey to sound: not measured; run under scripts/rig/with-jack");
    };
    let port = client.register_port("in", AudioIn::default()).unwrap();
    let ((onset, onsets), mut silent) = (mpsc::sync_channel(16), GAP);
    let rate = f64::from(client.sample_rate());
    let seconds = move |frames: u32| Duration::from_secs_f64(f64::from(frames) / rate);
    let process = ClosureProcessHandler::new(move |_: &Client, scope: &ProcessScope| {
        for (offset, sample) in (0..).zip(port.as_slice(scope)) {
            let is_loud = sample.abs() > 1e-5;
            if is_loud && silent >= GAP {
                // A period leaves the server one period after it is made.
                let _ = onset.try_send(Instant::now() + seconds(scope.n_frames() + offset));
            }
            silent = if is_loud { 0 } else { silent.saturating_add(1) };
        }
        Control::Continue
    });
    let ear = client.activate_async((), process).unwrap();
    let client = ear.as_client();

    let studio = Studio::from_text("audio.device = 'jack:ear'").unwrap();
    let piece = Piece::preset("plain").unwrap();
    let mut instrument = Instrument::open(&piece, &studio, &Demands::default()).unwrap();
    let ends = instrument.ends().clone();
    ends.requests.send(Command::Stop);
    instrument.begin();
    let press = |count: u64| {
        // An uneven rest, so that keys fall at every phase of the scheduler and the period.
        sleep(Duration::from_micros(250_000 + count * 371 % 5000));
        onsets.try_iter().for_each(drop);
        let pressed = Instant::now();
        ends.requests.send(Command::Play { track: 0, key: 81, velocity: 127 });
        let heard = onsets.recv_timeout(Duration::from_secs(5)).unwrap();
        ends.requests.send(Command::Play { track: 0, key: 81, velocity: 0 });
        (heard - pressed).as_secs_f64() * 1000.0
    };
    let [median, high, worst] = quantiles((0..KEYS).map(press).collect(), [0.5, 0.95, 1.0]);
    let buffer = seconds(client.buffer_size()).as_secs_f64() * 1000.0;
    println!("\nKey to sound in ms, {KEYS} keys, with one buffer of {buffer:.2} as output latency");
    println!(
        "median {median:.2}, p95 {high:.2}, worst {worst:.2}; allowed {:.2}",
        2.0 * buffer + 5.0
    );
}
