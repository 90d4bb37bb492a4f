//! Runs every track's own effects on its bus, and follows the level of the sidechain.

use fearless_simd::Simd;

use super::strip::Strip;
use crate::synth::dsp::{BLOCK, Clock, Follower, OnePole, Row, Span};
use crate::synth::notes::{TRACKS, TrackBuses, each_track};

/// The amplitude of the sidechain at which others are ducked halfway, and the time constant of
/// its fall in seconds.
const HALFWAY: f32 = 0.07;
const FALL: f32 = 0.05;
/// Ducking has nothing above this, in hertz, and so cannot click.
const SMOOTHING: f32 = 70.0;

pub struct Strips {
    clock: Clock,
    each: Box<[Strip]>,
    /// A bit for each that may have an effect.
    running: u16,
    sidechain: Follower,
    smoothers: [OnePole; 2],
}

impl Strips {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            each: (0..TRACKS).map(|_| Strip::new(&clock)).collect(),
            running: 0,
            sidechain: Follower::new(&clock, FALL),
            smoothers: [OnePole::new(SMOOTHING * clock.frame_seconds()); 2],
        }
    }

    /// A track's effects, to be changed.
    pub fn of(&mut self, track: usize) -> &mut Strip {
        self.running |= 1 << track;
        &mut self.each[track]
    }

    /// Gives a bit for each track that has an effect. Those run through silence too, so that the
    /// sound does not depend on where blocks begin.
    #[inline(always)]
    pub fn process<S: Simd>(&mut self, simd: S, size: usize, buses: &mut TrackBuses) -> u16 {
        let (mut offset, mut tracks) = (0, 0);
        while self.running != 0
            && let Some(span) = self.clock.next_span(&mut offset, size)
        {
            for track in each_track(self.running) {
                let strip = &mut self.each[track];
                if span.opens && !strip.is_off() {
                    strip.steer(&span.began);
                }
                self.running &= !(u16::from(strip.is_off()) << track);
            }
            let pressure = self.pressure(&span, buses);
            for track in each_track(self.running) {
                let mut buses = buses.buffer_mut();
                self.each[track].run(
                    simd,
                    &span,
                    span.outputs(&mut buses.subset(2 * track, 2)),
                    &pressure,
                );
            }
            tracks |= self.running;
        }
        self.clock.skip(size - offset);
        tracks
    }

    fn pressure(&mut self, span: &Span, buses: &TrackBuses) -> Row {
        let mut row = [0.0; BLOCK];
        if each_track(self.running).any(|track| self.each[track].ducks()) {
            for channel in (0..2 * TRACKS).filter(|channel| self.each[channel / 2].is_sidechain) {
                let bus = &buses.buffer_ref().channel_f32(channel)[span.range()];
                row.iter_mut().zip(bus).for_each(|(peak, sample)| *peak = sample.abs().max(*peak));
            }
            for value in &mut row[..span.frames] {
                let squared = self.sidechain.follow(*value).powi(2);
                let pressure = squared / (squared + HALFWAY * HALFWAY);
                *value = self.smoothers.iter_mut().fold(pressure, |it, smoother| smoother.low(it));
            }
        }
        row
    }
}
