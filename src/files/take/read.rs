//! Reads a take in constant memory.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json};

use super::line::{Codec, LAST_TICK};
use super::{FORMAT, SIGNATURE, view};
use crate::files::FileError;
use crate::life::Size;
use crate::music::{TempoMap, Tick};
use crate::protocol::{Event, EventKind, NoteId};
use crate::text::{Invalid, printable};

/// Bytes in a line: several times what a route with the longest texts takes.
const LONGEST_LINE: u64 = 64 << 10;
const MOST_DAYS: f64 = 365.0;
/// The most notes that may sound at once: sixteen tracks with every key of two keyboards down.
const MOST_SOUNDING: usize = 4096;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// The tempo until a take names one.
pub const USUAL_BPM: f64 = 120.0;

/// A take that has been read through and found valid.
#[derive(Debug, Clone)]
pub struct Take {
    path: PathBuf,
    pub title: String,
    pub notes: u64,
    /// The least board that has the cells of all its notes.
    pub reach: Option<Size>,
    /// Whether it holds what the window showed. Those of the first release do not.
    pub has_views: bool,
    /// The tick of the last event, and its time.
    pub end: Tick,
    pub seconds: f64,
    /// Whether the last line was left unfinished, by a crash or a full disk.
    pub is_cut: bool,
}

impl Take {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let mut events = Events::open(path)?;
        let (mut notes, mut reach) = (0, None::<Size>);
        for event in &mut events {
            let EventKind::NoteOn(note) = event?.kind else { continue };
            notes += 1;
            if let Some((x, y)) = note.cell {
                let Size { width, height } = reach.unwrap_or(Size { width: 1, height: 1 });
                reach = Some(Size { width: width.max(x + 1), height: height.max(y + 1) });
            }
        }
        let Events { path, title, last: end, tempo, is_cut, has_views, .. } = events;
        let seconds = tempo.seconds_at(end);
        Ok(Self { path, title, notes, reach, has_views, end, seconds, is_cut })
    }

    /// Its events in order, up to its `end` should the file have grown since it was opened.
    pub fn events(&self) -> Result<Events, FileError> {
        Ok(Events { until: self.end, ..Events::open(&self.path)? })
    }
}

/// Each note has exactly one note-off: those that sounded when the recording broke off end with it.
#[derive(Debug)]
pub struct Events {
    path: PathBuf,
    title: String,
    /// `None` after the last line.
    file: Option<BufReader<File>>,
    line: usize,
    codec: Codec,
    sounding: BTreeSet<NoteId>,
    tempo: TempoMap,
    last: Tick,
    until: Tick,
    is_cut: bool,
    has_views: bool,
}

/// What changed in the window at a tick.
pub(super) struct ViewLine {
    pub at: Tick,
    pub fields: Map<String, Json>,
}

impl Events {
    fn open(path: &Path) -> Result<Self, FileError> {
        // It is read twice, and opening a pipe would wait for a writer.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(FileError::invalid(
                path,
                "this is a folder, a device or a pipe, not a file",
            ));
        }
        let file = File::open(path).map_err(|cause| FileError::read(path, cause))?;
        let mut events = Self {
            path: path.to_owned(),
            title: String::new(),
            file: Some(BufReader::new(file)),
            line: 0,
            codec: Codec::beside(path),
            sounding: BTreeSet::new(),
            tempo: TempoMap::new(USUAL_BPM),
            last: Tick(0),
            until: Tick(u64::MAX),
            is_cut: false,
            has_views: false,
        };
        let header = match events.next_line() {
            Err(error @ FileError::Read { .. }) => return Err(error),
            header => header.ok().flatten().unwrap_or_default(),
        };
        events.title = printable(header["title"].as_str().unwrap_or("take"));
        let problem = match header[SIGNATURE].as_u64() {
            Some(1..=FORMAT) => return Ok(events),
            Some(format @ FORMAT..) => format!(
                "this take is in format {format}, from a newer lifesynth; this one reads up to \
                 format {FORMAT}"
            ),
            _ => format!("this is not a take, which starts with {{\"{SIGNATURE}\":{FORMAT}"),
        };
        Err(FileError::invalid(path, problem))
    }

    fn next_line(&mut self) -> Result<Option<Json>, FileError> {
        while let Some(file) = &mut self.file {
            let mut bytes = Vec::new();
            let read = file.take(LONGEST_LINE).read_until(b'\n', &mut bytes);
            let length = read.map_err(|cause| FileError::read(&self.path, cause))?;
            let is_last = !bytes.ends_with(b"\n");
            let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes).trim_ascii();
            self.line += 1;
            self.file.take_if(|_| is_last);
            // A power cut can leave a run of zeros where the last lines should be.
            if is_last && length as u64 == LONGEST_LINE && !bytes.ends_with(&[0]) {
                let limit = LONGEST_LINE >> 10;
                return Err(self.fault(format!("this is longer than the limit of {limit} kB")));
            }
            match serde_json::from_slice(text) {
                Ok(json) => return Ok(Some(json)),
                Err(_) if text.is_empty() => {}
                Err(_) if is_last => self.is_cut = true,
                Err(error) => return Err(self.fault(format!("this is not JSON: {error}"))),
            }
        }
        Ok(None)
    }

    /// Passes over events to the next view.
    pub(super) fn next_view(&mut self) -> Result<Option<ViewLine>, FileError> {
        while let Some(mut line) = self.next_line()? {
            if line["event"] == view::EVENT {
                return match (line["at"].as_u64(), line["set"].take()) {
                    (Some(at @ ..=LAST_TICK), Json::Object(fields)) => {
                        Ok(Some(ViewLine { at: Tick(at), fields }))
                    }
                    _ => Err(self.fault("a view needs a tick in `at` and an object in `set`")),
                };
            }
        }
        Ok(None)
    }

    fn next_event(&mut self) -> Result<Option<Event>, FileError> {
        while let Some(line) = self.next_line()? {
            if line["event"] == view::EVENT {
                self.has_views = true;
                continue;
            }
            let event = self.codec.read(&line).map_err(|problem| self.fault(problem))?;
            if event.tick > self.until {
                self.file = None;
            } else if self.admit(&event).map_err(|problem| self.fault(problem))? {
                return Ok(Some(event));
            }
        }
        Ok(self.sounding.pop_first().map(|id| Event::new(self.last, EventKind::NoteOff(id))))
    }

    /// Checks an event against those before it, and gives false for a note-off without a note.
    fn admit(&mut self, event: &Event) -> Result<bool, Invalid> {
        if event.tick < self.last {
            return Err(Invalid(format!("tick {} comes after tick {}", event.tick.0, self.last.0)));
        } else if self.tempo.seconds_at(event.tick) > MOST_DAYS * 86_400.0 {
            return Err(Invalid(format!("the take is longer than the limit of {MOST_DAYS} days")));
        }
        self.last = event.tick;
        match event.kind {
            EventKind::Tempo(bpm) => self.tempo.set_bpm(event.tick, bpm),
            EventKind::NoteOff(id) => return Ok(self.sounding.remove(&id)),
            EventKind::NoteOn(_) if self.sounding.len() == MOST_SOUNDING => {
                return Err(Invalid(format!("more notes sound than the limit of {MOST_SOUNDING}")));
            }
            EventKind::NoteOn(note) if !self.sounding.insert(note.id) => {
                return Err(Invalid(format!("note {} is sounding already", note.id.0)));
            }
            _ => {}
        }
        Ok(true)
    }

    pub(super) fn fault(&self, problem: impl ToString) -> FileError {
        FileError::invalid(&self.path, Invalid::because(problem).on_line(self.line))
    }
}

impl Iterator for Events {
    type Item = Result<Event, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.next_event().transpose();
        if matches!(next, Some(Err(_))) {
            (self.file, self.sounding) = (None, BTreeSet::new());
        }
        next
    }
}
