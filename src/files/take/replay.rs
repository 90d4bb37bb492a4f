//! Works out from a take what the window showed at each moment.

use std::iter::Peekable;
use std::sync::Arc;

use super::read::{Events, ViewLine};
use super::view::View;
use super::{Take, USUAL_BPM};
use crate::files::FileError;
use crate::life::Board;
use crate::music::{BEAT, Position, TempoMap, Tick};
use crate::piece::{MOST_TRACKS, Piece};
use crate::protocol::{Event, EventKind, Heard, Snapshot, Transport};
use crate::sequencer::Sequencer;

/// As in a snapshot: ticks for which an ended note stays, and generations of the population.
const AFTERGLOW: u64 = 4 * BEAT;
const POPULATIONS_KEPT: usize = 128;

/// A take that has no views gives only its notes, on an empty board that is large enough for them.
pub struct Replay {
    events: Peekable<Events>,
    /// A view is written a little after the events of its tick, so it has its own place in the file.
    lines: Events,
    next_line: Option<ViewLine>,
    view: View,
    tempo: TempoMap,
    /// The last beat, and its tick.
    beat: (Position, Tick),
    /// When each playhead last moved.
    steps: [Tick; MOST_TRACKS],
    snapshot: Snapshot,
}

impl Replay {
    pub fn open(take: &Take) -> Result<Self, FileError> {
        let piece = Piece { name: take.title.as_str().into(), ..Piece::blank() };
        let mut snapshot = Sequencer::new(&piece).snapshot();
        let size = take.reach.unwrap_or(snapshot.board.size());
        snapshot.board = Board::new(size, snapshot.board.rule().clone(), snapshot.board.edges());
        snapshot.tracks.clear();
        snapshot.population.clear();
        let mut lines = take.events()?;
        // The first holds from the start.
        let next_line = lines.next_view()?.map(|line| ViewLine { at: Tick(0), ..line });
        Ok(Self {
            events: take.events()?.peekable(),
            lines,
            next_line,
            view: View::default(),
            tempo: TempoMap::new(USUAL_BPM),
            beat: Default::default(),
            steps: Default::default(),
            snapshot,
        })
    }

    /// Call it for later and later times.
    pub fn snapshot_at(&mut self, seconds: f64) -> Result<Snapshot, FileError> {
        let is_due = |tempo: TempoMap, next: &Result<Event, FileError>| {
            next.as_ref().map_or(true, |event| tempo.seconds_at(event.tick) <= seconds)
        };
        while let Some(event) = self.events.next_if(|next| is_due(self.tempo, next)) {
            self.hear(event?);
        }
        let now = self.tempo.tick_at(seconds).max(self.snapshot.tick);
        while let Some(line) = self.next_line.take_if(|line| line.at <= now) {
            self.see(&line)?;
            self.next_line = self.lines.next_view()?;
        }
        let snapshot = &mut self.snapshot;
        snapshot.tick = now;
        snapshot.notes.retain(|heard| heard.end.is_none_or(|end| now - end < AFTERGLOW));
        if snapshot.playing {
            let (Position { bar, offset }, tick) = self.beat;
            let offset = (offset + (now - tick)).min(snapshot.meter.bar() - 1);
            snapshot.position = Position { bar, offset };
            for (track, began) in snapshot.tracks.iter_mut().zip(self.steps) {
                track.step_elapsed = now - began;
            }
        }
        Ok(snapshot.clone())
    }

    fn hear(&mut self, Event { tick, kind }: Event) {
        let snapshot = &mut self.snapshot;
        match kind {
            EventKind::NoteOn(note) => snapshot.notes.push(Heard { note, start: tick, end: None }),
            EventKind::NoteOff(id) => {
                let heard = snapshot.notes.iter_mut().rfind(|heard| heard.note.id == id);
                heard.into_iter().for_each(|heard| heard.end = Some(tick));
            }
            EventKind::Tempo(bpm) => {
                self.tempo.set_bpm(tick, bpm);
                Arc::make_mut(&mut snapshot.piece).music.bpm = bpm;
            }
            EventKind::Meter(meter) => snapshot.meter = meter,
            EventKind::Beat { bar, beat } => {
                let offset = u64::from(beat) * snapshot.meter.pulse();
                self.beat = (Position { bar, offset }, tick);
            }
            EventKind::Transport(transport) => {
                snapshot.playing = matches!(transport, Transport::Playing { .. });
            }
            _ => {}
        }
    }

    fn see(&mut self, line: &ViewLine) -> Result<(), FileError> {
        self.view.take_in(&line.fields).map_err(|problem| self.lines.fault(problem))?;
        let snapshot = &mut self.snapshot;
        let is_changed = |key: &str| line.fields.contains_key(key);
        if (is_changed("piece") || is_changed("name"))
            && let Some(mut piece) = self.view.piece()
        {
            let opening = Sequencer::new(&piece).snapshot();
            piece.music.bpm = self.tempo.bpm();
            (snapshot.piece, snapshot.tracks) = (Arc::new(piece), opening.tracks);
            snapshot.generation_ticks = opening.generation_ticks;
        }
        self.view.show(snapshot);
        if is_changed("generation") {
            snapshot.stepped = line.at;
            snapshot.population.push(snapshot.board.population());
            snapshot.population.drain(..snapshot.population.len().saturating_sub(POPULATIONS_KEPT));
        }
        for (number, began) in (1..).zip(&mut self.steps) {
            if is_changed(&format!("head{number}")) {
                *began = line.at;
            }
        }
        Ok(())
    }
}
