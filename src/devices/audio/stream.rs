//! A renderer playing through a device, in whatever format the device has.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{
    BufferSize, Data, Device, ErrorKind, FromSample, OutputCallbackInfo, SampleFormat, SizedSample,
    StreamConfig, SupportedBufferSize, SupportedStreamConfig,
};

use super::callback::{Callback, USUAL_RATE, interleave};
use super::hosts::{device_name, find};
#[cfg(target_os = "linux")]
use super::{hosts::absent, pulse};
use crate::devices::priority::CallbackThread;
use crate::devices::progress::{Progress, Watchdog};
use crate::devices::{Attachment, Connection, DeviceError};
use crate::engine::{Faults, Feed, Renderer};
use crate::synth::SAMPLE_RATES;

/// Frames asked for when the user names none. PulseAudio's own choice is two seconds.
const USUAL_BUFFER: u32 = 512;
/// After so many errors with no callback between them, ALSA's thread is paused so as not to spin.
const FEW_ERRORS: u32 = 4;
const ERROR_PAUSE: Duration = Duration::from_millis(2);
/// After so many, half a second's worth, the device counts as gone. A bridge to a sound server
/// gives a shorter run of errors whenever it starts.
const MOST_ERRORS: u32 = 250;
const OPENING: Duration = Duration::from_secs(3);

/// An open audio output.
pub struct Stream {
    // Dropped first, so that the scheduler stops using the stream before it closes, which can be slow.
    watchdog: Watchdog,
    _stream: Box<dyn Send>,
    name: String,
    thread: Arc<CallbackThread>,
}

impl Stream {
    /// Opens and starts a host's default output, or the one whose name holds `part`. The left
    /// channel goes to its output `first`, from zero.
    pub fn open(
        host: &str,
        part: Option<&str>,
        buffer: Option<u32>,
        first: usize,
        faults: &Arc<Faults>,
    ) -> Result<(Self, Attachment), DeviceError> {
        #[cfg(target_os = "linux")]
        if host == pulse::HOST {
            return Self::open_pulse(part, buffer.unwrap_or(USUAL_BUFFER), first, faults);
        }
        let device = find(host, part)?;
        let name = format!("{host}:{}", device_name(&device));
        let unopened = |cause| DeviceError::unopened(&name, cause);
        let supported = choose_config(&device, first).map_err(unopened)?;
        if first >= supported.channels().into() {
            return Err(DeviceError::too_few_channels(&name, supported.channels().into(), first));
        }
        let frames = match (buffer.unwrap_or(USUAL_BUFFER), supported.buffer_size()) {
            // WASAPI gives its period as both limits, and takes any longer buffer.
            (frames, &SupportedBufferSize::Range { min, .. }) if host == "wasapi" => {
                frames.max(min)
            }
            (frames, &SupportedBufferSize::Range { min, max }) => frames.min(max).max(min),
            (frames, SupportedBufferSize::Unknown) => frames,
        };
        let thread = Arc::<CallbackThread>::default();
        let start = |size| start(&device, &supported, size, first, host == "alsa", &thread, faults);
        let started = start(BufferSize::Fixed(frames)).or_else(|_| start(BufferSize::Default));
        Ok(Self::running(&name, started.map_err(unopened)?, thread))
    }

    #[cfg(target_os = "linux")]
    fn open_pulse(
        part: Option<&str>,
        frames: u32,
        first: usize,
        faults: &Arc<Faults>,
    ) -> Result<(Self, Attachment), DeviceError> {
        let mut server = pulse::Server::connect().map_err(|_| absent(pulse::HOST, part))?;
        let sink = server.find(part)?.ok_or_else(|| absent(pulse::HOST, part))?;
        let name = format!("{}:{}", pulse::HOST, pulse::Server::name_of(&sink));
        let channels = sink.channel_map.num_channels().into();
        if first >= channels {
            return Err(DeviceError::too_few_channels(&name, channels, first));
        }
        let thread = Arc::default();
        let started = pulse::Playback::start(server, &sink, frames, first, &thread, faults);
        let started = started.map_err(|cause| DeviceError::unopened(&name, cause))?;
        Ok(Self::running(&name, started, thread))
    }

    fn running(
        name: &str,
        (stream, progress, feed): (impl Send + 'static, Progress, Feed),
        thread: Arc<CallbackThread>,
    ) -> (Self, Attachment) {
        let (name, watchdog) =
            (format!("{name} at {} Hz", progress.rate), Watchdog::new(&progress));
        let stream = Self { watchdog, _stream: Box::new(stream), name, thread };
        (stream, Attachment { progress, feed: Some(feed), outlets: Vec::new(), inlet: None })
    }
}

impl Connection for Stream {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn is_alive(&mut self) -> bool {
        let is_alive = self.watchdog.is_alive();
        if is_alive {
            self.thread.raise_priority();
        }
        is_alive
    }
}

/// The device's own configuration, or failing that the nearest to 48 kHz stereo that we can play.
/// One with two channels from `first` on is preferred.
fn choose_config(device: &Device, first: usize) -> Result<SupportedStreamConfig, cpal::Error> {
    let is_playable = |config: &SupportedStreamConfig| {
        SAMPLE_RATES.contains(&config.sample_rate()) && filler(config.sample_format()).is_some()
    };
    let reaches =
        |it: &SupportedStreamConfig| first == 0 || usize::from(it.channels()) >= first + 2;
    if let Some(own) = device.default_output_config().ok().filter(is_playable).filter(reaches) {
        return Ok(own);
    }
    let nearest = device.supported_output_configs()?.map(|range| {
        range.with_sample_rate(USUAL_RATE.min(range.max_sample_rate()).max(range.min_sample_rate()))
    });
    let merit = |it: &SupportedStreamConfig| {
        (reaches(it), usize::from(it.channels()) == first + 2, it.sample_format().sample_size())
    };
    let best = nearest.filter(is_playable).max_by_key(merit);
    best.ok_or_else(|| ErrorKind::UnsupportedConfig.into())
}

fn start(
    device: &Device,
    supported: &SupportedStreamConfig,
    buffer_size: BufferSize,
    first: usize,
    may_be_unpaced: bool,
    thread: &Arc<CallbackThread>,
    faults: &Arc<Faults>,
) -> Result<(cpal::Stream, Progress, Feed), cpal::Error> {
    let config = StreamConfig { buffer_size, ..supported.config() };
    let (mut callback, progress, feed) =
        Callback::new(config.sample_rate, may_be_unpaced, thread, faults);
    let fill = filler(supported.sample_format()).ok_or(ErrorKind::UnsupportedConfig)?;
    let (channels, errors) = (usize::from(config.channels.max(1)), Arc::<Errors>::default());
    let reported = errors.clone();
    let on_data = move |data: &mut Data, info: &OutputCallbackInfo| {
        let (now, stamp) = (Instant::now(), info.timestamp());
        let latency = stamp.playback.saturating_duration_since(stamp.callback);
        let has_run_dry = reported.has_run_dry.swap(false, Ordering::Relaxed);
        reported.in_a_row.store(0, Ordering::Relaxed);
        let frames = data.len() / channels;
        callback.run(now, frames, latency, has_run_dry, |it| fill(it, data, channels, first));
    };
    let vitals = progress.vitals.clone();
    // This may run on the audio thread.
    let on_error = move |error: cpal::Error| match error.kind() {
        ErrorKind::RealtimeDenied | ErrorKind::DeviceChanged => {}
        ErrorKind::StreamInvalidated | ErrorKind::DeviceNotAvailable => vitals.fail(),
        kind => {
            errors.has_run_dry.fetch_or(kind == ErrorKind::Xrun, Ordering::Relaxed);
            let count = errors.in_a_row.fetch_add(1, Ordering::Relaxed);
            if count >= MOST_ERRORS {
                vitals.fail();
            }
            if count >= FEW_ERRORS {
                std::thread::sleep(ERROR_PAUSE);
            }
        }
    };
    let format = supported.sample_format();
    let stream =
        device.build_output_stream_raw(config, format, on_data, on_error, Some(OPENING))?;
    stream.play()?;
    Ok((stream, progress, feed))
}

/// What the host has reported since the last callback.
#[derive(Default)]
struct Errors {
    in_a_row: AtomicU32,
    has_run_dry: AtomicBool,
}

type Fill = fn(&mut Renderer, &mut Data, usize, usize);

fn filler(format: SampleFormat) -> Option<Fill> {
    Some(match format {
        SampleFormat::F32 => fill::<f32>,
        SampleFormat::F64 => fill::<f64>,
        SampleFormat::I8 => fill::<i8>,
        SampleFormat::I16 => fill::<i16>,
        SampleFormat::I24 => fill::<cpal::I24>,
        SampleFormat::I32 => fill::<i32>,
        SampleFormat::I64 => fill::<i64>,
        SampleFormat::U8 => fill::<u8>,
        SampleFormat::U16 => fill::<u16>,
        SampleFormat::U24 => fill::<cpal::U24>,
        SampleFormat::U32 => fill::<u32>,
        SampleFormat::U64 => fill::<u64>,
        _ => return None,
    })
}

fn fill<S: SizedSample + FromSample<f32>>(
    renderer: &mut Renderer,
    data: &mut Data,
    channels: usize,
    first: usize,
) {
    let samples = data.as_slice_mut::<S>().unwrap_or_default();
    interleave(renderer, samples, channels, first, S::from_sample);
}
