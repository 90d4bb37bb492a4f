//! Text on its way into a message.

use std::path::Path;

/// Characters of a stranger's text that a message repeats.
pub(super) const MOST_QUOTED: usize = 200;

/// Whether a character could command a terminal, or reorder the text around it.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes text from a file safe to print: no control characters, and a bounded length.
pub fn printable(text: &str) -> String {
    let safe = |c: char| if is_unsafe(c) { char::REPLACEMENT_CHARACTER } else { c };
    let mut shown: String = text.chars().take(MOST_QUOTED).map(safe).collect();
    if text.chars().nth(MOST_QUOTED).is_some() {
        shown.push('…');
    }
    shown
}

/// The same for a path, of which a long one keeps its end, where the file's name is.
pub fn printable_path(path: &Path) -> String {
    let whole = path.to_string_lossy();
    match whole.char_indices().nth_back(MOST_QUOTED - 1) {
        Some((start @ 1.., _)) => format!("…{}", printable(&whole[start..])),
        _ => printable(&whole),
    }
}

/// Makes text of any length safe to print, and keeps its lines and tabs.
pub fn without_controls(text: &str) -> String {
    text.replace(|c| is_unsafe(c) && !matches!(c, '\n' | '\t'), "")
}

/// A word as a POSIX shell needs it.
pub fn quoted(word: &str) -> String {
    match word.chars().all(|c| c.is_alphanumeric() || "-_./=:,+%".contains(c)) && !word.is_empty() {
        true => word.to_owned(),
        false => format!("'{}'", without_controls(word).replace('\'', r"'\''")),
    }
}

/// A number with its noun: `1 cell`, `2 cells`.
pub fn plural(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_path_keeps_its_file_name() {
        let shown = printable_path(Path::new(&format!("{}set\x1b.take", "földer/".repeat(99))));
        assert!(shown.starts_with('…') && shown.ends_with("/set\u{fffd}.take"), "{shown}");
        assert_eq!(shown.chars().count(), MOST_QUOTED + 1);
    }
}
