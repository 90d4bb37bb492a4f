//! The recordings in memory, each held once however many pieces play it.

use std::fmt;
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use symphonia::core::io::MediaSource;

use super::{font, sound};
use crate::sample::{Recording, Sample};
use crate::text::printable;

/// The most memory that all recordings take together.
const MOST_GIGABYTES: u64 = 2;

/// A file's real path, length and time of modification.
type Stamp = (PathBuf, u64, Option<SystemTime>);
/// What a file holds, or what is wrong with it.
type Held = Result<Arc<Recording>, String>;

/// Faults are kept too, since a preset may name one broken file thousands of times. A recording
/// goes only when nothing else holds it, so an audio callback never frees one.
static STORE: Mutex<Vec<(Stamp, Held)>> = Mutex::new(Vec::new());

/// Why a reader gave up.
#[derive(Debug)]
pub enum Refusal {
    /// It needs more than the bytes that it was allowed.
    TooLarge,
    Broken(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLarge => {
                write!(
                    out,
                    "it would take the samples past the limit of {MOST_GIGABYTES} GB in memory"
                )
            }
            Self::Broken(problem) => printable(problem).fmt(out),
        }
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Broken(format!("it is damaged ({error})"))
    }
}

/// Reads a file, unless it is unchanged since it was last read.
pub fn read(path: &Path) -> Held {
    let unreadable = |cause: std::io::Error| match cause.kind() {
        ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => cause.to_string(),
    };
    let found = path.metadata().map_err(unreadable)?;
    // Opening a pipe would wait for a writer.
    if !found.is_file() {
        return Err("it is a folder, a device or a pipe, not a file".to_owned());
    }
    let file = File::open(path).map_err(unreadable)?;
    let stamp = (path.canonicalize().map_err(unreadable)?, found.len(), found.modified().ok());

    let mut store = STORE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, held)) = store.iter().find(|(known, _)| *known == stamp) {
        return held.clone();
    }
    store.retain(|(_, held)| held.as_ref().map_or(true, |it| Arc::strong_count(it) > 1));
    let used: u64 = store.iter().flat_map(|(_, held)| held).map(|it| it.bytes()).sum();
    let room = (MOST_GIGABYTES << 30).saturating_sub(used);
    let read = decode(path, file, room);
    // There may be room later.
    let is_final = !matches!(read, Err(Refusal::TooLarge));
    let held = read.map(Arc::new).map_err(|refusal| refusal.to_string());
    store.extend(is_final.then(|| (stamp, held.clone())));
    held
}

/// Reads a file of the kind that its name says, if what it holds fits in `room` bytes.
pub fn decode(
    name: &Path,
    file: impl MediaSource + 'static,
    room: u64,
) -> Result<Recording, Refusal> {
    if Sample::is_font_name(name) { font::read(file, room) } else { sound::read(file, room) }
}
