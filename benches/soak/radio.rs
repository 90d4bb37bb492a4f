//! Eight hours of the radio as FLAC: memory, loudness and gaps.

use ebur128::{EbuR128, Mode};

use crate::program::Room;
use crate::render::{RATE, loudness};
use crate::{Targets, extremes, flac, minutes};

/// LUFS over three seconds, under which a listener would take it for a gap.
const GAP: f64 = -45.0;

pub fn report(targets: &mut Targets) {
    let (room, minutes) = (Room::large(), minutes(480));
    let render = |minutes| {
        let options = format!("--duration {minutes}m --fade-out 0s -o radio.flac");
        room.cost(&format!("render radio {options}")).peak_megabytes
    };
    let (short, long) = (render(10), render(minutes));
    let (softest, loudest) = extremes(loudness(&room.path("radio.flac")));

    let mut meter = EbuR128::new(2, RATE as u32, Mode::S).unwrap();
    let (mut each_second, mut frames) = (Vec::new(), 0);
    flac::read(&room.path("radio.flac"), |samples| {
        meter.add_frames_f32(samples).unwrap();
        frames += samples.len() / 2;
        if frames / RATE > each_second.len() {
            each_second.push(meter.loudness_shortterm().unwrap());
        }
    });
    let (lull, _) = extremes(each_second.into_iter().skip(3));
    println!(
        "\n| Peak MB, 10 min | Peak MB | LUFS of each 10 min | Quietest 3 s |\n|---|---|---|---|"
    );
    println!("| {short:.1} | {long:.1} | {softest:.1} to {loudest:.1} | {lull:.1} |");
    targets.check(long <= 1.1 * short, "radio: the memory of ten minutes, plus 10%");
    targets.check(softest >= -20.0 && loudest <= -14.0, "radio: -20 to -14 LUFS");
    targets.check(lull > GAP, "radio: no gap");
}
