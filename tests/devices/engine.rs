//! The engine as the live program runs it, on simulated time, against `render`.

use std::sync::Arc;

use assert_no_alloc::assert_no_alloc;
use lifesynth::unstable::engine::{
    Dispatcher, EventSink, Faults, Feed, Outputs, Renderer, RendererEvent, Scheduler, StampedEvent,
    Timeline, TransportSource,
};
use lifesynth::unstable::files::take::{Take, TakeWriter};
use lifesynth::unstable::midi::Destination;
use lifesynth::unstable::render::{Performance, render_take};
use lifesynth::unstable::synth::SynthEvent;
use lifesynth::{Command, Event, EventKind, Piece, RenderOptions, Tick};

use crate::music::{piece, score};

const RATE: u32 = 48_000;
/// Frames in a buffer, and by which the scheduler runs ahead. Neither divides a beat.
const BUFFER: usize = 441;
const HORIZON: usize = 1500;

/// Events with their seconds.
#[derive(Default)]
pub struct Log(pub Vec<(Event, f64)>);

impl EventSink for Log {
    fn handle(&mut self, stamped: &StampedEvent, _: &Timeline) {
        self.0.push((stamped.event.clone(), stamped.seconds));
    }
}

pub fn rendered_events(piece: &Piece) -> Vec<(Event, f64)> {
    let mut performance = Performance::new(piece, &RenderOptions::default(), &|_| true).unwrap();
    let mut log = Log::default();
    while performance.advance(&mut log) {}
    log.0
}

/// An audio device on which second 0 is heard as soon as the limiter allows.
struct Device {
    feed: Feed,
    events: Vec<(Event, f64)>,
}

impl Device {
    fn send(&mut self, seconds: Option<f64>, event: RendererEvent) {
        match seconds.map(|seconds| (seconds * f64::from(RATE)).round() as i64) {
            Some(frame) => self.feed.send_at(frame + self.feed.latency(), event),
            None => self.feed.send_now(event),
        }
    }
}

impl Outputs for Device {
    fn send_to_synth(&mut self, seconds: Option<f64>, kind: &EventKind) {
        SynthEvent::from_event(kind).into_iter().for_each(|it| self.send(seconds, it.into()));
    }

    fn set_ringing_out(&mut self, is_on: bool, seconds: f64) {
        let event = if is_on { RendererEvent::RingOut } else { RendererEvent::PlayOn };
        self.send(Some(seconds), event);
    }

    fn publish(&mut self, stamped: &StampedEvent) {
        self.events.push((stamped.event.clone(), stamped.seconds));
    }
}

struct Live {
    scheduler: Scheduler,
    sink: Dispatcher<Device>,
    renderer: Renderer,
    faults: Arc<Faults>,
    /// Left and right in turn.
    samples: Vec<f32>,
}

impl Live {
    fn new(piece: &Piece) -> Self {
        let faults = Arc::<Faults>::default();
        let (renderer, feed) = Renderer::new(RATE, faults.clone());
        let device = Device { feed, events: Vec::new() };
        let mut sink = Dispatcher::new(device, &[Destination::default()], &[]);
        let mut scheduler = Scheduler::new(piece, &TransportSource::Internal);
        scheduler.set_time_of_day(0.0, 12.0 * 3600.0);
        scheduler.flush(&mut sink);
        Self { scheduler, sink, renderer, faults, samples: Vec::new() }
    }

    fn play_buffer(&mut self) {
        let seconds = |ahead| (self.samples.len() / 2 + ahead) as f64 / f64::from(RATE);
        let transport = &mut TransportSource::Internal;
        self.scheduler.advance(seconds(0), seconds(HORIZON), transport, &mut self.sink);
        let (mut left, mut right) = ([0.0; BUFFER], [0.0; BUFFER]);
        assert_no_alloc(|| self.renderer.process(&mut left, &mut right));
        self.samples.extend(left.into_iter().zip(right).flat_map(<[f32; 2]>::from));
    }

    fn ring_out(&mut self) {
        while !self.sink.outputs.feed.has_rung_out() {
            assert!(self.samples.len() < 2 * 120 * RATE as usize, "it never rings out");
            self.play_buffer();
        }
    }
}

fn float_options() -> RenderOptions {
    RenderOptions::default().with_float_samples()
}

#[test]
fn live_a_render_and_a_rendered_take_give_the_same_events_and_samples_to_the_end_of_the_tail() {
    let folder = tempfile::tempdir().unwrap();
    let (wav, take) = (folder.path().join("piece.wav"), folder.path().join("piece.take"));
    let read = || -> Vec<f32> {
        hound::WavReader::open(&wav).unwrap().into_samples().map(Result::unwrap).collect()
    };
    for (name, output) in [("garden", "auto"), ("groove", "midi"), ("clock", "auto")] {
        let mut piece = Piece::preset(name).unwrap();
        piece.set("length", "3 bars").unwrap();
        piece.set("track.1.output", output).unwrap();
        let mut live = Live::new(&piece);
        live.ring_out();
        assert_eq!(live.faults.summary(), None);
        let Device { feed, events } = live.sink.outputs;
        assert_eq!(events, rendered_events(&piece), "{name}");

        lifesynth::render(&piece, &wav, &float_options()).unwrap();
        let rendered = read();
        let (heard, rest) = live.samples[2 * feed.latency() as usize..].split_at(rendered.len());
        assert!(heard == rendered && heard.iter().any(|sample| sample.abs() > 0.01), "{name}");
        assert!(rest.len() < 2 * BUFFER && rest.iter().all(|sample| *sample == 0.0), "{name}");

        let mut writer = TakeWriter::new(std::fs::File::create(&take).unwrap(), name).unwrap();
        events.iter().for_each(|(event, seconds)| writer.write(event, *seconds).unwrap());
        render_take(&Take::open(&take).unwrap(), &wav, &float_options(), &|_| true).unwrap();
        // A take holds settings to four decimals.
        let replayed = read();
        assert_eq!(replayed.len(), rendered.len(), "{name}");
        assert!(replayed.iter().zip(&rendered).all(|(a, b)| (a - b).abs() < 1e-4), "{name}");
    }
}

#[test]
fn a_piece_that_is_started_again_after_its_tail_is_heard() {
    let mut live = Live::new(&piece(&["length=1 bars", "bpm=240"]));
    live.ring_out();
    let silent = live.samples.len();
    let transport = &mut TransportSource::Internal;
    live.scheduler.command(Command::Start, 0.0, transport, &mut live.sink).unwrap();
    (0..50).for_each(|_| live.play_buffer());
    assert!(!live.sink.outputs.feed.has_rung_out());
    assert!(live.samples[silent..].iter().any(|sample| sample.abs() > 0.01));
}

#[test]
fn each_minute_reaches_a_clock_on_the_same_tick_however_time_is_divided() {
    let mut piece = Piece::preset("clock").unwrap();
    piece.set("length", "150s").unwrap();
    let played = |after_midnight: f64, turn: f64| {
        let transport = &mut TransportSource::Internal;
        let (mut scheduler, mut log) = (Scheduler::new(&piece, transport), Log::default());
        scheduler.set_time_of_day(0.0, after_midnight);
        for now in (0..).map(|turns| f64::from(turns) * turn).take_while(|now| *now < 170.0) {
            scheduler.advance(now, now + turn, transport, &mut log);
        }
        log.0
    };
    let (noon, rendered) = (12.0 * 3600.0, rendered_events(&piece));
    assert!(played(noon, 0.0037) == rendered && played(noon, 7.0) == rendered);
    // Half a minute later the first digits are the same, and the next come sooner.
    let later = played(noon + 30.0, 0.0037);
    let (_, (_, seconds)) = later.iter().zip(&rendered).find(|(one, other)| one != other).unwrap();
    assert!((30.0..60.0).contains(seconds), "{seconds}");
}

/// Seconds in a turn, and ticks in a bar of the test's piece.
const TURN: f64 = 0.002;
const BAR: u64 = 3840;

/// A scheduler on its own tempo, turn by turn.
struct Run(Scheduler, Log);

impl Run {
    fn new() -> Self {
        Self(Scheduler::new(&piece(&["bpm=600"]), &TransportSource::Internal), Log::default())
    }

    fn command(&mut self, command: Command) {
        self.0.command(command, 0.0, &mut TransportSource::Internal, &mut self.1).unwrap();
    }

    fn turn(&mut self) {
        let now = self.0.computed();
        self.0.advance(now, now + TURN, &mut TransportSource::Internal, &mut self.1);
    }

    fn bar(&self) -> u64 {
        self.0.sequencer().place().0 / BAR
    }
}

fn keys<'a>(kinds: impl Iterator<Item = &'a EventKind>) -> Vec<u8> {
    let key = |kind: &EventKind| match kind {
        EventKind::NoteOn(note) => Some(note.pitch.key()),
        _ => None,
    };
    kinds.filter_map(key).collect()
}

#[test]
fn the_music_and_commands_go_on_during_a_far_jump_which_lands_on_the_right_notes() {
    let mut run = Run::new();
    run.command(Command::Locate(Tick(1001 * BAR)));
    (0..110).for_each(|_| run.turn());
    let first_beats: Vec<u8> = score(3).into_iter().map(|(_, key)| key).collect();
    assert_eq!((run.bar(), keys(run.1.0.iter().map(|it| &it.0.kind))), (0, first_beats));
    run.command(Command::Play { track: 0, key: 100, velocity: 90 });
    assert_eq!(keys(run.1.0.iter().map(|it| &it.0.kind)).last(), Some(&100));

    while run.bar() < 1001 {
        run.1.0.clear();
        run.turn();
    }
    (0..190).for_each(|_| run.turn());
    let wanted = score(4008).into_iter().filter(|(beat, _)| *beat >= 4004).map(|(_, key)| key);
    assert_eq!(keys(run.1.0.iter().map(|it| &it.0.kind)), wanted.collect::<Vec<_>>());
}

#[test]
fn a_near_jump_is_made_at_once_and_it_or_a_restart_replaces_a_far_one() {
    for (command, bar) in [(Command::Locate(Tick(3 * BAR)), 3), (Command::Restart, 0)] {
        let mut run = Run::new();
        run.command(Command::Locate(Tick(1000 * BAR)));
        run.command(command);
        assert_eq!(run.bar(), bar);
        assert!(!run.0.continue_jump(&mut run.1));
    }
}
