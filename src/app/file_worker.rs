//! The thread that runs the session.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::file_watcher::FileWatcher;
use super::{Ends, ServiceOptions};
use crate::files::config_folder;
use crate::piece::DocumentId;
use crate::protocol::{PieceSource, SetRequest};
use crate::sequencer::Sequencer;
use crate::session::{Reply, Session};
use crate::text::printable_path;

/// The time between looks at the snapshot, for edits and for a change of piece.
const LOOK: Duration = Duration::from_millis(200);
/// The least time between writes of unsaved changes, and so the most that a crash loses.
const RECOVERY: Duration = Duration::from_secs(2);

pub enum FileJob {
    Browse(i32),
    OpenPreset(String),
    /// With whether to play it from its top.
    Open(PieceSource, bool),
    New,
    List,
    Save,
    SaveAs(String),
    SaveLastBars,
    KeepPiece,
    Set(SetRequest),
    /// The file of the piece that plays, or of the set list, may have changed.
    Reload,
    /// The last job, sent after the scheduler has ended.
    Finish,
}

pub struct FileWorker {
    ends: Ends,
    session: Session,
    /// The files of the piece that plays and of the set list, each with its watcher unless that
    /// could not start.
    watched: [Option<(PathBuf, Option<FileWatcher>)>; 2],
    /// The document and its count of edits when unsaved changes were last kept.
    kept: Option<(Option<DocumentId>, u64)>,
    next_recovery: Instant,
}

impl FileWorker {
    pub fn new(ends: &Ends, options: &ServiceOptions) -> Self {
        let mut session = Session::new(options.document.clone(), config_folder(), options.seed);
        options.set.iter().for_each(|set| session.begin_set(set.clone()));
        // The sequencer must know of the list before its first tick.
        pass_on(session.take_replies(), ends);
        Self {
            ends: ends.clone(),
            session,
            watched: Default::default(),
            kept: None,
            next_recovery: Instant::now(),
        }
    }

    /// Works until [`FileJob::Finish`].
    pub fn run(&mut self, jobs: &Receiver<FileJob>) {
        loop {
            let is_checking = self.tend_set();
            self.keep_unsaved();
            self.session.load_samples(&self.ends.state.snapshot().piece);
            pass_on(self.session.take_replies(), &self.ends);
            match jobs.recv_timeout(if is_checking { Duration::ZERO } else { LOOK }) {
                Ok(FileJob::Finish) | Err(RecvTimeoutError::Disconnected) => break,
                Ok(job) => self.carry_out(job),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        pass_on(self.session.finish(self.ends.state.sequencer().as_ref()), &self.ends);
    }

    fn carry_out(&mut self, job: FileJob) {
        match job {
            FileJob::Browse(places) => {
                self.with_sequencer(|session, it| session.browse(it, places))
            }
            FileJob::OpenPreset(name) => {
                self.with_sequencer(|session, it| session.open_preset(it, &name))
            }
            FileJob::Save => self.with_sequencer(Session::save),
            FileJob::SaveLastBars => self.with_sequencer(Session::save_last_bars),
            FileJob::KeepPiece => self.with_sequencer(Session::keep_piece),
            FileJob::Set(request) => {
                self.with_sequencer(|session, it| session.answer_set(it, &request))
            }
            FileJob::Reload => self.with_sequencer(|session, it| {
                session.reload(it);
                session.reload_set(it);
            }),
            FileJob::SaveAs(name) => self.with_sequencer(|session, it| session.save_as(it, &name)),
            FileJob::New => self.with_sequencer(Session::open_new),
            FileJob::Open(source, from_top) => {
                self.with_sequencer(|session, it| session.open_listed(it, &source, from_top))
            }
            FileJob::List => {
                let listings = (self.session.listing().into(), self.session.set_listing().into());
                self.ends.notices.update_status(|status| (status.pieces, status.sets) = listings);
            }
            FileJob::Finish => {}
        }
    }

    /// Keeps the set list a piece ahead, and checks one more of its entries. False once all have been.
    fn tend_set(&mut self) -> bool {
        if self.session.set_needs_tending(self.ends.state.snapshot().set.as_ref()) {
            self.with_sequencer(Session::tend_set);
        }
        let has_checked = self.session.check_set();
        if has_checked {
            self.show_set();
        }
        has_checked
    }

    fn show_set(&self) {
        let set = self.session.set_status().map(Arc::new);
        self.ends.notices.update_status(|status| status.set = set);
    }

    fn keep_unsaved(&mut self) {
        let snapshot = self.ends.state.snapshot();
        let present = (snapshot.piece.document, snapshot.edits);
        let is_due = self.kept.is_none_or(|kept| {
            kept.0 != present.0 || kept != present && Instant::now() >= self.next_recovery
        });
        if is_due {
            if self.kept.replace(present).is_some() {
                self.next_recovery = Instant::now() + RECOVERY;
            }
            self.with_sequencer(Session::keep_unsaved);
        }
    }

    fn with_sequencer(&mut self, work: impl FnOnce(&mut Session, &Sequencer)) {
        let Some(sequencer) = self.ends.state.sequencer() else {
            return self.ends.notices.warn("the music does not answer, so no file was touched");
        };
        work(&mut self.session, &sequencer);
        pass_on(self.session.take_replies(), &self.ends);
        self.ends.notices.update_status(|status| status.documents = self.session.statuses());
        self.show_set();
        let paths = [self.session.path_of_playing(&sequencer), self.session.path_of_set()];
        for (index, path) in paths.into_iter().enumerate() {
            if path != self.watched[index].as_ref().map(|(path, _)| path.as_path()) {
                self.watched[index] = path.map(|path| (path.to_owned(), self.watch(path)));
            }
        }
    }

    fn watch(&self, path: &Path) -> Option<FileWatcher> {
        let requests = self.ends.requests.clone();
        let watcher = FileWatcher::start(path, move || requests.send_file_job(FileJob::Reload));
        // It may have changed while it was not watched.
        self.ends.requests.send_file_job(FileJob::Reload);
        let warn = |cause| {
            let name = printable_path(path);
            self.ends
                .notices
                .warn(format!("cannot watch {name}: {cause}; edits to it will not be heard"));
        };
        watcher.map_err(warn).ok()
    }
}

fn pass_on(replies: Vec<Reply>, ends: &Ends) {
    for reply in replies {
        match reply {
            Reply::Command(command) => ends.requests.send(command),
            Reply::Notice(text) => ends.notices.say(text),
            Reply::FileNotice(text, brief) => ends.notices.say_of_file(text, brief),
            Reply::Warning(text) => ends.notices.warn(text),
        }
    }
}
