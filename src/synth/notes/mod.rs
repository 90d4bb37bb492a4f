//! The life of a note, whatever its voice: starting, shaping, placing, stealing and ending.

mod bank;
mod expression;
mod held_keys;
mod layer;
mod model;
mod note;

pub use bank::{Bank, Instrument, TrackBuses, clear_tracks};
pub use held_keys::HeldKeys;
pub use layer::{Layer, Source, layers};
pub use model::{Handover, Model, Rows, Shape, Succession, Timbre, Tone};
pub use note::{CUT, Strike};

/// How many tracks have a bus.
pub const TRACKS: usize = crate::piece::MOST_TRACKS;

/// How many notes sound at once. One more fades out the least audible.
pub const POLYPHONY: usize = 256;

/// The tracks whose bits are set, in order.
#[inline(always)]
pub fn each_track(mut tracks: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (tracks != 0).then_some(tracks.trailing_zeros() as usize);
        tracks &= tracks.wrapping_sub(1);
        lowest
    })
}

/// The channels of their buses.
#[inline(always)]
pub fn each_channel(tracks: u16) -> impl Iterator<Item = usize> {
    each_track(tracks).flat_map(|track| 2 * track..2 * track + 2)
}
