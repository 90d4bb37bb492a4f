//! A piece played from some bar to its end, with no player and no clock.

use super::{RenderError, RenderOptions, USUAL_BARS};
use crate::music::{BEAT, Length, TempoMap, Tick};
use crate::piece::Piece;
use crate::protocol::{Command, Event, EventKind};
use crate::sequencer::Sequencer;

/// Ticks computed at a time.
const STRIDE: u64 = BEAT / 4;
const MINUTES_A_DAY: u64 = 24 * 60;

#[derive(Debug, Clone)]
pub struct Performance {
    sequencer: Sequencer,
    events: Vec<Event>,
    /// The sequencer's tick at which the first bar to be written starts.
    origin: Tick,
    /// From tick 0 of the sequencer, and from `origin`.
    day: TempoMap,
    tempo: TempoMap,
    start_minute: u64,
    /// The minute, counted from the start, that the piece is told of next.
    next_minute: u64,
    end: Option<Tick>,
}

impl Performance {
    pub fn new(
        piece: &Piece,
        options: &RenderOptions,
        goes_on: &dyn Fn(f64) -> bool,
    ) -> Result<Self, RenderError> {
        let no_such_bar = || RenderError::NoSuchBar(options.from_bar);
        let skipped = options.from_bar.checked_sub(1).filter(|bars| *bars < Length::MOST_BARS);
        let skipped = skipped.ok_or_else(no_such_bar)?;
        let mut piece = piece.clone();
        piece.form.length.get_or_insert(Length::Bars(skipped + USUAL_BARS));
        let sequencer = Sequencer::new(&piece);
        let tempo = TempoMap::new(sequencer.bpm());
        let mut performance = Self {
            sequencer,
            events: Vec::new(),
            origin: Tick(0),
            day: tempo,
            tempo,
            start_minute: options.start_minute.into(),
            next_minute: 0,
            end: None,
        };
        if skipped > 0 {
            // Played and not sought, since the time of day comes as commands.
            performance.run_while(|it| it.sequencer.bars_played() < skipped, goes_on)?;
            performance.origin = performance.sequencer.now();
            performance.sequencer.rejoin();
            performance.tempo = TempoMap::new(performance.sequencer.bpm());
        }
        match performance.sequencer.ticks_left() {
            Some(0) => Err(no_such_bar()),
            _ => Ok(performance),
        }
    }

    /// Performs unheard while `has_more` holds, or to the end.
    pub fn run_while(
        &mut self,
        has_more: impl Fn(&Self) -> bool,
        goes_on: &dyn Fn(f64) -> bool,
    ) -> Result<(), RenderError> {
        while has_more(self) && self.next_events().is_some() {
            if !goes_on(0.0) {
                return Err(RenderError::Cancelled);
            }
        }
        Ok(())
    }

    pub fn sequencer(&self) -> &Sequencer {
        &self.sequencer
    }

    /// Ticks performed.
    pub fn now(&self) -> Tick {
        self.end.unwrap_or(Tick(self.sequencer.now() - self.origin))
    }

    /// Seconds performed.
    pub fn seconds(&self) -> f64 {
        self.tempo.seconds_at(self.now())
    }

    /// Seconds from here to the end.
    pub fn seconds_left(&self, goes_on: &dyn Fn(f64) -> bool) -> Result<f64, RenderError> {
        let piece = self.sequencer.piece();
        let targets =
            piece.modulations.iter().map(|modulation| piece.keys_matching(&modulation.target));
        let moves_tempo = targets.flatten().flatten().any(|key| key.param().key == "bpm");
        if moves_tempo || piece.stage.song.is_some() {
            let mut rehearsal = self.clone();
            rehearsal.run_while(|_| true, goes_on)?;
            return Ok(rehearsal.seconds() - self.seconds());
        }
        let end = self.now() + self.sequencer.ticks_left().unwrap_or_default();
        Ok(self.tempo.seconds_at(end) - self.seconds())
    }

    /// The events of the next short stretch; `None` after the end.
    pub fn next_events(&mut self) -> Option<&[Event]> {
        if self.end.is_some() {
            return None;
        }
        let now = self.sequencer.now();
        if self.sequencer.piece().world.clock
            && self.day.seconds_at(now) >= 60.0 * self.next_minute as f64
        {
            let minutes = (self.start_minute + self.next_minute) % MINUTES_A_DAY;
            self.next_minute += 1;
            // It is a time of day, so it cannot be refused.
            let _ = self
                .sequencer
                .apply(Command::Time { hour: (minutes / 60) as u8, minute: (minutes % 60) as u8 });
        }
        self.events.clear();
        self.sequencer.advance_to(now + STRIDE, &mut self.events);
        for event in &mut self.events {
            let tick = event.tick;
            event.tick = Tick(tick - self.origin);
            match event.kind {
                EventKind::Tempo(bpm) => {
                    self.day.set_bpm(tick, bpm);
                    self.tempo.set_bpm(event.tick, bpm);
                }
                EventKind::End => self.end = Some(event.tick),
                _ => {}
            }
        }
        Some(&self.events)
    }
}
