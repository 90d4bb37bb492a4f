//! Moves through the built-in presets and the user's own.

use std::sync::Arc;

use super::document::Origin;
use super::{Document, Reply, Session, fresh_seed};
use crate::files::set::SetFile;
use crate::files::{FileError, preset, sample};
use crate::piece::{DocumentId, Piece};
use crate::protocol::{Command, PieceSource};
use crate::sequencer::Sequencer;
use crate::text::Invalid;

impl Origin {
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(first), Self::File(second)) if first != second => {
                same_file::is_same_file(first, second).unwrap_or(false)
            }
            _ => self == other,
        }
    }
}

impl Session {
    /// Changes to the preset so many `places` from this one. Broken files are reported and passed.
    pub fn browse(&mut self, sequencer: &Sequencer, places: i32) {
        let origins = self.origins();
        let present = sequencer.intended_document().and_then(|id| self.documents.get(id.0));
        let start =
            present.and_then(|it| origins.iter().position(|other| other.is_same_as(&it.origin)));
        let first = start.unwrap_or(0) as i64 + i64::from(places);
        for passed in 0..origins.len() as i64 {
            let place =
                (first + passed * i64::from(places.signum())).rem_euclid(origins.len() as i64);
            match self.open(&origins[place as usize], sequencer) {
                Ok(()) => return,
                Err(error) => self.warn(error),
            }
        }
    }

    /// Changes to the preset of this name, built in or the user's own, or else to the set list.
    pub fn open_preset(&mut self, sequencer: &Sequencer, name: &str) {
        let config = self.folders.config();
        let opened = match preset::find(name, config) {
            Ok(Some(path)) => self.open_or_start(&Origin::File(path), sequencer),
            Ok(None) => Piece::preset(name).map_err(Invalid::because).and_then(|piece| {
                self.open_or_start(&Origin::BuiltIn(piece.name().to_owned()), sequencer)
            }),
            Err(unknown) => match SetFile::named(name, config) {
                Some(file) => self.open_set(sequencer, file),
                None => Err(unknown),
            },
        };
        opened.unwrap_or_else(|problem| self.warn(problem));
    }

    /// Opens a piece, or a set list that lies among the pieces.
    fn open_or_start(&mut self, origin: &Origin, sequencer: &Sequencer) -> Result<(), Invalid> {
        if let Origin::File(path) = origin
            && let Some(file) = SetFile::at(path, self.folders.config())
        {
            return self.open_set(sequencer, file);
        }
        self.open(origin, sequencer).map_err(Invalid::because)
    }

    /// Changes to a piece of the [listing](Self::listing).
    pub fn open_listed(&mut self, sequencer: &Sequencer, source: &PieceSource, from_top: bool) {
        let origin = match source {
            PieceSource::BuiltIn(name) => Origin::BuiltIn(name.clone()),
            PieceSource::File(path) => Origin::File(path.clone()),
            PieceSource::Unsaved(id) => {
                self.documents.get(id.0).map_or(Origin::Pipe, |it| it.origin.clone())
            }
        };
        match self.open_or_start(&origin, sequencer) {
            Ok(()) => self.replies.extend(from_top.then_some(Reply::Command(Command::FromTop))),
            Err(error) => self.warn(error),
        }
    }

    /// Changes to an unnamed piece with one track.
    pub fn open_new(&mut self, sequencer: &Sequencer) {
        if let Err(error) = self.open(&Origin::New(DocumentId(self.documents.len())), sequencer) {
            self.warn(error);
        }
    }

    /// The built-in presets, the user's own, and then any other that has been opened.
    fn origins(&self) -> Vec<Origin> {
        let built_in = Piece::preset_names().map(|name| Origin::BuiltIn(name.to_owned()));
        let own = self.folders.user_presets().into_iter().map(Origin::File);
        let mut origins: Vec<Origin> = built_in.chain(own).collect();
        for (_, Document { origin, .. }) in self.reachable() {
            if !origins.iter().any(|listed| listed.is_same_as(origin)) {
                origins.push(origin.clone());
            }
        }
        origins
    }

    fn open(&mut self, origin: &Origin, sequencer: &Sequencer) -> Result<(), FileError> {
        let known = self.reachable().find(|(_, it)| it.origin.is_same_as(origin)).map(|it| it.0);
        let id = known.unwrap_or(DocumentId(self.documents.len()));
        if known.is_some() {
            self.reload_document(id, sequencer);
        } else {
            let (written, notices) = match origin {
                Origin::File(path) => preset::read(path)?,
                Origin::BuiltIn(name) => {
                    let unknown = |error| FileError::invalid(name.as_ref(), error);
                    (Piece::preset(name).map_err(unknown)?, Vec::new())
                }
                Origin::New(_) => {
                    let broken = |error| FileError::invalid("the new piece".as_ref(), error);
                    (Piece::fresh().map_err(broken)?, Vec::new())
                }
                Origin::Pipe => return Ok(()),
            };
            self.documents.push(Document::new(id, written, origin.clone()).among(&self.folders));
            notices.into_iter().for_each(|notice| self.say(notice));
        }
        self.note_opened(id);
        // The sequencer has its own copy of a document that has played before.
        let piece = sequencer.settings_of(id).unwrap_or_else(|| {
            let mut piece = self.documents[id.0].written.clone();
            piece.set_seed(Some(self.seed.or(piece.music.seed).unwrap_or_else(fresh_seed)));
            Arc::new(piece)
        });
        self.say(format!("{}, seed {}", piece.name(), piece.seed()));
        sample::load_all(&piece);
        self.replies.push(Reply::Command(Command::Load(piece)));
        Ok(())
    }
}
