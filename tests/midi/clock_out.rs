use lifesynth::unstable::midi::{ClockOut, Message};
use lifesynth::unstable::music::Tick;
use lifesynth::unstable::protocol::{Event, EventKind, Transport};

/// In words, with a pulse as its tick alone.
fn clock(changes: &[(u64, Transport)], end: u64) -> String {
    let (mut clock, mut sent) = (ClockOut::default(), Vec::new());
    for (tick, change) in changes {
        clock.handle(&Event::new(Tick(*tick), EventKind::Transport(*change)), &mut sent);
    }
    clock.advance_to(Tick(end), &mut sent);
    let word = |(tick, message): (Tick, Message)| match message {
        Message::Pulse => tick.0.to_string(),
        other => format!("{other:?}"),
    };
    sent.into_iter().map(word).collect::<Vec<_>>().join(" ")
}

fn playing(from: u64) -> Transport {
    Transport::Playing { from: Tick(from) }
}

fn stopped(at: u64) -> Transport {
    Transport::Stopped { at: Tick(at) }
}

#[test]
fn the_first_pulse_after_start_is_the_downbeat_and_a_beat_has_24() {
    assert_eq!(clock(&[(0, stopped(0)), (70, playing(0))], 160), "0 40 Start 70 110 150");
    assert_eq!(clock(&[(0, playing(0))], 960).split(' ').count(), 1 + 24);
}

#[test]
fn a_jump_is_stop_position_continue() {
    let changes = [(0, playing(0)), (50, stopped(50)), (50, playing(3840))];
    assert_eq!(clock(&changes, 100), "Start 0 40 Stop SongPosition(16) Continue 50 90");
}

#[test]
fn from_between_sixteenths_a_follower_joins_at_the_next() {
    let changes = [(0, playing(0)), (10, stopped(10)), (100, playing(410))];
    assert_eq!(clock(&changes, 211), "Start 0 Stop 40 80 130 SongPosition(2) Continue 170 210");
}
