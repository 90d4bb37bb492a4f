//! Tags, under the names that Vorbis comments give them.

use std::str::FromStr;

use crate::text::Invalid;

/// What other programs call some tags.
const ALIASES: [(&str, &str); 7] = [
    ("track", "tracknumber"),
    ("disc", "discnumber"),
    ("year", "date"),
    ("tempo", "bpm"),
    ("album-artist", "albumartist"),
    ("album_artist", "albumartist"),
    ("album artist", "albumartist"),
];

/// A name in lower case, and any text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    name: String,
    text: String,
}

impl Tag {
    fn new(name: &str, text: &str) -> Self {
        // A zero byte would end the text in WAV, and divide it in ID3.
        Self { name: name.to_owned(), text: text.replace('\0', "") }
    }
}

/// Reads `KEY=VALUE`.
impl FromStr for Tag {
    type Err = Invalid;

    fn from_str(written: &str) -> Result<Self, Invalid> {
        let (name, text) = written
            .split_once('=')
            .ok_or_else(|| Invalid::is_not(written, "KEY=VALUE, such as artist=Me"))?;
        let name = name.trim().to_ascii_lowercase();
        if name.is_empty() || !name.bytes().all(|byte| (b' '..=b'}').contains(&byte)) {
            return Err(Invalid::is_not(&name, "a tag's name in ASCII, such as title or artist"));
        }
        let alias = ALIASES.iter().find(|(alias, _)| *alias == name);
        Ok(Self::new(alias.map_or(&name, |(_, usual)| usual), text))
    }
}

/// Tags in order. A name may come twice, as for two artists. A tag with no text is not written,
/// and keeps a default of its name out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(Vec<Tag>);

impl Tags {
    /// These, and a default such as `title`, `album` or `tracknumber` unless they have that name.
    pub fn or(self, name: &'static str, text: impl ToString) -> Self {
        self.or_all(&Self(vec![Tag::new(name, &text.to_string())]))
    }

    /// These, and the `defaults` whose names they lack.
    pub fn or_all(mut self, defaults: &Self) -> Self {
        let is_lacking = |default: &&Tag| self.0.iter().all(|tag| tag.name != default.name);
        let added: Vec<Tag> = defaults.0.iter().filter(is_lacking).cloned().collect();
        self.0.extend(added);
        self
    }

    /// Those of one name.
    pub fn named(&self, name: &str) -> Self {
        self.0.iter().filter(|tag| tag.name == name).cloned().collect()
    }

    /// The texts of a name as one, for a format that holds each name once.
    pub fn joined(&self, name: &str) -> Option<String> {
        let texts: Vec<&str> = self.iter().filter(|tag| tag.0 == name).map(|tag| tag.1).collect();
        (!texts.is_empty()).then(|| texts.join("; "))
    }

    /// The name and text of each that is written.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter(|tag| !tag.text.is_empty()).map(|tag| (&*tag.name, &*tag.text))
    }
}

impl FromIterator<Tag> for Tags {
    fn from_iter<I: IntoIterator<Item = Tag>>(tags: I) -> Self {
        Self(tags.into_iter().collect())
    }
}
