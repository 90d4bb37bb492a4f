//! A blend: the old piece plays on beside the new one, in its bars and chords, until its tracks
//! have left.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;
use std::sync::Arc;

use super::SetState;
use super::parts::{Entrance, Exit, lay_out};
use crate::music::Place;
use crate::piece::{Key, MasterSound, Piece, Section, Settings, TrackSound};
use crate::protocol::{EventKind, Note};
use crate::sequencer::announcer::Mixed;
use crate::sequencer::plan::{Cue, is_clash};
use crate::sequencer::playback::Playback;
use crate::sequencer::state::HeldChord;
use crate::sequencer::{Sequencer, is_audible};

/// The decibels at which a fade starts or ends. Tracks come and go by their notes too, so deeper
/// fades would leave a hole in the middle of a blend.
const QUIETEST: f32 = -9.0;
/// The same for two tracks that hand over a strip, and so are never heard together.
const QUIETEST_IF_REPLACED: f32 = -3.0;
/// The share of a fade that is made by velocity, which reaches outside synths too. The track's
/// level makes the rest, and reaches notes that are held.
const BY_VELOCITY: f32 = 0.3;

#[derive(Debug, Clone)]
pub struct Overlap {
    old: Playback,
    elapsed: u64,
    ticks: u64,
    bar: u64,
    /// For each old track, and each new one.
    exits: Vec<Exit>,
    entrances: Vec<Entrance>,
}

/// How far through some ticks `now` is, from 0 to 1.
fn progress(now: u64, ticks: &Range<u64>) -> f64 {
    if now >= ticks.end {
        return 1.0;
    }
    now.saturating_sub(ticks.start) as f64 / (ticks.end - ticks.start).max(1) as f64
}

/// The decibels of a fade in that keeps the power steady against its mirror image.
fn faded_in(progress: f64, quietest: f32) -> f32 {
    ((20.0 * libm::log10(libm::sin(FRAC_PI_2 * progress))) as f32).max(quietest)
}

fn softened(note: Note, decibels: f32) -> Note {
    let gain = libm::powf(10.0, BY_VELOCITY * decibels / 20.0);
    Note { velocity: (f32::from(note.velocity) * gain).round().max(1.0) as u8, ..note }
}

impl Overlap {
    pub fn new(mut old: Playback, new: &Playback, ticks: u64, carried: &[usize]) -> Self {
        let mut piece = Piece::clone(&old.piece);
        (piece.music.meter, piece.form.length) = (new.piece.music.meter, None);
        // The master level is the new piece's from now on.
        old.trim += piece.master.level - new.piece.master.level;
        (old.held, old.guide) = (None, None);
        old = old.without_history();
        // Not adopted, which would end the notes that are foreign to its own chord.
        old.piece = Arc::new(piece);
        old.modulate();
        let bar = new.piece.music.meter.bar();
        let (exits, entrances) =
            lay_out((&old.piece.tracks, &new.piece.tracks), carried, (ticks / bar, bar));
        Self { old, elapsed: 0, ticks, bar, exits, entrances }
    }

    fn is_staying(&self, track: u8) -> bool {
        self.exits.get(usize::from(track)).is_some_and(|exit| self.elapsed < exit.fade.end)
    }

    fn old_decibels(&self, track: usize) -> f32 {
        let Exit { fade, is_replaced } = &self.exits[track];
        let quietest = if *is_replaced { QUIETEST_IF_REPLACED } else { QUIETEST };
        if fade.is_empty() { 0.0 } else { faded_in(1.0 - progress(self.elapsed, fade), quietest) }
    }

    fn new_decibels(&self, track: usize) -> f32 {
        let replaces = self.exits.get(track).is_some_and(|exit| exit.is_replaced);
        let quietest = if replaces { QUIETEST_IF_REPLACED } else { QUIETEST };
        let entrance = self.entrances.get(track);
        entrance.map_or(0.0, |it| faded_in(progress(self.elapsed, &it.fade), quietest))
    }

    fn old_sound(&self, track: usize) -> Option<TrackSound> {
        let sound = self.old.played.tracks.get(track)?.sound;
        Some(sound.louder((1.0 - BY_VELOCITY) * self.old_decibels(track)))
    }

    /// For each track's number, what the outputs should have; `None` for no change.
    pub fn tracks<'a>(&'a self, new: &'a Piece, opening: Place) -> Vec<Option<Mixed<'a>>> {
        let settings = |index: usize| {
            if self.is_staying(index as u8) {
                let (sound, track) = (self.old_sound(index)?, &self.old.played.tracks[index]);
                return Some(Mixed { track, sound, opening: self.old.opening });
            }
            let entrance = self.entrances.get(index).filter(|it| self.elapsed >= it.announced)?;
            let track = new.tracks.get(index)?;
            let mut sound = track.sound.louder((1.0 - BY_VELOCITY) * self.new_decibels(index));
            // The old track's last notes still ring in this strip, and must not swell.
            let rings =
                self.exits.get(index).is_some_and(|it| it.is_replaced && track.guest.is_none());
            if let Some(old) = self.old_sound(index).filter(|_| rings && !track.is_drums()) {
                let risen =
                    progress(self.elapsed, &(entrance.announced..entrance.fade.start + self.bar));
                sound = sound.louder((old.level - sound.level).min(0.0) * (1.0 - risen as f32));
            }
            Some(Mixed { track, sound, opening })
        };
        (0..self.exits.len().max(self.entrances.len())).map(settings).collect()
    }

    /// The effects on their way from the old piece's to the new one's.
    pub fn master(&self, new: MasterSound) -> MasterSound {
        let (old, done) = (self.old.played.master, progress(self.elapsed, &(0..self.ticks)));
        let mut master = new;
        for (field, key) in Section::Master.keys(0).enumerate() {
            let position = |sound: &MasterSound| key.param().position_of(&sound.get(field));
            let moves = key.param().is_continuous() && old.get(field) != new.get(field);
            if let (Some(from), Some(to), true) = (position(&old), position(&new), moves)
                && ![Key::MASTER_LEVEL, Key::MASTER_FILTER, Key::DELAY_TIME].contains(&key)
                && let Some(value) = key.param().value_at(from + (to - from) * done)
            {
                // It lies between two values of the parameter.
                let _ = master.set(field, &value);
            }
        }
        master
    }
}

impl SetState {
    pub(in crate::sequencer) fn overlap(&self) -> Option<&Overlap> {
        self.overlap.as_deref()
    }

    /// False for a track of the new piece that is still waiting for its entrance.
    pub(in crate::sequencer) fn has_entered(&self, track: u8) -> bool {
        self.overlap().is_none_or(|overlap| {
            overlap
                .entrances
                .get(usize::from(track))
                .is_none_or(|it| overlap.elapsed >= it.fade.start)
        })
    }

    /// A cue of the new piece, as softly as its track plays by now.
    pub(in crate::sequencer) fn faded(&self, cue: Cue) -> Cue {
        let Some(overlap) = self.overlap() else { return cue };
        cue.map_note(|note| softened(note, overlap.new_decibels(note.track.into())))
    }

    pub(in crate::sequencer) fn idle_ticks(&self) -> Option<u64> {
        Some(self.overlap()?.old.idle_ticks())
    }

    pub(in crate::sequencer) fn pass(&mut self, ticks: u64) {
        if let Some(overlap) = &mut self.overlap {
            overlap.elapsed += ticks;
            overlap.old.pass(ticks);
        }
    }
}

impl Sequencer {
    /// Ends a blend, and the notes of the old piece.
    pub(in crate::sequencer) fn end_overlap(&mut self) {
        if self.set.overlap.take().is_some() {
            self.ledger.clear_leavers(|_| true).into_iter().for_each(|kind| self.sound(kind));
            self.ledger.forget_silent_leavers();
        }
    }

    /// Ends the notes of the old tracks that leave now, before new ones take their places.
    pub(in crate::sequencer) fn let_tracks_leave(&mut self) {
        let Some(overlap) = self.set.overlap() else { return };
        // A track that is added or removed would upset who has which strip.
        if overlap.elapsed >= overlap.ticks || overlap.entrances.len() != self.piece().tracks.len()
        {
            return self.end_overlap();
        }
        let ends = self.ledger.clear_leavers(|note| !overlap.is_staying(note.track));
        ends.into_iter().for_each(|kind| self.sound(kind));
    }

    /// The old piece's part of a tick, after the new piece has had its own.
    pub(in crate::sequencer) fn play_overlap(&mut self) {
        let Some(mut overlap) = self.set.overlap.take() else { return };
        let tuning = self.playback.state.tuning();
        let guide =
            HeldChord::Guided { harmony: tuning.harmony.clone(), has_chords: tuning.has_chords };
        if overlap.old.guide.as_ref() != Some(&guide) {
            overlap.old.guide = Some(guide);
            overlap.old.retune();
        }
        let is_due = overlap.old.idle_ticks() == 0;
        for cue in
            if is_due { overlap.old.play(true, self.steps.as_ref()).cues } else { Vec::new() }
        {
            let cue = self.stepped(cue).map_note(|note| {
                softened(
                    note,
                    overlap
                        .exits
                        .get(usize::from(note.track))
                        .map_or(0.0, |_| overlap.old_decibels(note.track.into())),
                )
            });
            let is_heard = cue.note().is_some_and(|note| {
                overlap.is_staying(note.track)
                    && is_audible(&overlap.old.piece, note.track)
                    && !self.clashes_with_new(&note)
            });
            match self.ledger.follow_leaver(cue, is_heard) {
                // Its cell is on a board that is no longer shown.
                Some(EventKind::NoteOn(note)) => {
                    self.emit(EventKind::NoteOn(note.detuned(self.playback.played.detuning())))
                }
                ended => ended.into_iter().for_each(|kind| self.sound(kind)),
            }
        }
        let enters = |note: &Note| {
            let entrance = overlap.entrances.get(usize::from(note.track));
            entrance.is_some_and(|it| it.fade.start == overlap.elapsed)
        };
        // The long notes that a track began before its entrance sound from now.
        let lasting: Vec<Note> =
            self.playback.state.lasting_notes().into_iter().filter(enters).collect();
        self.set.overlap = Some(overlap);
        lasting.into_iter().for_each(|note| self.follow(self.stepped(Cue::Hold(note))));
    }

    /// The two pieces plan their notes apart, so the old one gives way here.
    fn clashes_with_new(&self, old: &Note) -> bool {
        let clashes = |new: Note| new.voice.is_pitched() && is_clash(new.pitch, old.pitch);
        old.voice.is_pitched()
            && self.piece().music.avoid_clashes
            && self.ledger.sounding().any(clashes)
    }
}
