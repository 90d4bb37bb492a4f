//! Tap tempo.

use std::collections::VecDeque;
use std::time::Duration;

/// Taps that are averaged: two bars of four.
const REMEMBERED: usize = 9;
/// One gap could be a slip of the finger.
const FEWEST: usize = 3;
/// Gaps of 600 and of 20 beats a minute. A shorter one is a contact bouncing.
const SHORTEST: Duration = Duration::from_millis(100);
const LONGEST: Duration = Duration::from_secs(3);
/// A gap that differs from the others by more than this share starts a new tempo.
const TOLERANCE: f64 = 0.35;

#[derive(Debug, Clone, Default)]
pub struct Taps(VecDeque<Duration>);

impl Taps {
    /// Takes a tap, and gives the tempo in beats a minute once there is one.
    pub fn tap(&mut self, now: Duration) -> Option<f64> {
        let gap = self.0.back().map_or(Duration::MAX, |last| now.saturating_sub(*last));
        if gap < SHORTEST {
            return None;
        } else if gap > LONGEST {
            self.0.clear();
        } else if self.beat().is_some_and(|beat| (gap.as_secs_f64() / beat - 1.0).abs() > TOLERANCE)
        {
            self.0.drain(..self.0.len() - 1);
        } else if self.0.len() == REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back(now);
        self.beat().filter(|_| self.0.len() >= FEWEST).map(|beat| (600.0 / beat).round() / 10.0)
    }

    /// The mean gap, in seconds.
    fn beat(&self) -> Option<f64> {
        let gaps = self.0.len().checked_sub(1).filter(|gaps| *gaps > 0)?;
        Some((*self.0.back()? - *self.0.front()?).as_secs_f64() / gaps as f64)
    }
}
