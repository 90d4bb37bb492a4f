//! Tells the outputs of each setting that they need, when it changes.

use std::sync::Arc;

use super::playback::Playback;
use super::set::Overlap;
use super::state::PlayState;
use crate::music::{KeySignature, Meter, Place};
use crate::piece::{
    Bed, ControllerValue, MOST_TRACKS, MasterSound, Modulation, Piece, SampleChoice, Source, Track,
    TrackRoute, TrackSound,
};
use crate::protocol::EventKind;

/// Steps of a signal: those of a MIDI controller.
const SIGNAL_STEPS: f64 = 127.0;

/// A track as the outputs should have it.
pub struct Mixed<'a> {
    pub track: &'a Track,
    /// In place of the track's own.
    pub sound: TrackSound,
    /// When its piece came on. Each piece announces its routes, so that files can tell its tracks.
    pub opening: Place,
}

/// A route, and the opening of the piece that it came with.
type ToldRoute = (Place, Arc<TrackRoute>);

/// What the outputs were last told.
#[derive(Debug, Clone, Default)]
pub struct Announcer {
    bpm: Option<f64>,
    meter: Option<Meter>,
    key: Option<KeySignature>,
    has_named_piece: bool,
    microtonal: Option<bool>,
    master: Option<MasterSound>,
    tracks: Vec<(Option<TrackSound>, Option<ToldRoute>)>,
    samples: [Option<Arc<SampleChoice>>; MOST_TRACKS],
    bed: Bed,
    signals: [Option<f64>; Source::ALL.len()],
}

/// Stores `value`, and gives it back if it is news.
fn news<T: PartialEq + Copy>(told: &mut Option<T>, value: T) -> Option<T> {
    (told.replace(value) != Some(value)).then_some(value)
}

impl Announcer {
    /// In a blend, the tracks and effects are partly those of the piece before.
    pub fn announce<'a>(
        &mut self,
        (piece, state, opening): (&'a Piece, &PlayState, Place),
        overlap: Option<&'a Overlap>,
        mut emit: impl FnMut(EventKind),
    ) {
        let own = |track: &'a Track| Some(Mixed { track, sound: track.sound, opening });
        // A track that is `None` stays as it is.
        let (master, tracks) = match overlap {
            Some(overlap) => (overlap.master(piece.master), overlap.tracks(piece, opening)),
            None => (piece.master, piece.tracks.iter().map(own).collect()),
        };
        let harmony = &state.tuning().harmony;
        let changes = [
            news(&mut self.bpm, piece.music.bpm).map(EventKind::Tempo),
            news(&mut self.meter, state.meter()).map(EventKind::Meter),
            news(&mut self.key, harmony.key_signature()).map(EventKind::KeySignature),
            news(&mut self.microtonal, harmony.is_microtonal(piece.detuning()))
                .map(EventKind::Microtonal),
            news(&mut self.master, master).map(EventKind::MasterSound),
        ];
        changes.into_iter().flatten().for_each(&mut emit);

        for gone in tracks.len()..self.tracks.len() {
            emit(EventKind::Route { track: gone as u8, route: Arc::default() });
        }
        self.tracks.resize(tracks.len(), (None, None));
        for ((track, mixed), (sound, told)) in (0..).zip(&tracks).zip(&mut self.tracks) {
            let Some(Mixed { track: settings, sound: wanted, opening }) = *mixed else { continue };
            if let Some(sound) = news(sound, TrackSound { voice: settings.voice(), ..wanted }) {
                emit(EventKind::TrackSound { track, sound });
            }
            if told.as_ref().is_none_or(|told| (told.0, &*told.1) != (opening, &settings.route)) {
                let route = told.insert((opening, Arc::new(settings.route.clone()))).1.clone();
                emit(EventKind::Route { track, route });
                self.signals = Default::default();
            }
        }
        self.announce_samples(piece, &tracks, &mut emit);
        self.announce_signals(piece, state, emit);
    }

    /// A file that has been read again is news too, since it may hold another sound.
    fn announce_samples(
        &mut self,
        piece: &Piece,
        tracks: &[Option<Mixed>],
        mut emit: impl FnMut(EventKind),
    ) {
        for (track, told) in (0..).zip(&mut self.samples) {
            let choice = match tracks.get(usize::from(track)) {
                Some(Some(mixed)) => mixed.track.sample_choice(),
                Some(None) => continue,
                None => None,
            };
            match (&told, &choice) {
                (None, None) => {}
                (Some(told), Some(choice)) if told.is_copy_of(choice) => {}
                _ => {
                    *told = choice.map(Arc::new);
                    emit(EventKind::Sample { track, choice: told.clone() });
                }
            }
        }
        if !self.bed.is_copy_of(&piece.bed) {
            self.bed = piece.bed.clone();
            emit(EventKind::Bed(piece.bed.clone()));
        }
    }

    /// The markers of whatever starts on the tick that `playback` has just played.
    pub fn markers(&mut self, playback: &Playback) -> impl Iterator<Item = EventKind> + use<> {
        let Playback { played, state, .. } = playback;
        let is_first = !std::mem::replace(&mut self.has_named_piece, true);
        let piece = (is_first || state.time() == playback.opening).then(|| played.name.clone());
        let scene = playback.entered.filter(|(_, place)| *place == playback.place);
        let scene = scene.map(|(number, _)| format!("scene {number}").into());
        let phrase = state.phrase_starting(played).map(|number| match state.phrase_view(played) {
            Some(phrase) => format!("phrase {}", phrase.letter).into(),
            None => format!("phrase {}", number + 1).into(),
        });
        [piece, scene, phrase].into_iter().flatten().map(EventKind::Marker)
    }

    fn announce_signals(
        &mut self,
        piece: &Piece,
        state: &PlayState,
        mut emit: impl FnMut(EventKind),
    ) {
        let lists = piece.tracks.iter().filter_map(|track| track.route.controllers.as_ref());
        for (_, value) in lists.flat_map(|list| &list.0) {
            let ControllerValue::Moving(source) = *value else { continue };
            let value = state.sense(piece, source, Modulation::USUAL_PERIOD, u64::MAX);
            if let Some(step) =
                news(&mut self.signals[source as usize], (value * SIGNAL_STEPS).round())
            {
                emit(EventKind::Signal { source, value: (step / SIGNAL_STEPS) as f32 });
            }
        }
    }
}
