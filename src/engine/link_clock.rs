//! Keeps a scheduler in step with an Ableton Link session, of which it sees only readings.
//!
//! A session is a line of beats with no first bar. The piece keeps its own place, and only its bar
//! lines are put on the session's.

use super::{EventSink, Scheduler, Timeline};
use crate::music::{BEAT, Tick};
use crate::piece::{DocumentId, Key};
use crate::protocol::Command;

/// Link's slowest tempo and a piece's fastest. Past either, the two count in another unit.
const SLOWEST_SESSION: f64 = 20.0;
const FASTEST_PIECE: f64 = 600.0;
/// A tempo comes back from the network rounded, by less than this share.
const SAME_TEMPO: f64 = 5e-5;
/// Seconds that peers get to answer before the first note, so that it is not out of step.
const DISCOVERY: f64 = 0.7;
/// An error of fewer beats is caught up with, and a larger one is a jump.
const SMALL: f64 = 0.2;
/// The most seconds that may have been computed at the old tempo when a peer changes it.
const AHEAD: f64 = 0.3;
/// Seconds in which most of an error is made up, by at most this factor on the tempo.
const CATCHING_UP: f64 = 0.02;
const MOST_HASTE: f64 = 4.0;
/// Ticks by which rounding may have passed the moment to start.
const SLACK: f64 = 2.0;

/// The session at one moment.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LinkReading {
    /// The same for every peer: each has a bar line at zero.
    pub beat: f64,
    pub bpm: f64,
    pub peers: u64,
    /// If the session plays: seconds from the reading to its start, which is negative once past.
    pub start: Option<f64>,
}

/// A change to the session.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LinkChange {
    Tempo(f64),
    /// Puts the session so many beats into a bar. It is asked only without peers.
    Phase {
        beat: f64,
        bar: f64,
    },
    Playing(bool),
}

/// A transport source. Give it a reading before each [`Scheduler::advance`], and its changes to the
/// session after.
#[derive(Debug, Clone)]
pub struct LinkClock {
    shares_start: bool,
    /// The latest, with the second at which it was taken.
    reading: Option<(f64, LinkReading)>,
    /// Each with the second from which it holds.
    changes: Vec<(f64, LinkChange)>,
    /// The session's beats in one of the piece's: a power of two.
    ratio: f64,
    agreed: Option<Agreed>,
    /// While playing: a tick, and the session's beat on which it belongs.
    anchor: Option<(Tick, f64)>,
    /// Beats of further error that a change of tempo explains, until that has been made up.
    leeway: f64,
    /// While waiting to start: the earliest second for that.
    launch: Option<f64>,
}

/// What the two sides last had, so that a difference tells which has changed.
#[derive(Debug, Clone)]
struct Agreed {
    session_bpm: f64,
    piece_bpm: f64,
    /// Which piece it was: its document and its name.
    piece: (Option<DocumentId>, String),
    is_playing: bool,
}

impl LinkClock {
    pub fn new(shares_start: bool) -> Self {
        let (reading, changes, agreed, anchor, launch) = Default::default();
        Self { shares_start, reading, changes, ratio: 1.0, agreed, anchor, leeway: 0.0, launch }
    }

    pub fn shares_start(&self) -> bool {
        self.shares_start
    }

    /// Takes a reading that was made at `seconds`, on the scheduler's count.
    pub fn receive(&mut self, seconds: f64, reading: LinkReading) {
        self.reading = Some((seconds, reading));
    }

    /// The changes to make, each with the seconds from the last reading to its time.
    pub fn take_changes(&mut self) -> Vec<(f64, LinkChange)> {
        let read = self.reading.map_or(0.0, |(seconds, _)| seconds);
        self.changes.drain(..).map(|(seconds, change)| (seconds - read, change)).collect()
    }

    /// Makes a start wait for the session's bar line. False if the command is still to be applied.
    pub(super) fn take_over(
        &mut self,
        command: &Command,
        scheduler: &mut Scheduler,
        sink: &mut impl EventSink,
    ) -> bool {
        let (is_playing, from) = (scheduler.sequencer().is_playing(), scheduler.computed());
        let starts = match command {
            Command::Start | Command::Restart if !is_playing => true,
            Command::StartOrStop => !is_playing && self.launch.is_none(),
            Command::Stop => false,
            _ => return false,
        };
        if self.shares_start {
            self.changes.push((from, LinkChange::Playing(starts)));
        }
        if *command == Command::Restart {
            scheduler.follow_to(Tick(0), sink);
        }
        self.start_or_stop(starts.then_some(from), scheduler, sink);
        true
    }

    /// Acts on the last reading, before the music is computed up to `until`.
    pub(super) fn lead(
        &mut self,
        until: f64,
        scheduler: &mut Scheduler,
        sink: &mut impl EventSink,
    ) {
        let Some((read, reading)) = self.reading else { return };
        let (tick, from) = (scheduler.sequencer().now(), scheduler.computed());
        let is_first = self.agreed.is_none() && tick == Tick(0);
        if is_first && !self.shares_start && !scheduler.sequencer().is_playing() {
            self.launch = Some(from + DISCOVERY);
        }
        let was_playing = self.agreed.as_ref().map(|agreed| agreed.is_playing);
        let session_bpm = self.agree_on_tempo(reading, scheduler, sink);
        if self.shares_start && was_playing.is_some_and(|was| was != reading.start.is_some()) {
            self.start_or_stop(reading.start.map(|start| read + start), scheduler, sink);
        }

        let beat = reading.beat + (from - read) * reading.bpm / 60.0;
        scheduler.timeline = Timeline::led(tick, from, session_bpm / self.ratio);
        if scheduler.sequencer().is_playing() {
            self.launch = None;
            self.keep_in_step((beat, session_bpm), reading.peers > 0, until, scheduler, sink);
        } else {
            (self.anchor, self.leeway) = (None, 0.0);
            self.start_when_due(beat, reading.peers > 0, until, scheduler, sink);
        }
    }

    fn start_or_stop(
        &mut self,
        start: Option<f64>,
        scheduler: &mut Scheduler,
        sink: &mut impl EventSink,
    ) {
        self.launch = start;
        if start.is_none() {
            let _ = scheduler.apply(Command::Stop, sink);
        }
    }

    /// Passes on a tempo that either side has changed, and gives the session's. Peers keep theirs
    /// when we join them or open another piece.
    fn agree_on_tempo(
        &mut self,
        reading: LinkReading,
        scheduler: &mut Scheduler,
        sink: &mut impl EventSink,
    ) -> f64 {
        let piece = scheduler.sequencer().piece();
        let (mut piece_bpm, piece) = (piece.music.bpm, (piece.document, piece.name().to_owned()));
        let (session_has_changed, piece_has_changed) = match &self.agreed {
            Some(agreed) if agreed.piece == piece => {
                (!is_same(agreed.session_bpm, reading.bpm), agreed.piece_bpm != piece_bpm)
            }
            _ => (reading.peers > 0, reading.peers == 0),
        };
        let (mut session_bpm, ratio) = (reading.bpm, self.ratio);
        if piece_has_changed {
            self.ratio = (SLOWEST_SESSION / piece_bpm).log2().ceil().max(0.0).exp2();
            session_bpm = piece_bpm * self.ratio;
            self.changes.push((scheduler.computed(), LinkChange::Tempo(session_bpm)));
        } else if session_has_changed {
            let before = self.agreed.as_ref().map_or(session_bpm, |agreed| agreed.session_bpm);
            self.leeway += (session_bpm - before).abs() / 60.0 * AHEAD;
            self.ratio = if session_bpm > FASTEST_PIECE * (1.0 + SAME_TEMPO) { 2.0 } else { 1.0 };
            let shown = ((session_bpm / self.ratio * 100.0).round() / 100.0).min(FASTEST_PIECE);
            let _ = scheduler.apply(Command::SetForStage(Key::BPM, shown.into()), sink);
            piece_bpm = scheduler.sequencer().piece().music.bpm;
        }
        // The anchor stays where it is, and the new unit counts from there.
        let now = scheduler.sequencer().now();
        self.anchor = self.anchor.map(|(tick, beat)| (now, beat + beats(now - tick, ratio)));
        let told = self.agreed.take().filter(|_| !piece_has_changed && !session_has_changed);
        self.agreed = Some(Agreed {
            session_bpm: told.map_or(session_bpm, |agreed| agreed.session_bpm),
            piece_bpm,
            piece,
            is_playing: reading.start.is_some(),
        });
        session_bpm
    }

    /// `beat` is the session's at the first tick not yet computed.
    fn keep_in_step(
        &mut self,
        (beat, session_bpm): (f64, f64),
        has_peers: bool,
        until: f64,
        scheduler: &mut Scheduler,
        sink: &mut impl EventSink,
    ) {
        let (tick, from) = (scheduler.sequencer().now(), scheduler.computed());
        let (offset, bar_ticks) = scheduler.sequencer().place_in_bar();
        let (into_bar, bar) = (beats(offset, self.ratio), beats(bar_ticks, self.ratio));
        let most = SMALL + self.leeway;
        let is_small = |error: &f64| error.abs() < most;
        let off_bar = (beat - into_bar + bar / 2.0).rem_euclid(bar) - bar / 2.0;
        // If this is small and the other is not, it is the piece that has moved.
        let drift = self.anchor.map(|(_, wanted)| beat - wanted);
        let is_own_move = drift.as_ref().map_or(!has_peers, is_small);
        let is_exact = drift.is_some_and(|drift| (drift - off_bar).abs() < 1e-6);

        if is_own_move && !is_exact && !has_peers {
            self.changes.push((from, LinkChange::Phase { beat: into_bar, bar }));
            self.anchor = Some((tick, beat - off_bar));
            return;
        }
        let Some(error) = Some(off_bar).filter(is_small).or(drift.filter(is_small)) else {
            return self.rest(scheduler, sink);
        };
        self.anchor = Some((tick, beat - error));
        self.leeway = self.leeway.min(error.abs());
        let haste = 1.0 + error * 60.0 / session_bpm / CATCHING_UP.max(until - from);
        let bpm = session_bpm / self.ratio * haste.clamp(MOST_HASTE.recip(), MOST_HASTE);
        scheduler.timeline = Timeline::led(tick, from, bpm);

        // After a jump or a change of meter, the bar is played out before it waits for the peers.
        let bar_line = tick + (bar_ticks - offset) % bar_ticks;
        if !is_small(&off_bar) && bar_line <= scheduler.timeline.tick_at(until) {
            scheduler.run_to(bar_line, sink);
            self.rest(scheduler, sink);
        }
    }

    /// Stops, and starts again on the session's next bar line.
    fn rest(&mut self, scheduler: &mut Scheduler, sink: &mut impl EventSink) {
        let was_playing = scheduler.sequencer().is_playing();
        (self.anchor, self.launch) = (None, was_playing.then_some(scheduler.computed()));
        let _ = scheduler.apply(Command::Stop, sink);
    }

    fn start_when_due(
        &mut self,
        beat: f64,
        has_peers: bool,
        until: f64,
        scheduler: &mut Scheduler,
        sink: &mut impl EventSink,
    ) {
        let (tick, from) = (scheduler.sequencer().now(), scheduler.computed());
        if self.launch.is_none_or(|earliest| earliest > until) || scheduler.is_jumping() {
            return;
        }
        let (offset, bar_ticks) = scheduler.sequencer().place_in_bar();
        if scheduler.sequencer().ticks_left() == Some(0) && scheduler.place() != Tick(0) {
            return scheduler.follow_to(Tick(0), sink);
        }
        if has_peers {
            // Forward, since going back would undo what was drawn while it stood.
            let (rest, left) = (bar_ticks - offset, scheduler.sequencer().ticks_left());
            if offset > 0 && left.is_none_or(|left| left > rest) {
                return scheduler.follow_to(scheduler.place() + rest, sink);
            }
            let per_tick = beats(1, self.ratio);
            let ahead =
                (offset as f64 - beat / per_tick + SLACK).rem_euclid(bar_ticks as f64) - SLACK;
            let due = tick + ahead.round().max(0.0) as u64;
            if due > scheduler.timeline.tick_at(until) {
                return;
            }
            let bpm = scheduler.timeline.bpm();
            scheduler.run_to(due, sink);
            let seconds = from + ahead.max(0.0) / BEAT as f64 * 60.0 / bpm;
            scheduler.timeline = Timeline::led(due, seconds, bpm);
        }
        self.launch = None;
        let _ = scheduler.apply(Command::Start, sink);
    }
}

fn beats(ticks: u64, ratio: f64) -> f64 {
    ticks as f64 * ratio / BEAT as f64
}

fn is_same(bpm: f64, other: f64) -> bool {
    (bpm / other - 1.0).abs() < SAME_TEMPO
}
