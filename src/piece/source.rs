//! What can move a parameter by itself.

use super::choice;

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
