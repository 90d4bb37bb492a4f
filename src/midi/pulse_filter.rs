//! Locks to the phase and period of a jittery clock.
//!
//! It fits lines through the latest pulses, from few to many, and trusts the longest that still
//! agrees with all the shorter ones to within the clock's own jitter. A steady clock is thus
//! averaged over a bar, while a ramp or a jump in tempo shortens the filter's memory by itself.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

const WINDOWS: [usize; 7] = [2, 4, 8, 16, 32, 64, 96];
const MEMORY: usize = 96;
/// Pulses needed before the jitter can be judged.
const FEWEST_JUDGED: usize = 8;
/// Standard deviations within which two fits agree, and a pulse is where it was expected.
const AGREEMENT: f64 = 2.5;
const EXPECTED: f64 = 4.0;
/// Seconds of jitter that even a clock counted in frames has.
const LEAST_JITTER: f64 = 20e-6;
/// Seconds between pulses, a little beyond 600 and 1 BPM.
const PERIODS: RangeInclusive<f64> = 0.003..=3.0;

#[derive(Debug, Clone)]
pub struct PulseFilter {
    /// When the latest pulses came, oldest first.
    times: VecDeque<f64>,
    /// The filtered time of the latest pulse.
    phase: f64,
    period: f64,
    jitter: f64,
    was_late: bool,
}

impl PulseFilter {
    /// Assumes a tempo until two pulses have come.
    pub fn new(bpm: f64) -> Self {
        let period = 60.0 / (24.0 * bpm);
        Self { times: VecDeque::new(), phase: 0.0, period, jitter: LEAST_JITTER, was_late: false }
    }

    pub fn phase(&self) -> f64 {
        self.phase
    }

    /// Seconds between pulses.
    pub fn period(&self) -> f64 {
        self.period
    }

    pub fn bpm(&self) -> f64 {
        60.0 / (24.0 * self.period)
    }

    /// Whether the period has been measured, and is not merely assumed.
    pub fn is_locked(&self) -> bool {
        self.times.len() >= FEWEST_JUDGED
    }

    /// Takes the first pulse after a start or a silence, which may have any phase.
    pub fn restart(&mut self, time: f64) {
        let error = time - (self.phase + self.period);
        if error.abs() > EXPECTED * self.jitter {
            self.times.iter_mut().for_each(|earlier| *earlier += error);
            self.phase += error;
        }
        self.pulse(time);
    }

    pub fn pulse(&mut self, time: f64) {
        if self.times.len() == MEMORY {
            self.times.pop_front();
        }
        self.times.push_back(time);
        self.spread_burst();
        // One late pulse was probably held up on its way. A second means a slower tempo.
        let is_late =
            self.is_locked() && time - (self.phase + self.period) > EXPECTED * self.jitter;
        if !std::mem::replace(&mut self.was_late, is_late) && is_late {
            self.phase += self.period;
            return;
        }
        self.jitter = self.measure_jitter();
        let (phase, period) = self.best_fit().unwrap_or((time, self.period));
        (self.phase, self.period) =
            if PERIODS.contains(&period) { (phase, period) } else { (time, self.period) };
    }

    /// Pulses that arrive together were sent a period apart, and only the last is on time.
    fn spread_burst(&mut self) {
        let count = self.times.len();
        let span = count.min(48) - 1;
        if span == 0 {
            return;
        }
        let mean = (self.times[count - 1] - self.times[count - 1 - span]) / span as f64;
        if self.times[count - 1] - self.times[count - 2] < mean / 4.0 {
            for later in (1..count).rev() {
                let sent = self.times[later] - mean;
                if self.times[later - 1] <= sent + mean / 4.0 {
                    break;
                }
                self.times[later - 1] = sent;
            }
        }
    }

    /// The jitter's standard deviation, measured on changes of interval so that a ramp adds little.
    fn measure_jitter(&self) -> f64 {
        let bend = |at: usize| self.times[at] - 2.0 * self.times[at - 1] + self.times[at - 2];
        let squares: f64 = (2..self.times.len()).map(|at| bend(at).powi(2)).sum();
        (squares / (6.0 * self.times.len().max(3) as f64 - 12.0)).sqrt().max(LEAST_JITTER)
    }

    fn best_fit(&self) -> Option<(f64, f64)> {
        let count = self.times.len();
        if !self.is_locked() {
            return (count > 1).then(|| self.fit(count));
        }
        let (mut low, mut high, mut best) = (f64::MIN, f64::MAX, None);
        for window in WINDOWS.map(|window| window.min(count)) {
            let (phase, period) = self.fit(window);
            let pulses = window as f64;
            let deviation = self.jitter * ((4.0 * pulses - 2.0) / (pulses * (pulses + 1.0))).sqrt();
            low = low.max(phase - AGREEMENT * deviation);
            high = high.min(phase + AGREEMENT * deviation);
            if low > high {
                break;
            }
            best = Some((phase, period));
        }
        best
    }

    /// The least-squares line through the last `window` pulses: its newest time, and its slope.
    fn fit(&self, window: usize) -> (f64, f64) {
        let newest = self.times[self.times.len() - 1];
        let (pulses, middle) = (window as f64, (window - 1) as f64 / 2.0);
        let (mut sum, mut moment) = (0.0, 0.0);
        for (age, time) in self.times.iter().rev().take(window).enumerate() {
            sum += time - newest;
            moment += (middle - age as f64) * (time - newest);
        }
        let slope = moment * 12.0 / (pulses * (pulses * pulses - 1.0));
        (newest + sum / pulses + slope * middle, slope)
    }
}
