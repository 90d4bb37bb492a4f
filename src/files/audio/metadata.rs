//! What an audio file says about its sound.

use super::Tags;

/// Chapters are numbered with three digits.
pub const MOST_MARKS: usize = 999;
/// How files name the program that wrote them.
pub(super) const SOFTWARE: &str = concat!("lifesynth ", env!("CARGO_PKG_VERSION"));

/// Where a piece or a scene starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub frame: u64,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Metadata {
    pub tags: Tags,
    /// In order, and at most [`MOST_MARKS`].
    pub marks: Vec<Mark>,
    /// The length of the file, if it is a loop.
    pub loop_frames: Option<u64>,
}

impl Metadata {
    /// All of it as the comments of FLAC and Opus. Game engines read the loop's, and players the
    /// chapters'.
    pub fn vorbis_comments(&self, sample_rate: u32) -> Vec<String> {
        let mut tags = self.tags.clone().or("encoder", SOFTWARE);
        if let Some(frames) = self.loop_frames {
            tags = tags.or("loopstart", 0).or("looplength", frames);
        }
        let tags = tags.iter().map(|(name, text)| format!("{}={text}", name.to_ascii_uppercase()));
        let chapters = (1..).zip(&self.marks).flat_map(|(number, Mark { frame, text })| {
            let milliseconds = frame * 1000 / u64::from(sample_rate);
            let (minutes, seconds) = (milliseconds / 60_000, milliseconds / 1000 % 60);
            let (hours, minutes, milliseconds) = (minutes / 60, minutes % 60, milliseconds % 1000);
            [
                format!(
                    "CHAPTER{number:03}={hours:02}:{minutes:02}:{seconds:02}.{milliseconds:03}"
                ),
                format!("CHAPTER{number:03}NAME={text}"),
            ]
        });
        tags.chain(chapters).collect()
    }
}
