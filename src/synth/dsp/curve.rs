//! Smoothing: controls that move once a period become signals without steps or corners.

use super::Clock;

/// A quadratic spline through values given once a period. Its slope never jumps, which straight
/// ramps cannot offer, at the price of half a period's delay.
#[derive(Clone, Copy, Debug, Default)]
pub struct Curve {
    start: f32,
    slope: f32,
    bend: f32,
    /// The last two values given, the later one last.
    points: [f32; 2],
}

impl Curve {
    /// A curve at rest on `value`.
    pub fn new(value: f32) -> Self {
        Self { start: value, slope: 0.0, bend: 0.0, points: [value; 2] }
    }

    /// Begins a period that heads for `value`.
    #[inline]
    pub fn aim(&mut self, value: f32) {
        let [older, newer] = self.points;
        let slope = newer - older;
        let bend = 0.5 * (value - newer - slope);
        *self = Self { start: 0.5 * (older + newer), slope, bend, points: [newer, value] };
    }

    /// The value when `progress` of the period has passed.
    #[inline(always)]
    pub fn at(&self, progress: f32) -> f32 {
        self.start + progress * (self.slope + progress * self.bend)
    }

    /// Whether it keeps one value throughout this period.
    #[inline]
    pub fn is_level(&self) -> bool {
        self.slope == 0.0 && self.bend == 0.0
    }

    /// Whether that value is zero.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.start == 0.0 && self.is_level()
    }
}

/// The share of its remaining way that a control with this time constant covers in a period.
pub fn glide(clock: &Clock, seconds: f32) -> f32 {
    1.0 - (-clock.period() / seconds).exp()
}

/// Moves `value` by `share` of its way to `target`, and tells whether it moved. It arrives exactly,
/// so that what depends on it can stop being recomputed.
#[inline]
pub fn approach(value: &mut f32, target: f32, share: f32) -> bool {
    let gap = target - *value;
    let next = *value + gap * share;
    *value = if gap.abs() < 1e-5 || next == *value { target } else { next };
    gap != 0.0
}

/// A gain that follows its setting smoothly.
#[derive(Clone, Copy, Debug)]
pub struct Knob {
    /// Where it is heading.
    pub target: f32,
    value: f32,
    share: f32,
    curve: Curve,
}

impl Knob {
    /// Quick enough to feel immediate, and slow enough to join the steps of a MIDI controller.
    pub const SECONDS: f32 = 0.02;

    /// A knob at rest on `value`.
    pub fn new(clock: &Clock, value: f32) -> Self {
        Self { target: value, value, share: glide(clock, Self::SECONDS), curve: Curve::new(value) }
    }

    /// Jumps to the target, for when nothing is sounding.
    pub fn settle(&mut self) {
        self.value = self.target;
        self.curve = Curve::new(self.target);
    }

    /// Begins a control period.
    #[inline]
    pub fn advance(&mut self) {
        if self.value != self.target || !self.curve.is_level() {
            approach(&mut self.value, self.target, self.share);
            self.curve.aim(self.value);
        }
    }

    /// Whether it is at zero and will stay there.
    #[inline]
    pub fn is_off(&self) -> bool {
        self.target == 0.0 && self.curve.is_zero()
    }

    /// Its course through this period.
    #[inline(always)]
    pub fn curve(&self) -> Curve {
        self.curve
    }
}
