//! The parameters that say where a track's notes go.

use super::{Param, settings};

settings! {
    /// A track's name and its way out as MIDI.
    pub struct TrackRoute {
        /// What the window, stems and MIDI files call the track, and its name in keys.
        name "name": String = String::new(), Param::text().local();
        /// A destination that the studio file names.
        destination "destination": Option<String> = None, Param::text().or("none").local();
        /// MIDI channel. Without one: the destination's, else 10 for drums, else the track's number.
        channel "channel": Option<u8> = None, Param::whole(1, 16).or("auto");
    }
}
