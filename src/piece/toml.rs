//! Between TOML and parameters, for every kind of file that holds them.

use std::ops::Range;

use toml_edit::{Document, Item, Table, TableLike};

use super::{PieceError, Settings, Value};
use crate::text::{printable, same_name, unknown_name};

/// One value of a table, with the tables on the way to it joined into a dotted key.
pub struct Entry<'a> {
    pub key: String,
    pub item: &'a Item,
    pub line: Option<usize>,
}

impl Entry<'_> {
    /// Its value. A list counts as its items with spaces between them.
    pub fn value(&self) -> Result<Value, PieceError> {
        self.item
            .as_value()
            .and_then(value_of)
            .ok_or_else(|| self.error("this needs a plain value"))
    }

    pub fn error(&self, problem: impl ToString) -> PieceError {
        PieceError::of(&self.key, problem).on_line(self.line)
    }

    /// The tables of `[[name]]`, or of a list of inline tables.
    pub fn tables(&self) -> Option<Vec<&dyn TableLike>> {
        match self.item {
            Item::ArrayOfTables(tables) => {
                Some(tables.iter().map(|it| it as &dyn TableLike).collect())
            }
            item => item.as_array()?.iter().map(|it| Some(it.as_inline_table()? as _)).collect(),
        }
    }
}

fn value_of(value: &toml_edit::Value) -> Option<Value> {
    use toml_edit::Value as Toml;
    Some(match value {
        Toml::String(text) => text.value().as_str().into(),
        // As text, since a seed has more bits than a float keeps.
        Toml::Integer(whole) => whole.value().to_string().into(),
        Toml::Float(number) => (*number.value()).into(),
        Toml::Boolean(on) => (*on.value()).into(),
        Toml::Array(list) => {
            let words = list.iter().map(|item| Some(value_of(item)?.to_string()));
            words.collect::<Option<Vec<_>>>()?.join(" ").into()
        }
        Toml::Datetime(_) | Toml::InlineTable(_) => return None,
    })
}

/// The line, from 1, on which a span of `text` starts.
pub fn line_of(text: &str, span: Option<Range<usize>>) -> Option<usize> {
    Some(text.as_bytes().get(..span?.start)?.iter().filter(|byte| **byte == b'\n').count() + 1)
}

/// Parses a file whose format is at `newest` today. A file without a version is at version 1.
pub fn parse(text: &str, newest: i64) -> Result<Document<&str>, PieceError> {
    let document = Document::parse(text).map_err(|error| {
        let line = line_of(text, error.span());
        let written = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
        let problem = printable(&error.message().replace('\n', "; "));
        PieceError::new(format!("{problem}, in `{}`", printable(written.trim()))).on_line(line)
    })?;
    if let Some(version) = document.get("version") {
        let problem = match version.as_integer() {
            Some(version) if (1..=newest).contains(&version) => return Ok(document),
            Some(version) if version > newest => format!(
                "this file is in format {version}, from a newer lifesynth; this one reads up to \
                 format {newest}"
            ),
            _ => format!("this must be a whole number from 1 to {newest}"),
        };
        return Err(PieceError::of("version", problem).on_line(line_of(text, version.span())));
    }
    Ok(document)
}

/// Every value under `table`, which was parsed from `text`. Lists of tables are left whole.
pub fn entries<'a>(table: &'a dyn TableLike, text: &str) -> Vec<Entry<'a>> {
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut found = Vec::new();
    collect(table, "", &line_ends, &mut found);
    found
}

fn collect<'a>(
    table: &'a dyn TableLike,
    path: &str,
    line_ends: &[usize],
    found: &mut Vec<Entry<'a>>,
) {
    for (name, item) in table.iter() {
        let key = format!("{path}{name}");
        match item.as_table_like() {
            Some(inner) => collect(inner, &format!("{key}."), line_ends, found),
            None => {
                let span = table.key(name).and_then(toml_edit::Key::span).or(item.span());
                let line = span.map(|span| line_ends.partition_point(|end| *end < span.start) + 1);
                found.push(Entry { key, item, line });
            }
        }
    }
}

/// Sets `settings` from every value of a table that was parsed from `text`.
pub fn read_table(
    settings: &mut dyn Settings,
    table: &dyn TableLike,
    text: &str,
) -> Result<(), PieceError> {
    let params = settings.params();
    for entry in entries(table, text) {
        let field = params.iter().position(|param| same_name(param.key, &entry.key));
        let field = field.ok_or_else(|| {
            let problem = unknown_name("key", &entry.key, params.iter().map(|param| param.key));
            PieceError::new(problem).on_line(entry.line)
        })?;
        settings.set(field, &entry.value()?).map_err(|problem| entry.error(problem))?;
    }
    Ok(())
}

/// A value as a person would write it in TOML.
pub fn written(param: &super::Param, value: &Value) -> toml_edit::Value {
    let text = param.show(value);
    match (value, text.parse::<i64>()) {
        (Value::Toggle(on), _) => (*on).into(),
        (_, Ok(whole)) if whole.to_string() == text => whole.into(),
        (Value::Number(number), _) => (*number).into(),
        _ => text.into(),
    }
}

/// The name under which `table` holds `name`, however that is spelt there.
fn spelling(table: &dyn TableLike, name: &str) -> Option<String> {
    table.iter().map(|(held, _)| held).find(|held| same_name(held, name)).map(str::to_owned)
}

/// The value that a table holds under a dotted key.
pub fn value_at(table: &dyn TableLike, key: &str) -> Option<Value> {
    if let Some(held) = spelling(table, key) {
        return value_of(table.get(&held)?.as_value()?);
    }
    let (first, rest) = key.split_once('.')?;
    value_at(table.get(&spelling(table, first)?)?.as_table_like()?, rest)
}

/// Puts a value under a dotted key, keeping the comments around any value that it replaces.
pub fn put_at(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    let held = spelling(table, key);
    if let (None, Some((first, rest))) = (&held, key.split_once('.')) {
        let first = spelling(table, first).unwrap_or_else(|| first.to_owned());
        let mut dotted = Table::new();
        dotted.set_dotted(true);
        if let Some(inner) = table.entry(&first).or_insert(dotted.into()).as_table_like_mut() {
            put_at(inner, rest, value);
        }
    } else if let Some(old) = held.and_then(|held| table.get_mut(&held)?.as_value_mut()) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
    } else {
        table.insert(key, value.into());
    }
}
