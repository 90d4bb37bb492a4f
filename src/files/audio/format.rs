//! The kinds of audio file, and what each can hold.

use std::path::Path;

use crate::files::FileError;
use crate::synth::SAMPLE_RATES;

/// The bytes of samples that fit in a WAV file, whose sizes have 32 bits and include its header.
const WAV_BYTES: u64 = u32::MAX as u64 - 128;

/// How samples are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// 16-bit integers, dithered: what every player reads.
    #[default]
    Int16,
    /// 24-bit integers.
    Int24,
    /// 32-bit floats, in WAV only. Stems that pass full scale are not clipped.
    Float,
}

impl Depth {
    pub(super) fn bits(self) -> u16 {
        match self {
            Self::Int16 => 16,
            Self::Int24 => 24,
            Self::Float => 32,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Container {
    Wav,
    Flac,
}

impl Container {
    fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_ascii_lowercase();
        [("wav", Self::Wav), ("flac", Self::Flac)]
            .into_iter()
            .find_map(|(name, container)| (extension == name).then_some(container))
    }
}

/// Whether the extension is `.wav` or `.flac`, in any case.
pub fn is_audio_path(path: &Path) -> bool {
    Container::of(path).is_some()
}

/// All that must be known to write a stereo file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Format {
    pub container: Container,
    pub depth: Depth,
    pub sample_rate: u32,
}

impl Format {
    /// The format that `path` asks for.
    pub fn new(path: &Path, depth: Depth, sample_rate: u32) -> Result<Self, FileError> {
        let refuse = |problem: &str| Err(FileError::invalid(path, problem));
        match Container::of(path) {
            None => refuse("the name of an audio file must end in .wav or .flac"),
            Some(Container::Flac) if depth == Depth::Float => {
                refuse("FLAC cannot hold float samples; use 16 or 24 bits, or write a .wav file")
            }
            Some(_) if !SAMPLE_RATES.contains(&sample_rate) => refuse(&format!(
                "the sample rate must be from {} to {} Hz, not {sample_rate}",
                SAMPLE_RATES.start(),
                SAMPLE_RATES.end()
            )),
            Some(Container::Flac) if sample_rate > 65_535 && !sample_rate.is_multiple_of(10) => {
                refuse(&format!("above 65535 Hz, FLAC needs a multiple of 10, not {sample_rate}"))
            }
            Some(container) => Ok(Self { container, depth, sample_rate }),
        }
    }

    /// Refuses a length that the file cannot hold.
    pub fn check_length(&self, path: &Path, frames: u64) -> Result<(), FileError> {
        let most = WAV_BYTES / u64::from(self.depth.bits() / 8 * 2);
        if self.container == Container::Flac || frames <= most {
            return Ok(());
        }
        let minutes = most / u64::from(self.sample_rate) / 60;
        let (hours, minutes) = (minutes / 60, minutes % 60);
        let problem = format!(
            "a WAV file cannot pass 4 GiB, which is {hours} h {minutes} min at this rate and \
             depth, with the tail; write FLAC instead, by a name that ends in .flac"
        );
        Err(FileError::invalid(path, problem))
    }
}
