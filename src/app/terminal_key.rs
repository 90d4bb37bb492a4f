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

#[cfg(not(unix))]
pub fn was_enter_pressed() -> bool {
    false
}

#[cfg(not(unix))]
pub fn is_listening() -> bool {
    false
}
