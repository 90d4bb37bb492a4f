//! One instance of the plug-in, as its worker, its editor and the host's threads reach it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lifesynth::unstable::engine::host::{Origin, Score};
use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::files::{presets_folder, sample};
use lifesynth::unstable::piece::DEFAULT_PRESET;
use lifesynth::unstable::protocol::{Request, Snapshot, Status};
use lifesynth::unstable::session::{Reply, Session};
use lifesynth::unstable::view::WindowSettings;
use lifesynth::{Piece, PieceError};

use crate::instrument::{Instrument, News};
use crate::mappings::Mappings;
use crate::parameters::Parameters;
use crate::project::{Project, ProjectError};

/// In real time the audio thread uses only the atomics, and never the locks.
pub struct Instance {
    pub(crate) parameters: Arc<Parameters>,
    pub(crate) is_offline: AtomicBool,
    /// The first frame of the block that the host is playing.
    pub(crate) host_frame: Arc<AtomicI64>,
    /// The first frame that the worker has yet to compute.
    pub(crate) computed: AtomicI64,
    pub(crate) has_lost_input: AtomicBool,
    /// Asks the audio thread for a reset, which ends every note and renews the sequencer.
    pub(crate) has_panicked: AtomicBool,
    instrument: Mutex<Instrument>,
    /// Under a lock of its own, so that a slow disk delays no note.
    session: Mutex<Session>,
    /// The user's presets, from which the paths in a state count.
    folder: PathBuf,
    call_main_thread: Box<dyn Fn() + Send + Sync>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Instance {
    /// Has the default preset, with the mappings and colours of the studio file in `config`.
    /// `call_main_thread` is called when there is news for the host.
    pub fn new(
        config: Option<PathBuf>,
        call_main_thread: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, PieceError> {
        let (mut piece, mut session) =
            (Piece::preset(DEFAULT_PRESET)?, Session::for_host(config.clone()));
        piece.set("seed", piece.seed().to_string())?;
        session.adopt(&mut piece);
        let score = Score::new(piece, Vec::new());
        let parameters = Arc::new(Parameters::new(&score)?);
        let file = config.iter().map(|it| Studio::path_in(it)).find(|path| path.exists());
        let studio = file.map(|path| {
            let studio = Studio::load(Some(&path))?;
            studio.read_with(Mappings::of_studio).map(|mappings| (mappings, studio.window))
        });
        let (studio, problem) = match studio.transpose() {
            Ok(studio) => (studio, None),
            Err(problem) => (None, Some(problem.to_string())),
        };
        let (mappings, WindowSettings { theme, colouring, calm, .. }) = studio.unwrap_or_default();
        let window = WindowSettings { theme, colouring, calm, ..WindowSettings::default() };
        let project = Project { score, values: Vec::new(), mappings, window };
        let host_frame = Arc::<AtomicI64>::default();
        let mut instrument = Instrument::new(project, parameters.clone(), host_frame.clone());
        problem.into_iter().for_each(|problem| instrument.say(problem, true));
        Ok(Self {
            parameters,
            is_offline: false.into(),
            host_frame,
            computed: 0.into(),
            has_lost_input: false.into(),
            has_panicked: false.into(),
            instrument: Mutex::new(instrument),
            session: Mutex::new(session),
            folder: config.as_deref().map(presets_folder).unwrap_or_default(),
            call_main_thread: Box::new(call_main_thread),
        })
    }

    /// Acts on the instrument once it has caught up with the host. `None` after a panic.
    pub fn with<T>(&self, act: impl FnOnce(&mut Instrument) -> T) -> Option<T> {
        let mut instrument = lock(&self.instrument);
        let before = (instrument.news, self.parameters.has_moved());
        let result = catch_unwind(AssertUnwindSafe(|| {
            instrument.take_inputs(self.is_offline.load(Ordering::Relaxed));
            self.computed.store(instrument.follower.frame(), Ordering::Release);
            if self.has_lost_input.swap(false, Ordering::Relaxed) {
                instrument.make_up_for_lost_input();
            }
            act(&mut instrument)
        }));
        if result.is_err() {
            self.has_panicked.store(true, Ordering::Relaxed);
            instrument.say("lifesynth has met a fault of its own, and starts again".into(), true);
        }
        let after = (instrument.news, self.parameters.has_moved());
        drop(instrument);
        if after != before && after != Default::default() {
            (self.call_main_thread)();
        }
        result.ok()
    }

    /// Catches up with the host, and gives what mappings have asked of the user's files.
    pub(crate) fn catch_up(&self) -> Vec<Request> {
        self.with(|instrument| std::mem::take(&mut instrument.file_requests)).unwrap_or_default()
    }

    /// Does the whole of the worker's part, for an offline bounce.
    pub(crate) fn work(&self) {
        self.catch_up().into_iter().for_each(|request| self.use_files(request));
    }

    pub(crate) fn take_news(&self) -> News {
        self.with(|instrument| std::mem::take(&mut instrument.news)).unwrap_or_default()
    }

    /// Carries out a request from the editor.
    pub fn ask(&self, request: impl Into<Request>) {
        let for_files = self.with(|instrument| instrument.ask(request.into(), Origin::Player));
        for_files.flatten().into_iter().for_each(|request| self.use_files(request));
    }

    /// What the editor shows.
    pub fn view(&self) -> Option<(Snapshot, Status)> {
        self.with(|instrument| (instrument.follower.snapshot(), instrument.shown_status()))
    }

    /// The state, for the host to keep.
    pub fn save(&self) -> Option<String> {
        Some(self.with(|instrument| instrument.project())?.write(&self.folder))
    }

    /// Goes on from a state. One that is refused changes nothing, and the editor says why.
    pub fn load(&self, bytes: &[u8]) -> Result<(), ProjectError> {
        let mut project = Project::read(bytes, &self.folder).inspect_err(|refusal| {
            self.with(|instrument| instrument.say(refusal.to_string(), true));
        })?;
        lock(&self.session).adopt(Arc::make_mut(&mut project.score.piece));
        // A bounce may follow at once.
        let without_scene = project.score.scene.iter().map(|(_, without)| without);
        without_scene.chain([&project.score.piece]).for_each(|piece| _ = sample::load_all(piece));
        self.with(|instrument| instrument.open(project));
        self.load_samples();
        Ok(())
    }

    /// Can take seconds, during which the music goes on.
    pub(crate) fn use_files(&self, request: Request) {
        // The session is left as it was, or with one more document.
        let _ = catch_unwind(AssertUnwindSafe(|| self.ask_session(request)));
    }

    /// Loads the samples that have been named since the last call, and tells of any that cannot be.
    pub(crate) fn load_samples(&self) {
        let pieces = |Instrument { follower, .. }: &mut Instrument| {
            (follower.score().piece.clone(), follower.sequencer().piece().clone())
        };
        let Some((kept, playing)) = self.with(pieces) else { return };
        let _ = catch_unwind(AssertUnwindSafe(|| {
            // Each has its own copy of a name that was typed.
            sample::load_all(&playing);
            let mut session = lock(&self.session);
            session.load_samples(&kept);
            self.pass_on(session);
        }));
    }

    fn ask_session(&self, request: Request) {
        let copy = |instrument: &mut Instrument| {
            instrument.follower.settle(i64::MIN, &|| true);
            instrument.follower.sequencer().clone()
        };
        let Some(sequencer) = self.with(copy) else { return };
        let mut session = lock(&self.session);
        let mut listing = None;
        match request {
            Request::BrowsePresets(places) => session.browse(&sequencer, places),
            Request::OpenPreset(name) => session.open_preset(&sequencer, &name),
            Request::OpenPiece { source, from_top } => {
                session.open_listed(&sequencer, &source, from_top)
            }
            Request::NewPiece => session.open_new(&sequencer),
            Request::Save => session.save(&sequencer),
            Request::SaveAs(name) => session.save_as(&sequencer, &name),
            Request::KeepPiece => session.keep_piece(&sequencer),
            Request::SaveLastBars => session.save_last_bars(&sequencer),
            Request::ListPieces => listing = Some(session.listing()),
            _ => {}
        }
        self.pass_on(session);
        if let Some(listing) = listing {
            self.with(|instrument| instrument.status.pieces = listing.into());
        }
    }

    fn pass_on(&self, mut session: MutexGuard<Session>) {
        let (replies, documents) = (session.take_replies(), session.statuses());
        drop(session);
        self.with(|instrument| {
            instrument.status.documents = documents;
            for reply in replies {
                match reply {
                    Reply::Command(command) => instrument.command(command, Origin::Player),
                    Reply::Notice(text) | Reply::FileNotice(_, Some(text)) => {
                        instrument.say(text, false)
                    }
                    Reply::Warning(text) => instrument.say(text, true),
                    Reply::FileNotice(_, None) => {}
                }
            }
        });
    }
}
