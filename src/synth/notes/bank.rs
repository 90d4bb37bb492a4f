//! All the notes of one voice, as one fundsp node with a stereo output for each track.

use fearless_simd::{Level, Simd};
use fundsp::Frame;
use fundsp::audionode::AudioNode;
use fundsp::audiounit::AudioUnit;
use fundsp::buffer::{BufferArray, BufferMut, BufferRef};
use fundsp::combinator::An;
use fundsp::typenum::{U0, U32};

use super::expression::Expression;
use super::note::{CUT, Note};
use super::{Layer, Model, Rows, Strike, Succession, TRACKS, each_channel};
use crate::piece::TrackSound;
use crate::protocol::TrackControl;
use crate::synth::dsp::{
    Clock, Knob, LANES, RandomStream, Span, glide, is_sane, tick_by_block, vectorise,
};

/// Left and right of each track in turn.
pub type TrackBuses = BufferArray<U32>;

/// Silences the buses whose bits are set in `tracks`.
pub fn clear_tracks(buses: &mut BufferMut, tracks: u16) {
    each_channel(tracks).for_each(|channel| buses.channel_f32_mut(channel).fill(0.0));
}

/// A bank of any voice.
pub trait Instrument: AudioUnit {
    /// Starts a note on the next frame. `seed` decides how it differs from others like it.
    fn start(&mut self, strike: &Strike, layer: Option<&Layer>, seed: u64);
    /// Gives a track's notes, present and future, these knobs.
    fn set_sound(&mut self, track: usize, sound: &TrackSound);
    /// Moves a wheel or the pressure of a track, or of one of its keys, to a position from 0 to 1.
    fn set_control(&mut self, track: usize, control: TrackControl, position: f32);
    /// Visits the notes that have not been cut.
    fn each_note(&mut self, visit: &mut dyn FnMut(&mut Note));
    /// How many notes have not been cut.
    fn sounding_notes(&self) -> usize;
    /// Whether it can take no more until one is.
    fn is_full(&self) -> bool;
    /// A bit for each track that it may sound on.
    fn tracks(&self) -> u16;
    /// Lets time pass, in place of processing, while it sounds on no track.
    fn rest(&mut self, frames: usize);
}

/// Eight notes that are rendered together.
#[derive(Clone)]
struct Group<M> {
    model: M,
    notes: [Option<Note>; LANES],
}

/// The notes of the voice that `M` models.
#[derive(Clone)]
pub struct Bank<M> {
    groups: Vec<Group<M>>,
    /// No group from this one on holds a note.
    used: usize,
    sounds: [TrackSound; TRACKS],
    expressions: [Expression; TRACKS],
    tracks: u16,
    clock: Clock,
    /// The share of their way that knobs move in a period.
    glide: f32,
    rows: Box<Rows>,
    level: Level,
}

impl<M: Model> Bank<M> {
    /// Allocates room for so many notes, and for each to fade out while another has taken its place.
    pub fn new(model: impl Fn() -> M, notes: usize, clock: Clock, level: Level) -> Self {
        let group = || Group { model: model(), notes: [const { None }; LANES] };
        Self {
            groups: std::iter::repeat_with(group).take(2 * notes / LANES).collect(),
            used: 0,
            sounds: [TrackSound::default(); TRACKS],
            expressions: [Expression::default(); TRACKS],
            tracks: 0,
            clock,
            glide: glide(&clock, Knob::SECONDS),
            rows: Box::new(Rows::SILENT),
            level,
        }
    }

    fn start(&mut self, strike: &Strike, layer: Option<&Layer>, seed: u64) {
        let (sound, expression) = (&self.sounds[strike.track], self.expressions[strike.track]);
        let mut note = Note::new(strike, sound, expression, self.clock);
        note.tone.group = layer.map_or(0, |layer| layer.group);
        let (mut handover, mut attack) = (None, None);
        for Group { model, notes } in &mut self.groups[..self.used] {
            for (lane, earlier) in notes.iter_mut().enumerate() {
                let Some(earlier) = earlier else { continue };
                if earlier.track != note.track || !earlier.is_sounding() {
                    continue;
                }
                match M::succession(&earlier.tone, &note.tone) {
                    Succession::Overlap => {}
                    Succession::Damp(seconds) => earlier.damp(seconds),
                    Succession::Refuse => return,
                    Succession::Replace => {
                        handover = earlier.is_strong().then(|| model.hand_over(lane));
                        // Legato: in phase, the rise and the fall add up to an unbroken note.
                        attack = (earlier.tone.is_held && !earlier.tone.is_new()).then_some(CUT);
                        earlier.cut(CUT);
                    }
                }
            }
        }
        let Some((index, lane)) = self.vacancy() else { return };
        let Group { model, notes } = &mut self.groups[index];
        layer.into_iter().for_each(|layer| model.load(lane, layer, &note.tone));
        model.start(lane, &note.tone, &mut RandomStream::new(seed));
        if let Some(handover) = handover {
            model.take_over(lane, handover);
        }
        note.begin(model, lane, attack);
        notes[lane] = Some(note);
        self.used = self.used.max(index + 1);
        self.tracks |= 1 << strike.track;
    }

    /// The first free group and lane, which keeps notes close together.
    fn vacancy(&self) -> Option<(usize, usize)> {
        self.groups.iter().enumerate().find_map(|(index, group)| {
            let lane = group.notes.iter().position(|note| note.as_ref().is_none_or(Note::is_over));
            Some((index, lane?))
        })
    }

    fn steer(&mut self, clock: Clock) {
        let (mut used, mut tracks) = (0, 0);
        for (index, Group { model, notes }) in self.groups[..self.used].iter_mut().enumerate() {
            for (lane, slot) in notes.iter_mut().enumerate() {
                match slot {
                    None => {}
                    Some(note) if note.is_over() => {
                        model.unload(lane);
                        *slot = None;
                    }
                    Some(note) => {
                        note.tone.clock = clock;
                        let expression = &self.expressions[note.track];
                        note.steer(model, lane, &self.sounds[note.track], expression, self.glide);
                        used = index + 1;
                        tracks |= 1 << note.track;
                    }
                }
            }
        }
        (self.used, self.tracks) = (used, tracks);
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, span: &Span, output: &mut BufferMut) {
        for Group { model, notes } in &mut self.groups[..self.used] {
            let live = notes.iter().rev().fold(0, |bits, note| bits << 1 | note.is_some() as u8);
            if live == 0 {
                continue;
            }
            model.render(simd, span, live, &mut self.rows);
            for (lane, slot) in notes.iter_mut().enumerate() {
                let Some(note) = slot.as_mut().filter(|note| !note.is_over()) else { continue };
                let mid = &mut self.rows.mid[lane][..span.frames];
                let side = M::STEREO.then_some(&mut self.rows.side[lane][..span.frames]);
                if is_sane(mid) && is_sane(side.as_deref().unwrap_or_default()) {
                    let left = &mut output.channel_f32_mut(2 * note.track)[span.range()];
                    let right = &mut output.channel_f32_mut(2 * note.track + 1)[span.range()];
                    note.add_to(span, mid, side, [left, right]);
                } else {
                    // The lane's next note starts from a clean state.
                    *slot = None;
                }
            }
        }
    }
}

impl<M: Model> AudioNode for Bank<M> {
    const ID: u64 = 0x11fe_0001;
    type Inputs = U0;
    type Outputs = U32;

    fn tick(&mut self, input: &Frame<f32, U0>) -> Frame<f32, U32> {
        tick_by_block(self, input)
    }

    /// Only the channels of [`Instrument::tracks`] are written.
    fn process(&mut self, size: usize, _: &BufferRef, output: &mut BufferMut) {
        clear_tracks(output, self.tracks);
        let mut offset = 0;
        while let Some(span) = self.clock.next_span(&mut offset, size) {
            if span.opens {
                self.steer(span.began);
            }
            vectorise!(self.level, simd => self.render(simd, &span, output));
        }
    }
}

impl<M: Model> Instrument for An<Bank<M>> {
    fn start(&mut self, strike: &Strike, layer: Option<&Layer>, seed: u64) {
        self.0.start(strike, layer, seed);
    }

    fn set_sound(&mut self, track: usize, sound: &TrackSound) {
        self.0.sounds[track] = *sound;
    }

    fn set_control(&mut self, track: usize, control: TrackControl, position: f32) {
        self.0.expressions[track].set(control, position);
        if let TrackControl::KeyPressure(key) = control {
            self.each_note(&mut |note| {
                if note.track == track && note.tone.key.round() == f32::from(key) {
                    note.key_pressure = position;
                }
            });
        }
    }

    fn each_note(&mut self, visit: &mut dyn FnMut(&mut Note)) {
        let groups = &mut self.0.groups[..self.0.used];
        let notes = groups.iter_mut().flat_map(|group| group.notes.iter_mut().flatten());
        notes.filter(|note| note.is_sounding()).for_each(visit);
    }

    fn sounding_notes(&self) -> usize {
        let groups = &self.0.groups[..self.0.used];
        let notes = groups.iter().flat_map(|group| group.notes.iter().flatten());
        notes.filter(|note| note.is_sounding()).count()
    }

    fn is_full(&self) -> bool {
        2 * self.sounding_notes() >= LANES * self.0.groups.len()
    }

    fn tracks(&self) -> u16 {
        self.0.tracks
    }

    fn rest(&mut self, frames: usize) {
        self.0.clock.skip(frames);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::piece::Voice;
    use crate::protocol::NoteId;
    use crate::synth::notes::{Shape, Tone};

    /// A voice whose every sample is its note's key, which may be anything.
    #[derive(Clone, Default)]
    struct Constant([f32; LANES]);

    impl Model for Constant {
        const STEREO: bool = false;

        fn start(&mut self, lane: usize, tone: &Tone, _: &mut RandomStream) {
            self.0[lane] = tone.key;
        }

        fn tune(&mut self, _: usize, _: &Tone) -> Shape {
            Shape::OPEN
        }

        fn steer(&mut self, _: usize, _: &Tone) -> f32 {
            1.0
        }

        fn render<S: Simd>(&mut self, _: S, _: &Span, _: u8, rows: &mut Rows) {
            rows.mid = self.0.map(|value| [value; _]);
        }
    }

    #[test]
    fn a_note_that_goes_wrong_is_dropped_and_its_neighbours_play_on() {
        let play = |keys: &[f32]| {
            let mut bank = An(Bank::new(Constant::default, 4, Clock::new(48_000.0), Level::new()));
            for (id, &key) in (0..).map(NoteId).zip(keys) {
                let voice = Voice::Sine;
                let strike = Strike {
                    id,
                    track: 0,
                    voice,
                    key,
                    hertz: 1.0,
                    velocity: 1.0,
                    place: 0.0,
                    is_played: false,
                };
                Instrument::start(&mut bank, &strike, None, 0);
            }
            (bank.0.tick(&Frame::default())[0], bank.sounding_notes())
        };
        let (healthy, _) = play(&[1.0, 0.5]);
        assert!(healthy > 0.1);
        assert_eq!(play(&[f32::NAN, 1.0, f32::INFINITY, 1e9, 0.5]), (healthy, 2));
    }
}
