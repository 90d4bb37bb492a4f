//! A progress bar for long work, and Ctrl-C to end it cleanly.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::app::quit_on_signals;

const STEPS: u64 = 1000;

/// Shown on stderr if that is a terminal, and cleared when dropped.
pub struct Progress {
    bar: ProgressBar,
    interrupted: Arc<AtomicBool>,
}

impl Progress {
    pub fn start(task: &'static str) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(STEPS).with_style(style).with_message(task);
        let interrupted = Arc::new(AtomicBool::new(false));
        // Without a handler a signal still ends the work; it only leaves a draft behind.
        let _ = quit_on_signals(&interrupted);
        Self { bar: bar.with_finish(ProgressFinish::AndClear), interrupted }
    }

    /// Shows the share that is done, from 0 to 1. False once the user has interrupted.
    pub fn goes_on(&self, done: f64) -> bool {
        self.bar.set_position((done * STEPS as f64) as u64);
        !self.interrupted.load(Ordering::Relaxed)
    }
}
