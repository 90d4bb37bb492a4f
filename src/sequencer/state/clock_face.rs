//! Writes the time of day on the board.

use super::PlayState;

/// Bars for which the digits stand before Life takes them.
const READING_BARS: u64 = 2;
const GLYPH_HEIGHT: u32 = 5;
/// Columns of `00:00`, with a gap between its glyphs.
const FACE_WIDTH: u32 = 17;

/// The digits, three cells wide: an octal figure for each row from the top.
const DIGITS: [u32; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const COLON: u32 = 0o04040;

impl PlayState {
    /// Replaces the cells with the time, as large as the board allows.
    pub fn show_time(&mut self, hour: u8, minute: u8) {
        let digit = |number: u8| DIGITS[usize::from(number % 10)];
        let glyphs = [
            (0, digit(hour / 10)),
            (4, digit(hour)),
            (8, COLON),
            (10, digit(minute / 10)),
            (14, digit(minute)),
        ];
        let size = self.board().size();
        let scale = (size.width / (FACE_WIDTH + 2)).min(size.height / (GLYPH_HEIGHT + 2)).max(1);
        let left = size.width.saturating_sub(FACE_WIDTH * scale) / 2;
        let top = size.height.saturating_sub(GLYPH_HEIGHT * scale) / 2;
        self.rework(|board| {
            board.clear();
            for (column, glyph) in glyphs {
                for (x, y) in
                    (0..3 * scale).flat_map(|x| (0..GLYPH_HEIGHT * scale).map(move |y| (x, y)))
                {
                    let is_lit = glyph >> (14 - 3 * (y / scale) - x / scale) & 1 == 1;
                    let (x, y) = (left + column * scale + x, top + y);
                    if is_lit && x < size.width && y < size.height {
                        board.set(x, y, true);
                    }
                }
            }
        });
        self.held_until = self.time + READING_BARS * self.meter.bar();
    }
}
