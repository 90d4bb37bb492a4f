//! Runs the sequencer ahead of the listener, and gives each event its time.

use super::jump::Jump;
use super::time_of_day::TimeOfDay;
use super::{EventSink, Timeline, TransportSource};
use crate::life::Steps;
use crate::music::{BEAT, Tick};
use crate::piece::Piece;
use crate::protocol::{Command, Event, EventKind, Transport};
use crate::sequencer::{CommandError, Sequencer};

/// Shares of replaying that a new jump gets at once, so that one of a few bars is not delayed.
const FIRST_SHARES: u32 = 8;

/// The sequencer with its map from ticks to seconds. Time is given to it, never read.
#[derive(Debug, Clone)]
pub struct Scheduler {
    sequencer: Sequencer,
    pub(super) timeline: Timeline,
    jump: Option<Jump>,
    time_of_day: TimeOfDay,
    /// The tick and second at which the piece ended, until it plays again.
    ended: Option<(Tick, f64)>,
    /// What the sink was last told by `set_finished`.
    is_finished: bool,
    events: Vec<Event>,
}

impl Scheduler {
    /// The time of day is looked at on multiples of this many ticks, so that it reaches the piece
    /// on the same tick however time is divided among calls.
    pub const STRIDE: u64 = BEAT / 4;

    /// Tick 0 is at second 0. Under an outside leader, the music waits for that leader's start.
    pub fn new(piece: &Piece, transport: &TransportSource) -> Self {
        let mut sequencer = Sequencer::new(piece);
        let timeline = if transport.is_internal() {
            Timeline::new(Tick(0), 0.0, sequencer.bpm())
        } else {
            let _ = sequencer.apply(Command::Stop);
            Timeline::led(Tick(0), 0.0, sequencer.bpm())
        };
        Self {
            sequencer,
            timeline,
            jump: None,
            time_of_day: TimeOfDay::default(),
            ended: None,
            is_finished: false,
            events: Vec::new(),
        }
    }

    pub fn sequencer(&self) -> &Sequencer {
        &self.sequencer
    }

    /// As [`Sequencer::supply`].
    pub fn supply(&mut self, steps: &Steps) {
        self.sequencer.supply(steps);
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// The time of the first tick not yet computed.
    pub fn computed(&self) -> f64 {
        self.timeline.seconds_at(self.sequencer.now())
    }

    /// The tick and second at which the piece reached its length. An endless piece that a player
    /// has ended is not finished, since they may go on to another.
    pub fn finished(&self) -> Option<(Tick, f64)> {
        self.ended.filter(|_| self.sequencer.has_finish())
    }

    /// Says that at `seconds` it is so many seconds `after_midnight`.
    pub fn set_time_of_day(&mut self, seconds: f64, after_midnight: f64) {
        self.time_of_day.set(seconds, after_midnight);
    }

    /// Acts at the first tick not yet computed, with two exceptions: a far jump is made by a later
    /// [`Self::advance`], and a start waits for a MIDI clock's pulse or a Link session's bar line.
    pub fn command(
        &mut self,
        command: Command,
        now: f64,
        transport: &mut TransportSource,
        sink: &mut impl EventSink,
    ) -> Result<(), CommandError> {
        if transport.midi_clock().is_some_and(|clock| clock.take_over(&command, now, self, sink))
            || transport.link().is_some_and(|clock| clock.take_over(&command, self, sink))
        {
            return Ok(());
        }
        match command {
            Command::Locate(place) => {
                self.jump = Some(Jump { place, leader_since: None });
                return self.replay(FIRST_SHARES, sink);
            }
            // Both go to a first bar, which replaces the player's earlier jump.
            Command::Restart | Command::Load(_) if transport.leaves_place() => self.jump = None,
            Command::Panic => sink.cancel(),
            _ => {}
        }
        self.apply(command, sink)
    }

    /// Gives the sequencer a command that makes no sound, and that it cannot refuse.
    pub fn tell(&mut self, command: Command) {
        let _ = self.sequencer.apply(command);
    }

    /// Computes every tick up to the time `until`, or as far as an outside leader can be trusted,
    /// and does a bounded share of any far jump. `now` is the time that is being heard.
    pub fn advance(
        &mut self,
        now: f64,
        until: f64,
        transport: &mut TransportSource,
        sink: &mut impl EventSink,
    ) {
        self.continue_jump(sink);
        let until = match transport {
            TransportSource::Internal | TransportSource::Host => until,
            TransportSource::MidiClock(clock) => clock.lead(now, until, self, sink),
            TransportSource::Link(clock) => {
                clock.lead(until, self, sink);
                until
            }
        };
        // A leader may have started the timeline at the next tick, which would then count as due
        // however early.
        let is_led = matches!(transport, TransportSource::MidiClock(_) | TransportSource::Link(_));
        if is_led && until < self.computed() {
            return;
        }
        self.run_to(self.timeline.tick_at(until) + 1, sink);
    }

    /// Does one more share of a far jump, and says whether more remain. [`Self::advance`] does one
    /// by itself; a caller with time to spare can do more.
    pub fn continue_jump(&mut self, sink: &mut impl EventSink) -> bool {
        // A place that the sequencer refuses ends the jump.
        let _ = self.replay(1, sink);
        self.jump.is_some()
    }

    /// Gives out at once what waits at the first tick not yet computed, such as the first settings.
    pub fn flush(&mut self, sink: &mut impl EventSink) {
        self.compute(self.sequencer.now(), true, sink);
    }

    /// Ends every note, whoever leads.
    pub fn stop(&mut self, sink: &mut impl EventSink) {
        self.jump = self.jump.map(|_| Jump { place: self.place(), leader_since: None });
        sink.cancel();
        let _ = self.apply(Command::Stop, sink);
    }

    /// Keeps time by another leader from now on. Under a MIDI clock, the music waits for its start.
    pub fn change_leader(&mut self, transport: &TransportSource, sink: &mut impl EventSink) {
        if !transport.leaves_place() {
            self.stop(sink);
        }
        let timeline = if transport.is_internal() { Timeline::new } else { Timeline::led };
        self.timeline = timeline(self.sequencer.now(), self.computed(), self.sequencer.bpm());
    }

    /// Goes on for a listener who has heard nothing so far, with the next tick at second 0.
    pub fn rejoin(&mut self) {
        self.time_of_day.count_from(self.computed());
        self.sequencer.rejoin();
        self.timeline = Timeline::new(self.sequencer.now(), 0.0, self.sequencer.bpm());
    }

    /// The place in the piece, counting a jump that is under way as made.
    pub(super) fn place(&self) -> Tick {
        self.jump.map_or(self.sequencer.place(), |jump| jump.target(self.sequencer.now()))
    }

    pub(super) fn is_jumping(&self) -> bool {
        self.jump.is_some()
    }

    /// Moves to an outside leader's place. If that takes time, it lands where the leader is by then.
    pub(super) fn follow_to(&mut self, place: Tick, sink: &mut impl EventSink) {
        if place != self.place() {
            let is_leader_playing = self.sequencer.is_playing()
                || self.jump.is_some_and(|jump| jump.leader_since.is_some());
            let leader_since = is_leader_playing.then_some(self.sequencer.now());
            self.jump = Some(Jump { place, leader_since });
            let _ = self.replay(FIRST_SHARES, sink);
        }
    }

    /// Starts with an outside leader, or as soon as a jump has caught up with it.
    pub(super) fn follow_start(&mut self, sink: &mut impl EventSink) {
        let _ = match &mut self.jump {
            Some(jump) => {
                jump.leader_since = Some(self.sequencer.now());
                self.replay(FIRST_SHARES, sink)
            }
            None => self.apply(Command::Start, sink),
        };
    }

    pub(super) fn apply(
        &mut self,
        command: Command,
        sink: &mut impl EventSink,
    ) -> Result<(), CommandError> {
        let result = self.sequencer.apply(command);
        self.flush(sink);
        result
    }

    /// As [`Self::apply`], without waiting for a beat or a bar.
    #[cfg(feature = "unstable")]
    pub(super) fn apply_at_once(
        &mut self,
        command: Command,
        sink: &mut impl EventSink,
    ) -> Result<(), CommandError> {
        let result = self.sequencer.apply_at_once(command);
        self.flush(sink);
        result
    }

    /// Goes on from where another sequencer stands, with `piece` as the settings.
    #[cfg(feature = "unstable")]
    pub(super) fn land_on(
        &mut self,
        cue: &Sequencer,
        piece: Piece,
        plays: bool,
        sink: &mut impl EventSink,
    ) {
        self.sequencer.land_on(cue, piece, plays);
        self.ended.take_if(|_| !plays);
        self.flush(sink);
    }

    /// Computes every tick before `end`.
    pub(super) fn run_to(&mut self, end: Tick, sink: &mut impl EventSink) {
        while self.sequencer.now() < end {
            let now = self.sequencer.now();
            if now.0.is_multiple_of(Self::STRIDE)
                && let Some(time) =
                    self.time_of_day.command(self.sequencer.piece(), self.timeline.seconds_at(now))
            {
                // It is a valid time, so it is not refused.
                let _ = self.sequencer.apply(time);
            }
            self.compute(end.min(Tick((now.0 + 1).next_multiple_of(Self::STRIDE))), false, sink);
        }
    }

    /// Does so many shares of the jump's replaying, and makes the jump if that was enough.
    fn replay(&mut self, shares: u32, sink: &mut impl EventSink) -> Result<(), CommandError> {
        let Some(jump) = self.jump else { return Ok(()) };
        let target = jump.target(self.sequencer.now());
        if !(0..shares).any(|_| self.sequencer.prepare_jump(target)) {
            return Ok(());
        }
        self.jump = None;
        self.apply(Command::Locate(target), sink)?;
        jump.leader_since.map_or(Ok(()), |_| self.apply(Command::Start, sink))
    }

    fn compute(&mut self, end: Tick, is_answer: bool, sink: &mut impl EventSink) {
        let mut events = std::mem::take(&mut self.events);
        self.sequencer.advance_to(end, &mut events);
        for event in events.drain(..) {
            let (tick, is_end) = (event.tick, event.kind == EventKind::End);
            if matches!(event.kind, EventKind::Transport(Transport::Playing { .. })) {
                self.ended = None;
                self.report_finish(self.timeline.seconds_at(tick), sink);
            }
            let seconds = self.timeline.send(event, is_answer, sink);
            if is_end {
                self.ended = Some((tick, seconds));
            }
        }
        self.events = events;
        self.report_finish(self.finished().map_or(self.computed(), |(_, seconds)| seconds), sink);
        sink.advance_to(end, &self.timeline);
    }

    fn report_finish(&mut self, seconds: f64, sink: &mut impl EventSink) {
        let is_finished = self.finished().is_some();
        if std::mem::replace(&mut self.is_finished, is_finished) != is_finished {
            sink.set_finished(is_finished, seconds);
        }
    }
}
