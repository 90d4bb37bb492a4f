//! Keeps a scheduler at the place where the host is.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::clock::HostClock;
use super::cues::{Cues, Purpose, Replay};
use super::history::History;
use super::lead_in::{Change, Heard, LeadIn};
use super::score::take_mix;
use super::{HostTransport, Score};
use crate::engine::{EventSink, Scheduler, StampedEvent, Timeline, TransportSource};
use crate::music::{BEAT, Tick};
use crate::piece::{DocumentId, Piece};
use crate::protocol::{Command, Event, EventKind, Snapshot};
use crate::sequencer::Sequencer;

/// Frames over which a ramp of the tempo counts as straight.
const RAMP_FRAMES: i64 = 128;
/// Ticks between the cues that are made in advance, and how many of them there are.
const CUE_SPACING: u64 = 32 * BEAT;
const CUES_AHEAD: u64 = 64;
/// Seconds for which the score must have stood still before they are made.
const STEADY: f64 = 0.2;

/// Passes on all but the piece's own tempo.
#[derive(Debug)]
pub(super) struct WithoutTempo<S>(S);

impl<S: EventSink> EventSink for WithoutTempo<S> {
    fn handle(&mut self, stamped: &StampedEvent, timeline: &Timeline) {
        if !matches!(stamped.event.kind, EventKind::Tempo(_)) {
            self.0.handle(stamped, timeline);
        }
    }

    fn advance_to(&mut self, end: Tick, timeline: &Timeline) {
        self.0.advance_to(end, timeline);
    }

    fn set_finished(&mut self, is_finished: bool, seconds: f64) {
        self.0.set_finished(is_finished, seconds);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Footing {
    /// The sequencer's `tick` was this `place` of the song.
    At { tick: Tick, place: Tick },
    /// It has yet to go to this place.
    Wanted(Tick),
    /// The replay is taking long, and will land wherever the host is by then.
    Behind,
}

/// Plays a [`Score`] as a host's transport moves. The sequencer keeps the piece's own tempo, so
/// that no tempo map changes a note. Events are stamped with the host's frames, in seconds.
#[derive(Debug)]
pub struct HostFollower<S> {
    pub(super) sink: WithoutTempo<S>,
    pub(super) scheduler: Scheduler,
    pub(super) clock: HostClock,
    pub(super) frame: i64,
    pub(super) footing: Footing,
    pub(super) score: Score,
    /// The score's [`Score::course`].
    course: Arc<Piece>,
    /// The scores of the pieces that were open before it.
    pub(super) left: BTreeMap<Option<DocumentId>, Score>,
    pub(super) history: History,
    pub(super) lead_in: LeadIn,
    pub(super) heard: Heard,
    /// The scene that automation has asked for, until the sequencer enters it.
    pub(super) awaited_scene: Option<u8>,
    /// Follows from the score and the lead-in, and is worked out when it is needed.
    replay: Option<Replay>,
    /// The frame at which either last changed.
    changed: i64,
    cues: Cues,
    /// How many of the cues in advance have been made.
    prepared: u64,
    prepared_loop: Option<Tick>,
    /// How many of the score's edits the sequencer has had.
    pub(super) made: usize,
    /// The last chord that was played, and whether a landing has let go of it.
    pub(super) chord: Option<Command>,
    has_dropped_chord: bool,
    has_moved: bool,
    has_keys_down: bool,
    told_bpm: Option<f64>,
}

impl<S: EventSink> HostFollower<S> {
    /// Stands at the start of the song, at `frame` of a host that has `rate` frames a second.
    pub fn new(score: Score, rate: f64, frame: i64, sink: S) -> Self {
        let mut follower = Self {
            sink: WithoutTempo(sink),
            scheduler: Scheduler::new(&score.piece, &TransportSource::Host),
            clock: HostClock::new(rate, frame, score.piece.music.bpm),
            frame,
            footing: Footing::Wanted(Tick(0)),
            course: Arc::new(score.course(None)),
            lead_in: LeadIn::plain(&score),
            score,
            left: BTreeMap::new(),
            history: History::default(),
            heard: Heard::default(),
            awaited_scene: None,
            replay: None,
            changed: frame,
            cues: Cues::default(),
            prepared: 0,
            prepared_loop: None,
            made: 0,
            chord: None,
            has_dropped_chord: false,
            has_moved: false,
            has_keys_down: false,
            told_bpm: None,
        };
        follower.land(&|| true);
        follower
    }

    /// Starts again for a sink that has heard nothing. All that is known of the song stays.
    pub fn restart(&mut self, rate: f64, frame: i64, sink: S) {
        let before = std::mem::replace(self, Self::new(self.score.clone(), rate, frame, sink));
        (self.history, self.cues) = (before.history, before.cues);
        (self.left, self.heard) = (before.left, before.heard);
    }

    pub fn sink(&mut self) -> &mut S {
        &mut self.sink.0
    }

    pub fn score(&self) -> &Score {
        &self.score
    }

    pub fn sequencer(&self) -> &Sequencer {
        self.scheduler.sequencer()
    }

    /// The first frame that has not been run.
    pub fn frame(&self) -> i64 {
        self.frame
    }

    /// The second at which a command is heard: the present frame, or a tick just before it that is
    /// still to be played, so that events stay in order without delaying that tick.
    pub fn present(&self) -> f64 {
        let present = self.clock.seconds(self.frame);
        if self.clock.is_playing {
            present.min(self.clock.seconds_at(self.place()))
        } else {
            present
        }
    }

    /// With the host's tempo, and with no edits to save, since the host keeps them.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = self.sequencer().snapshot();
        Arc::make_mut(&mut snapshot.piece).music.bpm = self.clock.bpm_at(self.frame);
        Snapshot { edits: 0, ..snapshot }
    }

    /// Whether a jump is taking so long that the music is silent meanwhile.
    pub fn is_behind(&self) -> bool {
        self.footing == Footing::Behind
    }

    /// Whether this frame is on a sixteenth or at a start, as the notes of a clip are.
    pub fn is_on_grid(&self) -> bool {
        self.has_moved || self.clock.is_playing && (self.place().0 + 1) % (BEAT / 4) <= 2
    }

    /// A held chord outlasts a start or a jump only while a key is down.
    pub fn set_keys_down(&mut self, has_keys_down: bool) {
        self.has_keys_down = has_keys_down;
    }

    /// Takes the host's transport at the present frame. Without a tempo, the piece's applies.
    pub fn report(&mut self, transport: &HostTransport) {
        let (meter, bpm) = (self.clock.meter, transport.bpm.or(Some(self.score.piece.music.bpm)));
        if let Some(place) = self.clock.report(self.frame, &HostTransport { bpm, ..*transport }) {
            self.move_to(place);
        }
        if self.clock.meter != meter {
            self.find_course();
        }
    }

    /// Makes any start, stop or jump that falls on the present frame, replaying for as long as
    /// `goes_on`. [`Self::run`] does so too, but commands for this frame belong between the two.
    pub fn settle(&mut self, until: i64, goes_on: &dyn Fn() -> bool) {
        if self.clock.wrap_before(until).is_some_and(|wrap| wrap <= self.frame) {
            let start = self.clock.wrap();
            self.move_to(start);
        }
        self.land(goes_on);
        let bpm = self.clock.bpm_at(self.frame);
        if self.told_bpm.replace(bpm) != Some(bpm) {
            let event = Event::new(self.sequencer().now(), EventKind::Tempo(bpm));
            let stamped = StampedEvent { event, seconds: self.present(), is_answer: false };
            self.sink.0.handle(&stamped, self.scheduler.timeline());
        }
    }

    /// Computes the music up to the frame `until`.
    pub fn run(&mut self, until: i64, goes_on: &dyn Fn() -> bool) {
        while self.frame < until {
            self.settle(until, goes_on);
            let straight = if self.clock.is_ramping() { self.frame + RAMP_FRAMES } else { until };
            let end = self.clock.wrap_before(until).unwrap_or(until).min(straight);
            let end = end.clamp(self.frame + 1, until);
            self.hold_chord_again();
            match self.footing {
                Footing::At { tick, place } if self.clock.is_playing => {
                    let from = self.place();
                    self.set_timeline(self.clock.seconds_at(from));
                    self.play_to(tick + (self.clock.first_tick(end) - place));
                    self.note_played(from);
                }
                _ => {
                    let last = self.scheduler.timeline().tick_at(self.clock.seconds(end));
                    self.scheduler.run_to(last, &mut self.sink);
                }
            }
            self.frame = end;
        }
    }

    /// Does a share of a jump that is under way, and says whether more remain.
    pub fn continue_jump(&mut self) -> bool {
        self.land(&|| false);
        self.is_behind()
    }

    /// Does a share of the replaying that makes later jumps quick, to the start of the loop first,
    /// and says whether more remain.
    pub fn prepare(&mut self) -> bool {
        let start = self.clock.loop_start().filter(|start| Some(*start) != self.prepared_loop);
        let ahead = (self.prepared < CUES_AHEAD).then_some(Tick((self.prepared + 1) * CUE_SPACING));
        let is_steady = self.clock.seconds(self.frame - self.changed) > STEADY;
        let Some(place) = start.or(ahead).filter(|_| is_steady) else { return false };
        let replay = self.replay();
        if self.cues.reach(&replay, place, Purpose::Prepared, &|| false).is_some() {
            self.prepared_loop = start.or(self.prepared_loop);
            self.prepared += u64::from(start.is_none());
        }
        true
    }

    /// The first place that has not been played.
    pub(super) fn place(&self) -> Tick {
        match self.footing {
            Footing::At { tick, place } if self.clock.is_playing => {
                place + (self.sequencer().now() - tick)
            }
            Footing::At { place, .. } | Footing::Wanted(place) => place,
            Footing::Behind => self.clock.first_tick(self.frame),
        }
    }

    /// Has the music go on from here as a replay of the score would.
    pub(super) fn cue_again(&mut self) {
        if let Footing::At { .. } = self.footing {
            self.footing = Footing::Wanted(self.place());
        }
    }

    /// Takes note of a change in the score or the time signature.
    pub(super) fn find_course(&mut self) {
        let course = self.score.course(self.clock.meter);
        if course != *self.course {
            self.course = Arc::new(course);
            self.forget_prepared();
            if !self.clock.is_playing {
                self.cue_again();
            }
        }
    }

    /// Pieces that are equal may differ in the samples that they have loaded.
    pub(super) fn forget_cues(&mut self, next: &Score) {
        (self.cues, self.course) = (Cues::default(), Arc::new(next.course(self.clock.meter)));
    }

    pub(super) fn forget_prepared(&mut self) {
        (self.replay, self.prepared, self.prepared_loop) = (None, 0, None);
        self.changed = self.frame;
    }

    fn replay(&mut self) -> Replay {
        let work_out = || self.lead_in.replay(&self.score, &self.course, self.clock.meter);
        self.replay.get_or_insert_with(work_out).clone()
    }

    fn note_played(&mut self, from: Tick) {
        if let Some((number, place)) = self.sequencer().entered().filter(|(_, at)| *at >= from)
            && self.awaited_scene.take_if(|awaited| *awaited == number).is_some()
        {
            self.heard.note(from..place, &self.lead_in);
            self.lead_in.add(place, Change::Scene(number), &self.score);
            self.forget_prepared();
            return self.heard.note(place..self.place(), &self.lead_in);
        }
        self.heard.note(from..self.place(), &self.lead_in);
    }

    /// Finds how the present values came about at a place that is to be landed on.
    fn find_lead_in(&mut self, place: Tick) {
        let lead_in = match self.has_moved || self.is_behind() {
            true => self.heard.lead_in_to(place, &self.score),
            false if self.lead_in.ends_as(&self.score) => return,
            false => LeadIn::plain(&self.score),
        };
        if lead_in != self.lead_in {
            self.lead_in = lead_in;
            self.forget_prepared();
        }
    }

    fn move_to(&mut self, place: Tick) {
        (self.footing, self.has_moved) = (Footing::Wanted(place), true);
    }

    /// Puts the first tick not yet computed at `seconds`.
    fn set_timeline(&mut self, seconds: f64) {
        let (now, bpm) = (self.sequencer().now(), self.clock.bpm_at(self.frame));
        self.scheduler.timeline = Timeline::led(now, seconds, bpm);
    }

    fn land(&mut self, goes_on: &dyn Fn() -> bool) {
        if matches!(self.footing, Footing::At { .. }) {
            return;
        }
        let (place, is_playing) = (self.place(), self.clock.is_playing);
        self.set_timeline(self.present());
        let purpose = if is_playing { Purpose::Played } else { Purpose::Prepared };
        self.awaited_scene = None;
        self.find_lead_in(place);
        let replay = self.replay();
        let cue = self.cues.reach(&replay, place, purpose, goes_on);
        if (cue.is_none() || !is_playing) && self.scheduler.sequencer().is_playing() {
            self.scheduler.stop(&mut self.sink);
        }
        let Some(cue) = cue else { return self.footing = Footing::Behind };
        let mut piece = cue.piece().clone();
        take_mix(&mut piece, &self.score.piece);
        self.scheduler.land_on(cue, piece, is_playing, &mut self.sink);
        self.footing = Footing::At { tick: self.sequencer().now(), place };
        (self.made, self.has_dropped_chord) = (self.score.edits_by(place), true);
    }

    fn hold_chord_again(&mut self) {
        if std::mem::take(&mut self.has_moved) && !self.has_keys_down {
            self.chord = None;
        }
        if std::mem::take(&mut self.has_dropped_chord)
            && let Some(chord) = self.chord.clone()
        {
            // It was held before, so it is not refused.
            let _ = self.scheduler.apply_at_once(chord, &mut self.sink);
        }
    }

    /// Computes the sequencer's ticks before `end`, with the edits among them.
    fn play_to(&mut self, end: Tick) {
        while let Some(edit) = self.score.edits().get(self.made) {
            let due = self.sequencer().now() + (edit.place - self.place());
            if due > end {
                break;
            }
            self.scheduler.run_to(due, &mut self.sink);
            let _ = self.scheduler.apply_at_once(edit.command.clone(), &mut self.sink);
            self.made += 1;
        }
        self.scheduler.run_to(end, &mut self.sink);
    }
}
