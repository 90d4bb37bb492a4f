//! A running fit of a device's frames to the system's time.

/// Seconds of reports in the first median, and in each later one.
const FIRST_WINDOW: f64 = 0.06;
const WINDOW: f64 = 0.25;
const FEWEST_REPORTS: usize = 3;
/// A small difference is corrected gradually, over so many medians.
const SMOOTHING: u32 = 8;
/// A difference of more seconds means a dropout or a new latency, and is corrected at once.
const JUMP: f64 = 0.01;

/// Knows when any frame is heard. Times are seconds on the system's clock.
#[derive(Debug, Clone)]
pub struct FrameFit {
    rate: f64,
    /// When frame zero was heard, had the device always run as it does now.
    origin: f64,
    medians: u32,
    /// The origins that the reports of this window imply, and the frames that they cover.
    window: Vec<f64>,
    covered: u64,
    /// The longest run of the callback in the last window, and in this one.
    longest: [u32; 2],
}

impl FrameFit {
    pub fn new(rate: u32) -> Self {
        let rate = rate.into();
        Self { rate, origin: 0.0, medians: 0, window: Vec::new(), covered: 0, longest: [0; 2] }
    }

    /// Takes a run of `frames` from `frame` on, whose first is heard at about `heard`.
    pub fn observe(&mut self, frame: u64, frames: u32, heard: f64) {
        self.window.push(heard - frame as f64 / self.rate);
        self.covered += u64::from(frames);
        self.longest[1] = self.longest[1].max(frames);
        let length = if self.is_locked() { WINDOW } else { FIRST_WINDOW };
        if (self.covered as f64) < length * self.rate || self.window.len() < FEWEST_REPORTS {
            return;
        }
        let middle = self.window.len() / 2;
        let error = *self.window.select_nth_unstable_by(middle, f64::total_cmp).1 - self.origin;
        self.medians = if error.abs() > JUMP { 1 } else { SMOOTHING.min(self.medians + 1) };
        self.origin += error / f64::from(self.medians);
        self.window.clear();
        (self.covered, self.longest) = (0, [self.longest[1], 0]);
    }

    pub fn is_locked(&self) -> bool {
        self.medians > 0
    }

    /// Forgets what it knows, as after the process stood still.
    pub fn unlock(&mut self) {
        self.window.clear();
        (self.medians, self.covered) = (0, 0);
    }

    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// The most frames that the callback has lately made at once.
    pub fn buffer(&self) -> u32 {
        self.longest[0].max(self.longest[1])
    }

    pub fn time_of(&self, frame: i64) -> f64 {
        self.origin + frame as f64 / self.rate
    }

    pub fn frame_at(&self, time: f64) -> i64 {
        ((time - self.origin) * self.rate).round() as i64
    }
}
