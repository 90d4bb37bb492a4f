//! Turns signals into an orderly end, so that no note is left on.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::{consts, flag};

use super::Requests;

/// From now on, Ctrl-C, SIGTERM and the closing of the terminal set `quitting`.
pub fn quit_on_signals(quitting: &Arc<AtomicBool>) -> io::Result<()> {
    for signal in consts::TERM_SIGNALS {
        flag::register(*signal, quitting.clone())?;
    }
    #[cfg(windows)]
    {
        flag::register(consts::SIGBREAK, quitting.clone())?;
        delay_closing()?;
    }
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

/// Windows ends the process as soon as the handler for a closed console returns. This one never
/// does, which leaves five seconds for the program to end by itself.
#[cfg(windows)]
fn delay_closing() -> io::Result<()> {
    use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};

    extern "system" fn handle(event: u32) -> i32 {
        // The lower numbers are Ctrl-C and Ctrl-Break, which are left to the next handler.
        if event < CTRL_CLOSE_EVENT {
            return 0;
        }
        let _ = signal_hook::low_level::raise(consts::SIGBREAK);
        loop {
            std::thread::park();
        }
    }
    // SAFETY: the handler has the signature that Windows calls, and does not unwind.
    match unsafe { SetConsoleCtrlHandler(Some(handle), 1) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Notices Ctrl-Z.
#[derive(Debug, Clone, Default)]
pub struct Signals {
    wants_suspension: Arc<AtomicBool>,
}

impl Signals {
    /// From now on, a signal to end makes the instrument quit.
    pub fn catch(requests: &Requests) -> io::Result<Self> {
        let (signals, quitting) = (Self::default(), requests.quitting.clone());
        quit_on_signals(&quitting)?;
        #[cfg(unix)]
        {
            flag::register(consts::SIGTSTP, signals.wants_suspension.clone())?;
            // A real-time thread gets this on passing an inherited RLIMIT_RTTIME. Unhandled, it kills.
            flag::register(consts::SIGXCPU, Arc::default())?;
        }
        Ok(signals)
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
