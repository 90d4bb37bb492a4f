//! The drums of the kit, on their General MIDI keys. Every ring is the seconds to -60 dB.

/// A band of noise, metal or both.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    pub hertz: f32,
    pub q: f32,
    pub level: f32,
    pub ring: f32,
    /// From 0, noise, to 1, metal.
    pub metal: f32,
}

/// The recipe for one sound.
#[derive(Clone, Copy, Debug)]
pub struct Drum {
    pub level: f32,
    /// The head's pitch, the share by which it starts sharp, and the seconds that it takes to fall.
    pub hertz: f32,
    pub bend: f32,
    pub bend_time: f32,
    /// Up to eight modes of the head: multiple of its pitch, level and ring.
    pub modes: &'static [(f32, f32, f32)],
    /// Up to four.
    pub bands: &'static [Band],
    /// The pitch of the metal, as a factor.
    pub metal: f32,
    /// How often the first band is struck, and the seconds between.
    pub bursts: u8,
    pub burst_gap: f32,
    /// The attack, in seconds.
    pub swell: f32,
    /// How unlike the noise is on the two sides, from 0 to 1.
    pub width: f32,
    /// Where it stands in the kit, from -1 to 1.
    pub place: f32,
}

impl Default for Drum {
    fn default() -> Self {
        BLANK
    }
}

const BLANK: Drum = Drum {
    level: 1.0,
    hertz: 100.0,
    bend: 0.0,
    bend_time: 0.1,
    modes: &[],
    bands: &[],
    metal: 1.0,
    bursts: 1,
    burst_gap: 0.0,
    swell: 0.0005,
    width: 0.25,
    place: 0.0,
};

const fn noise(hertz: f32, q: f32, level: f32, ring: f32) -> Band {
    Band { hertz, q, level, ring, metal: 0.0 }
}

const fn metal(hertz: f32, q: f32, level: f32, ring: f32) -> Band {
    Band { hertz, q, level, ring, metal: 0.8 }
}

const KICK: Drum = Drum {
    level: 1.5,
    hertz: 52.0,
    bend: 2.6,
    bend_time: 0.1,
    modes: &[(1.0, 1.0, 0.55), (2.0, 0.16, 0.2), (3.0, 0.08, 0.09)],
    bands: &[noise(2800.0, 0.7, 0.12, 0.022)],
    width: 0.0,
    ..BLANK
};

const SNARE: Drum = Drum {
    hertz: 186.0,
    bend: 0.45,
    bend_time: 0.07,
    modes: &[(1.0, 0.8, 0.2), (1.78, 0.4, 0.13), (2.3, 0.16, 0.09), (2.92, 0.1, 0.07)],
    bands: &[noise(4600.0, 0.45, 0.32, 0.3), noise(1500.0, 0.7, 0.24, 0.16)],
    ..BLANK
};

const SIDE_STICK: Drum = Drum {
    level: 0.8,
    hertz: 460.0,
    modes: &[(1.0, 0.8, 0.07), (1.9, 0.3, 0.05), (3.63, 0.7, 0.05), (5.1, 0.25, 0.03)],
    bands: &[noise(3200.0, 0.8, 0.3, 0.025)],
    place: -0.1,
    ..BLANK
};

const CLAP: Drum = Drum {
    level: 0.85,
    bands: &[
        noise(1250.0, 1.0, 0.62, 0.055),
        noise(1150.0, 1.0, 0.26, 0.36),
        noise(4000.0, 0.7, 0.1, 0.2),
    ],
    bursts: 4,
    burst_gap: 0.0095,
    width: 0.45,
    place: 0.1,
    ..BLANK
};

const TOM: Drum = Drum {
    bend: 0.5,
    bend_time: 0.3,
    modes: &[(1.0, 1.0, 0.6), (1.5, 0.25, 0.28), (1.98, 0.16, 0.2), (2.44, 0.08, 0.13)],
    bands: &[noise(1600.0, 0.6, 0.12, 0.06)],
    ..BLANK
};

const CLOSED_HAT: Drum = Drum {
    bands: &[metal(8200.0, 1.2, 0.22, 0.11), noise(11_000.0, 0.9, 0.12, 0.07)],
    place: 0.35,
    ..BLANK
};

const PEDAL_HAT: Drum = Drum {
    bands: &[metal(6800.0, 1.2, 0.16, 0.13), noise(1400.0, 1.0, 0.04, 0.04)],
    swell: 0.004,
    ..CLOSED_HAT
};

const OPEN_HAT: Drum =
    Drum { bands: &[metal(7800.0, 1.2, 0.17, 0.8), noise(10_500.0, 0.9, 0.09, 0.5)], ..CLOSED_HAT };

const CRASH: Drum = Drum {
    level: 0.75,
    bands: &[
        metal(3600.0, 0.9, 0.13, 2.8),
        metal(7200.0, 0.9, 0.12, 2.0),
        noise(6000.0, 0.5, 0.15, 1.3),
        noise(900.0, 0.7, 0.06, 0.5),
    ],
    metal: 0.83,
    swell: 0.002,
    width: 0.6,
    place: -0.4,
    ..BLANK
};

const RIDE: Drum = Drum {
    hertz: 742.0,
    modes: &[(1.0, 0.015, 2.2), (3.41, 0.03, 1.8), (4.63, 0.04, 1.5), (6.97, 0.035, 1.2)],
    bands: &[
        metal(5200.0, 1.3, 0.07, 2.6),
        metal(9000.0, 1.2, 0.05, 1.5),
        noise(7500.0, 0.8, 0.14, 0.06),
    ],
    metal: 1.19,
    width: 0.5,
    place: -0.3,
    ..BLANK
};

const RIDE_BELL: Drum = Drum {
    modes: &[(1.0, 0.1, 1.8), (2.13, 0.09, 1.5), (3.41, 0.16, 1.4), (4.63, 0.12, 1.0)],
    ..RIDE
};

const TAMBOURINE: Drum = Drum {
    bands: &[metal(7400.0, 2.5, 0.18, 0.09), metal(9800.0, 2.0, 0.13, 0.34)],
    metal: 2.3,
    bursts: 3,
    burst_gap: 0.017,
    width: 0.4,
    place: -0.45,
    ..BLANK
};

const COWBELL: Drum = Drum {
    level: 0.5,
    hertz: 545.0,
    modes: &[
        (1.0, 0.5, 0.36),
        (1.48, 0.7, 0.3),
        (3.0, 0.25, 0.16),
        (4.44, 0.25, 0.12),
        (5.0, 0.1, 0.07),
        (7.4, 0.1, 0.05),
    ],
    bands: &[noise(2600.0, 1.0, 0.2, 0.02)],
    place: 0.25,
    ..BLANK
};

const HAND_DRUM: Drum = Drum {
    level: 0.85,
    bend: 0.16,
    bend_time: 0.08,
    modes: &[(1.0, 1.0, 0.3), (1.59, 0.22, 0.12), (2.14, 0.2, 0.09), (2.65, 0.1, 0.06)],
    bands: &[noise(2200.0, 0.8, 0.16, 0.025)],
    ..BLANK
};

const MUTED_CONGA: Drum = Drum {
    modes: &[(1.0, 0.9, 0.09), (1.59, 0.4, 0.06), (2.14, 0.3, 0.05)],
    bands: &[noise(1900.0, 0.8, 0.3, 0.04)],
    ..HAND_DRUM
};

const TIMBALE: Drum = Drum {
    level: 0.65,
    modes: &[(1.0, 0.9, 0.45), (1.62, 0.5, 0.35), (2.71, 0.45, 0.3), (4.2, 0.3, 0.22)],
    bands: &[noise(3400.0, 0.7, 0.24, 0.06)],
    ..HAND_DRUM
};

const AGOGO: Drum = Drum {
    level: 0.45,
    modes: &[(1.0, 0.9, 0.5), (2.32, 0.45, 0.3), (3.9, 0.3, 0.18), (5.6, 0.15, 0.1)],
    ..COWBELL
};

const SHAKER: Drum =
    Drum { bands: &[noise(6800.0, 1.1, 0.3, 0.13)], swell: 0.016, width: 0.4, ..BLANK };

const WHISTLE: Drum = Drum {
    level: 0.3,
    bend: -0.04,
    modes: &[(1.0, 1.0, 0.35), (1.013, 0.6, 0.35)],
    bands: &[noise(2500.0, 3.0, 0.2, 0.3)],
    swell: 0.015,
    place: 0.3,
    ..BLANK
};

const LONG_WHISTLE: Drum =
    Drum { level: 0.22, modes: &[(1.0, 1.0, 1.2), (1.013, 0.6, 1.2)], ..WHISTLE };

const GUIRO: Drum =
    Drum { bands: &[noise(2700.0, 2.5, 0.4, 0.025)], burst_gap: 0.014, place: -0.35, ..BLANK };

const WOOD: Drum = Drum {
    level: 0.7,
    modes: &[(1.0, 1.0, 0.1), (2.57, 0.2, 0.04), (4.1, 0.08, 0.02)],
    bands: &[noise(3000.0, 1.0, 0.12, 0.012)],
    place: 0.3,
    ..BLANK
};

const CUICA: Drum = Drum {
    level: 0.55,
    bend_time: 0.5,
    modes: &[(1.0, 1.0, 0.35), (2.0, 0.35, 0.3), (3.0, 0.15, 0.2)],
    swell: 0.012,
    place: -0.25,
    ..BLANK
};

const TRIANGLE: Drum = Drum {
    level: 0.17,
    hertz: 1480.0,
    modes: &[
        (1.0, 0.25, 2.4),
        (2.78, 0.8, 2.2),
        (4.01, 0.6, 1.8),
        (5.47, 0.7, 1.5),
        (7.3, 0.4, 1.0),
    ],
    place: -0.5,
    ..BLANK
};

const MUTED_TRIANGLE: Drum = Drum {
    level: 0.32,
    modes: &[(1.0, 0.25, 0.2), (2.78, 0.8, 0.18), (4.01, 0.6, 0.15), (5.47, 0.7, 0.12)],
    ..TRIANGLE
};

/// General MIDI's keys are 35 to 81. Others move there by octaves, so that any line makes a beat.
fn kit_key(key: f32) -> i32 {
    match key.round() as i32 {
        key @ ..35 => 35 + (key - 35).rem_euclid(12),
        key @ 82.. => 70 + (key - 70).rem_euclid(12),
        key => key,
    }
}

/// The sound on a key.
pub fn drum(key: f32) -> Drum {
    let at = |hertz, place, drum| Drum { hertz, place, ..drum };
    match kit_key(key) {
        35 => Drum { hertz: 47.0, bend: 1.7, ..KICK },
        36 => KICK,
        37 => SIDE_STICK,
        38 => SNARE,
        39 => CLAP,
        40 => Drum { hertz: 224.0, bend: 0.8, ..SNARE },
        41 => at(73.0, -0.5, TOM),
        42 => CLOSED_HAT,
        43 => at(87.0, -0.35, TOM),
        44 => PEDAL_HAT,
        45 => at(104.0, -0.15, TOM),
        46 => OPEN_HAT,
        47 => at(123.0, 0.05, TOM),
        48 => at(147.0, 0.25, TOM),
        49 => CRASH,
        50 => at(175.0, 0.4, TOM),
        51 => RIDE,
        52 => Drum { metal: 0.58, swell: 0.006, place: 0.5, ..CRASH },
        53 => RIDE_BELL,
        54 => TAMBOURINE,
        55 => Drum { level: 0.5, metal: 1.6, place: 0.2, ..CRASH },
        56 => COWBELL,
        57 => Drum { metal: 0.97, place: 0.4, ..CRASH },
        58 => Drum { level: 0.6, bursts: 18, burst_gap: 0.03, ..GUIRO },
        59 => Drum { hertz: 655.0, metal: 1.07, place: 0.45, ..RIDE },
        60 => at(470.0, 0.45, HAND_DRUM),
        61 => at(350.0, 0.35, HAND_DRUM),
        62 => at(310.0, -0.3, MUTED_CONGA),
        63 => at(294.0, -0.3, HAND_DRUM),
        64 => at(208.0, -0.45, HAND_DRUM),
        65 => at(330.0, 0.2, TIMBALE),
        66 => at(233.0, 0.1, TIMBALE),
        67 => at(932.0, -0.3, AGOGO),
        68 => at(698.0, -0.3, AGOGO),
        69 => Drum { swell: 0.028, place: -0.4, ..SHAKER },
        70 => Drum { level: 0.8, swell: 0.007, place: 0.45, ..SHAKER },
        71 => Drum { hertz: 2500.0, ..WHISTLE },
        72 => Drum { hertz: 2100.0, ..LONG_WHISTLE },
        73 => Drum { bursts: 6, ..GUIRO },
        74 => Drum { bursts: 16, burst_gap: 0.019, ..GUIRO },
        75 => Drum { level: 0.5, hertz: 2450.0, ..WOOD },
        76 => Drum { hertz: 1050.0, ..WOOD },
        77 => Drum { hertz: 780.0, ..WOOD },
        78 => Drum { hertz: 660.0, bend: -0.35, ..CUICA },
        79 => Drum { hertz: 260.0, bend: 0.6, ..CUICA },
        80 => MUTED_TRIANGLE,
        _ => TRIANGLE,
    }
}

/// The seconds in which a hit dies when a later one is made, if the later stops it.
pub fn choke(earlier: f32, later: f32) -> Option<f32> {
    match (kit_key(earlier), kit_key(later)) {
        // Hi-hats stop each other, as do triangles, and a drum stops its own last hit.
        (42 | 44 | 46, 42 | 44 | 46) | (80 | 81, 80 | 81) | (35 | 36, 35 | 36) => Some(0.04),
        (earlier, later) if earlier == later => Some(1.5),
        _ => None,
    }
}
