//! Real-time priority for the threads that keep time.

use audio_thread_priority::{AudioThreadPriorityError, RtPriorityHandle};

/// A period of 2 ms as frames and a sample rate, from which macOS sets the thread's share of time.
const PERIOD: (u32, u32) = (96, 48_000);

/// The numbers are Linux's priorities. They are low, so that the sound server's threads come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    Scheduler = 2,
    #[cfg(target_os = "linux")]
    Audio = 3,
    Midi = 4,
}

/// Asks for real-time scheduling of this thread, and says whether it was granted.
pub fn raise_priority(priority: Priority) -> bool {
    promote(priority, audio_thread_priority::promote_current_thread_to_real_time)
}

/// From now on, the system neither throttles this program nor goes to sleep for lack of input.
/// It would do both to one that is hidden behind a DAW and sends only MIDI. On Windows this lasts
/// as long as the calling thread.
pub fn stay_awake() {
    #[cfg(target_os = "macos")]
    {
        use objc2_foundation::{NSActivityOptions, NSProcessInfo, ns_string};
        let options = NSActivityOptions::UserInitiated | NSActivityOptions::LatencyCritical;
        let process = NSProcessInfo::processInfo();
        // Releasing the activity would end it.
        std::mem::forget(process.beginActivityWithOptions_reason(options, ns_string!("playing")));
    }
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Power as power;
        // SAFETY: the call takes only flags.
        unsafe { power::SetThreadExecutionState(power::ES_CONTINUOUS | power::ES_SYSTEM_REQUIRED) };
    }
}

type Promoted = Result<RtPriorityHandle, AudioThreadPriorityError>;

#[cfg(target_os = "linux")]
fn promote(priority: Priority, request: impl FnOnce(u32, u32) -> Promoted) -> bool {
    // The crate has one level for the whole process, so threads take turns to set and use it.
    static LEVEL: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = LEVEL.lock();
    audio_thread_priority::set_rt_priority(Some(priority as u8));
    // Built without D-Bus, the crate sets no RLIMIT_RTTIME, but a desktop may have. A real-time
    // thread that works past it is killed, and a large world can keep the scheduler that busy.
    let is_at_risk = priority == Priority::Scheduler && has_time_limit();
    !is_at_risk && request(PERIOD.0, PERIOD.1).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn promote(_: Priority, request: impl FnOnce(u32, u32) -> Promoted) -> bool {
    request(PERIOD.0, PERIOD.1).is_ok()
}

#[cfg(target_os = "linux")]
fn has_time_limit() -> bool {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the call only fills in `limit`, which outlives it.
    unsafe { libc::getrlimit(libc::RLIMIT_RTTIME, &mut limit) };
    limit.rlim_cur != libc::RLIM_INFINITY
}

/// The thread of an audio callback. On Linux another thread raises its priority, since asking can
/// allocate. On Windows only the thread itself can ask, and on macOS it is raised already.
#[derive(Default)]
pub struct CallbackThread {
    #[cfg(target_os = "linux")]
    identity: std::sync::OnceLock<audio_thread_priority::RtPriorityThreadInfo>,
    #[cfg(target_os = "linux")]
    is_granted: std::sync::OnceLock<bool>,
}

impl CallbackThread {
    /// The callback calls this on its first run. It neither allocates nor waits.
    pub fn identify(&self) {
        #[cfg(target_os = "linux")]
        if let Ok(identity) = audio_thread_priority::get_current_thread_info() {
            let _ = self.identity.set(identity);
        }
        // cpal's feature `realtime` would bring a second `audio_thread_priority`, and two do not link.
        #[cfg(windows)]
        {
            use windows_sys::Win32::System::Threading::AvSetMmThreadCharacteristicsW;
            // SAFETY: the name ends in a zero, and the call only fills in the number.
            unsafe { AvSetMmThreadCharacteristicsW(windows_sys::w!("Pro Audio"), &mut 0) };
        }
    }

    /// Asks once, as soon as the callback has run.
    pub fn raise_priority(&self) {
        #[cfg(target_os = "linux")]
        if let Some(identity) = self.identity.get() {
            self.is_granted.get_or_init(|| {
                promote(Priority::Audio, |frames, rate| {
                    audio_thread_priority::promote_thread_to_real_time(*identity, frames, rate)
                })
            });
        }
    }
}
