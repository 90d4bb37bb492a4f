//! The files that a key names, which are loaded some time after they are named.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use super::Recording;
use crate::text::Invalid;

/// `sf3` is among them so that its reader can say why it is refused.
const ENDINGS: [&str; 7] = ["sf2", "sf3", "wav", "wave", "flac", "ogg", "oga"];
/// One for each MIDI key.
const MOST_FILES: usize = 128;
/// Bytes in a path.
const LONGEST_PATH: usize = 4096;

/// One file, or the files of a drum kit. Its copies share what is loaded.
#[derive(Clone)]
pub struct Sample(Arc<Shared>);

struct Shared {
    paths: Vec<PathBuf>,
    loaded: OnceLock<Result<Vec<Arc<Recording>>, Fault>>,
}

/// Why a file cannot be played.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub path: PathBuf,
    pub problem: String,
}

impl Sample {
    /// Files that have been neither checked nor loaded.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let paths = paths.into_iter().map(Into::into).collect();
        Self(Arc::new(Shared { paths, loaded: OnceLock::new() }))
    }

    /// Whether a name ends as a sample's does.
    pub fn is_name(name: impl AsRef<Path>) -> bool {
        has_ending(name.as_ref(), &ENDINGS)
    }

    /// Whether it ends as a SoundFont's does.
    pub fn is_font_name(name: &Path) -> bool {
        has_ending(name, &ENDINGS[..2])
    }

    /// Refuses names that no file could make right.
    pub fn checked(self) -> Result<Self, Invalid> {
        let refuse = |path: &Path, wanted| Err(Invalid::is_not(&path.to_string_lossy(), wanted));
        for path in self.paths() {
            if !Self::is_name(path) || path.as_os_str().len() > LONGEST_PATH {
                return refuse(path, "a .sf2, .wav, .flac or .ogg file");
            } else if self.is_kit() && Self::is_font_name(path) {
                return refuse(path, "a .wav, .flac or .ogg file, as each drum of a list must be");
            }
        }
        match self.paths().len() {
            1..=MOST_FILES => Ok(self),
            count => Err(Invalid(format!("a list has 1 to {MOST_FILES} files, not {count}"))),
        }
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.0.paths
    }

    pub fn is_kit(&self) -> bool {
        self.paths().len() > 1
    }

    /// As a file in `folder` should name them: from there if they lie in it, and otherwise in full.
    pub fn named_from(&self, folder: Option<&Path>) -> Self {
        let whole = |path: &Path| std::path::absolute(Path::new(".").join(path)).ok();
        let folder = folder.and_then(whole);
        Self::new(self.paths().iter().map(|path| {
            let path = whole(path).unwrap_or_else(|| path.clone());
            let inside = folder.as_ref().and_then(|folder| path.strip_prefix(folder).ok());
            // Every system reads a forward slash.
            let portable = |it: &Path| it.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            inside.map(portable).map_or(path, PathBuf::from)
        }))
    }

    /// A recording for each file, once they are loaded. It never waits.
    pub fn recordings(&self) -> Option<&[Arc<Recording>]> {
        self.0.loaded.get()?.as_deref().ok()
    }

    /// Loads the files through `read`, unless that has been tried already.
    pub fn load_with(
        &self,
        read: impl Fn(&Path) -> Result<Arc<Recording>, String>,
    ) -> Result<&[Arc<Recording>], Fault> {
        let one =
            |path: &PathBuf| read(path).map_err(|problem| Fault { path: path.clone(), problem });
        let loaded = self.0.loaded.get_or_init(|| self.paths().iter().map(one).collect());
        loaded.as_deref().map_err(Fault::clone)
    }

    /// Whether both share what is loaded. Equal ones may have been loaded at different times.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|it| endings.iter().any(|ending| it.eq_ignore_ascii_case(ending)))
}

/// Reads one name, or several with commas between them. Any other comma belongs to a name.
impl FromStr for Sample {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (mut names, mut start) = (Vec::new(), 0);
        // A file manager's "copy as path" adds quotes.
        let name = |from: usize, to: usize| text[from..to].trim().trim_matches(['"', '\'']);
        for (comma, _) in text.match_indices(',').take(LONGEST_PATH) {
            if Self::is_name(name(start, comma)) {
                names.push(name(start, comma));
                start = comma + 1;
            }
        }
        names.extend(Some(name(start, text.len())).filter(|last| !last.is_empty() || start == 0));
        Self::new(names).checked()
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = self.paths().iter().map(|path| path.to_string_lossy()).collect();
        names.join(", ").fmt(out)
    }
}

impl fmt::Debug for Sample {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.paths().fmt(out)
    }
}

impl PartialEq for Sample {
    fn eq(&self, other: &Self) -> bool {
        self.paths() == other.paths()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_comma_after_a_whole_name_divides_a_list() {
        for (text, names) in [
            ("Rain, heavy.WAV", &["Rain, heavy.WAV"][..]),
            ("a 1.wav,b.flac , \"c, d.ogg\",", &["a 1.wav", "b.flac", "c, d.ogg"]),
        ] {
            assert_eq!(text.parse(), Ok(Sample::new(names.iter().copied())));
        }
        for text in ["", "song.mp3", "kick.wav, gm.sf2", "kick.wav, snare"] {
            assert!(text.parse::<Sample>().is_err(), "{text}");
        }
    }
}
