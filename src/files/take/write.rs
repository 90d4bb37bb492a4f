//! Writes a take as it is played.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::line::{Codec, within_tempos};
use super::view::{self, View};
use super::{EXTENSION, FORMAT, SIGNATURE};
use crate::files::{FileError, numbered_paths};
use crate::music::{TempoMap, Tick};
use crate::protocol::{Event, EventKind, Snapshot};
use crate::text::printable_path;

/// Seconds by which a take may differ from the time at which its events were heard.
const TOLERANCE: f64 = 0.002;
/// The share by which the tempo is bent, at most, to make that up.
const MOST_BEND: f64 = 0.1;

/// Extensions of files that players and editors, and this program, expect to be something else.
const NOT_TAKES: [&str; 16] = [
    "aac", "aif", "aiff", "flac", "m4a", "mid", "midi", "mp3", "mp4", "ogg", "opus", "png", "rle",
    "toml", "wav", "wave",
];

/// Makes the file for a take. If `wanted` is taken, it gets the next free name beside it.
pub fn create_take(wanted: &Path) -> Result<(File, PathBuf), FileError> {
    let extension = wanted.extension().unwrap_or_default();
    if NOT_TAKES.iter().any(|other| extension.eq_ignore_ascii_case(other)) {
        let take = printable_path(&wanted.with_extension(EXTENSION));
        let problem = format!(
            "a recording is a take; record to {take}, and `lifesynth render` turns that into audio or MIDI"
        );
        return Err(FileError::invalid(wanted, problem));
    }
    if wanted.metadata().is_ok_and(|earlier| !earlier.is_file()) {
        let cause = io::Error::other("it is a folder or a device, not a file");
        return Err(FileError::write(wanted, cause));
    }
    for path in numbered_paths(wanted) {
        match File::create_new(&path) {
            Ok(file) => return Ok((file, path)),
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            Err(cause) => return Err(FileError::write(&path, cause)),
        }
    }
    Err(FileError::write(wanted, io::ErrorKind::AlreadyExists.into()))
}

/// Journals events. What has been flushed is a whole take.
#[derive(Debug)]
pub struct TakeWriter<W: Write> {
    out: W,
    codec: Codec,
    view: View,
    /// The time that a reader will give to each tick, once there is a tempo.
    tempo: Option<TempoMap>,
    last: Tick,
}

impl<W: Write> TakeWriter<W> {
    pub fn new(mut out: W, title: &str) -> io::Result<Self> {
        let (title, version) = (Json::from(title), env!("CARGO_PKG_VERSION"));
        writeln!(out, r#"{{"{SIGNATURE}":{FORMAT},"written-by":"{version}","title":{title}}}"#)?;
        out.flush()?;
        Ok(Self { out, codec: Codec::default(), view: View::default(), tempo: None, last: Tick(0) })
    }

    /// Names samples as a take at `path` should, so that it can move with those in its folder.
    pub fn at(self, path: &Path) -> Self {
        Self { codec: Codec::beside(path), ..self }
    }

    /// Adds an event that was heard so many `seconds` after tick 0.
    pub fn write(&mut self, event: &Event, seconds: f64) -> io::Result<()> {
        if event.tick > self.last {
            self.keep_time(event.tick, seconds)?;
        }
        self.put(event)
    }

    /// Adds whatever has changed in what the window shows, `at` a tick of the take.
    pub fn write_view(&mut self, snapshot: &Snapshot, at: Tick) -> io::Result<()> {
        let changes = self.view.write(snapshot);
        if changes.is_empty() {
            return Ok(());
        }
        let (tick, event, at, set) = (self.last.0, view::EVENT, at.0, Json::Object(changes));
        writeln!(self.out, r#"{{"tick":{tick},"event":"{event}","at":{at},"set":{set}}}"#)
    }

    pub fn out(&mut self) -> &mut W {
        &mut self.out
    }

    /// Under an outside clock the tempo is only an estimate. This corrects the tempo since the last
    /// event, so that the take stays in time with whatever else was recorded.
    fn keep_time(&mut self, tick: Tick, seconds: f64) -> io::Result<()> {
        let Some(tempo) = self.tempo.filter(|it| (it.seconds_at(tick) - seconds).abs() > TOLERANCE)
        else {
            return Ok(());
        };
        let start = tempo.seconds_at(self.last);
        let haste = (tempo.seconds_at(tick) - start) / (seconds - start).max(f64::MIN_POSITIVE);
        let bent = tempo.bpm() * haste.clamp(1.0 - MOST_BEND, 1.0 + MOST_BEND);
        self.put(&Event::new(self.last, EventKind::Tempo(bent)))?;
        self.put(&Event::new(tick, EventKind::Tempo(tempo.bpm())))
    }

    fn put(&mut self, event: &Event) -> io::Result<()> {
        if let EventKind::Tempo(bpm) = event.kind {
            let bpm = within_tempos(bpm);
            self.tempo.get_or_insert(TempoMap::new(bpm)).set_bpm(event.tick, bpm);
        }
        self.last = event.tick;
        writeln!(self.out, "{}", self.codec.write(event))
    }
}
