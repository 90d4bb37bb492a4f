//! Changes the text of a set list, and keeps its comments and layout.

use toml_edit::{DocumentMut, Item, TableLike};

use super::SetList;
use super::read::{FORMAT, PIECE, PRESET};
use crate::piece::{PieceError, toml};

/// Entries count from zero.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SetEdit {
    /// Adds a preset at the end, with any seed.
    Add(String, Option<u64>),
    Remove(usize),
    Move(usize, usize),
    /// Sets a key of an entry or, without one, of the list. Empty text removes the key.
    Set {
        entry: Option<usize>,
        key: String,
        value: String,
    },
}

impl SetList {
    /// A list of one piece, which waits for cues.
    pub fn starting_with(preset: &str, seed: Option<u64>, name: &str) -> Result<Self, PieceError> {
        let entry = entry_text(preset, seed);
        Self::read(&format!("version = {FORMAT}\nadvance = \"cue\"\n\n{entry}"), name)
    }

    /// The list after an edit, which is refused if it would spoil the entry that it changes.
    pub fn edited(&self, edit: &SetEdit) -> Result<Self, PieceError> {
        let text = self.text.replace("\r\n", "\n");
        let mut text = match edit {
            SetEdit::Set { entry, key, value } => with_value(&text, *entry, key, value.trim())?,
            _ => rearranged(&text, edit)?,
        };
        if self.text.contains("\r\n") {
            text = text.replace('\n', "\r\n");
        }
        let without_line = |error: PieceError| PieceError { line: None, ..error };
        let edited = Self::read(&text, &self.name).map_err(without_line)?;
        match edit {
            SetEdit::Set { entry: Some(entry), .. } if self.entries[*entry].fault.is_none() => {
                edited.entries[*entry].fault.clone().map_or(Ok(edited), |it| Err(without_line(it)))
            }
            SetEdit::Set { .. } => Ok(edited),
            _ if (&edited.settings, &edited.usual) != (&self.settings, &self.usual)
                || edited.shared.len() != self.shared.len() =>
            {
                Err(PieceError::new("first move the list's own keys above every [[piece]]"))
            }
            _ => Ok(edited),
        }
    }
}

fn entry_text(preset: &str, seed: Option<u64>) -> String {
    let seed = seed.map(|seed| format!("seed = {}\n", as_toml(&seed.to_string())));
    let preset = toml_edit::Value::from(preset);
    format!("[[{PIECE}]]\n{PRESET} = {preset}\n{}", seed.unwrap_or_default())
}

/// A number or a switch if it reads back as it was typed, and otherwise text.
fn as_toml(typed: &str) -> toml_edit::Value {
    let whole = typed.parse::<i64>().ok().filter(|it| it.to_string() == typed).map(Into::into);
    let number = typed.parse::<f64>().ok().filter(|it| it.is_finite() && it.fract() != 0.0);
    let number = number.filter(|it| it.to_string() == typed).map(Into::into);
    whole.or(number).or(typed.parse::<bool>().ok().map(Into::into)).unwrap_or_else(|| typed.into())
}

fn needs_tables() -> PieceError {
    PieceError::new("this list can be edited here once each piece starts with [[piece]]")
}

fn no_entry(index: usize) -> PieceError {
    PieceError::new(format!("the list has no piece {}", index.saturating_add(1)))
}

fn with_value(
    text: &str,
    entry: Option<usize>,
    key: &str,
    value: &str,
) -> Result<String, PieceError> {
    let mut document: DocumentMut = toml::parse(text, FORMAT)?.into_mut();
    let table: &mut dyn TableLike = match entry {
        None => document.as_table_mut(),
        Some(index) => {
            let tables = document.get_mut(PIECE).and_then(Item::as_array_of_tables_mut);
            tables.ok_or_else(needs_tables)?.get_mut(index).ok_or_else(|| no_entry(index))?
        }
    };
    match value {
        "" => toml::remove_at(table, key),
        _ => toml::put_at(table, key, as_toml(value)),
    }
    Ok(document.to_string())
}

/// Each entry is moved as its lines, with the comments directly above it.
fn rearranged(text: &str, edit: &SetEdit) -> Result<String, PieceError> {
    let document = toml::parse(text, FORMAT)?;
    let tables = document.get(PIECE).and_then(Item::as_array_of_tables).ok_or_else(needs_tables)?;
    let starts = tables.iter().map(|table| Some(start_with_comments(text, table.span()?.start)));
    let starts: Vec<usize> = starts.collect::<Option<_>>().ok_or_else(needs_tables)?;
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    let mut entries: Vec<String> =
        starts.iter().zip(ends).map(|(start, end)| text[*start..end].trim_end().into()).collect();
    let head = &text[..starts.first().copied().unwrap_or_default()];
    match *edit {
        SetEdit::Add(ref preset, seed) => entries.push(entry_text(preset, seed).trim_end().into()),
        SetEdit::Remove(index) | SetEdit::Move(index, _) if index >= entries.len() => {
            return Err(no_entry(index));
        }
        SetEdit::Remove(index) => drop(entries.remove(index)),
        SetEdit::Move(from, to) => {
            let moved = entries.remove(from);
            entries.insert(to.min(entries.len()), moved);
        }
        SetEdit::Set { .. } => {}
    }
    Ok(format!("{head}{}\n", entries.join("\n\n")))
}

/// Where the comments directly above a header start. Those that open the file belong to the file.
fn start_with_comments(text: &str, header: usize) -> usize {
    let line = text[..header].rfind('\n').map_or(0, |at| at + 1);
    let above = text[..line].split_inclusive('\n').rev();
    let comments = above.take_while(|it| it.trim_start().starts_with('#')).map(str::len);
    Some(line - comments.sum::<usize>()).filter(|start| *start > 0).unwrap_or(line)
}
