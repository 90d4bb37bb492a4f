//! What a track carries from step to step, and where its playhead stands.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Counterpoint, Ride};
use crate::music::{Dice, Pitch};
use crate::piece::{Direction, Region};

/// It is rewound with the world, so that a returning phrase makes the same choices.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Memory {
    #[serde(serialize_with = "write_pitch", deserialize_with = "read_pitch")]
    pub last: Option<Pitch>,
    /// The pitch before that.
    #[serde(serialize_with = "write_pitch", deserialize_with = "read_pitch")]
    pub earlier: Option<Pitch>,
    /// Columns from the left of the region to a playhead that walks.
    walked: u32,
    #[serde(default)]
    pub ride: Option<Ride>,
    /// Whether a tune's last note was off the beat or off the chord, and so wants another.
    #[serde(default)]
    pub is_unresolved: bool,
    /// The first pitch of a tune's phrase, to which an upbeat leads back.
    #[serde(default)]
    pub opening: Option<f64>,
    /// Whether a tune has reached the last note of its phrase.
    #[serde(default)]
    pub has_closed: bool,
    /// Unlike the rest, it is about what was heard, and so is not rewound.
    #[serde(default)]
    pub counterpoint: Counterpoint,
}

fn write_pitch<S: Serializer>(pitch: &Option<Pitch>, out: S) -> Result<S::Ok, S::Error> {
    pitch.map(|pitch| pitch.0).serialize(out)
}

fn read_pitch<'a, D: Deserializer<'a>>(input: D) -> Result<Option<Pitch>, D::Error> {
    Ok(Option::deserialize(input)?.map(Pitch))
}

impl Memory {
    pub fn remember(&mut self, pitch: Pitch) {
        self.earlier = self.last.replace(pitch);
    }

    /// Semitones of the last move; negative if it fell.
    pub fn last_move(&self) -> f64 {
        self.last.zip(self.earlier).map_or(0.0, |(last, earlier)| last.0 - earlier.0)
    }

    /// The playhead's column on the board at a step.
    pub fn column(&self, direction: Direction, region: Region, step: u64) -> u32 {
        let width = u64::from(region.width);
        let (sweep, along) = (step / width, (step % width) as u32);
        let back = region.width - 1 - along;
        region.left
            + match direction {
                Direction::Forward => along,
                Direction::Backward => back,
                Direction::Pendulum if sweep.is_multiple_of(2) => along,
                Direction::Pendulum => back,
                Direction::Walk => self.walked % region.width,
            }
    }

    /// Takes a step, and gives the column reached.
    pub fn move_playhead(
        &mut self,
        direction: Direction,
        region: Region,
        step: u64,
        dice: Dice,
    ) -> u32 {
        if direction == Direction::Walk && step > 0 {
            let by = if dice.with(step).about("walk").chance(0.5) { 1 } else { region.width - 1 };
            self.walked = (self.walked % region.width + by) % region.width;
        }
        self.column(direction, region, step)
    }
}
