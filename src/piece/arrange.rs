//! Adds, removes and reorders the items of a piece's lists.

use std::sync::Arc;

use super::{Extent, Key, Modulation, Piece, PieceError, Placement, Region, Role, Section, Track};
use crate::text::same_name;

/// Characters of a name that are kept before the number of a copy.
const LONGEST_STEM: usize = 36;

/// A change to what a piece is made of. Items count from zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    AddTrack(Role),
    CopyTrack(usize),
    RemoveTrack(usize),
    /// From one place to another.
    MoveTrack(usize, usize),
    SetRegion(usize, Region),
    AddModulation(Key),
    RemoveModulation(usize),
    /// A pattern of the library.
    AddPlace(&'static str),
    RemovePlace(usize),
}

impl Arrangement {
    /// Whether it changes the first cells.
    pub(crate) fn replants(self) -> bool {
        matches!(self, Self::AddPlace(_) | Self::RemovePlace(_))
    }
}

impl Piece {
    /// This piece after a change, if that leaves it valid.
    pub(crate) fn arranged(&self, change: Arrangement) -> Result<Self, PieceError> {
        let mut piece = self.clone();
        let (mut order, tracks): (Vec<usize>, _) =
            ((0..self.tracks.len()).collect(), Section::Play);
        match change {
            Arrangement::AddTrack(role) => {
                role.tracks()?.into_iter().try_for_each(|track| piece.add_track(track))?
            }
            Arrangement::CopyTrack(index) => {
                let mut copy = self.tracks[self.item(tracks, index)?].clone();
                (copy.play.dice, copy.play.solo) = (None, false);
                piece.add_track(copy)?;
            }
            Arrangement::RemoveTrack(_) if order.len() == 1 => {
                return Err(PieceError::new("a piece needs one track"));
            }
            Arrangement::RemoveTrack(index) => {
                order.remove(self.item(tracks, index)?);
                piece.reorder_tracks(&order);
            }
            Arrangement::MoveTrack(from, to) => {
                order.remove(self.item(tracks, from)?);
                order.insert(self.item(tracks, to)?, from);
                piece.reorder_tracks(&order);
            }
            Arrangement::SetRegion(index, region) => {
                let (play, size) =
                    (&mut piece.tracks[self.item(tracks, index)?].play, self.world.size.face);
                let extent = |before: u32, length: u32, side: u32| {
                    (length < side).then(|| Extent::Cells(before + 1, before + length.max(1)))
                };
                let below = size.height.saturating_sub(region.top + region.height);
                play.columns = extent(region.left, region.width, size.width);
                play.rows = extent(below, region.height, size.height);
            }
            Arrangement::AddModulation(key) => {
                self.check_room(Section::Modulate)?;
                piece
                    .modulations
                    .push(Modulation { target: key.to_string(), ..Default::default() });
            }
            Arrangement::RemoveModulation(index) => {
                piece.modulations.remove(self.item(Section::Modulate, index)?);
            }
            Arrangement::AddPlace(name) => {
                self.check_room(Section::Place)?;
                piece.places.push(Placement::default());
                piece.put(Key::PLACE_PATTERN.of_item(self.places.len()), &name.into())?;
            }
            Arrangement::RemovePlace(index) => {
                piece.places.remove(self.item(Section::Place, index)?);
            }
        }
        if change.replants() {
            piece.forget_saved_place();
        }
        piece.validate().map(|()| piece)
    }

    /// For each of `before`'s tracks, its index in this piece if it is still here.
    pub(crate) fn moves_since(&self, before: &Self) -> Vec<Option<usize>> {
        let renamed =
            self.tracks.iter().zip(&before.tracks).filter(|(now, then)| now.name() != then.name());
        // One track with another name or voice has not moved, even if it now has a namesake.
        if self.tracks.len() == before.tracks.len() && renamed.count() <= 1 {
            return (0..self.tracks.len()).map(Some).collect();
        }
        let moved = |index| Some(before.twin_in(self, Key::TRACK_NAME.of_item(index))?.item());
        (0..before.tracks.len()).map(moved).collect()
    }

    fn item(&self, section: Section, index: usize) -> Result<usize, PieceError> {
        let (list, number) = (section.list().unwrap_or_default(), index.saturating_add(1));
        let absent = || PieceError::new(format!("the piece has no {list} {number}"));
        (index < self.count(section)).then_some(index).ok_or_else(absent)
    }

    fn check_room(&self, section: Section) -> Result<(), PieceError> {
        let (list, most) = (section.list().unwrap_or_default(), section.most_items());
        let full =
            || PieceError::new(format!("the piece has the limit of {most} under [[{list}]]"));
        (self.count(section) < most).then_some(()).ok_or_else(full)
    }

    /// Changes each scene that has the same tracks as the piece. The others have their own.
    fn each_scene_alike(&mut self, mut change: impl FnMut(&mut Self)) {
        let names: Vec<&str> = self.tracks.iter().map(Track::name).collect();
        for scene in Arc::make_mut(&mut self.scenes).values_mut() {
            if scene.piece.tracks.iter().map(Track::name).eq(names.iter().copied()) {
                change(Arc::make_mut(&mut scene.piece));
            }
        }
    }

    /// Adds it last, under a name that no other track has.
    fn add_track(&mut self, mut track: Track) -> Result<(), PieceError> {
        self.check_room(Section::Play)?;
        let stem = track.name().trim_end_matches(|last: char| last.is_ascii_digit()).trim_end();
        let stem: String = stem.chars().take(LONGEST_STEM).collect();
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        let is_free = |name: &String| self.tracks.iter().all(|it| !same_name(it.name(), name));
        let free = [track.name().to_owned()].into_iter().chain(numbered).find(is_free);
        track.route.name = free.unwrap_or_default();
        self.each_scene_alike(|scene| {
            scene.tracks.push(track.clone());
            // A scene may have a smaller board.
            if scene.validate().is_err() {
                scene
                    .tracks
                    .iter_mut()
                    .rev()
                    .take(1)
                    .for_each(|it| (it.play.columns, it.play.rows) = (None, None));
            }
        });
        self.tracks.push(track);
        Ok(())
    }

    /// Keeps the tracks that `order` lists, and has all that refers to one follow it.
    fn reorder_tracks(&mut self, order: &[usize]) {
        self.each_scene_alike(|scene| scene.reorder_tracks(order));
        let moved = |key: Key| match key.track() {
            Some(track) => {
                Some(key.of_item(order.iter().position(|it| *it == usize::from(track))?))
            }
            None => Some(key),
        };
        let before = self.clone();
        self.modulations.retain_mut(|modulation| {
            let keys = before.keys_matching(&modulation.target).unwrap_or_default();
            if let Some(key) = modulation.target.parse().ok().and_then(moved) {
                modulation.target = key.to_string();
            }
            keys.into_iter().any(|key| moved(key).is_some())
        });
        self.tracks = order.iter().map(|index| before.tracks[*index].clone()).collect();
        // The seed picks by a track's number, so one that has moved keeps what it has.
        Arc::make_mut(&mut self.offers).retain(|key, _| moved(*key) == Some(*key));
        let displaced = before.displaced.into_iter();
        self.displaced = displaced.filter_map(|(key, value)| Some((moved(key)?, value))).collect();
    }
}
