//! What each voice costs at full polyphony, and what the synth costs at rest.

use std::hint::black_box;

use lifesynth::unstable::music::Pitch;
use lifesynth::unstable::piece::{TrackSound, Voice};
use lifesynth::unstable::protocol::{EventKind, Note, NoteId};
use lifesynth::unstable::synth::{POLYPHONY, Synth, SynthEvent};

use crate::fonts::{FONTS, STRINGS, send_font};
use crate::{Outcome, RATE, least, timed};

/// Frames in a callback.
const BUFFER: usize = 128;

pub fn send(synth: &mut Synth, event: EventKind) {
    SynthEvent::from_event(&event).into_iter().for_each(|event| synth.handle(event));
}

pub fn send_sound(synth: &mut Synth, track: u8, sound: TrackSound) {
    send(synth, EventKind::TrackSound { track, sound });
}

pub fn send_note(synth: &mut Synth, id: u64, track: u8, voice: Voice, pitch: Pitch, pan: f32) {
    let mut note = Note::new(NoteId(id), track, voice, pitch, 90);
    note.pan = pan;
    send(synth, EventKind::NoteOn(note));
}

/// Renders `frames` and throws them away.
pub fn play(synth: &mut Synth, frames: usize) {
    let (mut left, mut right) = ([0.0; BUFFER], [0.0; BUFFER]);
    for done in (0..frames).step_by(BUFFER) {
        let size = BUFFER.min(frames - done);
        synth.process(&mut left[..size], &mut right[..size]);
        black_box((&left, &right));
    }
}

/// The percentage of a core that `seconds` of sound take.
fn load(synth: &mut Synth, seconds: f64) -> f64 {
    100.0 * timed(|| play(synth, (seconds * f64::from(RATE)) as usize)) / seconds
}

/// A synth with every note it can hold just started, and the seconds that starting them took.
fn crowded(voice: Voice) -> Outcome<(Synth, f64)> {
    let mut synth = Synth::new(RATE);
    for track in 0..16 {
        send_sound(&mut synth, track, TrackSound { voice, decay: 1.0, ..TrackSound::default() });
        send_font(&mut synth, track, FONTS[0], STRINGS)?;
    }
    let seconds = timed(|| {
        for note in 0..POLYPHONY as u64 {
            let pitch = Pitch(36.0 + (note / 16 * 3) as f64);
            send_note(&mut synth, note, (note % 16) as u8, voice, pitch, 0.0);
        }
    });
    Ok((synth, seconds))
}

pub fn report() -> Outcome<()> {
    println!("\nVoice     notes   share of a core   to start a note");
    for name in [
        "sine", "analog", "pad", "bass", "pluck", "keys", "bell", "mallet", "piano", "choir",
        "noise", "drums", "sampler", "grains",
    ] {
        let voice = name.parse()?;
        let notes = crowded(voice)?.0.sounding_notes();
        let share = least(|| Ok(load(&mut crowded(voice)?.0, 0.25)))?;
        let start = least(|| Ok(crowded(voice)?.1 * 1e6 / POLYPHONY as f64))?;
        println!("{name:10}{notes:5}{share:17.1}%{start:15.1} µs");
    }

    let building = least(|| Ok(timed(|| drop(black_box(Synth::new(RATE))))))?;
    println!("Building a synth: {:.1} ms", building * 1000.0);
    let silent = least(|| Ok(load(&mut Synth::new(RATE), 10.0)))?;
    // Within two minutes the default reverb falls through the whole range of a float.
    let mut synth = Synth::new(RATE);
    send_note(&mut synth, 0, 0, Voice::Mallet, Pitch(72.0), 0.0);
    let slowest = (0..12).map(|_| load(&mut synth, 10.0)).fold(0.0, f64::max);
    println!("Silent: {silent:.2}% of a core; the slowest 10 s of a dying tail: {slowest:.2}%");
    if slowest < 2.0 * silent { Ok(()) } else { Err("a dying tail slows it down".into()) }
}
