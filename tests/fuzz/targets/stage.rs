//! A sequencer whose events go out as MIDI and OSC, and are checked on the way.

use std::collections::BTreeSet;

use lifesynth::unstable::control::perform::osc::Broadcast;
use lifesynth::unstable::midi::{Destination, Message, Router};
use lifesynth::unstable::protocol::Request;
use lifesynth::{Command, Event, EventKind, Piece, Sequencer, Tick};

use super::fit_to_show;

pub const BEAT: u64 = 960;

/// Two tracks and two scenes on a small board, so that a run is short and most commands apply.
pub fn small_piece() -> Piece {
    thread_local! {
        static PIECE: Piece = Piece::from_toml(include_str!("../cases/preset/small.toml")).unwrap();
    }
    PIECE.with(Piece::clone)
}

pub struct Stage {
    pub sequencer: Sequencer,
    events: Vec<Event>,
}

impl Stage {
    pub fn new(piece: &Piece) -> Self {
        Self { sequencer: Sequencer::new(piece), events: Vec::new() }
    }

    pub fn play(&mut self, ticks: u64) {
        self.sequencer.advance_to(self.sequencer.now() + ticks, &mut self.events);
    }

    pub fn ask(&mut self, request: impl Into<Request>) {
        if let Request::Command(command) = request.into()
            && let Err(refusal) = self.sequencer.apply(command)
        {
            fit_to_show(&refusal.to_string());
        }
    }

    /// Lets what is waiting for its bar happen, stops, and gives all the events.
    pub fn finish(mut self) -> Vec<Event> {
        self.play(5 * BEAT);
        let snapshot = self.sequencer.snapshot();
        let names = snapshot.tracks.iter().map(|track| &track.name);
        names.chain([&snapshot.key, &snapshot.chord]).for_each(|name| fit_to_show(name));
        assert!(snapshot.phrase.is_none_or(|phrase| phrase.letter.is_ascii_uppercase()));
        self.ask(Command::Stop);
        self.play(1);
        check_events(&self.events, &[Destination::default()]);
        self.events
    }
}

/// Every note is playable and ends once, both as events and on each MIDI port.
pub fn check_events(events: &[Event], destinations: &[Destination]) {
    assert!(events.is_sorted_by_key(|event| event.tick));
    let (mut router, mut routed) = (Router::new(destinations), Vec::new());
    let (mut broadcast, mut sounding) = (Broadcast::default(), BTreeSet::new());
    for event in events {
        match &event.kind {
            EventKind::NoteOn(note) => {
                assert!((-1.0..=128.0).contains(&note.pitch.0), "{note:?}");
                assert!((1..=127).contains(&note.velocity) && note.pan.abs() <= 1.0, "{note:?}");
                assert!(sounding.insert(note.id), "{note:?}");
            }
            EventKind::NoteOff(id) => assert!(sounding.remove(id), "{id:?}"),
            EventKind::Tempo(bpm) => assert!((1.0..=600.0).contains(bpm), "{bpm}"),
            EventKind::Route { route, .. } => {
                fit_to_show(&router.fallback(route).unwrap_or_default())
            }
            _ => {}
        }
        router.handle(event, &mut routed);
        broadcast.packet(event, 16);
    }
    assert!(sounding.is_empty(), "{sounding:?} never end");

    router.advance_to(events.last().map_or(Tick(0), |last| last.tick) + 1, &mut routed);
    let mut down = BTreeSet::new();
    for sent in routed {
        assert_eq!(Message::parse(sent.message.encode(&mut [0; 3])), Some(sent.message));
        match sent.message {
            Message::NoteOn { channel, key, .. } => down.insert((sent.port, channel, key)),
            Message::NoteOff { channel, key } => down.remove(&(sent.port, channel, key)),
            _ => false,
        };
    }
    assert!(down.is_empty(), "{down:?} stay down");
}
