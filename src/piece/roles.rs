//! What a new piece and its new tracks start from.

use super::{Piece, PieceError, Track, choice};

choice! {
    /// A part that a new track plays.
    pub enum Role "role" {
        /// A tune that follows a glider.
        Lead "lead",
        /// Roots, on the bar line and between.
        Bass "bass",
        /// Held chords.
        Pad "pad",
        /// Kick, snare and hats, a track for each.
        Drums "drums",
    }
}

const NEW_PIECE: &str = r#"version = 1
bpm = 96
root = "D3"
scale = "dorian"
chords = "life"
size = "32x14"
generation = "1/4"
gardener = "direct"
population.min = 0
population.max = 18
form = "AABA"
repeat = 0.5
"#;

const LEAD: &str = r#"
[[track]]
name = "lead"
voice = "keys"
style = "song"
rate = "1/8"
hears = "spaceships"
rides = true
range = "F4-E6"
chance = 0.7
length = 1.6
humanize = 0.2
dynamics = 0.7
delay = 0.25
reverb = 0.35
"#;

const BASS: &str = r#"
[[track]]
name = "bass"
voice = "bass"
style = "bass"
rate = "1/8"
rhythm = "X..x x.x."
reach = 16
follows = "root"
range = "G1-B2"
length = 2.5
level = -4
brightness = 0.4
motion = 0.1
spread = 0
reverb = 0.05
"#;

const PAD: &str = r#"
[[track]]
name = "pad"
voice = "pad"
style = "chords"
rate = "1/2"
reach = 16
follows = "chord"
range = "C3-E4"
tie = true
velocity = 78
level = -6
decay = 0.35
reverb = 0.45
"#;

const DRUMS: &str = r#"
[[track]]
name = "kick"
voice = "drums"
style = "beat"
kit = "kick"
rate = "1/16"
rhythm = "X... ..x. X.x. ...."
reach = 16
velocity = 88
level = -4
spread = 0
reverb = 0.03

[[track]]
name = "snare"
voice = "drums"
style = "beat"
kit = "snare"
rate = "1/16"
rhythm = ".... X..x .... X..."
reach = 16
velocity = 74
level = -5
spread = 0.1
reverb = 0.3

[[track]]
name = "hats"
voice = "drums"
style = "beat"
kit = "hat"
rate = "1/16"
rhythm = "x.Xx x.X. x.Xx x.Xx"
reach = 16
humanize = 0.2
velocity = 60
level = -4
pan = 0.25
reverb = 0.1
"#;

impl Role {
    /// Each hears the whole board, and so suits any piece.
    pub(super) fn tracks(self) -> Result<Vec<Track>, PieceError> {
        let tables = match self {
            Self::Lead => LEAD,
            Self::Bass => BASS,
            Self::Pad => PAD,
            Self::Drums => DRUMS,
        };
        Ok(Piece::from_toml(tables)?.tracks)
    }
}

impl Piece {
    /// An unnamed piece with one track.
    pub(crate) fn fresh() -> Result<Self, PieceError> {
        Self::from_toml(&format!("{NEW_PIECE}{LEAD}"))
    }
}
