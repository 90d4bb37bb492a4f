//! What is done each time that a device wants sound, whichever host it belongs to.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::devices::priority::CallbackThread;
use crate::devices::progress::{Progress, Reporter};
use crate::engine::{Faults, Feed, Renderer};

pub const USUAL_RATE: u32 = 48_000;
/// Frames that are made at a time, and then interleaved.
const CHUNK: usize = 512;
/// A host that reports more is not believed.
const LONGEST_LATENCY: Duration = Duration::from_secs(3);

pub struct Callback {
    renderer: Renderer,
    reporter: Reporter,
    rate: f64,
    /// When the device will have played all that it has, if it tells its latency.
    runs_dry: Option<Instant>,
    /// When the frames made so far would have been played, at the device's sample rate.
    pace: Option<Instant>,
    thread: Arc<CallbackThread>,
    faults: Arc<Faults>,
}

impl Callback {
    pub fn new(
        rate: u32,
        may_be_unpaced: bool,
        thread: &Arc<CallbackThread>,
        faults: &Arc<Faults>,
    ) -> (Self, Progress, Feed) {
        let (renderer, feed) = Renderer::new(rate, faults.clone());
        let (progress, reporter) = Progress::new(rate);
        let callback = Self {
            renderer,
            reporter,
            rate: rate.into(),
            runs_dry: None,
            pace: may_be_unpaced.then(Instant::now),
            thread: thread.clone(),
            faults: faults.clone(),
        };
        (callback, progress, feed)
    }

    /// Has `fill` make so many frames, the first of which is heard `latency` after `now`. Only some
    /// hosts say when they have run dry.
    pub fn run(
        &mut self,
        now: Instant,
        frames: usize,
        latency: Duration,
        has_run_dry: bool,
        fill: impl FnOnce(&mut Renderer),
    ) {
        if self.reporter.frame() == 0 {
            self.thread.identify();
        }
        self.faults
            .dropouts
            .add((has_run_dry || self.runs_dry.is_some_and(|dry| now > dry)).into());

        fill(&mut self.renderer);
        let (length, latency) =
            (Duration::from_secs_f64(frames as f64 / self.rate), latency.min(LONGEST_LATENCY));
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

/// Two channels from `first` on get the sound, or the last alone its mix. The others get silence.
pub fn interleave<S: Copy>(
    renderer: &mut Renderer,
    samples: &mut [S],
    channels: usize,
    first: usize,
    convert: impl Fn(f32) -> S,
) {
    let (mut left, mut right) = ([0.0; CHUNK], [0.0; CHUNK]);
    for chunk in samples.chunks_mut(CHUNK * channels) {
        let frames = chunk.len() / channels;
        renderer.process(&mut left[..frames], &mut right[..frames]);
        chunk.fill(convert(0.0));
        for (frame, (left, right)) in chunk.chunks_exact_mut(channels).zip(left.iter().zip(&right))
        {
            match frame.get_mut(first..).unwrap_or_default() {
                [only] => *only = convert((left + right) / 2.0),
                [first, second, ..] => (*first, *second) = (convert(*left), convert(*right)),
                [] => {}
            }
        }
    }
}
