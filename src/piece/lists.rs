//! Changes a TOML document's lists of tables without losing the comments in them.

use std::collections::HashMap;

use toml_edit::{ArrayOfTables, InlineTable, Item, Table, TableLike};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::text::same_name;

/// `[[name]]`, or a list of inline tables. It keeps the form that it was written in.
pub struct List<'a>(&'a mut Item);

impl<'a> List<'a> {
    /// How `table` spells the list called `name`, if it holds one.
    pub fn name_in(table: &dyn TableLike, name: &str) -> Option<String> {
        let mut lists = table.iter().filter(|(_, it)| it.is_array_of_tables() || it.is_array());
        lists.find(|(held, _)| same_name(held, name)).map(|(held, _)| held.to_owned())
    }

    /// The list called `name`, which is added if it is absent.
    pub fn of(table: &'a mut dyn TableLike, name: &str) -> Option<Self> {
        let held = Self::name_in(table, name);
        let is_empty = |item: &Item| item.as_array().is_some_and(|list| list.is_empty());
        if held.as_ref().and_then(|held| table.get(held)).is_none_or(is_empty) {
            table.remove(held.as_deref().unwrap_or(name));
            table.insert(name, Item::ArrayOfTables(ArrayOfTables::new()));
            return table.get_mut(name).map(Self);
        }
        table.get_mut(&held?).map(Self)
    }

    pub fn tables(&mut self) -> Vec<&mut dyn TableLike> {
        match self.0 {
            Item::ArrayOfTables(tables) => tables.iter_mut().map(|it| it as _).collect(),
            Item::Value(toml_edit::Value::Array(values)) => {
                values.iter_mut().filter_map(|it| Some(it.as_inline_table_mut()? as _)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Keeps the tables whose index is `kept`, and then adds empty ones up to `count`.
    pub fn resize(&mut self, count: usize, kept: impl Fn(usize) -> bool) {
        let mut indices = 0..;
        let mut keeps_next = || indices.next().is_some_and(&kept);
        if let Some(tables) = self.0.as_array_of_tables_mut() {
            tables.retain(|_| keeps_next());
            (tables.len()..count).for_each(|_| tables.push(Table::new()));
        } else if let Some(values) = self.0.as_array_mut() {
            values.retain(|_| keeps_next());
            (values.len()..count).for_each(|_| values.push(InlineTable::new()));
        }
    }
}

/// `text`, followed by each comment of `earlier` that it lacks because its key or table is gone.
pub fn with_lost_comments(mut text: String, earlier: &str) -> String {
    fn comments(text: &str) -> impl Iterator<Item = &str> {
        let tokens = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
        tokens.filter_map(|token| text.get(token.span().start()..token.span().end()))
    }
    let mut present = HashMap::<&str, usize>::new();
    comments(&text).for_each(|comment| *present.entry(comment.trim_end()).or_default() += 1);
    let mut lost = String::new();
    for comment in comments(earlier) {
        match present.get_mut(comment.trim_end()).filter(|count| **count > 0) {
            Some(count) => *count -= 1,
            None => lost += &format!("\n{comment}"),
        }
    }
    if !lost.is_empty() {
        text += &format!("{lost}\n");
    }
    text
}
