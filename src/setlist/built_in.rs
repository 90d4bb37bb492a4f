//! The set lists that are built into the program.

use super::SetList;
use crate::text::same_name;

macro_rules! lists {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("../../sets/", $name, ".toml")))),+] };
}

const LISTS: &[(&str, &str)] = lists!["radio", "radio-sleep", "radio-focus"];

impl SetList {
    pub fn built_in(name: &str) -> Option<Self> {
        let (name, text) = LISTS.iter().find(|(known, _)| same_name(known, name))?;
        Self::read(text, name).ok()
    }

    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        LISTS.iter().map(|(name, _)| *name)
    }
}
