//! What transport buttons do until they are mapped.

use super::{Input, Mmc};
use crate::midi::Message;
use crate::music::Tick;
use crate::protocol::{Command, Request, StudioRequest};

/// On a port that `has_clock`, Start, Continue and Stop belong to that clock, or are its echo.
pub fn usual_request(input: Input, has_clock: bool) -> Option<Request> {
    let command = match input {
        Input::Message(_) if has_clock => return None,
        Input::Message(Message::Start) => Command::Restart,
        Input::Message(Message::Continue) | Input::Mmc(Mmc::Play | Mmc::DeferredPlay) => {
            Command::Start
        }
        Input::Message(Message::Stop) | Input::Mmc(Mmc::Stop | Mmc::Pause) => Command::Stop,
        Input::Mmc(Mmc::Rewind | Mmc::Home) => Command::Locate(Tick(0)),
        Input::Mmc(Mmc::Record) => return Some(Request::Studio(StudioRequest::Record)),
        _ => return None,
    };
    Some(command.into())
}
