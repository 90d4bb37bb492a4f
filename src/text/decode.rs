//! Turns the bytes of a text file into a string, whichever editor saved it.

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Reads UTF-8, UTF-16 or Latin-1, drops any byte-order mark, and ends every line with `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // No format of ours holds a NUL, so one beside ASCII is UTF-16 without its mark.
        [1..=127, 0, 1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, 0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8_or_latin1(bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes)),
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|read| read.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn utf8_or_latin1(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => bytes.iter().copied().map(char::from).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let units = || "# né\r\nb\r".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            "# né\nb\n".as_bytes(),
            "\u{feff}# né\r\nb\r\n".as_bytes(),
            b"# n\xE9\rb\r",
            &[&[0xFF, 0xFE], &little[..]].concat(),
            &[&[0xFE, 0xFF], &big[..]].concat(),
            &little,
            &big,
        ] {
            assert_eq!(decode(bytes), "# né\nb\n");
        }
    }
}
