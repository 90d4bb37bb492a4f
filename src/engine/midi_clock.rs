//! Makes a scheduler follow another device's MIDI clock.

use super::{EventSink, Scheduler, Timeline};
use crate::midi::{ClockSettings, Cue, Follow, Follower, Message, PULSE, SIXTEENTH};
use crate::music::{BEAT, Tick};
use crate::piece::Key;
use crate::protocol::Command;

/// The share by which a followed tempo must differ from the piece's to replace it.
const TEMPO_TOLERANCE: f64 = 0.002;

/// A transport source. It takes clock messages, and the next [`Scheduler::advance`] acts on them.
#[derive(Debug, Clone)]
pub struct MidiClock {
    follower: Follower,
    /// Messages not yet acted on, each with the time at which it came.
    received: Vec<(f64, Message)>,
    is_given_up: bool,
    /// The tick of the pulse that last started the music.
    go: Tick,
    /// The tick from which the followed tempo may be passed on again.
    next_tempo: Tick,
    /// Whether to jump ahead of a leader that loops. A wrong guess costs a wrong step, so this is
    /// for outputs whose latency would otherwise make the start of every lap late.
    pub foresees_loops: bool,
}

impl MidiClock {
    pub(super) fn new(settings: ClockSettings, bpm: f64) -> Self {
        Self {
            follower: Follower::new(settings, bpm),
            received: Vec::new(),
            is_given_up: false,
            go: Tick(0),
            next_tempo: Tick(0),
            foresees_loops: false,
        }
    }

    /// Takes a message that came at `time`, on the scheduler's count of seconds.
    pub fn receive(&mut self, time: f64, message: Message) {
        self.received.push((time, message));
    }

    /// Treats the clock as lost, for when its pulses have piled up unread.
    pub fn give_up(&mut self) {
        self.received.clear();
        self.is_given_up = true;
    }

    pub(super) fn measured_bpm(&self) -> Option<f64> {
        self.follower.is_locked().then(|| self.follower.bpm())
    }

    /// Acts on a transport command as if the leader had sent it. False for any other command.
    pub(super) fn take_over(
        &mut self,
        command: &Command,
        now: f64,
        scheduler: &mut Scheduler,
        sink: &mut impl EventSink,
    ) -> bool {
        let Some(message) = self.as_message(command) else { return false };
        // A leader's Start does not rewind a piece that follows only the tempo. The player's does.
        if message == Message::Start && self.follower.follows() == Follow::Tempo {
            self.steer(now, scheduler, sink, |it, cues| it.receive(now, Message::Stop, cues));
            scheduler.follow_to(Tick(0), sink);
        }
        self.steer(now, scheduler, sink, |it, cues| it.receive(now, message, cues));
        true
    }

    /// Acts on what has been received, and gives the time up to which the music may be computed.
    pub(super) fn lead(
        &mut self,
        now: f64,
        until: f64,
        scheduler: &mut Scheduler,
        sink: &mut impl EventSink,
    ) -> f64 {
        if std::mem::take(&mut self.is_given_up) {
            self.steer(now, scheduler, sink, Follower::lose);
        }
        for (time, message) in std::mem::take(&mut self.received) {
            self.steer(now, scheduler, sink, |it, cues| it.receive(time, message, cues));
        }
        self.steer(now, scheduler, sink, |it, cues| it.check(now, cues));
        let until = match self.follower.anchor() {
            Some(_) => until - (now - self.follower.trusted_until()).max(0.0),
            // A start can come at any moment, so nothing is computed ahead while it is stopped.
            None => now,
        };
        let ticks_due = scheduler.sequencer().now()..=scheduler.timeline.tick_at(until);
        if let Some((ticks, place)) = self.follower.next_jump().filter(|_| self.foresees_loops)
            && ticks_due.contains(&(self.go + ticks))
        {
            self.follower.foresee_jump();
            scheduler.run_to(self.go + ticks, sink);
            self.obey(Cue::Locate(place), scheduler, sink);
        }
        until
    }

    fn as_message(&self, command: &Command) -> Option<Message> {
        Some(match command {
            Command::Start => Message::Continue,
            Command::StartOrStop if self.follower.is_stopped() => Message::Continue,
            Command::Stop | Command::StartOrStop => Message::Stop,
            Command::Restart => Message::Start,
            Command::Locate(place) => Message::SongPosition((place.0 / SIXTEENTH).try_into().ok()?),
            _ => return None,
        })
    }

    /// Lets the follower act, obeys its cues, and moves the scheduler's timeline to the leader's.
    fn steer(
        &mut self,
        now: f64,
        scheduler: &mut Scheduler,
        sink: &mut impl EventSink,
        act: impl FnOnce(&mut Follower, &mut Vec<Cue>),
    ) {
        let mut cues = Vec::new();
        act(&mut self.follower, &mut cues);
        let (bpm, tick) = (self.follower.bpm(), scheduler.sequencer().now());
        for cue in cues {
            scheduler.timeline = Timeline::led(tick, now, bpm);
            self.obey(cue, scheduler, sink);
        }
        scheduler.timeline = match self.follower.anchor() {
            Some((ticks, time)) => Timeline::led(self.go + ticks, time, bpm),
            None => Timeline::led(tick, scheduler.computed(), bpm),
        };
        let differs = (bpm / scheduler.sequencer().bpm() - 1.0).abs() > TEMPO_TOLERANCE;
        if self.follower.is_locked() && differs && tick >= self.next_tempo {
            self.next_tempo = tick + BEAT;
            let rounded = (bpm.clamp(1.0, 600.0) * 10.0).round() / 10.0;
            let _ = scheduler.apply(Command::SetForStage(Key::BPM, rounded.into()), sink);
        }
    }

    fn obey(&mut self, cue: Cue, scheduler: &mut Scheduler, sink: &mut impl EventSink) {
        let (place, now) = (scheduler.place(), scheduler.sequencer().now());
        match cue {
            Cue::Lost => sink.clock_lost(),
            Cue::Go => {
                self.go = now;
                scheduler.follow_start(sink);
            }
            // The music has been computed ahead of the leader, so it goes back to where that stands.
            Cue::Halt(ticks) => {
                let stands = (place + (self.go + ticks).0) - now;
                scheduler.stop(sink);
                scheduler.follow_to(Tick(stands / PULSE * PULSE), sink);
            }
            Cue::Locate(leader) if self.follower.follows() == Follow::Position => {
                scheduler.follow_to(leader, sink);
            }
            // Moves forward to the leader's offset within the bar. If the music stopped less than a
            // sixteenth past that offset, it goes back to it and does not skip a bar.
            Cue::Locate(leader) => {
                let bar = scheduler.sequencer().snapshot().meter.bar();
                let earliest = place - Tick(SIXTEENTH);
                let ahead = (leader.0 % bar + bar - earliest % bar) % bar;
                scheduler.follow_to(Tick(earliest + ahead), sink);
            }
        }
    }
}
