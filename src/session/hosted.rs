//! A plug-in's session, whose host keeps the unsaved work.

use std::path::PathBuf;

use super::document::Origin;
use super::folders::Folders;
use super::{Document, Session};
use crate::piece::{DocumentId, Piece};

impl Session {
    /// Has the user's pieces, and leaves the recovery folder alone.
    pub fn for_host(config: Option<PathBuf>) -> Self {
        Self { folders: Folders::new(config), is_hosted: true, ..Self::new(None, None, None) }
    }

    /// Opens a piece that the host has kept, and gives it its id. One that is a built-in preset
    /// word for word has that preset's place in the list.
    pub fn adopt(&mut self, piece: &mut Piece) {
        let id = DocumentId(self.documents.len());
        let built_in = Origin::BuiltIn(piece.name().to_owned());
        let is_built_in = Piece::preset(piece.name()).is_ok_and(|it| it.text == piece.text)
            && self.documents.iter().all(|it| it.origin != built_in);
        let origin = if is_built_in { built_in } else { Origin::New(id) };
        piece.document = Some(id);
        self.documents.push(Document::new(id, piece.clone(), origin));
        self.opened.push(id);
    }
}
