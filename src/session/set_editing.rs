//! Changes the open set list and its file, and follows changes that an editor makes there.

use std::path::Path;
use std::sync::Arc;

use super::document::{Origin, replace_known};
use super::set::OpenSet;
use super::{Reply, Session};
use crate::files::set::SetFile;
use crate::files::{Draft, preset};
use crate::protocol::Command;
use crate::sequencer::Sequencer;
use crate::setlist::{SetEdit, SetList};
use crate::text::{Invalid, printable_path};

/// Edits that can be taken back.
const MOST_UNDONE: usize = 32;
/// The name of a list that is started in the window.
const NEW_NAME: &str = "set";

impl Session {
    /// The file whose changes [`Self::reload_set`] brings in.
    pub fn path_of_set(&self) -> Option<&Path> {
        self.set.as_ref()?.player.file.path.as_deref().filter(|path| path.is_file())
    }

    /// Takes any changes in the list's file. The piece that plays goes on.
    pub fn reload_set(&mut self, sequencer: &Sequencer) {
        let Some((path, set)) = self.path_of_set().map(Path::to_owned).zip(self.set.as_mut())
        else {
            return;
        };
        // Editors empty a file before they write it.
        let file = match preset::read_text(&path) {
            Ok(text) if text.trim().is_empty() || *text == *set.seen => return,
            Ok(text) => {
                set.seen = text.into();
                SetFile::parse(&set.seen, &path, self.folders.config())
            }
            Err(error) => Err(error),
        };
        match file {
            Ok(file) => {
                // Undo would take back what was typed there.
                set.earlier.clear();
                self.replace_set(sequencer, file);
                self.say_of_file(
                    format!("reloaded {}", printable_path(&path)),
                    "reloaded the set list".into(),
                );
            }
            Err(error) => self.warn(format!("{error}; playing on without the edit")),
        }
    }

    pub(super) fn edit_set(
        &mut self,
        sequencer: &Sequencer,
        edit: &SetEdit,
    ) -> Result<(), Invalid> {
        let edit = &match edit {
            SetEdit::Add(file, seed) if Path::new(file).is_absolute() => {
                SetEdit::Add(self.name_for_list(Path::new(file)), *seed)
            }
            other => other.clone(),
        };
        if let (None, SetEdit::Add(preset, seed)) = (&self.set, edit) {
            self.start_set(sequencer, preset, *seed)?;
            self.queue_next(sequencer);
            return Ok(());
        }
        let shown = self.open_set_mut()?.player.list().clone();
        self.reload_set(sequencer);
        let set = self.open_set_mut()?;
        if *set.player.list() != shown {
            return Err(Invalid::because(
                "the list's file has just changed; look at it, and try again",
            ));
        }
        let list = Arc::new(shown.edited(edit).map_err(Invalid::because)?);
        let changed = match edit {
            SetEdit::Add(..) => Some(list.entries.len() - 1),
            SetEdit::Set { entry, .. } => entry.filter(|it| set.player.fault(*it).is_none()),
            _ => None,
        };
        if let Some(entry) = changed {
            // With a file, it can name the user's own presets.
            let path = Some(set.player.file.path.clone().unwrap_or_default());
            SetFile { list: list.clone(), path, ..set.player.file.clone() }
                .read_entry(entry, &[])?;
        }
        self.write_set(sequencer, list)?;
        let earlier = &mut self.open_set_mut()?.earlier;
        earlier.push(shown);
        earlier.drain(..earlier.len().saturating_sub(MOST_UNDONE));
        Ok(())
    }

    pub(super) fn undo_set_edit(&mut self, sequencer: &Sequencer) -> Result<(), Invalid> {
        self.reload_set(sequencer);
        let list = self.open_set_mut()?.earlier.last().cloned();
        self.write_set(sequencer, list.ok_or_else(|| Invalid::because("nothing to undo"))?)?;
        self.open_set_mut()?.earlier.pop();
        Ok(())
    }

    /// Adds the piece that plays. If that starts a list, it counts as the list's first turn.
    pub(super) fn add_playing(&mut self, sequencer: &Sequencer) -> Result<(), Invalid> {
        let document = sequencer.piece().document.and_then(|id| self.documents.get(id.0));
        let preset = match document.filter(|it| !it.is_recovered).map(|it| &it.origin) {
            Some(Origin::BuiltIn(name)) => name.clone(),
            Some(Origin::File(path)) => self.name_for_list(path),
            _ => return Err(Invalid::because("save the piece first, so that a list can name it")),
        };
        let seed = Some(sequencer.piece().seed());
        if self.set.is_some() {
            return self.edit_set(sequencer, &SetEdit::Add(preset, seed));
        }
        self.start_set(sequencer, &preset, seed)?;
        let first = self.open_set_mut()?.player.read_entry(0)?;
        self.replies.push(Reply::Command(Command::BeginSet(first.turn.into())));
        Ok(())
    }

    /// A preset's name if that finds its file, and otherwise its whole path.
    fn name_for_list(&self, path: &Path) -> String {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        match preset::find(&name, self.folders.config()) {
            Ok(Some(own)) if same_file::is_same_file(&own, path).unwrap_or(false) => name.into(),
            _ => std::path::absolute(path).unwrap_or(path.into()).to_string_lossy().into(),
        }
    }

    fn start_set(
        &mut self,
        sequencer: &Sequencer,
        preset: &str,
        seed: Option<u64>,
    ) -> Result<(), Invalid> {
        let list = SetList::starting_with(preset, seed, NEW_NAME).map_err(Invalid::because)?;
        let config = self.folders.config().map(Path::to_owned);
        SetFile { list: list.clone().into(), path: Some(Default::default()), config }
            .read_entry(0, &[])?;
        let file = self.write_new_set(NEW_NAME, &list.text)?;
        self.set = Some(OpenSet::new(self.player_of(file, sequencer)));
        Ok(())
    }

    /// Writes among the user's lists, under a name that none of them has.
    fn write_new_set(&mut self, name: &str, text: &str) -> Result<SetFile, Invalid> {
        let folder = self.folders.make_sets().map_err(Invalid::because)?;
        let path = Draft::write_unused(&folder.join(format!("{name}.toml")), text.as_bytes());
        let file = path.and_then(|path| SetFile::parse(text, &path, self.folders.config()));
        let file = file.map_err(Invalid::because)?;
        let path = file.path.as_deref().map(printable_path).unwrap_or_default();
        self.say_of_file(
            format!("saved {path}"),
            format!("the list is saved as {}", file.list.name),
        );
        Ok(file)
    }

    /// Makes `list` the open one, once it is in its file. A built-in list becomes a copy.
    fn write_set(&mut self, sequencer: &Sequencer, list: Arc<SetList>) -> Result<(), Invalid> {
        let present = self.open_set_mut()?.player.file.clone();
        let file = match &present.path {
            Some(path) => {
                replace_known(path, &present.list.text, &list.text).map_err(Invalid::because)?;
                SetFile::parse(&list.text, path, self.folders.config()).map_err(Invalid::because)?
            }
            None => self.write_new_set(&format!("my-{}", list.name), &list.text)?,
        };
        self.replace_set(sequencer, file);
        Ok(())
    }

    fn replace_set(&mut self, sequencer: &Sequencer, file: SetFile) {
        let (progress, Some(set)) = (sequencer.set_progress(), &mut self.set) else { return };
        (set.seen, set.checked) = (file.list.text.clone(), 0);
        set.player.replace_file(file);
        let playing = progress.as_ref().and_then(|it| set.player.refreshed(it.turn.as_ref()?));
        self.replies.extend(playing.map(|turn| Reply::Command(Command::BeginSet(turn.into()))));
        // A change that is under way goes ahead.
        if progress.is_none_or(|progress| progress.change_in.is_none()) {
            self.queue_next(sequencer);
        }
    }
}
