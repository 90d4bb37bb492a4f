//! Keeps a panic in any thread but the scheduler's from ending the music.

use super::Notices;
use crate::devices::threads::{Worker, restart_on_panic};

/// Starts a thread that runs `work` by [`keep_running`].
pub fn spawn(name: &'static str, notices: &Notices, work: impl FnMut() + Send + 'static) -> Worker {
    let notices = notices.clone();
    Worker::spawn(name, move || keep_running(name, &notices, work).unwrap_or_default())
}

/// Runs `work`, and after each panic says so and runs it again. `None` if it keeps panicking.
pub fn keep_running<T>(name: &str, notices: &Notices, work: impl FnMut() -> T) -> Option<T> {
    let warn = |what| notices.warn(format!("a fault in the program {what}; playing on"));
    let result = restart_on_panic(|| warn(format!("restarted the {name} thread")), work);
    if result.is_none() {
        warn(format!("keeps recurring and has stopped the {name} thread"));
    }
    result
}
