//! The clock that the music keeps time by: a device's frames, or else the system's time.

use super::FrameFit;

/// Relates the piece's seconds to the system's time, and to the frames of any device.
#[derive(Debug, Clone, Default)]
pub struct MasterClock {
    /// The system's time at which second zero is heard.
    origin: f64,
    master: Option<Master>,
}

#[derive(Debug, Clone, Copy)]
struct Master {
    id: u64,
    rate: f64,
    /// Its frame at second zero.
    origin: i64,
}

impl MasterClock {
    /// Keeps time by a device, known by its `id`, or by the system. A change-over makes no jump.
    pub fn follow(&mut self, device: Option<(u64, &FrameFit)>) {
        self.master = device.map(|(id, fit)| {
            let new = || Master { id, rate: fit.rate(), origin: fit.frame_at(self.origin) };
            let master = self.master.filter(|master| master.id == id).unwrap_or_else(new);
            self.origin = fit.time_of(master.origin);
            master
        });
    }

    /// Makes everything still to come so many seconds later.
    pub fn hold_back(&mut self, seconds: f64) {
        self.origin += seconds;
        if let Some(master) = &mut self.master {
            master.origin += (seconds * master.rate).round() as i64;
        }
    }

    /// The system's time at which a second of the piece is heard.
    pub fn time_of(&self, seconds: f64) -> f64 {
        self.origin + seconds
    }

    pub fn seconds_at(&self, time: f64) -> f64 {
        time - self.origin
    }

    /// A device's frame for a second of the piece. For the master it is computed as in a render,
    /// without the fit, so that notes land on the same frames.
    pub fn frame_of(&self, seconds: f64, id: u64, fit: &FrameFit) -> i64 {
        match self.master.filter(|master| master.id == id) {
            Some(master) => master.origin + (seconds * master.rate).round() as i64,
            None => fit.frame_at(self.time_of(seconds)),
        }
    }
}
