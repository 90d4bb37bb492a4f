//! The controllers that are known by name: the user's own files, then the built-in ones.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::app::Notices;
use crate::control::perform::Device;
use crate::files::{FileError, config_folder, read_text};
use crate::text::same_name;

/// Reads the file that describes a controller.
pub fn read_device(path: &Path) -> Result<Device, FileError> {
    Device::from_toml(&read_text(path)?).map_err(|error| FileError::invalid(path, error))
}

/// A user's file replaces the built-in device of its name. A broken one is reported and left out.
pub fn known_devices(notices: &Notices) -> Vec<Arc<Device>> {
    let own = own_files().into_iter().map(|path| read_device(&path));
    let mut devices: Vec<Device> =
        own.filter_map(|read| read.map_err(|error| notices.warn(error)).ok()).collect();
    for device in Device::built_in().map_err(|error| notices.warn(error)).unwrap_or_default() {
        if !devices.iter().any(|own| same_name(own.name(), device.name())) {
            devices.push(device);
        }
    }
    devices.into_iter().map(Arc::new).collect()
}

fn own_files() -> Vec<PathBuf> {
    let entries = config_folder().and_then(|folder| folder.join("controllers").read_dir().ok());
    let mut paths: Vec<PathBuf> =
        entries.into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")));
    paths.retain(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
    paths.sort();
    paths
}
