//! JACK's interface in a build without the feature `jack`. Nothing can be opened.

#![allow(dead_code, reason = "a plan is made, and refused unread")]

#[path = "plan.rs"]
mod plan;

use std::sync::Arc;

pub use plan::{HOST, Plan, Socket};

use super::midi::{Halves, Input, Listener};
use super::{AddedPorts, Attachment, Connection, DeviceError, DeviceKind};
use crate::engine::Faults;

#[derive(Debug, Clone, Default)]
pub struct Patchbay {}

impl Patchbay {
    pub fn open(
        &self,
        _: &Plan,
        _: &Arc<Faults>,
    ) -> Result<(Box<dyn Connection>, Attachment), DeviceError> {
        Err(refusal())
    }

    pub fn is_open(&self) -> bool {
        false
    }

    pub fn provide(&self, _: usize, _: bool) -> Result<Option<AddedPorts>, DeviceError> {
        Ok(None)
    }

    pub fn disconnect(&self, _: Socket) {}

    pub fn connect(&self, _: Socket, _: &str) -> Result<Box<dyn Connection>, DeviceError> {
        Err(refusal())
    }
}

pub fn is_running() -> bool {
    false
}

pub fn list(_: DeviceKind) -> Vec<String> {
    Vec::new()
}

pub(super) fn open_output(_: &str) -> Result<Halves, DeviceError> {
    Err(refusal())
}

pub(super) fn open_input(_: &str, _: Listener) -> Result<Input, DeviceError> {
    Err(refusal())
}

fn refusal() -> DeviceError {
    DeviceError::Refused("this build has no JACK; build with `--features jack`".into())
}
