//! Finds and reads set lists, and the pieces that they name.

mod entry;
mod player;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use entry::ReadPiece;
pub use player::{ReadTurn, SetPlayer, StartedSet};

use super::FileError;
use super::config::{sets_folder, toml_files_in};
use super::preset::read_text;
use crate::setlist::{SetList, is_set_list};
use crate::text::same_name;

/// A list, with where its pieces are looked for.
#[derive(Debug, Clone, PartialEq)]
pub struct SetFile {
    pub list: Arc<SetList>,
    /// `None` for a built-in list, which names only built-in presets.
    pub path: Option<PathBuf>,
    /// The config folder.
    pub config: Option<PathBuf>,
}

impl SetFile {
    pub fn parse(text: &str, path: &Path, config: Option<&Path>) -> Result<Self, FileError> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let list = SetList::read(text, &name).map_err(|it| FileError::invalid(path, it))?;
        Ok(Self { list: list.into(), path: Some(path.into()), config: config.map(Path::to_owned) })
    }

    /// The list in a file, if that is what the file holds.
    pub fn at(path: &Path, config: Option<&Path>) -> Option<Result<Self, FileError>> {
        let text = read_text(path).ok().filter(|text| is_set_list(text))?;
        Some(Self::parse(&text, path, config))
    }

    /// The user's own list of this name, or else the built-in one.
    pub fn named(name: &str, config: Option<&Path>) -> Option<Result<Self, FileError>> {
        let Some((_, path)) = own_sets(config).into_iter().find(|it| same_name(&it.0, name)) else {
            let (list, config) = (SetList::built_in(name)?.into(), config.map(Path::to_owned));
            return Some(Ok(Self { list, path: None, config }));
        };
        Some(read_text(&path).and_then(|text| Self::parse(&text, &path, config)))
    }

    /// The built-in lists and then the user's own.
    pub fn names(config: Option<&Path>) -> Vec<String> {
        let own: Vec<String> = own_sets(config).into_iter().map(|(name, _)| name).collect();
        let is_free = |name: &&str| !own.iter().any(|own| same_name(own, name));
        let built_in = SetList::built_in_names().filter(is_free).map(str::to_owned);
        built_in.chain(own.iter().cloned()).collect()
    }

    /// Each of [`Self::names`], with a line about it or about what is wrong with it.
    pub fn listing(config: Option<&Path>) -> Vec<(String, String)> {
        let described = |name: String| {
            let about = Self::named(&name, config)?.map(|it| it.list.settings.about.clone());
            Some((name, about.unwrap_or_else(|error| error.to_string())))
        };
        Self::names(config).into_iter().filter_map(described).collect()
    }
}

fn own_sets(config: Option<&Path>) -> Vec<(String, PathBuf)> {
    config.map(|config| toml_files_in(&sets_folder(config))).unwrap_or_default()
}
