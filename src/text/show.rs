//! Text on its way into a message.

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

/// A number with its noun: `1 cell`, `2 cells`.
pub fn plural(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}
