//! Starts and ends takes, and exports them. Each has a thread of its own.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::ends::SchedulerJob;
use crate::app::{Ends, State, TimedEvent, side_thread};
use crate::devices::threads::Worker;
use crate::engine::Standing;
use crate::files::take::{Take, TakeWriter, create_take};
use crate::files::{FileError, config_folder, numbered_paths};
use crate::music::{TempoMap, Tick};
use crate::protocol::{Event, Link, TakeFormat};
use crate::render::{RenderError, RenderOptions, render_take};
use crate::text::{printable, printable_path};

/// What the take is called among the readers of events.
const READER: &str = "the take";
/// What a killed process loses at most, and what a power cut does.
const FLUSH: Duration = Duration::from_millis(200);
const SYNC: Duration = Duration::from_secs(10);
/// How often the take notes what the window shows: more often than a video has frames.
const LOOK: Duration = Duration::from_millis(20);

type Writer = TakeWriter<BufWriter<File>>;

pub struct Takes {
    ends: Ends,
    /// The file that the command line names.
    named: Option<PathBuf>,
    recording: Option<Worker>,
    exporting: Option<Worker>,
}

impl Takes {
    /// Starts a take at once if a file is `named`.
    pub fn new(ends: &Ends, named: Option<PathBuf>) -> Result<Self, FileError> {
        let recording = named.as_deref().map(|path| start(ends, path, true)).transpose()?;
        Ok(Self { ends: ends.clone(), named, recording, exporting: None })
    }

    pub fn start_or_end(&mut self) -> Result<(), FileError> {
        match self.recording.take().filter(|worker| !worker.is_finished()) {
            Some(_ending) => self.ends.requests.send_job(SchedulerJob::Unsubscribe(READER)),
            None => self.recording = Some(start(&self.ends, &self.next_path()?, false)?),
        }
        Ok(())
    }

    fn next_path(&self) -> Result<PathBuf, FileError> {
        if let Some(named) = &self.named {
            return Ok(named.clone());
        }
        let folder = config_folder().unwrap_or_default().join("takes");
        std::fs::create_dir_all(&folder).map_err(|cause| FileError::write(&folder, cause))?;
        let safe = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
        let name: String = self.ends.state.snapshot().piece.name().chars().map(safe).collect();
        Ok(folder.join(name + ".take"))
    }

    /// Writes the last take beside itself, under a name that replaces no file.
    pub fn export(&mut self, format: TakeFormat) {
        let (ends, notices) = (self.ends.clone(), &self.ends.notices);
        let Some(take) = ends.state.status().last_take else {
            return notices.warn("there is no take yet");
        };
        if self.exporting.as_ref().is_some_and(|worker| !worker.is_finished()) {
            return notices.warn("wait for the export that is running");
        }
        self.exporting = Some(side_thread::spawn("export", notices, move || {
            let written = export(&ends, &take, format);
            ends.notices.update_status(|status| status.export = None);
            match written.as_deref() {
                Ok([first, rest @ ..]) => {
                    let more = if rest.is_empty() {
                        String::new()
                    } else {
                        format!(" and {} stems", rest.len())
                    };
                    let brief = format!("exported {}{more}", file_name(first));
                    ends.notices.say_of_file(
                        format!("exported {}{more}", printable_path(first)),
                        Some(brief),
                    );
                }
                Ok([]) => {}
                Err(error) => ends.notices.warn(error),
            }
        }));
    }
}

fn export(ends: &Ends, take: &Path, format: TakeFormat) -> Result<Vec<PathBuf>, RenderError> {
    let wanted = take.with_extension(if format == TakeFormat::Midi { "mid" } else { "wav" });
    let path = numbered_paths(&wanted).find(|path| path.symlink_metadata().is_err());
    let options = RenderOptions { stems: format == TakeFormat::Stems, ..RenderOptions::default() };
    render_take(&Take::open(take)?, path.as_ref().unwrap_or(&wanted), &options, &|share| {
        ends.notices.update_status(|status| status.export = Some(share as f32));
        !ends.state.is_quitting()
    })
}

fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// Makes the file, and records until the last event or the first failure.
fn start(ends: &Ends, wanted: &Path, is_first: bool) -> Result<Worker, FileError> {
    let ((file, path), snapshot) = (create_take(wanted)?, ends.state.snapshot());
    let writer = TakeWriter::new(BufWriter::new(file), snapshot.piece.name());
    let mut writer = writer.map_err(|cause| FileError::write(&path, cause))?.at(&path);
    let taken = Some(wanted).filter(|wanted| is_first && path != *wanted);
    let taken =
        taken.map(|it| format!("{} is there already; ", printable_path(it))).unwrap_or_default();
    let notice = format!("{taken}recording to {}", printable_path(&path));
    ends.notices.say_of_file(notice, Some("recording".to_owned()));
    ends.notices.update_status(|status| status.recording = Link::Working(file_name(&path)));
    let (events, notices) = (ends.state.subscribe(READER), ends.notices.clone());
    let state = ends.state.clone();
    let into_bar = if snapshot.playing { snapshot.position.offset } else { 0 };
    let bar_line = Tick(snapshot.tick.0.saturating_sub(into_bar));
    let mut origin = Origin { tick: bar_line, bpm: snapshot.piece.music.bpm, first: None };
    Ok(side_thread::spawn("take", &ends.notices, move || {
        match record(&mut writer, &events, &state, &mut origin) {
            Ok(()) => {
                notices.update_status(|it| {
                    (it.recording, it.last_take) = (Link::Off, Some(path.clone()))
                });
                let notice =
                    format!("recorded {}; `lifesynth render` takes it", printable_path(&path));
                notices.say_of_file(
                    notice,
                    Some("recorded; export it under the record button".to_owned()),
                );
            }
            Err(cause) => {
                notices.update_status(|status| status.recording = Link::Waiting("stopped".into()));
                let problem = FileError::write(&path, cause);
                notices.warn(format!("{problem}; the take ends here, and the music goes on"));
            }
        }
    }))
}

/// Where a take's time starts: on the bar line before its first event, so that its bars line up.
struct Origin {
    tick: Tick,
    bpm: f64,
    /// The second of that tick, and whether anything but the opening settings has come.
    first: Option<(f64, bool)>,
}

impl Origin {
    /// An event and its second, as the take counts them.
    fn count(&mut self, timed: TimedEvent) -> (Event, f64) {
        let (tick, kind) = (Tick(timed.event.tick - self.tick), timed.event.kind);
        let start = || (timed.seconds - TempoMap::new(self.bpm).seconds_at(tick), false);
        let (seconds, has_begun) = self.first.get_or_insert_with(start);
        *has_begun |= !Standing::is_setting(&kind);
        match *has_begun {
            true => (Event::new(tick, kind), timed.seconds - *seconds),
            false => (Event::new(Tick(0), kind), 0.0),
        }
    }
}

fn record(
    writer: &mut Writer,
    events: &Receiver<TimedEvent>,
    state: &State,
    origin: &mut Origin,
) -> io::Result<()> {
    let (mut flush_due, mut synced, mut is_unsynced) = (Instant::now(), Instant::now(), false);
    let mut look_due = Instant::now();
    loop {
        match events.recv_deadline(look_due) {
            Ok(timed) => {
                let (event, seconds) = origin.count(timed);
                writer.write(&event, seconds)?;
                is_unsynced = true;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if Instant::now() >= look_due {
            let snapshot = state.snapshot();
            writer.write_view(&snapshot, Tick(snapshot.tick - origin.tick))?;
            look_due = Instant::now() + LOOK;
        }
        if Instant::now() >= flush_due {
            writer.out().flush()?;
            flush_due = Instant::now() + FLUSH;
        }
        if is_unsynced && synced.elapsed() >= SYNC {
            writer.out().flush()?;
            writer.out().get_ref().sync_data()?;
            (synced, is_unsynced) = (Instant::now(), false);
        }
    }
    writer.out().flush()?;
    writer.out().get_ref().sync_data()
}
