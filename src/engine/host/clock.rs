//! Turns what a host says of its transport into a map between frames and places in the piece.

use crate::music::{BEAT, Meter, Tick};

/// Ticks by which a host may differ from what was expected without having jumped.
const DRIFT: f64 = 30.0;
/// A smaller difference, in ticks, is the host's rounding. Ardour counts in half ticks.
const ROUNDING: f64 = 0.75;
/// Frames past a loop's end that a host which splits its blocks there may still ask for.
const OVERSHOOT: i64 = 2;
/// Beats past which nothing plays, since the replay would take minutes.
const LAST_BEAT: f64 = 400_000.0;
const TEMPOS: (f64, f64) = (1.0, 2000.0);

/// A host's transport at one frame. Beats are quarter notes from the start of its song.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct HostTransport {
    pub is_playing: bool,
    pub beat: Option<f64>,
    pub bpm: Option<f64>,
    /// The change of the tempo in each frame.
    pub ramp: f64,
    /// Its two numbers, and the beat on which the present bar began.
    pub signature: Option<(u16, u16, f64)>,
    /// The beats at which a loop starts and ends.
    pub looped: Option<(f64, f64)>,
}

/// Places are in ticks, with a fraction. They are below zero in a count-in.
#[derive(Debug, Clone)]
pub struct HostClock {
    rate: f64,
    /// The frame at which the place and the tempo are known.
    frame: f64,
    place: f64,
    bpm: f64,
    ramp: f64,
    pub is_playing: bool,
    pub meter: Option<Meter>,
    /// Ticks that put the piece's bar lines on the host's, after a change of time signature.
    shift: f64,
    looped: Option<(f64, f64)>,
    last_report: i64,
}

impl HostClock {
    pub fn new(rate: f64, frame: i64, bpm: f64) -> Self {
        Self {
            rate,
            frame: frame as f64,
            place: 0.0,
            bpm,
            ramp: 0.0,
            is_playing: false,
            meter: None,
            shift: 0.0,
            looped: None,
            last_report: frame,
        }
    }

    /// Takes the transport at `frame`. If it has started, stopped or jumped, gives the place that
    /// the music goes on from.
    pub fn report(&mut self, frame: i64, host: &HostTransport) -> Option<Tick> {
        let before = self.clone();
        let since = (frame - std::mem::replace(&mut self.last_report, frame)) as f64;
        let (expected, old_bpm) = (before.place_at(frame), before.bpm_at(frame));
        let finite = |number: &f64| number.is_finite();
        let bpm = host.bpm.filter(finite).map_or(old_bpm, |bpm| bpm.clamp(TEMPOS.0, TEMPOS.1));
        self.take_signature(host.signature);
        let place_of = |beat: f64| beat * BEAT as f64 + self.shift;
        let place = host.beat.filter(finite).map_or(expected, place_of);
        let looped = host.looped.map(|(start, end)| (place_of(start), place_of(end)));
        self.looped = looped.filter(|(start, end)| end - start > DRIFT && *end > place);
        self.is_playing = host.is_playing && place.abs() < LAST_BEAT * BEAT as f64;

        let ramp = Some(host.ramp).filter(finite).unwrap_or_default();
        let is_steady = self.is_playing && before.is_playing && self.meter == before.meter;
        // Counting on from an older report keeps notes on their frames at any block size.
        let has_same_tempo = (bpm, ramp, self.ramp) == (self.bpm, 0.0, 0.0);
        if is_steady && has_same_tempo && (place - expected).abs() < ROUNDING {
            return None;
        }
        (self.frame, self.place, self.bpm, self.ramp) = (frame as f64, place, bpm, ramp);

        // The tempo may have changed anywhere since the last report.
        let doubt = DRIFT + self.ticks_a_frame((bpm - old_bpm).abs()) * since;
        let first = self.first_tick(frame);
        if self.meter != before.meter {
            // A bar line inside the last block was played in the old signature.
            let into_bar = self.meter.map_or(0, |meter| first.0 % meter.bar());
            let is_just_past = into_bar as f64 <= self.ticks_a_frame(bpm) * since;
            let is_changing = before.is_playing && self.is_playing && is_just_past;
            return Some(Tick(first.0 - if is_changing { into_bar } else { 0 }));
        }
        let has_moved = match (before.is_playing, self.is_playing) {
            (true, true) => (place - expected).abs() > doubt,
            (false, false) => first != before.first_tick(frame),
            _ => true,
        };
        has_moved.then_some(first)
    }

    /// The bars before this one count as if they had all been in its signature, since a host does
    /// not say what they were in.
    fn take_signature(&mut self, signature: Option<(u16, u16, f64)>) {
        let (count, unit, bar_line) = signature.unwrap_or_default();
        self.meter = format!("{count}/{unit}").parse().ok().filter(|_| bar_line.is_finite());
        self.shift = self.meter.map_or(0.0, |meter| {
            let (bar, bar_line) = (meter.bar() as f64, (bar_line * BEAT as f64).round());
            ((bar_line - DRIFT) / bar).ceil() * bar - bar_line
        });
    }

    /// The frame on which the loop starts again, if the host will not say so before `until`.
    pub fn wrap_before(&self, until: i64) -> Option<i64> {
        let (_, end) = self.looped.filter(|_| self.is_playing)?;
        Some(self.frame_at(end).round() as i64)
            .filter(|wrap| *wrap < until.saturating_sub(OVERSHOOT))
    }

    /// Goes back to the start of the loop, and gives its first tick.
    pub fn wrap(&mut self) -> Tick {
        if let Some((start, end)) = self.looped {
            let frame = self.frame_at(end);
            (self.frame, self.place, self.bpm) = (frame, start, self.bpm_at(frame as i64));
        }
        self.loop_start().unwrap_or_default()
    }

    pub fn loop_start(&self) -> Option<Tick> {
        self.looped.map(|(start, _)| self.tick_from(start))
    }

    pub fn is_ramping(&self) -> bool {
        self.ramp != 0.0
    }

    pub fn bpm_at(&self, frame: i64) -> f64 {
        (self.bpm + self.ramp * (frame as f64 - self.frame)).clamp(TEMPOS.0, TEMPOS.1)
    }

    /// The first tick that has not been played when `frame` comes.
    pub fn first_tick(&self, frame: i64) -> Tick {
        self.tick_from(self.place_at(frame))
    }

    pub fn seconds(&self, frame: i64) -> f64 {
        frame as f64 / self.rate
    }

    pub fn seconds_at(&self, place: Tick) -> f64 {
        self.frame_at(place.0 as f64) / self.rate
    }

    /// Ticks wait a little before they are played, since hosts round a start, the end of a loop
    /// and an event on a bar line to a frame on either side of it.
    fn tick_from(&self, place: f64) -> Tick {
        let a_frame = self.ticks_a_frame(self.bpm);
        let slack =
            ROUNDING.min(a_frame * self.rate / 1000.0).max(a_frame * (OVERSHOOT + 1) as f64);
        Tick((place - slack).ceil().min(LAST_BEAT * BEAT as f64) as u64)
    }

    fn ticks_a_frame(&self, bpm: f64) -> f64 {
        bpm * BEAT as f64 / 60.0 / self.rate
    }

    fn place_at(&self, frame: i64) -> f64 {
        let frames = if self.is_playing { frame as f64 - self.frame } else { 0.0 };
        self.place + self.ticks_a_frame((self.bpm + self.bpm_at(frame)) / 2.0) * frames
    }

    fn frame_at(&self, place: f64) -> f64 {
        let (ticks, speed) = (place - self.place, self.ticks_a_frame(self.bpm));
        let last_speed = (speed * speed + 2.0 * self.ticks_a_frame(self.ramp) * ticks).max(0.0);
        self.frame + 2.0 * ticks / (speed + last_speed.sqrt())
    }
}
