//! Brings the changes made to a preset's file into the piece that is playing.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{DocumentId, Effect, Key, Piece, Section, Value};

/// Two versions of a file. It is applied to the piece as that stands when its bar comes, so
/// whatever the file did not change stays as knobs, scenes and options have left it.
#[derive(Debug, Clone, PartialEq)]
pub struct Revision {
    /// Both with the options laid over them.
    before: Piece,
    after: Piece,
    /// The scenes that the file has added, removed or changed by themselves.
    edited_scenes: BTreeSet<u8>,
    /// The options, by their keys in `after`.
    options: Vec<(Key, Value)>,
    /// The keys that the file has changed in vain, since an option sets them.
    overruled: Vec<Key>,
}

/// A piece after a [`Revision`].
#[derive(Debug, Clone)]
pub struct Revised {
    pub piece: Piece,
    /// The live changes and options that do not suit the file any more, and so were given up.
    pub dropped: Vec<Key>,
}

impl Revision {
    /// `options` are those of the command line, by their keys in `before`.
    pub fn new(before: &Piece, after: &Piece, options: &[(Key, Value)]) -> Self {
        let (mut moved, mut overruled) = (Vec::new(), Vec::new());
        for (old, value) in options {
            let Some(key) = before.twin_in(after, *old) else { continue };
            let new = after.written(key);
            overruled.extend((new != before.written(*old) && new != *value).then_some(key));
            moved.push((key, value.clone()));
        }
        let numbers = before.scenes.keys().chain(after.scenes.keys()).copied();
        let is_edited = |number: &u8| before.scene_changes(*number) != after.scene_changes(*number);
        Self {
            edited_scenes: numbers.filter(is_edited).collect(),
            before: before.with_options(options),
            after: after.with_options(&moved),
            options: moved,
            overruled,
        }
    }

    pub fn document(&self) -> Option<DocumentId> {
        self.after.document
    }

    /// The options that still hold, by their keys in the new version.
    pub fn options(&self) -> Vec<(Key, Value)> {
        let holds = |(key, value): &&(Key, Value)| self.after.written(*key) == *value;
        self.options.iter().filter(holds).cloned().collect()
    }

    /// The keys that the file has changed in vain, since an option sets them.
    pub fn overruled(&self) -> Vec<Key> {
        self.options()
            .into_iter()
            .map(|(key, _)| key)
            .filter(|key| self.overruled.contains(key))
            .collect()
    }

    pub fn apply(&self, playing: &Piece) -> Revised {
        let own = playing.without_stage();
        // A recalled scene may have brought lists of its own, which stay unless they stand in the way.
        let mut base =
            self.laid_over(&own, |section| !self.before.has_list_of(&self.after, section));
        if base.validate().is_err() {
            base = self.laid_over(&own, |_| true);
        }
        let live = |key: Key| {
            let new = base.twin_in(&self.after, key)?;
            let old = self.after.twin_in(&self.before, new)?;
            let value = own.written(self.before.twin_in(&own, old)?);
            (self.before.written(old) == self.after.written(new) && value != base.written(key))
                .then_some((key, value))
        };
        let (mut piece, mut dropped) =
            base.with_those_that_suit(settings(&base).filter_map(live).collect());
        dropped
            .extend(self.options.iter().filter(|it| !self.options().contains(it)).map(|it| it.0));
        dropped.sort();
        dropped.dedup();
        piece.keep_dice_of(&own);
        for key in playing.displaced.keys() {
            let is_edited = self.before.written(*key) != self.after.written(*key);
            if !is_edited || key.param().effect == Effect::BelongsToRun {
                // It is a value of the same parameter.
                let _ = piece.put_for_stage(*key, &playing.get(*key));
            }
        }
        Revised { piece, dropped }
    }

    /// `own` with every value of the new version, and with its lists where `takes_list` says so.
    fn laid_over(&self, own: &Piece, takes_list: impl Fn(Section) -> bool) -> Piece {
        let (mut piece, after) = (own.clone(), &self.after);
        piece.text = after.text.clone();
        if takes_list(Section::Route) {
            piece.renew(Section::Route, 1);
            piece.tracks = after.tracks.clone();
        }
        if takes_list(Section::Place) {
            piece.places = after.places.clone();
        }
        if takes_list(Section::Modulate) {
            piece.modulations = after.modulations.clone();
        }
        let values = settings(&piece)
            .filter_map(|key| Some((key, after.written(piece.twin_in(after, key)?))));
        let mut piece = piece.with(&values.collect::<Vec<_>>());

        // A scene stored live stays, unless the file has changed that very scene.
        let is_stored = |number: &u8| own.scenes.get(number) != self.before.scenes.get(number);
        let stored =
            own.scenes.iter().filter(|(it, _)| is_stored(it) && !self.edited_scenes.contains(it));
        piece.scenes = after.scenes.clone();
        Arc::make_mut(&mut piece.scenes).extend(stored.map(|(number, it)| (*number, it.clone())));
        piece
    }
}

/// The keys of a piece without those of its saved place, which only opening it reads.
fn settings(piece: &Piece) -> impl Iterator<Item = Key> + use<> {
    piece.keys().into_iter().filter(|key| !key.section().is_memory())
}

impl Piece {
    fn with(&self, values: &[(Key, Value)]) -> Self {
        let mut piece = self.clone();
        // Each is a value of the same parameter in another piece.
        values.iter().for_each(|(key, value)| drop(piece.put(*key, value)));
        piece
    }

    /// Lets each track that has been renamed since `before` keep its music, in the scenes too.
    fn keep_dice_of(&mut self, before: &Self) {
        for index in 0..self.tracks.len() {
            let twin = self.twin_in(before, Key::TRACK_DICE.of_item(index));
            let Some(old) = twin.map(|key| &before.tracks[key.item()]) else { continue };
            let track = &mut self.tracks[index];
            if track.play.dice.is_none() && track.route.name != old.route.name {
                track.play.dice = Some(old.dice().to_owned());
            }
        }
        for (number, scene) in Arc::make_mut(&mut self.scenes) {
            if let Some(old) =
                before.scenes.get(number).filter(|old| !Arc::ptr_eq(&old.piece, &scene.piece))
            {
                Arc::make_mut(&mut scene.piece).keep_dice_of(&old.piece);
            }
        }
    }

    fn with_options(&self, options: &[(Key, Value)]) -> Self {
        let (mut piece, _) = self.with_those_that_suit(options.to_vec());
        piece.pass_changes_to_scenes(self);
        piece
    }

    /// This piece with as many of `values` as leave it valid, and the keys of the others.
    fn with_those_that_suit(&self, mut values: Vec<(Key, Value)>) -> (Self, Vec<Key>) {
        let mut dropped = Vec::new();
        loop {
            let piece = self.with(&values);
            let error = piece.validate().err().filter(|_| !values.is_empty());
            let Some(error) = error else { return (piece, dropped) };
            let named = values.iter().position(|(key, _)| error.key == Some(key.to_string()));
            let is_cause = |index: &usize| {
                let others = [&values[..*index], &values[index + 1..]].concat();
                self.with(&others).validate().err().as_ref() != Some(&error)
            };
            let cause = named.or_else(|| (0..values.len()).find(is_cause));
            dropped.push(values.remove(cause.unwrap_or(0)).0);
        }
    }

    /// Whether `other` has the same items in a section's list, in the same order.
    fn has_list_of(&self, other: &Self, section: Section) -> bool {
        let first_key = |item| section.keys(item).next();
        let mut keys = (0..self.count(section)).filter_map(first_key);
        self.count(section) == other.count(section)
            && keys.all(|key| self.twin_in(other, key) == Some(key))
    }

    /// The key of `other` that means what `key` does here. Tracks are known by name, modulations by
    /// target and placed patterns by their cells; or by number while the list keeps its length.
    pub(crate) fn twin_in(&self, other: &Self, key: Key) -> Option<Key> {
        let (section, item) = (key.section(), key.item());
        let is_alike = |here: usize, there: usize| match section {
            _ if key.track().is_some() => self.tracks[here].name() == other.tracks[there].name(),
            Section::Modulate => self.modulations[here].target == other.modulations[there].target,
            Section::Place => self.places[here].pattern == other.places[there].pattern,
            _ => true,
        };
        let (count, others) = (self.count(section), other.count(section));
        if item >= count {
            return None;
        }
        // The second of two namesakes is the twin of the second.
        let rank = (0..item)
            .filter(|earlier| (0..others).any(|it| is_alike(*earlier, it) && is_alike(item, it)));
        let namesake = (0..others).filter(|there| is_alike(item, *there)).nth(rank.count());
        let claims = |here: usize| here != item && is_alike(here, item) && !is_alike(here, here);
        let by_number = || (count == others && !(0..count).any(claims)).then_some(item);
        namesake.or_else(by_number).map(|item| key.of_item(item))
    }

    /// What a scene changes in this piece, if there is such a scene.
    fn scene_changes(&self, number: u8) -> Option<(bool, Vec<(Key, Value)>)> {
        let scene = self.scenes.get(&number)?;
        let values = settings(&scene.piece).map(|key| (key, scene.piece.written(key)));
        let is_change = |(key, value): &(Key, Value)| {
            key.section() != Section::Stage
                && (scene.has_cells || !key.gives_cells())
                && self.written(*key) != *value
        };
        Some((scene.has_cells, values.filter(is_change).collect()))
    }
}
