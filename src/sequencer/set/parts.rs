//! When each track of a blend leaves or enters.
//!
//! Two tracks never share a track's number or a MIDI channel at one time, so that each strip of the
//! mixer and each outside synth has one player, who hands over to the next.

use std::ops::Range;

use crate::music::BEAT;
use crate::piece::{Follows, Style, Track, Voice};
use crate::sequencer::track::is_tune;

/// Ticks that an outside synth gets to load a program, between its old part and its new.
const LOADING: u64 = BEAT;

/// What a track does in its piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Part {
    Bed,
    Bass,
    Drums,
    Figure,
    Tune,
}

impl Part {
    fn of(track: &Track) -> Self {
        let (play, voice) = (&track.play, track.sound.voice);
        match play.style {
            _ if track.is_drums() => Self::Drums,
            _ if is_tune(track) => Self::Tune,
            Style::Bass | Style::Acid => Self::Bass,
            Style::Chords => Self::Bed,
            _ if matches!(voice, Voice::Pad | Voice::Choir | Voice::Noise) => Self::Bed,
            _ if voice == Voice::Bass || matches!(play.follows, Follows::Root | Follows::Pedal) => {
                Self::Bass
            }
            _ => Self::Figure,
        }
    }

    /// The quarters of a blend after which a new track enters and an old one leaves. The chords
    /// overlap throughout, the floor changes first, and the tune is handed over in the middle.
    fn quarters(self) -> (u64, u64) {
        match self {
            Self::Bed => (0, 4),
            Self::Bass | Self::Drums => (1, 1),
            Self::Figure => (1, 3),
            Self::Tune => (2, 2),
        }
    }
}

/// Ticks count from the start of the blend.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exit {
    /// It fades through these, and is gone at their end.
    pub fade: Range<u64>,
    /// Whether a new track takes its strip of the mixer while its notes still ring.
    pub is_replaced: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entrance {
    /// When the outputs are told of it.
    pub announced: u64,
    /// It is heard from the start of these, and at its full level from their end.
    pub fade: Range<u64>,
}

/// Whether two tracks may be on one channel of an outside synth.
fn share_a_synth(old: &Track, new: &Track) -> bool {
    let (first, second) = (&old.route, &new.route);
    let is_named = first.destination.is_some() || first.channel.is_some();
    is_named && (&first.destination, first.channel) == (&second.destination, second.channel)
}

/// Lays out a blend of `bars` bars. The old tracks that are `carried` go on among the new.
pub fn lay_out(
    (old, new): (&[Track], &[Track]),
    carried: &[usize],
    (bars, bar): (u64, u64),
) -> (Vec<Exit>, Vec<Entrance>) {
    let mut leaves: Vec<u64> = old.iter().map(|it| Part::of(it).quarters().1 * bars / 4).collect();
    let mut enters: Vec<u64> = new.iter().map(|it| Part::of(it).quarters().0 * bars / 4).collect();
    carried.iter().for_each(|index| leaves[*index] = 0);
    let pairs = (0..old.len()).flat_map(|from| (0..new.len()).map(move |to| (from, to)));
    let rivals: Vec<(usize, usize)> =
        pairs.filter(|(from, to)| from == to || share_a_synth(&old[*from], &new[*to])).collect();
    for &(from, to) in &rivals {
        if new[to].guest.is_some() {
            (leaves[from], enters[to]) = (0, 0);
        } else if enters[to] < leaves[from] {
            let meeting = (enters[to] + leaves[from]) / 2;
            (leaves[from], enters[to]) = (meeting, meeting);
        }
    }
    let guests = enters.iter_mut().zip(new).filter(|(_, track)| track.guest.is_some());
    guests.for_each(|(enters, _)| *enters = 0);

    let announced = |to: usize| {
        let loads = new[to].route.program.is_some() || new[to].route.bank.is_some();
        (enters[to] * bar).saturating_sub(if loads { LOADING } else { 0 })
    };
    // Tracks of one part cross-fade for as long as both are there. A part that only one of the
    // pieces has fades through the half of its time that is nearer to the other piece.
    let exit = |(from, track): (usize, &Track)| {
        let taken = rivals.iter().filter(|it| it.0 == from).map(|it| announced(it.1));
        let end = taken.fold(leaves[from] * bar, u64::min);
        let alike = (0..new.len()).filter(|to| Part::of(&new[*to]) == Part::of(track));
        let start = alike.map(|to| enters[to] * bar).min().unwrap_or(end / 2);
        let is_replaced = enters.get(from).is_some_and(|it| *it <= leaves[from] + 1);
        Exit { fade: start.min(end)..end, is_replaced }
    };
    let entrance = |(to, track): (usize, &Track)| {
        let start = enters[to] * bar;
        let alike = (0..old.len()).filter(|from| Part::of(&old[*from]) == Part::of(track));
        let end = alike.map(|from| leaves[from] * bar).max().unwrap_or((start + bars * bar) / 2);
        // A carried track must not falter, and drums that fade in sound like a mistake.
        let is_at_once = track.guest.is_some() || track.is_drums();
        Entrance {
            announced: announced(to),
            fade: start..if is_at_once { start } else { end.max(start) },
        }
    };
    (old.iter().enumerate().map(exit).collect(), new.iter().enumerate().map(entrance).collect())
}
