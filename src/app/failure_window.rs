//! Shows why the program cannot play, to someone who started it without a terminal.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::quit_on_signals;
use super::window::display_available;
use crate::control::window::Input;
use crate::devices::clipboard::Clipboard;
use crate::devices::window::{Window, density, guarded};
use crate::view::{Painter, compose_failure};

/// Width and height at scale 1.
const SIZE: (f32, f32) = (640.0, 300.0);
/// It closes by itself, so that a script that nobody watches does not hang.
const LONGEST_SHOWN: Duration = Duration::from_secs(60);
const FRAME: Duration = Duration::from_millis(50);

/// Does nothing if the message on stderr will be read. Call it on the main thread.
pub fn show_if_unread(message: &str) {
    if !(display_available() && is_stderr_unread()) {
        return;
    }
    let (message, quitting) = (message.to_owned(), Arc::<AtomicBool>::default());
    let _ = quit_on_signals(&quitting);
    // There is nowhere left to tell of a failure here.
    let _ = guarded(move || {
        let (scale, opened) = (density(), Instant::now());
        let size = ((SIZE.0 * scale) as u32, (SIZE.1 * scale) as u32);
        let (mut painter, mut clipboard) = (Painter::default(), Clipboard::default());
        let mut window = Window::open("lifesynth cannot play", size, false)?;
        while opened.elapsed() < LONGEST_SHOWN && !quitting.load(Ordering::Relaxed) {
            painter.paint(&compose_failure(&message, scale, window.size()));
            window.show(&painter, &[painter.bounds()])?;
            let happened = window.wait(FRAME);
            for input in happened.inputs {
                let Input::Key(key) = input else { continue };
                match key.to_string().as_str() {
                    "esc" | "enter" | "q" => return Ok(()),
                    "ctrl+c" => drop(clipboard.write(&message)),
                    _ => {}
                }
            }
            if happened.closed {
                break;
            }
        }
        Ok(())
    });
}

/// A desktop sends it nowhere, or to the session's log. A pipe or any other file has a reader.
#[cfg(unix)]
fn is_stderr_unread() -> bool {
    use std::io::{IsTerminal, stderr, stdin, stdout};
    use std::os::unix::fs::FileTypeExt;

    use same_file::Handle;

    let Ok(ours) = Handle::stderr() else { return true };
    let is_nowhere = ours.as_file().metadata().is_ok_and(|it| {
        let is_journal = it.file_type().is_socket() && std::env::var_os("JOURNAL_STREAM").is_some();
        is_journal || it.file_type().is_char_device()
    });
    let log = std::env::home_dir().map(|home| Handle::from_path(home.join(".xsession-errors")));
    let has_terminal = stdin().is_terminal() || stdout().is_terminal() || stderr().is_terminal();
    !has_terminal && (is_nowhere || log.is_some_and(|log| log.is_ok_and(|log| log == ours)))
}

/// Explorer gives the program a console of its own, which closes with it.
#[cfg(windows)]
fn is_stderr_unread() -> bool {
    use std::io::{IsTerminal, stderr};

    let mut processes = [0; 2];
    // SAFETY: the call writes no more numbers than it is told that there is room for.
    let sharing = unsafe {
        windows_sys::Win32::System::Console::GetConsoleProcessList(processes.as_mut_ptr(), 2)
    };
    sharing == 1 && stderr().is_terminal()
}
