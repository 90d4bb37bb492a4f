//! Tracks, harmony, gardener and form: commands in, events out.

mod actions;
mod announcer;
mod arranging;
mod checkpoints;
mod distance;
mod documents;
mod editing;
mod fill;
mod gardener;
mod hands;
#[cfg(feature = "unstable")]
mod hosting;
mod ledger;
mod looper;
mod modulation;
mod moment;
mod pending;
mod plan;
mod playback;
mod set;
mod showing;
mod state;
mod temp;
mod track;
mod transport;
mod undo;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use actions::CommandError;
pub use looper::Excerpt;

use crate::life::Steps;
use crate::music::Tick;
use crate::piece::{DocumentId, Piece, Voice};
use crate::protocol::{Event, EventKind, Note, Transport};
use announcer::Announcer;
use fill::Fill;
use hands::Hands;
use ledger::Ledger;
use looper::Looper;
use pending::Pending;
use plan::Cue;
use playback::Playback;
use set::SetState;
use showing::Traces;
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
    playback: Playback,
    /// The documents that have played before, each as it was left.
    left: BTreeMap<DocumentId, Playback>,
    /// A copy of `playback` on its way to a place that has been asked for.
    jump: Option<Box<Playback>>,
    /// While `temp` is held: a copy that plays on unheard, without the changes made since.
    lasting: Option<Box<Self>>,
    set: SetState,
    fill: Option<Fill>,
    /// Live: the steps of worlds seen from afar that another thread has computed.
    steps: Option<Steps>,
    /// How often the world has stood still for want of one.
    late_steps: u64,
    /// In 3D: the layer that is shown and drawn on, once a player has chosen one.
    layer: Option<u32>,
    /// The `concert-pitch` in semitones and the `transpose-steps` of the notes that sound.
    tuned: (f64, i32),
    now: Tick,
    playing: bool,
    /// Whether the outputs have been told that the piece plays from its present place.
    is_underway: bool,
    /// Whether cells were changed by hand since the last checkpoint.
    has_changed_cells: bool,
    pending: Pending,
    undo: Undo,
    looper: Looper,
    ledger: Ledger,
    hands: Hands,
    announcer: Announcer,
    traces: Traces,
    outbox: Vec<Event>,
}

impl Sequencer {
    /// A sequencer that plays `piece` from its first bar.
    pub fn new(piece: &Piece) -> Self {
        let mut sequencer = Self {
            playback: Playback::new(Arc::new(piece.clone())),
            left: BTreeMap::new(),
            jump: None,
            lasting: None,
            set: SetState::default(),
            fill: None,
            steps: None,
            late_steps: 0,
            layer: None,
            tuned: (0.0, 0),
            now: Tick(0),
            playing: true,
            is_underway: false,
            has_changed_cells: false,
            pending: Pending::default(),
            undo: Undo::default(),
            looper: Looper::default(),
            ledger: Ledger::default(),
            hands: Hands::default(),
            announcer: Announcer::default(),
            traces: Traces::default(),
            outbox: Vec::new(),
        };
        sequencer.traces.note_generation(Tick(0), sequencer.playback.state.board());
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
        &self.playback.piece
    }

    /// Ticks from the first bar.
    #[doc(hidden)]
    pub fn place(&self) -> Tick {
        Tick(self.playback.place.0)
    }

    /// The tempo as it is played, with any glide or modulation.
    #[doc(hidden)]
    pub fn bpm(&self) -> f64 {
        self.playback.played.music.bpm
    }

    /// Ticks from the last bar line, and ticks in the bar.
    #[doc(hidden)]
    pub fn place_in_bar(&self) -> (u64, u64) {
        (self.playback.state.position().offset, self.playback.state.meter().bar())
    }

    /// Ticks that are left of the piece at the present tempo, if it has an end.
    pub(crate) fn ticks_left(&self) -> Option<u64> {
        let Playback { state, played, .. } = &self.playback;
        match self.is_changing_piece() {
            true => Some(state.written_end(played)? - state.time()),
            false => self.playback.ticks_left(),
        }
    }

    /// Whole bars played since the start.
    pub(crate) fn bars_played(&self) -> u64 {
        self.playback.state.bars_played()
    }

    /// The last `keep` whole bars; `None` before the first has ended.
    #[doc(hidden)]
    pub fn excerpt(&self) -> Option<Excerpt> {
        self.looper.excerpt(self.piece().stage.keep as usize)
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
                self.playback.pass(idle.max(1));
                self.set.pass(idle.max(1));
            }
        }
        self.now = self.now.max(tick);
        self.lasting.iter_mut().for_each(|lasting| lasting.advance_to(tick, &mut Vec::new()));
        events.append(&mut self.outbox);
    }

    fn emit(&mut self, kind: EventKind) {
        self.outbox.push(Event::new(self.now, kind));
    }

    fn set_off(&mut self) {
        if !std::mem::replace(&mut self.is_underway, true) {
            self.emit(EventKind::Transport(Transport::Playing { from: self.place() }));
        }
    }

    fn idle_ticks(&self) -> u64 {
        let (idle, offset) = (self.playback.idle_ticks(), self.playback.state.position().offset);
        let waits = self.pending.waits(self.piece(), &self.playback.state);
        waits
            .chain(self.looper.idle_ticks(offset))
            .chain(self.set.idle_ticks())
            .fold(idle, u64::min)
    }

    fn is_over(&self) -> bool {
        !self.looper.is_looping() && self.ticks_left() == Some(0)
    }

    /// One tick at which something may happen: commands, the piece, then what is heard of it.
    fn play_tick(&mut self) {
        let due = self.pending.take_due(&self.playback.piece, &self.playback.state);
        self.carry_out_all(due);
        self.dismiss_guest();
        if self.playback.state.position().offset == 0 {
            self.turn_set();
        }
        if self.is_over() {
            self.stop();
            return self.emit(EventKind::End);
        }
        self.set_off();
        let on_bar_line = self.playback.state.position().offset == 0;
        if on_bar_line && let Some(turn) = self.looper.turn(&self.playback.state) {
            if turn.starts_over {
                self.release_cued();
            }
            self.playback.state = turn.state;
            self.adopt(self.playback.piece.clone());
        }
        let news = self.playback.play(self.looper.is_looping(), self.steps.as_ref());
        self.late_steps += u64::from(news.is_late && !self.looper.is_looping());
        let (position, meter) = (self.playback.state.position(), self.playback.state.meter());
        if let Some(start) = self.playback.bar_start.clone().filter(|_| on_bar_line) {
            // A song's next scene may have muted a track.
            self.end_inaudible_notes();
            self.looper.open_bar(start, self.bpm(), meter, self.ledger.sounding());
        }
        self.announce();
        self.announcer.markers(&self.playback).for_each(|marker| self.sound(marker));
        if position.offset.is_multiple_of(meter.pulse()) {
            let beat = (position.offset / meter.pulse()) as u8;
            self.emit(EventKind::Beat { bar: position.bar, beat });
        }
        self.traces.note(self.now, &news, self.playback.state.board());
        let looped = self.looper.cues(position.offset);
        let mut cues =
            looped.unwrap_or_else(|| news.cues.iter().map(|it| self.stepped(*it)).collect());
        self.retune_notes();
        let filled = self.play_fill();
        cues.retain(|cue| !matches!(cue, Cue::Start(note) if Some(note.track) == filled));
        cues.into_iter().for_each(|cue| self.follow(cue));
        self.play_overlap();
    }

    /// A cue with its note moved by `transpose-steps`, unless that would take it off MIDI's keys.
    fn stepped(&self, mut cue: Cue) -> Cue {
        let steps = self.playback.played.music.transpose_steps;
        if let Cue::Start(note) | Cue::Hold(note) = &mut cue
            && steps != 0
            && note.voice != Voice::Drums
        {
            let pitch = self.playback.state.tuning().harmony.stepped(note.pitch, steps);
            note.pitch =
                Some(pitch).filter(|it| (0.0..=127.0).contains(&it.0)).unwrap_or(note.pitch);
        }
        cue
    }

    /// After a change of `concert-pitch` or `transpose-steps`, long notes start again in tune.
    fn retune_notes(&mut self) {
        let wanted = (self.piece().detuning(), self.playback.played.music.transpose_steps);
        if std::mem::replace(&mut self.tuned, wanted) != wanted {
            let is_tuned = |note: &Note| note.cell.is_some() && note.voice != Voice::Drums;
            self.ledger.silence(is_tuned).into_iter().for_each(|kind| self.sound(kind));
            if !self.looper.is_looping() {
                for note in self.playback.state.lasting_notes().into_iter().filter(is_tuned) {
                    self.follow(self.stepped(Cue::Hold(note)));
                }
            }
        }
    }

    /// Mute and solo act here, after everything else has been decided.
    fn follow(&mut self, cue: Cue) {
        let is_heard = |track| is_audible(self.piece(), track) && self.set.has_entered(track);
        let is_heard = cue.note().is_some_and(|note| is_heard(note.track));
        self.ledger
            .follow(self.set.faded(cue), is_heard)
            .into_iter()
            .for_each(|kind| self.sound(kind));
    }

    /// Sends a note-on, note-off or marker, and remembers it for the window and for "keep that".
    /// Those remember a note at A = 440, so that it keeps its name at any `concert-pitch`.
    fn sound(&mut self, kind: EventKind) {
        self.traces.note_sound(self.now, &kind);
        self.looper.record(self.playback.state.time(), &kind);
        self.emit(match kind {
            EventKind::NoteOn(note) => {
                EventKind::NoteOn(note.detuned(self.playback.played.detuning()))
            }
            other => other,
        });
    }

    /// Makes `piece` the settings, keeping the cells.
    fn adopt(&mut self, piece: Arc<Piece>) {
        self.playback.adopt(piece);
        self.end_inaudible_notes();
    }

    /// A note from a keyboard outlasts a mute, and ends only with its track.
    fn end_inaudible_notes(&mut self) {
        let piece = &self.playback.piece;
        let ends = self.ledger.silence(|note| match note.cell {
            Some(_) => !is_audible(piece, note.track),
            None => usize::from(note.track) >= piece.tracks.len(),
        });
        ends.into_iter().for_each(|kind| self.sound(kind));
    }

    fn announce(&mut self) {
        self.let_tracks_leave();
        let emit = |kind| self.outbox.push(Event::new(self.now, kind));
        let Playback { played, state, opening, .. } = &self.playback;
        self.announcer.announce((played, state, *opening), self.set.overlap(), emit);
    }
}

fn is_audible(piece: &Piece, track: u8) -> bool {
    let is_any_solo = piece.tracks.iter().any(|track| track.play.solo);
    let track = piece.tracks.get(usize::from(track));
    track.is_some_and(|track| !track.play.mute && (track.play.solo || !is_any_solo))
}
