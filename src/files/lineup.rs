//! Follows which track of which piece each of the sixteen track numbers stands for.

use std::sync::Arc;

use crate::piece::{MOST_TRACKS, Voice};
use crate::protocol::{Event, EventKind};
use crate::text::printable;

/// The most parts that one recording tells apart, since each keeps a file open.
pub const MOST_PARTS: usize = 200;

/// One track of one piece.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    piece: Arc<str>,
    /// The track's name, or else its voice's.
    name: Arc<str>,
    /// How many earlier tracks of the piece have that name.
    namesakes: usize,
}

impl Part {
    /// What each is called: by its piece as well, if they are not all of one.
    pub fn names<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Vec<String> {
        let first = parts.clone().next().map(|part| &part.piece);
        let are_mixed = parts.clone().any(|part| Some(&part.piece) != first);
        let name = |Self { piece, name, .. }: &Self| match are_mixed {
            true => format!("{piece}: {name}"),
            false => name.to_string(),
        };
        parts.map(name).collect()
    }
}

/// What a marker's text stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Piece,
    Scene,
    Phrase,
}

impl Section {
    pub fn of(marker: &str) -> Self {
        let is_number = |text: &str| text.parse::<u64>().is_ok();
        match marker.split_once(' ') {
            Some(("scene", number)) if is_number(number) => Self::Scene,
            Some(("phrase", label)) if label.len() == 1 || is_number(label) => Self::Phrase,
            _ => Self::Piece,
        }
    }
}

#[derive(Debug, Clone, Default)]
struct Slot {
    piece: Arc<str>,
    /// `None` until the track has had a route.
    name: Option<Arc<str>>,
    voice: Option<Voice>,
    /// Whether it has had a route or another voice since the last beat or note.
    is_fresh: bool,
}

impl Slot {
    fn name(&self) -> Option<&str> {
        let unnamed = self.voice.map_or("track", Voice::name);
        self.name.as_deref().map(|name| if name.is_empty() { unnamed } else { name })
    }
}

/// A track passes to a new piece with its route or another voice, which come just before the piece's
/// marker or, in a blend, some bars after it.
#[derive(Debug, Clone)]
pub struct Lineup {
    piece: Arc<str>,
    slots: [Slot; MOST_TRACKS],
}

impl Lineup {
    /// `title` names the piece until a marker does.
    pub fn new(title: &str) -> Self {
        let piece: Arc<str> = printable(title).into();
        let slots = std::array::from_fn(|_| Slot { piece: piece.clone(), ..Slot::default() });
        Self { piece, slots }
    }

    /// The name of the latest piece.
    pub fn piece(&self) -> &str {
        &self.piece
    }

    pub fn handle(&mut self, event: &Event) {
        match &event.kind {
            EventKind::Marker(text) if Section::of(text) == Section::Piece => {
                self.piece = printable(text).into();
                let fresh = self.slots.iter_mut().filter(|slot| slot.is_fresh);
                fresh.for_each(|slot| slot.piece = self.piece.clone());
            }
            EventKind::TrackSound { track, sound } => {
                self.announce(*track, |slot| slot.voice.replace(sound.voice) != Some(sound.voice));
            }
            EventKind::Route { track, route } => self.announce(*track, |slot| {
                slot.name = Some(printable(&route.name).into());
                true
            }),
            EventKind::Beat { .. } | EventKind::NoteOn(_) => {
                self.slots.iter_mut().for_each(|slot| slot.is_fresh = false);
            }
            _ => {}
        }
    }

    /// `change` tells whether it has made the track another.
    fn announce(&mut self, track: u8, change: impl FnOnce(&mut Slot) -> bool) {
        if let Some(slot) = self.slots.get_mut(usize::from(track))
            && change(slot)
        {
            (slot.piece, slot.is_fresh) = (self.piece.clone(), true);
        }
    }

    /// What a track is now, once it has had a route.
    pub fn part(&self, track: u8) -> Option<Part> {
        let slot = self.slots.get(usize::from(track))?;
        let (piece, name) = (slot.piece.clone(), slot.name()?);
        let is_namesake = |other: &&Slot| other.piece == piece && other.name() == Some(name);
        let namesakes = self.slots[..track.into()].iter().filter(is_namesake).count();
        Some(Part { piece, name: name.into(), namesakes })
    }
}
