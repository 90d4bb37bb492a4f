//! "Keep that": remembers the last bars as they were heard, to loop or to save them.

use std::collections::VecDeque;
use std::sync::Arc;

use super::announcer::Announcer;
use super::moment::Moment;
use super::plan::Cue;
use super::state::PlayState;
use crate::music::{BEAT, Meter, Place, Tick};
use crate::piece::{Piece, Voice};
use crate::protocol::{Event, EventKind, Note, NoteId};

const REMEMBERED_BARS: usize = 64;
/// Cues that one bar remembers, should a keyboard flood a stopped piece.
const MOST_CUES: usize = 1 << 16;

#[derive(Debug, Clone)]
struct Bar {
    start: Arc<Moment>,
    bpm: f64,
    meter: Meter,
    /// Notes that sounded into it from earlier bars.
    held: Vec<Note>,
    /// By offset, in order.
    cues: Vec<(u64, Cue)>,
    /// With the movements of wheels and knobs, which are saved and not looped.
    markers: Vec<(u64, EventKind)>,
}

impl Bar {
    /// Its cues when it is played with nothing before it.
    fn cues_from_silence(&self) -> impl Iterator<Item = (u64, Cue)> {
        // Striking the mere tail of a note again would add a hit that nobody heard.
        let first_beat = || self.cues.iter().take_while(|(offset, _)| *offset < BEAT);
        let lasts = move |note: &&Note| {
            note.voice != Voice::Drums && first_beat().all(|(_, cue)| *cue != Cue::End(note.id))
        };
        self.held
            .iter()
            .filter(lasts)
            .map(|note| (0, Cue::Start(*note)))
            .chain(self.cues.iter().copied())
    }
}

#[derive(Debug, Clone)]
struct Loop {
    bars: Vec<Arc<Bar>>,
    /// The bar being played.
    index: usize,
    /// What is left of its cues, the next one last.
    ahead: Vec<(u64, Cue)>,
    /// The state that goes on when the loop is let go.
    suspended: PlayState,
}

#[derive(Debug, Clone, Default)]
pub struct Looper {
    /// Whole bars, oldest first.
    bars: VecDeque<Arc<Bar>>,
    open: Option<Bar>,
    /// Bars to loop from the next bar line.
    asked: Option<usize>,
    playing: Option<Box<Loop>>,
}

impl Looper {
    pub fn open_bar(
        &mut self,
        start: Arc<Moment>,
        bpm: f64,
        meter: Meter,
        held: impl Iterator<Item = Note>,
    ) {
        self.open = Some(Bar {
            start,
            bpm,
            meter,
            held: held.collect(),
            cues: Vec::new(),
            markers: Vec::new(),
        });
    }

    fn close_bar(&mut self) {
        self.bars.extend(self.open.take().map(Arc::new));
        let last = self.bars.back().map(|bar| bar.start.state.board());
        let most = last.map_or(0, |board| board.copies_kept(REMEMBERED_BARS));
        self.bars.drain(..self.bars.len().saturating_sub(most));
    }

    /// Forgets a bar that will not be played to its end.
    pub fn abandon_bar(&mut self) {
        self.open = None;
    }

    pub fn record(&mut self, time: Place, kind: &EventKind) {
        let Some(bar) = self.open.as_mut().filter(|bar| bar.cues.len() < MOST_CUES) else { return };
        // What happens on the next bar line, before that is opened, is this bar's last tick.
        let offset = (time - bar.start.state.time()).min(bar.meter.bar() - 1);
        match *kind {
            EventKind::NoteOn(note) => bar.cues.push((offset, Cue::Start(note))),
            EventKind::NoteOff(id) => bar.cues.push((offset, Cue::End(id))),
            EventKind::Marker(_) => bar.markers.push((offset, kind.clone())),
            EventKind::Control { .. } if bar.markers.len() < MOST_CUES => {
                bar.markers.push((offset, kind.clone()));
            }
            _ => {}
        }
    }

    fn last_bars(&self, count: usize) -> Vec<Arc<Bar>> {
        self.bars.iter().skip(self.bars.len().saturating_sub(count)).cloned().collect()
    }

    pub fn ask_for_loop(&mut self, bars: u32) {
        self.asked = (!self.is_looping()).then_some(bars as usize);
    }

    pub fn is_looping(&self) -> bool {
        self.playing.is_some()
    }

    /// Whether both play one loop, as a copy does of a loop that began before it was made.
    pub fn has_same_loop(&self, other: &Self) -> bool {
        let both = self.playing.as_ref().zip(other.playing.as_ref());
        both.is_some_and(|(it, other)| {
            it.index == other.index && Arc::ptr_eq(&it.bars[0], &other.bars[0])
        })
    }

    /// Plays what `other` loops, and keeps the bars that were heard here.
    pub fn take_loop_from(&mut self, other: Self) {
        (self.asked, self.playing) = (other.asked, other.playing);
    }

    pub fn loop_length(&self) -> Option<u32> {
        self.playing.as_ref().map(|playing| playing.bars.len() as u32)
    }

    pub fn suspended_mut(&mut self) -> Option<&mut PlayState> {
        self.playing.as_mut().map(|playing| &mut playing.suspended)
    }

    /// Ticks from `offset` to the loop's next cue.
    pub fn idle_ticks(&self, offset: u64) -> Option<u64> {
        Some(self.playing.as_ref()?.ahead.last()?.0.saturating_sub(offset))
    }

    /// The loop's cues for this offset, if a loop is playing.
    pub fn cues(&mut self, offset: u64) -> Option<Vec<Cue>> {
        let ahead = &mut self.playing.as_mut()?.ahead;
        Some(
            std::iter::from_fn(|| ahead.pop_if(|(at, _)| *at <= offset))
                .map(|(_, cue)| cue)
                .collect(),
        )
    }
}

/// The last bars as they were heard.
#[derive(Debug, Clone)]
pub struct Excerpt {
    /// From tick 0, with every note ended by `length`.
    pub events: Vec<Event>,
    pub length: Tick,
    /// A piece that opens where the excerpt begins.
    pub piece: Piece,
}

/// The next bar of a kept loop. Its state runs unheard, so that the board shows where the notes
/// came from.
pub struct Turn {
    pub state: PlayState,
    /// Whether it is the loop's first bar, before which every note ends.
    pub starts_over: bool,
}

impl Looper {
    /// On a bar line: closes the bar just heard, and starts or turns the loop if there is one.
    pub fn turn(&mut self, present: &PlayState) -> Option<Turn> {
        self.close_bar();
        let asked = self.asked.take().map(|count| self.last_bars(count));
        if let Some(bars) = asked.filter(|bars| !bars.is_empty()) {
            let (index, suspended) = (bars.len() - 1, present.clone());
            self.playing = Some(Box::new(Loop { bars, index, ahead: Vec::new(), suspended }));
        }
        let playing = self.playing.as_mut()?;
        playing.index = (playing.index + 1) % playing.bars.len();
        let (bar, starts_over) = (&playing.bars[playing.index], playing.index == 0);
        playing.ahead =
            if starts_over { bar.cues_from_silence().collect() } else { bar.cues.clone() };
        playing.ahead.reverse();
        Some(Turn { state: bar.start.state.clone(), starts_over })
    }

    /// Lets the loop go, and gives the state that was waiting behind it.
    pub fn leave(&mut self) -> Option<PlayState> {
        self.asked = None;
        self.playing.take().map(|playing| playing.suspended)
    }

    /// The last `count` whole bars; `None` before the first has ended.
    pub fn excerpt(&self, count: usize) -> Option<Excerpt> {
        let bars = self.last_bars(count);
        let first = bars.first()?;
        let (mut events, mut start) = (Vec::new(), Tick(0));
        let (mut announcer, mut sounding) = (Announcer::default(), Vec::<NoteId>::new());
        for (index, bar) in bars.iter().enumerate() {
            let mut piece = Piece::clone(&bar.start.piece);
            piece.music.bpm = bar.bpm;
            let emit = |kind| events.push(Event::new(start, kind));
            announcer.announce((&piece, &bar.start.state, Default::default()), None, emit);
            events.extend(bar.markers.iter().map(|(at, it)| Event::new(start + *at, it.clone())));
            let cues: Vec<_> =
                if index == 0 { bar.cues_from_silence().collect() } else { bar.cues.clone() };
            for (offset, cue) in cues {
                let kind = match cue {
                    Cue::Start(note) => {
                        sounding.push(note.id);
                        EventKind::NoteOn(note.detuned(piece.detuning()))
                    }
                    Cue::End(id) if sounding.contains(&id) => {
                        sounding.retain(|other| *other != id);
                        EventKind::NoteOff(id)
                    }
                    _ => continue,
                };
                events.push(Event::new(start + offset, kind));
            }
            start += bar.meter.bar();
        }
        events.sort_by_key(|event| event.tick);
        events.extend(sounding.into_iter().map(|id| Event::new(start, EventKind::NoteOff(id))));
        Some(Excerpt { events, length: start, piece: first.start.saved() })
    }
}
