//! Sums the tracks, feeds the effects, and runs the master chain.

use fearless_simd::Level;
use fundsp::audionode::AudioNode;
use fundsp::buffer::BufferArray;
use fundsp::filter::DCBlock;
use fundsp::typenum::U2;

use super::bed::Bed;
use super::delay::Delay;
use super::guard::Guard;
use super::limiter::Limiter;
use super::master_filter::MasterFilter;
use super::reverb::Reverb;
use super::strips::Strips;
use super::tape::Tape;
use crate::piece::{MasterSound, TrackSound};
use crate::synth::dsp::{BLOCK, Clock, Curve, Knob, Row, Span, fader, vectorise};
use crate::synth::notes::{TRACKS, TrackBuses, each_channel};

/// Low enough to leave the phase of a bass alone, in hertz.
const DC_CUTOFF: f64 = 5.0;
/// The share of the echoes that goes on into the reverb, so that they stand in the same room.
const ECHO_REVERB: f32 = 0.25;

type Stereo = BufferArray<U2>;

/// One part of the mix, before the master chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stem {
    /// A track, by its index from zero, with its level and pan.
    Track(usize),
    /// The delay's return.
    Delay,
    /// The reverb's return.
    Reverb,
    /// The recording under the piece.
    Bed,
}

/// Takes the left and right of a stem.
pub type StemSink<'a> = &'a mut dyn FnMut(Stem, &[f32], &[f32]);

/// Everything after the voices.
pub struct Mixer {
    clock: Clock,
    instructions: Level,
    /// Each track's sends to the delay and to the reverb.
    sends: [[Knob; 2]; TRACKS],
    strips: Strips,
    pub bed: Bed,
    /// What it last gave.
    bed_sound: [Row; 2],
    tape: Tape,
    level: Knob,
    delay: Guard<Delay>,
    reverb: Guard<Reverb>,
    filter: Guard<MasterFilter>,
    dc_blockers: [DCBlock<f64>; 2],
    limiter: Limiter,
    /// What the delay and the reverb last gave.
    returns: [Stereo; 2],
}

impl Mixer {
    /// Allocates the effects, with default settings.
    pub fn new(clock: Clock, level: Level) -> Self {
        let mut dc_blocker = DCBlock::new(DC_CUTOFF);
        dc_blocker.set_sample_rate(clock.rate().into());
        let mut mixer = Self {
            clock,
            instructions: level,
            sends: [[Knob::new(&clock, 0.0); 2]; TRACKS],
            strips: Strips::new(clock),
            bed: Bed::new(&clock, level),
            bed_sound: [[0.0; BLOCK]; 2],
            tape: Tape::new(&clock),
            level: Knob::new(&clock, 1.0),
            delay: Guard::new(Delay::new(clock, level), clock),
            reverb: Guard::new(Reverb::new(clock, level), clock),
            filter: Guard::new(MasterFilter::new(clock, level), clock),
            dc_blockers: [dc_blocker.clone(), dc_blocker],
            limiter: Limiter::new(clock, level),
            returns: [Stereo::new(), Stereo::new()],
        };
        (0..TRACKS).for_each(|track| mixer.set_track(track, &TrackSound::default()));
        mixer.set_sound(&MasterSound::default());
        mixer.settle();
        mixer
    }

    /// In frames.
    pub fn latency(&self) -> usize {
        self.limiter.delay()
    }

    /// Sets where a track's effects and sends glide to.
    pub fn set_track(&mut self, track: usize, sound: &TrackSound) {
        self.strips.of(track).set_sound(sound);
        let [delay, reverb] = &mut self.sends[track];
        (delay.target, reverb.target) = (sound.delay, sound.reverb);
    }

    /// Ends the glide of a silent track's effects and sends.
    pub fn settle_track(&mut self, track: usize) {
        self.strips.of(track).settle(&self.clock);
        self.sends[track].iter_mut().for_each(Knob::settle);
    }

    /// Sets where the effects and the master chain glide to.
    pub fn set_sound(&mut self, sound: &MasterSound) {
        self.level.target = fader(sound.level);
        self.tape.set_wear(sound.tape);
        self.filter.node.set_position(sound.filter);
        self.delay.node.set_sound(sound);
        self.reverb.node.set_sound(sound);
    }

    /// Ends every glide but those of the tracks. Only for when all is silent.
    pub fn settle(&mut self) {
        self.level.settle();
        self.tape.settle();
        self.filter.node.settle();
        self.delay.node.settle();
        self.reverb.node.settle();
    }

    /// In beats a minute.
    pub fn set_tempo(&mut self, tempo: f64) {
        self.delay.node.set_tempo(tempo);
    }

    /// Fades out and empties the effects.
    pub fn silence(&mut self) {
        self.bed.silence();
        self.delay.flush();
        self.reverb.flush();
    }

    /// Lets a frozen reverb decay.
    pub fn thaw(&mut self) {
        self.reverb.node.thaw();
    }

    /// Whether the bed plays, or the delay still holds something audible.
    pub fn is_pending(&self) -> bool {
        self.bed.is_sounding() || self.delay.node.has_echoes()
    }

    /// Mixes at most a block of the buses whose bits are set in `tracks`. Gives those bits, and one
    /// for each bus that its effects have written.
    pub fn process(
        &mut self,
        buses: &mut TrackBuses,
        mut tracks: u16,
        left: &mut [f32],
        right: &mut [f32],
    ) -> u16 {
        vectorise!(self.instructions, simd => {
            tracks |= self.strips.process(simd, left.len(), buses);
            self.mix(buses, tracks, left, right);
        });
        tracks
    }

    #[inline(always)]
    fn mix(&mut self, buses: &TrackBuses, tracks: u16, left: &mut [f32], right: &mut [f32]) {
        let size = left.len();
        let (mut sum, mut sent) = (Stereo::new(), [Stereo::new(), Stereo::new()]);
        let (mut offset, mut sending) = (0, self.clock);
        while let Some(span) = sending.next_span(&mut offset, size) {
            if span.opens {
                self.sends.as_flattened_mut().iter_mut().for_each(Knob::advance);
            }
            for channel in each_channel(tracks) {
                let bus = &buses.buffer_ref().channel_f32(channel)[span.range()];
                add(&mut sum.channel_f32_mut(channel % 2)[span.range()], bus, 1.0);
                for (sent, knob) in sent.iter_mut().zip(&self.sends[channel / 2]) {
                    send(&span, knob.curve(), bus, sent.channel_f32_mut(channel % 2));
                }
            }
        }

        let ([to_delay, to_reverb], [echoes, room]) = (&mut sent, &mut self.returns);
        self.delay.process(size, &to_delay.buffer_ref(), &mut echoes.buffer_mut());
        for side in 0..2 {
            add(to_reverb.channel_f32_mut(side), &echoes.channel_f32(side)[..size], ECHO_REVERB);
        }
        self.reverb.process(size, &to_reverb.buffer_ref(), &mut room.buffer_mut());
        for side in 0..2 {
            add(sum.channel_f32_mut(side), &echoes.channel_f32(side)[..size], 1.0);
            add(sum.channel_f32_mut(side), &room.channel_f32(side)[..size], 1.0);
        }

        let (mut offset, mut faded) = (0, Stereo::new());
        self.bed_sound = [[0.0; BLOCK]; 2];
        while let Some(span) = self.clock.next_span(&mut offset, size) {
            if span.opens {
                self.level.advance();
                self.tape.steer(&span.began);
            }
            self.bed.run(&span, &mut self.bed_sound);
            for side in 0..2 {
                let sum = &mut sum.channel_f32_mut(side)[span.range()];
                add(sum, &self.bed_sound[side][span.range()], 1.0);
                self.tape.run(&span, side, sum);
                send(&span, self.level.curve(), sum, faded.channel_f32_mut(side));
            }
        }
        self.filter.process(size, &faded.buffer_ref(), &mut sum.buffer_mut());
        // The sides take turns, since each sample of one must wait for the one before.
        let mut blockers = self.dc_blockers.clone();
        for frame in 0..size.min(BLOCK) {
            for (side, blocker) in blockers.iter_mut().enumerate() {
                faded.channel_f32_mut(side)[frame] =
                    blocker.filter_mono(sum.channel_f32(side)[frame]);
            }
        }
        self.dc_blockers = blockers;
        self.limiter.process(size, &faded.buffer_ref(), &mut sum.buffer_mut());
        left.copy_from_slice(&sum.channel_f32(0)[..size]);
        right.copy_from_slice(&sum.channel_f32(1)[..size]);
    }

    /// Hands over the parts of the block that was mixed last.
    pub fn each_stem(&self, buses: &TrackBuses, size: usize, sink: StemSink) {
        let buses = buses.buffer_ref();
        let tracks = (0..TRACKS).map(|track| (Stem::Track(track), buses.subset(2 * track, 2)));
        let returns = self.returns.iter().map(Stereo::buffer_ref);
        for (stem, pair) in tracks.chain([Stem::Delay, Stem::Reverb].into_iter().zip(returns)) {
            sink(stem, &pair.channel_f32(0)[..size], &pair.channel_f32(1)[..size]);
        }
        sink(Stem::Bed, &self.bed_sound[0][..size], &self.bed_sound[1][..size]);
    }
}

#[inline(always)]
fn add(sums: &mut [f32], samples: &[f32], gain: f32) {
    for (sum, sample) in sums.iter_mut().zip(samples) {
        *sum += sample * gain;
    }
}

/// Adds a span of `samples`, scaled by `gain`, to its place in `channel`.
#[inline(always)]
fn send(span: &Span, gain: Curve, samples: &[f32], channel: &mut [f32]) {
    if gain.is_zero() {
        return;
    }
    if gain.is_level() {
        add(&mut channel[span.range()], samples, gain.at(0.0));
    } else {
        let frames = channel[span.range()].iter_mut().zip(samples).zip(span.progress());
        for ((sum, sample), &progress) in frames {
            *sum += sample * gain.at(progress);
        }
    }
}
