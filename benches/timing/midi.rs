//! The sender thread beside a plain sleep loop, at the same time. Both are timed at the call that
//! would hand a message to midir.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use lifesynth::unstable::devices::midi::{Sender, Sink};
use lifesynth::unstable::devices::priority::{Priority, raise_priority};
use lifesynth::unstable::midi::{Message, Post};

use crate::quantiles;

/// Clock at 120 BPM, with a note starting or ending between every third pair of pulses.
const PULSES: u32 = 1440;
const PERIOD: Duration = Duration::from_nanos(20_833_333);
const HORIZON: Duration = Duration::from_millis(15);
/// An error of more milliseconds is no timer's: the machine, or the thread, was not running.
const STALL: f64 = 2.0;

/// Notes the time of each message, and the thread's CPU time so far.
struct Stopwatch(mpsc::Sender<(Instant, Duration)>);

impl Sink for Stopwatch {
    fn send(&mut self, _: &[u8]) -> bool {
        self.0.send((Instant::now(), ThreadTime::now().as_duration())).is_ok()
    }
}

fn schedule(start: Instant) -> Vec<(Instant, Message)> {
    let mut messages = Vec::new();
    for pulse in 0..PULSES {
        let due = start + PERIOD * pulse;
        messages.push((due, Message::Pulse));
        let (channel, key) = (0, 60);
        match pulse % 6 {
            0 => messages.push((due + PERIOD / 2, Message::NoteOn { channel, key, velocity: 100 })),
            3 => messages.push((due + PERIOD / 2, Message::NoteOff { channel, key })),
            _ => {}
        }
    }
    messages
}

fn sleep_until(time: Instant) {
    thread::sleep(time.saturating_duration_since(Instant::now()));
}

pub fn report() {
    let epoch = Instant::now();
    let start = epoch + Duration::from_millis(200);
    // A quarter of a period apart, so that neither wakes the other's processor.
    let (ours, theirs) = (schedule(start), schedule(start + PERIOD / 4));
    let ((our_watch, our_times), (their_watch, their_times)) = (mpsc::channel(), mpsc::channel());
    thread::scope(|scope| {
        scope.spawn(|| {
            let mut stopwatch = Stopwatch(their_watch);
            for (due, _) in &theirs {
                sleep_until(*due);
                stopwatch.send(&[]);
            }
        });
        scope.spawn(|| {
            let granted = if raise_priority(Priority::Scheduler) { "granted" } else { "refused" };
            println!("MIDI error in ms, {} messages; real-time priority {granted}", ours.len());
            let sender = Sender::start(epoch, Arc::default());
            assert!(sender.plug(Box::new(Stopwatch(our_watch))));
            for (due, message) in &ours {
                sleep_until(*due - HORIZON);
                assert!(sender.post(Post::At((*due - epoch).as_nanos() as i64, *message)));
            }
            thread::sleep(Duration::from_millis(500));
        });
    });
    let heads = ["median", "p99", "worst", "core %", "stalled %", "p99 of rest"];
    println!("{:12}{}", "", heads.map(|head| format!("{head:>12}")).concat());
    print_row("lifesynth", &ours, our_times.iter().collect());
    print_row("sleep loop", &theirs, their_times.iter().collect());
}

fn print_row(name: &str, wanted: &[(Instant, Message)], sent: Vec<(Instant, Duration)>) {
    assert_eq!(sent.len(), wanted.len());
    let error = |((due, _), (at, _)): (&(Instant, _), &(Instant, _))| {
        (*at - *due).max(*due - *at).as_secs_f64() * 1000.0
    };
    let errors: Vec<f64> = wanted.iter().zip(&sent).map(error).collect();
    let rest: Vec<f64> = errors.iter().copied().filter(|error| *error < STALL).collect();
    let stalled = 100.0 * (1.0 - rest.len() as f64 / errors.len() as f64);
    let ([median, high, worst], [rest]) =
        (quantiles(errors, [0.5, 0.99, 1.0]), quantiles(rest, [0.99]));
    let core = 100.0 * sent[sent.len() - 1].1.div_duration_f64(PERIOD * PULSES);
    let figures = [median, high, worst, core, stalled, rest];
    println!("{name:12}{}", figures.map(|figure| format!("{figure:12.3}")).concat());
}
