//! The voices together: which gets a note, and which note gives way when there are too many.

use std::sync::Arc;

use fearless_simd::Level;
use fundsp::buffer::BufferRef;
use fundsp::combinator::An;

use super::dsp::Clock;
use super::event::Instruction;
use super::notes::{
    Bank, CUT, HeldKeys, Instrument, Layer, Model, POLYPHONY, Strike, TRACKS, TrackBuses,
    each_channel, layers,
};
use super::voices::{
    Analog, Bass, Bell, Choir, Drums, Grains, Graph, Hosted, Keys, Mallet, Noise, Pad, Piano,
    Pluck, Sampler, Sine, Struck,
};
use crate::piece::{SampleChoice, TrackSound, Voice};
use crate::protocol::{NoteId, TrackControl};

/// The seconds in which a panic fades every note.
const PANIC_FADE: f32 = 0.02;

/// The notes that an instrument gets.
#[derive(Clone, Copy, PartialEq)]
enum Plays {
    Voice(Voice),
    /// All those of one track, whatever their voice.
    Track(usize),
}

/// Notes in, a stereo bus for each track out.
pub struct Orchestra {
    instruments: Vec<(Plays, Box<dyn Instrument>)>,
    samples: [Option<Arc<SampleChoice>>; TRACKS],
    /// How many notes each track has started. It seeds the next, so that what one track plays
    /// does not change the sound of another.
    started: [u32; TRACKS],
    /// The hertz from which a note is too near Nyquist to be played.
    highest: f32,
    bass_keys: HeldKeys,
    scratch: Box<TrackBuses>,
}

impl Orchestra {
    /// Allocates every voice.
    pub fn new(clock: Clock, level: Level) -> Self {
        fn bank<M: Model + Default>(clock: Clock, level: Level) -> Box<dyn Instrument> {
            Box::new(An(Bank::new(M::default, POLYPHONY, clock, level)))
        }
        let instruments = [
            (Voice::Sine, bank::<Sine>(clock, level)),
            (Voice::Analog, bank::<Analog>(clock, level)),
            (Voice::Pad, bank::<Pad>(clock, level)),
            (Voice::Bass, bank::<Bass>(clock, level)),
            (Voice::Pluck, bank::<Struck<Pluck>>(clock, level)),
            (Voice::Keys, bank::<Keys>(clock, level)),
            (Voice::Bell, bank::<Struck<Bell>>(clock, level)),
            (Voice::Mallet, bank::<Struck<Mallet>>(clock, level)),
            (Voice::Drums, bank::<Drums>(clock, level)),
            (Voice::Piano, bank::<Struck<Piano>>(clock, level)),
            (Voice::Choir, bank::<Choir>(clock, level)),
            (Voice::Noise, bank::<Noise>(clock, level)),
            (Voice::Sampler, bank::<Sampler>(clock, level)),
            (Voice::Grains, bank::<Grains>(clock, level)),
        ];
        Self {
            instruments: instruments.map(|(voice, bank)| (Plays::Voice(voice), bank)).into(),
            samples: Default::default(),
            started: [0; TRACKS],
            highest: 0.45 * clock.rate(),
            bass_keys: HeldKeys::new(),
            scratch: Box::new(TrackBuses::new()),
        }
    }

    /// Has a graph play a track's notes. It allocates.
    pub fn host(&mut self, track: usize, graph: &Graph, clock: Clock, level: Level) {
        let bank = Bank::new(|| Hosted::new(graph, clock), Graph::POLYPHONY, clock, level);
        self.instruments.push((Plays::Track(track), Box::new(An(bank))));
    }

    /// Does the voices' part of an instruction.
    pub fn handle(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::NoteOn(ref strike) => {
                if strike.hertz < self.highest || strike.voice == Voice::Drums {
                    self.start(strike);
                }
            }
            Instruction::NoteOff(id) => self.release(Some(id)),
            Instruction::TrackSound(track, ref sound) => self.set_sound(track, sound),
            Instruction::Control(track, control, position) => {
                self.set_control(track, control, position);
            }
            Instruction::Sample(track, ref choice) => self.samples[track] = choice.clone(),
            Instruction::Panic => self.silence(PANIC_FADE),
            Instruction::MasterSound(_)
            | Instruction::Bed(_)
            | Instruction::Playing(_)
            | Instruction::Tempo(_) => {}
        }
    }

    /// Starts a note on the next frame.
    fn start(&mut self, strike: &Strike) {
        // A second start under one id would leave the first note with no end.
        self.release(Some(strike.id));
        if strike.voice == Voice::Bass {
            if let Some(ended) = self.bass_keys.take_ended(strike.track) {
                self.end(ended);
            }
            if strike.is_played {
                self.bass_keys.press(strike);
            }
        }
        self.sound(strike);
    }

    fn sound(&mut self, strike: &Strike) {
        let count = &mut self.started[strike.track];
        *count = count.wrapping_add(1);
        let (own, choice) = (Plays::Track(strike.track), self.samples[strike.track].clone());
        if self.instruments.iter().any(|(plays, _)| *plays == own) {
            self.play(own, strike, None);
        } else if let Some(layers) = choice.as_ref().and_then(|choice| layers(choice, strike)) {
            let voice = if strike.voice == Voice::Grains { Voice::Grains } else { Voice::Sampler };
            layers.for_each(|layer| self.play(Plays::Voice(voice), strike, Some(&layer)));
        } else {
            self.play(Plays::Voice(strike.voice.stand_in()), strike, None);
        }
    }

    fn play(&mut self, plays: Plays, strike: &Strike, layer: Option<&Layer>) {
        let Some(index) = self.instruments.iter().position(|(it, _)| *it == plays) else { return };
        if self.instruments[index].1.is_full() {
            steal(&mut self.instruments[index..=index]);
        } else if self.sounding_notes() >= POLYPHONY {
            steal(&mut self.instruments);
        }
        let seed = u64::from(self.started[strike.track]) * TRACKS as u64 + strike.track as u64;
        self.instruments[index].1.start(strike, layer, seed);
    }

    /// Lets go of one note, or of all.
    pub fn release(&mut self, id: Option<NoteId>) {
        self.bass_keys.lift(id);
        for (plays, instrument) in &mut self.instruments {
            let is_bass = *plays == Plays::Voice(Voice::Bass);
            instrument.each_note(&mut |note| {
                if id.is_none_or(|id| id == note.id)
                    && !(is_bass && self.bass_keys.postpone(note.track, note.id))
                {
                    note.release();
                }
            });
        }
    }

    /// Lets go of a note, whatever keys are held.
    fn end(&mut self, id: NoteId) {
        for (_, instrument) in &mut self.instruments {
            instrument.each_note(&mut |note| {
                if note.id == id {
                    note.release();
                }
            });
        }
    }

    /// Takes each bass line whose note has just ended back to the latest key that is still held.
    fn return_to_held_keys(&mut self) {
        for track in 0..TRACKS {
            let Some(ended) = self.bass_keys.take_ended(track) else { continue };
            // The key starts first, so that the change is legato.
            if let Some(key) = self.bass_keys.latest(track) {
                self.sound(&key);
            }
            self.end(ended);
        }
    }

    /// Fades every note out over `seconds`.
    fn silence(&mut self, seconds: f32) {
        self.bass_keys.lift(None);
        for (_, instrument) in &mut self.instruments {
            instrument.each_note(&mut |note| note.cut(seconds));
        }
    }

    /// Sets a track's knobs. Its sounding notes glide there, and new ones start there.
    fn set_sound(&mut self, track: usize, sound: &TrackSound) {
        for (_, instrument) in &mut self.instruments {
            instrument.set_sound(track, sound);
        }
    }

    /// Moves a wheel or the pressure of a track to a position from 0 to 1.
    fn set_control(&mut self, track: usize, control: TrackControl, position: f32) {
        for (_, instrument) in &mut self.instruments {
            instrument.set_control(track, control, position);
        }
    }

    /// Notes that are held or ringing out.
    pub fn sounding_notes(&self) -> usize {
        self.instruments.iter().map(|(_, instrument)| instrument.sounding_notes()).sum()
    }

    /// A bit for each track that may be sounding.
    pub fn tracks(&self) -> u16 {
        self.instruments.iter().fold(0, |tracks, (_, instrument)| tracks | instrument.tracks())
    }

    /// Fills silent `buses` with at most a block. Gives a bit for each track that it has written.
    pub fn process(&mut self, size: usize, buses: &mut TrackBuses) -> u16 {
        self.return_to_held_keys();
        let mut heard = 0;
        for (_, instrument) in &mut self.instruments {
            let tracks = instrument.tracks();
            if tracks == 0 {
                instrument.rest(size);
            } else if heard & tracks == 0 {
                instrument.process(size, &BufferRef::empty(), &mut buses.buffer_mut());
            } else {
                instrument.process(size, &BufferRef::empty(), &mut self.scratch.buffer_mut());
                for channel in each_channel(tracks) {
                    let samples = &self.scratch.channel_f32(channel)[..size];
                    for (sum, sample) in buses.channel_f32_mut(channel).iter_mut().zip(samples) {
                        *sum += sample;
                    }
                }
            }
            heard |= tracks;
        }
        heard
    }
}

/// Fades out the least audible note of these instruments.
fn steal(instruments: &mut [(Plays, Box<dyn Instrument>)]) {
    let mut least = f32::INFINITY;
    for (_, instrument) in &mut *instruments {
        instrument.each_note(&mut |note| least = least.min(note.audibility()));
    }
    let mut found = false;
    for (_, instrument) in instruments {
        instrument.each_note(&mut |note| {
            if !found && note.audibility() <= least {
                found = true;
                note.cut(CUT);
            }
        });
    }
}
