//! Tells the time of day to a piece that writes it on its board.

use std::sync::Arc;

use super::Ends;
use crate::protocol::Command;

#[derive(Debug, Default)]
pub struct TimeOfDay {
    /// The hour and minute that were told last, and the name of the piece that heard them.
    told: Option<(u8, u8, Arc<str>)>,
}

impl TimeOfDay {
    /// Tells each new minute, and the present one to a piece that has just started.
    pub fn tell(&mut self, ends: &Ends) {
        let piece = &ends.state.snapshot().piece;
        let now = piece.world.clock.then(|| {
            let now = jiff::ZonedDateTime::now();
            (now.hour().unsigned_abs(), now.minute().unsigned_abs(), piece.name.clone())
        });
        if let Some(&(hour, minute, _)) = now.as_ref().filter(|_| now != self.told) {
            ends.requests.send(Command::Time { hour, minute });
        }
        self.told = now;
    }
}
