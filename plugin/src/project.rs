//! The state that a host keeps: a preset, under a head of comments with what a preset has no keys
//! for. `docs/compatibility.md` gives the format.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use lifesynth::Piece;
use lifesynth::unstable::engine::host::{CellEdit, Score};
use lifesynth::unstable::files::{FileError, preset};
use lifesynth::unstable::piece::Settings;
use lifesynth::unstable::piece::toml::{put_at, value_at, written};
use lifesynth::unstable::text::decode;
use lifesynth::unstable::view::WindowSettings;
use toml_edit::{Array, DocumentMut, Item, Table, value};

use crate::mappings::Mappings;

/// The format that is written, and the newest that is read.
const FORMAT: u32 = 1;
const FIRST_LINE: &str = "# lifesynth-plugin ";
const HEAD: &str = "#: ";

/// Why a state was refused.
#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    /// Its format is newer than this plug-in's.
    #[error("the project was saved by a newer lifesynth, in format {0}")]
    Newer(u32),
    /// It is not as it was saved.
    #[error("the project's state is damaged: {0}")]
    Damaged(String),
    /// Its piece, or a file that the piece names, cannot be read.
    #[error(transparent)]
    Piece(#[from] FileError),
}

fn damaged(problem: impl Display) -> ProjectError {
    ProjectError::Damaged(problem.to_string())
}

/// All that an instance needs to play the same music again.
pub struct Project {
    pub(crate) score: Score,
    /// The host's values that the piece does not hold exactly, by id.
    pub(crate) values: Vec<(u32, f64)>,
    pub(crate) mappings: Mappings,
    pub(crate) window: WindowSettings,
}

impl Project {
    /// The text of the state. Samples that lie in `folder` are named from there.
    pub fn write(&self, folder: &Path) -> String {
        let mut head = DocumentMut::new();
        head["name"] = value(self.score.piece.name());
        if let Some((number, without)) = &self.score.scene {
            head["scene"] = value(i64::from(*number));
            head["without-scene"] = value(without.to_toml_in(folder));
        }
        head["cells"] = value(Array::from_iter(self.score.edits().iter().map(CellEdit::to_string)));
        head["mappings"] = value(self.mappings.text());
        for (field, param) in WindowSettings::PARAMS.iter().enumerate() {
            put_at(head.as_table_mut(), param.key, written(param, &self.window.get(field)));
        }
        let values = self.values.iter().map(|(id, number)| (id.to_string(), *number));
        head["values"] = Item::Table(Table::from_iter(values));
        let head = head.to_string();
        let head: String = head.split_inclusive('\n').flat_map(|line| [HEAD, line]).collect();
        let rest = format!("{head}\n{}", self.score.piece.to_toml_in(folder));
        format!("{FIRST_LINE}{FORMAT} {:x}\n{rest}", md5::compute(&rest))
    }

    /// Reads a state, or a plain preset. The paths in it count from `folder`.
    pub fn read(bytes: &[u8], folder: &Path) -> Result<Self, ProjectError> {
        let text = decode(bytes);
        let (head, piece) = split(&text)?;
        let text_of = |key: &str| head.get(key).and_then(Item::as_str);
        let name = text_of("name").unwrap_or("untitled").replace(['/', '\\'], "-");
        let read_piece = |text: &str| -> Result<Piece, FileError> {
            Ok(preset::parse(text, &folder.join(format!("{name}.toml")))?.0)
        };

        let edits = head.get("cells").and_then(Item::as_array).into_iter().flatten();
        let edits = edits.map(|edit| edit.as_str().unwrap_or_default().parse().map_err(damaged));
        let mut score = Score::new(read_piece(piece)?, edits.collect::<Result<_, _>>()?);
        let scene = head.get("scene").and_then(Item::as_integer).and_then(|it| it.try_into().ok());
        if let Some((number, without)) = scene.zip(text_of("without-scene")) {
            score.scene = Some((number, Arc::new(read_piece(without)?)));
        }
        let mut window = WindowSettings::default();
        for (field, param) in WindowSettings::PARAMS.iter().enumerate() {
            if let Some(setting) = value_at(head.as_table(), param.key) {
                window.set(field, &setting).map_err(damaged)?;
            }
        }
        let values = head.get("values").and_then(Item::as_table).into_iter().flatten();
        let values = values.filter_map(|(id, number)| id.parse().ok().zip(number.as_float()));
        let mappings = Mappings::read(text_of("mappings").unwrap_or_default()).map_err(damaged)?;
        Ok(Self { score, values: values.collect(), mappings, window })
    }
}

/// Checks the first line, and gives the head and the preset.
fn split(text: &str) -> Result<(DocumentMut, &str), ProjectError> {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let Some((format, sum)) = first.strip_prefix(FIRST_LINE).and_then(|it| it.split_once(' '))
    else {
        return match text.contains(&format!("{HEAD}name = ")) {
            true => Err(damaged("its first line is not as it was saved")),
            false => Ok((DocumentMut::new(), text)),
        };
    };
    match format.parse() {
        Ok(FORMAT) if sum == format!("{:x}", md5::compute(rest)) => {}
        Ok(newer) if newer > FORMAT => return Err(ProjectError::Newer(newer)),
        _ => return Err(damaged("it does not match its checksum")),
    }
    let (head, piece) = rest.split_once("\n\n").ok_or_else(|| damaged("it has no piece"))?;
    let lines = head.split_inclusive('\n').map(|line| line.strip_prefix(HEAD).unwrap_or(line));
    Ok((lines.collect::<String>().parse().map_err(damaged)?, piece))
}
