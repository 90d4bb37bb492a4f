//! A host with a transport, which records what the plug-in gives.

use std::ffi::CStr;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use clack_extensions::latency::PluginLatency;
use clack_extensions::params::PluginParams;
use clack_extensions::render::{PluginRender, RenderMode};
use clack_extensions::state::PluginState;
use clack_host::events::EventFlags;
use clack_host::events::event_types::*;
use clack_host::events::spaces::CoreEventSpace;
use clack_host::prelude::*;
use clack_host::utils::BeatTime;
use clack_plugin::extensions::wrapper::PluginWrapper;
use lifesynth::unstable::midi::Message;
use lifesynth_plugin::{Entry, Instance, Lifesynth, STEREO_ID, TRACKS_ID};

/// The config folder of every instance, in place of the user's own.
pub static CONFIG: LazyLock<&Path> = LazyLock::new(|| {
    let folder = Path::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/plugin-config"));
    let _ = std::fs::remove_dir_all(folder);
    // SAFETY: only Rust's own functions, which lock it, read the environment in these tests.
    unsafe { std::env::set_var("LIFESYNTH_CONFIG", folder) };
    folder
});

#[derive(Default)]
pub struct Calls {
    pub wants_main_thread: AtomicBool,
}

impl SharedHandler<'_> for Calls {
    fn request_restart(&self) {}
    fn request_process(&self) {}
    fn request_callback(&self) {
        self.wants_main_thread.store(true, Ordering::Relaxed);
    }
}

pub struct Host;

impl HostHandlers for Host {
    type Shared<'a> = Calls;
    type MainThread<'a> = ();
    type AudioProcessor<'a> = ();
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    Offline,
    /// The worker is given the time that it needs after each block, and no block may allocate.
    RealTime,
    /// Real time in which nothing but the worker's own thread does its work.
    Unaided,
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub id: &'static CStr,
    pub name: &'static str,
    pub rate: f64,
    pub block: usize,
    pub mode: Mode,
}

/// The low rate makes the sound, which most tests ignore, quick to compute.
pub const USUAL: Setup =
    Setup { id: STEREO_ID, name: "test", rate: 8000.0, block: 256, mode: Mode::RealTime };

/// What the host's song holds.
#[derive(Debug, Clone, Copy)]
pub enum Cue {
    Value(u32, f64),
    Midi(Message),
}

pub struct Daw {
    processor: Option<StartedPluginAudioProcessor<Host>>,
    pub plugin: PluginInstance<Host>,
    pub instance: Arc<Instance>,
    pub setup: Setup,
    pub latency: i64,
    pub frame: i64,
    pub is_playing: bool,
    pub beat: f64,
    pub bpm: f64,
    /// Beats a minute, in each frame.
    pub ramp: f64,
    /// With a beat on which a bar begins.
    pub signature: Option<(u16, u16, f64)>,
    pub looped: Option<(f64, f64)>,
    /// Whether a block ends where the loop does.
    pub splits_blocks: bool,
    /// Each with its beat.
    pub song: Vec<(f64, Cue)>,
    /// Each with its frame, less the latency.
    pub messages: Vec<(i64, Message)>,
    /// What the plug-in has said of its parameters.
    pub told: Vec<String>,
    /// Every channel of every output.
    pub audio: Vec<Vec<f32>>,
    buffers: Vec<[Vec<f32>; 2]>,
    ports: AudioPorts,
    output: EventBuffer,
}

impl Daw {
    pub fn new(setup: Setup) -> Self {
        LazyLock::force(&CONFIG);
        let entry = PluginEntry::load_from_clack::<Entry>(c"lifesynth.clap").unwrap();
        let info = HostInfo::new(setup.name, "", "", "1").unwrap();
        let plugin =
            PluginInstance::new(|_| Calls::default(), |_| (), &entry, setup.id, &info).unwrap();
        // SAFETY: it is a live instance of this very type.
        let instance = unsafe {
            let share = |it: &PluginWrapper<Lifesynth>| Ok(it.shared().instance.clone());
            PluginWrapper::handle(plugin.raw_instance(), share).unwrap()
        };
        let outputs = if setup.id == TRACKS_ID { 20 } else { 1 };
        let mut daw = Self {
            processor: None,
            plugin,
            instance,
            setup,
            latency: 0,
            frame: 0,
            is_playing: false,
            beat: 0.0,
            bpm: 120.0,
            ramp: 0.0,
            signature: None,
            looped: None,
            splits_blocks: true,
            song: Vec::new(),
            messages: Vec::new(),
            told: Vec::new(),
            audio: vec![Vec::new(); 2 * outputs],
            buffers: vec![[vec![0.0; setup.block], vec![0.0; setup.block]]; outputs],
            ports: AudioPorts::with_capacity(2 * outputs, outputs),
            output: EventBuffer::with_capacity(1 << 14),
        };
        daw.activate();
        daw
    }

    /// With a state, or a preset, loaded.
    pub fn with(setup: Setup, state: &str) -> Self {
        let mut daw = Self::new(setup);
        assert!(daw.load(state.as_bytes()));
        daw
    }

    pub fn activate(&mut self) {
        self.deactivate();
        let Setup { rate, block, mode, .. } = self.setup;
        let handle = self.plugin.plugin_handle();
        let mode = if mode == Mode::Offline { RenderMode::Offline } else { RenderMode::Realtime };
        handle.get_extension::<PluginRender>().unwrap().set(&handle, mode).unwrap();
        let config = PluginAudioConfiguration {
            sample_rate: rate,
            min_frames_count: 1,
            max_frames_count: block as u32,
        };
        let stopped = self.plugin.activate(|_, _| (), config).unwrap();
        self.processor = Some(stopped.start_processing().unwrap());
        let handle = self.plugin.plugin_handle();
        self.latency = handle.get_extension::<PluginLatency>().unwrap().get(&handle).into();
    }

    fn deactivate(&mut self) {
        if let Some(processor) = self.processor.take() {
            self.plugin.deactivate(processor.stop_processing());
        }
    }

    pub fn reset(&mut self) {
        assert_no_alloc::assert_no_alloc(|| self.processor.as_mut().unwrap().reset());
    }

    pub fn save(&mut self) -> String {
        let (handle, mut bytes) = (self.plugin.plugin_handle(), Vec::new());
        handle.get_extension::<PluginState>().unwrap().save(&handle, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    pub fn load(&mut self, mut bytes: &[u8]) -> bool {
        let handle = self.plugin.plugin_handle();
        handle.get_extension::<PluginState>().unwrap().load(&handle, &mut bytes).is_ok()
    }

    pub fn value(&mut self, id: u32) -> f64 {
        let handle = self.plugin.plugin_handle();
        handle.get_extension::<PluginParams>().unwrap().get_value(&handle, ClapId::new(id)).unwrap()
    }

    pub fn frames(&self, beats: f64) -> i64 {
        (beats * 60.0 / self.bpm * self.setup.rate).round() as i64
    }

    /// Plays so many beats from one, stops, and gives the messages by their frames since the start.
    pub fn pass(&mut self, from: f64, beats: f64) -> Vec<(i64, Message)> {
        let (start, earlier) = (self.frame, self.messages.len());
        (self.beat, self.is_playing) = (from, true);
        self.run(self.frames(beats));
        self.stop();
        self.messages[earlier..].iter().map(|(frame, it)| (frame - start, *it)).collect()
    }

    /// Stops, and waits for the last note to end.
    pub fn stop(&mut self) {
        self.is_playing = false;
        self.run(self.latency + 1);
    }

    pub fn run(&mut self, frames: i64) {
        let end = self.frame + frames;
        while self.frame < end {
            let wrap = self.looped.filter(|_| self.is_playing && self.splits_blocks);
            let room = wrap.map_or(i64::MAX, |(_, end)| self.frames(end - self.beat).max(1));
            self.block((end - self.frame).min(room).min(self.setup.block as i64) as usize);
        }
    }

    fn transport(&self) -> TransportEvent {
        let mut flags = TransportFlags::HAS_TEMPO | TransportFlags::HAS_BEATS_TIMELINE;
        flags.set(TransportFlags::IS_PLAYING, self.is_playing);
        flags.set(TransportFlags::IS_LOOP_ACTIVE, self.looped.is_some());
        flags.set(TransportFlags::HAS_TIME_SIGNATURE, self.signature.is_some());
        let (count, unit, bar_line) = self.signature.unwrap_or((4, 4, 0.0));
        let bar = 4.0 * f64::from(count) / f64::from(unit);
        let (loop_start, loop_end) = self.looped.unwrap_or_default();
        TransportEvent {
            header: EventHeader::new_core(0, EventFlags::empty()),
            flags,
            song_pos_beats: self.beat.into(),
            song_pos_seconds: BeatTime::from_int(0),
            tempo: self.bpm,
            tempo_inc: self.ramp,
            loop_start_beats: loop_start.into(),
            loop_end_beats: loop_end.into(),
            loop_start_seconds: BeatTime::from_int(0),
            loop_end_seconds: BeatTime::from_int(0),
            bar_start: (bar_line + ((self.beat - bar_line) / bar).floor() * bar).into(),
            bar_number: 0,
            time_signature_numerator: count,
            time_signature_denominator: unit,
        }
    }

    fn cues(&self, length: usize) -> EventBuffer {
        let mut events = EventBuffer::new();
        for (beat, cue) in self.song.iter().filter(|_| self.is_playing) {
            let time = self.frames(beat - self.beat);
            let note = |channel: u8, key: u8| Pckn::from_raw(0, channel.into(), key.into(), -1);
            match (*cue, time as u32) {
                _ if !(0..length as i64).contains(&time) => {}
                (Cue::Value(id, value), time) => {
                    events.push(&ParamValueEvent::new(
                        time,
                        ClapId::new(id),
                        Pckn::match_all(),
                        value,
                    ));
                }
                (Cue::Midi(Message::NoteOn { channel, key, .. }), time) => {
                    events.push(&NoteOnEvent::new(time, note(channel, key), 0.8));
                }
                (Cue::Midi(message), time) => {
                    let mut bytes = [0; 3];
                    message.encode(&mut bytes);
                    events.push(&MidiEvent::new(time, 0, bytes));
                }
            }
        }
        events.sort();
        events
    }

    fn block(&mut self, length: usize) {
        let (transport, input) = (self.transport(), self.cues(length));
        self.output.clear();
        let mut outputs = self.ports.with_output_buffers(self.buffers.iter_mut().map(|channels| {
            let channels = channels.iter_mut().map(|channel| &mut channel[..length]);
            AudioPortBuffer { latency: 0, channels: AudioPortBufferType::f32_output_only(channels) }
        }));
        let (processor, mut output) = (self.processor.as_mut().unwrap(), self.output.as_output());
        let mut process = || {
            let (none, input) = (InputAudioBuffers::empty(), input.as_input());
            processor
                .process(&none, &mut outputs, &input, &mut output, None, Some(&transport))
                .unwrap()
        };
        match self.setup.mode {
            Mode::Offline => process(),
            _ => assert_no_alloc::assert_no_alloc(process),
        };
        if self.setup.mode == Mode::RealTime {
            self.instance.with(|_| ());
        }
        self.record(length);
        self.move_on(length as f64);
    }

    fn record(&mut self, length: usize) {
        for (kept, channel) in self.audio.iter_mut().zip(self.buffers.iter().flatten()) {
            kept.extend(&channel[..length]);
        }
        let times: Vec<u32> = self.output.iter().map(|event| event.header().time()).collect();
        assert!(times.is_sorted() && times.iter().all(|time| (*time as usize) < length));
        for (event, time) in self.output.iter().zip(times) {
            let address = |note: Pckn| (note.raw_channel() as u8, note.raw_key() as u8);
            let message = match event.as_core_event().unwrap() {
                CoreEventSpace::NoteOn(note) => {
                    let ((channel, key), velocity) =
                        (address(note.pckn()), note.velocity() * 127.0);
                    Message::NoteOn { channel, key, velocity: velocity as u8 }
                }
                CoreEventSpace::NoteOff(note) => {
                    let (channel, key) = address(note.pckn());
                    Message::NoteOff { channel, key }
                }
                CoreEventSpace::Midi(midi) => {
                    let bytes = midi.data();
                    Message::parse(&bytes).or(Message::parse(&bytes[..2])).unwrap()
                }
                other => {
                    self.told.push(match other {
                        CoreEventSpace::ParamValue(it) => {
                            format!("{} = {}", it.param_id().unwrap().get(), it.value())
                        }
                        CoreEventSpace::ParamGestureBegin(_) => "begin".to_owned(),
                        _ => "end".to_owned(),
                    });
                    continue;
                }
            };
            self.messages.push((self.frame + i64::from(time) - self.latency, message));
        }
    }

    fn move_on(&mut self, frames: f64) {
        self.frame += frames as i64;
        if self.is_playing {
            let a_frame = 1.0 / 60.0 / self.setup.rate;
            self.beat += (self.bpm + self.ramp * frames / 2.0) * frames * a_frame;
            self.bpm += self.ramp * frames;
            let is_past = |(_, end): &(f64, f64)| self.beat > end - self.bpm * a_frame / 2.0;
            if let Some((start, end)) = self.looped.filter(is_past) {
                self.beat = if self.splits_blocks { start } else { self.beat - (end - start) };
            }
        }
    }
}

impl Drop for Daw {
    fn drop(&mut self) {
        self.deactivate();
    }
}
