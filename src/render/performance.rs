//! A piece played from some bar to its end, with no player and as fast as it can be computed.

use super::{RenderError, RenderOptions, USUAL_BARS};
use crate::engine::{EventSink, Scheduler, TransportSource};
#[cfg(feature = "app")]
use crate::files::set::SetPlayer;
use crate::music::{Length, Tick};
use crate::piece::{Key, Piece};
use crate::sequencer::Sequencer;

#[derive(Debug, Clone)]
pub struct Performance {
    scheduler: Scheduler,
    /// The sequencer's tick at which the first bar to be written starts, at second 0.
    origin: Tick,
    #[cfg(feature = "app")]
    set: Option<SetPlayer>,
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
        if !options.has_set() {
            piece.form.length.get_or_insert(Length::Bars(skipped + USUAL_BARS));
        }
        let mut scheduler = Scheduler::new(&piece, &TransportSource::Internal);
        scheduler.set_time_of_day(0.0, f64::from(options.start_minute) * 60.0);
        let mut performance = Self {
            #[cfg(feature = "app")]
            set: options.set.as_ref().map(|set| super::set::begin(set, &mut scheduler)),
            scheduler,
            origin: Tick(0),
        };
        if skipped > 0 {
            // The bars are played, since a jump would leave out the changes of the time of day.
            performance.run_while(|it| it.sequencer().bars_played() < skipped, goes_on)?;
            performance.origin = performance.sequencer().now();
            performance.scheduler.rejoin();
        }
        match performance.sequencer().ticks_left() {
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
        while has_more(self) && self.advance(&mut ()) {
            if !goes_on(0.0) {
                return Err(RenderError::Cancelled);
            }
        }
        Ok(())
    }

    /// Gives `sink` the events of the next short stretch. False if the piece had ended already.
    pub fn advance(&mut self, sink: &mut impl EventSink) -> bool {
        let has_more = self.scheduler.finished().is_none();
        if has_more {
            let last = self.sequencer().now() + (Scheduler::STRIDE - 1);
            self.run_to(self.scheduler.timeline().seconds_at(last), sink);
        }
        has_more
    }

    /// Gives `sink` the events up to a second. Past the end, time runs on in silence.
    pub fn run_to(&mut self, until: f64, sink: &mut impl EventSink) {
        self.scheduler.advance(self.seconds(), until, &mut TransportSource::Internal, sink);
        #[cfg(feature = "app")]
        if let Some(player) = &mut self.set {
            super::set::keep_ahead(player, &mut self.scheduler);
        }
    }

    #[cfg(feature = "app")]
    pub fn set_player(&self) -> Option<&SetPlayer> {
        self.set.as_ref()
    }

    /// Whether more than one piece or scene may come.
    pub fn has_sections(&self) -> bool {
        self.sequencer().piece().stage.song.is_some() || self.sequencer().set_progress().is_some()
    }

    pub fn sequencer(&self) -> &Sequencer {
        self.scheduler.sequencer()
    }

    pub fn origin(&self) -> Tick {
        self.origin
    }

    /// Ticks performed.
    pub fn now(&self) -> Tick {
        Tick(self.scheduler.finished().map_or(self.sequencer().now(), |(end, _)| end) - self.origin)
    }

    /// Seconds performed.
    pub fn seconds(&self) -> f64 {
        self.scheduler.finished().map_or(self.scheduler.computed(), |(_, seconds)| seconds)
    }

    /// Seconds from here to the end.
    pub fn seconds_left(&self, goes_on: &dyn Fn(f64) -> bool) -> Result<f64, RenderError> {
        let piece = self.sequencer().piece();
        let targets =
            piece.modulations.iter().map(|modulation| piece.keys_matching(&modulation.target));
        let moves_tempo = targets.flatten().flatten().any(|key| key == Key::BPM);
        if moves_tempo || self.has_sections() {
            let mut rehearsal = self.clone();
            rehearsal.run_while(|_| true, goes_on)?;
            return Ok(rehearsal.seconds() - self.seconds());
        }
        let end = self.sequencer().now() + self.sequencer().ticks_left().unwrap_or_default();
        Ok(self.scheduler.timeline().seconds_at(end) - self.seconds())
    }
}
