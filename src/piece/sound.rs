//! The parameters that the synth reads.

use super::Effect::CarriesOver;
use super::{Param, choice, settings};

choice! {
    /// A built-in instrument.
    #[non_exhaustive]
    pub enum Voice "voice" {
        /// A pure tone, the clean reference.
        Sine "sine",
        /// Two detuned oscillators through a resonant filter.
        Analog "analog",
        /// Slow, wide and drifting.
        Pad "pad",
        /// One note at a time, with glide.
        Bass "bass",
        /// A plucked string.
        Pluck "pluck",
        /// An FM electric piano.
        Keys "keys",
        /// A bell whose partials die away one by one.
        Bell "bell",
        /// A struck bar, from xylophone through marimba to gamelan.
        Mallet "mallet",
        /// A drum kit on General MIDI note numbers.
        Drums "drums",
        /// A piano, from felt to bright.
        Piano "piano",
        /// Singers on a vowel that slowly changes.
        Choir "choir",
        /// Weather, from wind through rain to surf.
        Noise "noise",
        /// Plays the track's `sample`: a SoundFont, one recording, or a kit of them.
        Sampler "sampler",
        /// A cloud of grains of the track's `sample`, from the place of each cell's column.
        Grains "grains",
    }
}

impl Voice {
    /// Whether its notes are heard as pitches, which can clash.
    pub(crate) fn is_pitched(self) -> bool {
        !matches!(self, Self::Drums | Self::Noise)
    }

    pub(crate) fn plays_samples(self) -> bool {
        matches!(self, Self::Sampler | Self::Grains)
    }

    /// The voice that plays in its place while it has no sample.
    pub(crate) fn stand_in(self) -> Self {
        match self {
            Self::Sampler => Self::Piano,
            Self::Grains => Self::Pad,
            other => other,
        }
    }
}

settings! {
    /// How a track sounds in the built-in synth.
    #[derive(Copy)]
    pub struct TrackSound {
        /// The built-in instrument.
        voice "voice": Voice = Voice::Keys, Voice::PARAM.offerable();
        /// Loudness; the lowest value is silence.
        level "level": f32 = 0.0, Param::number(-60.0, 12.0).unit("dB");
        /// Place between left and right.
        pan "pan": f32 = 0.0, Param::number(-1.0, 1.0);
        /// How far a cell's column moves its note to the left or right.
        spread "spread": f32 = 0.4, Param::amount();
        /// Send to the delay.
        delay "delay": f32 = 0.0, Param::amount();
        /// Send to the reverb.
        reverb "reverb": f32 = 0.25, Param::amount();
        /// From dark to bright.
        brightness "brightness": f32 = 0.5, Param::amount();
        /// The voice's own character.
        colour "colour": f32 = 0.5, Param::amount();
        /// From a sharp start to a slow swell.
        attack "attack": f32 = 0.2, Param::amount();
        /// From short to ringing.
        decay "decay": f32 = 0.5, Param::amount();
        /// Drift, vibrato and beating.
        motion "motion": f32 = 0.3, Param::amount();
        /// From clean, through warm, to fuzz, at about the same loudness.
        drive "drive": f32 = 0.0, Param::amount();
        /// Doubles the sound with a wavering copy on each side.
        chorus "chorus": f32 = 0.0, Param::amount();
        /// Cuts the bass below this; the lowest value is off.
        low_cut "low-cut": f32 = 20.0, Param::logarithmic(20.0, 2000.0).unit("Hz");
        /// Cuts the treble above this; the highest value is off.
        high_cut "high-cut": f32 = 20_000.0, Param::logarithmic(200.0, 20_000.0).unit("Hz");
        /// How far it gives way while a `sidechain` track sounds.
        duck "duck": f32 = 0.0, Param::amount();
        /// Makes the tracks with a `duck` give way to this one.
        sidechain "sidechain": bool = false, Param::toggle();
    }
}

impl TrackSound {
    /// With its level moved by so many decibels. Silence stays silence.
    pub(crate) fn louder(self, decibels: f32) -> Self {
        let level = if self.level > -60.0 { self.level + decibels } else { self.level };
        Self { level: level.clamp(-60.0, 12.0), ..self }
    }
}

settings! {
    /// The effects and the master chain.
    #[derive(Copy)]
    pub struct MasterSound {
        /// Loudness of everything, before the limiter; the lowest value is silence.
        level "master.level": f32 = 0.0, Param::number(-60.0, 12.0).unit("dB").effect(CarriesOver);
        /// Low-pass below zero, high-pass above, open at zero.
        filter "master.filter": f32 = 0.0, Param::number(-1.0, 1.0).effect(CarriesOver);
        /// From new tape to worn: wow, flutter, saturation, duller treble and hiss.
        tape "tape": f32 = 0.0, Param::amount();
        /// Time between echoes.
        delay_time "delay.time": f32 = 0.75, Param::logarithmic(0.125, 4.0).unit("beats");
        /// How much of each echo comes round again.
        delay_feedback "delay.feedback": f32 = 0.4, Param::amount();
        /// From dark echoes to bright.
        delay_tone "delay.tone": f32 = 0.5, Param::amount();
        /// Time for the reverb to fall by 60 dB.
        reverb_decay "reverb.decay": f32 = 4.0, Param::logarithmic(0.3, 30.0).unit("s");
        /// From a dark reverb to a bright one.
        reverb_tone "reverb.tone": f32 = 0.5, Param::amount();
        /// Adds a halo an octave above to the reverb's tail.
        reverb_shimmer "reverb.shimmer": f32 = 0.0, Param::amount();
        /// Holds the reverb's tail and lets nothing new into it.
        reverb_freeze "reverb.freeze": bool = false, Param::toggle();
    }
}
