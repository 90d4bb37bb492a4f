//! The synth's work in each audio callback, for every preset.

use lifesynth::unstable::music::TempoMap;
use lifesynth::unstable::render::Performance;
use lifesynth::unstable::synth::{Synth, SynthEvent};
use lifesynth::{EventKind, Piece, RenderOptions};

use crate::voices::{BUFFER, play};
use crate::{Outcome, RATE, timed};

/// A preset's events for three minutes, with their frames.
fn events(preset: &str) -> Outcome<Vec<(usize, SynthEvent)>> {
    let mut piece = Piece::preset(preset)?;
    piece.set("length", "3m")?;
    let mut performance = Performance::new(&piece, &RenderOptions::default(), &|_| true)?;
    let (mut tempo, mut events) = (TempoMap::new(performance.sequencer().bpm()), Vec::new());
    while let Some(batch) = performance.next_events() {
        for event in batch {
            if let EventKind::Tempo(bpm) = event.kind {
                tempo.set_bpm(event.tick, bpm);
            }
            let frame = (tempo.seconds_at(event.tick) * f64::from(RATE)).round() as usize;
            events.extend(SynthEvent::from_event(&event.kind).map(|event| (frame, event)));
        }
    }
    Ok(events)
}

/// The seconds that each callback takes, and the most notes that sounded.
fn callbacks(events: &[(usize, SynthEvent)]) -> (Vec<f64>, usize) {
    let (mut synth, mut most_notes) = (Synth::new(RATE), 0);
    let last = events.last().map_or(0, |(frame, _)| *frame);
    let mut events = events.iter().peekable();
    let mut callback = |start: usize| {
        most_notes = synth.sounding_notes().max(most_notes);
        timed(|| {
            let (mut done, end) = (start, start + BUFFER);
            while let Some(&(frame, event)) = events.next_if(|(frame, _)| *frame < end) {
                play(&mut synth, frame - done);
                synth.handle(event);
                done = frame;
            }
            play(&mut synth, end - done);
        })
    };
    let times = (0..=last).step_by(BUFFER).map(&mut callback).collect();
    (times, most_notes)
}

pub fn report() -> Outcome<()> {
    let period = BUFFER as f64 / f64::from(RATE);
    println!("\nCallbacks of {BUFFER} frames, as a share of their period");
    println!("Preset          most notes   median    99.9%  longest");
    let mut worst = 0.0_f64;
    for preset in Piece::preset_names() {
        let events = events(preset)?;
        let (mut times, notes) = callbacks(&events);
        // Each callback does the same work again, so the lesser time is free of the pauses that a
        // virtual machine's host charges to the thread.
        for (time, again) in times.iter_mut().zip(callbacks(&events).0) {
            *time = time.min(again);
        }
        times.sort_by(f64::total_cmp);
        let share = |rank: f64| 100.0 * times[(rank * (times.len() - 1) as f64) as usize] / period;
        println!(
            "{preset:16}{notes:10}{:8.1}%{:8.1}%{:8.1}%",
            share(0.5),
            share(0.999),
            share(1.0)
        );
        worst = worst.max(share(0.999));
    }
    if worst <= 25.0 { Ok(()) } else { Err("a preset takes over a quarter of the period".into()) }
}
