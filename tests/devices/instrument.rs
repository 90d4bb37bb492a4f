//! The scheduler on the system's clock, through its ends.

use std::time::{Duration, Instant};

use lifesynth::unstable::app::{Demands, Ends, Instrument, TimedEvent, status_line};
use lifesynth::unstable::files::studio::Studio;
use lifesynth::unstable::music::Tick;
use lifesynth::unstable::piece::{Piece, Value};
use lifesynth::unstable::protocol::{Command, EventKind, Link};
use lifesynth::unstable::sequencer::Sequencer;

use crate::engine::rendered_events;
use crate::music::piece;

pub const PATIENCE: Duration = Duration::from_secs(30);

pub fn silent(piece: &Piece) -> (Instrument, Ends) {
    let mut studio = Studio::default();
    studio.audio.is_on = false;
    let instrument = Instrument::open(piece, &studio, &Demands::default()).unwrap();
    let ends = instrument.ends().clone();
    (instrument, ends)
}

pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_done() {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn live_gives_the_events_of_a_render_at_their_seconds_and_quits_at_the_end() {
    let mut piece = Piece::preset("garden").unwrap();
    piece.set("bpm", 600.0).unwrap();
    piece.set("length", "6 bars").unwrap();
    let (mut instrument, ends) = silent(&piece);
    let events = ends.state.subscribe("the test");
    instrument.begin();
    let live: Vec<TimedEvent> = std::iter::from_fn(|| events.recv_timeout(PATIENCE).ok()).collect();
    assert!(ends.state.is_quitting());

    let rendered = rendered_events(&piece);
    assert!(rendered.len() > 100 && rendered.last().unwrap().0.kind == EventKind::End);
    let live: Vec<_> = live.into_iter().map(|timed| (timed.event, timed.seconds)).collect();
    let (same, rest) = live.split_at(rendered.len());
    assert_eq!(same, rendered);
    assert!(!rest.iter().any(|(event, _)| matches!(event.kind, EventKind::NoteOn(_))));
}

#[test]
fn a_snapshot_is_never_shown_before_it_is_heard() {
    let (mut instrument, ends) = silent(&piece(&["bpm=600"]));
    let events = ends.state.subscribe("the test");
    instrument.begin();
    for timed in events.iter().filter(|it| matches!(it.event.kind, EventKind::Beat { .. })).take(8)
    {
        wait_until(|| ends.state.snapshot().tick > timed.event.tick);
        assert!(Instant::now() >= timed.deadline);
    }
}

#[test]
fn a_flood_of_knob_turns_ends_on_its_last_value_and_quitting_ends_every_note() {
    let piece = piece(&["track.1.length=4"]);
    let (mut instrument, ends) = silent(&piece);
    let events = ends.state.subscribe("the test");
    instrument.begin();
    wait_until(|| !ends.state.snapshot().notes.is_empty());
    let key = piece.key("track.1.brightness").unwrap();
    (0..=4000).for_each(|step| ends.requests.send(Command::Turn(key, f64::from(step) / 4000.0)));
    wait_until(|| ends.state.snapshot().piece.get(key) == Value::Number(1.0));
    drop(instrument);

    let events: Vec<EventKind> = events.iter().map(|timed| timed.event.kind).collect();
    let count = |is: fn(&EventKind) -> bool| events.iter().filter(|kind| is(kind)).count();
    let started = count(|kind| matches!(kind, EventKind::NoteOn(_)));
    assert!(started > 0 && started == count(|kind| matches!(kind, EventKind::NoteOff(_))));
}

#[test]
fn a_refusal_and_a_missing_destination_are_warnings() {
    let piece = piece(&["track.1.destination=moog"]);
    let (mut instrument, ends) = silent(&piece);
    instrument.begin();
    ends.requests.send(Command::Set(piece.key("bpm").unwrap(), f64::NAN.into()));
    wait_until(|| ends.state.status().messages.len() == 2);
    let told: Vec<String> = ends.state.status().messages.into_iter().map(|it| it.text).collect();
    assert!(told.iter().any(|text| text.contains("no destination `moog`")), "{told:?}");
    assert!(told.iter().any(|text| text.contains("from 1 to 600")), "{told:?}");
}

#[test]
fn the_sequencer_is_copied_after_the_commands_sent_so_far_and_after_the_end() {
    let piece = piece(&[]);
    let (mut instrument, ends) = silent(&piece);
    instrument.begin();
    let key = piece.key("track.1.brightness").unwrap();
    let brightness = || ends.state.sequencer().unwrap().piece().get(key);
    ends.requests.send(Command::Set(key, 0.25.into()));
    assert_eq!(brightness(), Value::Number(0.25));
    ends.requests.send(Command::Set(key, 0.75.into()));
    drop(instrument);
    assert_eq!(brightness(), Value::Number(0.75));
}

/// It prints how long the answers took, which depends on the machine and is not asserted.
#[test]
fn a_far_jump_holds_up_neither_notes_nor_commands_nor_quitting() {
    let mut piece = Piece::preset("garden").unwrap();
    piece.set("size", "256x256").unwrap();
    let (mut instrument, ends) = silent(&piece);
    let events = ends.state.subscribe("the test");
    instrument.begin();
    let far = Tick::from_beats(4 * 90_000);
    ends.requests.send(Command::Locate(far));
    let asked = ends.state.sequencer().unwrap().now();
    let mut slowest = Duration::ZERO;
    let later = |timed: &TimedEvent| timed.event.tick > asked;
    for _ in events
        .iter()
        .filter(later)
        .filter(|it| matches!(it.event.kind, EventKind::NoteOn(_)))
        .take(8)
    {
        let start = Instant::now();
        assert!(ends.state.sequencer().unwrap().place() < far);
        slowest = slowest.max(start.elapsed());
    }
    let start = Instant::now();
    drop(instrument);
    println!("slowest answer {slowest:?}; quitting {:?}", start.elapsed());
    assert!(ends.state.sequencer().unwrap().place() < far);
}

#[test]
fn the_status_line_shows_the_place_the_board_and_what_is_wrong() {
    let mut sequencer = Sequencer::new(&piece(&[]));
    sequencer.advance_to(Tick::from_beats(6) + 1, &mut Vec::new());
    let (_instrument, ends) = silent(&piece(&[]));
    ends.notices.update_status(|status| status.midi = Link::Waiting("moog".into()));
    ends.notices.faults().dropouts.add(2);
    assert_eq!(
        status_line(&sequencer.snapshot(), &ends.state.status()),
        "bar 2.3  [▂▂▃▄▄▂│▂▂▂▂▂▂▂▂▂]  waiting: moog  2 dropouts  C major   37 cells"
    );
}
