//! Whether each beat of an eight-hour render is on its frame. A preset's notes overlap and vary,
//! so this takes a metronome, at a tempo whose beat is no whole number of frames.

use std::fs;

use crate::program::{Room, metronome};
use crate::{Targets, extremes, flac, minutes};

const BPM: u64 = 133;
const RATE: u64 = 44_100;
/// Frames of digital silence after which a sample starts a beat.
const GAP: u64 = RATE / 20;

pub fn report(targets: &mut Targets) {
    let (room, minutes) = (Room::large(), minutes(480));
    fs::write(room.path("beat.toml"), metronome(BPM)).unwrap();
    let options = format!("--duration {minutes}m --sample-rate {RATE} --depth 24");
    room.cost(&format!("render beat.toml {options} -o beat.flac"));

    let (mut onsets, mut frame, mut last_loud) = (Vec::new(), 0, None);
    flac::read(&room.path("beat.flac"), |samples| {
        for left in samples.iter().step_by(2) {
            if *left != 0.0 && last_loud.replace(frame).is_none_or(|it| frame - it > GAP) {
                onsets.push(frame);
            }
            frame += 1;
        }
    });
    let exact = |beat: u64| (beat * 60 * RATE) as f64 / BPM as f64;
    let lags = (0..).zip(&onsets).map(|(beat, onset)| *onset as f64 - exact(beat).round());
    let (least, most) = extremes(lags);
    println!("\n{} beats, which start {least} to {most} frames from their own", onsets.len());
    targets.check(onsets.len() as u64 == minutes * BPM, "no beat lost or doubled");
    targets.check((least, most) == (0.0, 0.0), "every beat on its frame");
}
