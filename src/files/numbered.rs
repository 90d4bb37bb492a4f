//! Names for a new file that must replace none.

use std::path::{Path, PathBuf};

/// `song.wav`, then `song-2.wav`, `song-3.wav` and so on.
pub fn numbered_paths(wanted: &Path) -> impl Iterator<Item = PathBuf> {
    let with_number = move |number: u64| {
        let mut name = wanted.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        let mut path = wanted.with_file_name(name);
        path.add_extension(wanted.extension().unwrap_or_default());
        path
    };
    std::iter::once(wanted.to_owned()).chain((2..).map(with_number))
}
