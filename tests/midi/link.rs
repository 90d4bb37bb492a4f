//! The real sequencer in a simulated Link session, on simulated time. `scripts/check-link` puts the
//! program in a real one.

use std::sync::Arc;

use lifesynth::unstable::engine::{
    EventSink, LinkChange, LinkClock, LinkReading, Scheduler, StampedEvent, Timeline,
    TransportSource,
};
use lifesynth::unstable::music::Tick;
use lifesynth::unstable::piece::Piece;
use lifesynth::unstable::protocol::{Command, EventKind, Transport};

const TURN: f64 = 0.002;
const HORIZON: f64 = 0.04;

#[derive(Default)]
struct Ear {
    /// The second of each beat, and its number in the bar.
    beats: Vec<(f64, u8)>,
    stops: u32,
    latest: f64,
}

impl EventSink for Ear {
    fn handle(&mut self, StampedEvent { event, seconds, .. }: &StampedEvent, _: &Timeline) {
        assert!(*seconds > self.latest - 1e-9, "time went back to {seconds} at {event:?}");
        self.latest = *seconds;
        match event.kind {
            EventKind::Beat { beat, .. } => self.beats.push((*seconds, beat)),
            EventKind::Transport(Transport::Stopped { .. }) => self.stops += 1,
            _ => {}
        }
    }
}

struct Jam {
    scheduler: Scheduler,
    transport: TransportSource,
    ear: Ear,
    now: f64,
    /// As it is now.
    session: LinkReading,
}

fn piece(name: &str, bpm: f64) -> Piece {
    let mut piece = Piece::preset(name).unwrap();
    piece.set("bpm", bpm).unwrap();
    piece
}

impl Jam {
    /// A piece at 100 BPM, and a session at 130.
    fn new(peers: u64, shares_start: bool) -> Self {
        let transport = TransportSource::Link(Box::new(LinkClock::new(shares_start)));
        let session = LinkReading { beat: 41.3, bpm: 130.0, peers, start: None };
        let scheduler = Scheduler::new(&piece("plain", 100.0), &transport);
        Self { scheduler, transport, ear: Ear::default(), now: -HORIZON, session }
    }

    fn run(&mut self, seconds: f64) -> &mut Self {
        for _ in 0..(seconds / TURN) as u32 {
            self.transport.link().into_iter().for_each(|it| it.receive(self.now, self.session));
            self.scheduler.advance(
                self.now,
                self.now + HORIZON,
                &mut self.transport,
                &mut self.ear,
            );
            let session = &mut self.session;
            for (after, change) in
                self.transport.link().into_iter().flat_map(|it| it.take_changes())
            {
                let then = session.beat + after * session.bpm / 60.0;
                match change {
                    LinkChange::Tempo(bpm) => {
                        assert!((20.0..=999.0).contains(&bpm));
                        (session.beat, session.bpm) = (then - after * bpm / 60.0, bpm);
                    }
                    LinkChange::Phase { beat, bar } => {
                        assert_eq!(session.peers, 0, "it moved the bar lines of its peers");
                        session.beat += (beat - then + bar / 2.0).rem_euclid(bar) - bar / 2.0;
                    }
                    LinkChange::Playing(is_on) => session.start = is_on.then_some(0.0),
                }
            }
            self.now += TURN;
            session.beat += TURN * session.bpm / 60.0;
        }
        self
    }

    fn command(&mut self, command: Command) -> &mut Self {
        self.scheduler.command(command, self.now, &mut self.transport, &mut self.ear).unwrap();
        self
    }

    fn set(&mut self, key: &str, value: &str) -> &mut Self {
        let key = self.scheduler.sequencer().piece().key(key).unwrap();
        self.command(Command::Set(key, value.into()))
    }

    fn bpm(&self) -> f64 {
        self.scheduler.sequencer().bpm()
    }

    /// Plays on, and checks each beat against a bar of so many beats, each `ratio` of the session's.
    #[track_caller]
    fn assert_in_step(&mut self, bar: f64, ratio: f64) {
        let (heard, per_second) = (self.ear.beats.len(), self.session.bpm / 60.0 / ratio);
        self.run(8.5 / per_second);
        assert!(self.ear.beats.len() >= heard + 4, "it does not play at {:?}", self.session);
        for (seconds, number) in &self.ear.beats[heard..] {
            let beat = self.session.beat / ratio + (seconds - self.now) * per_second;
            let off = (beat - f64::from(*number) + bar / 2.0).rem_euclid(bar) - bar / 2.0;
            assert!((off / per_second).abs() < 1e-4, "beat {number} is {off} beats off");
        }
    }
}

#[test]
fn joining_or_opening_a_piece_takes_the_sessions_tempo_and_bar_lines() {
    let mut jam = Jam::new(1, false);
    jam.assert_in_step(4.0, 1.0);
    assert_eq!((jam.session.bpm, jam.bpm(), jam.ear.beats[0].1), (130.0, 130.0, 0));
    jam.command(Command::Load(Arc::new(piece("groove", 80.0)))).run(3.0).assert_in_step(4.0, 1.0);
    assert_eq!((jam.session.bpm, jam.bpm()), (130.0, 130.0));
    let saved = jam.scheduler.sequencer().saved();
    assert_eq!(saved.get(saved.key("bpm").unwrap()), 80.0.into(), "the session's is not saved");
}

#[test]
fn a_tempo_goes_both_ways_over_the_whole_range() {
    let mut jam = Jam::new(1, false);
    jam.run(3.0).set("bpm", "90").run(1.0).assert_in_step(4.0, 1.0);
    assert_eq!(jam.session.bpm, 90.0);
    let stops = jam.ear.stops;
    for bpm in [140.0, 20.0, 600.0, 120.0] {
        jam.session.bpm = bpm;
        jam.run(1.5).assert_in_step(4.0, 1.0);
        assert_eq!((jam.bpm(), jam.ear.stops), (bpm, stops));
    }
    jam.session.bpm = 999.0;
    jam.run(2.0).assert_in_step(4.0, 2.0);
    jam.set("bpm", "15").run(20.0).assert_in_step(4.0, 2.0);
    assert_eq!((jam.session.bpm, jam.bpm()), (30.0, 15.0));
}

#[test]
fn alone_or_joined_by_a_peer_it_keeps_its_own_time() {
    let mut jam = Jam::new(0, false);
    let link = std::mem::replace(&mut jam.transport, TransportSource::Internal);
    jam.scheduler = Scheduler::new(&piece("plain", 100.0), &jam.transport);
    for transport in [link, TransportSource::Internal] {
        jam.run(2.1).session.peers = u64::from(transport.is_internal());
        jam.run(2.1).transport = transport;
        jam.scheduler.change_leader(&jam.transport, &mut jam.ear);
    }
    assert_eq!((jam.run(2.0).session.bpm, jam.ear.beats.len()), (100.0, 18));
    for (number, (seconds, _)) in jam.ear.beats.iter().enumerate() {
        assert!((seconds - 0.6 * number as f64).abs() < 1e-6, "beat {number} at {seconds}");
    }
}

#[test]
fn it_finds_the_bar_lines_again_when_either_side_jumps() {
    let mut jam = Jam::new(0, false);
    jam.run(2.0).assert_in_step(4.0, 1.0);
    jam.session = LinkReading { beat: 1000.9, bpm: 125.0, peers: 2, start: None };
    jam.run(0.1).assert_in_step(4.0, 1.0);
    jam.command(Command::Locate(Tick(5000))).run(2.0).assert_in_step(4.0, 1.0);
    jam.set("meter", "3/4").run(4.0).assert_in_step(3.0, 1.0);
    assert_eq!(jam.session.bpm, 125.0);
}

#[test]
fn start_and_stop_are_shared_only_if_chosen() {
    for is_shared in [false, true] {
        let mut jam = Jam::new(1, is_shared);
        let plays = |jam: &mut Jam| jam.run(3.1).scheduler.sequencer().is_playing();
        assert_eq!(plays(&mut jam), !is_shared);
        jam.session.start = Some(0.0);
        jam.run(0.1).assert_in_step(4.0, 1.0);
        jam.session.start = None;
        assert_eq!(plays(&mut jam), !is_shared);

        jam.command(Command::Stop).run(0.3);
        let heard = jam.ear.beats.len();
        jam.command(Command::StartOrStop).assert_in_step(4.0, 1.0);
        assert_eq!((jam.ear.beats[heard].1, jam.session.start.is_some()), (0, is_shared));
        assert!(!plays(jam.command(Command::StartOrStop)) && jam.session.start.is_none());
    }
}
