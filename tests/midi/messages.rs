//! The bytes of messages, which the JACK callback reads and writes.

use assert_no_alloc::assert_no_alloc;
use lifesynth::unstable::midi::Message;

#[test]
fn any_bytes_are_read_and_written_back_without_allocating() {
    let mut understood = 0;
    for status in 0..=u8::MAX {
        for data in [&[][..], &[1], &[1, 64], &[1, 64, 3], &[200], &[1, 200]] {
            let (bytes, mut buffer) = ([&[status], data].concat(), [0; 3]);
            let written = assert_no_alloc(|| Some(Message::parse(&bytes)?.encode(&mut buffer)));
            assert!(written.is_none_or(|written| written == bytes), "{bytes:?}");
            understood += usize::from(written.is_some());
        }
    }
    // Seven kinds on each channel, the song position, and four of the clock.
    assert_eq!(understood, 7 * 16 + 5);
}
