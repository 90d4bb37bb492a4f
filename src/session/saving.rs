//! Writes pieces and excerpts to files.

use std::path::{Path, PathBuf};

use super::document::replace_known;
use super::folders::stem;
use super::{Reply, Session};
use crate::files::midi::MidiExport;
use crate::files::{Draft, FileError, sample};
use crate::music::Length;
use crate::piece::{DocumentId, Piece};
use crate::protocol::Command;
use crate::sequencer::{Excerpt, Sequencer};
use crate::setlist::Carry;
use crate::text::{printable, printable_path, quoted, same_name};

/// Characters in the name that a player gives a piece.
const LONGEST_NAME: usize = 48;

/// Whether Windows takes a file of this name for a device, whatever its ending.
fn is_device_name(name: &str) -> bool {
    let name = name.trim_end().to_ascii_lowercase();
    matches!(
        name.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    )
}

impl Session {
    /// Saves the piece that plays into its own file, or else among the user's presets.
    pub fn save(&mut self, sequencer: &Sequencer) {
        self.save_playing(sequencer, None);
    }

    /// Saves it among the user's presets under a name that no other piece has.
    pub fn save_as(&mut self, sequencer: &Sequencer, name: &str) {
        let is_plain = |letter: char| letter.is_alphanumeric() || " -_'(),&+#".contains(letter);
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) || !name.chars().all(is_plain) {
            let name = printable(name);
            self.warn(format!(
                "`{name}` is not a name of up to {LONGEST_NAME} letters, digits and spaces"
            ));
        } else if cfg!(windows) && is_device_name(name) {
            self.warn(format!("Windows keeps the name `{name}` for a device; choose another"));
        } else if Piece::preset_names().any(|taken| same_name(taken, name)) {
            self.warn(format!("a built-in piece is called `{name}`; choose another name"));
        } else {
            self.save_playing(sequencer, Some(name));
        }
    }

    fn save_playing(&mut self, sequencer: &Sequencer, name: Option<&str>) {
        let Some(id) = sequencer.piece().document.filter(|id| id.0 < self.documents.len()) else {
            return self.warn("this piece was not opened by the program, and cannot be saved");
        };
        match self.save_document(id, sequencer.saved(), name) {
            Ok((path, remark)) => {
                self.recovery.note_saved(id, sequencer);
                let edits = sequencer.edits().find(|(other, _)| *other == id);
                self.documents[id.0].saved_edits = edits.map_or(0, |(_, edits)| edits);
                let name = printable(&path.file_stem().unwrap_or_default().to_string_lossy());
                let as_copy = if remark.is_empty() { "" } else { " as a copy" };
                let notice = format!("saved {}{as_copy}{remark}", printable_path(&path));
                self.say_of_file(notice, format!("saved {name}{as_copy}"));
            }
            Err(error) => self.warn(error),
        }
    }

    /// Gives the file that it wrote and, if that is only a copy, a remark for the player.
    fn save_document(
        &mut self,
        id: DocumentId,
        mut piece: Piece,
        name: Option<&str>,
    ) -> Result<(PathBuf, String), FileError> {
        let document = &self.documents[id.0];
        piece.text = document.written.text.clone();
        if let Some(name) = name {
            let path = self.folders.make_presets()?.join(format!("{name}.toml"));
            let is_its_own = document
                .path()
                .is_some_and(|own| same_file::is_same_file(own, &path).unwrap_or(false));
            if !is_its_own && path.symlink_metadata().is_ok() {
                return Err(FileError::invalid(
                    name.as_ref(),
                    "you have a piece of this name; choose another",
                ));
            }
            let saved = as_saved(&piece, &path)?;
            replace_known(&path, &piece.text, &saved.text)?;
            self.documents[id.0].note_saved(path.clone(), saved);
            self.documents[id.0].written.name = name.into();
            self.replies.push(Reply::Command(Command::Rename(id, name.into())));
            return Ok((path, String::new()));
        }
        let Some(path) =
            document.path().filter(|it| !self.folders.is_recovered(it)).map(Path::to_owned)
        else {
            let (path, saved) = self.write_new_preset(&piece)?;
            self.documents[id.0].note_saved(path.clone(), saved);
            return Ok((path, String::new()));
        };
        let saved = as_saved(&piece, &path)?;
        let Err(refusal) = replace_known(&path, &piece.text, &saved.text) else {
            self.documents[id.0].note_saved(path.clone(), saved);
            return Ok((path, String::new()));
        };
        self.warn(refusal);
        let earlier = self.documents[id.0].copy.take();
        let replaced = earlier.and_then(|(copy, known)| {
            let saved = as_saved(&piece, &copy).ok()?;
            replace_known(&copy, &known, &saved.text).ok().map(|()| (copy, saved))
        });
        let (copy, saved) = replaced.map_or_else(|| self.write_new_preset(&piece), Ok)?;
        self.documents[id.0].copy = Some((copy.clone(), saved.text));
        let own = printable_path(&path);
        Ok((copy, format!("; {own} is still this piece's file, and is still watched")))
    }

    fn write_new_preset(&self, piece: &Piece) -> Result<(PathBuf, Piece), FileError> {
        let wanted = self.folders.make_presets()?.join(format!("{}.toml", stem(piece)));
        let saved = as_saved(piece, &wanted)?;
        Ok((Draft::write_unused(&wanted, saved.text.as_bytes())?, saved))
    }

    /// Writes the piece that plays among the user's presets, to play from its top and for as long
    /// as a set list gives it.
    pub fn keep_piece(&mut self, sequencer: &Sequencer) {
        let mut piece = sequencer.piece().without_stage();
        let bars = sequencer.set_progress().and_then(|progress| progress.timed_bars());
        piece.form.length = bars.map(Length::Bars).or(piece.form.length);
        for key in Carry::keys().filter(|key| sequencer.piece().displaced.contains_key(key)) {
            // The piece plays with this value.
            let _ = piece.edit(key, &sequencer.piece().get(key));
        }
        match self.write_new_preset(&piece) {
            Ok((path, _)) => {
                let name = printable(&path.file_stem().unwrap_or_default().to_string_lossy());
                let notice =
                    format!("kept {}: lifesynth play {}", printable_path(&path), quoted(&name));
                self.say_of_file(notice, format!("kept as {name}"));
            }
            Err(error) => self.warn(error),
        }
    }

    /// Saves the last bars as a MIDI file, with a preset that opens where they begin.
    pub fn save_last_bars(&mut self, sequencer: &Sequencer) {
        match sequencer.excerpt().map(|excerpt| self.write_excerpt(&excerpt)) {
            Some(Ok([midi, preset])) => {
                let name = Path::new(preset.file_name().unwrap_or_default());
                let name = printable_path(name);
                let notice = format!("kept {} and {name}", printable_path(&midi));
                self.say_of_file(notice, format!("kept the last bars as MIDI, beside {name}"));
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
        let preset = Draft::write_unused(&wanted, excerpt.piece.to_toml_in(&folder).as_bytes())?;
        let midi = Draft::unused(&preset.with_extension("mid"))?;
        let mut export = MidiExport::new(midi, excerpt.piece.name())?;
        excerpt.events.iter().try_for_each(|event| export.handle(event))?;
        Ok([export.finish(excerpt.length)?, preset])
    }
}

/// The piece as a file at `path` would give it back. It is read before it is written, so that no
/// file is replaced by one that does not open.
fn as_saved(piece: &Piece, path: &Path) -> Result<Piece, FileError> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let saved = Piece::from_toml(&piece.to_toml_in(folder));
    let saved = saved.map_err(|problem| FileError::invalid(piece.name().as_ref(), problem))?;
    Ok(saved.with_samples(&|named| sample::locate(named, folder)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_names_of_devices_are_known_in_any_case() {
        let names = ["Aux", "nul ", "COM1", "aux 2", "com", "concert"];
        assert_eq!(names.map(super::is_device_name), [true, true, true, false, false, false]);
    }
}
