//! Colours, and how they mix.

/// An sRGB colour with an opacity, as `0xAARRGGBB`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Colour(u32);

impl Colour {
    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self(0xff00_0000 | rgb)
    }

    /// As the window takes it: `0x00RRGGBB`.
    pub fn pixel(self) -> u32 {
        self.0 & 0x00ff_ffff
    }

    pub fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// From 0, unseen, to 255.
    pub fn opacity(self) -> u32 {
        self.0 >> 24
    }

    /// This colour with its opacity multiplied by `amount`, from 0 to 1.
    pub fn faded(self, amount: f32) -> Self {
        let opacity = (self.opacity() as f32 * amount.clamp(0.0, 1.0)).round() as u32;
        Self(opacity << 24 | self.pixel())
    }

    /// The opaque colour `amount` of the way from this one to `other`.
    pub fn towards(self, other: Self, amount: f32) -> Self {
        Self::hex(blend(self.pixel(), other.pixel(), (amount.clamp(0.0, 1.0) * 256.0) as u32))
    }
}

/// Lays one pixel over another with a weight from 0 to 256. Red and blue share one multiplication.
#[inline]
pub(super) fn blend(under: u32, over: u32, weight: u32) -> u32 {
    // Nothing wraps, but overflow checks would keep the loops around this from being vectorised.
    let mixed = |mask: u32| {
        let under = (under & mask).wrapping_mul(256_u32.wrapping_sub(weight));
        ((over & mask).wrapping_mul(weight).wrapping_add(under) >> 8) & mask
    };
    mixed(0x00ff_00ff) | mixed(0x0000_ff00)
}
