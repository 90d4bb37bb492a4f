//! A thread that gives the server sound whenever it asks for some.

use std::io::Write;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{
    self, Command, CreatePlaybackStreamReply, DESCRIPTOR_SIZE, Descriptor, DescriptorFlags,
    LatencyParams, PlaybackLatency, PlaybackStreamParams, Prop, Props, ProtocolError, SampleFormat,
    SampleSpec, SinkInfo,
};

use super::Server;
use crate::devices::audio::callback::{Callback, USUAL_RATE, interleave};
use crate::devices::priority::CallbackThread;
use crate::devices::progress::Progress;
use crate::devices::threads::Worker;
use crate::engine::{Faults, Feed};
use crate::synth::SAMPLE_RATES;

const SAMPLE_BYTES: usize = 4;
/// How often the server is asked when the sound is heard. Frames are counted in between.
const QUERY_INTERVAL: Duration = Duration::from_millis(30);
/// Room for such a question after the sound.
const QUERY_BYTES: usize = 64;

/// Dropping it ends the stream.
pub struct Playback {
    socket: UnixStream,
    _thread: Worker,
}

impl Playback {
    /// Starts playing in periods of so many `frames`, with the left on the sink's channel `first`.
    pub fn start(
        mut server: Server,
        sink: &SinkInfo,
        frames: u32,
        first: usize,
        thread: &Arc<CallbackThread>,
        faults: &Arc<Faults>,
    ) -> Result<(Self, Progress, Feed), ProtocolError> {
        // The server plays a channel only where its name matches, so the stream takes the sink's.
        let (channel_map, channels) = (sink.channel_map, sink.channel_map.num_channels().max(1));
        let own_rate = Some(sink.sample_spec.sample_rate).filter(|it| SAMPLE_RATES.contains(it));
        let (sample_rate, frame_bytes) =
            (own_rate.unwrap_or(USUAL_RATE), usize::from(channels) * SAMPLE_BYTES);
        let most = protocol::MAX_MEMBLOCKQ_LENGTH / 2 / frame_bytes;
        let period = ((frames as usize).clamp(1, most) * frame_bytes) as u32;
        let mut props = Props::new();
        props.set(Prop::MediaName, c"music");
        let params = PlaybackStreamParams {
            sink_index: Some(sink.index),
            sample_spec: SampleSpec { format: SampleFormat::Float32Le, channels, sample_rate },
            channel_map,
            // Two periods are the whole latency, the sink's own included.
            buffer_attr: BufferAttr {
                max_length: 2 * period,
                target_length: 2 * period,
                minimum_request_length: period,
                ..BufferAttr::default()
            },
            flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
            props,
            ..PlaybackStreamParams::default()
        };
        let (callback, progress, feed) = Callback::new(sample_rate, false, thread, faults);
        let made: CreatePlaybackStreamReply = server.ask(&Command::CreatePlaybackStream(params))?;
        // From here on the watchdog notices a server that has fallen silent.
        let socket = server.socket.get_ref().try_clone()?;
        socket.set_read_timeout(None)?;
        let mut player = Player {
            server,
            callback,
            stream: made.channel,
            first,
            frame_bytes,
            rate: sample_rate.into(),
            packet: vec![0; DESCRIPTOR_SIZE + 2 * period as usize + QUERY_BYTES],
            written: 0,
            heard: None,
            asked_at: None,
            next_query: Instant::now(),
        };
        let vitals = progress.vitals.clone();
        let worker = Worker::spawn("audio", move || {
            // However it ends, the device is gone.
            let _ = player.run(made.requested_bytes as usize);
            vitals.fail();
        });
        Ok((Self { socket, _thread: worker }, progress, feed))
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

struct Player {
    server: Server,
    callback: Callback,
    stream: u32,
    first: usize,
    frame_bytes: usize,
    rate: f64,
    packet: Vec<u8>,
    /// Frames so far.
    written: u64,
    /// A frame, and when the server said that it will be heard.
    heard: Option<(u64, Instant)>,
    /// The frames that had been written when the question that is still open was asked.
    asked_at: Option<u64>,
    next_query: Instant,
}

impl Player {
    fn run(&mut self, mut wanted_bytes: usize) -> Result<(), ProtocolError> {
        loop {
            while wanted_bytes >= self.frame_bytes {
                let room = self.packet.len() - DESCRIPTOR_SIZE - QUERY_BYTES;
                let frames = wanted_bytes.min(room) / self.frame_bytes;
                self.write(frames)?;
                wanted_bytes -= frames * self.frame_bytes;
            }
            match self.server.receive()? {
                Some(Command::Request(request)) => wanted_bytes += request.length as usize,
                Some(Command::Reply) => self.note_latency(self.server.reply()?),
                Some(Command::Underflow(_)) => self.next_query = Instant::now(),
                Some(Command::PlaybackStreamKilled(_) | Command::Error(_)) => return Ok(()),
                _ => {}
            }
        }
    }

    fn write(&mut self, frames: usize) -> Result<(), ProtocolError> {
        let now = Instant::now();
        let latency = self.heard.map_or(Duration::ZERO, |(frame, heard)| {
            (heard + self.duration(self.written - frame)).saturating_duration_since(now)
        });
        let (length, channels) = (frames * self.frame_bytes, self.frame_bytes / SAMPLE_BYTES);
        let (sound, query) = self.packet.split_at_mut(DESCRIPTOR_SIZE + length);
        let (mut head, samples) = sound.split_at_mut(DESCRIPTOR_SIZE);
        let (channel, flags) = (self.stream, DescriptorFlags::empty());
        let descriptor = Descriptor { length: length as u32, channel, offset: 0, flags };
        protocol::write_descriptor(&mut head, &descriptor)?;
        self.callback.run(now, frames, latency, false, |renderer| {
            interleave(renderer, samples.as_chunks_mut().0, channels, self.first, f32::to_le_bytes);
        });
        self.written += frames as u64;

        let mut end = sound.len();
        if self.asked_at.is_none() && now >= self.next_query {
            let asking =
                Command::GetPlaybackLatency(LatencyParams { channel, now: SystemTime::now() });
            end += protocol::encode_command_message(query, 0, &asking, self.server.version)?;
            (self.asked_at, self.next_query) = (Some(self.written), now + QUERY_INTERVAL);
        }
        Ok(self.server.socket.get_mut().write_all(&self.packet[..end])?)
    }

    fn note_latency(&mut self, latency: PlaybackLatency) {
        let queued = latency.write_offset.saturating_sub(latency.read_offset).max(0) as u64;
        let wait = Duration::from_micros(latency.sink_usec)
            .saturating_add(self.duration(queued / self.frame_bytes as u64));
        self.heard = self.asked_at.take().zip(Instant::now().checked_add(wait));
    }

    fn duration(&self, frames: u64) -> Duration {
        Duration::from_secs_f64(frames as f64 / self.rate)
    }
}
