//! The plug-in's CPU time beside that of the program's engine, both paced in real time.
//!
//! Name presets after `--` to run only those.

#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
#[path = "../tests/host/daw.rs"]
mod daw;

use std::hint::black_box;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
use daw::{Daw, Mode, Setup, USUAL};
use lifesynth::unstable::engine::{
    Dispatcher, Feed, Outputs, Renderer, Scheduler, TransportSource,
};
use lifesynth::unstable::midi::Destination;
use lifesynth::unstable::synth::SynthEvent;
use lifesynth::{EventKind, Piece};
use lifesynth_plugin::{STEREO_ID, TRACKS_ID};

const PRESETS: [&str; 4] = ["garden", "groove", "techno", "sleep"];
const SETUP: Setup = Setup { rate: 48_000.0, block: 256, mode: Mode::Unaided, ..USUAL };
const SECONDS: f64 = 15.0;
/// Seconds between the turns of the program's scheduler, and how far each one reaches.
const TURN: f64 = 0.002;
const HORIZON: f64 = 0.02;
/// In bar 264, a beat short of a replay that is made in advance, and so far from the one before.
const FAR_BEAT: f64 = 1055.0;

/// Calls `work` with the second, once in every `period`, and gives the CPU seconds of each call.
fn paced(period: f64, mut work: impl FnMut(f64)) -> Vec<f64> {
    let start = Instant::now();
    let call = |count: usize| {
        let second = count as f64 * period;
        thread::sleep(Duration::from_secs_f64(second).saturating_sub(start.elapsed()));
        let before = ThreadTime::now();
        work(second);
        before.elapsed().as_secs_f64()
    };
    (0..(SECONDS / period) as usize).map(call).collect()
}

/// Shares of a core for all threads and for the audio thread, and of a block for its long calls.
fn cost(play: impl FnOnce(f64) -> Vec<f64>) -> String {
    let (start, period) = (ProcessTime::now(), SETUP.block as f64 / SETUP.rate);
    let mut calls = play(period);
    let all = start.elapsed().as_secs_f64() / SECONDS;
    calls.sort_by(f64::total_cmp);
    let shares =
        [all, calls.iter().sum::<f64>() / SECONDS, calls[calls.len() * 999 / 1000] / period];
    shares.map(|share| format!("{:7.1}", 100.0 * share)).concat()
}

struct ToRenderer(Feed);

impl Outputs for ToRenderer {
    fn send_to_synth(&mut self, seconds: Option<f64>, kind: &EventKind) {
        if let Some(event) = SynthEvent::from_event(kind) {
            self.0.send_at((seconds.unwrap_or_default() * SETUP.rate) as i64, event);
        }
    }

    fn set_ringing_out(&mut self, _: bool, _: f64) {}
}

/// The program's two threads, without a device.
fn program(piece: &Piece) -> String {
    let (mut renderer, feed) = Renderer::new(SETUP.rate as u32, Arc::default());
    let mut sink = Dispatcher::new(ToRenderer(feed), &[Destination::default()], &[None]);
    let mut scheduler = Scheduler::new(piece, &TransportSource::Internal);
    let turn =
        |now| scheduler.advance(now, now + HORIZON, &mut TransportSource::Internal, &mut sink);
    let (mut left, mut right) = ([0.0; SETUP.block], [0.0; SETUP.block]);
    cost(|period| {
        thread::scope(|scope| {
            scope.spawn(|| paced(TURN, turn));
            paced(period, |_| renderer.process(black_box(&mut left), black_box(&mut right)))
        })
    })
}

fn hosted(piece: &Piece, setup: Setup) -> Daw {
    let mut daw = Daw::with(setup, &piece.to_toml());
    daw.bpm = lifesynth::Sequencer::new(piece).bpm();
    daw
}

fn play_block(daw: &mut Daw) {
    daw.run(SETUP.block as i64);
    daw.audio.iter_mut().for_each(Vec::clear);
}

/// Milliseconds of work for a jump while playing.
fn jump(daw: &mut Daw) -> f64 {
    (daw.beat, daw.is_playing, daw.setup.mode) = (FAR_BEAT, true, Mode::RealTime);
    let start = ProcessTime::now();
    play_block(daw);
    1000.0 * start.elapsed().as_secs_f64()
}

/// Gives its cost, and then that of a jump.
fn plug_in(piece: &Piece, setup: Setup) -> (String, f64) {
    let mut daw = hosted(piece, setup);
    // The replays that are made in advance are a cost of each change, and not of playing.
    daw.run(SETUP.rate as i64);
    while daw.instance.with(|instrument| instrument.use_spare_time()) == Some(true) {}
    daw.is_playing = true;
    (cost(|period| paced(period, |_| play_block(&mut daw))), jump(&mut daw))
}

fn main() {
    let named: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("% of a core for all threads, and for the audio thread; its p99.9 in % of a block");
    println!(
        "{:8}{:>21}{:>21}{:>21}  ms for a jump: prepared, not",
        "", "program", "stereo", "multi-out"
    );
    for name in if named.is_empty() { PRESETS.map(String::from).to_vec() } else { named } {
        let mut piece = Piece::preset(&name).unwrap();
        piece.set("seed", "7").unwrap();
        let [(stereo, prepared), (tracks, _)] =
            [STEREO_ID, TRACKS_ID].map(|id| plug_in(&piece, Setup { id, ..SETUP }));
        let cold = jump(&mut hosted(&piece, SETUP));
        println!("{name:8}{}{stereo}{tracks}{prepared:8.1}{cold:8.1}", program(&piece));
    }
}
