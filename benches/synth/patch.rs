//! The reference patch: 64 notes for 20 s, each two detuned band-limited saws through a swept
//! resonant low-pass, an envelope and a pan.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use lifesynth::unstable::music::Pitch;
use lifesynth::unstable::piece::{TrackSound, Voice};
use lifesynth::unstable::synth::Synth;

use crate::voices::{play, send_note, send_sound};
use crate::{Outcome, RATE, least, peer, supercollider, timed};

const ROUNDS: usize = 4;
const NOTES: usize = 64;
pub const SECONDS: u32 = 20;
/// The second saw's frequency, as a multiple of the first's.
pub const DETUNE: f64 = 1.005;

/// The pitch and pan of each of the first `count` notes.
pub fn notes(count: usize) -> impl Iterator<Item = (Pitch, f32)> {
    (0..count).map(|note| (Pitch(36.0 + 0.75 * note as f64), (note % 9) as f32 / 4.0 - 1.0))
}

/// Ours is the whole synth, with its effects and limiter running. Its sweep comes as a knob that
/// never rests, as modulation sends it.
fn ours(mut synth: Synth) -> Outcome<f64> {
    let mut sound = TrackSound { voice: Voice::Analog, level: -18.0, ..TrackSound::default() };
    send_sound(&mut synth, 0, sound);
    for (id, (pitch, pan)) in (0..).zip(notes(NOTES)) {
        send_note(&mut synth, id, 0, Voice::Analog, pitch, pan);
    }
    let seconds = timed(|| {
        for step in 0..32 * SECONDS {
            sound.brightness = 0.5 + 0.3 * (step as f32 * 0.06).sin();
            send_sound(&mut synth, 0, sound);
            play(&mut synth, RATE as usize / 32);
        }
    });
    if synth.sounding_notes() == NOTES { Ok(seconds) } else { Err("notes were lost".into()) }
}

fn csound(folder: &Path, filter: &str, count: usize) -> Outcome<f64> {
    let orchestra = format!(
        "sr = {RATE}\nksmps = 64\nnchnls = 2\n0dbfs = 1\n\
         instr 1\n\
           asaws = vco2(1, p4) + vco2(1, p4 * {DETUNE})\n\
           asoft {filter} asaws, 1800 + oscil:k(1200, 0.3), 2.5\n\
           kenvelope linen 0.02, 0.01, p3, 0.5\n\
           outs asoft * (kenvelope * sqrt(1 - p5)), asoft * (kenvelope * sqrt(p5))\n\
         endin\n"
    );
    let mut score = format!("f 0 {SECONDS}\n");
    for (pitch, pan) in notes(count) {
        writeln!(score, "i 1 0 {SECONDS} {} {}", pitch.hertz(), 0.5 + 0.5 * pan)?;
    }
    fs::write(folder.join("patch.orc"), orchestra)?;
    fs::write(folder.join("patch.sco"), score)?;
    peer::seconds(folder, "csound -d -m0 -W -s -o out.wav patch.orc patch.sco")
}

/// A peer's seconds for the notes alone: a run with them, less one that only starts and writes.
fn net_seconds(folder: &Path, run: impl Fn(usize) -> Outcome<f64>) -> Outcome<f64> {
    let idle = least(|| run(0))?;
    let busy = least(|| run(NOTES))?;
    if (peer::length_of_sound(&folder.join("out.wav"))? - f64::from(SECONDS)).abs() > 0.1 {
        return Err("a peer's sound has the wrong length".into());
    }
    Ok(busy - idle)
}

pub fn compare() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let with_filter = |filter| net_seconds(folder, |count| csound(folder, filter, count));
    let players: [(&str, &dyn Fn() -> Outcome<f64>); 5] = [
        ("Csound: vco2, zdf_2pole", &|| with_filter("zdf_2pole")),
        ("Csound: vco2, lowpass2", &|| with_filter("lowpass2")),
        ("scsynth: Saw, RLPF", &|| net_seconds(folder, |count| supercollider::run(folder, count))),
        ("analog", &|| least(|| ours(Synth::new(RATE)))),
        ("analog, oldest instructions", &|| least(|| ours(Synth::baseline(RATE)))),
    ];
    // In turns, since a shared machine is slow for seconds at a time.
    let mut seconds = [f64::MAX; 5];
    for _ in 0..ROUNDS {
        for ((_, play), least) in players.iter().zip(&mut seconds) {
            *least = play()?.min(*least);
        }
    }
    let [peers @ .., best, oldest] = seconds;
    let fastest = peers.into_iter().fold(f64::MAX, f64::min);

    println!("\nThe reference patch             notes in real time   against the fastest peer");
    for ((name, _), seconds) in players.iter().zip(seconds) {
        let notes = NOTES as f64 * f64::from(SECONDS) / seconds;
        println!("{name:32}{notes:18.0}{:26.2}x", fastest / seconds);
    }
    match fastest >= 3.0 * best && fastest >= 2.0 * oldest {
        true => Ok(()),
        false => {
            Err("analog is not three times as fast, and twice with the oldest instructions".into())
        }
    }
}
