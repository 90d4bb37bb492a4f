//! Reads the piece and samples of one entry, and lays the list's settings over it.

use std::path::{Path, PathBuf};

use super::SetFile;
use crate::files::preset::{self, References};
use crate::files::{is_network_path, sample};
use crate::piece::{Key, Overlay, Piece, PieceError, Value};
use crate::text::{Invalid, printable, printable_path, quoted};

/// A piece as an entry has it.
#[derive(Debug, Clone)]
pub struct ReadPiece {
    pub piece: Piece,
    /// As its preset has it, and that preset's file.
    pub written: Piece,
    pub path: Option<PathBuf>,
    /// The keys that the list and the options have set.
    pub named: Vec<Key>,
    /// The preset and those settings, as words of a shell's command.
    pub words: Vec<String>,
    pub notices: Vec<String>,
}

impl SetFile {
    /// `options` are keys of a preset from the command line, which come last.
    pub fn read_entry(
        &self,
        index: usize,
        options: &[(String, Value)],
    ) -> Result<ReadPiece, Invalid> {
        let entry = &self.list.entries[index];
        let read = || {
            entry.fault.as_ref().map_or(Ok(()), |fault| Err(Invalid::because(fault)))?;
            let mut read = self.read_preset(&entry.preset)?;
            let listed = self.list.shared.iter().chain(&entry.changes);
            self.lay_over(&mut read, listed.collect(), false).map_err(Invalid::because)?;
            self.lay_over(&mut read, options.iter().collect(), true).map_err(Invalid::because)?;
            entry.title.iter().for_each(|title| read.piece.name = printable(title).into());
            let fault = sample::load_all(&read.piece).into_iter().next();
            fault.map_or(Ok(read), |fault| Err(Invalid::because(fault)))
        };
        let (number, list) = (index + 1, &self.list.name);
        read().map_err(|problem: Invalid| Invalid(format!("piece {number} of {list}: {problem}")))
    }

    fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    fn read_preset(&self, name: &str) -> Result<ReadPiece, Invalid> {
        let path = self.locate(name)?;
        let (written, notices) = match &path {
            Some(path) => preset::read(path).map_err(Invalid::because)?,
            None => (Piece::preset(name).map_err(Invalid::because)?, Vec::new()),
        };
        let is_in_config = |path: &&PathBuf| {
            preset::find(name, self.config.as_deref()) == Ok(Some((*path).clone()))
        };
        let word = match path.as_ref().filter(|path| !is_in_config(path)) {
            Some(path) => path.to_string_lossy(),
            None => name.into(),
        };
        let words = vec![quoted(&word)];
        Ok(ReadPiece { piece: written.clone(), written, path, named: Vec::new(), words, notices })
    }

    /// The file of a preset; `None` for a built-in one. A stranger may have written the name, so
    /// it reaches only a TOML file on this machine.
    fn locate(&self, name: &str) -> Result<Option<PathBuf>, Invalid> {
        if self.path.is_none() {
            return Ok(None);
        } else if is_network_path(name) {
            let name = printable(name);
            return Err(Invalid(format!("`{name}` is a network path, which a list cannot name")));
        }
        let is_toml = |it: &Path| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        let by_name = preset::find(name, self.config.as_deref());
        let path = match is_toml(Path::new(name)) {
            true => self.folder().join(name),
            false => self.folder().join(format!("{name}.toml")),
        };
        // A list may share its name with a piece in it.
        let is_the_list =
            || self.path.iter().any(|own| same_file::is_same_file(own, &path).unwrap_or(false));
        if !is_toml(Path::new(name)) && (by_name == Ok(None) || !path.is_file() || is_the_list()) {
            return by_name;
        }
        let shown = printable_path(&path);
        match path.canonicalize() {
            Ok(real) if real.is_file() && is_toml(&real) => Ok(Some(path)),
            Ok(_) => Err(Invalid(format!("{shown} is not a TOML file"))),
            Err(cause) => Err(Invalid(format!("cannot read {shown}: {cause}"))),
        }
    }

    /// Settings that are `typed` are the user's own, and name files from the working folder.
    fn lay_over(
        &self,
        read: &mut ReadPiece,
        settings: Vec<&(String, Value)>,
        is_typed: bool,
    ) -> Result<(), PieceError> {
        let rule = settings.iter().rfind(|(key, _)| key.parse() == Ok(Key::RULE));
        let rule = rule.and_then(|(_, rule)| rule.to_string().parse().ok());
        let folder = if is_typed { Path::new("") } else { self.folder() };
        let (mut references, mut overlay) =
            (References::new(folder, rule), Overlay::on(&mut read.piece));
        for (name, value) in settings {
            let mut text = value.to_string();
            for key in overlay.piece.keys_matching(name)? {
                let resolved = match is_typed {
                    true => {
                        references.resolve(key.param(), value.clone()).map_err(Invalid::because)
                    }
                    false => references.resolve_for_preset(key.param(), value.clone()),
                };
                let resolved = resolved.map_err(|problem| PieceError::of(key, problem))?;
                if let Value::Sample(_) = resolved {
                    text = resolved.to_string();
                } else if resolved != *value {
                    text = folder.join(value.to_string()).to_string_lossy().into_owned();
                }
                overlay.set(key, &resolved)?;
            }
            if name.parse() != Ok(Key::SEED) {
                read.words.extend(["--set".to_owned(), quoted(&format!("{name}={text}"))]);
            }
        }
        read.notices.extend(overlay.fit_pattern()?);
        let (named, doubts) = overlay.finish()?;
        read.named.extend(named);
        read.notices.extend(references.notices.into_iter().chain(doubts));
        Ok(())
    }
}
