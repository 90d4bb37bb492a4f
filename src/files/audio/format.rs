//! The kinds of audio file, and what each can hold.

use std::path::Path;

use super::opus;
use crate::files::FileError;
use crate::synth::SAMPLE_RATES;

/// The bytes of samples that fit in a WAV file, whose sizes have 32 bits and include its header and
/// tags.
const WAV_BYTES: u64 = u32::MAX as u64 - (1 << 20);
/// The frames that FLAC can count.
const MOST_FRAMES: u64 = 1 << 36;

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
    Opus,
}

impl Container {
    fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_ascii_lowercase();
        [("wav", Self::Wav), ("flac", Self::Flac), ("opus", Self::Opus)]
            .into_iter()
            .find_map(|(name, container)| (extension == name).then_some(container))
    }
}

/// Whether the extension is `.wav`, `.flac` or `.opus`, in any case.
pub fn is_audio_path(path: &Path) -> bool {
    Container::of(path).is_some()
}

/// Whether the extension is `.mp4`, in any case.
pub fn is_video_path(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("mp4"))
}

/// All that must be known to write a stereo file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Format {
    pub container: Container,
    pub depth: Depth,
    pub sample_rate: u32,
    /// Whether the sound will pass through a lossy codec.
    pub is_lossy: bool,
}

impl Format {
    /// The format that `path` asks for.
    pub fn new(path: &Path, depth: Depth, sample_rate: u32) -> Result<Self, FileError> {
        let refuse = |problem: &str| Err(FileError::invalid(path, problem));
        let (container, is_lossy) = match Container::of(path) {
            _ if is_video_path(path) => (Some(Container::Flac), true),
            container => (container, container == Some(Container::Opus)),
        };
        // A codec is given all the precision that can reach it.
        let depth = match container {
            Some(Container::Opus) => Depth::Float,
            _ if is_lossy => Depth::Int24,
            _ => depth,
        };
        match container {
            None => refuse("the name of an audio file must end in .wav, .flac or .opus"),
            Some(Container::Opus) if sample_rate != opus::SAMPLE_RATE => {
                refuse(&format!("Opus is always at {} Hz, not {sample_rate}", opus::SAMPLE_RATE))
            }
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
            Some(container) => Ok(Self { container, depth, sample_rate, is_lossy }),
        }
    }

    /// Refuses a length that the file cannot hold.
    pub fn check_length(&self, path: &Path, frames: u64) -> Result<(), FileError> {
        let most = WAV_BYTES / u64::from(self.depth.bits() / 8 * 2);
        if self.container != Container::Wav && frames >= MOST_FRAMES {
            let days = MOST_FRAMES / u64::from(self.sample_rate) / 86_400;
            return Err(FileError::invalid(path, format!("this is over the limit of {days} days")));
        } else if self.container != Container::Wav || frames <= most {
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
