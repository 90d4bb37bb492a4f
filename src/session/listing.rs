//! What can be opened, and how each open piece stands with its file.

use std::cmp::Reverse;
use std::path::Path;

use super::document::Origin;
use super::{Document, Session};
use crate::piece::{DocumentId, Piece};
use crate::protocol::{DocumentStatus, ListedPiece, PieceSource};
use crate::text::printable;

impl Session {
    /// Those that were opened in this run, the latest first; the user's own and the recovered ones,
    /// the newest first; and then the built-in ones.
    pub fn listing(&self) -> Vec<ListedPiece> {
        let mut files = self.folders.user_presets();
        files.extend(self.recovery.of_other_runs());
        files.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|it| it.modified()).ok()));
        let open = self.opened.iter().rev().filter_map(|id| self.documents.get(id.0));
        let mut listed: Vec<ListedPiece> = open.map(|it| self.list_open(it)).collect();
        let is_open =
            |origin: Origin| self.reachable().any(|(_, it)| it.origin.is_same_as(&origin));
        files.retain(|path| !is_open(Origin::File(path.clone())));
        listed.extend(files.iter().map(|path| self.list_file(path)));
        let names = Piece::preset_names().filter(|name| !is_open(Origin::BuiltIn((*name).into())));
        listed.extend(names.filter_map(|name| Piece::preset(name).ok()).map(|it| built_in(&it)));
        listed
    }

    /// For each document, by its id.
    pub fn statuses(&self) -> Vec<DocumentStatus> {
        let status = |document: &Document| DocumentStatus {
            has_file: document.path().is_some() && !document.is_recovered,
            is_recovered: document.is_recovered,
            saved_edits: document.saved_edits,
        };
        self.documents.iter().map(status).collect()
    }

    fn list_open(&self, document: &Document) -> ListedPiece {
        let piece = &document.written;
        let listed = match &document.origin {
            Origin::File(path) => self.list_file(path),
            Origin::BuiltIn(_) => built_in(piece),
            Origin::Pipe | Origin::New(_) => ListedPiece {
                about: "not saved".to_owned(),
                source: PieceSource::Unsaved(piece.document.unwrap_or(DocumentId(0))),
                ..built_in(piece)
            },
        };
        ListedPiece { resumes: true, ..listed }
    }

    fn list_file(&self, path: &Path) -> ListedPiece {
        let is_recovered = self.folders.is_recovered(path);
        ListedPiece {
            name: printable(&path.file_stem().unwrap_or_default().to_string_lossy()),
            about: if is_recovered { "recovered: changes that were not saved" } else { "yours" }
                .into(),
            source: PieceSource::File(path.to_owned()),
            is_recovered,
            resumes: true,
        }
    }
}

fn built_in(piece: &Piece) -> ListedPiece {
    ListedPiece {
        name: piece.name().to_owned(),
        about: piece.music.about.clone(),
        source: PieceSource::BuiltIn(piece.name().to_owned()),
        is_recovered: false,
        resumes: false,
    }
}
