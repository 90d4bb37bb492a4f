//! Finds the zones of a sample that answer a note. Each then sounds as a note of its own.

use std::sync::Arc;

use super::Strike;
use crate::piece::{SampleChoice, Voice};
use crate::sample::{Generator, Pcm, Recording, Wave, Zone};

/// Zones that sound for one note.
const MOST_LAYERS: usize = 16;
/// The gain of a SoundFont, which brings General MIDI's usual program to the built-in voices' level.
const FONT_GAIN: f32 = 6.0;
/// The RMS level that a single sound, or the loudest of a kit, is brought to at its loudest.
const SOUND_LEVEL: f32 = 0.65;
const KIT_LEVEL: f32 = 1.1;
/// The closed, pedal and open hi-hat, which stop each other.
const HATS: [u8; 3] = [42, 44, 46];

/// One zone, as a note plays it.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub recording: &'a Arc<Recording>,
    pub zone: &'a Zone,
    /// The key that plays it at its own speed.
    pub root: f32,
    pub is_drum: bool,
    pub gain: f32,
    /// Notes of one track stop the earlier ones of the same group, unless that is 0.
    pub group: u8,
    /// The cell's column as a place in the recording, from 0 to 1.
    pub place: f32,
}

/// What a note keeps of its layer to read from. It is never the last to hold the recording.
#[derive(Clone)]
pub struct Source {
    pub recording: Arc<Recording>,
    pub wave: Wave,
}

impl Source {
    pub fn of(layer: &Layer) -> Self {
        Self { recording: layer.recording.clone(), wave: layer.zone.wave.clone() }
    }

    #[inline(always)]
    pub fn parts(&self) -> (&Pcm, &Wave) {
        (&self.recording.channels[self.wave.channel], &self.wave)
    }
}

/// `None` if the sample cannot play the note's voice, or has not been loaded.
pub fn layers<'a>(
    choice: &'a SampleChoice,
    strike: &Strike,
) -> Option<impl Iterator<Item = Layer<'a>> + use<'a>> {
    let recordings = choice.files.recordings()?;
    let (key, velocity) = (strike.key.round() as u8, (strike.velocity * 127.0).round() as u8);
    // The files of a list lie end to end under the columns.
    let along = (0.5 + 0.5 * strike.place).min(0.9999) * recordings.len() as f32;
    let (file, is_drum) = match (strike.voice, &choice.drums) {
        (Voice::Drums, Some(kit)) if choice.files.is_kit() => {
            // Any other key of a keyboard plays some drum too.
            (kit.keys().iter().position(|it| *it == key).unwrap_or(key.into()), true)
        }
        (Voice::Drums, Some(_)) => (0, true),
        (Voice::Sampler | Voice::Grains, None) => (along as usize, false),
        _ => return None,
    };
    let recording = &recordings[file % recordings.len()];
    let zones = &recording.programs[choice.program_in(recording)?].zones;
    let level = if is_drum { KIT_LEVEL } else { SOUND_LEVEL };
    let loudest = recordings.iter().map(|it| it.loudest).fold(0.0, f32::max);
    let answers = move |zone: &&Zone| {
        zone.keys.contains(&key.min(127)) && zone.velocities.contains(&velocity)
    };
    Some(zones.iter().filter(answers).take(MOST_LAYERS).map(move |zone| {
        let (root, gain, group) = match recording.is_font {
            true => (zone.root, FONT_GAIN, zone.generators[Generator::ExclusiveClass] as u8),
            false => (
                choice.pitch.map_or(zone.root, |pitch| pitch.0 as f32),
                level / loudest / (zones.len() as f32).sqrt(),
                u8::from(is_drum && HATS.contains(&key)),
            ),
        };
        Layer { recording, zone, root, is_drum, gain, group, place: along.fract() }
    }))
}
