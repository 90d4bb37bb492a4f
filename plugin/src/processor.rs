//! The host's audio thread. In real time it never allocates, frees, locks or waits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use clack_extensions::params::PluginAudioProcessorParams;
use clack_plugin::events::event_types::TransportEvent;
use clack_plugin::prelude::*;
use lifesynth::unstable::engine::host::HostTransport;
use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use crate::entry::Shared;
use crate::events::{self, Gestures, Input, KeysDown};
use crate::head_start::HeadStart;
use crate::instrument::Link;
use crate::main_thread::MainThread;
use crate::playout::{Channels, Playout, Timing};
use crate::ports::output_count;

/// Some seconds' worth, at the shortest blocks in common use.
const INPUTS: usize = 8192;
const PLAYOUTS: usize = 2;
/// Seconds without a change after which a player has let go of a control.
const GESTURE_REST: f64 = 0.3;
/// The time between looks at a worker that is waited for.
const LOOK: Duration = Duration::from_micros(50);
/// Beats by which Ardour may round its position up. It would not record a first note that is early.
const ARDOUR_ROUNDING: f64 = 1.0 / 3840.0;

/// Sends to the instrument.
struct Sender<'a> {
    shared: &'a Shared,
    inputs: HeapProd<Input>,
    /// The frames that the host has asked for so far, and those that have been passed on.
    frame: i64,
    passed: i64,
}

impl Sender<'_> {
    fn is_offline(&self) -> bool {
        self.shared.instance.is_offline.load(Ordering::Relaxed)
    }

    fn send(&mut self, input: Input) -> bool {
        if self.inputs.is_full() && self.is_offline() {
            self.shared.instance.work();
        }
        let is_sent = self.inputs.try_push(input).is_ok();
        if !is_sent {
            self.shared.instance.has_lost_input.store(true, Ordering::Relaxed);
        }
        is_sent
    }

    /// Passes on the events of a block, and the time between them.
    fn send_events(&mut self, events: &InputEvents, length: u32) {
        let parameters = &self.shared.instance.parameters;
        for event in events {
            let frame = self.frame + i64::from(event.header().time().min(length));
            events::read(event, parameters, |input| {
                self.run_to(frame);
                self.send(input);
            });
        }
        self.run_to(self.frame + i64::from(length));
        self.shared.instance.host_frame.store(self.frame, Ordering::Relaxed);
        match self.is_offline() {
            true => self.shared.instance.work(),
            false => self.shared.worker.wake(),
        }
    }

    fn run_to(&mut self, frame: i64) {
        if frame > self.passed {
            self.passed = frame;
            self.send(Input::Run(frame));
        }
    }
}

pub struct Processor<'a> {
    sender: Sender<'a>,
    playout: Box<Playout>,
    /// A reset takes a new playout, which the worker makes, and gives it the old one to free.
    fresh: HeapCons<Box<Playout>>,
    spent: HeapProd<Box<Playout>>,
    /// The frame of the last reset; `None` until the worker could be told.
    start: Option<i64>,
    longest: usize,
    timing: Timing,
    head_start: HeadStart,
    /// When the last block was asked for, and its length.
    last_block: (Instant, Duration),
    notes_on: KeysDown,
    has_notes_to_end: bool,
    gestures: Gestures,
}

impl Processor<'_> {
    fn ask_for_playout(&mut self) {
        let frame = self.sender.frame;
        self.start = self.sender.send(Input::Reset(frame)).then_some(frame);
    }

    /// Lets the worker reach what this block needs, if the host is so far ahead that it can wait.
    fn keep_pace(&mut self, length: u32) {
        let (now, played) = (Instant::now(), f64::from(length) / self.timing.rate);
        let last = std::mem::replace(&mut self.last_block, (now, Duration::from_secs_f64(played)));
        let deadline = now + self.head_start.spare_time(last.1, now - last.0);
        let (computed, needed) =
            (&self.sender.shared.instance.computed, self.sender.frame - self.timing.ahead);
        while computed.load(Ordering::Acquire) < needed && Instant::now() < deadline {
            std::thread::sleep(LOOK);
        }
    }

    /// Other hosts give the position of what goes into a plug-in. Ardour gives that of what comes
    /// out, which is earlier by the latency.
    fn transport(&self, event: Option<&TransportEvent>) -> HostTransport {
        let mut transport = events::transport_of(event);
        if self.sender.shared.is_in_ardour && transport.is_playing {
            let minutes = f64::from(self.playout.latency) / self.timing.rate / 60.0;
            let entering = |(beat, bpm): (f64, f64)| beat + bpm * minutes - ARDOUR_ROUNDING;
            transport.beat = transport.beat.zip(transport.bpm).map(entering);
        }
        transport
    }

    fn play(&mut self, process: Process, audio: &mut Audio, events: Events) {
        let (frame, length) = (self.sender.frame, audio.frames_count());
        if self.start.is_none() {
            self.ask_for_playout();
        }
        self.sender.send(Input::Transport(self.transport(process.transport)));
        self.sender.send_events(events.input, length);
        self.sender.frame += i64::from(length);
        self.keep_pace(length);
        while !self.spent.is_full()
            && let Some(fresh) = self.fresh.try_pop()
        {
            let _ = self.spent.try_push(std::mem::replace(&mut self.playout, fresh));
        }

        let rest = (GESTURE_REST * self.timing.rate) as i64;
        self.gestures.tell(&self.sender.shared.instance.parameters, frame, rest, events.output);
        if std::mem::take(&mut self.has_notes_to_end) {
            self.notes_on.release(events.output);
        }
        if self.start != Some(self.playout.start) {
            return silence(audio);
        }
        while let Some((due, message)) = self.playout.message_before(self.sender.frame) {
            self.notes_on.send((due - frame).max(0) as u32, message, events.output);
        }
        // A block is longer than the host has promised only by its mistake.
        for offset in (0..length as usize).step_by(self.longest) {
            let part = self.longest.min(length as usize - offset);
            let outputs: &[Channels] = self.playout.render(frame + offset as i64, part);
            each_channel(audio, |port, side, samples| {
                let samples = &mut samples[offset..offset + part];
                match outputs.get(port).and_then(|channels| channels.get(side)) {
                    Some(channel) => samples.copy_from_slice(&channel[..part]),
                    None => samples.fill(0.0),
                }
            });
        }
    }
}

/// Visits the host's buffers by port and side. It may leave out those that it does not use.
fn each_channel(audio: &mut Audio, mut visit: impl FnMut(usize, usize, &mut [f32])) {
    for (index, mut port) in audio.output_ports().enumerate() {
        let Some(mut channels) = port.channels().ok().and_then(SampleType::into_f32) else {
            continue;
        };
        for side in 0..channels.channel_count() {
            if !channels.raw_data()[side as usize].is_null()
                && let Some(samples) = channels.channel_mut(side)
            {
                visit(index, side as usize, samples);
            }
        }
    }
}

fn silence(audio: &mut Audio) {
    each_channel(audio, |_, _, samples| samples.fill(0.0));
}

impl<'a> PluginAudioProcessor<'a, Shared, MainThread<'a>> for Processor<'a> {
    fn activate(
        _: HostAudioProcessorHandle<'a>,
        main_thread: &MainThread<'a>,
        shared: &'a Shared,
        config: PluginAudioConfiguration,
    ) -> Result<Self, PluginError> {
        if !(1.0..=1e7).contains(&config.sample_rate) {
            return Err(PluginError::Message("that is no sample rate"));
        }
        let longest = config.max_frames_count.max(1);
        let (inputs, received) = HeapRb::new(INPUTS).split();
        let ((made, fresh), (spent, returned)) =
            (HeapRb::new(PLAYOUTS).split(), HeapRb::new(PLAYOUTS).split());
        let timing = Timing::new(config.sample_rate, longest);
        let link = Link {
            timing,
            shape: (output_count(shared.has_stems), longest as usize),
            bends: !shared.sends_notes_alone,
            inputs: received,
            fresh: made,
            spent: returned,
            unsent: None,
        };
        let playout = shared.instance.with(|instrument| instrument.connect(link));
        let playout = playout.ok_or(PluginError::Message("the instrument could not start"))?;
        main_thread.set_latency(playout.latency);
        Ok(Self {
            sender: Sender { shared, inputs, frame: 0, passed: 0 },
            playout,
            fresh,
            spent,
            start: Some(0),
            longest: longest as usize,
            timing,
            head_start: HeadStart::default(),
            last_block: (Instant::now(), Duration::ZERO),
            notes_on: main_thread.notes_on.take(),
            has_notes_to_end: true,
            gestures: main_thread.gestures.take(),
        })
    }

    fn process(
        &mut self,
        process: Process,
        mut audio: Audio,
        events: Events,
    ) -> Result<ProcessStatus, PluginError> {
        let has_panicked = self.sender.shared.instance.has_panicked.swap(false, Ordering::Relaxed);
        if has_panicked {
            self.reset();
        }
        if catch_unwind(AssertUnwindSafe(|| self.play(process, &mut audio, events))).is_err() {
            silence(&mut audio);
            self.reset();
        }
        Ok(ProcessStatus::Continue)
    }

    fn reset(&mut self) {
        if self.start != Some(self.sender.frame) {
            self.has_notes_to_end = true;
            self.ask_for_playout();
        }
    }

    fn deactivate(self, main_thread: &MainThread<'a>) {
        // No event can be sent now, so the next activation ends these.
        main_thread.notes_on.set(self.notes_on);
        main_thread.gestures.set(self.gestures);
        self.sender.shared.instance.with(|instrument| instrument.disconnect());
    }
}

impl PluginAudioProcessorParams for Processor<'_> {
    fn flush(&mut self, input: &InputEvents, output: &mut OutputEvents) {
        self.sender.send_events(input, 0);
        self.gestures.tell(&self.sender.shared.instance.parameters, self.sender.frame, 0, output);
    }
}
