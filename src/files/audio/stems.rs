//! Names the stem files of a mix.

use std::path::{Path, PathBuf};

use crate::synth::Stem;

/// The most characters of a track's name that go into a file's.
const LONGEST_NAME: usize = 40;

/// `NAME-TRACK.EXT` beside `mix` for each track, and for the delay and reverb.
///
/// Rendering over an earlier mix replaces its stems too. A new mix replaces nothing: a name that is
/// taken gets a number.
pub(super) fn stem_paths(mix: &Path, tracks: &[String]) -> Vec<(Stem, PathBuf)> {
    let tracks =
        tracks.iter().enumerate().map(|(index, name)| (Stem::Track(index), safe(name, index)));
    let returns = [(Stem::Delay, "delay".to_owned()), (Stem::Reverb, "reverb".to_owned())];
    let replaces = mix.exists();
    let mut taken = Vec::new();
    let mut paths = Vec::new();
    for (stem, name) in tracks.chain(returns) {
        for number in 1_u64.. {
            let name = if number == 1 { name.clone() } else { format!("{name}-{number}") };
            let path = beside(mix, &name);
            // Many file systems take no notice of case.
            let name = name.to_lowercase();
            if !taken.contains(&name) && (replaces || path.symlink_metadata().is_err()) {
                taken.push(name);
                paths.push((stem, path));
                break;
            }
        }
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
