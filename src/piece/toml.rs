//! Between TOML and parameters, for every kind of file that holds them.

use std::ops::Range;

use toml_edit::{Document, Item, Table, TableLike};
use toml_parser::Source;
use toml_parser::lexer::TokenKind::{
    Atom, Dot, LeftCurlyBracket, LeftSquareBracket, RightSquareBracket,
};

use super::key::LONGEST_KEY;
use super::{PieceError, Settings, Value};
use crate::sample::Sample;
use crate::text::{printable, same_name, unknown_name};

/// Dots and opening brackets in a file. Each may start a table, which takes up to 2 kB once parsed.
const MOST_NESTINGS: usize = 150_000;
/// The key that gives a file's format.
pub const VERSION: &str = "version";

/// One value of a table, with the tables on the way to it joined into a dotted key.
pub struct Entry<'a> {
    pub key: String,
    pub item: &'a Item,
    pub place: Place<'a>,
}

/// A place in a file, if it is known: the text before it. Lines are counted only for an error.
#[derive(Clone, Copy, Default)]
pub struct Place<'a>(Option<&'a str>);

impl<'a> Place<'a> {
    fn of(text: &'a str, span: Option<Range<usize>>) -> Self {
        Self(span.map(|span| &text[..text.floor_char_boundary(span.start)]))
    }

    /// From 1.
    pub fn line(self) -> Option<usize> {
        Some(self.0?.bytes().filter(|byte| *byte == b'\n').count() + 1)
    }
}

impl<'a> Entry<'a> {
    /// Its value. A list counts as its items with spaces between them, unless it names samples.
    pub fn value(&self) -> Result<Value, PieceError> {
        self.item
            .as_value()
            .and_then(value_of)
            .ok_or_else(|| self.error("this needs a plain value"))
    }

    pub fn error(&self, problem: impl ToString) -> PieceError {
        PieceError::of(&self.key, problem).on_line(self.place.line())
    }

    /// The tables of `[[name]]`, or of a list of inline tables.
    pub fn tables(&self) -> Option<Vec<&'a dyn TableLike>> {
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
            let words = words.collect::<Option<Vec<_>>>()?;
            match words.iter().any(Sample::is_name) {
                true => Value::Sample(Sample::new(words)),
                false => words.join(" ").into(),
            }
        }
        Toml::Datetime(_) | Toml::InlineTable(_) => return None,
    })
}

/// Parses a file whose format is at `newest` today. A file without a version is at version 1.
pub fn parse(text: &str, newest: i64) -> Result<Document<String>, PieceError> {
    let tokens = Source::new(text).lex().map(|token| token.kind());
    let nestings = tokens.filter(|kind| matches!(kind, Dot | LeftSquareBracket | LeftCurlyBracket));
    if nestings.count() > MOST_NESTINGS {
        let problem = format!("this has more than the limit of {MOST_NESTINGS} dots and brackets");
        return Err(PieceError::new(problem));
    }
    let document = Document::parse(with_lists_in_lower_case(text)).map_err(|error| {
        let line = Place::of(text, error.span()).line();
        let written = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
        let problem = printable(&error.message().replace('\n', "; "));
        let advice = written.chars().find_map(|c| match c {
            '“' | '”' | '„' | '‘' | '’' => {
                Some("; quotes must be straight, and some editors curl them")
            }
            '\u{a0}' => Some("; it has a no-break space, as text from a web page often does"),
            '`' if written.trim_start().starts_with("```") => {
                Some("; delete this line, which marks code on a web page or in a chat")
            }
            _ => None,
        });
        let is_decimal_comma = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']);
        let has_comma = !written.contains(['"', '\'', '['])
            && written.as_bytes().windows(3).any(is_decimal_comma);
        let comma = has_comma.then_some("; a number here takes a decimal point, and no comma");
        let advice = advice.or(comma).unwrap_or_default();
        let problem = format!("{problem}, in `{}`{advice}", printable(written.trim()));
        PieceError::new(problem).on_line(line)
    })?;
    let mut all = entries(document.as_table(), text).into_iter();
    if let Some(entry) = all.find(|entry| same_name(&entry.key, VERSION)) {
        check_version(&entry, newest)?;
    }
    drop(all);
    Ok(document)
}

/// The text with the names in `[[…]]` in lower case, so that `[[Track]]` and `[[track]]` make one
/// list. Every byte keeps its place.
pub(super) fn with_lists_in_lower_case(text: &str) -> String {
    let (mut lowered, mut previous, mut is_in_header) = (text.to_owned(), None, false);
    for token in Source::new(text).lex() {
        match token.kind() {
            LeftSquareBracket => is_in_header = previous == Some(LeftSquareBracket),
            RightSquareBracket => is_in_header = false,
            Atom if is_in_header => {
                let name = lowered.get_mut(token.span().start()..token.span().end());
                name.into_iter().for_each(str::make_ascii_lowercase);
            }
            _ => {}
        }
        previous = Some(token.kind());
    }
    lowered
}

fn check_version(entry: &Entry, newest: i64) -> Result<(), PieceError> {
    let version = entry.value()?.to_string();
    match version.trim().trim_end_matches(".0").parse::<i64>() {
        Ok(version) if (1..=newest).contains(&version) => Ok(()),
        Ok(version) if version > newest => Err(entry.error(format!(
            "this file is in format {version}, from a newer lifesynth; this one reads up to format \
             {newest}"
        ))),
        _ => Err(entry.error(format!("this must be a whole number from 1 to {newest}"))),
    }
}

/// Every value under `table`, which was parsed from `text`. Lists of tables are left whole.
pub fn entries<'a>(table: &'a dyn TableLike, text: &'a str) -> Vec<Entry<'a>> {
    let mut found = Vec::new();
    collect(table, "", text, &mut found);
    found
}

fn collect<'a>(table: &'a dyn TableLike, path: &str, text: &'a str, found: &mut Vec<Entry<'a>>) {
    for (name, item) in table.iter() {
        let key = format!("{path}{name}");
        // No table has so long a name, which would be copied into the key of each of its values.
        match item.as_table_like().filter(|_| key.len() <= LONGEST_KEY) {
            Some(inner) => collect(inner, &format!("{key}."), text, found),
            None => {
                let span = table.key(name).and_then(toml_edit::Key::span).or(item.span());
                found.push(Entry { key, item, place: Place::of(text, span) });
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
            PieceError::new(problem).on_line(entry.place.line())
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
        (Value::Sample(it), _) if it.is_kit() || text.parse().as_ref() != Ok(it) => {
            it.paths().iter().map(|path| path.to_string_lossy().into_owned()).collect()
        }
        (_, Ok(whole)) if whole.to_string() == text => whole.into(),
        (Value::Number(number), _) => (*number).into(),
        _ => text.into(),
    }
}

/// The value that a table holds under a dotted key, however that is spelt or divided there.
pub fn value_at(table: &dyn TableLike, key: &str) -> Option<Value> {
    table.iter().find_map(|(name, item)| match item.as_table_like() {
        Some(inner) => value_at(inner, within(name, key)?),
        None => value_of(item.as_value().filter(|_| same_name(name, key))?),
    })
}

fn value_at_mut<'a>(table: &'a mut dyn TableLike, key: &str) -> Option<&'a mut toml_edit::Value> {
    table.iter_mut().find_map(|(name, item)| match item.is_table_like() {
        true => value_at_mut(item.as_table_like_mut()?, within(&name, key)?),
        false => item.as_value_mut().filter(|_| same_name(&name, key)),
    })
}

/// Removes the value under a dotted key, however that is spelt or divided there.
pub fn remove_at(table: &mut dyn TableLike, key: &str) {
    let names: Vec<String> = table.iter().map(|(name, _)| name.to_owned()).collect();
    for name in names {
        match (table.get_mut(&name).and_then(Item::as_table_like_mut), within(&name, key)) {
            (Some(inner), Some(rest)) => remove_at(inner, rest),
            (None, _) if same_name(&name, key) => drop(table.remove(&name)),
            _ => {}
        }
    }
}

/// What is left of a dotted key inside the table called `name`, if it leads there.
fn within<'a>(name: &str, key: &'a str) -> Option<&'a str> {
    let mut dots = key.match_indices('.').map(|(at, _)| at);
    dots.find(|at| same_name(&key[..*at], name)).map(|at| &key[at + 1..])
}

/// Puts a value under a dotted key, keeping the comments around any value that it replaces.
pub fn put_at(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    if let Some(old) = value_at_mut(table, key) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
    } else if let Some((first, rest)) = key.split_once('.') {
        let held = table.iter().map(|(held, _)| held).find(|held| same_name(held, first));
        let first = held.unwrap_or(first).to_owned();
        let mut dotted = Table::new();
        dotted.set_dotted(true);
        if let Some(inner) = table.entry(&first).or_insert(dotted.into()).as_table_like_mut() {
            put_at(inner, rest, value);
        }
    } else {
        // An empty table of this name means nothing, and is in the way.
        table.remove(key);
        table.insert(key, value.into());
    }
}
