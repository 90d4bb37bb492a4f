//! Writes pieces and excerpts to files.

use std::path::{Path, PathBuf};

use super::Session;
use super::document::replace_known;
use super::folders::stem;
use crate::files::midi::MidiExport;
use crate::files::{Draft, FileError};
use crate::piece::{DocumentId, Piece};
use crate::sequencer::{Excerpt, Sequencer};
use crate::text::printable_path;

impl Session {
    /// Saves the piece that plays into its own file, or else among the user's presets.
    pub fn save(&mut self, sequencer: &Sequencer) {
        let Some(id) = sequencer.piece().document.filter(|id| id.0 < self.documents.len()) else {
            return self.warn("this piece was not opened by the program, and cannot be saved");
        };
        match self.save_document(id, sequencer.saved()) {
            Ok(notice) => {
                self.recovery.note_saved(id, sequencer);
                self.say(notice);
            }
            Err(error) => self.warn(error),
        }
    }

    /// Returns what to tell the player.
    fn save_document(&mut self, id: DocumentId, mut piece: Piece) -> Result<String, FileError> {
        let document = &self.documents[id.0];
        piece.text = document.written.text.clone();
        let text = piece.to_toml();
        // Read back first, so that no file is replaced by one that does not open.
        let saved =
            Piece::from_toml(&text).map_err(|it| FileError::invalid(piece.name().as_ref(), it))?;
        let Some(path) =
            document.path().filter(|it| !self.folders.is_recovered(it)).map(Path::to_owned)
        else {
            let path = self.write_new_preset(&piece, &text)?;
            self.documents[id.0].note_saved(path.clone(), saved);
            return Ok(format!("saved {}", printable_path(&path)));
        };
        let Err(refusal) = replace_known(&path, &piece.text, &text) else {
            self.documents[id.0].note_saved(path.clone(), saved);
            return Ok(format!("saved {}", printable_path(&path)));
        };
        self.warn(refusal);
        let earlier = self.documents[id.0].copy.take();
        let copy = match earlier.filter(|(copy, known)| replace_known(copy, known, &text).is_ok()) {
            Some((copy, _)) => copy,
            None => self.write_new_preset(&piece, &text)?,
        };
        let (name, own) = (printable_path(&copy), printable_path(&path));
        self.documents[id.0].copy = Some((copy, saved.text));
        Ok(format!(
            "saved {name} as a copy; {own} is still this piece's file, and is still watched"
        ))
    }

    fn write_new_preset(&self, piece: &Piece, text: &str) -> Result<PathBuf, FileError> {
        let wanted = self.folders.make_presets()?.join(format!("{}.toml", stem(piece)));
        Draft::write_unused(&wanted, text.as_bytes())
    }

    /// Saves the last bars as a MIDI file, with a preset that opens where they begin.
    pub fn save_last_bars(&mut self, sequencer: &Sequencer) {
        match sequencer.excerpt().map(|excerpt| self.write_excerpt(&excerpt)) {
            Some(Ok([midi, preset])) => {
                let name = Path::new(preset.file_name().unwrap_or_default());
                self.say(format!("kept {} and {}", printable_path(&midi), printable_path(name)));
            }
            Some(Err(error)) => self.warn(error),
            None => self.warn("there is nothing to keep until a bar has been played"),
        }
    }

    /// Writes a MIDI file and a preset of one new name, and gives their paths.
    fn write_excerpt(&self, excerpt: &Excerpt) -> Result<[PathBuf; 2], FileError> {
        let (folder, stem) = (self.folders.make_presets()?, stem(&excerpt.piece));
        let pair =
            |number| ["mid", "toml"].map(|it| folder.join(format!("{stem}-kept-{number}.{it}")));
        let is_free =
            |pair: &[PathBuf; 2]| pair.iter().all(|path| path.symlink_metadata().is_err());
        let [_, wanted] = (1..u64::MAX).map(pair).find(is_free).unwrap_or_default();
        // The preset comes first, and claims the name against another instance.
        let preset = Draft::write_unused(&wanted, excerpt.piece.to_toml().as_bytes())?;
        let midi = Draft::unused(&preset.with_extension("mid"))?;
        let mut export = MidiExport::new(midi, excerpt.piece.name())?;
        excerpt.events.iter().try_for_each(|event| export.handle(event))?;
        Ok([export.finish(excerpt.length)?, preset])
    }
}
