//! Settings that are valid, and so play as written, but cannot be what was meant.

use super::{Follows, Gardening, Piece, Track};
use crate::life::Rule;
use crate::music::{Chord, PitchRange, Tones};

impl Piece {
    /// What its user should be told, for the piece and for each scene that differs in it.
    pub(crate) fn doubts(&self) -> Vec<String> {
        let mut doubts = self.own_doubts();
        let own = doubts.clone();
        for (number, scene) in self.scenes.iter() {
            let new = scene.piece.own_doubts().into_iter().filter(|doubt| !own.contains(doubt));
            doubts.extend(new.map(|doubt| format!("{doubt} (in scene {number})")));
        }
        doubts
    }

    fn own_doubts(&self) -> Vec<String> {
        let silent = (1..).zip(&self.tracks).filter_map(|(number, track)| {
            let (range, missing) = self.missing_from_range(track)?;
            Some(format!(
                "warning: track.{number}.range: {range} has no {missing}, so the track is silent"
            ))
        });
        let (least, most) = (self.world.least_population, self.world.most_population);
        let band = (least > most && self.world.gardener != Gardening::Off).then(|| {
            format!("warning: population.min ({least}) is above population.max ({most}), so both count as {least}")
        });
        let unheard = (1..).zip(&self.tracks).filter_map(|(number, track)| {
            let voice = track.sound.voice;
            match (voice.plays_samples(), &track.sample.files) {
                (true, None) => Some(format!("warning: track.{number}.sample is not set, so `{}` plays in place of `{voice}`", voice.stand_in())),
                (false, Some(_)) => Some(format!("warning: track.{number}.sample is heard only with the voice `sampler` or `grains`")),
                _ => None,
            }
        });
        let too_high = (1..).zip(&self.tracks).filter_map(|(number, track)| {
            let rows = track.region(self.world.size.face).height;
            let lost = Some(self.rows_above_midi(track, rows)).filter(|lost| *lost > 0)?;
            Some(format!(
                "warning: track {number}: the top {lost} of its {rows} rows lie above MIDI 127, so \
                 their cells are silent; --set track.{number}.range=C2-C7 spreads them over that range"
            ))
        });
        let (world, flat) = (&self.world, self.world.dimensions());
        let mut shapes = world.pattern.iter().chain(self.places.iter().flat_map(|it| &it.pattern));
        let has_layers =
            world.size.depth.is_some() || shapes.any(|it| it.cells.dimensions().depth.is_some());
        let layers = (has_layers && flat.depth.is_none()).then(|| {
            format!(
                "warning: {} is no 3D rule, so the board has one layer; --rule {} has more",
                world.rule,
                Rule::usual_in_3d()
            )
        });
        silent.chain(unheard).chain(too_high).chain(band).chain(layers).collect()
    }

    /// Without a range, each row climbs by a note.
    fn rows_above_midi(&self, track: &Track, rows: u32) -> usize {
        if track.is_drums() || track.play.rides || track.play.range.is_some() {
            return 0;
        }
        let harmony = self.harmony(self.music.root, &Chord::TONIC);
        let ladder = harmony.ladder(track.play.follows.tones(), rows as usize);
        ladder.iter().filter(|pitch| pitch.0 > 127.0).count()
    }

    /// A track's range, if it lacks every note that the track could play, and what those are.
    fn missing_from_range(&self, track: &Track) -> Option<(PitchRange, &'static str)> {
        let range = track.play.range.filter(|_| !track.is_drums())?;
        let (tones, missing) = match (track.play.follows, &self.music.chords) {
            (Follows::Pedal, _) => (Tones::Pedal, "root or fifth of the key"),
            (Follows::Root, None) => (Tones::Root, "root of the key"),
            (Follows::Chord, None) => (Tones::Chord, "note of the key's chord"),
            _ => (Tones::Scale, "note of the scale"),
        };
        let harmony = self.harmony(self.music.root, &Chord::TONIC);
        harmony.within(tones, self.transposed(range)).is_empty().then_some((range, missing))
    }
}
