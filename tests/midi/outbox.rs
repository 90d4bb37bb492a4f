use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use lifesynth::unstable::devices::midi::{Sender, Sink};
use lifesynth::unstable::midi::{AT_ONCE, Message, Outbox, Post};

const fn on(key: u8) -> Message {
    Message::NoteOn { channel: 0, key, velocity: 100 }
}

const fn off(key: u8) -> Message {
    Message::NoteOff { channel: 0, key }
}

/// An outbox whose port can be made to refuse.
struct Port {
    outbox: Outbox,
    is_blocked: bool,
}

impl Port {
    fn new() -> Self {
        Self { outbox: Outbox::new(1000), is_blocked: false }
    }

    /// What the port takes of some posts by the time `now`.
    fn run(&mut self, posts: &[Post], now: i64) -> Vec<Message> {
        let mut taken = Vec::new();
        let mut send = |message| {
            taken.extend((!self.is_blocked).then_some(message));
            !self.is_blocked
        };
        posts.iter().for_each(|post| self.outbox.post(*post, &mut send));
        self.outbox.send_due(now, &mut |_, message| send(message));
        taken
    }
}

#[test]
fn messages_go_by_time_with_the_clock_first_but_never_overtake_on_a_channel() {
    let other = Message::NoteOn { channel: 1, key: 1, velocity: 1 };
    let posts = [
        (50, on(60)),
        (40, off(60)),
        (AT_ONCE, on(61)),
        (50, Message::Pulse),
        (10, other),
        (99, off(61)),
    ];
    let mut port = Port::new();
    assert_eq!(port.run(&posts.map(|(time, message)| Post::At(time, message)), 49), [other]);
    assert_eq!(port.run(&[], 50), [Message::Pulse, on(60), off(60), on(61)]);
}

#[test]
fn cancelling_drops_notes_that_have_not_started_and_ends_those_that_have() {
    let mut port = Port::new();
    assert_eq!(port.run(&[Post::At(0, on(60))], 0), [on(60)]);
    let waiting = [off(60), on(62)].map(|message| Post::At(10, message));
    assert_eq!(port.run(&waiting, 5), []);
    assert_eq!(port.run(&[Post::Cancel, Post::At(6, off(62))], 20), [off(60)]);
}

#[test]
fn a_panic_costs_a_follower_no_pulse_but_a_stop_overtakes_them() {
    let pulses = [10, 20, 30].map(|time| Post::At(time, Message::Pulse));
    let mut port = Port::new();
    port.run(&pulses, 5);
    assert!(!port.run(&[Post::Cancel, Post::Silence], 5).contains(&Message::Pulse));
    assert_eq!(port.run(&[], 10), [Message::Pulse]);
    assert_eq!(port.run(&[Post::At(25, Message::Stop)], 25), [Message::Pulse, Message::Stop]);
    assert_eq!(port.run(&[], 30), []);

    port.run(&[Post::At(30, Message::Start), Post::At(40, Message::Pulse)], 30);
    assert_eq!(port.run(&[Post::Release], 50), [Message::Stop]);
}

#[test]
fn after_a_suspension_old_notes_do_not_burst_out() {
    let mut port = Port::new();
    port.run(&[Post::At(0, on(60))], 0);
    let posts = [off(60), on(62), off(62)].map(|message| Post::At(10, message));
    assert_eq!(port.run(&posts, 5000), [off(60)]);
}

#[test]
fn a_note_off_that_a_port_refuses_is_sent_when_it_can_be() {
    let mut port = Port::new();
    port.run(&[Post::At(0, on(60))], 0);
    port.is_blocked = true;
    port.run(&[Post::At(1, off(60)), Post::At(1, on(61))], 1);
    port.is_blocked = false;
    assert_eq!(port.run(&[Post::At(2, off(61))], 2), [off(60)]);
}

#[test]
fn a_synth_that_returns_gets_the_note_offs_that_it_may_have_missed() {
    let mut port = Port::new();
    port.run(&[on(60), on(62), off(60)].map(|message| Post::At(0, message)), 0);
    port.run(&[Post::Lost, Post::At(1, off(62))], 1);
    assert_eq!(port.run(&[Post::Found], 2), [off(60), off(62)]);
}

#[test]
fn a_panic_sends_each_note_off_before_the_controllers_that_some_synths_ignore() {
    let mut port = Port::new();
    port.run(&[Post::At(0, on(60))], 0);
    let sent = port.run(&[Post::Silence], 0);
    let first =
        [64, 123, 120].map(|controller| Message::Control { channel: 0, controller, value: 0 });
    assert_eq!((sent[0], &sent[1..4], sent.len()), (off(60), &first[..], 49));
}

struct Calling<F>(F);

impl<F: FnMut(Message) + Send> Sink for Calling<F> {
    fn send(&mut self, bytes: &[u8]) -> bool {
        self.0(Message::parse(bytes).unwrap());
        true
    }
}

fn sender(call: impl FnMut(Message) + Send + 'static) -> Sender {
    let sender = Sender::start(Instant::now(), Arc::default());
    assert!(sender.plug(Box::new(Calling(call))));
    sender
}

#[test]
fn one_blocked_port_delays_no_other_and_each_is_left_as_it_was_found() {
    let gate = Arc::new(Mutex::new(()));
    let closed = gate.lock().unwrap();
    let blocked = sender({
        let gate = gate.clone();
        move |_| drop(gate.lock())
    });
    let (taken, received) = mpsc::channel();
    let free = sender(move |message| taken.send(message).unwrap());
    let bend = |value| Message::Bend { channel: 0, value };
    for message in [Message::Start, bend(9000), on(60)] {
        assert!(blocked.post(Post::At(AT_ONCE, message)) && free.post(Post::At(AT_ONCE, message)));
        assert_eq!(received.recv_timeout(Duration::from_secs(20)), Ok(message));
    }
    drop((closed, free));
    assert_eq!(received.iter().collect::<Vec<_>>(), [off(60), bend(8192), Message::Stop]);
}

#[test]
fn a_sender_thread_that_panics_releases_its_notes_and_goes_on() {
    let (taken, received) = mpsc::channel();
    let sender = sender(move |message| {
        assert_ne!(message, on(13), "a fault, on purpose");
        taken.send(message).unwrap();
    });
    assert!(sender.post(Post::At(AT_ONCE, on(60))) && sender.post(Post::At(AT_ONCE, on(13))));
    let next = || received.recv_timeout(Duration::from_secs(20)).unwrap();
    assert_eq!([next(), next()], [on(60), off(60)]);
    assert!(sender.post(Post::At(AT_ONCE, on(61))));
    assert_eq!(next(), on(61));
}
