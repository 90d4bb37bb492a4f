//! Follows another device's MIDI clock and transport.

use super::clock_out::{PULSE, SIXTEENTH};
use super::laps::{Jump, Laps};
use super::pulse_filter::PulseFilter;
use super::{Message, PortName};
use crate::music::Tick;
use crate::piece::{Param, choice, settings};

/// Pulses by which the music may run past the last one heard, which covers bursts.
const FLYWHEEL: f64 = 6.0;
/// The clock is gone after this many seconds or periods without a pulse, whichever is longer.
const SILENT_SECONDS: f64 = 0.5;
const SILENT_PERIODS: f64 = 8.0;
/// Periods from one pulse to the next across a jump, within which the leader has not paused.
const SEAMLESS: f64 = 2.5;

settings! {
    /// Whose clock to follow, and how.
    pub struct ClockSettings {
        /// The MIDI port whose clock sets the tempo.
        input "clock.in": Option<PortName> = None, Param::text().or("none").local();
        /// What to take from that clock.
        follow "clock.follow": Follow = Follow::Position, Follow::PARAM.local();
        /// What to do when its pulses stop without a Stop.
        lost "clock.lost": Loss = Loss::Stop, Loss::PARAM.local();
        /// Shares tempo and bar lines through Ableton Link, unless a MIDI clock is followed.
        link "clock.link": bool = false, Param::toggle().local();
        /// Starts and stops together with those peers that choose the same.
        link_start "clock.link-start": bool = false, Param::toggle().local();
    }
}

impl ClockSettings {
    /// Whether a Link session is joined.
    pub fn is_linked(&self) -> bool {
        cfg!(feature = "link") && self.link && self.input.is_none()
    }
}

choice! {
    /// What is taken from a clock.
    pub enum Follow "way to follow" {
        /// Tempo and song position: a loop in the DAW repeats the same music.
        Position "position",
        /// Tempo and bar lines: the piece never goes back, and starts without a Start.
        Tempo "tempo",
    }
}

choice! {
    /// What happens when a clock vanishes.
    pub enum Loss "answer to a lost clock" {
        /// Stop, and end every note.
        Stop "stop",
        /// Play on at the last tempo.
        Run "run",
    }
}

/// What the music must do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    /// Stop, at this many ticks after the last `Go`.
    Halt(u64),
    /// Get ready to play from the leader's place.
    Locate(Tick),
    /// Start playing, with the piece's current place on the pulse just received.
    Go,
    /// The pulses have stopped while it played.
    Lost,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum State {
    Stopped,
    /// Waiting for the pulse that starts the music.
    Armed,
    Running,
    /// Running on without pulses.
    Coasting,
}

/// Turns clock messages and their times, in seconds, into cues and a tempo. It reads no clock.
#[derive(Debug, Clone)]
pub struct Follower {
    settings: ClockSettings,
    filter: PulseFilter,
    state: State,
    /// The leader's next pulse: its place, and its ticks after the last `Go`.
    next: u64,
    ticks: u64,
    /// The leader's place when it last halted, and the time of its pulse before that.
    halted: Option<(u64, f64)>,
    laps: Laps,
    /// A loop jump that was played in advance. No cue is given until the leader makes or misses it.
    foreseen: Option<Jump>,
    /// When the last pulse came; `None` in a silence.
    heard: Option<f64>,
    /// Whether the leader is known to send more than pulses.
    has_transport: bool,
}

impl Follower {
    /// Assumes `bpm` until the clock has been measured.
    pub fn new(settings: ClockSettings, bpm: f64) -> Self {
        Self {
            settings,
            filter: PulseFilter::new(bpm),
            state: State::Stopped,
            next: 0,
            ticks: 0,
            halted: None,
            laps: Laps::default(),
            foreseen: None,
            heard: None,
            has_transport: false,
        }
    }

    pub fn follows(&self) -> Follow {
        self.settings.follow
    }

    pub fn bpm(&self) -> f64 {
        self.filter.bpm()
    }

    /// Whether pulses are coming, and their tempo is known.
    pub fn is_locked(&self) -> bool {
        self.heard.is_some() && self.filter.is_locked()
    }

    pub fn is_stopped(&self) -> bool {
        self.state == State::Stopped
    }

    /// While it runs: the last pulse, as ticks after the `Go`, and its filtered time.
    pub fn anchor(&self) -> Option<(u64, f64)> {
        let is_playing = self.is_running() || self.foreseen.is_some();
        is_playing.then(|| (self.ticks - PULSE, self.filter.phase()))
    }

    /// The end of the leader's loop, as ticks after the `Go`, and the place that follows it.
    pub fn next_jump(&self) -> Option<(u64, Tick)> {
        let is_open = self.state == State::Running && self.foreseen.is_none();
        let jump = self.laps.ahead_of(self.next).filter(|_| is_open)?;
        Some((self.ticks + jump.from - self.next, Tick(jump.to)))
    }

    /// Notes that the jump at the end of the leader's loop has been played in advance.
    pub fn foresee_jump(&mut self) {
        self.foreseen = self.laps.ahead_of(self.next);
    }

    /// The time up to which the music may play without another pulse.
    pub fn trusted_until(&self) -> f64 {
        match self.settings.lost {
            Loss::Stop => self.filter.phase() + FLYWHEEL * self.filter.period(),
            Loss::Run => f64::INFINITY,
        }
    }

    pub fn receive(&mut self, time: f64, message: Message, cues: &mut Vec<Cue>) {
        match message {
            Message::Pulse => return self.pulse(time, cues),
            Message::Start => {
                self.jump(0, cues);
                self.state = State::Armed;
            }
            Message::Continue if self.is_stopped() => self.state = State::Armed,
            Message::Continue => {}
            Message::Stop => self.halt(cues),
            Message::SongPosition(sixteenths) => {
                let place = u64::from(sixteenths) * SIXTEENTH;
                // Some leaders repeat their position as they run, before or after its pulse.
                if !(self.is_running() && (place == self.next || place + PULSE == self.next)) {
                    self.jump(place, cues);
                }
            }
            _ => return,
        }
        self.has_transport = true;
    }

    /// Checks whether the pulses have stopped.
    pub fn check(&mut self, now: f64, cues: &mut Vec<Cue>) {
        let patience = SILENT_SECONDS.max(SILENT_PERIODS * self.filter.period());
        if self.heard.is_some_and(|heard| now - heard > patience) {
            self.lose(cues);
        }
        if self.foreseen.is_some() && !self.is_running() && !self.is_seamless(now) {
            self.recant(cues);
        }
    }

    /// Forgets the pulses heard so far.
    pub fn lose(&mut self, cues: &mut Vec<Cue>) {
        self.heard = None;
        if self.state == State::Running {
            cues.push(Cue::Lost);
            if let Some(jump) = self.foreseen.take() {
                self.next = (self.next + jump.to).saturating_sub(jump.from);
            }
            self.has_transport = false;
            match self.settings.lost {
                Loss::Stop => self.halt(cues),
                Loss::Run => self.state = State::Coasting,
            }
        }
    }

    fn is_running(&self) -> bool {
        matches!(self.state, State::Running | State::Coasting)
    }

    fn pulse(&mut self, time: f64, cues: &mut Vec<Cue>) {
        self.check(time, cues);
        if self.is_stopped() && !self.has_transport && self.follows() == Follow::Tempo {
            self.state = State::Armed;
        }
        if self.state == State::Coasting {
            let periods = ((time - self.filter.phase()) / self.filter.period()).round();
            self.pass((periods as u64).saturating_sub(1));
        }
        match (self.heard.replace(time), self.state) {
            (None, _) | (_, State::Armed) => self.filter.restart(time),
            _ => self.filter.pulse(time),
        }
        let halted = self.halted.filter(|_| self.state == State::Armed && self.is_seamless(time));
        let jump = halted.map(|(from, _)| Jump { from, to: self.next });
        match self.foreseen {
            Some(foreseen) if jump == Some(foreseen) => {
                (self.state, self.foreseen) = (State::Running, None);
            }
            Some(foreseen) if !self.is_running() || self.next >= foreseen.from => self.recant(cues),
            _ => {}
        }
        if self.state == State::Armed {
            jump.into_iter().for_each(|jump| self.laps.note(jump));
            self.ticks = 0;
            cues.push(Cue::Go);
        }
        if !self.is_stopped() {
            (self.state, self.halted) = (State::Running, None);
            self.pass(1);
        }
    }

    fn pass(&mut self, pulses: u64) {
        self.next += pulses * PULSE;
        self.ticks += pulses * PULSE;
    }

    fn is_seamless(&self, time: f64) -> bool {
        self.halted.is_some_and(|(_, last)| time - last < SEAMLESS * self.filter.period())
    }

    /// Brings the music back to a leader that has not made the jump that was foreseen.
    fn recant(&mut self, cues: &mut Vec<Cue>) {
        (self.foreseen, self.laps) = (None, Laps::default());
        cues.extend([Cue::Halt(self.ticks), Cue::Locate(Tick(self.next))]);
        if self.is_running() {
            self.state = State::Armed;
        }
    }

    fn halt(&mut self, cues: &mut Vec<Cue>) {
        if self.is_running() {
            self.halted = Some((self.next, self.filter.phase()));
            cues.extend(self.foreseen.is_none().then_some(Cue::Halt(self.ticks)));
        }
        self.state = State::Stopped;
    }

    fn jump(&mut self, place: u64, cues: &mut Vec<Cue>) {
        if self.is_running() {
            self.halt(cues);
            self.state = State::Armed;
        }
        self.next = place;
        cues.extend(self.foreseen.is_none().then_some(Cue::Locate(Tick(place))));
    }
}
