//! Eight hours of three presets as FLAC: memory, loudness and change.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use ebur128::{EbuR128, Mode};
use lifesynth::{EventKind, Piece, Sequencer, Tick};

use crate::program::Room;
use crate::{Targets, extremes, flac, minutes};

/// `glider-gun` is on the infinite plane. All are in 4/4.
const PRESETS: [&str; 3] = ["garden", "groove", "glider-gun"];
pub const RATE: usize = 48_000;
const STRETCH: usize = 10 * 60 * RATE;

pub fn report(targets: &mut Targets) {
    println!(
        "\n| Preset | Peak MB, 10 min | Peak MB | LUFS of each 10 min | New bars, first hour | New bars, last hour |"
    );
    println!("|---|---|---|---|---|---|");
    let (room, minutes) = (Room::large(), minutes(480));
    for name in PRESETS {
        let mut piece = Piece::preset(name).unwrap();
        piece.set("length", format!("{minutes}m")).unwrap();
        let bpm: f64 = piece.get(piece.key("bpm").unwrap()).to_string().parse().unwrap();
        let render = |options: &str| room.cost(&format!("render {name} {options}")).peak_megabytes;
        let short = render("--duration 10m -o short.flac");
        let long = render(&format!("--duration {minutes}m -o long.flac"));

        let (softest, loudest) = extremes(loudness(&room.path("long.flac")));
        let is_new = new_bars(&piece, ((minutes - 1) as f64 * bpm / 4.0) as u64);
        let hour = is_new.len().min((60.0 * bpm / 4.0) as usize);
        let share = |bars: &[bool]| bars.iter().filter(|it| **it).count() * 100 / hour;
        let (first, last) = (share(&is_new[..hour]), share(&is_new[is_new.len() - hour..]));
        println!(
            "| `{name}` | {short:.1} | {long:.1} | {softest:.1} to {loudest:.1} | {first}% | {last}% |"
        );
        targets.check(long <= 1.1 * short, format!("{name}: the memory of ten minutes, plus 10%"));

        targets.check(softest >= -20.0 && loudest <= -14.0, format!("{name}: -20 to -14 LUFS"));
        targets.check(
            2 * last >= first && last > 0,
            format!("{name}: half as many new bars at the end"),
        );
    }
}

/// LUFS of each whole stretch.
pub fn loudness(path: &Path) -> Vec<f64> {
    let mut meter = EbuR128::new(2, RATE as u32, Mode::I).unwrap();
    let (mut loudness, mut frames) = (Vec::new(), 0);
    flac::read(path, |samples| {
        meter.add_frames_f32(samples).unwrap();
        frames += samples.len() / 2;
        if frames / STRETCH > loudness.len() {
            loudness.push(meter.loudness_global().unwrap());
            meter.reset();
        }
    });
    loudness
}

/// For each bar, whether no earlier one had the same keys on the same sixteenths.
fn new_bars(piece: &Piece, count: u64) -> Vec<bool> {
    let (mut events, mut bars) = (Vec::new(), BTreeMap::<u64, Vec<(u64, u8)>>::new());
    Sequencer::new(piece).advance_to(Tick::from_beats(4 * count), &mut events);
    for event in events {
        if let EventKind::NoteOn(note) = event.kind {
            let sixteenth = (event.tick.beats() * 4.0).round() as u64;
            bars.entry(sixteenth / 16).or_default().push((sixteenth % 16, note.pitch.key()));
        }
    }
    let mut seen = HashSet::new();
    let is_new = |bar: u64| {
        let mut notes = bars.remove(&bar).unwrap_or_default();
        notes.sort_unstable();
        seen.insert(notes)
    };
    (0..count).map(is_new).collect()
}
