//! The voices together: which gets a note, and which note gives way when there are too many.

use fearless_simd::Level;
use fundsp::buffer::BufferRef;
use fundsp::combinator::An;

use super::dsp::Clock;
use super::notes::{Bank, CUT, HeldKeys, Instrument, Model, POLYPHONY, Strike, TRACKS, TrackBuses};
use super::voices::{
    Analog, Bass, Bell, Choir, Drums, Keys, Mallet, Noise, Pad, Piano, Pluck, Sine, Struck,
};
use crate::piece::{TrackSound, Voice};
use crate::protocol::{NoteId, TrackControl};

/// Notes in, a stereo bus for each track out.
pub struct Orchestra {
    instruments: [(Voice, Box<dyn Instrument>); 12],
    /// How many notes each track has started. It seeds the next, so that what one track plays
    /// does not change the sound of another.
    started: [u32; TRACKS],
    bass_keys: HeldKeys,
    scratch: Box<TrackBuses>,
}

impl Orchestra {
    /// Allocates every voice.
    pub fn new(clock: Clock, level: Level) -> Self {
        fn bank<M: Model>(clock: Clock, level: Level) -> Box<dyn Instrument> {
            Box::new(An(Bank::<M>::new(clock, level)))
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
        ];
        Self {
            instruments,
            started: [0; TRACKS],
            bass_keys: HeldKeys::new(),
            scratch: Box::new(TrackBuses::new()),
        }
    }

    /// Starts a note on the next frame.
    pub fn start(&mut self, strike: &Strike) {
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
        if self.sounding_notes() >= POLYPHONY {
            self.steal();
        }
        let count = &mut self.started[strike.track];
        *count = count.wrapping_add(1);
        let seed = u64::from(*count) * TRACKS as u64 + strike.track as u64;
        let mut instruments = self.instruments.iter_mut();
        if let Some((_, instrument)) = instruments.find(|(voice, _)| *voice == strike.voice) {
            instrument.start(strike, seed);
        }
    }

    /// Fades out the least audible note.
    fn steal(&mut self) {
        let mut least = f32::INFINITY;
        for (_, instrument) in &mut self.instruments {
            instrument.each_note(&mut |note| least = least.min(note.audibility()));
        }
        let mut found = false;
        for (_, instrument) in &mut self.instruments {
            instrument.each_note(&mut |note| {
                if !found && note.audibility() <= least {
                    found = true;
                    note.cut(CUT);
                }
            });
        }
    }

    /// Lets go of one note, or of all.
    pub fn release(&mut self, id: Option<NoteId>) {
        self.bass_keys.lift(id);
        for (voice, instrument) in &mut self.instruments {
            instrument.each_note(&mut |note| {
                if id.is_none_or(|id| id == note.id)
                    && !(*voice == Voice::Bass && self.bass_keys.postpone(note.track, note.id))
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
    pub fn silence(&mut self, seconds: f32) {
        self.bass_keys.lift(None);
        for (_, instrument) in &mut self.instruments {
            instrument.each_note(&mut |note| note.cut(seconds));
        }
    }

    /// Sets a track's knobs. Its sounding notes glide there, and new ones start there.
    pub fn set_sound(&mut self, track: usize, sound: &TrackSound) {
        for (_, instrument) in &mut self.instruments {
            instrument.set_sound(track, sound);
        }
    }

    /// Moves a wheel or the pressure of a track to a position from 0 to 1.
    pub fn set_control(&mut self, track: usize, control: TrackControl, position: f32) {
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

    /// Fills `buses` with at most a block. Gives a bit for each track that is not surely silent.
    pub fn process(&mut self, size: usize, buses: &mut TrackBuses) -> u16 {
        self.return_to_held_keys();
        let mut heard = 0;
        for (_, instrument) in &mut self.instruments {
            let tracks = instrument.tracks();
            if tracks == 0 {
                instrument.rest(size);
            } else if heard == 0 {
                instrument.process(size, &BufferRef::empty(), &mut buses.buffer_mut());
            } else {
                instrument.process(size, &BufferRef::empty(), &mut self.scratch.buffer_mut());
                for channel in (0..2 * TRACKS).filter(|channel| tracks >> (channel / 2) & 1 == 1) {
                    let samples = &self.scratch.channel_f32(channel)[..size];
                    for (sum, sample) in buses.channel_f32_mut(channel).iter_mut().zip(samples) {
                        *sum += sample;
                    }
                }
            }
            heard |= tracks;
        }
        if heard == 0 {
            buses.clear();
        }
        heard
    }
}
