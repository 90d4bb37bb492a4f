//! Finds a preset by its name.

use std::path::{Path, PathBuf};

use crate::files::config::presets_in;
use crate::piece::Piece;
use crate::text::{Invalid, same_name, unknown_name};

/// The file of the user's own preset of this name, or `None` for a built-in one.
pub fn find(name: &str, config: Option<&Path>) -> Result<Option<PathBuf>, Invalid> {
    let own = config.map(presets_in).unwrap_or_default();
    let is_built_in = Piece::preset_names().any(|known| same_name(known, name));
    match own.iter().find(|(known, _)| same_name(known, name)) {
        Some((_, path)) if !is_built_in || Piece::gives_way(name) => Ok(Some(path.clone())),
        _ if is_built_in => Ok(None),
        _ => {
            let names =
                Piece::preset_names().map(str::to_owned).chain(own.into_iter().map(|it| it.0));
            Err(Invalid(unknown_name("preset", name, names)))
        }
    }
}
