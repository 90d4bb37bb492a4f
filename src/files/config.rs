//! Where a user's own files are kept.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::text::printable;

/// The folder for the studio file and the user's presets: `LIFESYNTH_CONFIG`, else the platform's
/// own. It may not exist yet.
pub fn config_folder() -> Option<PathBuf> {
    if let Some(folder) = std::env::var_os("LIFESYNTH_CONFIG").filter(|folder| !folder.is_empty()) {
        return Some(folder.into());
    }
    let platform = etcetera::base_strategy::choose_native_strategy().ok()?;
    // On macOS the native "config" folder is for property lists.
    let base = if cfg!(target_os = "macos") { platform.data_dir() } else { platform.config_dir() };
    Some(base.join("lifesynth"))
}

/// Where in a config folder the user's own presets are found by name.
pub fn presets_folder(config: &Path) -> PathBuf {
    config.join("presets")
}

/// Where in a config folder the user's own set lists are found by name.
pub fn sets_folder(config: &Path) -> PathBuf {
    config.join("sets")
}

/// The names and files of the user's own presets, in order of name.
pub fn user_presets() -> Vec<(String, PathBuf)> {
    config_folder().map(|config| presets_in(&config)).unwrap_or_default()
}

/// As [`user_presets`], for any config folder.
pub fn presets_in(config: &Path) -> Vec<(String, PathBuf)> {
    toml_files_in(&presets_folder(config))
}

/// The names and paths of a folder's TOML files, in order of name.
pub(super) fn toml_files_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = folder.read_dir().ok();
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<(String, PathBuf)> = paths
        .filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")))
        .filter_map(|path| Some((printable(path.file_stem()?.to_str()?), path)))
        .filter(|(name, _)| !name.starts_with('.'))
        .collect();
    files.sort();
    files
}
