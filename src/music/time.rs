//! Musical time. It is counted in ticks in four ways, each with its own type:
//!
//! | Type | Counts from | When stopped | In a jump | When a phrase returns |
//! |---|---|---|---|---|
//! | [`Tick`] | The sequencer's start | Runs on | Runs on | Runs on |
//! | [`Place`] | The first bar played | Stands | Jumps | Runs on |
//! | [`Position`] | The piece's bar 1, as it is shown | Stands | Jumps | Runs on |
//! | [`MaterialTick`] | The piece's first cells | Stands | Jumps | Goes back |
//!
//! A bare `u64` is a length of time.

use std::fmt;
use std::ops::{Add, AddAssign, Sub};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::Invalid;

/// Ticks in a beat, which is always a quarter note.
pub const BEAT: u64 = 960;
pub(super) const WHOLE_NOTE: u64 = 4 * BEAT;

/// A moment, counted in 960ths of a quarter note.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tick(pub u64);

impl Tick {
    /// The start of a beat, counting from zero.
    pub const fn from_beats(beats: u64) -> Self {
        Self(beats.saturating_mul(BEAT))
    }

    /// This moment in beats.
    pub fn beats(self) -> f64 {
        self.0 as f64 / BEAT as f64
    }
}

/// Ticks since the first bar that was played, as a transport counts them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place(pub u64);

impl Place {
    /// So many ticks earlier, and never before the start.
    pub fn back(self, ticks: u64) -> Self {
        Self(self.0.saturating_sub(ticks))
    }
}

/// Ticks of material, from which playheads, generations and chords count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MaterialTick(pub u64);

impl MaterialTick {
    /// How many whole periods have passed.
    pub fn count(self, period: u64) -> u64 {
        self.0 / period
    }

    /// Whether a period starts here.
    pub fn starts(self, period: u64) -> bool {
        self.0.is_multiple_of(period)
    }

    /// Ticks until a period starts; 0 if one starts here.
    pub fn until(self, period: u64) -> u64 {
        self.0.next_multiple_of(period) - self.0
    }
}

/// A length can be added to a moment, and only two moments of one kind can be subtracted.
macro_rules! moment_arithmetic {
    ($($moment:ty),+) => {$(
        impl Add<u64> for $moment {
            type Output = Self;

            fn add(self, ticks: u64) -> Self {
                Self(self.0.saturating_add(ticks))
            }
        }

        impl AddAssign<u64> for $moment {
            fn add_assign(&mut self, ticks: u64) {
                *self = *self + ticks;
            }
        }

        /// Ticks from an earlier moment to this one; zero if that one is later.
        impl Sub for $moment {
            type Output = u64;

            fn sub(self, earlier: Self) -> u64 {
                self.0.saturating_sub(earlier.0)
            }
        }
    )+};
}

moment_arithmetic!(Tick, Place, MaterialTick);

/// A bar and a moment in it. Both fields count from zero; people count bars from one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub bar: u64,
    /// Ticks since the bar line.
    pub offset: u64,
}

/// A time signature.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Meter {
    count: u8,
    unit: u8,
}

impl Meter {
    /// Four quarter notes to the bar.
    pub const COMMON: Self = Self { count: 4, unit: 4 };

    /// The upper number.
    pub fn count(self) -> u8 {
        self.count
    }

    /// The lower number, a power of two.
    pub fn unit(self) -> u8 {
        self.unit
    }

    /// Ticks in a bar.
    pub fn bar(self) -> u64 {
        u64::from(self.count) * WHOLE_NOTE / u64::from(self.unit)
    }

    /// Ticks in the pulse that a foot would tap: three eighths in 6/8, two in 7/8.
    pub fn pulse(self) -> u64 {
        let unit = WHOLE_NOTE / u64::from(self.unit);
        match self.unit {
            8.. if self.count.is_multiple_of(3) => 3 * unit,
            8.. => BEAT,
            _ => unit,
        }
    }

    /// How much weight falls `offset` ticks into a bar: 4 on the bar line, 3 at the half bar,
    /// 2 on other pulses, 1 on eighths and 0 between them.
    pub fn stress(self, offset: u64) -> u8 {
        let on_pulse = offset.is_multiple_of(self.pulse());
        match offset {
            0 => 4,
            _ if on_pulse && 2 * offset == self.bar() => 3,
            _ if on_pulse => 2,
            _ => u8::from(offset.is_multiple_of(BEAT / 2)),
        }
    }
}

impl FromStr for Meter {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (count, unit) = text.split_once('/').unwrap_or((text, "4"));
        match (count.trim().parse(), unit.trim().parse()) {
            (Ok(count @ 1..=32), Ok(unit @ (2 | 4 | 8 | 16))) => Ok(Self { count, unit }),
            _ => Err(Invalid::is_not(
                text,
                "a time signature, such as 3/4: 1 to 32 over 2, 4, 8 or 16",
            )),
        }
    }
}

impl fmt::Display for Meter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.count, self.unit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn eighths(meter: &str) -> Vec<u8> {
        let meter: Meter = meter.parse().unwrap();
        (0..meter.bar()).step_by(480).map(|offset| meter.stress(offset)).collect()
    }

    #[test]
    fn stress_tells_three_four_from_six_eight() {
        assert_eq!(eighths("4/4"), [4, 1, 2, 1, 3, 1, 2, 1]);
        assert_eq!(eighths("3/4"), [4, 1, 2, 1, 2, 1]);
        assert_eq!(eighths("6/8"), [4, 1, 1, 3, 1, 1]);
        assert!("4/3".parse::<Meter>().is_err() && "0/4".parse::<Meter>().is_err());
    }
}
