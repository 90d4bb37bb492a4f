//! The thread that writes the take.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use crate::app::{Ends, TimedEvent, side_thread};
use crate::devices::threads::Worker;
use crate::files::FileError;
use crate::files::take::{TakeWriter, create_take};
use crate::protocol::Link;
use crate::text::printable_path;

/// What a killed process loses at most, and what a power cut does.
const FLUSH: Duration = Duration::from_millis(200);
const SYNC: Duration = Duration::from_secs(10);

type Writer = TakeWriter<BufWriter<File>>;

/// Makes the file, and records until the last event or the first failure.
pub fn start(ends: &Ends, wanted: &Path) -> Result<Worker, FileError> {
    let (file, path) = create_take(wanted)?;
    let writer = TakeWriter::new(BufWriter::new(file), ends.state.snapshot().piece.name());
    let mut writer = writer.map_err(|cause| FileError::write(&path, cause))?;
    ends.notices.say(match path == wanted {
        true => format!("recording to {}", printable_path(&path)),
        false => format!(
            "{} is there already; recording to {}",
            printable_path(wanted),
            printable_path(&path)
        ),
    });
    let name = printable_path(Path::new(path.file_name().unwrap_or_default()));
    ends.notices.update_status(|status| status.recording = Link::Working(name));
    let (events, notices) = (ends.state.subscribe("the take"), ends.notices.clone());
    Ok(side_thread::spawn("take", &ends.notices, move || match record(&mut writer, &events) {
        Ok(()) => {
            notices.say(format!("recorded {}; `lifesynth render` takes it", printable_path(&path)));
        }
        Err(cause) => {
            notices.update_status(|status| status.recording = Link::Waiting("stopped".into()));
            let problem = FileError::write(&path, cause);
            notices.warn(format!("{problem}; the take ends here, and the music goes on"));
        }
    }))
}

fn record(writer: &mut Writer, events: &Receiver<TimedEvent>) -> io::Result<()> {
    let (mut flush_due, mut synced, mut is_unsynced) = (Instant::now(), Instant::now(), false);
    loop {
        match events.recv_deadline(flush_due) {
            Ok(timed) => {
                writer.write(&timed.event, timed.seconds)?;
                is_unsynced = true;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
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
