//! The CPU time of the audio callback and of the scheduler, for every preset.

use std::hint::black_box;
use std::sync::Arc;

use cpu_time::ThreadTime;
use lifesynth::unstable::engine::Renderer;
use lifesynth::unstable::midi::{Destination, Router, SIXTEENTH};
use lifesynth::unstable::music::{TempoMap, Tick};
use lifesynth::unstable::piece::Piece;
use lifesynth::unstable::protocol::{Command, EventKind};
use lifesynth::unstable::sequencer::Sequencer;
use lifesynth::unstable::synth::SynthEvent;

use crate::quantiles;

const RATE: u32 = 48_000;
const BUFFER: usize = 128;
const AUDIO_SECONDS: usize = 120;
/// 1,024 bars of 4/4.
const STEPS: usize = 16_384;
const LARGE_BOARD_STEPS: usize = 2048;

pub fn report() {
    println!("\nAudio callback: % of a {BUFFER}-frame period. Scheduler: ms for a sixteenth");
    let heads = ["median", "p99.9", "worst"].map(|head| format!("{head:>8}")).join(" ");
    println!(
        "{:12} {heads} | {heads} | {heads} at 256x256 | ms to jump ahead to bar 257, and back by 8",
        ""
    );
    let period = BUFFER as f64 / f64::from(RATE);
    for name in Piece::preset_names() {
        let piece = Piece::preset(name).unwrap();
        let row = |seconds, unit: f64| {
            let figures = quantiles(seconds, [0.5, 0.999, 1.0]);
            figures.map(|figure| format!("{:8.3}", figure / unit)).join(" ")
        };
        let audio = row(callbacks(&piece), period / 100.0);
        let [ahead, back] = jumps(&piece).map(|seconds| seconds * 1000.0);
        let mut large = piece.clone();
        // A 3D world cannot be so large.
        let large = match large.set("size", "256x256") {
            Ok(()) => row(steps(&large, LARGE_BOARD_STEPS), 0.001),
            Err(_) => format!("{:>26}", "refused"),
        };
        let own = row(steps(&piece, STEPS), 0.001);
        println!("{name:12} {audio} | {own} | {large} | {ahead:8.1} {back:8.2}");
    }
}

fn timed(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64()
}

fn callbacks(piece: &Piece) -> Vec<f64> {
    let (mut renderer, mut feed) = Renderer::new(RATE, Arc::default());
    let (mut sequencer, mut events) = (Sequencer::new(piece), Vec::new());
    let mut tempo = TempoMap::new(sequencer.bpm());
    let (mut left, mut right) = ([0.0; BUFFER], [0.0; BUFFER]);
    let call = |frame: usize| {
        let horizon = (frame + 4 * BUFFER) as f64 / f64::from(RATE);
        sequencer.advance_to(tempo.tick_at(horizon) + 1, &mut events);
        for event in events.drain(..) {
            if let EventKind::Tempo(bpm) = event.kind {
                tempo.set_bpm(event.tick, bpm);
            }
            if let Some(heard) = SynthEvent::from_event(&event.kind) {
                feed.send_at(tempo.frame_at(event.tick, RATE) as i64, heard);
            }
        }
        timed(|| renderer.process(black_box(&mut left), black_box(&mut right)))
    };
    (0..AUDIO_SECONDS * RATE as usize).step_by(BUFFER).map(call).collect()
}

/// Each is a sixteenth's events, routed to a port, and a snapshot.
fn steps(piece: &Piece, count: usize) -> Vec<f64> {
    let (mut sequencer, mut router) =
        (Sequencer::new(piece), Router::new(&[Destination::default()]));
    let (mut events, mut routed) = (Vec::new(), Vec::new());
    let mut step = || {
        sequencer.advance_to(sequencer.now() + SIXTEENTH, &mut events);
        events.drain(..).for_each(|event| router.handle(&event, &mut routed));
        black_box((&routed, sequencer.snapshot()));
        routed.clear();
    };
    (0..count).map(|_| timed(&mut step)).collect()
}

/// What a Song Position costs: to a place never reached, and then to the start of a loop.
fn jumps(piece: &Piece) -> [f64; 2] {
    let mut sequencer = Sequencer::new(piece);
    let bar = sequencer.snapshot().meter.bar();
    [256, 248].map(|bars| timed(|| sequencer.apply(Command::Locate(Tick(bars * bar))).unwrap()))
}
