//! Notices Enter in the terminal, without waiting for it.

/// Whether a line has been entered since the last call. A job in the background, or one whose
/// input is no terminal, never reads.
#[cfg(unix)]
pub fn was_enter_pressed() -> bool {
    let mut input = libc::pollfd { fd: libc::STDIN_FILENO, events: libc::POLLIN, revents: 0 };
    let mut line = [0_u8; 4096];
    // SAFETY: each call is given only the standard input's number, and buffers that outlive it
    // with their true lengths.
    is_listening()
        && unsafe {
            libc::poll(&raw mut input, 1, 0) == 1
                && libc::read(input.fd, line.as_mut_ptr().cast(), line.len()) > 0
        }
}

/// Whether the program has the terminal's input.
#[cfg(unix)]
pub fn is_listening() -> bool {
    // SAFETY: neither call takes a pointer or changes anything.
    unsafe { libc::tcgetpgrp(libc::STDIN_FILENO) == libc::getpgrp() }
}

#[cfg(windows)]
pub fn was_enter_pressed() -> bool {
    use windows_sys::Win32::System::Console as console;

    let (mut events, mut count) = ([console::INPUT_RECORD::default(); 64], 0);
    // SAFETY: the reading is given room for as many events as it is told, and does not wait, since
    // some are there. Only an event of a key is read as one.
    unsafe {
        let input = console::GetStdHandle(console::STD_INPUT_HANDLE);
        console::GetNumberOfConsoleInputEvents(input, &mut count) != 0
            && count > 0
            && console::ReadConsoleInputW(input, events.as_mut_ptr(), 64, &mut count) != 0
            && events.iter().take(count as usize).any(|event| {
                u32::from(event.EventType) == console::KEY_EVENT
                    && event.Event.KeyEvent.bKeyDown != 0
                    && event.Event.KeyEvent.uChar.UnicodeChar == u16::from(b'\r')
            })
    }
}

#[cfg(windows)]
pub fn is_listening() -> bool {
    std::io::IsTerminal::is_terminal(&std::io::stdin())
}
