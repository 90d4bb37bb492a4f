//! The parameters that name recordings, which are the only files that a piece names.

use std::path::Path;
use std::sync::Arc;

use super::{FileKind, Param, Piece, Setting, Track, Value, Voice, names, settings};
use crate::music::{Kit, Pitch};
use crate::sample::{Recording, Sample};
use crate::text::Invalid;

/// The bank in which a SoundFont keeps its drum kits.
const DRUM_BANK: u16 = 128;

const FILE: Param = Param::typed("a file").or("none").or_file(FileKind::Sample).local();

settings! {
    /// What `sampler` and `grains` play.
    pub struct TrackSample {
        /// For the voices `sampler` and `grains`: a .wav, .flac or .ogg file, a .sf2 file in which
        /// `bank` and `program` choose, or a list of files as drums from the bottom row up.
        files "sample": Option<Sample> = None, FILE;
        /// The note that plays a single file as it was recorded. Auto finds its pitch, or takes C4.
        pitch "sample-pitch": Option<Pitch> = None,
            Param::named(|| names((24..=96).map(|key| Pitch(key.into())))).or("auto");
    }
}

settings! {
    /// A recording under the whole piece.
    pub struct Bed {
        /// A .wav, .flac or .ogg file that plays round and round under the piece.
        sample "bed": Option<Sample> = None, FILE;
        /// Its loudness. At 0 any recording lies some 12 dB under a track.
        level "bed-level": f32 = 0.0, Param::number(-60.0, 18.0).unit("dB");
    }
}

impl Setting for Sample {
    fn read(value: &Value) -> Result<Self, Invalid> {
        match value {
            Value::Sample(sample) => sample.clone().checked(),
            text => text.to_string().parse(),
        }
    }

    fn write(&self) -> Value {
        Value::Sample(self.clone())
    }
}

impl Bed {
    /// With its level moved by so many decibels. Silence stays silence.
    pub(crate) fn louder(self, decibels: f32) -> Self {
        let is_heard = self.sample.is_some() && self.level > -60.0;
        let level = if is_heard { self.level + decibels } else { self.level };
        Self { level: level.clamp(-60.0, 18.0), ..self }
    }

    /// Whether both are equal, and share what is loaded.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self == other && self.sample.iter().zip(&other.sample).all(|(one, it)| one.is_copy_of(it))
    }
}

/// All that the synth needs to play a track from its sample.
#[derive(Debug, Clone, PartialEq)]
pub struct SampleChoice {
    pub files: Sample,
    pub pitch: Option<Pitch>,
    pub bank: Option<u16>,
    /// From 1.
    pub program: Option<u8>,
    /// On a drum track, the keys that its files answer to, in order.
    pub drums: Option<Kit>,
}

impl SampleChoice {
    pub fn wanted_bank(&self) -> Option<u16> {
        self.bank.or(self.drums.as_ref().map(|_| DRUM_BANK))
    }

    /// The index of its program, if `recording` has that.
    pub fn program_in(&self, recording: &Recording) -> Option<usize> {
        recording.program(self.wanted_bank(), self.program.map(|it| it.saturating_sub(1).into()))
    }

    /// Whether both are equal, and share what is loaded.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self == other && self.files.is_copy_of(&other.files)
    }
}

impl Track {
    /// The voice that its notes carry: `drums` also for a sampler that plays a kit.
    pub fn voice(&self) -> Voice {
        let is_font = |files: &Sample| files.paths().iter().all(|it| Sample::is_font_name(it));
        let is_kit =
            |files: &Sample| files.is_kit() || is_font(files) && self.route.bank == Some(DRUM_BANK);
        match self.sound.voice {
            Voice::Sampler if self.sample.files.as_ref().is_some_and(is_kit) => Voice::Drums,
            voice => voice,
        }
    }

    /// Its drums: one for each file of a list, and otherwise its `kit`.
    pub fn kit(&self) -> Kit {
        match self.played_files().filter(|files| files.is_kit()) {
            Some(files) => self.play.kit.with_count(files.paths().len()),
            None => self.play.kit.clone(),
        }
    }

    fn played_files(&self) -> Option<&Sample> {
        self.sample.files.as_ref().filter(|_| self.sound.voice.plays_samples())
    }

    /// `None` unless its voice plays a sample, and it has one.
    pub fn sample_choice(&self) -> Option<SampleChoice> {
        Some(SampleChoice {
            files: self.played_files()?.clone(),
            pitch: self.sample.pitch,
            bank: self.route.bank,
            program: self.route.program,
            drums: self.is_drums().then(|| self.kit()),
        })
    }
}

impl Piece {
    /// This piece with each sample, in its scenes too, replaced by what `rename` makes of it.
    pub(crate) fn with_samples(&self, rename: &dyn Fn(&Sample) -> Sample) -> Self {
        let mut piece = self.clone();
        let of_tracks = piece.tracks.iter_mut().map(|track| &mut track.sample.files);
        of_tracks.chain([&mut piece.bed.sample]).flatten().for_each(|it| *it = rename(it));
        for scene in Arc::make_mut(&mut piece.scenes).values_mut() {
            scene.piece = Arc::new(scene.piece.with_samples(rename));
        }
        piece
    }

    /// As [`Self::to_toml`], for a file in `folder`, which can then move with the samples in it.
    #[doc(hidden)]
    pub fn to_toml_in(&self, folder: &Path) -> String {
        self.with_samples(&|sample| sample.named_from(Some(folder))).to_toml()
    }
}
