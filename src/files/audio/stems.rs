//! Names the stem files of a mix.

use std::path::{Path, PathBuf};

use super::format::Container;
use super::seal::Seal;
use crate::files::numbered_paths;
use crate::synth::Stem;

/// The most characters of a track's name that go into a file's.
const LONGEST_NAME: usize = 40;

/// `NAME-TRACK.EXT` beside `mix` for each track, and for the delay and reverb.
///
/// A name is used if it is free, or holds a stem that an earlier render of this mix wrote and that
/// nobody has changed or made read-only. Otherwise it gets a number.
pub(super) fn stem_paths(
    mix: &Path,
    tracks: &[String],
    container: Container,
) -> Vec<(Stem, PathBuf)> {
    let tracks =
        tracks.iter().enumerate().map(|(index, name)| (Stem::Track(index), safe(name, index)));
    let returns = [(Stem::Delay, "delay".to_owned()), (Stem::Reverb, "reverb".to_owned())];
    let is_usable = |path: &Path| {
        path.symlink_metadata().map_or(true, |earlier| {
            earlier.is_file()
                && !earlier.permissions().readonly()
                && Seal::new(mix, path, container).is_on(path)
        })
    };
    // Many file systems take no notice of case.
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut paths: Vec<(Stem, PathBuf)> = Vec::new();
    for (stem, name) in tracks.chain(returns) {
        let is_new = |path: &Path| paths.iter().all(|(_, taken)| folded(taken) != folded(path));
        let path = numbered_paths(&beside(mix, &name)).find(|it| is_new(it) && is_usable(it));
        paths.extend(path.map(|path| (stem, path)));
    }
    paths
}

/// A track's name, with nothing that could lead out of the folder or upset a file system.
fn safe(name: &str, index: usize) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    match joined.as_str() {
        "" => format!("track{}", index + 1),
        _ => joined.chars().take(LONGEST_NAME).collect(),
    }
}

fn beside(mix: &Path, suffix: &str) -> PathBuf {
    let mut name = mix.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{suffix}."));
    name.push(mix.extension().unwrap_or_default());
    mix.with_file_name(name)
}
