//! The colours of each theme. Cells are grey, so that any strong colour means a track's sound.

use super::{Colour, Theme};

#[derive(Debug)]
pub struct Palette {
    /// Behind everything.
    pub ground: Colour,
    /// The board, and cards.
    pub surface: Colour,
    /// What is selected or under the pointer.
    pub raised: Colour,
    /// Rules, empty cells and the unfilled part of a control.
    pub line: Colour,
    pub text: Colour,
    /// Captions and hints.
    pub quiet: Colour,
    pub warning: Colour,
    pub gardener: Colour,
    pub newborn: Colour,
    pub old: Colour,
    /// Still lifes, oscillators and spaceships.
    pub creatures: [Colour; 3],
    /// What a note's colour leans to at its start.
    pub flash: Colour,
    /// How strongly a note lights its surroundings, from 0 to 1.
    pub glow: f32,
    /// In an order that keeps the first ones apart under each kind of colour blindness.
    tracks: [Colour; 8],
}

const fn colours<const COUNT: usize>(hex: [u32; COUNT]) -> [Colour; COUNT] {
    let mut colours = [Colour::hex(0); COUNT];
    let mut index = 0;
    while index < COUNT {
        colours[index] = Colour::hex(hex[index]);
        index += 1;
    }
    colours
}

const DARK: Palette = Palette {
    ground: Colour::hex(0x0b0d11),
    surface: Colour::hex(0x12151b),
    raised: Colour::hex(0x1d222b),
    line: Colour::hex(0x2e3542),
    text: Colour::hex(0xe9e7e2),
    quiet: Colour::hex(0x858ea0),
    warning: Colour::hex(0xff7a66),
    gardener: Colour::hex(0x9be37a),
    newborn: Colour::hex(0x9ba5b8),
    old: Colour::hex(0x46526b),
    creatures: colours([0x7389b5, 0xb59b6a, 0xe4e9f0]),
    flash: Colour::hex(0xffffff),
    glow: 0.55,
    tracks: colours([
        0xffb02e, 0x1986de, 0x8ff5d2, 0xf34f75, 0xf7f07a, 0xbb9cff, 0xf1733a, 0x4ebca0,
    ]),
};

const LIGHT: Palette = Palette {
    ground: Colour::hex(0xeeebe4),
    surface: Colour::hex(0xfaf8f4),
    raised: Colour::hex(0xe0dcd2),
    line: Colour::hex(0xcbc6ba),
    text: Colour::hex(0x1b1e25),
    quiet: Colour::hex(0x5c606a),
    warning: Colour::hex(0xb3261e),
    gardener: Colour::hex(0x27681c),
    newborn: Colour::hex(0x6b7280),
    old: Colour::hex(0xb3b6bd),
    creatures: colours([0x8ba0cc, 0xa8874a, 0x2a2f3a]),
    flash: Colour::hex(0x000000),
    glow: 0.3,
    tracks: colours([
        0xbe6200, 0x1260d9, 0x148c5f, 0x800042, 0x847b37, 0x5b2fb0, 0xb72205, 0x24505c,
    ]),
};

impl Palette {
    pub fn of(theme: Theme) -> &'static Self {
        match theme {
            Theme::Dark => &DARK,
            Theme::Light => &LIGHT,
        }
    }

    /// The colour of a track, counted from zero. The ninth has the first's.
    pub fn track(&self, index: usize) -> Colour {
        self.tracks[index % self.tracks.len()]
    }
}
