//! Checks the notes that a synth received against the frames that the take gives them.

use std::path::Path;
use std::time::Instant;

use lifesynth::EventKind;
use lifesynth::unstable::files::take::Take;
use lifesynth::unstable::music::TempoMap;

use crate::peer::{Received, note_ons};

/// Notes that must nearly all fit before the music is taken to have moved as a whole.
const WITNESSES: usize = 24;
/// Seconds within which a note is looked for, and within which a played key accounts for one.
const SEARCH: f64 = 10.0;
const KEY_DELAY: f64 = 0.2;

/// A take's notes, as frame and key in order of time.
#[derive(Default)]
struct Score {
    sequenced: Vec<(i64, u8)>,
    /// From a keyboard. They skip the horizon, and so have no frame to be on.
    played: Vec<(i64, u8)>,
}

impl Score {
    fn read(take: &Path, rate: u32) -> Self {
        let (mut score, mut tempo) = (Self::default(), TempoMap::new(120.0));
        for event in Take::open(take).unwrap().events().unwrap().map(Result::unwrap) {
            match event.kind {
                EventKind::Tempo(bpm) => tempo.set_bpm(event.tick, bpm),
                EventKind::NoteOn(note) => {
                    let notes =
                        if note.cell.is_some() { &mut score.sequenced } else { &mut score.played };
                    notes.push((tempo.frame_at(event.tick, rate) as i64, note.pitch.key()));
                }
                _ => {}
            }
        }
        score
    }
}

/// The frames of the notes of `key` that lie within `reach` frames of `frame`.
fn near(notes: &[(i64, u8)], frame: i64, key: u8, reach: i64) -> impl Iterator<Item = i64> {
    let first = notes.partition_point(|note| note.0 < frame - reach);
    let within = notes[first..].iter().take_while(move |note| note.0 <= frame + reach);
    within.filter(move |note| note.1 == key).map(|note| note.0)
}

#[derive(Debug, Default)]
pub struct Punctuality {
    pub on_their_frame: usize,
    pub from_keys: usize,
    /// When each note came that was on no frame of the take.
    pub late: Vec<Instant>,
    /// When the music as a whole was put off, as it is after a long stall.
    pub pauses: Vec<Instant>,
}

pub fn judge(received: &[Received], take: &Path, rate: f64) -> Punctuality {
    let (score, notes) = (Score::read(take, rate as u32), Vec::from_iter(note_ons(received)));
    let is_on_time = |(note, key): &(Received, u8), origin: i64| {
        near(&score.sequenced, note.frame - origin, *key, 1).next().is_some()
    };
    let (mut found, mut origin) = (Punctuality::default(), notes[0].0.frame - score.sequenced[0].0);
    for (index, (note, key)) in notes.iter().enumerate() {
        let (frame, ahead) =
            (note.frame - origin, &notes[index..notes.len().min(index + WITNESSES)]);
        let fits = |origin: i64| ahead.iter().filter(|it| is_on_time(it, origin)).count();
        let moved = near(&score.sequenced, frame, *key, (SEARCH * rate) as i64)
            .map(|written| note.frame - written)
            .filter(|moved| *moved > origin && fits(*moved) * 4 > WITNESSES * 3);
        if is_on_time(&notes[index], origin) {
            found.on_their_frame += 1;
        } else if near(&score.played, frame, *key, (KEY_DELAY * rate) as i64).next().is_some() {
            found.from_keys += 1;
        } else if let Some(moved) = moved.min().filter(|_| fits(origin) * 4 < WITNESSES) {
            origin = moved;
            found.pauses.push(note.at);
        } else {
            found.late.push(note.at);
        }
    }
    found
}
