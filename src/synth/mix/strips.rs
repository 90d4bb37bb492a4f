//! Runs every track's own effects on its bus, and follows the level of the sidechain.

use super::strip::Strip;
use crate::synth::dsp::{BLOCK, Clock, Follower, OnePole, Row, Span};
use crate::synth::notes::{TRACKS, TrackBuses};

/// The amplitude of the sidechain at which others are ducked halfway, and the time constant of
/// its fall in seconds.
const HALFWAY: f32 = 0.07;
const FALL: f32 = 0.05;
/// Ducking has nothing above this, in hertz, and so cannot click.
const SMOOTHING: f32 = 70.0;

pub struct Strips {
    clock: Clock,
    pub each: Box<[Strip]>,
    sidechain: Follower,
    smoothers: [OnePole; 2],
}

impl Strips {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            each: (0..TRACKS).map(|_| Strip::new(&clock)).collect(),
            sidechain: Follower::new(&clock, FALL),
            smoothers: [OnePole::new(SMOOTHING * clock.frame_seconds()); 2],
        }
    }

    /// Gives a bit for each track that has an effect. Those run through silence too, so that the
    /// sound does not depend on where blocks begin.
    pub fn process(&mut self, size: usize, buses: &mut TrackBuses) -> u16 {
        if self.each.iter().all(Strip::is_off) {
            self.clock.skip(size);
            return 0;
        }
        let (mut offset, mut tracks) = (0, 0);
        while let Some(span) = self.clock.next_span(&mut offset, size) {
            if span.opens {
                let running = self.each.iter_mut().filter(|strip| !strip.is_off());
                running.for_each(|strip| strip.steer(&span.began));
            }
            let pressure = self.pressure(&span, buses);
            for (track, strip) in self.each.iter_mut().enumerate().filter(|(_, it)| !it.is_off()) {
                for side in 0..2 {
                    strip.run(
                        &span,
                        side,
                        &mut buses.channel_f32_mut(2 * track + side)[span.range()],
                        &pressure,
                    );
                }
                tracks |= 1 << track;
            }
        }
        tracks
    }

    fn pressure(&mut self, span: &Span, buses: &TrackBuses) -> Row {
        let mut row = [0.0; BLOCK];
        if self.each.iter().any(Strip::ducks) {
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
