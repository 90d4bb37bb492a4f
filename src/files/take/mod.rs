//! Takes: a journal of what was played, one JSON object a line. `docs/controllers.md` has the format.

mod line;
mod read;
mod replay;
mod view;
mod write;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use read::{Events, Take, USUAL_BPM};
pub use replay::Replay;
pub use write::{TakeWriter, create_take};

/// The version of the format that this program writes, and the newest that it reads.
const FORMAT: u64 = 1;
/// The key that holds it, with which every take starts.
const SIGNATURE: &str = "lifesynth-take";
const EXTENSION: &str = "take";

/// Whether a file is meant as a take, by its extension or its first bytes.
pub fn is_take(path: &Path) -> bool {
    let mut start = Vec::new();
    let mut is_signed = || {
        let read = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
        read.is_ok() && String::from_utf8_lossy(&start).contains(&format!("{{\"{SIGNATURE}\""))
    };
    // Reading a pipe would use up its contents.
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
        || path.is_file() && is_signed()
}
