//! What can move a parameter by itself.

use super::{Param, choice, names, settings};
use crate::music::Span;

choice! {
    /// A source of modulation.
    pub enum Source "source" {
        /// Live cells on the board.
        Population "population",
        /// Cells born in the last generation.
        Births "births",
        /// Cells that died in the last generation.
        Deaths "deaths",
        /// The centre of mass, from left to right.
        CentreX "centre-x",
        /// The centre of mass, from bottom to top.
        CentreY "centre-y",
        /// A slow sine wave.
        Wave "wave",
        /// A slow random wander.
        Drift "drift",
    }
}

settings! {
    /// One source moving one parameter around its saved value.
    pub struct Modulation {
        /// What moves it.
        source "source": Source = Source::Wave, Source::PARAM;
        /// The key of any continuous parameter; `track.*.brightness` means that of every track.
        target "target": String = String::new(), Param::text();
        /// How far it moves either way, as a share of its whole range.
        amount "amount": f32 = 0.2, Param::number(-1.0, 1.0);
        /// The length of one wave, or of one turn of a drift.
        period "period": Span = Modulation::USUAL_PERIOD, Param::named(|| names(Span::NAMES));
    }
}

impl Modulation {
    /// Also the period of a wave or drift that goes out as a MIDI controller.
    pub const USUAL_PERIOD: Span = Span::Bars(16);
}
