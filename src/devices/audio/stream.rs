//! A renderer playing through cpal, in whatever format the device has.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{
    BufferSize, Data, Device, ErrorKind, FromSample, OutputCallbackInfo, SampleFormat, SizedSample,
    StreamConfig, SupportedBufferSize, SupportedStreamConfig,
};

use super::hosts::{device_name, find};
use crate::devices::priority::CallbackThread;
use crate::devices::progress::{Progress, Reporter, Watchdog};
use crate::devices::{Attachment, Connection, DeviceError};
use crate::engine::{Faults, Feed, Renderer};
use crate::synth::SAMPLE_RATES;

/// Frames asked for when the user names none. PulseAudio's own choice is two seconds.
const USUAL_BUFFER: u32 = 512;
const USUAL_RATE: u32 = 48_000;
/// Frames that are made at a time, and then interleaved.
const CHUNK: usize = 512;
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
    _stream: cpal::Stream,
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
        let device = find(host, part)?;
        let name = format!("{host}:{}", device_name(&device));
        let unopened = |cause| DeviceError::unopened(&name, cause);
        let supported = choose_config(&device, first, host == "pulseaudio").map_err(unopened)?;
        if first >= supported.channels().into() {
            return Err(DeviceError::too_few_channels(&name, supported.channels().into(), first));
        }
        #[cfg(target_os = "linux")]
        let supported = match (host == "pulseaudio")
            .then(|| super::pulse::channels_for(&device_name(&device)))
        {
            Some(Some(channels)) => {
                let (rate, sizes) = (supported.sample_rate(), *supported.buffer_size());
                SupportedStreamConfig::new(channels, rate, sizes, supported.sample_format())
            }
            _ => supported,
        };
        let frames = match (buffer.unwrap_or(USUAL_BUFFER), supported.buffer_size()) {
            (frames, &SupportedBufferSize::Range { min, max }) => frames.min(max).max(min),
            (frames, SupportedBufferSize::Unknown) => frames,
        };
        let thread = Arc::<CallbackThread>::default();
        let start = |size| start(&device, &supported, size, first, host == "alsa", &thread, faults);
        let started = start(BufferSize::Fixed(frames)).or_else(|_| start(BufferSize::Default));
        let (stream, progress, feed) = started.map_err(unopened)?;
        let name = format!("{name} at {} Hz", progress.rate);
        let stream = Self { watchdog: Watchdog::new(&progress), _stream: stream, name, thread };
        Ok((stream, Attachment { progress, feed: Some(feed), outlets: Vec::new(), inlet: None }))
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
/// One with two channels from `first` on is preferred, except on a sound server, which takes any
/// number and mixes them down.
fn choose_config(
    device: &Device,
    first: usize,
    is_server: bool,
) -> Result<SupportedStreamConfig, cpal::Error> {
    let is_playable = |config: &SupportedStreamConfig| {
        SAMPLE_RATES.contains(&config.sample_rate()) && filler(config.sample_format()).is_some()
    };
    let reaches =
        |it: &SupportedStreamConfig| first == 0 || usize::from(it.channels()) >= first + 2;
    if let Some(own) = device
        .default_output_config()
        .ok()
        .filter(is_playable)
        .filter(|it| is_server || reaches(it))
    {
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
    let (renderer, feed) = Renderer::new(config.sample_rate, faults.clone());
    let (progress, reporter) = Progress::new(config.sample_rate);
    let errors = Arc::<Errors>::default();
    let mut callback = Callback {
        renderer,
        reporter,
        fill: filler(supported.sample_format()).ok_or(ErrorKind::UnsupportedConfig)?,
        channels: config.channels.max(1).into(),
        first,
        rate: config.sample_rate.into(),
        runs_dry: None,
        pace: may_be_unpaced.then(Instant::now),
        errors: errors.clone(),
        thread: thread.clone(),
        faults: faults.clone(),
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
    let on_data = move |data: &mut Data, info: &OutputCallbackInfo| callback.run(data, info);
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

struct Callback {
    renderer: Renderer,
    reporter: Reporter,
    fill: Fill,
    channels: usize,
    /// The one that gets the left.
    first: usize,
    rate: f64,
    /// When the device will have played all that it has, if it tells its latency.
    runs_dry: Option<Instant>,
    /// When the frames made so far would have been played, at the device's sample rate.
    pace: Option<Instant>,
    errors: Arc<Errors>,
    thread: Arc<CallbackThread>,
    faults: Arc<Faults>,
}

impl Callback {
    fn run(&mut self, data: &mut Data, info: &OutputCallbackInfo) {
        let now = Instant::now();
        if self.reporter.frame() == 0 {
            self.thread.identify();
        }
        // Only some hosts report running dry as an error.
        let had_error = self.errors.has_run_dry.swap(false, Ordering::Relaxed);
        self.errors.in_a_row.store(0, Ordering::Relaxed);
        self.faults.dropouts.add((had_error || self.runs_dry.is_some_and(|dry| now > dry)).into());

        (self.fill)(&mut self.renderer, data, self.channels, self.first);
        let frames = data.len() / self.channels;
        let length = Duration::from_secs_f64(frames as f64 / self.rate);
        let stamp = info.timestamp();
        let latency = stamp.playback.saturating_duration_since(stamp.callback).min(OPENING);
        self.runs_dry = (!latency.is_zero()).then(|| now + latency + length * 2);
        self.reporter.report(frames, now + latency);

        // ALSA's `null` and `file` devices take sound as fast as it comes, so they are slowed here.
        // A real device never runs far enough ahead to sleep.
        if let Some(pace) = &mut self.pace {
            *pace = now.max(*pace) + length.mul_f64(0.999);
            let lead = latency + length * 4 + Duration::from_millis(100);
            if let Some(excess) = (*pace - now).checked_sub(lead) {
                std::thread::sleep(excess);
                self.runs_dry = None;
            }
        }
    }
}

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

/// Two channels from `first` on get the sound, or the last alone its mix. The others get silence.
fn fill<S: SizedSample + FromSample<f32>>(
    renderer: &mut Renderer,
    data: &mut Data,
    channels: usize,
    first: usize,
) {
    let (mut left, mut right) = ([0.0; CHUNK], [0.0; CHUNK]);
    for chunk in data.as_slice_mut::<S>().unwrap_or_default().chunks_mut(CHUNK * channels) {
        let frames = chunk.len() / channels;
        renderer.process(&mut left[..frames], &mut right[..frames]);
        for (frame, (left, right)) in chunk.chunks_exact_mut(channels).zip(left.iter().zip(&right))
        {
            frame.fill(S::EQUILIBRIUM);
            match frame.get_mut(first..).unwrap_or_default() {
                [only] => *only = S::from_sample((left + right) / 2.0),
                [first, second, ..] => {
                    (*first, *second) = (S::from_sample(*left), S::from_sample(*right))
                }
                [] => {}
            }
        }
    }
}
