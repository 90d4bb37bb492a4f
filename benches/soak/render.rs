//! Eight hours of three presets as FLAC: memory, timing, loudness and change.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use ebur128::{EbuR128, Mode};
use flac_codec::decode::FlacSampleReader;
use lifesynth::{EventKind, Piece, Sequencer, Tick};

use crate::program::Room;
use crate::{Bars, extremes, minutes};

/// `glider-gun` is on the infinite plane. All are in 4/4.
const PRESETS: [&str; 3] = ["garden", "groove", "glider-gun"];
const RATE: usize = 48_000;
const STRETCH: usize = 10 * 60 * RATE;
/// Frames that are compared with a render of the same bars alone, and the shifts that are tried.
const EXCERPT: usize = 10 * RATE;
const MOST_SHIFT: usize = 480;

pub fn report(bars: &mut Bars) {
    println!(
        "\n| Preset | Peak MB, 10 min | Peak MB | Frames off at the end | LUFS of each 10 min | New bars, first hour | New bars, last hour |"
    );
    println!("|---|---|---|---|---|---|---|");
    let (room, minutes) = (Room::large(), minutes(480));
    for name in PRESETS {
        let mut piece = Piece::preset(name).unwrap();
        piece.set("length", format!("{minutes}m")).unwrap();
        let bpm: f64 = piece.get(piece.key("bpm").unwrap()).to_string().parse().unwrap();
        let render = |options: &str| room.cost(&format!("render {name} {options}")).peak_megabytes;
        let short = render("--duration 10m -o short.flac");
        let long = render(&format!("--duration {minutes}m -o long.flac"));

        // A bar in the last minute, and where arithmetic puts it.
        let bar = ((minutes - 1) as f64 * bpm / 4.0) as u64;
        let due = (bar as f64 * 4.0 * 60.0 / bpm * RATE as f64).round() as usize;
        render(&format!("--duration {minutes}m --from-bar {} -o end.flac", bar + 1));
        let whole = Listening::to(&room.path("long.flac"), due - MOST_SHIFT);
        let end = Listening::to(&room.path("end.flac"), 0);
        let off = best_shift(&whole.excerpt, &end.excerpt) as i64 - MOST_SHIFT as i64;

        let (softest, loudest) = extremes(whole.loudness);
        let is_new = new_bars(&piece, bar);
        let hour = is_new.len().min((60.0 * bpm / 4.0) as usize);
        let share = |bars: &[bool]| bars.iter().filter(|it| **it).count() * 100 / hour;
        let (first, last) = (share(&is_new[..hour]), share(&is_new[is_new.len() - hour..]));
        println!(
            "| `{name}` | {short:.1} | {long:.1} | {off} | {softest:.1} to {loudest:.1} | {first}% | {last}% |"
        );
        bars.check(long <= 1.1 * short, format!("{name}: the memory of ten minutes, plus 10%"));
        bars.check(off == 0, format!("{name}: the last minute is on its frame"));
        bars.check(softest >= -20.0 && loudest <= -14.0, format!("{name}: -20 to -14 LUFS"));
        bars.check(
            2 * last >= first && last > 0,
            format!("{name}: half as many new bars at the end"),
        );
    }
}

struct Listening {
    /// LUFS of each whole stretch.
    loudness: Vec<f64>,
    /// The left channel's rise from each frame to the next, which stresses the starts of notes.
    excerpt: Vec<f32>,
}

impl Listening {
    fn to(path: &Path, excerpt_from: usize) -> Self {
        let mut reader = FlacSampleReader::open(path).unwrap();
        let mut meter = EbuR128::new(2, RATE as u32, Mode::I).unwrap();
        let (mut loudness, mut left, mut frame) = (Vec::new(), Vec::new(), 0);
        loop {
            let block = reader.fill_buf().unwrap();
            let block = &block[..block.len().min(2 * (STRETCH - frame % STRETCH))];
            let samples: Vec<f32> = block.iter().map(|it| *it as f32 / 32_768.0).collect();
            if samples.is_empty() {
                let excerpt = left.windows(2).map(|pair: &[f32]| pair[1] - pair[0]).collect();
                return Self { loudness, excerpt };
            }
            reader.consume(samples.len());
            meter.add_frames_f32(&samples).unwrap();
            let wanted = EXCERPT + 2 * MOST_SHIFT + 1 - left.len();
            left.extend(
                samples.iter().step_by(2).skip(excerpt_from.saturating_sub(frame)).take(wanted),
            );
            frame += samples.len() / 2;
            if frame % STRETCH == 0 {
                loudness.push(meter.loudness_global().unwrap());
                meter.reset();
            }
        }
    }
}

/// The frame of `whole` from which `part` fits it best.
fn best_shift(whole: &[f32], part: &[f32]) -> usize {
    let fit = |shift: usize| whole[shift..].iter().zip(&part[..EXCERPT]).map(|(a, b)| a * b).sum();
    let fits = (0..=2 * MOST_SHIFT).map(|shift| (shift, fit(shift)));
    fits.max_by(|a: &(usize, f32), b| a.1.total_cmp(&b.1)).unwrap().0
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
