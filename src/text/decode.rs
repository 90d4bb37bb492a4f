//! Turns the bytes of a text file into a string.

/// Reads UTF-8, or UTF-16 that has a byte-order mark, and ends every line with `\n`. A byte that is
/// neither becomes U+FFFD, which does no harm in a comment.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn marks_and_line_endings_do_not_change_the_text() {
        let marked = "\u{feff}# né\r\nb\r";
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in ["# né\nb\n".as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes), "# né\nb\n");
        }
    }

    #[test]
    fn a_stray_byte_spoils_nothing_around_it() {
        assert_eq!(decode(b"# n\xE9\nname = 'h\xC3\xB6he'"), "# n\u{fffd}\nname = 'höhe'");
    }
}
