//! Turns signals and panics into an orderly end, so that no note is left on.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::{consts, flag};

use super::Requests;

/// From now on, Ctrl-C, SIGTERM and SIGHUP set `quitting`.
pub fn quit_on_signals(quitting: &Arc<AtomicBool>) -> io::Result<()> {
    for signal in consts::TERM_SIGNALS {
        flag::register(*signal, quitting.clone())?;
    }
    #[cfg(windows)]
    flag::register(consts::SIGBREAK, quitting.clone())?;
    #[cfg(unix)]
    {
        if !is_ignored(consts::SIGHUP) {
            flag::register(consts::SIGHUP, quitting.clone())?;
        }
        // A file past its size limit then fails to be written, like one on a full disk.
        flag::register(consts::SIGXFSZ, Arc::default())?;
    }
    Ok(())
}

/// What has happened to the process.
#[derive(Debug, Clone, Default)]
pub struct Signals {
    has_panicked: Arc<AtomicBool>,
    wants_suspension: Arc<AtomicBool>,
}

impl Signals {
    /// From now on, a signal to end or a panic in any thread makes the instrument quit.
    pub fn catch(requests: &Requests) -> io::Result<Self> {
        let (signals, quitting) = (Self::default(), requests.quitting.clone());
        quit_on_signals(&quitting)?;
        #[cfg(unix)]
        {
            flag::register(consts::SIGTSTP, signals.wants_suspension.clone())?;
            // A real-time thread that overruns must not kill us.
            flag::register(consts::SIGXCPU, Arc::default())?;
        }
        let (report, has_panicked) = (std::panic::take_hook(), signals.has_panicked.clone());
        std::panic::set_hook(Box::new(move |panic| {
            has_panicked.store(true, Ordering::Relaxed);
            quitting.store(true, Ordering::Relaxed);
            report(panic);
        }));
        Ok(signals)
    }

    pub fn has_panicked(&self) -> bool {
        self.has_panicked.load(Ordering::Relaxed)
    }

    /// After Ctrl-Z: runs `prepare`, and then suspends the process until it is continued.
    pub fn suspend_if_asked(&self, prepare: impl FnOnce()) {
        if self.wants_suspension.swap(false, Ordering::Relaxed) {
            prepare();
            #[cfg(unix)]
            let _ = signal_hook::low_level::emulate_default_handler(consts::SIGTSTP);
        }
    }
}

/// True under `nohup`, which asks us to outlive the terminal.
#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
