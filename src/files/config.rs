//! Where a user's own files are kept.

use std::path::PathBuf;

use etcetera::BaseStrategy;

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
