//! Tracks, harmony, gardener and form: commands in, events out.

mod actions;
mod announcer;
mod checkpoints;
mod editing;
mod gardener;
mod ledger;
mod looper;
mod modulation;
mod pending;
mod plan;
mod scenes;
mod showing;
mod song;
mod track;
mod transport;
mod undo;

use std::sync::Arc;

pub use actions::CommandError;
pub use looper::Excerpt;

use crate::music::Tick;
use crate::piece::Piece;
use crate::protocol::{Event, EventKind, Transport};
use announcer::Announcer;
use checkpoints::Checkpoints;
use ledger::Ledger;
use looper::Looper;
use modulation::Modulator;
use pending::Pending;
use plan::Cue;
use showing::Traces;
use song::{CONTROL_TICKS, HeldChord, News, Song};
use undo::Undo;

/// Plays a piece as events. It reads no clock and opens no file: the same piece and the same
/// commands at the same ticks give the same events, however the ticks are divided among calls.
///
/// ```
/// use lifesynth::{EventKind, Piece, Sequencer, Tick};
///
/// let mut piece = Piece::preset("plain")?;
/// piece.set("pattern", "block")?;
/// let mut events = Vec::new();
/// Sequencer::new(&piece).advance_to(Tick::from_beats(16), &mut events);
///
/// let notes = events.iter().filter(|event| matches!(event.kind, EventKind::NoteOn(_)));
/// assert_eq!(notes.count(), 4);
/// # Ok::<(), lifesynth::PieceError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Sequencer {
    /// The settings as they would be saved.
    piece: Arc<Piece>,
    /// The settings as they are played: after glides, modulation and macros.
    played: Arc<Piece>,
    modulator: Modulator,
    song: Song,
    held: Option<HeldChord>,
    scene: Option<u8>,
    now: Tick,
    /// Ticks from the first bar, as a transport would count them.
    place: Tick,
    playing: bool,
    /// Whether the outputs have been told that the piece plays from its present place.
    is_underway: bool,
    pending: Pending,
    ledger: Ledger,
    announcer: Announcer,
    looper: Looper,
    checkpoints: Checkpoints,
    undo: Undo,
    edits: u64,
    /// Whether cells were changed by hand since the last checkpoint.
    has_changed_cells: bool,
    traces: Traces,
    outbox: Vec<Event>,
}

impl Sequencer {
    /// A sequencer that plays `piece` from its first bar.
    pub fn new(piece: &Piece) -> Self {
        let piece = Arc::new(piece.clone());
        let mut sequencer = Self {
            played: piece.clone(),
            modulator: Modulator::default(),
            song: Song::new(&piece),
            held: None,
            scene: None,
            now: Tick(0),
            place: Tick(0),
            playing: true,
            is_underway: false,
            pending: Pending::default(),
            ledger: Ledger::default(),
            announcer: Announcer::default(),
            looper: Looper::default(),
            checkpoints: Checkpoints::default(),
            undo: Undo::default(),
            edits: 0,
            has_changed_cells: false,
            traces: Traces::default(),
            outbox: Vec::new(),
            piece: piece.clone(),
        };
        sequencer.adopt(piece);
        sequencer.traces.note_generation(Tick(0), sequencer.song.board());
        sequencer.announce();
        sequencer
    }

    /// The first tick that has not been computed. Commands act here.
    pub fn now(&self) -> Tick {
        self.now
    }

    /// False once it has been stopped, or has reached the end of its piece.
    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// The settings, with every change that commands have made.
    pub fn piece(&self) -> &Piece {
        &self.piece
    }

    /// Ticks from the first bar.
    #[doc(hidden)]
    pub fn place(&self) -> Tick {
        self.place
    }

    /// The tempo as it is played, with any glide or modulation.
    #[doc(hidden)]
    pub fn bpm(&self) -> f64 {
        self.played.music.bpm
    }

    /// Ticks that are left of the piece at the present tempo, if it has an end.
    pub(crate) fn ticks_left(&self) -> Option<u64> {
        Some(self.song.end(&self.played)?.saturating_sub(self.song.time()))
    }

    /// Whole bars played since the start.
    pub(crate) fn bars_played(&self) -> u64 {
        self.song.bars_played()
    }

    /// A piece that opens as this one stands: its settings, scenes, cells, bar and phrases.
    #[doc(hidden)]
    pub fn saved(&self) -> Piece {
        self.song.saved(&self.piece)
    }

    /// Computes every tick before `tick`, and adds to `events` what happened, in order.
    pub fn advance_to(&mut self, tick: Tick, events: &mut Vec<Event>) {
        while self.playing && self.now < tick {
            self.set_off();
            self.keep_changed_cells();
            let idle = self.idle_ticks().min(tick - self.now);
            if idle == 0 {
                self.play_tick();
            }
            if self.playing {
                self.now += idle.max(1);
                self.pass(idle.max(1));
            }
        }
        self.now = self.now.max(tick);
        events.append(&mut self.outbox);
    }

    fn emit(&mut self, kind: EventKind) {
        self.outbox.push(Event::new(self.now, kind));
    }

    fn set_off(&mut self) {
        if !std::mem::replace(&mut self.is_underway, true) {
            self.emit(EventKind::Transport(Transport::Playing { from: self.place }));
        }
    }

    fn idle_ticks(&self) -> u64 {
        let idle = self.song.idle_ticks(&self.played);
        self.looper.idle_ticks(self.song.position().offset).map_or(idle, |ticks| ticks.min(idle))
    }

    fn pass(&mut self, ticks: u64) {
        self.place += ticks;
        self.song.pass(ticks);
    }

    fn is_over(&self) -> bool {
        !self.looper.is_looping() && self.ticks_left() == Some(0)
    }

    /// One tick at which something may happen: commands, the song, then what is heard of it.
    fn play_tick(&mut self) {
        self.carry_out_due();
        if self.is_over() {
            self.stop();
            return self.emit(EventKind::End);
        }
        self.set_off();
        let on_bar_line = self.song.position().offset == 0;
        if on_bar_line {
            self.turn_loop();
        }
        let bar_start = on_bar_line.then(|| Arc::new(self.song.clone()));
        let news = self.play_song(bar_start.as_ref());
        if let Some(song) = bar_start {
            self.looper.open_bar(
                song,
                &self.piece,
                self.bpm(),
                self.song.meter(),
                self.ledger.sounding(),
            );
        }
        self.announce();
        let (position, pulse) = (self.song.position(), self.song.meter().pulse());
        if position.offset.is_multiple_of(pulse) {
            self.emit(EventKind::Beat { bar: position.bar, beat: (position.offset / pulse) as u8 });
        }
        self.traces.note(self.now, &news, self.song.board());
        let cues = self.looper.cues(position.offset).unwrap_or(news.cues);
        cues.into_iter().for_each(|cue| self.follow(cue));
    }

    /// The part of a tick that seeking replays. `bar_start` is the song, if it is on a bar line.
    fn play_song(&mut self, bar_start: Option<&Arc<Song>>) -> News {
        if let Some(song) = bar_start.filter(|_| !self.looper.is_looping()) {
            // An untouched start is made afresh instead, from the piece as it is by then,
            // unless a song of scenes will have replaced its first cells.
            if song.time() > 0 || self.piece.stage.song.is_some() {
                self.checkpoints.keep(song);
            }
            self.follow_chain();
        }
        if self.song.position().offset.is_multiple_of(CONTROL_TICKS) && self.modulator.is_moving() {
            self.modulate();
        }
        let mut news = News::default();
        self.song.play(&self.played, self.held.as_ref(), &mut news);
        news
    }

    fn is_audible(&self, track: u8) -> bool {
        let tracks = &self.piece.tracks;
        let is_any_solo = tracks.iter().any(|track| track.play.solo);
        tracks
            .get(usize::from(track))
            .is_some_and(|track| !track.play.mute && (track.play.solo || !is_any_solo))
    }

    /// Mute and solo act here, after everything else has been decided.
    fn follow(&mut self, cue: Cue) {
        let is_audible =
            matches!(cue, Cue::Start(note) | Cue::Hold(note) if self.is_audible(note.track));
        if let Some(kind) = self.ledger.follow(cue, is_audible) {
            self.sound(kind);
        }
    }

    /// Sends a note-on or note-off, and remembers it for the window and for "keep that".
    fn sound(&mut self, kind: EventKind) {
        self.traces.note_sound(self.now, &kind);
        self.looper.record(self.song.time(), &kind);
        self.emit(kind);
    }

    fn modulate(&mut self) {
        self.played = Arc::new(self.modulator.apply(&self.piece, &self.song, self.place));
    }

    /// Makes `piece` the settings, keeping the cells.
    fn adopt(&mut self, piece: Arc<Piece>) {
        self.piece = piece;
        self.modulator.aim(&self.piece);
        self.song.conform(&self.piece);
        self.modulate();
        self.song.retune(&self.played, self.held.as_ref());
        let silenced: Vec<u8> = self
            .ledger
            .sounding()
            .map(|note| note.track)
            .filter(|track| !self.is_audible(*track))
            .collect();
        let has_track = |track: u8| usize::from(track) < self.piece.tracks.len();
        let ends = self.ledger.silence(|note| {
            silenced.contains(&note.track) && (note.cell.is_some() || !has_track(note.track))
        });
        ends.into_iter().for_each(|kind| self.sound(kind));
    }

    fn announce(&mut self) {
        let now = self.now;
        self.announcer
            .announce(&self.played, &self.song, |kind| self.outbox.push(Event::new(now, kind)));
    }
}
