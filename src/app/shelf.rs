//! The presets to browse, and the file that each piece came from.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use super::merge::{merge, overridden};
use crate::files::{FileError, preset, read_text, user_presets};
use crate::music::Dice;
use crate::piece::{Key, Piece};

/// A seed that differs from call to call, and is short enough to note down.
pub fn fresh_seed() -> u64 {
    Dice::new(RandomState::new().hash_one(())).short_seed()
}

/// The file of a piece that has been played.
#[derive(Debug)]
pub struct Source {
    /// Each reading of a preset has a name of its own in memory, which the piece keeps through
    /// every change. That tells a file from a built-in preset of the same name, and shows when
    /// not even undo can bring the piece back.
    name: Weak<str>,
    pub path: PathBuf,
    /// The piece as the file last had it without a fault.
    written: Piece,
    /// The version of it that the piece is known to have taken up.
    applied: Piece,
    /// The text that this program last saved there.
    saved: String,
    /// The text that was last acted on, and the one at the last look.
    seen: String,
    glimpsed: String,
    /// What the command line has set.
    pinned: Vec<Key>,
}

impl Source {
    fn is_of(&self, piece: &Piece) -> bool {
        self.name.ptr_eq(&Arc::downgrade(&piece.name))
    }

    /// Whether saving `piece` here loses nothing that someone has typed into the file.
    pub fn can_take(&self, piece: &Piece) -> bool {
        let is_known = |text: String| *text == *piece.text || text == self.saved;
        !self.path.exists() || read_text(&self.path).is_ok_and(is_known)
    }

    /// If the file has been edited and has come to rest: `playing` with those edits.
    pub fn edited(&mut self, playing: &Piece) -> Option<Result<Piece, FileError>> {
        // Editors remove or empty a file before they write it.
        let text = read_text(&self.path).ok().filter(|text| !text.trim().is_empty())?;
        if std::mem::replace(&mut self.glimpsed, text.clone()) != text || text == self.seen {
            return None;
        }
        self.seen = text;
        Some(preset::load(&self.path).map(|after| {
            // An earlier edit may still be waiting for its bar, and this one takes its place.
            if playing.text == self.written.text {
                self.applied = self.written.clone();
            }
            let merged = merge(&self.applied, &after, playing, &self.pinned);
            self.written = after;
            merged
        }))
    }
}

/// Something to browse to.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Entry {
    BuiltIn(String),
    File(PathBuf),
}

#[derive(Debug)]
pub struct Shelf {
    sources: Vec<Source>,
    /// The file that was named on the command line.
    opened: Option<PathBuf>,
    /// What was last browsed to, while the piece that played then still does.
    awaited: Option<(Arc<str>, Entry)>,
    seed: Option<u64>,
}

impl Shelf {
    /// Starts with the piece that plays, which has the command line's options in it.
    pub fn new(playing: &Piece, path: Option<&Path>, seed: Option<u64>) -> Self {
        // A pipe cannot be read again.
        let opened = path.filter(|path| path.is_file()).map(Path::to_owned);
        let mut shelf = Self { sources: Vec::new(), opened: opened.clone(), awaited: None, seed };
        if let Some((path, written)) =
            opened.and_then(|it| preset::load(&it).ok().map(|piece| (it, piece)))
        {
            let mut pinned = overridden(&written, playing);
            pinned.retain(|key| key.param().key != "seed" || seed.is_some());
            shelf.add(playing, path, written).pinned = pinned;
        }
        shelf
    }

    /// `None` for a built-in preset that has not been saved.
    pub fn source_of(&mut self, piece: &Piece) -> Option<&mut Source> {
        self.sources.iter_mut().find(|source| source.is_of(piece))
    }

    /// Notes that `piece` has been saved as `text`, so that this is not taken for an edit.
    pub fn note_saved(&mut self, piece: &Piece, path: PathBuf, text: &str) {
        let pinned = self.source_of(piece).map(|source| source.pinned.clone()).unwrap_or_default();
        let written = Piece::from_toml(text).unwrap_or_else(|_| piece.clone());
        let source = self.add(piece, path, written);
        (source.pinned, source.saved) = (pinned, text.to_owned());
    }

    /// The preset so many `places` from the one that plays. Broken files are reported and passed.
    pub fn browse(
        &mut self,
        playing: &Piece,
        places: i32,
        mut report: impl FnMut(FileError),
    ) -> Option<Piece> {
        let awaited = self.awaited.take().filter(|(name, _)| Arc::ptr_eq(name, &playing.name));
        let present =
            awaited.map(|(_, entry)| entry).unwrap_or_else(|| match self.source_of(playing) {
                Some(source) => Entry::File(source.path.clone()),
                None => Entry::BuiltIn(playing.name().to_owned()),
            });
        let entries = self.entries();
        let start = entries.iter().position(|entry| *entry == present).unwrap_or(0) as i64;
        for passed in 0..entries.len() as i64 {
            let place = start + i64::from(places) + passed * i64::from(places.signum());
            let entry = &entries[place.rem_euclid(entries.len() as i64) as usize];
            if let Some(mut piece) = self.read(entry).map_err(&mut report).ok().flatten() {
                piece.music.seed = Some(self.seed.or(piece.music.seed).unwrap_or_else(fresh_seed));
                self.awaited = Some((playing.name.clone(), entry.clone()));
                return Some(piece);
            }
        }
        None
    }

    fn entries(&self) -> Vec<Entry> {
        let mut files: Vec<PathBuf> = user_presets().into_iter().map(|(_, path)| path).collect();
        files.extend(self.opened.clone().filter(|opened| !files.contains(opened)));
        let built_in = Piece::preset_names().map(|name| Entry::BuiltIn(name.to_owned()));
        built_in.chain(files.into_iter().map(Entry::File)).collect()
    }

    fn read(&mut self, entry: &Entry) -> Result<Option<Piece>, FileError> {
        match entry {
            Entry::BuiltIn(name) => Ok(Piece::preset(name).ok()),
            Entry::File(path) => {
                let piece = preset::load(path)?;
                self.add(&piece, path.clone(), piece.clone());
                Ok(Some(piece))
            }
        }
    }

    fn add(&mut self, piece: &Piece, path: PathBuf, mut written: Piece) -> &mut Source {
        self.sources.retain(|source| source.name.strong_count() > 0 && !source.is_of(piece));
        // With the piece's own name, this copy would keep its source for ever.
        written.name = Arc::default();
        self.sources.push_mut(Source {
            name: Arc::downgrade(&piece.name),
            path,
            seen: written.text.to_string(),
            glimpsed: String::new(),
            saved: String::new(),
            applied: written.clone(),
            written,
            pinned: Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_of_a_piece_is_remembered_for_as_long_as_the_piece_is() {
        let [kept, dropped, last] = ["plain"; 3].map(|name| Piece::preset(name).unwrap());
        let mut shelf = Shelf::new(&kept, None, None);
        shelf.add(&kept, "kept.toml".into(), kept.clone());
        shelf.add(&dropped, "dropped.toml".into(), dropped.clone());
        drop(dropped);
        shelf.add(&last, "last.toml".into(), last.clone());
        assert_eq!(shelf.sources.len(), 2);
        assert_eq!(shelf.source_of(&kept).unwrap().path, Path::new("kept.toml"));
    }
}
