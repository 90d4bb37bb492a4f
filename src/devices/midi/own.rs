//! Knows the ports of this process, so that it never listens to itself.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Parts of the names of ports that return whatever is sent to them.
const LOOPBACKS: [&str; 4] = ["midi through", "iac driver", "loopmidi", "loopbe"];

static CLAIMED: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn claimed() -> MutexGuard<'static, Vec<String>> {
    CLAIMED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Marks a port as ours until it is dropped: a virtual one by its id, a loopback by its name.
#[derive(Debug)]
pub struct Claim(String);

impl Claim {
    pub fn new(id: String) -> Self {
        claimed().push(id.clone());
        Self(id)
    }

    /// Claims the input on which an output's messages would come back, if there is one.
    pub fn loopback(name: &str) -> Option<Self> {
        let lowered = name.to_lowercase();
        LOOPBACKS.iter().any(|part| lowered.contains(part)).then(|| Self::new(name.to_owned()))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut claimed = claimed();
        if let Some(index) = claimed.iter().position(|id| *id == self.0) {
            claimed.swap_remove(index);
        }
    }
}

pub fn is_claimed(id: &str) -> bool {
    claimed().iter().any(|claimed| claimed == id)
}
