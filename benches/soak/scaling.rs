//! The cost of a render at ten times the usual board, tracks and length.

use std::fs;

use crate::Targets;
use crate::program::Room;

const RUNS: usize = 3;
/// Ten times, and a tenth more for the noise of measuring.
const MOST_RATIO: f64 = 11.0;

pub fn report(targets: &mut Targets) {
    let room = Room::large();
    for tracks in [1, 10] {
        let track = |number| format!("[[track]]\nname = 't{number}'\nrate = '1/16'\nreach = 2\n");
        let text: String = (0..tracks).map(track).collect();
        fs::write(room.path(&format!("{tracks}.toml")), format!("size = '32x16'\n{text}")).unwrap();
    }
    println!("\n| Ten times the | Written as | CPU seconds | Times as much | Peak MB |");
    println!("|---|---|---|---|---|");
    // A MIDI file is the sequencer's work alone, and needs more bars to be measurable.
    for (format, length) in [("mid", 4000), ("wav", 60)] {
        for (what, usual, tenfold, longer) in [
            ("board of `garden`", "garden", "garden --size 101x51", 1),
            ("board of `gliders`", "gliders", "gliders --size 114x63", 1),
            ("tracks", "1.toml", "10.toml", 1),
            // Not a preset, whose sparse opening would make the shorter render cheap.
            ("length", "10.toml", "10.toml", 10),
        ] {
            let [usual, tenfold] =
                [(usual, length), (tenfold, length * longer)].map(|(piece, bars)| {
                    let run =
                        |_| room.cost(&format!("render {piece} --bars {bars} -o out.{format}"));
                    (0..RUNS)
                        .map(run)
                        .min_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds))
                        .unwrap()
                });
            let ratio = tenfold.cpu_seconds / usual.cpu_seconds;
            println!(
                "| {what} | `.{format}` | {:.2} to {:.2} | {ratio:.1} | {:.0} to {:.0} |",
                usual.cpu_seconds,
                tenfold.cpu_seconds,
                usual.peak_megabytes,
                tenfold.peak_megabytes
            );
            targets
                .check(ratio <= MOST_RATIO, format!("cost in step with the {what}, as .{format}"));
        }
    }
}
