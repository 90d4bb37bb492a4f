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
use lifesynth::{Command, Event, EventKind, Piece, RenderOptions};

use crate::music::piece;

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
