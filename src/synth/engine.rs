//! The whole synth behind one type.

use std::ops::RangeInclusive;

use fearless_simd::Level;

use super::dsp::{BLOCK, Clock, FlushToZero, Resampler};
use super::event::{Instruction, SynthEvent};
use super::lending::{DrySound, LentVoices, Voices};
use super::mix::{Mixer, StemSink};
use super::notes::{TrackBuses, clear_tracks};
use super::orchestra::Orchestra;
use super::voices::Graph;

/// The sample rates at which its pitch and tone are promised. It runs at any other as well.
pub const SAMPLE_RATES: RangeInclusive<u32> = 22_050..=192_000;

/// The built-in synth. Only [`Self::new`] and [`Self::host`] allocate; the rest may run in an audio callback.
pub struct Synth {
    voices: Voices,
    mixer: Mixer,
    buses: Box<TrackBuses>,
    sample_rate: u32,
    level: Level,
    /// Frames since the last multiple of a block. Keeping to that grid spares the nodes from
    /// splitting each block again at a control period.
    misalignment: usize,
    has_played: bool,
}

impl Synth {
    /// A silent synth with default sounds, at 120 BPM.
    pub fn new(sample_rate: u32) -> Self {
        Self::with_instructions(sample_rate, Level::new())
    }

    /// As [`Self::new`], but using only the instructions that every processor of this kind has.
    #[cfg(feature = "unstable")]
    pub fn baseline(sample_rate: u32) -> Self {
        Self::with_instructions(sample_rate, Level::baseline())
    }

    fn with_instructions(sample_rate: u32, level: Level) -> Self {
        // Beyond any real device. It only keeps sizes sensible if one reports nonsense.
        let sample_rate = sample_rate.clamp(4_000, 768_000);
        let clock = Clock::new(sample_rate as f32);
        Resampler::prepare();
        Self {
            voices: Voices::Own(Box::new(Orchestra::new(clock, level))),
            mixer: Mixer::new(clock, level),
            buses: Box::new(TrackBuses::new()),
            sample_rate,
            level,
            misalignment: 0,
            has_played: false,
        }
    }

    /// Has a graph play every note of a track. Call it before anything else.
    pub fn host(&mut self, track: usize, graph: &Graph) {
        if let Voices::Own(orchestra) = &mut self.voices {
            orchestra.host(track, graph, Clock::new(self.sample_rate as f32), self.level);
        }
    }

    /// Gives up the voices, to be run ahead elsewhere; `None` if it has already. Call it before any
    /// event or frame, but after [`Self::host`]. It allocates.
    pub fn lend_voices(&mut self) -> Option<LentVoices> {
        self.voices.lend(Clock::new(self.sample_rate as f32))
    }

    /// Takes what lent voices have played next, and leaves the last, which it must have used up.
    pub fn exchange(&mut self, next: &mut DrySound) {
        if let Voices::Lent { dry, .. } = &mut self.voices {
            std::mem::swap(dry, next);
        }
    }

    /// Plays the voices itself again. It must have caught up with them.
    pub fn take_back(&mut self, voices: LentVoices) {
        self.voices.take_back(voices);
    }

    /// Frames a second.
    #[cfg(feature = "unstable")]
    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// The frames by which the limiter delays the output: constant, and under 2 ms.
    pub fn latency(&self) -> usize {
        self.mixer.latency()
    }

    /// Notes that are held or ringing out; at most [`POLYPHONY`](super::POLYPHONY).
    #[cfg(feature = "unstable")]
    pub fn sounding_notes(&self) -> usize {
        match &self.voices {
            Voices::Own(orchestra) => orchestra.sounding_notes(),
            Voices::Lent { .. } => 0,
        }
    }

    /// Acts on an event. A note starts on the next frame; knobs start gliding within 1.5 ms.
    pub fn handle(&mut self, event: SynthEvent) {
        let sounding = self.voices.tracks();
        self.voices.handle(&event.0);
        match event.0 {
            Instruction::NoteOn(strike) => {
                self.begin();
                if sounding >> strike.track & 1 == 0 {
                    self.mixer.settle_track(strike.track);
                }
            }
            Instruction::TrackSound(track, sound) => self.mixer.set_track(track, &sound),
            Instruction::MasterSound(sound) => self.mixer.set_sound(&sound),
            Instruction::Bed(bed) => {
                self.begin();
                self.mixer.bed.set(bed);
            }
            Instruction::Playing(is_playing) => self.mixer.bed.set_playing(is_playing),
            Instruction::Tempo(tempo) => self.mixer.set_tempo(tempo),
            Instruction::Panic => self.mixer.silence(),
            Instruction::NoteOff(_) | Instruction::Control(..) | Instruction::Sample(..) => {}
        }
    }

    /// Before the first sound, settings jump to their new values.
    fn begin(&mut self) {
        if !std::mem::replace(&mut self.has_played, true) {
            self.mixer.settle();
        }
    }

    /// Fills both channels, as far as the shorter goes. The sound is the same, bit for bit, however
    /// the frames between two events are divided among calls.
    pub fn process(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.run(left, right, None);
    }

    /// As [`Self::process`], and also hands `stems` the left and right of every track and effect
    /// return, in order and a little at a time. Stems are taken before the master chain, so they
    /// lack its latency.
    pub fn process_with_stems(&mut self, left: &mut [f32], right: &mut [f32], stems: StemSink) {
        self.run(left, right, Some(stems));
    }

    fn run(&mut self, left: &mut [f32], right: &mut [f32], mut stems: Option<StemSink>) {
        let _flush = FlushToZero::enable();
        let (mut done, frames) = (0, left.len().min(right.len()));
        while done < frames {
            let size = (frames - done).min(BLOCK - self.misalignment);
            let (size, tracks) = self.voices.process(size, &mut self.buses);
            let (left, right) = (&mut left[done..done + size], &mut right[done..done + size]);
            let tracks = self.mixer.process(&mut self.buses, tracks, left, right);
            if let Some(stems) = &mut stems {
                self.mixer.each_stem(&self.buses, size, stems);
            }
            clear_tracks(&mut self.buses.buffer_mut(), tracks);
            self.misalignment = (self.misalignment + size) % BLOCK;
            done += size;
        }
    }

    /// Lets go of every note, the bed and a frozen reverb, so that the sound can die away.
    pub fn let_go(&mut self) {
        self.voices.let_go();
        self.mixer.bed.set_playing(false);
        self.mixer.thaw();
    }

    /// Whether more is to come even if the output is silent now: a note, or an echo on its way.
    pub fn is_pending(&self) -> bool {
        self.voices.tracks() != 0 || self.mixer.is_pending()
    }
}
