//! What must be known of a whole recording before its files can be started.

use crate::engine::{EventSink, StampedEvent, Timeline};
use crate::files::audio::{Handover, MOST_MARKS, Mark, Stems};
use crate::files::lineup::{Lineup, MOST_PARTS, Part, Section};
use crate::piece::MOST_TRACKS;
use crate::protocol::EventKind;
use crate::text::printable;

/// The sink that notes which parts play, and where pieces and scenes start.
pub struct Outline {
    sample_rate: f64,
    lineup: Lineup,
    parts: Vec<Part>,
    /// The index of the part that each track has last played.
    playing: [Option<usize>; MOST_TRACKS],
    handovers: Vec<Handover>,
    has_bed: bool,
    marks: Vec<Mark>,
}

impl Outline {
    pub fn new(title: &str, sample_rate: u32) -> Self {
        Self {
            sample_rate: sample_rate.into(),
            lineup: Lineup::new(title),
            parts: Vec::new(),
            playing: Default::default(),
            handovers: Vec::new(),
            has_bed: false,
            marks: Vec::new(),
        }
    }

    pub fn finish(mut self) -> (Stems, Vec<Mark>) {
        self.open();
        let names = Part::names(self.parts.iter());
        (Stems { names, handovers: self.handovers, has_bed: self.has_bed }, self.marks)
    }

    /// The tracks that there are at first each get a stem, even if they never play.
    fn open(&mut self) {
        if self.parts.is_empty() {
            (0..MOST_TRACKS as u8).for_each(|track| self.play(track, 0));
        }
    }

    fn play(&mut self, track: u8, frame: u64) {
        let Some(part) = self.lineup.part(track) else { return };
        let track = usize::from(track);
        let stem = match self.parts.iter().position(|known| *known == part) {
            Some(known) => known,
            None if self.parts.len() >= MOST_PARTS && self.playing[track].is_some() => return,
            None => {
                self.parts.push(part);
                self.parts.len() - 1
            }
        };
        if self.playing[track].replace(stem) != Some(stem) {
            self.handovers.push(Handover { frame, track, stem });
        }
    }

    fn mark(&mut self, frame: u64, text: String) {
        let has_room = self.marks.len() < MOST_MARKS;
        match self.marks.last_mut() {
            Some(last) if last.frame == frame => {
                last.text = printable(&format!("{}, {text}", last.text));
            }
            _ if has_room => self.marks.push(Mark { frame, text }),
            _ => {}
        }
    }
}

impl EventSink for Outline {
    fn handle(&mut self, stamped: &StampedEvent, _: &Timeline) {
        let frame = (stamped.seconds * self.sample_rate).round() as u64;
        match &stamped.event.kind {
            EventKind::NoteOn(note) => {
                self.open();
                self.play(note.track, frame);
            }
            EventKind::Bed(bed) => self.has_bed |= bed.sample.is_some(),
            EventKind::Marker(text) if Section::of(text) != Section::Phrase => {
                // A take that was started in the middle of a piece has no marker for that.
                if self.marks.is_empty() && frame > 0 {
                    self.mark(0, self.lineup.piece().to_owned());
                }
                self.mark(frame, printable(text));
            }
            _ => {}
        }
        self.lineup.handle(&stamped.event);
    }
}
