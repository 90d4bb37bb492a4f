//! Runs the sequencer by its own tempo or by another's clock. Time is given to it, never read.

use super::Timeline;
use crate::midi::{ClockSettings, Cue, Follow, Follower, Message, PULSE, SIXTEENTH};
use crate::music::{BEAT, Tick};
use crate::piece::Piece;
use crate::protocol::{Command, Event, EventKind};
use crate::sequencer::{CommandError, Sequencer};

/// The share by which a followed tempo must differ from the piece's to replace it.
const TEMPO_TOLERANCE: f64 = 0.002;

/// Where the music goes.
pub trait EventSink {
    /// All events before `end` have been given, and `timeline` holds for their ticks.
    fn advance_to(&mut self, end: Tick, timeline: &Timeline);
    /// `is_answer` is true for what a command has just caused.
    fn handle(&mut self, event: &Event, timeline: &Timeline, is_answer: bool);
    /// Takes back the notes that have not started, and hurries the rest.
    fn cancel(&mut self);
    /// The clock that was being followed has vanished.
    fn clock_lost(&mut self);
}

/// The sequencer with its map from ticks to seconds.
#[derive(Clone)]
pub struct Player {
    sequencer: Sequencer,
    timeline: Timeline,
    follower: Option<Follower>,
    /// The tick of the pulse that last started the music.
    go: Tick,
    /// The tick from which the followed tempo may be passed on again.
    next_tempo: Tick,
    /// Whether to jump ahead of a leader that loops. A wrong guess costs a wrong step, so this is
    /// for outputs whose latency would otherwise make the start of every lap late.
    pub foresees_loops: bool,
    events: Vec<Event>,
}

impl Player {
    /// With a clock input in `clock`, it waits for that clock's start.
    pub fn new(piece: &Piece, clock: &ClockSettings) -> Self {
        let mut sequencer = Sequencer::new(piece);
        let bpm = sequencer.bpm();
        let follower = clock.input.is_some().then(|| Follower::new(clock.clone(), bpm));
        if follower.is_some() {
            let _ = sequencer.apply(Command::Stop);
        }
        let timeline = Timeline::new(Tick(0), 0.0, bpm);
        Self {
            sequencer,
            timeline,
            follower,
            go: Tick(0),
            next_tempo: Tick(0),
            foresees_loops: false,
            events: Vec::new(),
        }
    }

    pub fn sequencer(&mut self) -> &mut Sequencer {
        &mut self.sequencer
    }

    pub fn follower(&self) -> Option<&Follower> {
        self.follower.as_ref()
    }

    /// The time of the first tick not yet computed.
    pub fn computed(&self) -> f64 {
        self.timeline.seconds_at(self.sequencer.now())
    }

    /// Under another's clock, the transport commands wait for its next pulse.
    pub fn command(
        &mut self,
        command: Command,
        now: f64,
        sink: &mut impl EventSink,
    ) -> Result<(), CommandError> {
        let Some(message) = self.as_message(&command) else { return self.apply(command, sink) };
        if message == Message::Start && self.follows(Follow::Tempo) {
            self.receive(now, Message::Stop, now, sink);
            self.apply(Command::Locate(Tick(0)), sink)?;
        }
        self.receive(now, message, now, sink);
        Ok(())
    }

    /// Takes a clock message that came at `time`.
    pub fn receive(&mut self, time: f64, message: Message, now: f64, sink: &mut impl EventSink) {
        self.steer(now, sink, |follower, cues| follower.receive(time, message, cues));
    }

    /// Gives up on the clock, whose pulses have piled up unread.
    pub fn lose_clock(&mut self, now: f64, sink: &mut impl EventSink) {
        self.steer(now, sink, Follower::lose);
    }

    /// Computes every tick up to the time `until`, or as far as the clock can be trusted.
    pub fn advance(&mut self, now: f64, until: f64, sink: &mut impl EventSink) {
        self.steer(now, sink, |follower, cues| follower.check(now, cues));
        let until = match &self.follower {
            None => until,
            Some(follower) if follower.anchor().is_some() => {
                until - (now - follower.trusted_until()).max(0.0)
            }
            // Nothing may lie ahead of a start, which can come at any moment.
            Some(_) => now,
        };
        let end = self.timeline.tick_at(until) + 1;
        if let Some(follower) = self.follower.as_mut().filter(|_| self.foresees_loops)
            && let Some((ticks, place)) = follower.next_jump()
            && (self.sequencer.now()..end).contains(&(self.go + ticks))
        {
            follower.foresee_jump();
            self.run_to(self.go + ticks, false, sink);
            let _ = self.obey(Cue::Locate(place), sink);
        }
        self.run_to(end, false, sink);
    }

    /// Gives out what has happened at the first tick not yet computed.
    pub fn flush(&mut self, sink: &mut impl EventSink) {
        self.run_to(self.sequencer.now(), true, sink);
    }

    /// Ends every note, whoever leads.
    pub fn stop(&mut self, sink: &mut impl EventSink) {
        sink.cancel();
        let _ = self.apply(Command::Stop, sink);
    }

    fn follows(&self, what: Follow) -> bool {
        self.follower.as_ref().is_some_and(|follower| follower.follows() == what)
    }

    fn as_message(&self, command: &Command) -> Option<Message> {
        let follower = self.follower.as_ref()?;
        Some(match command {
            Command::Start => Message::Continue,
            Command::StartOrStop if follower.is_stopped() => Message::Continue,
            Command::Stop | Command::StartOrStop => Message::Stop,
            Command::Restart => Message::Start,
            Command::Locate(place) => Message::SongPosition((place.0 / SIXTEENTH).try_into().ok()?),
            _ => return None,
        })
    }

    fn apply(&mut self, command: Command, sink: &mut impl EventSink) -> Result<(), CommandError> {
        if command == Command::Panic {
            sink.cancel();
        }
        let result = self.sequencer.apply(command);
        self.flush(sink);
        result
    }

    fn run_to(&mut self, end: Tick, is_answer: bool, sink: &mut impl EventSink) {
        let end = end.max(self.sequencer.now());
        self.sequencer.advance_to(end, &mut self.events);
        for event in self.events.drain(..) {
            sink.advance_to(event.tick, &self.timeline);
            if let (EventKind::Tempo(bpm), None) = (&event.kind, &self.follower) {
                self.timeline.set_bpm(event.tick, *bpm);
            }
            sink.handle(&event, &self.timeline, is_answer);
        }
        sink.advance_to(end, &self.timeline);
    }

    /// Lets the follower act, obeys its cues, and takes its map of time.
    fn steer(
        &mut self,
        now: f64,
        sink: &mut impl EventSink,
        act: impl FnOnce(&mut Follower, &mut Vec<Cue>),
    ) {
        let Some(follower) = &mut self.follower else { return };
        let mut cues = Vec::new();
        act(follower, &mut cues);
        let (bpm, is_locked, anchor) = (follower.bpm(), follower.is_locked(), follower.anchor());
        for cue in cues {
            self.timeline = Timeline::new(self.sequencer.now(), now, bpm);
            // The sequencer refuses none of the transport commands.
            let _ = self.obey(cue, sink);
        }
        self.timeline = match anchor {
            Some((ticks, time)) => Timeline::new(self.go + ticks, time, bpm),
            None => Timeline::new(self.sequencer.now(), self.computed(), bpm),
        };
        let differs = (bpm / self.sequencer.bpm() - 1.0).abs() > TEMPO_TOLERANCE;
        if is_locked && differs && self.sequencer.now() >= self.next_tempo {
            self.next_tempo = self.sequencer.now() + BEAT;
            if let Ok(key) = self.sequencer.piece().key("bpm") {
                let rounded = (bpm.clamp(1.0, 600.0) * 10.0).round() / 10.0;
                let _ = self.apply(Command::Set(key, rounded.into()), sink);
            }
        }
    }

    fn obey(&mut self, cue: Cue, sink: &mut impl EventSink) -> Result<(), CommandError> {
        let place = self.sequencer.place();
        match cue {
            Cue::Lost => sink.clock_lost(),
            Cue::Go => {
                self.go = self.sequencer.now();
                self.apply(Command::Start, sink)?;
            }
            // We have run ahead of the leader by the horizon, and go back to where it stands.
            Cue::Halt(ticks) => {
                let stands = Tick((place + (self.go + ticks).0) - self.sequencer.now());
                self.stop(sink);
                self.locate(Tick(stands.0 / PULSE * PULSE), sink)?;
            }
            Cue::Locate(leader) if self.follows(Follow::Position) => self.locate(leader, sink)?,
            // On to the leader's place in its bar. A stop just after that place counts as on it.
            Cue::Locate(leader) => {
                let bar = self.sequencer.snapshot().meter.bar();
                let earliest = place - Tick(SIXTEENTH);
                let ahead = (leader.0 % bar + bar - earliest % bar) % bar;
                self.locate(Tick(earliest + ahead), sink)?;
            }
        }
        Ok(())
    }

    fn locate(&mut self, place: Tick, sink: &mut impl EventSink) -> Result<(), CommandError> {
        if place == self.sequencer.place() {
            return Ok(());
        }
        self.apply(Command::Locate(place), sink)
    }
}
