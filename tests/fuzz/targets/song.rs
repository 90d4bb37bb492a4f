//! The changes of cells that the plug-in's state holds.

use lifesynth::unstable::engine::host::{CellEdit, HostFollower, HostTransport, Score};
use lifesynth::unstable::text::decode;

use super::Verdict;
use super::stage::small_piece;

const RATE: f64 = 1000.0;

/// Empty lines divide them.
pub fn cells(bytes: &[u8]) -> Verdict {
    let edits: Vec<CellEdit> =
        decode(bytes).split("\n\n").map(str::parse).collect::<Result<_, _>>()?;
    for text in edits.iter().map(CellEdit::to_string) {
        assert_eq!(text.parse::<CellEdit>().unwrap().to_string(), text);
    }
    let cells_after = |from: f64| {
        let mut follower = HostFollower::new(Score::new(small_piece(), edits.clone()), RATE, 0, ());
        let (beat, bpm) = (Some(from), Some(60.0));
        follower.report(&HostTransport { is_playing: true, beat, bpm, ..Default::default() });
        follower.run(((8.0 - from) * RATE) as i64, &|| true);
        follower.snapshot().board.to_pattern().to_rle()
    };
    assert_eq!(cells_after(0.0), cells_after(5.0), "a jump leads to other cells");
    Ok(())
}
