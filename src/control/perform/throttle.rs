//! Thins a flood of knob movements to the latest value of each parameter.

use std::time::Duration;

use crate::piece::Key;
use crate::protocol::{Command, Request};

/// The least time between two values of a knob. The first after a rest does not wait.
const INTERVAL: Duration = Duration::from_millis(5);

#[derive(Debug, Clone, Default)]
pub struct Throttle {
    /// At most one for each parameter.
    waiting: Vec<(Key, Request)>,
    next: Duration,
}

impl Throttle {
    /// Passes on `requests` in order, but holds back knobs that have only just been passed on.
    pub fn pass(
        &mut self,
        requests: impl IntoIterator<Item = Request>,
        now: Duration,
        mut send: impl FnMut(Request),
    ) {
        for request in requests {
            match request {
                Request::Command(Command::Turn(key, _) | Command::Set(key, _))
                    if key.param().is_continuous() =>
                {
                    self.waiting.retain(|(earlier, _)| *earlier != key);
                    self.waiting.push((key, request));
                }
                // A scene that is stored now must hold the knobs that were turned before.
                request => {
                    self.waiting.drain(..).for_each(|(_, knob)| send(knob));
                    send(request);
                }
            }
        }
        if now >= self.next && !self.waiting.is_empty() {
            self.next = now + INTERVAL;
            self.waiting.drain(..).for_each(|(_, knob)| send(knob));
        }
    }
}
